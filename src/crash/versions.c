#include "crash/versions.h"

#include "crash/crash.h"
#include "git/tree.h"
#include "release/first_release.h"
#include "release/version.h"

enum {
	MAX_OFFERS = 4,
	MAX_PROSE = 16 << 10,
	MAX_TAGS_TRIED = 100, /* The newest. */
};

struct version_search {
	struct inquiry *inquiry;
	version_tag_vec tags;
	bool has_tags; /* They are read when they are first needed. */
};

static const version_tag_vec *tags_of(struct version_search *search)
{
	if (!search->has_tags)
		version_tags_read(&search->tags, search->inquiry->repo->git);
	search->has_tags = true;
	return &search->tags;
}

/* In prose */

/* Within a clause, each cue says what the versions after it do, and the first also those before. */
#define BAD_CUE                                                                                    \
	"(?:not|n't|no longer|stopped) work\\w*|broke\\w*|break\\w*|fail\\w*|crash\\w*|since|bad|" \
	"regress\\w*|upgrad\\w* to|updat\\w* to|(?<=\\d )to"
#define GOOD_CUE "work(?:s|ed|ing)|fine|good|pass(?:es|ed)|downgrad\\w*|(?:upgrad|updat)\\w* from"
#define NAME \
	"(?<![\\w.])(?:v?\\d++(?:\\.\\d++)++(?:-?(?:rc|a|b|beta|alpha)\\d++)?|[0-9a-f]{7,64})(?![\\w-])"

/* The tag that a version stands for, or a commit's hash as it was given; NULL for neither. */
static const char *resolve(struct oid *out, struct version_search *search, const char *name)
{
	if (!strchr(name, '.'))
		return git_resolve_hash(out, search->inquiry->repo->git, name, NULL) == BUGBORN_OK
			       ? name
			       : NULL;
	vec_each (tag, tags_of(search)) {
		if (version_compare_bare(tag->name, name) == 0) {
			*out = tag->commit;
			return tag->name;
		}
	}
	return NULL;
}

/* A bound that the query has already is no news. */
static bool offer_bound(struct version_search *search, const char *written, bool is_good)
{
	struct inquiry *inquiry = search->inquiry;
	struct oid id;
	const char *name = is_good && inquiry->good ? NULL : resolve(&id, search, written);
	char *hint;

	if (!name || oid_equal(&id, &history_commit(inquiry->history, inquiry_tip(inquiry))->id))
		return false;
	hint = g_strdup_printf("if that is so, add --%s %s", is_good ? "good" : "bad", name);
	answer_warn(inquiry->answer, "named-bound", hint, "the report seems to say that %s %s",
		    name, is_good ? "works" : "fails");
	g_free(hint);
	return true;
}

static bool has_group(const GMatchInfo *match, const char *group)
{
	int start = -1;

	return g_match_info_fetch_named_pos(match, group, &start, NULL) && start >= 0;
}

/* Returns how many bounds it offered. */
static int read_clause(struct version_search *search, const char *clause, const GRegex *cue,
		       const GRegex *cue_or_name)
{
	GMatchInfo *match;
	bool has_cue = g_regex_match(cue, clause, 0, &match);
	bool is_good = has_cue && has_group(match, "good");
	int offers = 0;

	g_match_info_free(match);
	if (!has_cue)
		return 0;
	for (g_regex_match(cue_or_name, clause, 0, &match);
	     g_match_info_matches(match) && offers < MAX_OFFERS; g_match_info_next(match, NULL)) {
		char *found = g_match_info_fetch(match, 0);

		if (has_group(match, "name"))
			offers += offer_bound(search, found, is_good);
		else
			is_good = has_group(match, "good");
		g_free(found);
	}
	g_match_info_free(match);
	return offers;
}

#define CUE "\\b(?:" BAD_CUE "|(?<good>" GOOD_CUE "))\\b"

static void offer_named_bounds(struct version_search *search)
{
	GRegexCompileFlags flags = G_REGEX_RAW | G_REGEX_CASELESS;
	GRegex *cue = g_regex_new(CUE, flags, 0, NULL);
	GRegex *cue_or_name = g_regex_new(CUE "|(?<name>" NAME ")", flags, 0, NULL);
	char *prose = g_strndup(search->inquiry->crash->reported.prose->str, MAX_PROSE);
	char **clauses = g_regex_split_simple("[.,;!?]\\s|\\n| but | and now ", prose, flags, 0);
	int offers = 0;

	for (char **clause = clauses; *clause && offers < MAX_OFFERS; clause++)
		offers += read_clause(search, *clause, cue, cue_or_name);
	g_strfreev(clauses);
	g_free(prose);
	g_regex_unref(cue_or_name);
	g_regex_unref(cue);
}

/* By the frames' lines */

static const struct reported_frame *reported_of(const struct crash *crash,
						const struct crash_frame *frame)
{
	const struct reported_frame *reported = &crash->reported.frames.at[frame->reported];

	return reported->line && *reported->function ? reported : NULL;
}

static bool lies_at_its_line(const struct traced_file *file, const struct reported_frame *reported)
{
	struct frame_site site = frame_locate(file, reported, span_of(""));

	return site.fit == FIT_EXACT && site.line + 1 == reported->line;
}

/* A release that cannot be read is only an offer that is not made, so it earns no warning. */
static bool fits_in_tree(struct inquiry *inquiry, const struct crash_frame *frame,
			 const struct oid *tree)
{
	struct edit_side side = { inquiry->files.at[frame->file].before.path };
	struct reader reader = { inquiry->repo };
	bool fits = false;

	if (tree_find(&side.blob, inquiry->repo->git, tree, side.path, ENTRY_FILE, NULL) ==
		    BUGBORN_OK &&
	    reader_text(&side.text, &reader, side.path, &side.blob, NULL) == BUGBORN_OK) {
		struct traced_file file = traced_file_of(inquiry->repo, NONE, &side);

		fits = lies_at_its_line(&file, reported_of(inquiry->crash, frame));
		traced_file_release(&file);
		text_unref(side.text);
	}
	reader_release(&reader);
	return fits;
}

static bool all_fit_in_tree(struct inquiry *inquiry, const struct oid *tree)
{
	vec_each (frame, &inquiry->crash->frames)
		if (reported_of(inquiry->crash, frame) && !fits_in_tree(inquiry, frame, tree))
			return false;
	return true;
}

static const char *fitting_tag(struct version_search *search)
{
	const version_tag_vec *tags = tags_of(search);

	for (size_t i = tags->len; i-- && tags->len - i <= MAX_TAGS_TRIED;)
		if (all_fit_in_tree(search->inquiry, &tags->at[i].tree))
			return tags->at[i].name;
	return NULL;
}

/* A few frames always miss, through inlining and macros. */
static void offer_fitting_version(struct version_search *search)
{
	struct inquiry *inquiry = search->inquiry;
	int lines = 0, misses = 0;
	const char *tag;
	char *hint;

	vec_each (frame, &inquiry->crash->frames) {
		const struct reported_frame *reported = reported_of(inquiry->crash, frame);

		lines += reported != NULL;
		misses += reported && frame->site.fit > FIT_LINE &&
			  !lies_at_its_line(&inquiry->files.at[frame->file].before, reported);
	}
	if (!misses || 2 * misses < lines)
		return;
	tag = fitting_tag(search);
	hint = tag ? g_strdup_printf("they fit %s; if the report is from there, add --bad %s", tag,
				     tag)
		   : g_strdup("give the version that the report is from with --bad");
	answer_warn(inquiry->answer, "other-version", hint,
		    "%d of the report's %d line numbers do not fit %.12s", misses, lines,
		    inquiry->answer->bad.commit);
	g_free(hint);
}

void crash_offer_versions(struct inquiry *inquiry)
{
	struct version_search search = { inquiry };

	offer_named_bounds(&search);
	offer_fitting_version(&search);
	version_tags_release(&search.tags);
}
