#include "git/tree.h"

#include "base/error.h"

enum {
	MAX_DEPTH = 256,
	KEPT_TREES = 1024,
	MAX_KEPT_SIZE = 256 << 10,
};

struct kept_tree {
	struct oid id;
	GBytes *object;
};

struct cursor {
	GBytes *object;
	struct span rest;
	struct tree_entry entry;
	bool at_entry;
};

struct tree_walk {
	const struct git *git;
	size_t sides; /* The parents, then the new tree. */
	GString *path;
	int depth;
	tree_visit *visit;
	void *payload;
	bugborn_error *err;
	struct tree_differ *differ; /* May be NULL. */
	enum entry_kind visited;
};

static void cursor_advance(struct cursor *cursor, const struct git *git)
{
	cursor->at_entry = tree_next(&cursor->entry, &cursor->rest, git->oid_width);
}

/* Takes over `object`, which is NULL for the empty tree. */
static void cursor_start(struct cursor *out, GBytes *object, const struct git *git)
{
	*out = (struct cursor){ object, object ? span_of_bytes(object) : span_of("") };
	cursor_advance(out, git);
}

static bugborn_status cursor_open(struct cursor *out, const struct git *git, const struct oid *tree,
				  bugborn_error *err)
{
	GBytes *object = NULL;
	bugborn_status status =
		oid_is_zero(tree) ? BUGBORN_OK : git_read(&object, git, tree, OBJECT_TREE, err);

	cursor_start(out, object, git);
	return status;
}

/* A new tree is kept until it is the old side of a diff, after which it is seldom needed. */
static bugborn_status cursor_open_side(struct cursor *out, const struct tree_walk *walk,
				       const struct oid *tree, bool is_new)
{
	struct kept_tree *kept;
	bugborn_status status = BUGBORN_OK;

	if (!walk->differ)
		return cursor_open(out, walk->git, tree, walk->err);
	kept = &walk->differ->kept[oid_hash(tree) % KEPT_TREES];
	walk->differ->last_read = *tree;
	if (kept->object && oid_equal(&kept->id, tree))
		cursor_start(out, g_steal_pointer(&kept->object), walk->git);
	else
		status = cursor_open(out, walk->git, tree, walk->err);
	if (is_new && out->object && out->rest.len <= MAX_KEPT_SIZE) {
		g_bytes_unref(kept->object);
		*kept = (struct kept_tree){ *tree, g_bytes_ref(out->object) };
	}
	return status;
}

void tree_differ_release(struct tree_differ *differ)
{
	for (size_t i = 0; differ->kept && i < KEPT_TREES; i++)
		g_bytes_unref(differ->kept[i].object);
	g_free(differ->kept);
}

/* Returns `status`, unless that is OK and the cursor stopped at a malformed entry. */
static bugborn_status cursor_close(struct cursor *cursor, const struct oid *tree,
				   bugborn_status status, bugborn_error *err)
{
	g_bytes_unref(cursor->object);
	if (status != BUGBORN_OK || cursor->at_entry || !cursor->rest.len)
		return status;
	return error_fail(err, BUGBORN_EMISSING, "tree %.12s is corrupt", oid_hex(tree).digits);
}

/* Step over the entry with this name and kind, and return its id or zero. Go in order of names. */
static struct oid cursor_take(struct cursor *cursor, const struct git *git,
			      const struct tree_entry *wanted)
{
	struct oid id = { { 0 } };
	int order = -1;

	while (cursor->at_entry && (order = tree_entry_compare(&cursor->entry, wanted)) < 0)
		cursor_advance(cursor, git);
	if (order == 0 && cursor->entry.kind == wanted->kind) {
		id = oid_from_raw(cursor->entry.raw_id, git->oid_width);
		cursor_advance(cursor, git);
	}
	return id;
}

bugborn_status tree_find(struct oid *out, const struct git *git, const struct oid *root,
			 const char *path, enum entry_kind kind, bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;

	*out = *path || kind == ENTRY_TREE ? *root : (struct oid){ { 0 } };
	for (struct span rest = span_of(path); rest.len && status == BUGBORN_OK;) {
		struct tree_entry wanted = { .name = span_cut(&rest, '/') };
		struct oid tree = *out;
		struct cursor cursor;

		wanted.kind = rest.len ? ENTRY_TREE : kind;
		status = cursor_open(&cursor, git, &tree, err);
		*out = cursor_take(&cursor, git, &wanted);
		status = cursor_close(&cursor, &tree, status, err);
	}
	return status;
}

static bool same_entry(const struct tree_entry *a, const struct tree_entry *b, size_t oid_width)
{
	return a->name.len == b->name.len && a->kind == b->kind &&
	       memcmp(a->name.at, b->name.at, a->name.len + 1 + oid_width) == 0;
}

/*
 * Step over what two trees share, which is nearly all of them. Equal bytes are equal entries, so
 * only one side is parsed, and after the last difference neither.
 */
static void skip_common(struct cursor *old, struct cursor *new, const struct git *git)
{
	while (old->at_entry && new->at_entry &&
	       same_entry(&old->entry, &new->entry, git->oid_width)) {
		size_t common = span_common_prefix(old->rest, new->rest), skipped;
		struct span shared = { old->rest.at, common };
		struct tree_entry entry;

		if (common == old->rest.len && common == new->rest.len)
			shared.len = 0;
		while (tree_next(&entry, &shared, git->oid_width))
			;
		skipped = common - shared.len;
		old->rest = (struct span){ old->rest.at + skipped, old->rest.len - skipped };
		new->rest = (struct span){ new->rest.at + skipped, new->rest.len - skipped };
		cursor_advance(old, git);
		cursor_advance(new, git);
	}
}

/* The next entry that differs, from whichever side comes first; false when both are spent. */
static bool next_difference(struct tree_entry *out, struct cursor *old, struct cursor *new,
			    const struct git *git)
{
	skip_common(old, new, git);
	if (old->at_entry && (!new->at_entry || tree_entry_compare(&old->entry, &new->entry) < 0))
		*out = old->entry;
	else
		*out = new->entry;
	return old->at_entry || new->at_entry;
}

static bugborn_status walk_trees(struct tree_walk *walk, const struct oid *trees);

/* `ids` are the entry's on each side. */
static bugborn_status walk_entry(struct tree_walk *walk, const struct tree_entry *entry,
				 const struct oid *ids)
{
	const struct oid *new = &ids[walk->sides - 1];
	size_t mark = walk->path->len;
	bugborn_status status = BUGBORN_OK;

	for (const struct oid *parent = ids; parent < new; parent++)
		if (oid_equal(parent, new))
			return BUGBORN_OK;
	if (mark + entry->name.len >= TREE_MAX_PATH || walk->depth == MAX_DEPTH)
		return error_fail(walk->err, BUGBORN_ELIMIT,
				  "a path is above the limit of %d bytes or %d folders",
				  TREE_MAX_PATH, MAX_DEPTH);

	g_string_append_len(walk->path, entry->name.at, entry->name.len);
	if (entry->kind == ENTRY_TREE) {
		g_string_append_c(walk->path, '/');
		walk->depth++;
		status = walk_trees(walk, ids);
		walk->depth--;
	} else if (entry->kind == walk->visited) {
		walk->visit(walk->path->str, &ids[0], new, walk->payload);
	}
	g_string_truncate(walk->path, mark);
	return status;
}

static bugborn_status walk_trees(struct tree_walk *walk, const struct oid *trees)
{
	struct cursor *cursors = g_new0(struct cursor, walk->sides);
	struct oid *ids = g_new(struct oid, walk->sides);
	struct tree_entry entry;
	bugborn_status status = BUGBORN_OK;

	for (size_t i = 0; i < walk->sides && status == BUGBORN_OK; i++)
		status = cursor_open_side(&cursors[i], walk, &trees[i], i == walk->sides - 1);
	while (status == BUGBORN_OK &&
	       next_difference(&entry, &cursors[0], &cursors[walk->sides - 1], walk->git)) {
		for (size_t i = 0; i < walk->sides; i++)
			ids[i] = cursor_take(&cursors[i], walk->git, &entry);
		status = walk_entry(walk, &entry, ids);
	}
	for (size_t i = 0; i < walk->sides; i++)
		status = cursor_close(&cursors[i], &trees[i], status, walk->err);
	g_free(ids);
	g_free(cursors);
	return status;
}

bugborn_status tree_diff_parents(struct tree_differ *differ, const struct oid *parents,
				 size_t count, const struct oid *new, tree_visit *visit,
				 void *payload)
{
	struct tree_walk walk = { differ->git, MAX(count, 1) + 1, g_string_new(""), 0,
				  visit,       payload,		  .differ = differ };
	struct oid *trees = g_new0(struct oid, walk.sides);
	bugborn_status status;

	if (!differ->kept)
		differ->kept = g_new0(struct kept_tree, KEPT_TREES);
	for (size_t i = 0; i < count; i++)
		trees[i] = parents[i];
	trees[walk.sides - 1] = *new;
	status = walk_trees(&walk, trees);
	g_free(trees);
	g_string_free(walk.path, TRUE);
	return status;
}

bugborn_status tree_diff(const struct git *git, const struct oid *old, const struct oid *new,
			 enum entry_kind kind, tree_visit *visit, void *payload, bugborn_error *err)
{
	struct tree_walk walk = { git, 2, g_string_new(""), 0, visit, payload, err, NULL, kind };
	bugborn_status status = walk_trees(&walk, (const struct oid[]){ *old, *new });

	g_string_free(walk.path, TRUE);
	return status;
}
