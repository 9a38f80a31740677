#include "tools/why.h"

#include "base/error.h"
#include "history/text_search.h"
#include "release/first_release.h"
#include "syntax/definition.h"
#include "tools/range_history.h"
#include "tools/tools.h"
#include "tools/view.h"

struct story_teller {
	bugborn_story *story;
	struct inquiry *inquiry;
	size_t top;
	u32_vec commits;	  /* Of the steps. */
	GString *removed, *added; /* The lines of the step that is being made. */
};

static void add_line(GString *out, struct span line)
{
	if (span_trim(line).len)
		view_line(out, span_trim(line));
}

static void add_lines(GString *out, const struct text *text, struct line_range lines)
{
	for (uint32_t line = lines.first; line < lines.end; line++)
		add_line(out, text_line(text, line));
}

/* It takes the lines that were gathered. Returns whether to go on. */
static bool add_step(struct story_teller *teller, commit_no commit, const char *action,
		     const char *path, uint32_t line)
{
	bugborn_answer *notes = teller->inquiry->answer;
	bugborn_step step = { .action = action, .line = line + 1 };

	teller->story->has_more = teller->top && teller->story->steps.len == teller->top;
	if (teller->story->has_more)
		return false;
	step.commit = inquiry_describe(teller->inquiry, commit);
	step.path = answer_keep(notes, path);
	step.removed = answer_keep(notes, teller->removed->str);
	step.added = answer_keep(notes, teller->added->str);
	vec_push(&teller->story->steps, step);
	vec_push(&teller->commits, commit);
	g_string_truncate(teller->removed, 0);
	g_string_truncate(teller->added, 0);
	return true;
}

/* A text */

static bool tell_text_change(const struct text_change *change, void *payload)
{
	struct story_teller *teller = payload;
	const struct text_match *first = NULL;

	if (!change->gain)
		return true;
	vec_each (match, &change->matches) {
		add_line(match->is_removed ? teller->removed : teller->added, span_of(match->code));
		if (!first || (first->is_removed != (change->gain < 0) &&
			       match->is_removed == (change->gain < 0)))
			first = match;
	}
	return !first || add_step(teller, change->commit, change->gain > 0 ? "added" : "removed",
				  first->path, first->line);
}

static void tell_text(struct story_teller *teller, const char *text)
{
	struct inquiry *inquiry = teller->inquiry;
	struct text_search search = { &inquiry->reader, inquiry->query, span_of(text), "",
				      tell_text_change, teller };
	u32_vec commits = past_commits(inquiry->past);

	teller->story->kind = "text";
	text_search_run(&search, &commits);
	if (search.gaps)
		inquiry_warn_gap(inquiry, text,
				 &history_commit(inquiry->history, search.first_gap)->id,
				 search.gap);
	vec_release(&commits);
}

/* A line */

static bool tell_line_step(struct story_teller *teller, const struct step *step)
{
	struct inquiry *inquiry = teller->inquiry;
	struct text *new = step_text(inquiry, step), *old = NULL;

	if (step->line_change != LINE_NEW)
		reader_text(&old, &inquiry->reader,
			    history_path(inquiry->history, step->source.path), &step->source.blob,
			    NULL);
	if (old)
		add_line(teller->removed, text_line(old, step->source_line));
	if (new)
		add_line(teller->added, text_line(new, step->line));
	text_unref(old);
	text_unref(new);
	return add_step(teller, step->commit, step_verb(step), step_path(inquiry, step),
			step->line);
}

static bugborn_status tell_line(struct story_teller *teller, const struct traced_file *file,
				uint32_t line, bugborn_error *err)
{
	start_vec starts = { &(struct start){ file, line, START_CONTEXT, NONE }, 1 };
	chain_vec chains = { 0 };
	bugborn_status status = chains_trace(&chains, teller->inquiry, &starts, &tools_policy, err);

	teller->story->kind = "line";
	vec_each (chain, &chains)
		vec_each (step, &chain->steps)
			if (!step_is_cosmetic(step) && !tell_line_step(teller, step))
				break;
	chains_release(&chains);
	return status;
}

/* A function, or some lines */

static bool tell_range_step(const struct range_step *step, void *payload)
{
	struct story_teller *teller = payload;

	vec_each (hunk, &step->hunks) {
		add_lines(teller->removed, step->edit->old.text, hunk->old);
		add_lines(teller->added, step->edit->new.text, hunk->new);
	}
	return add_step(teller, step->commit, range_len(step->old) ? "changed" : "wrote",
			step->edit->new.path,
			step->hunks.len ? step->hunks.at[0].new.first : step->new.first);
}

static void tell_range(struct story_teller *teller, const struct traced_file *file,
		       struct line_range lines, struct span name)
{
	bool is_shallow = past_has_gap(teller->inquiry->past, GAP_SHALLOW);

	teller->story->kind = name.len ? "function" : "lines";
	if (!range_history(teller->inquiry, file, lines, name, tell_range_step, teller))
		answer_warn(teller->inquiry->answer, is_shallow ? "shallow" : "missing-object",
			    is_shallow ? "run 'git fetch --unshallow', then try again" : NULL,
			    "the history of '%s' is cut, so its earlier steps are unknown",
			    file->path);
}

/* The subject */

/* "12" or "12-20". The range counts from 0, and starts at NONE for a line 0. */
static bool read_lines(struct line_range *out, const char *written)
{
	struct span last = span_of(written), first = span_cut(&last, '-');

	if (!span_is_number(first) || (first.len < strlen(written) && !span_is_number(last)))
		return false;
	out->first = MIN(g_ascii_strtoull(first.at, NULL, 10), NONE) - 1;
	out->end = MIN(g_ascii_strtoull(last.len ? last.at : first.at, NULL, 10), NONE);
	return true;
}

static bugborn_status tell_place(struct story_teller *teller, const struct traced_file *file,
				 const char *place, bugborn_error *err)
{
	struct definition found = { 0 };

	if (text_is_binary(file->text))
		return error_fail(err, BUGBORN_EINVALID, "'%s' is binary", file->path);
	if (!read_lines(&found.lines, place) &&
	    !definition_named(&found, file->text, file->outline, span_of(place))) {
		error_set(err, "'%s' defines no '%s' in %.12s", file->path, place,
			  teller->story->rev);
		error_hint(err, "to find where a name went, give it without a path");
		return BUGBORN_ENOTFOUND;
	}
	if (found.lines.first >= found.lines.end || found.lines.end > file->text->lines)
		return error_fail(err, BUGBORN_ENOTFOUND, "'%s' has no line %s: it has 1 to %u",
				  file->path, place, file->text->lines);
	if (range_len(found.lines) == 1 && !found.name.len)
		return tell_line(teller, file, found.lines.first, err);
	tell_range(teller, file, found.lines, found.name);
	return BUGBORN_OK;
}

/* To search all diffs for a mistyped place, and find nothing, would mislead. */
static bugborn_status refuse_place(const struct story_teller *teller, const char *path,
				   bugborn_error *err)
{
	error_set(err, "there is no file '%s' in %.12s", path, teller->story->rev);
	error_hint(err,
		   "give a path from the repository's root, or --text to search for this text");
	return BUGBORN_ENOTFOUND;
}

static bool looks_like_place(const char *path, const char *place)
{
	return !strchr(path, ' ') && (language_of_path(path) || strchr(path, '/')) &&
	       (g_ascii_isalnum(*place) || *place == '_');
}

static bugborn_status tell_subject(struct story_teller *teller, const char *subject,
				   bugborn_error *err)
{
	const char *start = g_str_has_prefix(subject, "./") ? subject + 2 : subject;
	const char *colon = strchr(start, ':');
	char *path = g_strndup(start, colon ? colon - start : 0);
	struct traced_file file = { 0 };
	bugborn_status status = BUGBORN_OK;

	if (*path)
		status = traced_file_read(&file, &teller->inquiry->reader,
					  inquiry_tip(teller->inquiry), path, err);
	if (status != BUGBORN_OK)
		goto done;
	if (file.text && colon && !oid_is_zero(&file.blob))
		status = tell_place(teller, &file, colon + 1, err);
	else if (colon && looks_like_place(path, colon + 1))
		status = refuse_place(teller, path, err);
	else
		tell_text(teller, subject);
done:
	traced_file_release(&file);
	g_free(path);
	return status;
}

static void add_releases(const struct story_teller *teller)
{
	struct first_releases releases;

	if (!teller->commits.len)
		return;
	first_releases_read(&releases, teller->inquiry->repo, NULL);
	for (size_t i = 0; i < teller->commits.len; i++)
		teller->story->steps.at[i].release =
			answer_keep(teller->inquiry->answer,
				    first_release_of(&releases, teller->commits.at[i]));
	first_releases_release(&releases);
}

static bugborn_status tell(bugborn_story *story, struct inquiry *inquiry, const char *subject,
			   const bugborn_why_options *options, bugborn_error *err)
{
	struct story_teller teller = { story, inquiry, options->top, .removed = g_string_new(""),
				       .added = g_string_new("") };
	const struct oid *rev = &history_commit(inquiry->history, inquiry_tip(inquiry))->id;
	bugborn_status status = BUGBORN_OK;

	story->subject = answer_keep(inquiry->answer, subject);
	story->rev = answer_keep(inquiry->answer, oid_hex(rev).digits);
	if (options->is_text)
		tell_text(&teller, subject);
	else
		status = tell_subject(&teller, subject, err);
	if (status == BUGBORN_OK && query_is_canceled(inquiry->query))
		status = error_fail(err, BUGBORN_ECANCELED, "stopped");
	if (status == BUGBORN_OK)
		add_releases(&teller);
	story->notes = inquiry_take_answer(inquiry);
	g_string_free(teller.removed, TRUE);
	g_string_free(teller.added, TRUE);
	vec_release(&teller.commits);
	return status;
}

bugborn_status bugborn_why(bugborn_story **out, bugborn_repo *repo, const char *subject,
			   const bugborn_why_options *opts, bugborn_error *err)
{
	bugborn_why_options options = opts ? *opts : (bugborn_why_options)BUGBORN_WHY_OPTIONS_INIT;
	bugborn_query query = { .canceled = options.canceled, .payload = options.payload };
	struct inquiry *inquiry;
	bugborn_status status;
	commit_no tip;

	*out = NULL;
	if (!span_trim(span_of(subject)).len || strchr(subject, '\n'))
		return error_fail(err, BUGBORN_EINVALID,
				  "what is asked about must be one line, and not an empty one");
	status = repo_commit(&tip, repo, options.rev ? options.rev : "HEAD", &query, err);
	if (status != BUGBORN_OK)
		return status;
	inquiry = tools_browse(repo, &query, &tip, 1);
	*out = g_new0(bugborn_story, 1);
	status = tell(*out, inquiry, subject, &options, err);
	if (status != BUGBORN_OK)
		g_clear_pointer(out, bugborn_story_free);
	inquiry_free(inquiry);
	return status;
}

void bugborn_story_free(bugborn_story *story)
{
	if (!story)
		return;
	bugborn_answer_free(story->notes);
	vec_release(&story->steps);
	g_free(story);
}

const bugborn_step *bugborn_story_step(const bugborn_story *story, size_t index)
{
	return index < story->steps.len ? &story->steps.at[index] : NULL;
}

const bugborn_warning *bugborn_story_warning(const bugborn_story *story, size_t index)
{
	return bugborn_answer_warning(story->notes, index);
}
