/* Writing whole lines to a file, a pipe or a terminal. */
#ifndef BUGBORN_BASE_OUTPUT_H
#define BUGBORN_BASE_OUTPUT_H

#include <bugborn.h>

#include "base/span.h"

/*
 * Write all of `lines`, unbuffered, to the file that messages call `name`. A closed pipe is
 * BUGBORN_ECANCELED with an empty message. A full disk leaves the file with whole lines.
 */
bugborn_status output_write(int fd, const char *name, struct span lines, bugborn_error *err);

#endif
