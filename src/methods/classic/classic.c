/* The variants differ in where they start, what they look through, and which culprits they keep. */
#include "methods/classic/classic.h"

#include "base/error.h"
#include "base/hash.h"
#include "methods/classic/blamed.h"
#include "trace/ignore.h"

struct szz_variant {
	bool with_comments; /* Start from blank and comment lines too. */
	bool with_blocks;   /* And from the block around each added line. */
	unsigned past;	    /* The kinds of change to go on past. */
	enum verdict_rule verdict;
};

enum {
	PAST_COSMETIC = LINE_RESPACED,
	PAST_META = LINE_RESPACED | LINE_MOVED
};

struct options {
	oid_vec ignored;
	size_t max_change_size; /* 0 means no limit. */
};

struct run {
	struct inquiry *inquiry;
	const struct szz_variant *variant;
	const struct options *options;
	u32_vec ignored;
};

/* The variants that know no list of commits take the tail of this table. */
static const struct setting settings[] = {
	{ "ignore-revs-file", "FILE", "also look through the commits listed in FILE" },
	{ "max-change-size", "N",
	  "look through commits of more than N files, and never name them" },
	{ NULL },
};

static bugborn_status read_ignored(oid_vec *out, const char *path, bugborn_error *err)
{
	struct input list;
	bugborn_status status = input_open(&list, path, err);
	size_t bad = status == BUGBORN_OK ? ignore_list_read(out, &list) : 0;

	if (status == BUGBORN_OK)
		status = input_status(&list, err);
	input_release(&list);
	if (status != BUGBORN_OK || !bad)
		return status;
	error_set(err, "line %zu of '%s' is not a full commit hash", bad, path);
	error_hint(err, "give one unabbreviated hash a line; '#' starts a comment");
	return BUGBORN_EINVALID;
}

static void options_close(void *state)
{
	vec_release(&((struct options *)state)->ignored);
	g_free(state);
}

static bugborn_status options_open(void **state, char **identity, const char *const *given,
				   bugborn_error *err)
{
	struct options *options = g_new0(struct options, 1);
	const char *path = settings_get(given, "ignore-revs-file");
	double size = 0;
	bugborn_status status = settings_get_number(&size, given, "max-change-size", 1, 1e9, err);

	if (status == BUGBORN_OK && path)
		status = read_ignored(&options->ignored, path, err);
	if (status != BUGBORN_OK) {
		options_close(options);
		return status;
	}
	options->max_change_size = size;
	if (options->max_change_size || options->ignored.len)
		*identity = g_strdup_printf(
			"max-change-size=%zu ignored=%016" G_GINT64_MODIFIER "x",
			options->max_change_size,
			hash_bytes(options->ignored.at, options->ignored.len * sizeof(struct oid)));
	*state = options;
	return BUGBORN_OK;
}

static bool is_too_large(const struct run *run, commit_no commit)
{
	size_t limit = run->options->max_change_size;
	size_t paths = history_commit(run->inquiry->history, commit)->change_count;

	/* A rename is two paths, and only counting those needs the files read. */
	return limit && paths > limit &&
	       (paths > 2 * limit || commit_size(&run->inquiry->reader, commit).files > limit);
}

static bool looks_through(commit_no commit, void *payload)
{
	const struct run *run = payload;
	bool is_merge = history_commit(run->inquiry->history, commit)->parent_count > 1;

	return ((run->variant->past & LINE_MOVED) && is_merge) ||
	       u32_set_has(&run->ignored, commit) || is_too_large(run, commit);
}

static struct edit reversed(const struct edit *edit, struct reader *reader)
{
	struct edit back = { { edit->new.path, edit->new.blob, text_ref(edit->new.text) },
			     { edit->old.path, edit->old.blob, text_ref(edit->old.text) } };

	edit_diff(&back, reader, NULL); /* With both texts at hand it cannot fail. */
	return back;
}

/* Moving a line within its function is no refactoring: it is how a wrong order is fixed. */
static bool is_only_refactored(struct origin_search *search, const struct start *start)
{
	static const struct origin_rules rules = { PAST_META | LINE_REFACTORED };
	struct definition before, after;
	struct line_origin origin;
	uint32_t line;

	if (edit_line_before(&line, search->edit, start->line))
		return false;
	origin = origin_find(search, start->line, &rules);
	if (origin.kind != LINE_MOVED || origin.edit != search->edit)
		return origin.kind != LINE_NEW;
	if (!outline_definition(&before, start->file->outline, start->line) ||
	    !outline_definition(&after, start->file->fix->after, origin.line))
		return true;
	return !span_equal(before.name, after.name) ||
	       !edit_line_before(&line, search->edit, before.name_line) || line != after.name_line;
}

/* Read backwards, the fix is a commit that added the removed lines, which then have origins. */
static void drop_refactored(start_vec *starts, size_t first, struct inquiry *inquiry,
			    const struct fix_file *file)
{
	struct edit back = reversed(&file->edit, &inquiry->reader);
	struct origin_search search;
	size_t kept = first;

	origin_search_init(&search, &inquiry->reader, &back, NONE);
	vec_each (other, &inquiry->files)
		if (other != file && other->part == file->part &&
		    search.siblings.len < ORIGIN_MAX_SIBLINGS)
			vec_push(&search.siblings, reversed(&other->edit, &inquiry->reader));
	for (size_t i = first; i < starts->len; i++)
		if (!is_only_refactored(&search, &starts->at[i]))
			starts->at[kept++] = starts->at[i];
	starts->len = kept;
	origin_search_release(&search);
	edit_release(&back);
}

static void choose_starts(start_vec *out, struct inquiry *inquiry,
			  const struct szz_variant *variant)
{
	vec_each (file, &inquiry->files) {
		size_t first = out->len;

		starts_add_removed(out, file, !variant->with_comments);
		if ((variant->past & LINE_REFACTORED) && out->len > first)
			drop_refactored(out, first, inquiry, file);
		if (variant->with_blocks)
			starts_add_blocks(out, file);
		if (variant->with_blocks && outline_is_limited(file->before.outline))
			answer_warn(inquiry->answer, "limit", NULL,
				    "part of '%s' is too large to parse", file->edit.old.path);
	}
	starts_make_distinct(out);
	if (!out->len)
		answer_warn(inquiry->answer, "nothing-to-trace",
			    "the default method also answers for fixes that only add lines",
			    "the fix removes no %s", variant->with_comments ? "line" : "code");
}

static bugborn_status rank(const struct szz_variant *variant, const struct options *options,
			   struct inquiry *inquiry, bugborn_error *err)
{
	struct run run = { inquiry, variant, options };
	struct trace_policy policy = { policy_similar_lines.rules, .looks_through = looks_through,
				       .payload = &run };
	start_vec starts = { 0 };
	chain_vec chains = { 0 };
	bugborn_status status;

	policy.rules.wanted = variant->past;
	if (variant->past & LINE_MOVED)
		ignored_commits(&run.ignored, inquiry, &options->ignored);
	choose_starts(&starts, inquiry, variant);
	status = chains_trace(&chains, inquiry, &starts, &policy, err);
	vec_each (chain, &chains)
		if (chain->steps.len && is_too_large(&run, vec_last(&chain->steps)->commit))
			chain->steps.len = 0;
	if (status == BUGBORN_OK)
		propose_blamed(inquiry, &chains, variant->verdict, variant->past == LINE_CHANGED);
	chains_release(&chains);
	vec_release(&starts);
	vec_release(&run.ignored);
	return status;
}

#define VARIANT(name, summary, table, ...)                                              \
	static bugborn_status rank_##name(void *state, struct inquiry *inquiry,         \
					  bugborn_error *err)                           \
	{                                                                               \
		return rank(&(struct szz_variant){ __VA_ARGS__ }, state, inquiry, err); \
	}                                                                               \
	const struct method method_##name = { #name,	    summary,	   table,       \
					      options_open, options_close, rank_##name }

VARIANT(b, "B-SZZ: every commit that git blame gives for the removed lines", NULL,
	.with_comments = true);
VARIANT(ag, "AG-SZZ: b, without comments, blanks and reformatting", settings + 1,
	.past = PAST_COSMETIC);
VARIANT(ma, "MA-SZZ: ag, also through merges, moved code and listed commits", settings,
	.past = PAST_META);
VARIANT(r, "R-SZZ: the newest of ma's commits", settings, .past = PAST_META,
	.verdict = VERDICT_NEWEST);
VARIANT(l, "L-SZZ: the largest of ma's commits", settings, .past = PAST_META,
	.verdict = VERDICT_LARGEST);
VARIANT(ra, "RA-SZZ: ma, without refactorings", settings, .past = PAST_META | LINE_REFACTORED);
VARIANT(v, "V-SZZ: the commits that first wrote the removed lines", NULL, .past = LINE_CHANGED);
VARIANT(a, "A-SZZ: r, with the block around each added line", settings, .with_blocks = true,
	.past = PAST_META, .verdict = VERDICT_NEWEST);
