/* An OSV record, as claims. Only the fields that are used are checked. */
#ifndef BUGBORN_ADVISORY_READ_OSV_READ_H
#define BUGBORN_ADVISORY_READ_OSV_READ_H

#include "advisory/read/advisory.h"
#include "advisory/read/field.h"

void osv_read(struct advisory *out, const struct record_field *record);

#endif
