/* A table is an entry for each file: its header, the set of its names' hashes, and its path. */
#include "history/definers.h"

#include "base/hash.h"
#include "git/tree.h"
#include "syntax/heading.h"

struct entry_header {
	uint32_t names;
	uint32_t path_size; /* With its NUL, and padded to a multiple of 4. */
};

struct table_builder {
	struct reader *reader;
	GByteArray *table;
	bool is_whole;
};

static uint32_t name_hash(struct span name)
{
	return (uint32_t)hash_bytes(name.at, name.len);
}

static GBytes *names_new(struct span source)
{
	u32_vec names = { 0 };
	struct heading heading;

	while (source.len) {
		if (!heading_read(&heading, span_cut(&source, '\n')))
			continue;
		vec_push(&names, name_hash(heading.name));
		if (heading.scope.len)
			vec_push(&names, name_hash(heading.scope));
	}
	u32_vec_make_set(&names);
	return g_bytes_new_take(g_renew(uint32_t, names.at, names.len),
				names.len * sizeof(*names.at));
}

/* It reads past the cache of texts, which a whole tree would only flush. NULL on failure. */
static GBytes *names_of(struct reader *reader, const char *path, const struct oid *blob)
{
	struct lru_key key = cache_key("defined names 2", blob, sizeof(*blob));
	GBytes *names = cache_get(reader->repo->cache, key), *source;
	bugborn_status status;
	bugborn_error cause;

	if (names)
		return names;
	status = git_read(&source, reader->repo->git, blob, OBJECT_BLOB, &cause);
	if (reader_note(reader, path, status, &cause, NULL) != BUGBORN_OK)
		return NULL;
	names = names_new(span_of_bytes(source));
	cache_put(reader->repo->cache, key, names);
	g_bytes_unref(source);
	return names;
}

static void add_entry(GByteArray *table, const char *path, struct span names)
{
	size_t len = strlen(path);
	struct entry_header header = { names.len / sizeof(uint32_t), (len + 4) & ~3U };

	g_byte_array_append(table, (const guint8 *)&header, sizeof(header));
	g_byte_array_append(table, (const guint8 *)names.at, names.len);
	g_byte_array_append(table, (const guint8 *)path, len);
	g_byte_array_append(table, (const guint8[4]){ 0 }, header.path_size - len);
}

static void add_file(const char *path, const struct oid *old G_GNUC_UNUSED, const struct oid *blob,
		     void *payload)
{
	struct table_builder *builder = payload;
	GBytes *names;

	if (!language_of_path(path))
		return;
	names = names_of(builder->reader, path, blob);
	if (names && g_bytes_get_size(names))
		add_entry(builder->table, path, span_of_bytes(names));
	builder->is_whole &= names != NULL;
	g_bytes_unref(names);
}

GBytes *definers_read(struct reader *reader, commit_no commit)
{
	bugborn_repo *repo = reader->repo;
	struct table_builder builder = { reader, .is_whole = true };
	bugborn_status status;
	bugborn_error cause;
	struct lru_key key;
	struct oid root;
	GBytes *table;

	if (reader_folder(&root, reader, commit, "", NULL) != BUGBORN_OK)
		return g_bytes_new(NULL, 0);
	key = cache_key("definers 2", &root, sizeof(root));
	table = cache_get(repo->cache, key);
	if (table)
		return table;

	builder.table = g_byte_array_new();
	status = tree_diff(repo->git, &(struct oid){ { 0 } }, &root, ENTRY_FILE, add_file, &builder,
			   &cause);
	table = g_byte_array_free_to_bytes(builder.table);
	if (reader_note(reader, ".", status, &cause, NULL) == BUGBORN_OK && builder.is_whole)
		cache_put(repo->cache, key, table);
	return table;
}

void definers_find(definer_vec *out, GBytes *table, struct span name, struct span scope)
{
	uint32_t wanted = name_hash(name), wanted_scope = name_hash(scope);
	size_t size;
	const char *at = g_bytes_get_data(table, &size);

	for (size_t offset = 0; offset < size;) {
		const struct entry_header *header = (const void *)(at + offset);
		u32_vec names = { (uint32_t *)(header + 1), header->names };
		const char *path = (const char *)(names.at + names.len);

		if (u32_set_has(&names, wanted))
			vec_push(out, (struct definer){ path, u32_set_has(&names, wanted_scope) });
		offset = path + header->path_size - at;
	}
}
