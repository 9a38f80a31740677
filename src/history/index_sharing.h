/*
 * Clones of one history share an index, so a moved checkout or a restored cache builds none anew.
 *
 * An index is named after the path of the repository that began it. Beside it lies an empty file
 * whose name holds the hash of its first commit, and any repository that has that commit may take
 * it up. An index holds only what hashes stand for, so whose it was changes no answer.
 */
#ifndef BUGBORN_HISTORY_INDEX_SHARING_H
#define BUGBORN_HISTORY_INDEX_SHARING_H

#include "git/git.h"

/* Takes over `own`. If there is no index at that path, returns that of a shared one, if any. */
char *index_choose_shared(char *own, const struct git *git);

/* Let other clones find the index that is saved at `path`. */
void index_offer(const char *path, const struct oid *first_commit);

#endif
