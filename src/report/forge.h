/* Where a repository's commits can be read on the web. */
#ifndef BUGBORN_REPORT_FORGE_H
#define BUGBORN_REPORT_FORGE_H

#include <bugborn.h>

/*
 * Each returns a new string that a hash completes to a commit's address, or NULL if there is no
 * such address. Pages get passed around, so a user name or token in the remote's URL is never part
 * of it.
 */
char *forge_of_remote(const char *remote);
char *forge_of_repo(const bugborn_repo *repo); /* That of "origin", or else of another remote. */

#endif
