/* A change that brings back the code which an earlier fix replaced. */
#ifndef BUGBORN_CHECK_UNDONE_H
#define BUGBORN_CHECK_UNDONE_H

#include "change/matcher.h"
#include "message/catalog.h"

/*
 * Append the fixes that a commit's parent has whole, and whose faulty code the commit restores
 * without saying so. A fix is known by its message: it names a cause or a vulnerability, or is very
 * like a fix's.
 */
void commit_list_undone_fixes(u32_vec *out, struct matcher *matcher, struct catalog *catalog,
			      commit_no number);

#endif
