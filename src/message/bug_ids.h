/* The ids of vulnerabilities in a text, such as "CVE-2099-1234". */
#ifndef BUGBORN_MESSAGE_BUG_IDS_H
#define BUGBORN_MESSAGE_BUG_IDS_H

#include "base/span.h"
#include "base/vec.h"

/* As a whole word, in any letter case: "CVE-2099-12345" does not name CVE-2099-1234. */
bool text_names_bug(struct span text, const name_vec *ids);

/* Does it name a CVE that is not among `ids`? */
bool text_names_other_bug(struct span text, const name_vec *ids);

#endif
