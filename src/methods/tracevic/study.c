#include "methods/tracevic/study.h"

#include "base/error.h"

static void add_file_starts(start_vec *out, const struct fix_file *file, struct view view)
{
	start_vec anchors = { 0 };

	starts_add_removed(out, file, true);
	for (uint32_t i = 0; i < file->edit.hunk_count && !view.is_fix_only; i++) {
		const struct hunk *hunk = &file->edit.hunks[i];

		if (anchors.len < STUDY_MAX_ANCHORS && !lines_hold_code(file->before, hunk->old) &&
		    lines_hold_code(file->after, hunk->new)) {
			starts_add_anchors(&anchors, file, i);
			anchors.len = MIN(anchors.len, STUDY_MAX_ANCHORS);
			starts_make_distinct(&anchors);
		}
	}
	vec_each (anchor, &anchors)
		vec_push(out, *anchor);
	vec_release(&anchors);
}

/* Keep the steps that the graph will have. Returns whether there are any. */
static bool chain_prune(struct chain *chain, const struct inquiry *inquiry)
{
	size_t kept = 0;

	vec_each (step, &chain->steps) {
		if (chain->is_cut || !inquiry_may_name(inquiry, step->commit))
			continue;
		kept = MIN(kept + 1, STUDY_MAX_DEPTH);
		chain->steps.at[kept - 1] = *step;
	}
	chain->steps.len = kept;
	return kept > 0;
}

static bugborn_status study_trace(struct study *study, bugborn_error *err)
{
	static const struct trace_policy blame = { 0 };
	struct inquiry *inquiry = study->inquiry;
	bool is_short = study->view.is_fix_only || study->view.is_single_revision;
	start_vec starts = { 0 };
	bugborn_status status;
	size_t kept = 0;

	vec_each (file, &inquiry->files)
		add_file_starts(&starts, file, study->view);
	if (!starts.len) /* The bug may be in a comment. */
		vec_each (file, &inquiry->files)
			starts_add_removed(&starts, file, false);
	starts_make_distinct(&starts);
	status = chains_trace(&study->chains, inquiry, &starts,
			      is_short ? &blame : &policy_similar_lines, err);
	vec_each (chain, &study->chains) {
		if (chain->steps.len > STUDY_MAX_DEPTH)
			answer_warn(
				inquiry->answer, "limit", NULL,
				"of a line's changes in '%s' only the newest %d and the oldest were ranked",
				chain->start.file->edit.old.path, STUDY_MAX_DEPTH - 1);
		if (chain_prune(chain, inquiry))
			study->chains.at[kept++] = *chain;
		else
			vec_release(&chain->steps);
	}
	study->chains.len = kept;
	vec_release(&starts);
	return status;
}

struct choice {
	struct shown_line line;
	float interest;
	uint32_t turn; /* Its place in its group. */
};

/* 0 within a group: lines with the same commits, and both removed or both not. */
static int compare_groups(const struct choice *first, const struct choice *second)
{
	const struct chain *a = first->line.chain, *b = second->line.chain;
	int order = ORDER(a->start.kind == START_REMOVED, b->start.kind == START_REMOVED);

	for (size_t i = 0; !order && i < MIN(a->steps.len, b->steps.len); i++)
		order = ORDER(a->steps.at[i].commit, b->steps.at[i].commit);
	return order ? order : ORDER(a->steps.len, b->steps.len);
}

static int by_group(const void *left, const void *right)
{
	const struct choice *a = left, *b = right;
	int order = compare_groups(a, b);

	if (order)
		return order;
	return a->interest != b->interest ? ORDER(b->interest, a->interest)
					  : ORDER(a->line.chain, b->line.chain);
}

static int by_turn(const void *left, const void *right)
{
	const struct choice *a = left, *b = right;

	if (a->turn != b->turn)
		return ORDER(a->turn, b->turn);
	if (a->line.twins != b->line.twins)
		return ORDER(b->line.twins, a->line.twins);
	return ORDER(a->line.chain, b->line.chain);
}

static struct choice choice_of(const struct study *study, const struct chain *chain)
{
	const struct start *start = &chain->start;
	struct choice choice = { { chain } };
	float text[NODE_FEATURES] = { 0 };

	measure_text(text, study, text_line(start->file->edit.old.text, start->line),
		     start->file->language);
	choice.interest = line_is_meaningful(start->file, start->line) + text[NODE_NAMES_REMOVED] +
			  text[NODE_NAMES_TOLD];
	return choice;
}

/* The most telling line of each group, larger groups first; then the second of each. */
static void study_choose(struct study *study)
{
	VEC(struct choice) choices = { 0 };

	vec_each (chain, &study->chains)
		vec_push(&choices, choice_of(study, chain));
	vec_sort(&choices, by_group);
	for (size_t first = 0, end; first < choices.len; first = end) {
		for (end = first;
		     end < choices.len && !compare_groups(&choices.at[end], &choices.at[first]);
		     end++)
			choices.at[end].turn = end - first;
		for (size_t i = first; i < end; i++)
			choices.at[i].line.twins = end - first;
	}
	vec_sort(&choices, by_turn);
	vec_each (choice, &choices) {
		if (study->lines.len < STUDY_MAX_LINES && choice->turn < STUDY_MAX_TWINS)
			vec_push(&study->lines, choice->line);
		else if (!choice->turn)
			answer_warn(
				study->inquiry->answer, "limit", NULL,
				"only the %d commonest histories of the fix's lines were ranked",
				STUDY_MAX_LINES);
	}
	vec_release(&choices);
}

int study_commit(const struct study *study, commit_no commit)
{
	for (size_t i = 0; i < study->commits.len; i++)
		if (study->commits.at[i] == commit)
			return i;
	return NO_COMMIT;
}

static void study_add_commit(struct study *study, commit_no commit)
{
	u32_vec *commits = &study->commits;
	size_t i = commits->len;

	if (study_commit(study, commit) != NO_COMMIT)
		return;
	vec_push(commits, commit);
	for (; i && history_newer(study->inquiry->history, commit, commits->at[i - 1]); i--)
		commits->at[i] = commits->at[i - 1];
	commits->at[i] = commit;
	vec_push(&study->graph.commits, (struct graph_commit){ 0 });
}

static struct revision *study_add_revision(struct study *study, struct revision revision)
{
	vec_push(&study->revisions, g_memdup2(&revision, sizeof(revision)));
	return *vec_last(&study->revisions);
}

struct revision *study_fix_revision(struct study *study, const struct fix_file *file)
{
	vec_each (revision, &study->revisions)
		if ((*revision)->file == file)
			return *revision;
	return study_add_revision(study,
				  (struct revision){ NONE, file, file->language, file->edit });
}

static bugborn_status read_edit(struct edit *out, struct inquiry *inquiry, change_no number,
				bugborn_error *err)
{
	const struct change *change = history_change(inquiry->history, number);
	const char *path = history_path(inquiry->history, change->path);
	struct source source = { .path = NONE };
	bugborn_status status = BUGBORN_OK;

	*out = (struct edit){ { path }, { path, change->blob } };
	if (history_commit(inquiry->history, change->commit)->parent_count)
		status = change_source(&source, inquiry->repo, change, 0, err);
	if (status == BUGBORN_OK && source.path != NONE)
		out->old = (struct version){ history_path(inquiry->history, source.path),
					     source.blob };
	if (status == BUGBORN_OK)
		status = edit_read(out, inquiry->repo, err);
	return status == BUGBORN_OK ? edit_diff(out, inquiry->repo, err) : status;
}

struct revision *study_revision(struct study *study, const struct step *step)
{
	struct revision revision = { step->change };
	bugborn_status status;
	bugborn_error cause;

	vec_each (known, &study->revisions)
		if ((*known)->change == step->change)
			return *known;
	status = read_edit(&revision.edit, study->inquiry, step->change, &cause);
	if (status != BUGBORN_OK) {
		inquiry_warn_unread(study->inquiry, revision.edit.new.path, status, &cause);
		edit_release(&revision.edit);
		return NULL;
	}
	revision.language = language_of_path(revision.edit.new.path);
	return study_add_revision(study, revision);
}

static void study_add_line(struct study *study, const struct shown_line *shown)
{
	struct graph *graph = &study->graph;
	struct graph_line line = { .root = graph->nodes.len, .first_step = graph->steps.len };

	weave_line(study, shown->chain);
	for (size_t i = 0; i < shown->chain->steps.len; i++)
		vec_push(&graph->steps, study_commit(study, shown->chain->steps.at[i].commit));
	line.end = graph->nodes.len;
	line.end_step = graph->steps.len;
	measure_line(line.features, study, shown);
	vec_push(&graph->lines, line);
}

static void study_warn_unparsed(const struct study *study)
{
	for (size_t i = 0; i < study->revisions.len; i++) {
		const struct revision *revision = study->revisions.at[i];

		if (revision->graphs && cpg_file_fell_back(revision->graphs))
			answer_warn(study->inquiry->answer, "unparsed", NULL,
				    "some code of '%s' did not parse, and was read line by line",
				    revision->edit.new.path);
	}
}

bugborn_status study_make(struct study *out, struct inquiry *inquiry, struct view view,
			  bugborn_error *err)
{
	bugborn_status status;

	*out = (struct study){ inquiry, view,
			       .graph.is_vulnerability = inquiry->query->vulnerability };
	status = study_trace(out, err);
	if (status != BUGBORN_OK || !out->chains.len)
		return status;
	measure_fix_words(out);
	study_choose(out);
	vec_each (line, &out->lines)
		for (size_t i = 0; i < line->chain->steps.len; i++)
			study_add_commit(out, line->chain->steps.at[i].commit);
	vec_each (line, &out->lines) {
		if (query_is_canceled(inquiry->query))
			return error_fail(err, BUGBORN_ECANCELED, "stopped");
		study_add_line(out, line);
	}
	measure_commits(out);
	study_warn_unparsed(out);
	return BUGBORN_OK;
}

void study_release(struct study *study)
{
	vec_each (revision, &study->revisions) {
		cpg_file_free((*revision)->graphs);
		if (!(*revision)->file)
			edit_release(&(*revision)->edit);
		g_free(*revision);
	}
	vec_release(&study->words.removed);
	vec_release(&study->words.added);
	vec_release(&study->words.changed);
	vec_release(&study->words.told);
	chains_release(&study->chains);
	vec_release(&study->revisions);
	vec_release(&study->lines);
	vec_release(&study->commits);
	vec_release(&study->origins);
	graph_release(&study->graph);
}
