/* The address under which a repository is known, fit to be published. */
#ifndef BUGBORN_GIT_REMOTE_H
#define BUGBORN_GIT_REMOTE_H

#include "git/git.h"

/*
 * A new string: a remote's URL without its user, password, query and fragment, and with https in
 * place of ssh. NULL for a local path, and for what cannot be read with certainty.
 */
char *remote_public_url(const char *url);

/* That of "origin", or else of the first remote that has one; or NULL. */
char *remote_of_repo(const struct git *git);

#endif
