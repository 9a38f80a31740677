#include "history/reader.h"

#include "git/tree.h"

void reader_release(struct reader *reader)
{
	g_clear_pointer(&reader->unread, g_tree_unref);
}

static int compare_paths(gconstpointer a, gconstpointer b, gpointer payload G_GNUC_UNUSED)
{
	return strcmp(a, b);
}

/* Of several causes for one path the same is kept, in whatever order they are met. */
static void add_note(struct reader *reader, const char *path, bugborn_status status,
		     const bugborn_error *cause)
{
	struct unread_file *note;

	if (!reader->unread)
		reader->unread = g_tree_new_full(compare_paths, NULL, g_free, g_free);
	note = g_tree_lookup(reader->unread, path);
	if (!note) {
		note = g_new0(struct unread_file, 1);
		note->path = g_strdup(path);
		g_tree_insert(reader->unread, note->path, note);
	}
	if (note->status == BUGBORN_OK || strcmp(cause->message, note->cause.message) < 0)
		*note = (struct unread_file){ note->path, status, *cause };
}

bugborn_status reader_note(struct reader *reader, const char *path, bugborn_status status,
			   const bugborn_error *cause, bugborn_error *err)
{
	if (status == BUGBORN_OK)
		return status;
	add_note(reader, *path ? path : ".", status, cause);
	if (err)
		*err = *cause;
	return status;
}

bugborn_status reader_text(struct text **out, struct reader *reader, const char *path,
			   const struct oid *blob, bugborn_error *err)
{
	bugborn_error cause;

	return reader_note(reader, path, repo_text(out, reader->repo, blob, &cause), &cause, err);
}

bugborn_status reader_entry(struct oid *out, struct reader *reader, commit_no commit,
			    const char *path, enum entry_kind kind, bugborn_error *err)
{
	bugborn_error cause;
	struct oid root;
	bugborn_status status = history_tree(&root, reader->repo->history, commit, &cause);

	*out = (struct oid){ { 0 } };
	if (status == BUGBORN_OK)
		status = tree_find(out, reader->repo->git, &root, path, kind, &cause);
	return reader_note(reader, path, status, &cause, err);
}

bugborn_status reader_blob(struct oid *out, struct reader *reader, commit_no commit,
			   const char *path, bugborn_error *err)
{
	return reader_entry(out, reader, commit, path, ENTRY_FILE, err);
}

bugborn_status reader_folder(struct oid *out, struct reader *reader, commit_no commit,
			     const char *path, bugborn_error *err)
{
	return reader_entry(out, reader, commit, path, ENTRY_TREE, err);
}

struct text *reader_file(struct reader *reader, commit_no commit, const char *path)
{
	struct text *text = NULL;
	struct oid blob;

	if (reader_blob(&blob, reader, commit, path, NULL) == BUGBORN_OK)
		reader_text(&text, reader, path, &blob, NULL);
	return text;
}

GBytes *reader_listing(struct reader *reader, commit_no commit, const char *path)
{
	GBytes *listing = NULL;
	bugborn_error cause;
	struct oid tree;

	if (reader_folder(&tree, reader, commit, path, NULL) == BUGBORN_OK && !oid_is_zero(&tree))
		reader_note(reader, path,
			    git_read(&listing, reader->repo->git, &tree, OBJECT_TREE, &cause),
			    &cause, NULL);
	return listing;
}
