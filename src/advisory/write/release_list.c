#include "advisory/write/release_list.h"

#include "release/version.h"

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

/* A new string; NULL unless the scheme can read it. */
static char *spell(const struct release_list *list, const char *name)
{
	char *version = scheme_spell(list->scheme, name);

	if (version && !scheme_reads(list->scheme, version))
		g_clear_pointer(&version, g_free);
	return version;
}

/* A name with a word in front is some tag's, and no version. */
static char *as_version(const struct release_list *list, const char *name)
{
	if (version_prefix(name).len)
		return NULL;
	return list->scheme == SCHEME_COMMON && g_ascii_isdigit(name[0]) ? g_strdup(name)
									 : spell(list, name);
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

/* Adding */

/* Takes over `version`. It goes after those that bear the same. */
static struct release *insert(struct release_list *list, char *version)
{
	size_t place = place_of(list, version);
	struct release *at;

	while (bears(list, place, version))
		place++;
	vec_reserve(&list->all, list->all.len + 1);
	at = &list->all.at[place];
	memmove(at + 1, at, (list->all.len++ - place) * sizeof(*at));
	*at = (struct release){ version, NULL, NONE };
	return at;
}

struct release *release_list_add(struct release_list *list, const struct published *published)
{
	char *version = spell(list, published->version);
	struct release *release = version ? insert(list, version) : NULL;

	if (release)
		*release =
			(struct release){ version, published->tag, published->commit, published };
	return release;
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
		release = insert(list, g_steal_pointer(&version));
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

static bool is_older_than_bug(const struct release *release)
{
	return !release->outcome && !is_fixed(release->verdict ? release : NULL);
}

static bool is_based_on(const struct release *release, const char *tag)
{
	return release->published && release->tag && g_strcmp0(release->published->base, tag) == 0;
}

/* The bug came in a commit that Go names after this release: "1.0.1-0.TIME-HASH" after 1.0.0. */
static bool is_last_before_bug(const struct release_list *list, const struct release *release)
{
	bool is_last = release == vec_last(&list->all) || !is_older_than_bug(release + 1);

	vec_each (later, &list->all)
		is_last |= is_based_on(later, release->tag) && !is_older_than_bug(later);
	return is_last && is_older_than_bug(release);
}

/* The bug came in a commit with no release behind it, which Go names "0.0.0-TIME-HASH". */
static bool has_bug_before_tags(const struct release_list *list)
{
	vec_each (release, &list->all)
		if (is_based_on(release, NULL) && !is_older_than_bug(release))
			return true;
	return false;
}

static char *first_pseudo_version(const char *version)
{
	char *next = scheme_successor(SCHEME_SEMVER, version, false);
	char *first = scheme_is_prerelease(SCHEME_SEMVER, version)
			      ? g_strdup_printf("%.*s.0", (int)strcspn(version, "+"), version)
			      : g_strconcat(next, "-0", NULL);

	g_free(next);
	return first;
}

/* Later versions in a fixed release's line have the fix too, unless one is seen to lack it. */
static char *first_in_doubt(const struct release_list *list, size_t index)
{
	const struct release *release = &list->all.at[index];
	const struct release *next = index + 1 < list->all.len ? release + 1 : NULL;
	bool leaves_line = is_fixed(nearest_judged(list, index, -1)) &&
			   !(next && version_same_line(release->version, next->version));
	char *first;

	if (list->has_pseudo_versions && is_last_before_bug(list, release))
		return first_pseudo_version(release->version);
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
	if (count && !scheme_is_zero(list->all.at[0].version) &&
	    (is_fixed(nearest_judged(list, 0, -1)) ||
	     (list->has_pseudo_versions && !list->all.at[0].outcome && has_bug_before_tags(list))))
		add_step(out, NULL, BUGBORN_POSSIBLY_AFFECTED, least);
	for (size_t i = 0; i < count; i++) {
		const struct release *release = &list->all.at[i];

		add_step(out, release->version, release->outcome, least);
		if (release->doubt_from && i + 1 < count)
			add_step(out, release->doubt_from, BUGBORN_POSSIBLY_AFFECTED, least);
	}
}
