/* Every commit of the fixed files, back through renames and splits: what it added and deleted. */
#include "methods/auto/dossier.h"

#include <math.h>

/* Of the fix's files, this many have their whole histories read. */
enum {
	MAX_SEARCHED_FILES = 8
};

enum key_credit {
	KEY_FIRST,
	KEY_BROUGHT,
	KEY_DROPPED,
	KEY_TOUCHED,
	KEY_CREDITS
};

/* A path, as it was before some commit. */
struct stretch {
	path_no path;
	commit_no until; /* NONE for all of the past. */
	uint32_t file;
	bool is_former;
};

struct revision {
	const struct history *history;
	change_no change;
};

struct survey {
	struct dossier *dossier;
	VEC(struct stretch) stretches;
	GHashTable *seen; /* Changes. */
	float all_files, key_totals[KEY_KINDS];
	struct bringer {
		commit_no commit;
		uint32_t file;
	} * bringers; /* For each key, the oldest commit that added it. */
};

static void total_keys(float *totals, const struct clues *clues)
{
	for (int kind = 0; kind < KEY_KINDS; kind++)
		totals[kind] = 0.5F; /* So that one slight key is not everything. */
	vec_each (key, &clues->keys)
		for (int kind = 0; kind < KEY_KINDS; kind++)
			totals[kind] += key->weights[kind];
}

static void credit_key(float *features, const struct survey *survey, const struct key *key,
		       enum key_credit credit)
{
	for (int kind = 0; kind < KEY_KINDS; kind++)
		features[F_added_first + kind * KEY_CREDITS + credit] +=
			key->weights[kind] / survey->key_totals[kind];
}

static void note_bringer(struct survey *survey, size_t key, commit_no commit, uint32_t file)
{
	struct bringer *bringer = &survey->bringers[key];

	if (bringer->commit == NONE ||
	    history_newer(survey->dossier->inquiry->history, bringer->commit, commit))
		*bringer = (struct bringer){ commit, file };
}

static void search_vocabulary(struct survey *survey, struct suspect *suspect,
			      const struct vocabulary *vocabulary, uint32_t file)
{
	const struct clues *clues = &survey->dossier->clues;
	float found[BASE_FEATURES], matched = 0;

	memset(&found[F_added_first], 0, KEY_KINDS * KEY_CREDITS * sizeof(*found));
	vec_each (key, &clues->keys) {
		const struct term *term = vocabulary_find(vocabulary, key->word);
		struct witness witness = { key_weight(key), .file = file, .word = key->text };

		if (!term)
			continue;
		matched += key_weight(key);
		credit_key(found, survey, key, KEY_TOUCHED);
		if (term->added > term->removed) {
			credit_key(found, survey, key, KEY_BROUGHT);
			suspect_witness(suspect, REASON_WORD_BROUGHT, witness);
			note_bringer(survey, key - clues->keys.at, suspect->commit, file);
		} else if (term->added < term->removed) {
			credit_key(found, survey, key, KEY_DROPPED);
			suspect_witness(suspect, REASON_WORD_DROPPED, witness);
		}
	}
	for (int i = 0; i < KEY_KINDS * KEY_CREDITS; i++)
		suspect_raise(suspect, F_added_first + i, found[F_added_first + i]);
	suspect_raise(suspect, F_keys_density, matched / sqrtf(vocabulary->count + 4));
}

static void compare_prints(struct suspect *suspect, const struct clues *clues,
			   const struct edit *edit, uint32_t file)
{
	const u32_vec *added = &clues->added_prints, *removed = &clues->removed_prints;
	float deleted = count_shared(added, &edit->old, removed);
	float repeated = count_shared(added, &edit->new, removed);
	float retracted = count_shared(removed, &edit->new, added);
	float restored = fmaxf(deleted - repeated, 0);

	suspect_raise(suspect, F_restored_lines, restored / MAX(added->len, 1));
	suspect_raise(suspect, F_restored_here,
		      suspect->features[F_restored_lines] *
			      suspect->features[F_deletion_closeness]);
	suspect_witness(suspect, REASON_RESTORED,
			(struct witness){ restored, .file = file, .count = restored });
	suspect_raise(suspect, F_repeated_lines, repeated / MAX(added->len, 1));
	suspect_raise(suspect, F_retracted_lines, retracted / MAX(removed->len, 1));
	suspect_raise(suspect, F_retracted_own, retracted / MAX(edit->new.changed, 1));
}

/* The edit of a change that brings a path is made against the file's former self, if it had one. */
static struct edit edit_with_source(struct survey *survey, struct suspect *suspect,
				    const struct change *change, struct stretch stretch,
				    float share)
{
	bugborn_repo *repo = survey->dossier->inquiry->repo;
	struct edit edit = edit_of_change(repo->history, change);
	struct source source = { .path = NONE };

	if (change->replaced != NONE)
		return edit;
	if (history_commit(repo->history, change->commit)->parent_count)
		change_source(&source, repo, change, 0, NULL);
	if (source.path == NONE) {
		suspect->features[F_files_created] += share;
		suspect_witness(suspect, REASON_FILE,
				(struct witness){ 2 * share, .file = stretch.file, .count = 1 });
		return edit;
	}
	suspect->features[F_files_renamed] += share;
	edit.old = (struct version){ history_path(repo->history, source.path), source.blob };
	vec_push(&survey->stretches,
		 (struct stretch){ source.path, change->commit, stretch.file, stretch.is_former });
	return edit;
}

static void read_change(struct survey *survey, const struct change *change, struct stretch stretch,
			uint32_t newer)
{
	struct dossier *dossier = survey->dossier;
	struct suspect *suspect = dossier_suspect(dossier, change->commit);
	float share = dossier->clues.files.at[stretch.file].weight / survey->all_files;
	float *features = suspect->features;
	struct edit edit = edit_with_source(survey, suspect, change, stretch, share);
	struct vocabulary vocabulary;

	features[stretch.is_former ? F_files_former : F_files_touched] += share;
	features[F_files_own] +=
		1.0F / history_commit(dossier->inquiry->history, change->commit)->change_count;
	if (!stretch.is_former && !(features[F_file_newer] <= newer))
		features[F_file_newer] = newer;
	suspect_witness(suspect, REASON_FILE, (struct witness){ share, .file = stretch.file });
	if (edit_diff(&edit, dossier->inquiry->repo, NULL) == BUGBORN_OK &&
	    edit_vocabulary(&vocabulary, &edit, dossier->inquiry->repo) == BUGBORN_OK) {
		features[F_file_added] += edit.new.changed;
		features[F_file_removed] += edit.old.changed;
		features[F_file_hunks] += edit.hunk_count;
		features[F_file_cosmetic] += vocabulary.is_cosmetic ? share : 0;
		compare_prints(suspect, &dossier->clues, &edit, stretch.file);
		search_vocabulary(survey, suspect, &vocabulary, stretch.file);
		g_bytes_unref(vocabulary.record);
	}
	edit_release(&edit);
}

static int newest_first(const void *first, const void *second)
{
	const struct revision *a = first, *b = second;

	return history_newer(a->history, history_change(a->history, a->change)->commit,
			     history_change(b->history, b->change)->commit)
		       ? -1
		       : 1;
}

static void read_stretch(struct survey *survey, struct stretch stretch, uint32_t *newer)
{
	const struct history *history = survey->dossier->inquiry->history;
	VEC(struct revision) revisions = { 0 };

	vec_each (number, past_log(survey->dossier->inquiry->past, stretch.path)) {
		const struct change *change = history_change(history, *number);
		const struct history_commit *commit = history_commit(history, change->commit);

		if (commit->parent_count <= 1 && !commit->gap && !oid_is_zero(&change->blob) &&
		    (stretch.until == NONE ||
		     history_newer(history, stretch.until, change->commit)) &&
		    g_hash_table_add(survey->seen, GUINT_TO_POINTER(*number)))
			vec_push(&revisions, (struct revision){ history, *number });
	}
	vec_sort(&revisions, newest_first);
	vec_each (revision, &revisions)
		read_change(survey, history_change(history, revision->change), stretch, (*newer)++);
	vec_release(&revisions);
}

/* Reading a stretch may add the one before it. */
static void read_lineage(struct survey *survey, struct stretch last)
{
	uint32_t newer = 0;

	survey->stretches.len = 0;
	vec_push(&survey->stretches, last);
	for (size_t i = 0; i < survey->stretches.len; i++)
		read_stretch(survey, survey->stretches.at[i], &newer);
}

static void credit_bringers(struct survey *survey)
{
	const struct clues *clues = &survey->dossier->clues;

	for (size_t i = 0; i < clues->keys.len; i++) {
		const struct key *key = &clues->keys.at[i];
		struct suspect *suspect;

		if (survey->bringers[i].commit == NONE) {
			survey->dossier->new_names += key_weight(key);
			continue;
		}
		suspect = dossier_suspect(survey->dossier, survey->bringers[i].commit);
		credit_key(suspect->features, survey, key, KEY_FIRST);
		suspect_raise(suspect, F_best_first, key_weight(key));
		suspect_witness(suspect, REASON_WORD_FIRST,
				(struct witness){ key_weight(key), .file = survey->bringers[i].file,
						  .word = key->text });
	}
}

void evidence_of_files(struct dossier *dossier)
{
	const struct clues *clues = &dossier->clues;
	struct survey survey = { dossier, .seen = g_hash_table_new(NULL, NULL) };
	uint32_t count = 0;

	total_keys(survey.key_totals, clues);
	survey.bringers = g_new(struct bringer, clues->keys.len + 1);
	memset(survey.bringers, 0xff, clues->keys.len * sizeof(*survey.bringers));
	while (count < MIN(clues->files.len, MAX_SEARCHED_FILES) &&
	       !clues->files.at[count].is_minor)
		survey.all_files += clues->files.at[count++].weight;

	for (uint32_t i = 0; i < count; i++) {
		const char *path = clues->files.at[i].file->edit.old.path;

		read_lineage(&survey,
			     (struct stretch){ history_find_path(dossier->inquiry->history, path),
					       NONE, i });
	}
	vec_each (donor, &dossier->donors)
		if (donor->weight > 0.1F)
			read_lineage(&survey, (struct stretch){ donor->path, donor->until,
								donor->file, true });
	credit_bringers(&survey);
	g_free(survey.bringers);
	g_hash_table_destroy(survey.seen);
	vec_release(&survey.stretches);
}
