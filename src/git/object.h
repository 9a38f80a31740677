/* Git's objects, and how to read commits and trees. Parsed fields point into the object's bytes. */
#ifndef BUGBORN_GIT_OBJECT_H
#define BUGBORN_GIT_OBJECT_H

#include "git/oid.h"

/* Numbered as in packs. */
enum object_type {
	OBJECT_COMMIT = 1,
	OBJECT_TREE,
	OBJECT_BLOB,
	OBJECT_TAG
};

/* Larger objects are refused unread. SQLite's amalgamation, a giant among sources, has 9 MiB. */
enum {
	OBJECT_MAX_SIZE = 32 << 20
};

static inline struct span span_of_bytes(GBytes *bytes)
{
	size_t size;
	const char *data = g_bytes_get_data(bytes, &size);

	return (struct span){ data ? data : "", size };
}

struct commit {
	struct oid tree;
	struct span parents; /* The "parent" lines, for commit_next_parent(). */
	int64_t authored, committed;
	struct span encoding; /* Empty means UTF-8. */
	struct span message;
};

bool commit_parse(struct commit *out, struct span object);
bool commit_next_parent(struct oid *out, struct span *parents);

/* New strings, in UTF-8 if the commit states another encoding. */
char *commit_message(const struct commit *commit);
char *message_subject(const char *message);

enum entry_kind {
	ENTRY_FILE,
	ENTRY_TREE,
	ENTRY_SUBMODULE
};

struct tree_entry {
	enum entry_kind kind;
	struct span name;
	const char *raw_id;
};

/* Take an entry off the front of `rest`; false at its end, or where the entry is not whole. */
bool tree_next(struct tree_entry *out, struct span *rest, size_t oid_width);

/* The order of entries in a tree, in which a folder's name ends with a slash. */
int tree_entry_compare(const struct tree_entry *a, const struct tree_entry *b);

#endif
