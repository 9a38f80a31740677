/*
 * The textbook fixed point, over a set of bits for each node. Accesses are sorted by variable and
 * the writes numbered in that order, so a variable's writes are one run of bits.
 */
#include "syntax/reach.h"

struct flow_reach {
	struct cpg *cpg;
	u32_vec writers;	      /* Each write's node. */
	size_t words;		      /* In a set. */
	uint64_t *in, *made, *hidden; /* A set for each node. */
};

static int access_compare(const void *left, const void *right)
{
	const struct access *a = left, *b = right;

	if (a->variable != b->variable)
		return ORDER(a->variable, b->variable);
	return a->node != b->node ? ORDER(a->node, b->node) : ORDER(a->kind, b->kind);
}

static uint64_t *set_of(const struct flow_reach *reach, uint64_t *sets, uint32_t node)
{
	return sets + node * reach->words;
}

static void set_add(uint64_t *set, uint32_t bit)
{
	set[bit / 64] |= UINT64_C(1) << bit % 64;
}

/* The end of the run of accesses to one variable that starts at `first`. */
static size_t variable_end(const access_vec *accesses, size_t first)
{
	size_t end = first;

	while (end < accesses->len && accesses->at[end].variable == accesses->at[first].variable)
		end++;
	return end;
}

static void reach_note_writes(struct flow_reach *reach, const access_vec *accesses)
{
	for (size_t first = 0, end; first < accesses->len; first = end) {
		uint32_t first_write = reach->writers.len;

		end = variable_end(accesses, first);
		for (size_t i = first; i < end; i++) {
			if (accesses->at[i].kind == ACCESS_READ)
				continue;
			set_add(set_of(reach, reach->made, accesses->at[i].node),
				reach->writers.len);
			vec_push(&reach->writers, accesses->at[i].node);
		}
		for (size_t i = first; i < end; i++)
			if (accesses->at[i].kind == ACCESS_WRITE)
				for (uint32_t bit = first_write; bit < reach->writers.len; bit++)
					set_add(set_of(reach, reach->hidden, accesses->at[i].node),
						bit);
	}
}

/* One pass over the control edges. Only a change along a backward edge calls for another. */
static bool reach_spread(struct flow_reach *reach)
{
	bool is_unsettled = false;

	vec_each (edge, &reach->cpg->edges[CPG_CONTROL]) {
		const uint64_t *in = set_of(reach, reach->in, edge->from);
		const uint64_t *made = set_of(reach, reach->made, edge->from);
		const uint64_t *hidden = set_of(reach, reach->hidden, edge->from);
		uint64_t *next = set_of(reach, reach->in, edge->to);

		for (size_t i = 0; i < reach->words; i++) {
			uint64_t out = made[i] | (in[i] & ~hidden[i]);

			is_unsettled |= edge->to <= edge->from && out & ~next[i];
			next[i] |= out;
		}
	}
	return is_unsettled;
}

static void reach_link_reads(struct flow_reach *reach, const access_vec *accesses)
{
	uint32_t end_write = 0;

	for (size_t first = 0, end; first < accesses->len; first = end) {
		uint32_t first_write = end_write;

		end = variable_end(accesses, first);
		for (size_t i = first; i < end; i++)
			end_write += accesses->at[i].kind != ACCESS_READ;
		for (size_t i = first; i < end && !cpg_is_too_large(reach->cpg); i++) {
			const struct access *read = &accesses->at[i];
			const uint64_t *in = set_of(reach, reach->in, read->node);

			for (uint32_t bit = first_write;
			     read->kind == ACCESS_READ && bit < end_write; bit++)
				if (in[bit / 64] >> bit % 64 & 1 &&
				    reach->writers.at[bit] != read->node)
					vec_push(&reach->cpg->edges[CPG_DATA],
						 (struct cpg_edge){ reach->writers.at[bit],
								    read->node });
		}
	}
}

void reach_definitions(struct cpg *cpg, access_vec *accesses)
{
	struct flow_reach reach = { .cpg = cpg };
	size_t writes = 0, size;

	vec_sort(accesses, access_compare);
	vec_each (access, accesses)
		writes += access->kind != ACCESS_READ;
	reach.words = writes / 64 + 1;
	size = reach.words * cpg->nodes.len;
	reach.in = g_new0(uint64_t, 3 * size);
	reach.made = reach.in + size;
	reach.hidden = reach.made + size;

	reach_note_writes(&reach, accesses);
	while (reach_spread(&reach))
		;
	reach_link_reads(&reach, accesses);
	vec_release(&reach.writers);
	g_free(reach.in);
}
