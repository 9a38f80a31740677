/*
 * A commit is screened by what the cache knows of its edits, so that few have their files read.
 *
 * Copies are judged generously and reverts strictly. A backport is often edited, whereas most
 * commits that remove a fix's lines are improving on it or moving it.
 */
#include "versions/sighting.h"

#include "diff/words.h"
#include "versions/likeness.h"
#include "versions/lineage.h"

/* What a copy must do, by how many of the subject and the time of writing it shares. */
static const struct bar {
	double sure, doubtful; /* The least that is done. */
	double undone;	       /* The most that is left undone. */
} bars[] = {
	{ 0.85, 0.7, 0.25 },
	{ 0.7, 0.5, 0.25 },
	{ 0.5, 0.25, 0.6 },
};

static const double WHOLLY = 0.9, LARGELY = 0.4, PARTLY = 0.25;

/* A message with this many words is not written twice by chance. */
enum {
	TELLING_WORDS = 16
};

/* The weight of the patch's pieces that an edit may hold. */
typedef double edit_screen(struct survey *survey, const struct patch *patch, struct edit *edit);

/* The message */

static bool has_word(const struct history *history, commit_no number, uint32_t word,
		     bool in_subject)
{
	const struct history_commit *commit = history_commit(history, number);
	const uint32_t *words = history_words(history, commit);
	size_t at = u32_lower_bound(words, commit->word_count, word | in_subject);

	return at < commit->word_count && (words[at] | WORD_IN_SUBJECT) == (word | WORD_IN_SUBJECT);
}

/* Backports often add to a subject, as in "[2.4] ...". The index's words spare most the reading. */
static bool has_subject(const struct survey *survey, const struct patch *patch, commit_no commit)
{
	char *message, *subject;
	bool has;

	if (patch->subject_words.len < 2)
		return false;
	vec_each (word, &patch->subject_words)
		if (!has_word(survey->history, commit, *word, true))
			return false;
	message = git_message(survey->repo->git, &history_commit(survey->history, commit)->id);
	subject = message_subject(message);
	has = strcasestr(subject, patch->subject) != NULL;
	g_free(subject);
	g_free(message);
	return has;
}

static bool has_time(const struct history *history, const struct patch *patch, commit_no commit)
{
	return patch->commit != NONE && history_commit(history, commit)->authored ==
						history_commit(history, patch->commit)->authored;
}

bool commit_is_namesake(const struct survey *survey, const struct patch *patch, commit_no commit)
{
	return has_time(survey->history, patch, commit) || has_subject(survey, patch, commit);
}

static bool has_long_message(const struct history *history, const struct patch *patch,
			     commit_no commit)
{
	const struct history_commit *original;
	size_t shared = 0;

	if (patch->commit == NONE)
		return false;
	original = history_commit(history, patch->commit);
	for (uint32_t i = 0; i < original->word_count; i++)
		shared += has_word(history, commit,
				   history_words(history, original)[i] & ~WORD_IN_SUBJECT, false);
	return shared >= patch->subject_words.len + TELLING_WORDS &&
	       (double)shared >= WHOLLY * original->word_count;
}

static bool speaks_of_reverting(const struct history *history, commit_no commit)
{
	return has_word(history, commit, word_hash(span_of("revert")), false);
}

/* The edits */

/* Whether the commit's edits to the patch's paths may hold enough of it. */
static bool screen(struct survey *survey, const struct patch *patch, commit_no number,
		   edit_screen *weigh, double enough)
{
	const struct history_commit *commit = history_commit(survey->history, number);
	double weight = 0;

	for (uint32_t i = 0; i < commit->change_count; i++) {
		const struct change *change =
			history_change(survey->history, commit->first_change + i);
		struct edit edit;
		bugborn_error cause;
		bugborn_status status;

		if (!u32_set_has(&patch->paths, change->path))
			continue;
		edit = edit_of_change(survey->history, change);
		status = edit_diff(&edit, survey->repo, &cause);
		if (status == BUGBORN_OK)
			weight += weigh(survey, patch, &edit);
		else
			survey_warn_unread(survey, edit.new.path, status, &cause);
		edit_release(&edit);
	}
	return weight > enough;
}

static double by_words(struct survey *survey, const struct patch *patch, struct edit *edit)
{
	struct vocabulary vocabulary;
	double weight = 0;

	if (edit_vocabulary(&vocabulary, edit, survey->repo) != BUGBORN_OK)
		return 0;
	vec_each (piece, &patch->pieces) {
		size_t shared = 0;

		vec_each (word, &piece->words)
			shared += vocabulary_find(&vocabulary, *word) != NULL;
		if (shared >= piece->words.len / 2 + (piece->words.len > 2) &&
		    vocabulary.is_cosmetic == patch->verbatim)
			weight += piece->weight;
	}
	g_bytes_unref(vocabulary.record);
	return weight;
}

static size_t count_among(const u32_vec *set, const struct version *side)
{
	return prints_count_among(set, side->prints, side->changed);
}

static double by_lines_taken_back(struct survey *survey G_GNUC_UNUSED, const struct patch *patch,
				  struct edit *edit)
{
	double weight = 0;

	vec_each (piece, &patch->pieces) {
		size_t lines = piece->added.len + piece->removed.len;
		size_t undone = count_among(&piece->added, &edit->old) +
				count_among(&piece->removed, &edit->new);

		if ((double)undone >= WHOLLY * (double)lines)
			weight += piece->weight;
	}
	return weight;
}

/* Negative where the lines arrive, so that a move or a rename comes to nothing. */
static double by_lines_lost(struct survey *survey G_GNUC_UNUSED, const struct patch *patch,
			    struct edit *edit)
{
	double weight = 0;

	vec_each (piece, &patch->pieces) {
		const u32_vec *lines = &piece->removed;

		if (lines->len)
			weight += piece->weight * ((count_among(lines, &edit->old) == lines->len) -
						   (count_among(lines, &edit->new) > 0));
	}
	return weight;
}

/* How a commit's edits compare with the patch's files as a whole. */
struct identity {
	size_t same_blobs; /* Files that go from and to the very same content. */
	size_t same_ids;
	bool does_more; /* It changes other code too. */
};

static void identify_change(struct identity *identity, struct survey *survey,
			    const struct patch *patch, const struct change *change, bool backwards)
{
	struct edit edit = edit_of_change(survey->history, change);
	bool same_blobs = false, same_id = false;
	uint64_t id = 0;

	if (edit_diff(&edit, survey->repo, NULL) == BUGBORN_OK)
		id = backwards ? -edit_id(&edit) : edit_id(&edit);
	vec_each (file, &patch->files) {
		same_blobs |= change->path == file->path &&
			      oid_equal(&edit.old.blob, backwards ? &file->new : &file->old) &&
			      oid_equal(&edit.new.blob, backwards ? &file->old : &file->new);
		same_id |= id && id == file->id;
	}
	identity->same_blobs += same_blobs;
	identity->same_ids += same_blobs || same_id;
	identity->does_more |= !same_blobs && !same_id && !path_is_ancillary(edit.new.path);
	edit_release(&edit);
}

static struct identity identify(struct survey *survey, const struct patch *patch, commit_no number,
				bool backwards)
{
	const struct history_commit *commit = history_commit(survey->history, number);
	struct identity identity = { 0 };

	for (uint32_t i = 0; i < commit->change_count; i++) {
		const struct change *change =
			history_change(survey->history, commit->first_change + i);

		if (u32_set_has(&patch->paths, change->path))
			identify_change(&identity, survey, patch, change, backwards);
		else if (!identity.does_more)
			identity.does_more =
				!path_is_ancillary(history_path(survey->history, change->path));
	}
	return identity;
}

static bool is_all(size_t count, const struct patch *patch)
{
	return count && count >= patch->files.len;
}

/* The verdicts */

static bool is_like(struct sighting *sighting, struct likeness likeness, const struct patch *patch,
		    const struct bar *bar)
{
	if (patch->any_piece)
		likeness = (struct likeness){ likeness.best, likeness.best };
	sighting->is_doubtful = likeness.done < bar->sure || likeness.undone > 0;
	return MIN(likeness.best, likeness.done) >= bar->doubtful &&
	       likeness.undone <= bar->undone && likeness.skipped < PARTLY;
}

static bool touches_paths(const struct history *history, const struct patch *patch,
			  commit_no number)
{
	const struct history_commit *commit = history_commit(history, number);

	for (uint32_t i = 0; i < commit->change_count; i++)
		if (u32_set_has(&patch->paths,
				history_change(history, commit->first_change + i)->path))
			return true;
	return false;
}

/* A commit that is not like the patch may still do its work in another way. */
static enum how near_miss(struct survey *survey, const struct patch *patch, commit_no commit,
			  struct likeness likeness)
{
	const struct history *history = survey->history;
	bool is_namesake =
		has_subject(survey, patch, commit) && touches_paths(history, patch, commit);

	if (is_namesake && likeness.skipped == 0 && has_long_message(history, patch, commit) &&
	    !speaks_of_reverting(history, commit))
		return HOW_CONTENT;
	if (!patch->is_fix)
		return HOW_NONE;
	if (is_namesake)
		return HOW_NAMESAKE;
	if (likeness.skipped == 0 && screen(survey, patch, commit, by_lines_lost, LARGELY))
		return HOW_REWRITE;
	return HOW_NONE;
}

struct sighting sight_copy(struct survey *survey, const struct patch *patch, commit_no commit,
			   bool exactly)
{
	size_t kinship =
		has_subject(survey, patch, commit) + has_time(survey->history, patch, commit);
	struct identity identity = identify(survey, patch, commit, false);
	bool same_id = is_all(identity.same_ids, patch);
	struct sighting sighting = { commit, same_id ? HOW_PATCH_ID : HOW_CONTENT };
	double enough = patch->any_piece ? 0 : PARTLY;
	struct likeness likeness;

	if (is_all(identity.same_blobs, patch))
		return sighting;
	if (!same_id && (exactly || !(kinship || screen(survey, patch, commit, by_words, enough))))
		return (struct sighting){ commit, HOW_NONE };
	likeness = likeness_of(survey, patch, commit, false, kinship > 0);
	if (!is_like(&sighting, likeness, patch, &bars[kinship])) {
		sighting.how = exactly ? HOW_NONE : near_miss(survey, patch, commit, likeness);
		sighting.is_doubtful = true;
	}
	return sighting;
}

static bool restores_lines(const struct patch *patch)
{
	vec_each (piece, &patch->pieces)
		if (piece->removed.len)
			return true;
	return false;
}

struct sighting sight_revert(struct survey *survey, const struct patch *patch, commit_no commit)
{
	bool is_said = speaks_of_reverting(survey->history, commit);
	bool is_named = is_said && has_subject(survey, patch, commit);
	struct identity identity = identify(survey, patch, commit, true);
	bool same_id = is_all(identity.same_ids, patch), is_pure = same_id && !identity.does_more;
	struct sighting sighting = { commit, HOW_NONE, .undoes = true };
	struct likeness likeness;
	bool is_whole;

	/* Lines that are only taken away may have gone to another file. */
	if (!is_said && !is_pure && !restores_lines(patch))
		return sighting;
	if (is_all(identity.same_blobs, patch))
		return (struct sighting){ commit, HOW_PATCH_ID, true, !is_said && !is_pure };
	if (!same_id && !is_named && !screen(survey, patch, commit, by_lines_taken_back, LARGELY))
		return sighting;
	likeness = likeness_of(survey, patch, commit, true, false);
	is_whole = likeness.done >= WHOLLY && likeness.is_placed &&
		   (is_said || likeness.precision >= WHOLLY);

	/* To take back some of a fix breaks it, but to take back some of a bug mends nothing. */
	if (!is_whole &&
	    !(is_named && likeness.done >= LARGELY && (patch->is_fix || !likeness.undone)))
		return sighting;
	sighting.how = same_id ? HOW_PATCH_ID : HOW_CONTENT;
	sighting.is_doubtful = !is_whole || (!is_said && !is_pure);
	return sighting;
}

struct sighting sight_hollow_merge(struct survey *survey, const struct patch *patch,
				   commit_no commit)
{
	bool is_hollow =
		patch->is_fix && likeness_of(survey, patch, commit, false, false).skipped >= WHOLLY;

	return (struct sighting){ commit, is_hollow ? HOW_MERGE : HOW_NONE, true, true };
}

struct sighting sight_claim(struct survey *survey, const struct patch *patch, struct sighting claim)
{
	struct likeness likeness;

	if (is_all(identify(survey, patch, claim.commit, claim.undoes).same_ids, patch))
		return claim;
	likeness = likeness_of(survey, patch, claim.commit, claim.undoes, true);
	claim.is_doubtful |= likeness.undone >= LARGELY;

	/* Git words a revert the same, however little of it is kept. */
	if (claim.undoes && likeness.undone >= WHOLLY)
		claim.how = HOW_NONE;
	return claim;
}
