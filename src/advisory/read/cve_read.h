/* The CNA's part of a CVE record, version 5, as claims. Only the fields that are used are checked.
 */
#ifndef BUGBORN_ADVISORY_READ_CVE_READ_H
#define BUGBORN_ADVISORY_READ_CVE_READ_H

#include "advisory/read/advisory.h"
#include "advisory/read/field.h"

void cve_read(struct advisory *out, const struct record_field *record);

#endif
