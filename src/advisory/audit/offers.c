#include "advisory/audit/offers.h"

#include <math.h>

#include "advisory/audit/comparison.h"
#include "diff/words.h"
#include "syntax/path_role.h"

enum {
	MAX_OFFERS = 5
};

/* The words of fixes, whatever the bug. */
static const char telling_words[] =
	"fix security vulnerability prevent avoid validate check limit escape";

static const double NAMES_RECORD = 100, TELLING_WORD = 1.5, CHANGES_NO_CODE = 0.25;

struct offer {
	commit_no commit;
	u32_vec words; /* The set of those of its message and its paths. */
	size_t files;  /* Of code. */
	double score;
};

typedef VEC(struct offer) offer_vec;

/* The window */

static void list_between(u32_vec *out, bugborn_repo *repo, commit_no affected, commit_no fixed)
{
	struct past *before = past_new(repo, &affected, 1), *after = past_new(repo, &fixed, 1);

	for (commit_no commit = 0; commit <= fixed; commit++)
		if (past_has(after, commit) && !past_has(before, commit) &&
		    history_commit(repo->history, commit)->parent_count == 1)
			vec_push(out, commit);
	past_free(after);
	past_free(before);
}

/* A fix is made once for each line of releases, so the line with the fewest commits is searched. */
static void list_window(u32_vec *out, const struct finding *finding, bugborn_repo *repo)
{
	const struct release *last = NULL;

	vec_each (release, &finding->releases.all) {
		bool is_claimed = release_is_in_record(release, finding->claim);
		u32_vec commits = { 0 };

		if (!release->tag ||
		    (is_claimed &&
		     scheme_is_prerelease(finding->releases.scheme, release->version) && last))
			continue;
		if (last && !is_claimed)
			list_between(&commits, repo, last->commit, release->commit);
		if (commits.len && (!out->len || commits.len < out->len)) {
			vec_release(out);
			*out = commits;
		} else {
			vec_release(&commits);
		}
		last = is_claimed ? release : NULL;
	}
}

/* Ranking */

static void add_words(u32_vec *out, struct span text)
{
	struct span word;

	while (word_next(&word, &text)) {
		vec_push(out, word_hash(word));
		word_add_parts(out, word);
	}
}

static bool names_record(const char *message, const struct advisory *advisory)
{
	vec_each (alias, &advisory->aliases)
		if (**alias && strcasestr(message, *alias))
			return true;
	return advisory->id && *advisory->id && strcasestr(message, advisory->id);
}

static struct offer offer_of(commit_no number, const bugborn_audit *audit)
{
	const bugborn_repo *repo = audit->auditor->repo;
	const struct history_commit *commit = history_commit(repo->history, number);
	char *message = git_message(repo->git, &commit->id);
	struct offer offer = { number, .score = names_record(message, &audit->advisory)
							? NAMES_RECORD
							: 0 };

	message_words(&offer.words, span_of(message));
	vec_each (word, &offer.words)
		*word &= ~(uint32_t)WORD_IN_SUBJECT;
	for (uint32_t i = 0; i < commit->change_count; i++) {
		const char *path =
			history_path(repo->history,
				     history_change(repo->history, commit->first_change + i)->path);

		if (path_role(path, NULL, NULL) == PATH_CODE) {
			add_words(&offer.words, span_of(path));
			offer.files++;
		}
	}
	u32_vec_make_set(&offer.words);
	g_free(message);
	return offer;
}

/* Add to the score of each offer that has the word; the more, the fewer have it. */
static void weigh_word(offer_vec *offers, uint32_t word, double weight)
{
	size_t count = 0;

	vec_each (offer, offers)
		count += u32_set_has(&offer->words, word);
	vec_each (offer, offers)
		if (u32_set_has(&offer->words, word))
			offer->score += weight * log((double)(offers->len + 1) / (double)count);
}

static void weigh_text(offer_vec *offers, const char *text, double weight)
{
	u32_vec words = { 0 };

	add_words(&words, span_of(text));
	u32_vec_make_set(&words);
	vec_each (word, &words)
		weigh_word(offers, *word, weight);
	vec_release(&words);
}

static int best_first(gconstpointer first, gconstpointer second, gpointer history)
{
	const struct offer *a = first, *b = second;

	if (a->score != b->score)
		return ORDER(b->score, a->score);
	return history_newer(history, a->commit, b->commit) ? -1 : 1;
}

/* A long message shares more words by chance. */
static void rank(offer_vec *offers, const bugborn_audit *audit)
{
	weigh_text(offers, audit->advisory.text->str, 1);
	weigh_text(offers, telling_words, TELLING_WORD);
	vec_each (offer, offers)
		offer->score = (1 + offer->score) * (offer->files ? 1 : CHANGES_NO_CODE) /
			       sqrt(10.0 + (double)offer->words.len);
	g_qsort_with_data(offers->at, (gint)offers->len, sizeof(*offers->at), best_first,
			  audit->auditor->repo->history);
}

void finding_add_offers(struct finding *finding, bugborn_audit *audit)
{
	offer_vec offers = { 0 };
	u32_vec window = { 0 };

	list_window(&window, finding, audit->auditor->repo);
	vec_each (commit, &window)
		vec_push(&offers, offer_of(*commit, audit));
	rank(&offers, audit);
	vec_each (offer, &offers) {
		if (finding->offers.len < MAX_OFFERS)
			vec_push(&finding->offers, audit_describe(audit, offer->commit));
		vec_release(&offer->words);
	}
	vec_release(&offers);
	vec_release(&window);
}
