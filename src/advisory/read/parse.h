/* From the text of a record, in either format, to what it claims. */
#ifndef BUGBORN_ADVISORY_READ_PARSE_H
#define BUGBORN_ADVISORY_READ_PARSE_H

#include <bugborn.h>

#include "advisory/read/advisory.h"

/* Read JSON or YAML in UTF-8. Release `out` after a failure too. */
bugborn_status advisory_read(struct advisory *out, struct span text, bugborn_error *err);

#endif
