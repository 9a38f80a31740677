/*
 * The commits of a fixing release, among which the fix must be.
 *
 *     v1.4 --- o --- o --- o --- v1.5      the record calls 1.4 affected, and 1.5 not
 *              '---- window ------'
 */
#ifndef BUGBORN_ADVISORY_AUDIT_WINDOW_H
#define BUGBORN_ADVISORY_AUDIT_WINDOW_H

#include "advisory/audit/finding.h"
#include "history/edit.h"

/* Each is a set of commits. */
typedef VEC(u32_vec) window_vec;

/* One for each line of releases that the record calls fixed. */
window_vec finding_windows(const struct finding *finding, bugborn_repo *repo);
void windows_release(window_vec *windows);

/* Code in a programming language, and not a web page that tells of the bug. */
bool path_is_program(const char *path);

/* Does the edit change a program, in more than its comments, its layout and its version? */
bool edit_changes_program(struct edit *edit, struct reader *reader);

/* Append the windows' commits that change code, and name the record's id or an alias. */
void fixes_from_messages(u32_vec *out, bugborn_audit *audit, const struct finding *finding);

#endif
