/*
 * How a question reads files. Whatever cannot be read is noted here before the caller hears of it,
 * and the notes become the answer's warnings. So a caller may simply go on without the file, and no
 * gap is silent. The lint keeps the layers above from reading in any other way.
 *
 * A reader belongs to one thread. Its functions fail as git_read() does.
 */
#ifndef BUGBORN_HISTORY_READER_H
#define BUGBORN_HISTORY_READER_H

#include "history/repo.h"

struct unread_file {
	char *path;
	bugborn_status status;
	bugborn_error cause;
};

struct reader {
	bugborn_repo *repo;
	GTree *unread; /* From a path to its unread_file; NULL until there is one. */
};

/* Forget the notes. The reader can still be used. */
void reader_release(struct reader *reader);

/* Pass a status on. If it is a failure, note it against `path`, and copy its cause to `err`. */
bugborn_status reader_note(struct reader *reader, const char *path, bugborn_status status,
			   const bugborn_error *cause, bugborn_error *err);

/* The text of a blob that is a version of `path`. The caller unrefs `*out`, NULL on failure. */
bugborn_status reader_text(struct text **out, struct reader *reader, const char *path,
			   const struct oid *blob, bugborn_error *err);

/* What a commit has at a path, or zero if it has no such thing. The folder "" is the root. */
bugborn_status reader_blob(struct oid *out, struct reader *reader, commit_no commit,
			   const char *path, bugborn_error *err);
bugborn_status reader_folder(struct oid *out, struct reader *reader, commit_no commit,
			     const char *path, bugborn_error *err);
bugborn_status reader_entry(struct oid *out, struct reader *reader, commit_no commit,
			    const char *path, enum entry_kind kind, bugborn_error *err);

/* A file as a commit has it: the empty text if it has none, and NULL if it cannot be read. */
struct text *reader_file(struct reader *reader, commit_no commit, const char *path);

/* The entries of a commit's folder, for tree_next(); NULL if there is none, or on failure. */
GBytes *reader_listing(struct reader *reader, commit_no commit, const char *path);

#endif
