/*
 * Paths grow from both corners of the edit graph, one edit a round, until they meet; the two halves
 * are then solved alone. Diagonal k holds the points with x - y = k, and a frontier keeps the
 * furthest x reached on each. Ties break as in git, so that its diffs can be the tests' oracle.
 *
 * A search that passes MAX_ROUNDS splits at its furthest point instead, which bounds the cost by
 * MAX_ROUNDS times the length.
 */
#include "diff/myers.h"

#include <glib.h>

enum {
	MAX_ROUNDS = 512
};

struct point {
	int32_t x, y;
};

struct box {
	struct point start, end;
};

struct frontier {
	int32_t *x;	   /* By diagonal. */
	int32_t low, high; /* The diagonals reached. */
};

struct search {
	const struct sequence *old, *new;
	struct frontier forward, backward;
};

/* Reach one more diagonal each way, and fence the frontier with a value that is never chosen. */
static void widen(struct frontier *frontier, const struct box *box, int32_t fence)
{
	if (frontier->low > box->start.x - box->end.y)
		frontier->x[--frontier->low - 1] = fence;
	else
		frontier->low++;
	if (frontier->high < box->end.x - box->start.y)
		frontier->x[++frontier->high + 1] = fence;
	else
		frontier->high--;
}

static bool covers(const struct frontier *frontier, int32_t k)
{
	return frontier->low <= k && k <= frontier->high;
}

static bool advance(struct point *meeting, struct search *search, const struct box *box,
		    bool may_meet)
{
	const uint32_t *old = search->old->items, *new = search->new->items;
	int32_t *reach = search->forward.x;

	widen(&search->forward, box, -1);
	for (int32_t k = search->forward.high; k >= search->forward.low; k -= 2) {
		int32_t x = reach[k - 1] >= reach[k + 1] ? reach[k - 1] + 1 : reach[k + 1];

		while (x < box->end.x && x - k < box->end.y && old[x] == new[x - k])
			x++;
		reach[k] = x;
		if (may_meet && covers(&search->backward, k) && search->backward.x[k] <= x) {
			*meeting = (struct point){ x, x - k };
			return true;
		}
	}
	return false;
}

static bool retreat(struct point *meeting, struct search *search, const struct box *box,
		    bool may_meet)
{
	const uint32_t *old = search->old->items, *new = search->new->items;
	int32_t *reach = search->backward.x;

	widen(&search->backward, box, INT32_MAX);
	for (int32_t k = search->backward.high; k >= search->backward.low; k -= 2) {
		int32_t x = reach[k - 1] < reach[k + 1] ? reach[k - 1] : reach[k + 1] - 1;

		while (x > box->start.x && x - k > box->start.y && old[x - 1] == new[x - k - 1])
			x--;
		reach[k] = x;
		if (may_meet && covers(&search->forward, k) && x <= search->forward.x[k]) {
			*meeting = (struct point){ x, x - k };
			return true;
		}
	}
	return false;
}

static struct point furthest(const struct frontier *forward, const struct box *box)
{
	struct point best = box->start;

	for (int32_t k = forward->high; k >= forward->low; k -= 2) {
		int32_t x = MIN(forward->x[k], MIN(box->end.x, box->end.y + k));

		if (2 * x - k > best.x + best.y)
			best = (struct point){ x, x - k };
	}
	return best;
}

static struct point split(struct search *search, const struct box *box)
{
	int32_t first = box->start.x - box->start.y, last = box->end.x - box->end.y;
	bool odd = (first - last) % 2 != 0;
	struct point meeting;

	search->forward.low = search->forward.high = first;
	search->forward.x[first] = box->start.x;
	search->backward.low = search->backward.high = last;
	search->backward.x[last] = box->end.x;
	for (int round = 0; round < MAX_ROUNDS; round++)
		if (advance(&meeting, search, box, odd) || retreat(&meeting, search, box, !odd))
			return meeting;
	return furthest(&search->forward, box);
}

/* Drop the common head and tail; false if that leaves one side empty. */
static bool shrink(struct box *box, const uint32_t *old, const uint32_t *new)
{
	struct point *start = &box->start, *end = &box->end;

	while (start->x < end->x && start->y < end->y && old[start->x] == new[start->y])
		*start = (struct point){ start->x + 1, start->y + 1 };
	while (start->x < end->x && start->y < end->y && old[end->x - 1] == new[end->y - 1])
		*end = (struct point){ end->x - 1, end->y - 1 };
	return start->x < end->x && start->y < end->y;
}

static void solve(struct search *search, struct box box)
{
	while (shrink(&box, search->old->items, search->new->items)) {
		struct point middle = split(search, &box);

		solve(search, (struct box){ box.start, middle });
		box.start = middle;
	}
	for (int32_t x = box.start.x; x < box.end.x; x++)
		search->old->changed[x] = true;
	for (int32_t y = box.start.y; y < box.end.y; y++)
		search->new->changed[y] = true;
}

void myers_compare(const struct sequence *old, const struct sequence *new)
{
	size_t diagonals = (size_t)old->count + new->count + 3;
	int32_t *memory = g_new(int32_t, 2 * diagonals), *origin = memory + new->count + 1;
	struct search search = { old, new, { origin }, { origin + diagonals } };

	solve(&search, (struct box){ { 0, 0 }, { old->count, new->count } });
	g_free(memory);
}
