#include "methods/suspect/made_crash.h"

#include "crash/crash.h"
#include "diff/words.h"
#include "history/diff_words.h"
#include "syntax/heading.h"
#include "trace/start.h"

enum {
	MAX_FUNCTIONS = 3,
	LEAST_GOOD_DISTANCE = 40, /* In first parents. Each further choice doubles it. */
	GOOD_DISTANCES = 7,
};

static void add_frames(GString *report, int *count, const struct fix_file *file,
		       enum report_style style)
{
	uint32_t last = NONE;

	for (uint32_t i = 0; i < file->edit.hunk_count && *count < MAX_FUNCTIONS; i++) {
		const struct hunk *hunk = &file->edit.hunks[i];
		struct definition around;

		if (!hunk_definition(&around, file, hunk) || !around.is_function ||
		    !around.name.len || around.name_line == last)
			continue;
		last = around.name_line;
		g_string_append_printf(report, "#%d 0x0 in %.*s %s", (*count)++,
				       SPAN_ARGS(around.name), file->before.path);
		if (style == REPORT_LINES)
			g_string_append_printf(report, ":%u", hunk->old.first + 1);
		g_string_append_c(report, '\n');
	}
}

/* The longest name in the lines that the other side of the hunk lacks, if it beats `best`. */
static struct span longest_own_name(struct span best, struct span lines, struct span other)
{
	for (struct span rest = lines, word; word_next(&word, &rest);)
		if (word.len > best.len && word_looks_like_code(word, word) &&
		    !identifier_find(other, word))
			best = word;
	return best;
}

static void add_error(GString *report, const struct edit *edit)
{
	struct span name = { 0 };

	for (uint32_t i = 0; i < edit->hunk_count; i++) {
		struct span old = text_lines(edit->old.text, edit->hunks[i].old);
		struct span new = text_lines(edit->new.text, edit->hunks[i].new);

		name = longest_own_name(longest_own_name(name, old, new), new, old);
	}
	if (name.len)
		g_string_printf(report, "Error: '%.*s'\n", SPAN_ARGS(name));
}

/* Of the names in the lines that the fix changes, find the longest that the cause took away. */
struct loss_search {
	const struct inquiry *fix;
	struct span name;
};

static void look_for_loss(struct loss_search *search, const struct diff_words *cause,
			  struct span lines)
{
	for (struct span word; word_next(&word, &lines);)
		if (word.len > search->name.len && word_looks_like_code(word, word) &&
		    (diff_words_use(cause, word_hash(word)) & USE_WHOLE) == USE_REMOVED)
			search->name = word;
}

static bool compare_with_cause(const struct diff_words *cause, void *payload)
{
	struct loss_search *search = payload;

	vec_each (file, &search->fix->files) {
		const struct edit *edit = &file->edit;

		for (uint32_t i = 0; i < edit->hunk_count && file->role == PATH_CODE; i++) {
			look_for_loss(search, cause,
				      text_lines(edit->old.text, edit->hunks[i].old));
			look_for_loss(search, cause,
				      text_lines(edit->new.text, edit->hunks[i].new));
		}
	}
	return true;
}

/* Where the bug is such a loss, a user would be told that the name is missing. */
static void add_missing_name(GString *report, const struct inquiry *fix, const u32_vec *labels)
{
	struct loss_search search = { fix };

	diff_words_read(fix->repo, labels, NULL, compare_with_cause, &search);
	if (search.name.len)
		g_string_printf(report, "Error: '%.*s' is not defined\n", SPAN_ARGS(search.name));
}

/* A fix that changes no function is told by its words. */
static char *report_of(const struct inquiry *fix, enum report_style style, const u32_vec *labels)
{
	GString *report = g_string_new("");
	int count = 0;

	if (style == REPORT_ERROR || style == REPORT_SUBJECT)
		add_missing_name(report, fix, labels);
	vec_each (file, &fix->files) {
		if (file->role != PATH_CODE || file->part != fix->files.at[0].part)
			continue;
		if (style <= REPORT_LINES)
			add_frames(report, &count, file, style);
		else if (style == REPORT_ERROR && !report->len)
			add_error(report, &file->edit);
	}
	if (!report->len)
		g_string_printf(report, "bug: %.*s\n",
				(int)strcspn(fix->message, style == REPORT_SUBJECT ? "\n" : ""),
				fix->message);
	return g_string_free(report, FALSE);
}

static u32_vec resolve_labels(const struct inquiry *fix, const char *const *inducing)
{
	u32_vec labels = { 0 };
	struct oid id;

	for (; inducing && *inducing; inducing++)
		if (git_resolve(&id, fix->repo->git, *inducing, NULL) == BUGBORN_OK &&
		    past_has(fix->past, history_find_commit(fix->history, &id)))
			vec_push(&labels, history_find_commit(fix->history, &id));
	return labels;
}

static bool lacks_labels(const struct inquiry *fix, commit_no commit, const u32_vec *labels)
{
	vec_each (label, labels)
		if (commit_descends_from(fix->history, commit, *label))
			return false;
	return true;
}

/* The fix's hash draws one of the distances that reach past the bug, or none. May return NONE. */
static commit_no draw_good(const struct inquiry *fix, const u32_vec *labels)
{
	commit_no commit = inquiry_tip(fix), choices[GOOD_DISTANCES + 1] = { NONE };
	size_t count = 1;

	for (int walked = 0, choice = 0; choice < GOOD_DISTANCES; choice++) {
		for (; walked < LEAST_GOOD_DISTANCE << choice; walked++)
			commit = history_first_parent(fix->history, commit);
		if (commit != NONE && (count > 1 || lacks_labels(fix, commit, labels)))
			choices[count++] = commit;
	}
	return choices[fix->parts.at[0].id.bytes[1] % count];
}

bugborn_status made_crash_open(struct made_crash *out, const struct inquiry *fix,
			       enum report_style style, const char *const *inducing,
			       bugborn_error *err)
{
	const bugborn_query *asked = fix->query;
	bugborn_query query = BUGBORN_QUERY_INIT;
	u32_vec labels = resolve_labels(fix, inducing);
	commit_no good = labels.len && style > REPORT_LINES ? draw_good(fix, &labels) : NONE;
	bugborn_status status;

	*out = (struct made_crash){ NULL, report_of(fix, style, &labels),
				    oid_hex(&history_commit(fix->history, inquiry_tip(fix))->id) };
	vec_release(&labels);
	query.report = out->report;
	query.bad = out->bad.digits;
	query.good = asked->good;
	if (good != NONE) {
		out->good = oid_hex(&history_commit(fix->history, good)->id);
		out->goods[0] = out->good.digits;
		query.good = out->goods;
	}
	query.exclude = asked->exclude;
	query.before = asked->before;
	query.top = asked->top;
	query.canceled = asked->canceled;
	query.payload = asked->payload;
	status = inquiry_open(&out->inquiry, fix->repo, &query, fix->answer->method, err);
	if (status == BUGBORN_OK)
		out->inquiry->crash->is_made = true;
	return status;
}

void made_crash_release(struct made_crash *made)
{
	inquiry_free(made->inquiry);
	g_free(made->report);
}
