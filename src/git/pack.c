/*
 * Most objects are deltas, each against the next newer version of the same file or folder:
 *
 *     whole  <-  delta  <-  delta  <-  delta
 *
 * Reading one inflates the links up to the nearest that was read lately, and keeps each of them,
 * most as a recipe. A walk through history therefore costs one small inflation and one copy for
 * each version.
 */
#include "git/pack.h"

#include "base/error.h"
#include "git/delta.h"
#include "git/inflate.h"
#include "git/recipe.h"

enum {
	INDEX_HEADER = 8,
	PACK_HEADER = 12,
	DELTA_BY_OFFSET = 6,
	DELTA_BY_ID = 7,
	MAX_CHAIN = 20000, /* Git writes at most 4,095 links; more is a cycle. */
	/* An object within the limit may be stored against a base that is not. */
	MAX_BASE_SIZE = 4 * OBJECT_MAX_SIZE,
};

struct pack {
	GMappedFile *index_file, *data_file;
	struct span data;
	struct id_table ids;
	const uint8_t *offsets, *large_offsets;
	size_t large_count;
};

/* One object being read. All links of its chain are in the same pack, and of the same type. */
struct pack_reading {
	const struct pack *pack;
	struct lru *recent;
	enum object_type type;
};

struct delta_link {
	uint64_t offset;
	unsigned type;
	uint64_t size; /* Of the stream, inflated. */
	uint64_t base; /* A delta's base, as an offset. */
	struct span stream;
};

typedef VEC(struct delta_link) link_vec;

static bugborn_status map_file(GMappedFile **out, const char *path, bugborn_error *err)
{
	GError *error = NULL;
	bugborn_status status = BUGBORN_OK;

	*out = g_mapped_file_new(path, FALSE, &error);
	if (error) {
		status = error->code == G_FILE_ERROR_NOENT ? BUGBORN_ENOTFOUND : BUGBORN_EIO;
		error_set(err, "a pack cannot be opened: %s", error->message);
		error_hint(err, error->code == G_FILE_ERROR_NOMEM
					? "packs are mapped whole: raise the limit of 'ulimit -v'"
					: "check that you may read the repository's files");
		g_error_free(error);
	}
	return status;
}

static bool locate_tables(struct pack *pack, size_t oid_width)
{
	const uint8_t *index = (const uint8_t *)g_mapped_file_get_contents(pack->index_file);
	size_t size = g_mapped_file_get_length(pack->index_file), needed;

	if (size < INDEX_HEADER + FANOUT_SIZE || memcmp(index, "\377tOc\0\0\0\2", 8) != 0)
		return false;
	pack->ids =
		id_table_at(index + INDEX_HEADER, index + INDEX_HEADER + FANOUT_SIZE, oid_width);
	needed = INDEX_HEADER + FANOUT_SIZE + pack->ids.count * (oid_width + 8);
	if (size < needed)
		return false;
	pack->offsets = pack->ids.ids + pack->ids.count * (oid_width + 4); /* Past the CRCs. */
	pack->large_offsets = index + needed;
	pack->large_count = (size - needed) / 8;
	pack->data = (struct span){ g_mapped_file_get_contents(pack->data_file),
				    g_mapped_file_get_length(pack->data_file) };
	return span_starts_with(pack->data, "PACK");
}

bugborn_status pack_open(struct pack **out, const char *index_path, size_t oid_width,
			 bugborn_error *err)
{
	struct pack *pack = g_new0(struct pack, 1);
	char *data_path =
		g_strdup_printf("%.*spack", (int)(strlen(index_path) - strlen("idx")), index_path);
	bugborn_status status = map_file(&pack->data_file, data_path, err);

	if (status == BUGBORN_OK)
		status = map_file(&pack->index_file, index_path, err);
	if (status == BUGBORN_OK && !locate_tables(pack, oid_width)) {
		status = error_fail(err, BUGBORN_EIO,
				    "a pack cannot be opened: '%s' or its index is damaged",
				    data_path);
		error_hint(err, "run 'git fsck', or clone the repository again");
	}
	*out = status == BUGBORN_OK ? g_steal_pointer(&pack) : NULL;
	pack_free(pack);
	g_free(data_path);
	return status;
}

void pack_free(struct pack *pack)
{
	if (!pack)
		return;
	g_clear_pointer(&pack->index_file, g_mapped_file_unref);
	g_clear_pointer(&pack->data_file, g_mapped_file_unref);
	g_free(pack);
}

const struct id_table *pack_ids(const struct pack *pack)
{
	return &pack->ids;
}

/* 0 if the object is not here. */
static uint64_t offset_of(const struct pack *pack, const struct oid *id)
{
	uint32_t position, offset;
	const uint8_t *large;

	if (!id_table_find(&position, &pack->ids, id))
		return 0;
	offset = big_endian(pack->offsets + (size_t)4 * position);
	if (offset <= INT32_MAX)
		return offset;
	offset &= INT32_MAX;
	if (offset >= pack->large_count)
		return 0;
	large = pack->large_offsets + (size_t)8 * offset;
	return (uint64_t)big_endian(large) << 32 | big_endian(large + 4);
}

static bool link_parse(struct delta_link *out, const struct pack *pack, uint64_t offset)
{
	const uint8_t *at, *end = (const uint8_t *)pack->data.at + pack->data.len;

	if (offset < PACK_HEADER || offset >= pack->data.len)
		return false;
	at = (const uint8_t *)pack->data.at + offset;
	*out = (struct delta_link){ .offset = offset, .type = *at >> 4 & 7, .size = *at & 15 };
	for (int shift = 4; *at++ & 0x80; shift += 7) {
		if (at == end || shift > 53)
			return false;
		out->size |= (uint64_t)(*at & 0x7f) << shift;
	}

	if (out->type == DELTA_BY_OFFSET) {
		uint64_t distance = UINT64_MAX;

		do {
			if (at == end)
				return false;
			distance = (distance + 1) << 7 | (*at & 0x7f);
		} while (*at++ & 0x80);
		out->base = offset - distance;
	} else if (out->type == DELTA_BY_ID) {
		struct oid base;

		if ((size_t)(end - at) < pack->ids.oid_width)
			return false;
		base = oid_from_raw(at, pack->ids.oid_width);
		out->base = offset_of(pack, &base);
		at += pack->ids.oid_width;
	}
	out->stream = (struct span){ (const char *)at, end - at };
	return true;
}

enum form {
	FORM_WHOLE,
	FORM_RECIPE
};

/* With the type in the key, a hit also says that the object is of that type. */
static struct lru_key key_of(const struct pack_reading *reading, uint64_t offset, enum form form)
{
	return (struct lru_key){ (uintptr_t)reading->pack,
				 offset << 4 | reading->type << 1 | form };
}

/* A root is named by its offset. A recipe that has outlived its root is of no use. */
static bool recall(struct folded *out, const struct pack_reading *reading, uint64_t offset)
{
	out->recipe = lru_get(reading->recent, key_of(reading, offset, FORM_RECIPE));
	out->root_name = out->recipe ? recipe_root_name(out->recipe) : offset;
	out->root = lru_get(reading->recent, key_of(reading, out->root_name, FORM_WHOLE));
	if (!out->root)
		folded_release(out);
	return out->root != NULL;
}

static void remember(const struct pack_reading *reading, uint64_t offset,
		     const struct folded *object)
{
	GBytes *kept = object->recipe ? object->recipe : object->root;

	if (g_bytes_get_size(kept) <= OBJECT_MAX_SIZE)
		lru_put(reading->recent,
			key_of(reading, offset, object->recipe ? FORM_RECIPE : FORM_WHOLE), kept,
			g_bytes_get_size(kept));
}

/* List the links from `offset` to a whole object, or to one that is at hand as `*known`. */
static bugborn_status chain_collect(link_vec *chain, struct folded *known,
				    const struct pack_reading *reading, uint64_t offset)
{
	struct delta_link link;

	while (!recall(known, reading, offset)) {
		if (chain->len == MAX_CHAIN || !link_parse(&link, reading->pack, offset) ||
		    !link.type)
			return BUGBORN_EMISSING;
		vec_push(chain, link);
		if (link.type < DELTA_BY_OFFSET)
			return link.type == reading->type ? BUGBORN_OK : BUGBORN_EINVALID;
		offset = link.base;
	}
	return BUGBORN_OK;
}

static bugborn_status apply_delta(struct folded *object, struct span delta, uint64_t offset,
				  size_t max_size)
{
	GBytes *base;
	bugborn_status status;

	if (folded_add(object, delta))
		return BUGBORN_OK;
	base = folded_expand(object);
	folded_release(object);
	object->root_name = offset;
	status = delta_apply(&object->root, span_of_bytes(base), delta, max_size);
	g_bytes_unref(base);
	return status;
}

/* Replace `object`, the link's base or nothing, by the link's own object. */
static bugborn_status link_inflate(struct folded *object, const struct delta_link *link,
				   size_t max_size)
{
	GBytes *stream = NULL;
	bugborn_status status = BUGBORN_ELIMIT;

	if (link->size <= max_size)
		status = inflate_stream(&stream, link->stream, link->size, max_size);
	if (status == BUGBORN_OK && object->root)
		status = apply_delta(object, span_of_bytes(stream), link->offset, max_size);
	else if (status == BUGBORN_OK)
		*object = (struct folded){ NULL, g_steal_pointer(&stream), link->offset };
	g_bytes_unref(stream);
	return status;
}

bugborn_status pack_read(GBytes **out, const struct pack *pack, struct lru *recent,
			 const struct oid *id, enum object_type type)
{
	struct pack_reading reading = { pack, recent, type };
	uint64_t offset = offset_of(pack, id);
	link_vec chain = { 0 };
	struct folded object;
	bugborn_status status;

	*out = NULL;
	if (!offset)
		return BUGBORN_ENOTFOUND;
	status = chain_collect(&chain, &object, &reading, offset);
	for (size_t i = chain.len; i-- && status == BUGBORN_OK;) {
		status = link_inflate(&object, &chain.at[i], i ? MAX_BASE_SIZE : OBJECT_MAX_SIZE);
		if (status == BUGBORN_OK)
			remember(&reading, chain.at[i].offset, &object);
	}
	if (status == BUGBORN_OK)
		*out = folded_expand(&object);
	folded_release(&object);
	vec_release(&chain);
	return status;
}
