/*
 * The commits whose diffs, paths and messages share words with the report. Most reports have no
 * frame in the project, and then this is all that there is to go by.
 *
 * A word counts by how few of the searched commits have it. Those are the latest ones, whether or
 * not they are known to be good, and as many more as lie after the good ones.
 */
#include "methods/suspect/suspects.h"

#include <math.h>

#include "base/error.h"
#include "diff/words.h"
#include "history/diff_words.h"
#include "methods/suspect/prior.h"

enum {
	LEAST_SEARCHED = 1000,
	SEARCHED_WITHOUT_FRAMES = 8000, /* Where no good commit says how far to go. */
	MOST_SEARCHED = 30000,
	MAX_BROUGHT = 60,
	FEW_HOLDERS = 3,
	AREA_COMMITS = 30, /* The best so many mark the files that the report is about. */
	AREA_FILES = 40,
	USUAL_WORDS = 150, /* In a diff. A larger one matches more by chance. */

	/* Beside those of enum word_use. */
	USE_MESSAGE = 1 << 8,
	USE_SUBJECT = 1 << 9,
};

/* A commit has a word of the report. */
struct word_hit {
	uint16_t word, uses;
};

struct searched_commit {
	commit_no commit;
	uint32_t first_hit, hit_count, words;
	uint32_t age; /* How many newer ones were searched. */
	float score;
};

struct word_scan {
	struct suspect_set *set;
	VEC(struct searched_commit) commits;
	VEC(struct word_hit) hits;
};

/* Searching */

static void choose_commits(u32_vec *out, const struct inquiry *inquiry)
{
	bool is_bounded = inquiry->good || inquiry->crash->frames.len;
	size_t least = is_bounded ? LEAST_SEARCHED : SEARCHED_WITHOUT_FRAMES;
	struct latest_walk walk = latest_walk_begin(inquiry);
	size_t left = inquiry->good ? prior_count_left(inquiry) : 0;
	commit_no commit;

	while ((out->len < least || left) && out->len < MOST_SEARCHED &&
	       latest_walk_next(&commit, &walk)) {
		bool is_left = left && !past_has(inquiry->good, commit) &&
			       (!inquiry->bad || past_has(inquiry->bad, commit));
		const struct history_commit *entry = history_commit(inquiry->history, commit);

		left -= is_left;
		if ((is_left || out->len < least) && (entry->parent_count < 2 || entry->gap))
			vec_push(out, commit);
	}
	latest_walk_end(&walk);
}

static unsigned message_use(const struct history *history, commit_no number, uint32_t word)
{
	const struct history_commit *commit = history_commit(history, number);
	const uint32_t *words = history_words(history, commit);
	size_t i = u32_lower_bound(words, commit->word_count, word);

	if (i == commit->word_count || (words[i] & ~WORD_IN_SUBJECT) != word)
		return 0;
	return USE_MESSAGE | (words[i] & WORD_IN_SUBJECT ? USE_SUBJECT : 0);
}

static void note_gap(struct suspect_set *set, const struct diff_words *words)
{
	struct inquiry *inquiry = set->base.inquiry;

	if (!words->gap || words->gap == GAP_LIMIT || !inquiry_may_name(inquiry, words->commit))
		return;
	if (!set->unread++)
		inquiry_warn_gap(inquiry, NULL,
				 &history_commit(inquiry->history, words->commit)->id, words->gap);
	set->is_history_cut |= words->gap == GAP_SHALLOW;
}

static bool scan_commit(const struct diff_words *words, void *payload)
{
	struct word_scan *scan = payload;
	struct suspect_set *set = scan->set;
	struct searched_commit searched = { words->commit, scan->hits.len, .words = words->count,
					    .age = scan->commits.len };

	note_gap(set, words);
	set->searched += inquiry_may_name(set->base.inquiry, words->commit);
	vec_each (word, &set->words) {
		unsigned uses = diff_words_use(words, word->word) |
				message_use(set->base.inquiry->history, words->commit, word->word);

		if (!uses)
			continue;
		word->holders++;
		word->enclosers += (uses & USE_AROUND) != 0;
		if (uses & USE_WHOLE) {
			word->newest = word->changers++ ? word->newest : words->commit;
			word->oldest = words->commit;
		}
		word->tellers += (uses & USE_MESSAGE) != 0;
		vec_push(&scan->hits, (struct word_hit){ word - set->words.at, uses });
		searched.hit_count++;
	}
	vec_push(&scan->commits, searched);
	return true;
}

/* Scoring */

/* From 0 to about 1. Squared, so that one rare word outweighs a sentence of common ones. */
static float rarity(const struct word_scan *scan, uint32_t holders)
{
	return powf(logf((scan->commits.len + 20.0F) / (holders + 0.5F)) /
			    logf(2 * (scan->commits.len + 20.0F)),
		    2);
}

static void weigh_words(const struct word_scan *scan)
{
	vec_each (word, &scan->set->words)
		word->worth =
			word->weight * rarity(scan, word->holders) * (word->is_name ? 1.5F : 1);
}

/* How surely a diff is about a word, as in BM25: the larger it is, the less one use means. */
static float presence(unsigned uses, uint32_t words)
{
	float count = uses & USE_OFTEN ? 4 : uses & USE_WHOLE ? 1.3F : uses & USE_PART ? 0.8F : 0;

	count += (uses & USE_PATH ? 2 : 0) + (uses & USE_AROUND ? 2 : 0);
	return count / (count + 0.4F + 0.6F * powf((float)words / USUAL_WORDS, 0.8F));
}

static float message_presence(unsigned uses)
{
	return uses & USE_SUBJECT ? 0.8F : uses & USE_MESSAGE ? 0.45F : 0;
}

static void score_commit(struct searched_commit *searched, const struct word_scan *scan)
{
	for (uint32_t i = 0; i < searched->hit_count; i++) {
		struct word_hit hit = scan->hits.at[searched->first_hit + i];

		searched->score +=
			scan->set->words.at[hit.word].worth *
			(presence(hit.uses, searched->words) + message_presence(hit.uses));
	}
	searched->score /= powf(20.0F + searched->age, 0.1F);
}

static int best_first(const void *first, const void *second)
{
	const struct searched_commit *a = first, *b = second;

	return a->score != b->score ? ORDER(b->score, a->score) : ORDER(a->age, b->age);
}

/* Describing */

static void credit_change(struct suspect *suspect, const struct word_scan *scan,
			  const struct report_word *word, unsigned uses)
{
	float *features = suspect->features;
	float worth = word->weight * rarity(scan, word->changers);
	float share = word->weight / word->changers;

	features[C_words_changed] += worth;
	features[C_words_gained] += uses & USE_GAINED ? worth : 0;
	features[C_words_lost] += uses & USE_LOST ? worth : 0;
	features[C_words_share] += share;
	features[C_words_rarest] = fmaxf(features[C_words_rarest], worth);
	if (word->is_name) {
		features[C_names_changed] += worth;
		features[C_names_share] += share;
		features[C_names_own] += word->changers <= FEW_HOLDERS;
		features[C_name_brought] =
			fmaxf(features[C_name_brought], uses & USE_REMOVED ? 0 : share);
		features[C_name_dropped] =
			fmaxf(features[C_name_dropped], uses & USE_LOST ? share : 0);
	}
	if (word->text.len)
		suspect_offer_example(suspect, CRASH_REASON_WORD,
				      (struct name_example){ worth * (word->is_name ? 2 : 1),
							     word->text, .uses = uses });
}

static void credit_hit(struct suspect *suspect, const struct word_scan *scan,
		       const struct searched_commit *searched, struct word_hit hit)
{
	const struct report_word *word = &scan->set->words.at[hit.word];
	float *features = suspect->features;
	float in_diff = word->worth * presence(hit.uses, searched->words);
	float in_message = word->weight * rarity(scan, word->tellers) * message_presence(hit.uses);

	features[C_words_in_diff] += in_diff;
	features[C_words_in_message] += in_message;
	features[C_words_in_both] += hit.uses & USE_MESSAGE ? in_diff : 0;
	features[C_words_in_paths] += hit.uses & USE_PATH ? word->worth : 0;
	features[C_words_covered] += word->worth;
	if (word->is_in_heading) {
		features[C_heading_in_diff] += in_diff;
		features[C_heading_in_message] += in_message;
		features[C_heading_covered] += word->worth;
	}
	if (hit.uses & USE_AROUND) {
		features[C_words_around] += word->weight * rarity(scan, word->enclosers);
		features[C_names_around] += word->is_name ? word->weight / word->enclosers : 0;
	}
	if (hit.uses & USE_WHOLE) {
		features[C_words_oldest] += word->oldest == searched->commit ? word->worth : 0;
		features[C_words_newest] += word->newest == searched->commit ? word->worth : 0;
	}
	if (hit.uses & USE_WHOLE)
		credit_change(suspect, scan, word, hit.uses);
	if (word->text.len && hit.uses & USE_MESSAGE)
		suspect_offer_example(suspect, CRASH_REASON_MESSAGE,
				      (struct name_example){ in_message, word->text });
	if (word->text.len && hit.uses & (USE_PART | USE_PATH | USE_AROUND))
		suspect_offer_example(
			suspect, CRASH_REASON_WORD,
			(struct name_example){ word->worth / 2, word->text, .uses = hit.uses });
}

static float total_worth(const report_word_vec *words, bool only_heading)
{
	float total = 0.1F;

	vec_each (word, words)
		if (word->holders && (word->is_in_heading || !only_heading))
			total += word->worth;
	return total;
}

static bool changes_path(const struct history *history, commit_no number, path_no path)
{
	const struct history_commit *commit = history_commit(history, number);

	for (uint32_t i = 0; i < commit->change_count && commit->change_count <= AREA_FILES; i++)
		if (history_change(history, commit->first_change + i)->path == path)
			return true;
	return false;
}

/* A report often names an area well, in words that the cause itself lacks. */
static float score_of_path(const struct word_scan *scan, path_no path, commit_no but)
{
	const struct history *history = scan->set->base.inquiry->history;
	float score = 0;

	for (size_t i = 0; i < MIN(scan->commits.len, AREA_COMMITS); i++) {
		const struct searched_commit *other = &scan->commits.at[i];

		if (other->commit != but && changes_path(history, other->commit, path))
			score += powf(other->score / (scan->commits.at[0].score + 0.01F), 2) /
				 sqrtf(history_commit(history, other->commit)->change_count);
	}
	return score;
}

static float score_of_area(const struct word_scan *scan, commit_no number)
{
	const struct history *history = scan->set->base.inquiry->history;
	const struct history_commit *commit = history_commit(history, number);
	float best = 0;

	for (uint32_t i = 0; i < MIN(commit->change_count, AREA_FILES); i++) {
		path_no path = history_change(history, commit->first_change + i)->path;
		float score = score_of_path(scan, path, number);

		if (score > best && !path_is_ancillary(history_path(history, path)))
			best = score;
	}
	return best;
}

/* `rank` and `lead` are among the commits that may be named. */
static void describe(struct candidate *candidate, const struct word_scan *scan,
		     const struct searched_commit *searched, size_t rank, float lead)
{
	struct suspect *suspect = suspect_of(scan->set, candidate);
	float *features = suspect->features;

	for (uint32_t i = 0; i < searched->hit_count; i++)
		credit_hit(suspect, scan, searched, scan->hits.at[searched->first_hit + i]);
	features[C_words_covered] /= total_worth(&scan->set->words, false);
	features[C_heading_covered] /= total_worth(&scan->set->words, true);
	features[C_words_score] = searched->score;
	features[C_words_rank] = searched->score > 0 ? rank : NAN;
	features[C_words_lead] = lead;
	features[C_area_score] = score_of_area(scan, searched->commit);
	features[C_diff_words] = searched->words;
	features[C_searched_newer] = searched->age;
}

static void rank_commits(struct word_scan *scan)
{
	const struct inquiry *inquiry = scan->set->base.inquiry;

	vec_each (searched, &scan->commits)
		if (inquiry_may_name(inquiry, searched->commit))
			score_commit(searched, scan);
	vec_sort(&scan->commits, best_first);
}

static void bring_candidates(const struct word_scan *scan)
{
	struct candidate_set *base = &scan->set->base;
	const struct searched_commit *ranking = scan->commits.at;

	for (size_t i = 0; i < scan->commits.len; i++) {
		float rival = scan->commits.len > 1 ? ranking[i == 0].score : 0;

		if ((i < MAX_BROUGHT && ranking[i].score > 0) ||
		    g_hash_table_contains(base->by_commit, GUINT_TO_POINTER(ranking[i].commit)))
			describe(candidate_of(base, ranking[i].commit), scan, &ranking[i], i,
				 ranking[i].score / (rival + 0.01F));
	}
}

bugborn_status evidence_of_words(struct suspect_set *set, bugborn_error *err)
{
	struct inquiry *inquiry = set->base.inquiry;
	struct word_scan scan = { set };
	u32_vec commits = { 0 };
	bool is_whole;

	report_words_read(&set->words, inquiry);
	choose_commits(&commits, inquiry);
	is_whole = diff_words_read(inquiry->repo, &commits, inquiry->query, scan_commit, &scan);
	weigh_words(&scan);
	rank_commits(&scan);
	bring_candidates(&scan);
	vec_release(&commits);
	vec_release(&scan.commits);
	vec_release(&scan.hits);
	return is_whole ? BUGBORN_OK : error_fail(err, BUGBORN_ECANCELED, "stopped");
}
