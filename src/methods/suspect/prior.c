#include "methods/suspect/prior.h"

#include <math.h>

/* The newest so many commits are about equally likely. */
static const double YOUNG = 100;

double prior_by_age(double newer, double count)
{
	return log1p(count / (YOUNG + newer));
}

/* `but` may be NULL. */
static uint32_t count_members(const struct past *past, const struct past *but)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i <= past->end / 64; i++)
		count += __builtin_popcountll(past->members[i] &
					      ~(but && i <= but->end / 64 ? but->members[i] : 0));
	return count;
}

uint32_t prior_count_later(const struct inquiry *inquiry)
{
	return inquiry->bad ? count_members(inquiry->past, inquiry->bad) : 0;
}

uint32_t prior_count_left(const struct inquiry *inquiry)
{
	return count_members(inquiry->bad ? inquiry->bad : inquiry->past, inquiry->good);
}

double prior_share_unlisted(const struct inquiry *inquiry, uint32_t listed)
{
	uint32_t all = count_members(inquiry->past, NULL);
	uint32_t left = prior_count_left(inquiry);

	if (left <= listed)
		return 0;
	return prior_by_age(prior_count_later(inquiry), left - listed) /
	       prior_by_age(0, all - listed);
}

static int newest_commit_first(gconstpointer a, gconstpointer b, gpointer history)
{
	if (a == b)
		return 0;
	return history_newer(history, GPOINTER_TO_UINT(a), GPOINTER_TO_UINT(b)) ? -1 : 1;
}

struct latest_walk latest_walk_begin(const struct inquiry *inquiry)
{
	GTree *waiting = g_tree_new_with_data(newest_commit_first, inquiry->history);

	g_tree_insert(waiting, GUINT_TO_POINTER(inquiry_tip(inquiry)), NULL);
	return (struct latest_walk){ inquiry->history, waiting };
}

bool latest_walk_next(commit_no *out, struct latest_walk *walk)
{
	const struct history_commit *commit;

	if (!g_tree_nnodes(walk->waiting))
		return false;
	*out = GPOINTER_TO_UINT(g_tree_node_key(g_tree_node_first(walk->waiting)));
	commit = history_commit(walk->history, *out);
	g_tree_remove(walk->waiting, GUINT_TO_POINTER(*out));
	for (uint32_t i = 0; i < commit->parent_count; i++)
		g_tree_insert(walk->waiting,
			      GUINT_TO_POINTER(history_parent(walk->history, commit, i)), NULL);
	return true;
}

void latest_walk_end(struct latest_walk *walk)
{
	g_tree_unref(walk->waiting);
}

bool commit_changes_program(const struct history *history, const struct history_commit *commit)
{
	for (uint32_t i = 0; i < commit->change_count; i++) {
		const char *path = history_path(
			history, history_change(history, commit->first_change + i)->path);
		enum path_role role = path_role(path, NULL, NULL);

		if (!role_is_ancillary(role) ||
		    (role == PATH_TEST && strcasestr(path, "fuzz") && language_of_path(path)))
			return true;
	}
	return false;
}
