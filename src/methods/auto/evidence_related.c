/*
 * Causes in other files. The files around the fixed ones that have the fix's rare names are related
 * to it: their latest changes may have broken it, and a name's first appearance in any of them may
 * have brought the feature.
 */
#include "methods/auto/candidates.h"

#include <math.h>

#include "history/name_origin.h"
#include "syntax/heading.h"

enum {
	MAX_NAMES = 8,
	MIN_NAME = 4,
	MAX_RELATED = 5,
	LATEST_CHANGES = 4,  /* Of each related file. */
	LATEST_COMMITS = 24, /* Whose files compete for... */
	LATEST_FILES = 10,   /* ...this many readings. */
	MAX_COMMIT_FILES = 200,
	MAX_ORIGINS = 2,
	MAX_SEEDS = 3,
	MAX_SIBLINGS = 4,
};

/* A key that is worth looking for in other files. */
struct rare_name {
	const struct key *key;
	u32_vec holders; /* The paths of the nearby files that have it. */
	float weight;
};

typedef VEC(struct rare_name) sought_name_vec;

/* A path or a change, and how promising it is. */
struct prospect {
	uint32_t number, order;
	float score;
};

typedef VEC(struct prospect) prospect_vec;

static int weightiest_first(const void *first, const void *second)
{
	const struct rare_name *a = first, *b = second;

	return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a->key, b->key);
}

static int best_first(const void *first, const void *second)
{
	const struct prospect *a = first, *b = second;

	return a->score != b->score ? ORDER(b->score, a->score) : ORDER(a->order, b->order);
}

static void choose_names(sought_name_vec *out, const struct fix_features *fix)
{
	vec_each (key, &fix->keys)
		if (key->text.len >= MIN_NAME)
			vec_push(out, (struct rare_name){
					      key, .weight = key_weight(key) *
							     (key_is_compound(key) ? 1 : 0.4F) });
	vec_sort(out, weightiest_first);
	out->len = MIN(out->len, MAX_NAMES);
}

/* A name that many files have weighs little. */
static void find_holders(sought_name_vec *names, const struct fix_features *fix)
{
	vec_each (name, names) {
		for (guint i = 0; i < fix->other_files->len; i++) {
			const struct traced_file *file = fix->other_files->pdata[i];

			if (file->text &&
			    identifier_find((struct span){ file->text->data, file->text->size },
					    name->key->text))
				vec_push(&name->holders,
					 history_find_path(fix->inquiry->history, file->path));
		}
		name->weight /= 1 + name->holders.len / 3.0F;
	}
	vec_sort(names, weightiest_first);
}

static void choose_related(prospect_vec *out, const sought_name_vec *names)
{
	vec_each (name, names) {
		vec_each (path, &name->holders) {
			uint32_t at = 0;

			while (at < out->len && out->at[at].number != *path)
				at++;
			if (at == out->len)
				vec_push(out, (struct prospect){ *path, at });
			out->at[at].score += name->weight;
		}
	}
	vec_sort(out, best_first);
	out->len = MIN(out->len, MAX_RELATED);
}

static void read_related_file(struct candidate_set *set, const struct prospect *file)
{
	const struct history *history = set->inquiry->history;
	change_no latest[LATEST_CHANGES + 1];
	size_t count = 0;

	vec_each (change, past_log(set->inquiry->past, file->number)) {
		commit_no commit = history_change(history, *change)->commit;
		size_t at = count;

		if (history_commit(history, commit)->parent_count > 1)
			continue;
		for (; at && history_newer(history, commit,
					   history_change(history, latest[at - 1])->commit);
		     at--)
			latest[at] = latest[at - 1];
		latest[at] = *change;
		count = MIN(count + 1, LATEST_CHANGES);
	}
	for (size_t i = 0; i < count; i++) {
		struct candidate *candidate = credit_other_file(set, latest[i]);

		if (candidate)
			candidate_raise(candidate, F_related_file, file->score);
	}
}

static void add_changes(prospect_vec *out, const struct candidate_set *set,
			const struct history_commit *commit, int age)
{
	const struct history *history = set->inquiry->history;

	for (uint32_t i = 0; i < commit->change_count && commit->change_count <= MAX_COMMIT_FILES;
	     i++) {
		const char *path = history_path(
			history, history_change(history, commit->first_change + i)->path);
		float nearness = fix_path_nearness(&set->fix, path);
		uint32_t order = out->len;

		if (nearness < 1 && language_of_path(path))
			vec_push(out, (struct prospect){ commit->first_change + i, order,
							 (0.2F + nearness) / (4 + age) /
								 sqrtf(commit->change_count) });
	}
}

static void read_latest_commits(struct candidate_set *set)
{
	const struct history *history = set->inquiry->history;
	const struct history_commit *commit = history_commit(history, inquiry_tip(set->inquiry));
	prospect_vec changes = { 0 };

	for (int age = 0; age < LATEST_COMMITS && commit->parent_count; age++) {
		if (commit->parent_count == 1)
			add_changes(&changes, set, commit, age);
		commit = history_commit(history,
					history_parent(history, commit, commit->parent_count - 1));
	}
	vec_sort(&changes, best_first);
	for (size_t i = 0; i < MIN(changes.len, LATEST_FILES); i++)
		credit_other_file(set, changes.at[i].number);
	vec_release(&changes);
}

static void credit_origin(struct candidate_set *set, const struct rare_name *name)
{
	struct inquiry *inquiry = set->inquiry;
	struct name_query search = { inquiry->past, &inquiry->reader, name->key->text,
				     MAX_SIBLINGS };
	u32_vec paths = { 0 };
	change_no origin;

	if (name->key->first_change != NONE)
		vec_push(&paths, history_change(inquiry->history, name->key->first_change)->path);
	for (size_t i = 0; i < MIN(name->holders.len, MAX_SEEDS); i++)
		vec_push(&paths, name->holders.at[i]);
	origin = name_origin(&search, &paths);
	if (origin != NONE) {
		struct candidate *candidate =
			candidate_of(set, history_change(inquiry->history, origin)->commit);

		candidate->features[F_name_origin] += name->weight;
		candidate_raise(candidate, F_name_origin_added, name->key->weights[KEY_ADDED]);
		candidate_offer_word(
			candidate, REASON_WORD_FIRST,
			(struct reason_example){
				name->weight, .file = NONE, .word = name->key->text,
				.path = history_path(
					inquiry->history,
					history_change(inquiry->history, origin)->path) });
	}
	vec_release(&paths);
}

void evidence_of_related_files(struct candidate_set *set)
{
	sought_name_vec names = { 0 };
	prospect_vec files = { 0 };
	size_t origins = 0;

	choose_names(&names, &set->fix);
	find_holders(&names, &set->fix);
	choose_related(&files, &names);
	vec_each (file, &files)
		if (file->number != NONE)
			read_related_file(set, file);
	read_latest_commits(set);
	vec_each (name, &names) {
		if (name->holders.len && origins++ < MAX_ORIGINS)
			credit_origin(set, name);
		vec_release(&name->holders);
	}
	vec_release(&files);
	vec_release(&names);
}
