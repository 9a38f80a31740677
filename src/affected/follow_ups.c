/*
 * A commit that cites the fix is found wherever it is. One that does not must be among the next few
 * changes of the fix's files, and be a likely fix itself. Only those are ranked.
 */
#include "affected/follow_ups.h"

#include "base/error.h"
#include "message/catalog.h"
#include "message/declaration.h"
#include "message/intent.h"
#include "syntax/path_role.h"

enum {
	MAX_NEXT_CHANGES = 10, /* Of each file. */
	MAX_FILES = 20,
	MAX_RANKED = 6
};

static const double MIN_PROBABILITY = 0.5;

struct follow_up_search {
	struct reader *reader;
	struct past *past;
	struct catalog *catalog;
	commit_no fix;
	bugborn_method *method; /* NULL until it is needed. */
	size_t ranked;
};

/* How a commit's message names the fix as its cause. `names_other` is set if it names another. */
static enum declared_by read_blame(bool *names_other, const struct follow_up_search *search,
				   commit_no commit)
{
	const struct history *history = search->past->history;
	char *message = git_message(history->git, &history_commit(history, commit)->id);
	enum declared_by how = DECLARED_BY_NOTHING;
	declaration_vec declarations = { 0 };

	declarations_read(&declarations, message);
	vec_each (declaration, &declarations) {
		commit_no cause = catalog_resolve(search->catalog, &declaration->citation, commit);

		if (cause == search->fix && !how)
			how = declaration->how;
		*names_other |= cause != NONE && cause != search->fix;
	}
	vec_release(&declarations);
	g_free(message);
	return how;
}

static void list_next_changes(u32_vec *out, const struct follow_up_search *search, path_no path)
{
	const struct history *history = search->past->history;
	const u32_vec *log = past_log(search->past, path);
	u32_vec later = { 0 };
	size_t taken = 0;

	vec_each (change, log)
		if (history_change(history, *change)->commit > search->fix)
			vec_push(&later, history_change(history, *change)->commit);
	history_sort_newest_first(history, &later);
	for (size_t i = later.len; i-- && taken < MAX_NEXT_CHANGES;)
		if (commit_descends_from(history, later.at[i], search->fix)) {
			vec_push(out, later.at[i]);
			taken++;
		}
	vec_release(&later);
}

/* A set. A sweeping change has too many neighbours for a few of them to tell anything. */
static u32_vec list_neighbours(const struct follow_up_search *search)
{
	const struct history *history = search->past->history;
	const struct history_commit *fix = history_commit(history, search->fix);
	u32_vec found = { 0 };

	for (uint32_t i = 0, files = 0; i < fix->change_count && files <= MAX_FILES; i++) {
		path_no path = history_change(history, fix->first_change + i)->path;

		if (path_is_ancillary(history_path(history, path)))
			continue;
		list_next_changes(&found, search, path);
		if (++files > MAX_FILES)
			found.len = 0;
	}
	u32_vec_make_set(&found);
	return found;
}

/* The probability that the fix brought the bug which a commit mends. */
static double rank(struct follow_up_search *search, commit_no commit)
{
	const struct history *history = search->past->history;
	struct hex own = oid_hex(&history_commit(history, commit)->id);
	struct hex fix = oid_hex(&history_commit(history, search->fix)->id);
	bugborn_query query = { (const char *const[]){ own.digits, NULL }, .top = 1 };
	const bugborn_candidate *first = NULL;
	bugborn_answer *answer = NULL;
	double probability;

	search->ranked++;
	if ((search->method ||
	     bugborn_method_open(&search->method, NULL, NULL, NULL) == BUGBORN_OK) &&
	    bugborn_find(&answer, search->past->repo, search->method, &query, NULL) == BUGBORN_OK)
		first = bugborn_answer_candidate(answer, 0);
	probability = first && g_str_equal(first->commit, fix.digits) ? first->probability : 0;
	bugborn_answer_free(answer);
	return probability;
}

static void consider(follow_up_vec *out, struct follow_up_search *search, commit_no commit,
		     bool is_neighbour)
{
	bool names_other = false;
	enum declared_by how = read_blame(&names_other, search, commit);
	double probability;

	if (how)
		vec_push(out, (struct follow_up){ commit, declared_by_name(how), -1 });
	if (how || names_other || !is_neighbour || search->ranked == MAX_RANKED ||
	    !commit_is_likely_fix(search->reader, commit))
		return;
	probability = rank(search, commit);
	if (probability >= MIN_PROBABILITY)
		vec_push(out, (struct follow_up){ commit, "ranked", probability });
}

void follow_ups_find(follow_up_vec *out, struct reader *reader, struct past *past, commit_no fix,
		     const bugborn_query *query)
{
	struct follow_up_search search = { reader, past, catalog_new(past), fix };
	u32_vec neighbours = list_neighbours(&search), all = { 0 };

	catalog_list_citers(&all, search.catalog, fix);
	vec_each (commit, &neighbours)
		vec_push(&all, *commit);
	u32_vec_make_set(&all);
	history_sort_newest_first(past->history, &all);
	for (size_t i = all.len; i-- && !query_is_canceled(query);)
		if (history_commit(past->history, all.at[i])->parent_count == 1)
			consider(out, &search, all.at[i], u32_set_has(&neighbours, all.at[i]));
	bugborn_method_free(search.method);
	catalog_free(search.catalog);
	vec_release(&neighbours);
	vec_release(&all);
}
