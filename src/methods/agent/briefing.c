#include "methods/agent/briefing.h"

#include <math.h>

#include "methods/agent/material.h"

/* In tokens. Each is cut down to its share of a small context. */
enum {
	FIX_TOKENS = 1200, /* Only surroundings are left out for this, never the fix's changes. */
	LEAST_FILE_TOKENS = 160,
	ASIDE_TOKENS = 300,
	EARLIER_FORMS_TOKENS = 300,
	MESSAGE_TOKENS = 250,
	REPORT_TOKENS = 3000,
	DEFINITION_TOKENS = 300,
	BUG_EXCERPT_TOKENS = 1400,
	VULNERABILITY_EXCERPT_TOKENS = 2700,
	GLIMPSE_TOKENS = 90, /* Of the diff of a candidate that does not lead. */
};

/* The leading candidates, whose messages and diffs are quoted. */
enum {
	LEAST_LEADERS = 3,
	MAX_LEADERS = 6,
	MAX_OLD_WRITERS = 2, /* For a vulnerability, also so many that first wrote its lines. */
	MAX_REASONS = 2,
};

static const double LEADER_PROBABILITY = 0.02;

/* Kinds of evidence that move a ranking, but tell a reader of code nothing. */
static const char noise[] =
	"added-name removed-name shares-rare-word changed-file changed-nearby recent";

static void append_head(GString *out, struct span text, size_t tokens)
{
	struct span head = span_trim(tokens_head(text, tokens));

	if (head.len)
		g_string_append_printf(out, "%.*s%s\n", SPAN_ARGS(head),
				       head.len < span_trim(text).len ? " [...]" : "");
}

/* Quote the text, if there is any, after an introduction, and empty it. */
static void quote(struct prompt *out, const char *introduction, const char *tag, GString *text)
{
	if (text->len && introduction)
		prompt_say(out, "%s", introduction);
	if (text->len)
		prompt_quote(out, tag, text->str);
	g_string_truncate(text, 0);
}

/* The bug */

/* However long the fix is, the candidates keep their room. Returns whether code was cut. */
static bool quote_files(struct prompt *out, const struct material *material, size_t room)
{
	GString *diff = g_string_new(""), *head = g_string_new("");
	size_t spare = room - MIN(room, material->files.len * LEAST_FILE_TOKENS);
	bool is_cut = false;

	vec_each (shown, &material->files) {
		size_t tokens =
			MIN(LEAST_FILE_TOKENS + spare, shown->is_aside ? ASIDE_TOKENS : SIZE_MAX);
		size_t wanted;

		view_fix_file(g_string_truncate(diff, 0), material, shown);
		wanted = tokens_in(span_of(diff->str));
		is_cut |= wanted > tokens && !shown->is_aside;
		spare = spare + LEAST_FILE_TOKENS - MIN(wanted, tokens);
		append_head(head, span_of(diff->str), tokens);
		quote(out, NULL, "diff", head);
	}
	if (material->files_left_out)
		prompt_say(out, "Files that are left out: %zu.", material->files_left_out);
	g_string_free(head, TRUE);
	g_string_free(diff, TRUE);
	return is_cut;
}

static void quote_fix(struct prompt *out, bool *is_cut, const struct material *material,
		      size_t room)
{
	GString *forms = g_string_new("");

	prompt_say(out, "This is the fix. Before each | are the line's number before the fix, and "
			"the commits that changed it, from the last to the one that seems to have "
			"written it. Their letters are listed below; a dot is another commit.");
	prompt_quote(out, "message", material->inquiry->message);
	*is_cut |= quote_files(out, material, room / 2);
	view_earlier_forms(forms, material, MIN(EARLIER_FORMS_TOKENS, room / 16));
	quote(out, "Those lines as earlier commits left them:", "earlier", forms);
	view_definitions(forms, material, MIN(DEFINITION_TOKENS, room / 24));
	quote(out, "What the fix uses is defined so:", "definitions", forms);
	view_origins(forms, material);
	quote(out,
	      "Names in the message, and the commits that brought them into the code:", "origins",
	      forms);
	g_string_free(forms, TRUE);
}

/* The candidates */

/* The margin of the fix's diff has told already what a commit did to the lines there. */
static bool is_news(const struct material *material, const bugborn_evidence *evidence)
{
	if (span_is_among(span_of(evidence->kind), noise) || strstr(evidence->text, "`#include") ||
	    strstr(evidence->text, "`import "))
		return false;
	if (!evidence->path || !evidence->line || g_str_has_prefix(evidence->kind, "deleted-"))
		return true;
	return !path_is_ancillary(evidence->path) &&
	       !material_shows(material, evidence->path, evidence->line - 1);
}

static void view_reasons(GString *out, const struct material *material,
			 const struct answer_candidate *candidate, size_t limit)
{
	size_t told = 0;

	vec_each (evidence, &candidate->evidence) {
		if (!is_news(material, evidence) || told++ >= limit)
			continue;
		g_string_append_printf(out, "  %s", evidence->text);
		if (evidence->path && evidence->line)
			g_string_append_printf(out, " (now %s:%u)", evidence->path, evidence->line);
		g_string_append_c(out, '\n');
	}
}

/* A third of the tokens may go to its message. */
static void view_leader(GString *out, const struct material *material, commit_no commit,
			size_t tokens)
{
	char *message = view_message(material->inquiry, commit);
	struct span body = span_of(message);
	size_t start = out->len;

	span_cut(&body, '\n');
	append_head(out, span_trim(body), MIN(tokens / 3, MESSAGE_TOKENS));
	tokens -= MIN(tokens, tokens_in(span_of(out->str + start)));
	view_excerpt(out, material, commit, tokens);
	g_string_append_c(out, '\n');
	g_free(message);
}

/* NULL for a commit that only the chains brought. */
static const struct answer_candidate *candidate_at(const struct material *material, size_t index)
{
	const bugborn_answer *answer = material->inquiry->answer;

	return index < MIN(answer->candidates.len, BRIEFING_CANDIDATES)
		       ? &answer->candidates.at[index]
		       : NULL;
}

static bool wrote_central_line(const struct material *material, commit_no commit)
{
	vec_each (chain, &material->chains)
		if (chain->start.hunk != NONE && chain->start.kind < START_SIGNATURE &&
		    chain_culprit(chain, material->inquiry) == commit)
			return true;
	return false;
}

/* Each commit's claim on the tokens: flatter than the probabilities. Returns their sum. */
static double weigh_claims(double *out, const struct material *material)
{
	size_t old_writers = material->inquiry->is_vulnerability ? MAX_OLD_WRITERS : 0;
	double sum = 0;

	for (size_t i = 0; i < material->commits.len; i++) {
		const struct answer_candidate *candidate = candidate_at(material, i);
		double probability = candidate ? candidate->public.probability : 0;
		bool leads =
			i < LEAST_LEADERS || (i < MAX_LEADERS && probability >= LEADER_PROBABILITY);

		if (!leads && old_writers &&
		    wrote_central_line(material, material->commits.at[i])) {
			leads = true;
			old_writers--;
		}
		out[i] = leads ? cbrt(MAX(probability, LEADER_PROBABILITY)) : 0;
		sum += out[i];
	}
	return sum;
}

/* How long before the fix it came, and the first release that had it, if one came before the fix.
 */
static void view_age(GString *out, const struct material *material, commit_no commit)
{
	const struct inquiry *inquiry = material->inquiry;
	const char *release = first_release_of(&material->releases, commit);
	int64_t days = (history_commit(inquiry->history, inquiry_tip(inquiry))->clock -
			history_commit(inquiry->history, commit)->clock) /
		       86400;

	if (days < 2 * 365)
		g_string_append_printf(out, "%d days old", (int)MAX(days, 0));
	else
		g_string_append_printf(out, "%d years old", (int)(days / 365));
	if (release)
		g_string_append_printf(out, ", first in %s", release);
}

/* With `tokens` it leads. Otherwise it may have a `glimpse` of its diff. */
static void view_candidate(GString *out, const struct material *material, size_t index,
			   size_t tokens, size_t glimpse)
{
	const struct answer_candidate *candidate = candidate_at(material, index);
	commit_no commit = material->commits.at[index];

	g_string_append_printf(out, "%c = ", material_letter(material, commit));
	view_commit(out, material->inquiry, commit);
	g_string_append(out, " (");
	if (candidate)
		g_string_append_printf(out, "%.0f%%, ", 100 * candidate->public.probability);
	view_age(out, material, commit);
	g_string_append(out, ")\n");
	if (candidate || tokens)
		view_repeats(out, material, commit);
	if (candidate)
		view_reasons(out, material, candidate, tokens ? MAX_REASONS : 1);
	if (tokens)
		view_leader(out, material, commit, tokens);
	else if (candidate)
		view_excerpt(out, material, commit, glimpse);
}

static void quote_candidates(struct prompt *out, const struct material *material, size_t room)
{
	size_t tokens = material->inquiry->is_vulnerability ? VULNERABILITY_EXCERPT_TOKENS
							    : BUG_EXCERPT_TOKENS;
	double *claims = g_new(double, material->commits.len);
	double sum = weigh_claims(claims, material);
	GString *list = g_string_new("");

	tokens = MIN(tokens, room / 4);
	for (size_t i = 0; i < material->commits.len; i++)
		view_candidate(list, material, i, (size_t)((double)tokens * claims[i] / sum),
			       MIN(GLIMPSE_TOKENS, room / 64));
	quote(out,
	      "A ranker that cannot read code suggests these commits. The right one is usually "
	      "among them, but need not be. Most come with parts of their own diffs. Their ages are those at the fix.",
	      "candidates", list);
	g_string_free(list, TRUE);
	g_free(claims);
}

static void quote_report(struct prompt *out, const struct material *material)
{
	GString *report = g_string_new("");

	if (material->report)
		append_head(report, span_of(material->report), REPORT_TOKENS);
	quote(out, "This is the report of the bug.", "report", report);
	g_string_free(report, TRUE);
}

bugborn_status briefing_write(struct prompt *out, bool *is_cut, struct inquiry *inquiry,
			      size_t room, bool with_releases, bugborn_error *err)
{
	size_t max_files = MAX(1, room / 2 / LEAST_FILE_TOKENS);
	struct material material;
	bugborn_status status =
		material_gather(&material, inquiry, MIN(FIX_TOKENS, room / 4), max_files, err);

	if (with_releases)
		first_releases_read(&material.releases, inquiry->repo, inquiry->past);
	if (status == BUGBORN_OK) {
		quote_report(out, &material);
		if (material.files.len)
			quote_fix(out, is_cut, &material, room);
		else
			prompt_say(out,
				   "There is no fix yet. The tools show code that has the bug.");
		quote_candidates(out, &material, room);
		*is_cut |= material.files.len == max_files && material.files_left_out;
	}
	material_release(&material);
	return status;
}
