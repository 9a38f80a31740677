#include "advisory/audit/offers.h"

#include <math.h>

#include "advisory/audit/window.h"
#include "diff/words.h"
#include "history/rename.h"
#include "message/bug_ids.h"
#include "syntax/path_role.h"

enum {
	MAX_OFFERS = 5,
	MAX_DIFFED_COMMITS = 400, /* The best by their messages and paths. */
	MAX_DIFFED_FILES = 40,
	MAX_COUNTED_COMMITS = 20000 /* The newest, whose messages show which words are rare. */
};

/* The words of security fixes, whatever the bug. */
static const char telling_words[] =
	"security vulnerability vulnerable advisory attack attacker "
	"exploit malicious cve ghsa dos overflow injection xss traversal sanitize escape prevent "
	"restrict reject validate limit unsafe";

enum offer_feature {
	/* The likeness of the record's text to some words, as a share of the best in the window. */
	LIKE_MESSAGE,
	LIKE_PATHS,
	LIKE_CODE,  /* The changed lines of code. */
	LIKE_NOTES, /* The lines added to documents, change logs and tests. */

	CHANGES_CODE,
	FILE_COUNT, /* Its logarithm. */
	HAS_TELLING_WORD,
	NAMES_RECORD, /* In its message, or in a line that it adds. */
	NAMES_OTHER_BUG,
	LATER_COMMITS, /* The logarithm of their count. A release soon follows its security fixes.
			*/
	OFFER_FEATURES,
	OFFER_FIELDS = CHANGES_CODE
};

/* Fitted to the records that docs/advisories.md names, by the likelihood of the first place. */
static const double weights[OFFER_FEATURES] = {
	[LIKE_MESSAGE] = 5.6,	  [LIKE_PATHS] = 3.7,	[LIKE_CODE] = 4.1,
	[LIKE_NOTES] = 3.6,	  [CHANGES_CODE] = 3.4, [FILE_COUNT] = -0.3,
	[HAS_TELLING_WORD] = 0.9, [NAMES_RECORD] = 2.9, [NAMES_OTHER_BUG] = -1.3,
	[LATER_COMMITS] = -0.4,
};

/* Added to the best likeness in a window, so that the best of weak matches stays weak. */
static const double WEAK_LIKENESS = 6;

struct offer {
	commit_no commit;
	GString *message; /* With those of the merges that brought it. */
	u32_vec words[OFFER_FIELDS];
	double features[OFFER_FEATURES], score;
};

struct ranking {
	struct reader *reader;
	struct history *history;
	name_vec ids;
	u32_vec wanted, telling; /* Sets of words. */
	double *rarities;	 /* Of each wanted word, in the messages of the repository. */
	VEC(struct offer) offers;
};

static void add_words(u32_vec *out, struct span text)
{
	struct span word;

	while (word_next(&word, &text)) {
		if (!word_is_common(word))
			vec_push(out, word_hash(word));
		word_add_parts(out, word);
	}
}

static u32_vec set_of_words(const char *text)
{
	u32_vec words = { 0 };

	add_words(&words, span_of(text));
	u32_vec_make_set(&words);
	return words;
}

/* Messages */

static GString *message_of(const struct history *history, commit_no commit)
{
	char *text = git_message(history->git, &history_commit(history, commit)->id);
	GString *message = g_string_new(text);

	g_free(text);
	return message;
}

static struct offer *offer_of(const struct ranking *ranking, const u32_vec *window,
			      commit_no commit)
{
	return u32_set_has(window, commit)
		       ? &ranking->offers.at[u32_lower_bound(window->at, window->len, commit)]
		       : NULL;
}

/* The title of a pull request is often in its merge alone. */
static void lend_message(struct ranking *ranking, const u32_vec *window, const struct offer *merge)
{
	const struct history *history = ranking->history;
	commit_no first = history_first_parent(history, merge->commit);
	struct offer *brought =
		offer_of(ranking, window,
			 history_parent(history, history_commit(history, merge->commit), 1));

	while (brought && history_commit(history, brought->commit)->parent_count == 1 &&
	       !commit_descends_from(history, first, brought->commit)) {
		g_string_append_printf(brought->message, "\n\n%s", merge->message->str);
		brought = offer_of(ranking, window, history_first_parent(history, brought->commit));
	}
}

static void read_message(struct offer *offer, const struct ranking *ranking)
{
	struct span message = { offer->message->str, offer->message->len }, rest = message, line;

	add_words(&offer->words[LIKE_MESSAGE], span_cut(&rest, '\n'));
	while (message_next_prose(&line, &rest))
		add_words(&offer->words[LIKE_MESSAGE], line);
	vec_each (word, &offer->words[LIKE_MESSAGE])
		if (u32_set_has(&ranking->telling, *word))
			offer->features[HAS_TELLING_WORD] = 1;
	/* GitHub gives this subject to the merge of a fix that was made in private. */
	if (strstr(message.at, "Merge commit from fork"))
		offer->features[HAS_TELLING_WORD] = 2;

	offer->features[NAMES_RECORD] = text_names_bug(message, &ranking->ids);
	offer->features[NAMES_OTHER_BUG] =
		!offer->features[NAMES_RECORD] && text_names_other_bug(message, &ranking->ids);
}

/* Changes */

static void read_paths(struct offer *offer, const struct history *history)
{
	const struct history_commit *commit = history_commit(history, offer->commit);

	for (uint32_t i = 0; i < commit->change_count; i++) {
		const char *path = history_path(
			history, history_change(history, commit->first_change + i)->path);
		enum path_role role = path_role(path, NULL, NULL);

		if (role == PATH_CODE)
			add_words(&offer->words[LIKE_PATHS], span_of(path));
		if (path_is_program(path))
			offer->features[CHANGES_CODE] = 1;
	}
	offer->features[FILE_COUNT] = log(1.0 + commit->change_count);
}

static void read_edit(struct offer *offer, struct edit *edit, struct ranking *ranking)
{
	enum path_role role = path_role(edit->new.path, NULL, NULL);
	u32_vec *words = &offer->words[role == PATH_CODE ? LIKE_CODE : LIKE_NOTES];

	if ((role != PATH_CODE && !role_is_ancillary(role)) ||
	    edit_load(edit, ranking->reader, NULL) != BUGBORN_OK)
		return;
	for (uint32_t i = 0; i < edit->hunk_count; i++) {
		struct span added = text_lines(edit->new.text, edit->hunks[i].new);

		add_words(words, added);
		if (role == PATH_CODE)
			add_words(words, text_lines(edit->old.text, edit->hunks[i].old));
		if (text_names_bug(added, &ranking->ids))
			offer->features[NAMES_RECORD] = 1;
	}
}

static void read_diff(struct offer *offer, struct ranking *ranking)
{
	const struct history_commit *commit = history_commit(ranking->history, offer->commit);
	bool changes_code =
		commit->change_count > MAX_DIFFED_FILES && offer->features[CHANGES_CODE];

	for (uint32_t i = 0; i < MIN(commit->change_count, MAX_DIFFED_FILES); i++) {
		struct edit edit =
			edit_of_change(ranking->history,
				       history_change(ranking->history, commit->first_change + i));

		read_edit(offer, &edit, ranking);
		changes_code = changes_code || edit_changes_program(&edit, ranking->reader);
		edit_release(&edit);
	}
	offer->features[CHANGES_CODE] = changes_code;
	offer->features[NAMES_RECORD] *= changes_code;
}

/* Scores */

static double *rarities_of(const u32_vec *words, const struct past *past)
{
	double *rarities = g_new0(double, words->len);
	u32_vec commits = past_commits(past);

	commits.len = MIN(commits.len, MAX_COUNTED_COMMITS);
	vec_each (number, &commits) {
		const struct history_commit *commit = history_commit(past->history, *number);

		for (uint32_t i = 0; i < commit->word_count; i++) {
			uint32_t word = history_words(past->history, commit)[i] &
					~(uint32_t)WORD_IN_SUBJECT;

			if (u32_set_has(words, word))
				rarities[u32_lower_bound(words->at, words->len, word)]++;
		}
	}
	for (size_t i = 0; i < words->len; i++)
		rarities[i] = log((double)(commits.len + 2) / (rarities[i] + 1));
	vec_release(&commits);
	return rarities;
}

/*
 * A shared word counts for more the rarer it is, both in the window and in the repository, and for
 * less the more words the commit has.
 */
static void weigh_field(struct ranking *ranking, enum offer_feature field)
{
	double best = 0;

	vec_each (offer, &ranking->offers) {
		u32_vec_make_set(&offer->words[field]);
		offer->features[field] = 0;
	}
	vec_each (word, &ranking->wanted) {
		double count = 0;

		vec_each (offer, &ranking->offers)
			count += u32_set_has(&offer->words[field], *word);
		vec_each (offer, &ranking->offers)
			if (u32_set_has(&offer->words[field], *word))
				offer->features[field] +=
					ranking->rarities[word - ranking->wanted.at] *
					log((double)(ranking->offers.len + 1) / count) /
					sqrt(10.0 + (double)offer->words[field].len);
	}
	vec_each (offer, &ranking->offers)
		best = MAX(best, offer->features[field]);
	vec_each (offer, &ranking->offers)
		offer->features[field] /= best + WEAK_LIKENESS;
}

static int best_first(gconstpointer first, gconstpointer second, gpointer history)
{
	const struct offer *a = first, *b = second;

	if (a->score != b->score)
		return ORDER(b->score, a->score);
	return history_newer(history, a->commit, b->commit) ? -1 : 1;
}

static void rank(struct ranking *ranking)
{
	for (enum offer_feature field = 0; field < OFFER_FIELDS; field++)
		weigh_field(ranking, field);
	vec_each (offer, &ranking->offers) {
		offer->score = 0;
		for (size_t i = 0; i < OFFER_FEATURES; i++)
			offer->score += weights[i] * offer->features[i];
	}
	g_qsort_with_data(ranking->offers.at, (gint)ranking->offers.len, sizeof(struct offer),
			  best_first, ranking->history);
}

static void offer_release(struct offer *offer)
{
	for (size_t i = 0; i < OFFER_FIELDS; i++)
		vec_release(&offer->words[i]);
	g_string_free(offer->message, TRUE);
}

static void list_offers(struct ranking *ranking, const u32_vec *window)
{
	const struct history *history = ranking->history;
	size_t kept = 0;

	vec_each (commit, window)
		vec_push(&ranking->offers, (struct offer){ *commit, message_of(history, *commit) });
	vec_each (offer, &ranking->offers)
		if (history_commit(history, offer->commit)->parent_count > 1)
			lend_message(ranking, window, offer);
	vec_each (offer, &ranking->offers) {
		if (history_commit(history, offer->commit)->parent_count != 1) {
			offer_release(offer);
			continue;
		}
		read_message(offer, ranking);
		read_paths(offer, history);
		ranking->offers.at[kept++] = *offer;
	}
	ranking->offers.len = kept;
}

static void rank_window(struct ranking *ranking, const u32_vec *window)
{
	list_offers(ranking, window);
	g_qsort_with_data(ranking->offers.at, (gint)ranking->offers.len, sizeof(struct offer),
			  commits_oldest_first, ranking->history);
	vec_each (offer, &ranking->offers)
		offer->features[LATER_COMMITS] =
			log(1.0 + (double)(vec_last(&ranking->offers) - offer));
	rank(ranking);
	for (size_t i = 0; i < MIN(ranking->offers.len, MAX_DIFFED_COMMITS); i++)
		read_diff(&ranking->offers.at[i], ranking);
	rank(ranking);
}

/* A fix is made once for each line of releases, so the line with the fewest commits is searched. */
void finding_add_offers(struct finding *finding, bugborn_audit *audit)
{
	bugborn_repo *repo = audit->auditor->repo;
	struct reader reader = { repo }; /* What it cannot read only weakens a guess. */
	struct ranking ranking = { &reader, repo->history, advisory_names(&audit->advisory),
				   set_of_words(audit->advisory.text->str),
				   set_of_words(telling_words) };
	window_vec windows = finding_windows(finding, repo);
	const u32_vec *least = NULL;

	vec_each (window, &windows)
		if (window->len && (!least || window->len < least->len))
			least = window;
	if (least) {
		ranking.rarities = rarities_of(&ranking.wanted, audit->auditor->reachable);
		rank_window(&ranking, least);
	}
	vec_each (offer, &ranking.offers) {
		if (finding->offers.len < MAX_OFFERS)
			vec_push(&finding->offers, audit_describe(audit, offer->commit));
		offer_release(offer);
	}
	vec_release(&ranking.offers);
	g_free(ranking.rarities);
	vec_release(&ranking.telling);
	vec_release(&ranking.wanted);
	vec_release(&ranking.ids);
	windows_release(&windows);
	reader_release(&reader);
}
