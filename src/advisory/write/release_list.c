#include "advisory/write/release_list.h"

#include "affected/tags.h"
#include "release/version.h"

/* Which tags are releases */

static bool has_numbers(const char *tag)
{
	char *spelled = version_spelled(tag);
	bool has_several = spelled != NULL;

	g_free(spelled);
	return has_several;
}

/* The prefix that more than half of the tags have, if there is one, by Boyer and Moore's vote. */
static struct span usual_prefix(const ref_vec *tags)
{
	struct span usual = { "", 0 };
	size_t lead = 0;

	vec_each (tag, tags) {
		if (!version_start(tag->name))
			continue;
		if (!lead)
			usual = version_prefix(tag->name);
		lead += package_names_agree(usual, version_prefix(tag->name)) ? 1 : -1;
	}
	return usual;
}

struct tag_habits {
	const struct package *package;
	struct span usual;
	bool has_numbers; /* Most have several, so a tag such as "v1" or "audit-2" is no release. */
};

static struct tag_habits habits_of(const ref_vec *tags, const struct package *package)
{
	struct tag_habits habits = { package, usual_prefix(tags) };
	size_t several = 0, single = 0;

	vec_each (tag, tags) {
		several += has_numbers(tag->name);
		single += version_start(tag->name) && !has_numbers(tag->name);
		if (package->name && tag_names_package(tag->name, package))
			habits.usual.len = 0;
	}
	habits.has_numbers = several >= single;
	return habits;
}

static bool has_own_prefix(const char *tag, const struct tag_habits *habits)
{
	struct span prefix = version_prefix(tag);

	return !prefix.len || package_names_agree(prefix, habits->usual) ||
	       package_names_agree(prefix, span_of("release")) ||
	       (habits->package->name && tag_names_package(tag, habits->package));
}

static void add_tag(struct release_list *list, const struct ref *tag,
		    const struct tag_habits *habits)
{
	char *version = scheme_spell(list->scheme, tag->name);

	if (version && (has_numbers(tag->name) || !habits->has_numbers))
		vec_push(&list->all, (struct release){ version, tag->name, tag->commit });
	else
		g_free(version);
}

static int in_version_order(gconstpointer first, gconstpointer second, gpointer list)
{
	const struct release *a = first, *b = second;
	int order = scheme_compare(((struct release_list *)list)->scheme, a->version, b->version);

	return order ? order : ORDER(!a->tag, !b->tag);
}

static void sort(struct release_list *list)
{
	g_qsort_with_data(list->all.at, (gint)list->all.len, sizeof(*list->all.at),
			  in_version_order, list);
}

/* Tags with another prefix count if they come before all these, as under an earlier name. */
void release_list_init(struct release_list *out, enum version_scheme scheme, const ref_vec *tags,
		       const struct package *package)
{
	struct tag_habits habits = habits_of(tags, package);
	const char *first;

	*out = (struct release_list){ scheme };
	vec_each (tag, tags)
		if (has_own_prefix(tag->name, &habits))
			add_tag(out, tag, &habits);
	sort(out);
	first = out->all.len ? out->all.at[0].version : "0";
	vec_each (tag, tags)
		if (!has_own_prefix(tag->name, &habits) &&
		    version_compare_numbers(tag->name, first) < 0)
			add_tag(out, tag, &habits);
	sort(out);
}

void release_list_release(struct release_list *list)
{
	vec_each (release, &list->all) {
		g_free(release->version);
		g_free(release->doubt_from);
	}
	vec_release(&list->all);
}

/* Looking up */

/* The index of the first release that is not below the version. */
static size_t place_of(const struct release_list *list, const char *version)
{
	size_t low = 0, high = list->all.len;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (scheme_compare(list->scheme, list->all.at[middle].version, version) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool bears(const struct release_list *list, size_t index, const char *version)
{
	return index < list->all.len &&
	       scheme_compare(list->scheme, list->all.at[index].version, version) == 0;
}

/* A name with a word in front is some tag's, and no version. */
static char *as_version(const struct release_list *list, const char *name)
{
	if (version_prefix(name).len)
		return NULL;
	return list->scheme == SCHEME_COMMON && g_ascii_isdigit(name[0])
		       ? g_strdup(name)
		       : scheme_spell(list->scheme, name);
}

struct release *release_list_find(const struct release_list *list, const char *name)
{
	struct release *found = NULL;
	char *version;

	vec_each (release, &list->all)
		if (g_strcmp0(release->tag, name) == 0)
			return release;
	version = as_version(list, name);
	if (version && bears(list, place_of(list, version), version))
		found = &list->all.at[place_of(list, version)];
	g_free(version);
	return found;
}

/* Takes over `version`. */
static struct release *insert_untagged(struct release_list *list, char *version)
{
	size_t place = place_of(list, version);
	struct release *at;

	vec_reserve(&list->all, list->all.len + 1);
	at = &list->all.at[place];
	memmove(at + 1, at, (list->all.len++ - place) * sizeof(*at));
	*at = (struct release){ version, NULL, NONE };
	return at;
}

/* The record's spelling is kept, since it is the registry's. */
void release_list_add_listed(struct release_list *list, const char *name)
{
	struct release *release = release_list_find(list, name);
	char *version = as_version(list, name);

	if (release && version && g_strcmp0(release->tag, name) != 0) {
		g_free(release->version);
		release->version = g_steal_pointer(&version);
	} else if (!release && version) {
		release = insert_untagged(list, g_steal_pointer(&version));
	}
	if (release)
		release->is_listed = true;
	g_free(version);
}

/* Outcomes */

const bugborn_verdict *verdict_named(const verdict_vec *verdicts, const char *name)
{
	vec_each (verdict, verdicts)
		if (strcmp(verdict->name, name) == 0)
			return verdict;
	return NULL;
}

static void add_from_manifest(struct release_list *list, const bugborn_affected *affected)
{
	vec_each (version, &affected->package.versions)
		if (!scheme_is_prerelease(list->scheme, *version) && !scheme_is_zero(*version) &&
		    !release_list_find(list, *version))
			insert_untagged(list, g_strdup(*version));
}

static void attach_verdicts(struct release_list *list, const bugborn_affected *affected)
{
	GHashTable *verdicts = g_hash_table_new(g_str_hash, g_str_equal);

	vec_each (verdict, &affected->tags)
		g_hash_table_insert(verdicts, (void *)verdict->name, verdict);
	vec_each (release, &list->all)
		release->verdict =
			release->tag ? g_hash_table_lookup(verdicts, release->tag) : NULL;
	g_hash_table_destroy(verdicts);
}

/* The nearest release that has a verdict, from this one on in a direction; or NULL. */
static const struct release *nearest_judged(const struct release_list *list, size_t index,
					    int direction)
{
	for (; index < list->all.len; index += direction)
		if (list->all.at[index].verdict)
			return &list->all.at[index];
	return NULL;
}

static bool is_fixed(const struct release *judged)
{
	return judged && judged->verdict->fixed;
}

/* A backport speaks only for its own line, or up to a release that has the same commit. */
static bool fix_reaches(const struct release *before, const char *version,
			const struct release *after)
{
	if (!is_fixed(before))
		return false;
	if (version_same_line(before->version, version))
		return true;
	return after ? g_strcmp0(before->verdict->cause, after->verdict->cause) == 0
		     : g_strcmp0(before->verdict->how, "ancestry") == 0;
}

/* The bug may have come and gone between two tags, unless the fix was before or is still to come.
 */
static bool lies_between_cleared(const struct release_list *list, size_t index, const char *version)
{
	const struct release *before = nearest_judged(list, index, -1),
			     *after = nearest_judged(list, index + 1, 1);

	if ((before && before->verdict->outcome) || (after && after->verdict->outcome))
		return false;
	return fix_reaches(before, version, after) || (after && !is_fixed(after));
}

static bugborn_outcome own_outcome(const struct release_list *list, size_t index)
{
	const struct release *release = &list->all.at[index];
	bugborn_outcome least = release->is_kept ? BUGBORN_POSSIBLY_AFFECTED : BUGBORN_CLEARED;

	if (release->verdict)
		return MAX(least, release->verdict->outcome);
	if (release->tag || release->is_listed ||
	    !lies_between_cleared(list, index, release->version))
		return BUGBORN_POSSIBLY_AFFECTED;
	return least;
}

/* Later versions in a fixed release's line have the fix too, unless one is seen to lack it. */
static char *first_in_doubt(const struct release_list *list, size_t index)
{
	const struct release *release = &list->all.at[index];
	const struct release *next = index + 1 < list->all.len ? release + 1 : NULL;
	bool leaves_line = is_fixed(nearest_judged(list, index, -1)) &&
			   !(next && version_same_line(release->version, next->version));
	char *first;

	if (release->outcome ||
	    (next && !scheme_skips(list->scheme, release->version, next->version)))
		return NULL;
	first = scheme_successor(list->scheme, release->version, leaves_line);
	if (first && ((next && scheme_compare(list->scheme, first, next->version) >= 0) ||
		      (!(next && next->outcome) && lies_between_cleared(list, index, first))))
		g_clear_pointer(&first, g_free);
	return first;
}

void release_list_judge(struct release_list *list, const bugborn_affected *affected)
{
	add_from_manifest(list, affected);
	attach_verdicts(list, affected);
	for (size_t start = 0, end = 0; start < list->all.len; start = end) {
		bugborn_outcome worst = own_outcome(list, end++);

		for (; bears(list, end, list->all.at[start].version); end++)
			worst = MAX(worst, own_outcome(list, end));
		for (size_t i = start; i < end; i++)
			list->all.at[i].outcome = worst;
	}
	for (size_t i = 0; i < list->all.len; i++) {
		g_free(list->all.at[i].doubt_from);
		list->all.at[i].doubt_from = first_in_doubt(list, i);
	}
}

static void add_step(step_vec *steps, const char *version, bugborn_outcome outcome,
		     bugborn_outcome least)
{
	struct version_step step = { steps->len ? version : NULL,
				     outcome ? MAX(outcome, least) : BUGBORN_CLEARED };

	if (!steps->len || step.outcome != vec_last(steps)->outcome)
		vec_push(steps, step);
}

void release_list_steps(step_vec *out, const struct release_list *list, size_t count,
			bugborn_outcome least)
{
	if (count && is_fixed(nearest_judged(list, 0, -1)) &&
	    !scheme_is_zero(list->all.at[0].version))
		add_step(out, NULL, BUGBORN_POSSIBLY_AFFECTED, least);
	for (size_t i = 0; i < count; i++) {
		const struct release *release = &list->all.at[i];

		add_step(out, release->version, release->outcome, least);
		if (release->doubt_from && i + 1 < count)
			add_step(out, release->doubt_from, BUGBORN_POSSIBLY_AFFECTED, least);
	}
}
