#include "release/tag_order.h"

#include "release/version.h"

struct sorted_tag {
	struct ref ref;
	char *key; /* Its name, or for an unclear prerelease, one that sorts as a prerelease. */
};

typedef VEC(struct sorted_tag) sorted_vec;

/* A run of the sorted tags. */
struct family {
	const struct sorted_tag *first, *last;
	uint32_t next; /* The family that continues it, or NONE. */
	bool continues;
};

typedef VEC(struct family) family_vec;

/* Prereleases */

static char *without_suffix(const char *name)
{
	return g_strndup(name, version_suffix(name) - name);
}

static const struct ref *release_of(const struct ref *tag, GHashTable *by_name)
{
	char *name = without_suffix(tag->name);
	const struct ref *release = g_hash_table_lookup(by_name, name);

	g_free(name);
	return release;
}

/* "v1.1.0-canary.2" becomes "v1.1.0-dev.2". */
static char *prerelease_key(const char *name)
{
	const char *suffix = version_suffix(name);

	return g_strdup_printf("%.*s-dev.%s", (int)(suffix - name), name,
			       suffix + strcspn(suffix, "0123456789"));
}

/*
 * `last` is the latest tag that was found to be a prerelease. One whose release is still to come is
 * judged like the earlier ones of its family.
 */
static bool is_prerelease(const struct ref *tag, const struct ref *last, GHashTable *by_name,
			  const struct history *history)
{
	const struct ref *release;

	if (version_stage(tag->name) != STAGE_UNCLEAR)
		return false;
	release = release_of(tag, by_name);
	if (!release)
		return last && version_same_family(last->name, tag->name);
	return release->commit != tag->commit &&
	       commit_descends_from(history, release->commit, tag->commit);
}

static int by_key(const void *a, const void *b)
{
	const struct sorted_tag *first = a, *second = b;
	int order = version_compare(first->key, second->key);

	return order ? order : strcmp(first->ref.name, second->ref.name);
}

static void sort_by_key(sorted_vec *out, const ref_vec *tags, const struct history *history)
{
	GHashTable *by_name = g_hash_table_new(g_str_hash, g_str_equal);
	const struct ref *last = NULL;

	vec_each (tag, tags)
		g_hash_table_insert(by_name, (void *)tag->name, tag);
	vec_each (tag, tags) {
		if (is_prerelease(tag, last, by_name, history))
			last = tag;
		vec_push(out, (struct sorted_tag){ *tag, last == tag ? prerelease_key(tag->name)
								     : g_strdup(tag->name) });
	}
	vec_sort(out, by_key);
	g_hash_table_destroy(by_name);
}

/* Families */

static void list_families(family_vec *out, const sorted_vec *tags)
{
	vec_each (tag, tags) {
		if (out->len && version_same_family(vec_last(out)->first->key, tag->key))
			vec_last(out)->last = tag;
		else
			vec_push(out, (struct family){ tag, tag, NONE });
	}
}

/* Not a name such as "latest", "audit-1" or "v1.2-quic". */
static bool is_product(const struct family *family)
{
	char *spelled = version_spelled(family->last->key);
	bool has_numbers = spelled != NULL;

	g_free(spelled);
	return has_numbers && version_stage(family->last->key) != STAGE_UNCLEAR;
}

/* The old family's last tag may be on a stable branch, so it need not be an ancestor. */
static bool takes_over(const struct family *new, const struct family *old,
		       const struct history *history)
{
	commit_no start = new->first->ref.commit;

	return version_compare_numbers(old->last->key, new->first->key) < 0 &&
	       commit_descends_from(history, start, old->first->ref.commit) &&
	       !commit_descends_from(history, old->last->ref.commit, start);
}

/* Of those that take over from `old`, the one that starts at the lowest version. */
static struct family *successor_of(const struct family *old, const family_vec *families,
				   const struct history *history)
{
	struct family *best = NULL;

	vec_each (new, families) {
		if (new->continues || !is_product(new) ||
		    (best && version_compare_bare(new->first->key, best->first->key) >= 0))
			continue;
		if (takes_over(new, old, history))
			best = new;
	}
	return best;
}

static int latest_end_first(gconstpointer a, gconstpointer b, gpointer families)
{
	const struct family *all = families;

	return version_compare_bare(all[*(const uint32_t *)b].last->key,
				    all[*(const uint32_t *)a].last->key);
}

/* The family that ends at the highest version chooses first, so none is stepped over. */
static void link_families(family_vec *families, const struct history *history)
{
	u32_vec turns = { 0 };

	for (uint32_t i = 0; i < families->len; i++)
		if (is_product(&families->at[i]))
			vec_push(&turns, i);
	g_qsort_with_data(turns.at, (gint)turns.len, sizeof(*turns.at), latest_end_first,
			  families->at);
	vec_each (turn, &turns) {
		struct family *next = successor_of(&families->at[*turn], families, history);

		if (next) {
			next->continues = true;
			families->at[*turn].next = next - families->at;
		}
	}
	vec_release(&turns);
}

static void append_series(ref_vec *tags, const family_vec *families, uint32_t first)
{
	for (uint32_t i = first; i != NONE; i = families->at[i].next) {
		const struct family *family = &families->at[i];

		for (const struct sorted_tag *tag = family->first; tag <= family->last; tag++)
			vec_push(tags, tag->ref);
	}
}

void tags_sort(ref_vec *tags, const struct history *history)
{
	family_vec families = { 0 };
	sorted_vec sorted = { 0 };

	sort_by_key(&sorted, tags, history);
	list_families(&families, &sorted);
	link_families(&families, history);
	tags->len = 0;
	for (uint32_t i = 0; i < families.len; i++)
		if (!families.at[i].continues)
			append_series(tags, &families, i);
	vec_each (tag, &sorted)
		g_free(tag->key);
	vec_release(&sorted);
	vec_release(&families);
}
