#include "methods/auto/sweep.h"

#include "base/hash.h"
#include "history/rename.h"

enum {
	MIN_TIMES = 4,
	MAX_FILES = 3,
	MAX_LINES = 60, /* Of one file. */
};

/* The substitutions of the lines read, each line's followed by a zero. */
struct sweep_tally {
	u32_vec by_line;
	uint32_t changed_lines;
};

static uint64_t hash_stretch(const struct line_tokens *line, struct line_range stretch)
{
	return hash_bytes(line->hashes + stretch.first, range_len(stretch) * sizeof(*line->hashes));
}

static void add_substitutions(u32_vec *out, struct line_tokens *old, struct line_tokens *new)
{
	hunk_vec changes = { 0 };

	line_tokens_diff(&changes, old, new);
	vec_each (change, &changes)
		vec_push(out, hash_mix(hash_stretch(old, change->old) * 3,
				       hash_stretch(new, change->new)) |
				      1);
	vec_release(&changes);
}

/* Only where a hunk keeps its length is it clear which line became which. */
static void tally_edit(struct sweep_tally *tally, const struct edit *edit)
{
	const struct language *language = language_of_path(edit->new.path);
	struct line_tokens old, new;
	uint32_t left = MAX_LINES;

	for (const struct hunk *hunk = edit->hunks; hunk < edit->hunks + edit->hunk_count && left;
	     hunk++) {
		uint32_t count = MIN(MAX(range_len(hunk->old), range_len(hunk->new)), left);

		tally->changed_lines += count;
		left -= count;
		for (uint32_t i = 0; i < count && range_len(hunk->old) == range_len(hunk->new);
		     i++) {
			line_tokens_read(&old, edit->old.text, hunk->old.first + i, language);
			line_tokens_read(&new, edit->new.text, hunk->new.first + i, language);
			add_substitutions(&tally->by_line, &old, &new);
			vec_push(&tally->by_line, 0);
		}
	}
}

static uint32_t times_seen(const struct sweep *sweep, uint32_t substitution)
{
	const u32_vec *all = &sweep->substitutions;
	size_t first = u32_lower_bound(all->at, all->len, substitution), end = first;

	while (end < all->len && all->at[end] == substitution)
		end++;
	return end - first;
}

static float purity_of(const struct sweep *sweep, const struct sweep_tally *tally)
{
	bool is_pure = true;
	float pure = 0;

	vec_each (substitution, &tally->by_line) {
		pure += !*substitution && is_pure;
		is_pure = !*substitution ||
			  (is_pure && times_seen(sweep, *substitution) >= MIN_TIMES);
	}
	return pure / MAX(tally->changed_lines, 1);
}

static void sweep_read(struct sweep *out, struct reader *reader, change_no change)
{
	const struct history *history = reader->repo->history;
	const struct history_commit *commit =
		history_commit(history, history_change(history, change)->commit);
	uint32_t count = MIN(commit->change_count, MAX_FILES), own = change - commit->first_change;
	change_no first =
		commit->first_change + MIN(own - MIN(own, count / 2), commit->change_count - count);
	struct sweep_tally tally = { 0 };

	*out = (struct sweep){ change };
	for (change_no number = first; number < first + count; number++) {
		struct edit edit = edit_of_change(history, history_change(history, number));

		if (!oid_is_zero(&edit.old.blob) && !oid_is_zero(&edit.new.blob) &&
		    edit_load(&edit, reader, NULL) == BUGBORN_OK)
			tally_edit(&tally, &edit);
		edit_release(&edit);
	}
	vec_each (substitution, &tally.by_line)
		vec_push(&out->substitutions, *substitution);
	u32_vec_sort(&out->substitutions);
	out->purity = purity_of(out, &tally);
	vec_release(&tally.by_line);
}

const struct sweep *sweeps_get(sweep_vec *known, struct reader *reader, change_no change)
{
	vec_each (sweep, known)
		if (sweep->change == change)
			return sweep;
	vec_push(known, (struct sweep){ 0 });
	sweep_read(vec_last(known), reader, change);
	return vec_last(known);
}

void sweeps_release(sweep_vec *sweeps)
{
	vec_each (sweep, sweeps)
		vec_release(&sweep->substitutions);
	vec_release(sweeps);
}

bool sweep_explains(const struct sweep *sweep, struct line_tokens *old, struct line_tokens *new)
{
	u32_vec own = { 0 };
	bool is_explained;

	add_substitutions(&own, old, new);
	is_explained = own.len > 0;
	vec_each (substitution, &own)
		is_explained &= times_seen(sweep, *substitution) >= MIN_TIMES;
	vec_release(&own);
	return is_explained;
}
