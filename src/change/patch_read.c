/* The state of a patch's places in a version of a file, and in a commit. */
#include "change/patch.h"

#include "base/hash.h"

static bool is_same_version(const struct edit_side *side, const struct oid *blob,
			    const struct text *text)
{
	return oid_equal(&side->blob, blob) ||
	       (text && side->text && g_bytes_equal(text->bytes, side->text->bytes));
}

/* For a file that is one place. If the patch's own versions are lost, nothing can be compared. */
static struct reading read_whole(const struct patched_file *file, const struct oid *blob,
				 const struct text *text, enum kinship kinship)
{
	struct reading reading = { PLACE_OTHER, true,
				   (uint32_t)hash_bytes(blob, sizeof(*blob)) | 1 };

	if (is_same_version(&file->edit.new, blob, text))
		reading.state = PLACE_FIXED;
	else if (is_same_version(&file->edit.old, blob, text))
		reading.state = PLACE_FAULTY;
	else if (kinship != KIN_VERSION)
		reading = (struct reading){ PLACE_ABSENT };
	else if (!file->is_submodule && !file->edit.old.text)
		reading.state = PLACE_UNREAD;
	return reading;
}

/* The patch's own two versions are fixed and faulty by definition, whatever they resemble. */
static void read_tokens(struct reading *out, const struct patched_file *file,
			const struct token_list *tokens, const struct oid *blob,
			enum kinship kinship)
{
	bool is_new = is_same_version(&file->edit.new, blob, tokens->text);
	bool is_old = is_same_version(&file->edit.old, blob, tokens->text);

	places_read(out, &file->places, tokens, kinship);
	for (size_t i = 0; i < file->count; i++) {
		if (is_new || is_old)
			out[i].state = is_new ? PLACE_FIXED : PLACE_FAULTY;
		out[i].print |= kinship == KIN_VERSION;
	}
}

static GBytes *read_version(struct patch *patch, struct patched_file *file, const char *path,
			    const struct oid *blob, struct text *text, enum kinship kinship)
{
	struct cache *cache = patch->matcher->reader->repo->cache;
	const struct language *own = tokens_language(path), *language = own ? own : file->language;
	uint64_t hash = hash_mix(hash_mix(file->hash, kinship),
				 language ? g_str_hash(language_name(language)) : 0);
	struct lru_key key = cache_key_with("places 12", blob, hash);
	GBytes *bytes = file->places.old && !text ? cache_get(cache, key) : NULL;
	struct token_list *tokens = NULL;
	struct reading *readings;

	if (bytes)
		return bytes;
	readings = g_new0(struct reading, MAX(file->count, 1));
	if (!file->places.old)
		readings[0] = read_whole(file, blob, text, kinship);
	else if ((tokens = matcher_tokens(patch->matcher, path, blob, text, language)))
		read_tokens(readings, file, tokens, blob, kinship);
	else
		for (size_t i = 0; i < file->count; i++)
			readings[i].state = PLACE_UNREAD;
	bytes = g_bytes_new_take(readings, file->count * sizeof(*readings));
	if (tokens && !text)
		cache_put(cache, key, bytes);
	token_list_unref(tokens);
	return bytes;
}

const struct reading *patch_read_version(struct patch *patch, struct patched_file *file,
					 const char *path, const struct oid *blob,
					 struct text *text, enum kinship kinship)
{
	uint64_t key = hash_mix(hash_bytes(blob, sizeof(*blob)),
				(uintptr_t)tokens_language(path) + kinship);
	GBytes *bytes = g_hash_table_lookup(file->versions, &key);

	if (!bytes) {
		bytes = read_version(patch, file, path, blob, text, kinship);
		g_hash_table_insert(file->versions, g_memdup2(&key, sizeof(key)), bytes);
	}
	return g_bytes_get_data(bytes, NULL);
}

void readings_worsen(struct reading *readings, const struct reading *others, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (others[i].state > readings[i].state ||
		    (others[i].state == readings[i].state && others[i].print > readings[i].print))
			readings[i] = others[i];
}

/* In a commit */

static void read_name(struct reading *out, struct patch *patch, struct patched_file *file,
		      const struct file_name *name, commit_no commit)
{
	struct matcher *matcher = patch->matcher;
	struct oid blob;
	bool is_known = file->is_submodule
				? reader_entry(&blob, matcher->reader, commit, name->path,
					       ENTRY_SUBMODULE, NULL) == BUGBORN_OK
				: matcher_blob(&blob, matcher, commit, name->path, name->number);

	if (!is_known)
		readings_worsen(out, &(struct reading){ PLACE_UNREAD }, 1);
	else if (!oid_is_zero(&blob))
		readings_worsen(
			out,
			patch_read_version(patch, file, name->path, &blob, NULL,
					   name->kind == NAME_OWN ? KIN_VERSION : KIN_UNKNOWN),
			file->count);
}

size_t readings_count(const struct reading *readings, size_t count, enum place_state state)
{
	size_t found = 0;

	for (size_t i = 0; i < count; i++)
		found += readings[i].state == state;
	return found;
}

static void read_file(struct reading *out, struct patch *patch, struct patched_file *file,
		      commit_no commit)
{
	vec_each (name, &file->names)
		if (name->kind != NAME_FORMER)
			read_name(out, patch, file, name, commit);
	if (!readings_count(out, file->count, PLACE_ABSENT) &&
	    !readings_count(out, file->count, PLACE_OTHER))
		return;
	vec_each (name, &file->names)
		if (name->kind == NAME_FORMER)
			read_name(out, patch, file, name, commit);
}

static uint64_t form_of(uint32_t place, uint32_t print)
{
	return (uint64_t)place << 32 | print;
}

void patch_learn(struct patch *patch, uint32_t place, uint32_t print, enum place_state state)
{
	uint64_t form = form_of(place, print);

	/* What one commit shows to be faulty, no other makes sound. */
	if (print && state > GPOINTER_TO_UINT(g_hash_table_lookup(patch->forms, &form)))
		g_hash_table_insert(patch->forms, g_memdup2(&form, sizeof(form)),
				    GUINT_TO_POINTER(state));
}

/* Only other code can be learned about: nothing that a commit says excuses faulty code. */
static void apply_learned(const struct patch *patch, uint32_t place, struct reading *reading)
{
	uint64_t form = form_of(place, reading->print);
	unsigned learned = reading->state == PLACE_OTHER
				   ? GPOINTER_TO_UINT(g_hash_table_lookup(patch->forms, &form))
				   : 0;

	reading->state = learned ? learned : reading->state;
}

struct tally patch_tally(const struct patch *patch, struct reading *readings)
{
	struct tally tally = { patch->is_unread,
			       .worst = patch->is_unread ? PLACE_UNREAD : PLACE_ABSENT };

	vec_each (file, &patch->files) {
		for (uint32_t place = file->first; place < file->first + file->count; place++) {
			struct reading *reading = &readings[place];

			if (bits_have(patch->ignored, place))
				continue;
			apply_learned(patch, place, reading);
			if (file->is_needed && !reading->state && !reading->print)
				reading->state = PLACE_LEANING;
			tally.places++;
			tally.states[reading->state]++;
			tally.deleted += !reading->state && oid_is_zero(&file->edit.new.blob);
			tally.has_file |= reading->print != 0;
			tally.print = hash_mix(tally.print, reading->print);
			if (reading->state > tally.worst) {
				tally.worst = reading->state;
				tally.worst_place = place;
			}
		}
	}
	return tally;
}

static bool ends_reading(const struct patch *patch, const struct patched_file *file,
			 struct reading *readings, enum read_depth depth)
{
	for (uint32_t place = file->first; depth != READ_ALL && place < file->first + file->count;
	     place++) {
		if (bits_have(patch->ignored, place))
			continue;
		apply_learned(patch, place, &readings[place]);
		if (depth == READ_TO_FAULTY
			    ? readings[place].state == PLACE_FAULTY
			    : readings[place].state != PLACE_FIXED &&
				      (readings[place].state || !oid_is_zero(&file->edit.new.blob)))
			return true;
	}
	return false;
}

/* The file that settled the question for one commit most often does for the next, so it is first.
 */
static struct reading *read_files(struct patch *patch, commit_no commit, enum read_depth depth)
{
	struct reading *readings = g_new0(struct reading, patch->places);

	for (size_t i = 0; i < patch->files.len && commit != NONE; i++) {
		struct patched_file *file =
			&patch->files.at[(patch->first_read + i) % patch->files.len];

		read_file(readings + file->first, patch, file, commit);
		if (ends_reading(patch, file, readings, depth)) {
			patch->first_read = file - patch->files.at;
			break;
		}
	}
	return readings;
}

struct reading *patch_read(struct patch *patch, commit_no commit)
{
	return read_files(patch, commit, READ_ALL);
}

struct tally patch_tally_at(struct patch *patch, commit_no commit, enum read_depth depth)
{
	struct reading *readings = read_files(patch, commit, depth);
	struct tally tally = patch_tally(patch, readings);

	g_free(readings);
	return tally;
}
