#include "history/rename.h"

#include "base/error.h"
#include "diff/text_index.h"
#include "git/tree.h"

enum {
	MAX_COMPARISONS = 5000,	   /* With deleted files, one by one. */
	MIN_INDEXED = 16,	   /* Many files are compared with this many through an index. */
	MAX_INDEX_STEPS = 1 << 30, /* For all the files of a commit: a few seconds. */
};

static const double RENAMED = 0.5, RENAMED_WITH_SAME_NAME = 0.75;

struct collection {
	edit_vec *edits;
	GStringChunk *paths;
};

void edits_release(edit_vec *edits)
{
	vec_each (edit, edits)
		edit_release(edit);
	vec_release(edits);
}

static void collect(const char *path, const struct oid *old, const struct oid *new, void *payload)
{
	struct collection *collection = payload;
	const char *kept = g_string_chunk_insert(collection->paths, path);

	vec_push(collection->edits, (struct edit){ { kept, *old }, { kept, *new } });
}

bugborn_status edits_between(edit_vec *out, GStringChunk *paths, bugborn_repo *repo,
			     const struct oid *old_tree, const struct oid *new_tree,
			     bugborn_error *err)
{
	return tree_diff(repo->git, old_tree, new_tree, ENTRY_FILE, collect,
			 &(struct collection){ out, paths }, err);
}

bugborn_status edits_of_commit(edit_vec *out, GStringChunk *paths, struct reader *reader,
			       commit_no commit, bugborn_error *err)
{
	const struct history *history = reader->repo->history;
	const struct history_commit *entry = history_commit(history, commit);
	struct oid old = { { 0 } }, new;
	bugborn_error cause;
	bugborn_status status = history_tree(&new, history, commit, &cause);

	if (status == BUGBORN_OK && entry->parent_count)
		status = history_tree(&old, history, history_parent(history, entry, 0), &cause);
	if (status == BUGBORN_OK)
		status = edits_between(out, paths, reader->repo, &old, &new, &cause);
	return reader_note(reader, "", status, &cause, err);
}

static bool same_ending(const char *a, const char *b, char from)
{
	const char *end_a = strrchr(a, from), *end_b = strrchr(b, from);

	return strcmp(end_a ? end_a + 1 : a, end_b ? end_b + 1 : b) == 0;
}

/* A search among deleted files for the one that became `new`. */
struct search {
	bugborn_repo *repo;
	const edit_vec *edits;
	const u32_vec *deleted; /* Indexes into `edits`. */
	struct edit_side *new;
	const double *scores; /* For each edit, if they are known beforehand. */
	size_t comparisons;
	uint32_t best; /* An index into `deleted`, or NONE. */
	double score;
	bugborn_status status; /* Not OK if a file that may be the one went uncompared. */
	bugborn_error *err;
};

static const struct edit_side *deleted_at(const struct search *search, uint32_t index)
{
	return &search->edits->at[search->deleted->at[index]].old;
}

static void find_identical(struct search *search)
{
	for (uint32_t i = 0; i < search->deleted->len; i++) {
		const struct edit_side *old = deleted_at(search, i);

		if (!oid_equal(&old->blob, &search->new->blob))
			continue;
		if (search->best == NONE || same_ending(old->path, search->new->path, '/'))
			search->best = i;
	}
}

static bugborn_status fail_too_many(bugborn_error *err)
{
	return error_fail(err, BUGBORN_ELIMIT,
			  "a commit deletes too many files to look for a rename");
}

static double compare_texts(struct search *search, const struct edit_side *old)
{
	const struct text *new = search->new->text;
	bugborn_status status;
	struct text *text;
	double score = 0;

	if (search->comparisons++ >= MAX_COMPARISONS) {
		search->status = fail_too_many(search->err);
		return 0;
	}
	status = repo_text(&text, search->repo, &old->blob, search->err);
	if (status != BUGBORN_OK && same_ending(old->path, search->new->path, '.'))
		search->status = status;
	if (text && MIN(text->size, new->size) >= RENAMED * MAX(text->size, new->size))
		score = text_similarity(new, text);
	text_unref(text);
	return score;
}

static void compare(struct search *search, uint32_t index, bool same_name)
{
	const struct edit_side *old = deleted_at(search, index);
	double score = search->scores ? search->scores[search->deleted->at[index]] : 1;

	if (score < RENAMED || same_ending(old->path, search->new->path, '/') != same_name)
		return;
	if (!search->scores)
		score = compare_texts(search, old);
	if (score >= RENAMED && score > search->score) {
		search->best = index;
		search->score = score;
	}
}

/* Returns whether the new file's text is needed, and is at hand. */
static bool search_begin(struct search *search)
{
	search->best = NONE;
	find_identical(search);
	if (search->best != NONE || !search->deleted->len)
		return false;
	if (!search->new->text)
		search->status = repo_text(&search->new->text, search->repo, &search->new->blob,
					   search->err);
	return search->new->text != NULL;
}

/* When a folder moves its files keep their names, so those are tried first. */
static void find_similar(struct search *search)
{
	for (int same = 1; same >= 0 && search->score < RENAMED_WITH_SAME_NAME; same--)
		for (uint32_t i = 0; i < search->deleted->len; i++)
			compare(search, i, same);
}

static void list_deleted(u32_vec *out, const edit_vec *edits)
{
	for (uint32_t i = 0; i < edits->len; i++)
		if (oid_is_zero(&edits->at[i].new.blob))
			vec_push(out, i);
}

struct pairing {
	struct reader *reader;
	edit_vec *edits;
	u32_vec deleted;
	struct text_index *index; /* Of the deleted files, once it is needed. */
	size_t steps;
};

static struct text_index *index_deleted(const struct pairing *pairing)
{
	struct text_index *index = text_index_new(pairing->edits->len);

	vec_each (number, &pairing->deleted) {
		const struct edit_side *old = &pairing->edits->at[*number].old;
		struct text *text;

		if (reader_text(&text, pairing->reader, old->path, &old->blob, NULL) == BUGBORN_OK)
			text_index_add(index, *number, text);
		text_unref(text);
	}
	return index;
}

static void find_similar_of_many(struct search *search, struct pairing *pairing)
{
	if (pairing->steps > MAX_INDEX_STEPS) {
		search->status = fail_too_many(search->err);
		return;
	}
	if (!pairing->index && pairing->deleted.len >= MIN_INDEXED)
		pairing->index = index_deleted(pairing);
	if (pairing->index)
		search->scores =
			text_index_compare(pairing->index, search->new->text, &pairing->steps);
	find_similar(search);
}

static void pair_added(struct pairing *pairing, struct edit *edit)
{
	u32_vec *deleted = &pairing->deleted;
	bugborn_error cause;
	struct search search = { pairing->reader->repo, pairing->edits, deleted, &edit->new,
				 .err = &cause };
	struct edit_side *old;

	if (search_begin(&search))
		find_similar_of_many(&search, pairing);
	if (search.best == NONE) {
		reader_note(pairing->reader, edit->new.path, search.status, &cause, NULL);
		return;
	}
	old = &pairing->edits->at[deleted->at[search.best]].old;
	text_unref(edit->old.text);
	edit->old = *old;
	*old = (struct edit_side){ NULL };
	deleted->at[search.best] = deleted->at[--deleted->len];
}

void edits_pair_renames(edit_vec *edits, struct reader *reader)
{
	struct pairing pairing = { reader, edits };
	size_t kept = 0;

	list_deleted(&pairing.deleted, edits);
	vec_each (edit, edits)
		if (pairing.deleted.len && oid_is_zero(&edit->old.blob) && edit->old.path)
			pair_added(&pairing, edit);
	vec_each (edit, edits) {
		if (edit->old.path)
			edits->at[kept++] = *edit;
		else
			edit_release(edit);
	}
	edits->len = kept;
	text_index_free(pairing.index);
	vec_release(&pairing.deleted);
}

/* The index has the edits of an ordinary commit. Those of a merge must be worked out. */
static bugborn_status list_deletions(edit_vec *out, GStringChunk *paths, bugborn_repo *repo,
				     commit_no child, commit_no parent, bugborn_error *err)
{
	const struct history_commit *commit = history_commit(repo->history, child);
	struct oid old, new;
	bugborn_status status;

	if (commit->parent_count == 1) {
		for (uint32_t i = 0; i < commit->change_count; i++) {
			const struct change *change =
				history_change(repo->history, commit->first_change + i);

			if (oid_is_zero(&change->blob))
				vec_push(out, edit_of_change(repo->history, change));
		}
		return BUGBORN_OK;
	}
	status = history_tree(&old, repo->history, parent, err);
	if (status == BUGBORN_OK)
		status = history_tree(&new, repo->history, child, err);
	return status == BUGBORN_OK ? edits_between(out, paths, repo, &old, &new, err) : status;
}

/* The record is the old blob and the old path with its NUL; empty if the file is new. */
static bugborn_status find_rename(GBytes **out, bugborn_repo *repo, const struct change *change,
				  commit_no parent, bugborn_error *err)
{
	struct edit edit = edit_of_change(repo->history, change);
	GStringChunk *paths = g_string_chunk_new(4096);
	GByteArray *record = g_byte_array_new();
	edit_vec edits = { 0 };
	u32_vec deleted = { 0 };
	struct search search = { repo, &edits, &deleted, &edit.new, .best = NONE, .err = err };

	search.status = list_deletions(&edits, paths, repo, change->commit, parent, err);
	list_deleted(&deleted, &edits);
	if (search.status == BUGBORN_OK && search_begin(&search))
		find_similar(&search);
	if (search.best != NONE) {
		const struct edit_side *old = deleted_at(&search, search.best);

		g_byte_array_append(record, old->blob.bytes, sizeof(old->blob));
		g_byte_array_append(record, (const guint8 *)old->path, strlen(old->path) + 1);
		search.status = BUGBORN_OK;
	}
	*out = g_byte_array_free_to_bytes(record);
	vec_release(&deleted);
	edits_release(&edits);
	edit_release(&edit);
	g_string_chunk_free(paths);
	return search.status;
}

static bugborn_status renamed_source(struct source *out, bugborn_repo *repo,
				     const struct change *change, bugborn_error *err)
{
	struct oid subject[] = { history_commit(repo->history, change->commit)->id,
				 history_commit(repo->history, out->commit)->id,
				 { { 0 } } };
	const char *path = history_path(repo->history, change->path);
	struct lru_key key = cache_key(path, &repo->git->ancestry_hash, sizeof(uint64_t));
	bugborn_status status = BUGBORN_OK;
	struct span record;
	GBytes *bytes;

	memcpy(subject[2].bytes, &key, sizeof(key));
	key = cache_key("rename 1", subject, sizeof(subject));
	bytes = cache_get(repo->cache, key);
	if (!bytes && (status = find_rename(&bytes, repo, change, out->commit, err)) == BUGBORN_OK)
		cache_put(repo->cache, key, bytes);
	record = span_of_bytes(bytes);
	out->path = NONE;
	if (record.len) {
		out->blob = oid_from_raw(record.at, sizeof(out->blob));
		out->path = history_find_path(repo->history, record.at + sizeof(out->blob));
	}
	g_bytes_unref(bytes);
	return status;
}

static bugborn_status find_source(struct source *out, bugborn_repo *repo,
				  const struct change *change, uint32_t index, bugborn_error *err)
{
	const struct history *history = repo->history;
	bugborn_status status = BUGBORN_OK;

	out->commit = history_parent(history, history_commit(history, change->commit), index);
	out->path = change->path;
	if (index == 0)
		out->blob = history_replaced_blob(history, change);
	else
		status = history_blob(&out->blob, history, out->commit,
				      history_path(history, change->path), err);
	if (status != BUGBORN_OK || !oid_is_zero(&out->blob))
		return status;
	return renamed_source(out, repo, change, err);
}

bugborn_status edit_from_parent(struct edit *out, struct source *source, struct reader *reader,
				const struct change *change, uint32_t parent, bugborn_error *err)
{
	const struct history *history = reader->repo->history;
	const char *path = history_path(history, change->path);
	struct source found = { NONE, NONE };
	bugborn_status status = BUGBORN_OK;
	bugborn_error cause;

	*out = (struct edit){ { path }, { path, change->blob } };
	if (parent < history_commit(history, change->commit)->parent_count)
		status = find_source(&found, reader->repo, change, parent, &cause);
	if (status != BUGBORN_OK)
		found.path = NONE;
	if (found.path != NONE)
		out->old = (struct edit_side){ history_path(history, found.path), found.blob };
	if (source)
		*source = found;
	return reader_note(reader, path, status, &cause, err);
}
