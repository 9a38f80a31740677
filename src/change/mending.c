#include "change/mending.h"

static const struct reading *read_bytes(struct patch *patch, struct patched_file *file,
					const char *path, GBytes *bytes)
{
	struct span content = span_of_bytes(bytes);
	struct lru_key key = cache_key("folder file", content.at, content.len);
	struct oid id = oid_from_raw(&key, sizeof(key));
	struct text *text = text_new(g_bytes_ref(bytes));
	const struct reading *readings =
		patch_read_version(patch, file, path, &id, text, KIN_VERSION);

	text_unref(text);
	return readings;
}

/* A reading for each place after the first `applied` patches, for the caller to free. */
static struct reading *read_after(const struct quilt *quilt, size_t applied, struct patch *fix)
{
	struct reading *readings = g_new0(struct reading, fix->places);

	vec_each (file, &fix->files) {
		vec_each (name, &file->names) {
			GBytes *bytes = name->kind == NAME_COPY
						? NULL
						: quilt_file_after(quilt, applied, name->path);

			if (bytes && g_bytes_get_size(bytes))
				readings_worsen(readings + file->first,
						read_bytes(fix, file, name->path, bytes),
						file->count);
			g_bytes_unref(bytes);
		}
	}
	return readings;
}

static bool changes_files_of(const struct quilt_patch *patch, const struct patch *fix)
{
	vec_each (file, &fix->files)
		vec_each (name, &file->names)
			if (quilt_patch_changes(patch, name->path))
				return true;
	return false;
}

/* Only what the patch itself does is excused. */
static bool explains_files_of(const struct quilt *quilt, const struct quilt_patch *patch,
			      const struct patch *fix)
{
	vec_each (file, &fix->files)
		vec_each (name, &file->names)
			if (quilt_patch_changes(patch, name->path) &&
			    !quilt_patch_explains(quilt, patch, name->path))
				return false;
	return true;
}

static void learn_from_backport(struct patch *fix, const struct reading *before,
				const struct reading *after)
{
	for (uint32_t place = 0; place < fix->places; place++)
		if (after[place].print != before[place].print &&
		    before[place].state != PLACE_UNREAD)
			patch_learn(fix, place, after[place].print, PLACE_FIXED);
}

struct mending mending_find(const struct quilt *quilt, struct patch *fix, const name_vec *ids)
{
	const struct oid *commit =
		fix->commit == NONE ? NULL
				    : &history_commit(fix->matcher->history, fix->commit)->id;
	struct mending mending = { NULL, read_after(quilt, 0, fix) };
	struct tally tally = patch_tally(fix, mending.readings);
	bool is_whole = tally_is_whole(&tally);

	vec_each (patch, &quilt->patches) {
		struct reading *before = mending.readings;
		bool is_explained;

		if (!changes_files_of(patch, fix))
			continue;
		mending.readings = read_after(quilt, patch - quilt->patches.at + 1, fix);
		is_explained = explains_files_of(quilt, patch, fix);
		if (!is_whole && is_explained && quilt_patch_claims(patch, commit, ids))
			learn_from_backport(fix, before, mending.readings);
		tally = patch_tally(fix, mending.readings);
		if (!is_whole && tally_is_whole(&tally))
			mending.patch = patch;
		is_whole = tally_is_whole(&tally) ||
			   (is_whole && is_explained && tally.worst < PLACE_LEANING);
		if (!is_whole)
			mending.patch = NULL;
		g_free(before);
	}
	return mending;
}
