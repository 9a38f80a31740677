#include "affected/verdict.h"

/* A tree that may or may not have been mended is given even odds of it. */
static const double EVEN_ODDS = 0.5;

static const char *const reason_codes[REASONS] = {
	[REASON_FIXED] = "fixed",
	[REASON_CODE_AS_FIXED] = "lacks-bug",
	[REASON_BUG_REVERTED] = "bug-reverted",
	[REASON_VOUCHED] = "lacks-bug",
	[REASON_WITHIN_RISK] = "within-risk",
	[REASON_HAS_BUG] = "has-bug",
	[REASON_PART_MISSING] = "fix-incomplete",
	[REASON_FIX_REVERTED] = "fix-reverted",
	[REASON_UNREAD] = "unread",
	[REASON_FIX_LOST] = "fix-lost",
	[REASON_FIX_WEAKENED] = "fix-weakened",
	[REASON_COPY_INCOMPLETE] = "fix-incomplete",
	[REASON_FIX_INCOMPLETE] = "fix-incomplete",
	[REASON_CODE_DIFFERS] = "code-differs",
	[REASON_HAS_CODE] = "has-code",
	[REASON_LACKS_CODE] = "lacks-code",
	[REASON_DECLARED_CAUSE] = "has-declared-cause",
	[REASON_FIX_BACKPORTED] = "fix-backported",
	[REASON_MAY_HAVE_BUG] = "may-have-bug",
	[REASON_UNKNOWN] = "unknown",
};

static const char *const how_codes[] = {
	[MATCH_NONE] = NULL,	       [MATCH_ORIGINAL] = "ancestry", [MATCH_NOTE] = "note",
	[MATCH_PATCH_ID] = "patch-id", [MATCH_CONTENT] = "content",   [MATCH_MERGE] = "merge",
};

/* Wording */

struct wording {
	const struct release_evidence *evidence;
	const struct release_facts *facts;
	const struct reach_event *bug; /* NULL if no commit of the best estimate is behind it. */
	const char *path;	       /* For a folder, the file that decides; else NULL. */
	GString *text;
	commit_no cause;
	enum matched_by how;
};

static const char *cite(struct wording *wording, commit_no commit, enum matched_by how)
{
	wording->cause = commit;
	wording->how = how;
	return ref_scan_hash(wording->evidence->scan, commit);
}

/* Such as "has a copy of the fix, 1ee6f5e9fc47 (the same patch)". */
static void say_event(struct wording *wording, const struct reach_event *event, const char *what)
{
	static const char *const grounds[] = { [MATCH_NOTE] = "its message says",
					       [MATCH_PATCH_ID] = "the same patch",
					       [MATCH_CONTENT] = "the same change" };
	const char *hash = cite(wording, event->commit, event->how);

	if (event->how == MATCH_ORIGINAL)
		g_string_append_printf(wording->text, "has %s %.12s", what, hash);
	else if (event->how == MATCH_MERGE)
		g_string_append_printf(wording->text, "merged %s in %.12s, but kept the old code",
				       what, hash);
	else
		g_string_append_printf(wording->text, "has a %s of %s, %.12s (%s)",
				       event->standing == STANDING_HOLDS ? "copy" : "revert", what,
				       hash, grounds[event->how]);
}

static const struct reach *deciding_part(const struct wording *wording)
{
	return wording->evidence->fix_set.parts.at[wording->facts->fix.part];
}

/* The words, and the file that they are about if that is known. */
static void say_in_file(struct wording *wording, const char *words)
{
	g_string_append(wording->text, words);
	if (wording->path)
		g_string_append_printf(wording->text, " in '%s'", wording->path);
}

static void say_fixed(struct wording *wording)
{
	const struct reach_event *event = &wording->facts->fix.event;

	if (event->standing != STANDING_HOLDS)
		say_in_file(wording, wording->evidence->has_no_fix
					     ? "has the code from before the bug"
					     : "has the fixed code");
	else
		say_event(wording, &deciding_part(wording)->events.at[event->arrival],
			  wording->evidence->has_no_fix ? "the bug's revert" : "the fix");
}

static void say_affected(struct wording *wording, enum ruling_reason reason)
{
	const struct reach_event *event = &wording->facts->fix.event;

	if (wording->bug && wording->bug->standing == STANDING_HOLDS)
		say_event(wording, wording->bug, "the bug");
	else
		say_in_file(wording, "has the faulty code");
	if (reason == REASON_FIX_REVERTED && event->commit != NONE) {
		g_string_append(wording->text, ", and ");
		say_event(wording, event, "the fix");
	} else if (reason == REASON_PART_MISSING && deciding_part(wording)->patch->commit != NONE) {
		g_string_append_printf(wording->text, ", and lacks a part of the fix (%.12s)",
				       ref_scan_hash(wording->evidence->scan,
						     deciding_part(wording)->patch->commit));
	} else if (wording->cause != NONE) {
		g_string_append(wording->text, ", and lacks the fix");
	}
}

static void say_lost(struct wording *wording)
{
	const struct reach_event *event = &wording->facts->fix.event;

	if (event->how == MATCH_MERGE) {
		say_event(wording, event, "the fix");
		return;
	}
	if (!wording->path && deciding_part(wording)->patch->places)
		wording->path =
			patch_file_of(deciding_part(wording)->patch, event->place)->edit.new.path;
	say_in_file(wording, "was given the fix, but has code like the faulty code again");
	if (event->commit != NONE)
		g_string_append_printf(wording->text, ", since %.12s",
				       cite(wording, event->commit, event->how));
}

static void say_doubt(struct wording *wording, enum ruling_reason reason)
{
	const struct release_facts *facts = wording->facts;
	GString *text = wording->text;

	if (reason == REASON_FIX_WEAKENED || reason == REASON_COPY_INCOMPLETE)
		g_string_append_printf(text, "has %.12s, which says that it is this fix, but %s",
				       cite(wording, facts->fix.claimed.claim, MATCH_NOTE),
				       reason == REASON_FIX_WEAKENED
					       ? "leaves out a part of what it adds"
					       : "does not bring all of it");
	else if (reason == REASON_DECLARED_CAUSE)
		g_string_append_printf(text, "has %.12s, which the fix names as its cause",
				       cite(wording, facts->declared_cause, MATCH_NONE));
	else if (reason == REASON_FIX_BACKPORTED)
		g_string_append_printf(
			text,
			"lacks the bug's commit, but code like its own was given the fix, in %.12s",
			cite(wording, facts->backport, MATCH_NONE));
	else if (reason == REASON_CODE_DIFFERS && facts->has_history &&
		 facts->fix.event.commit != NONE)
		g_string_append_printf(
			text, "has the bug's commit and lacks the fix, but %.12s rewrote that code",
			cite(wording, facts->fix.event.commit, MATCH_NONE));
	else if (reason == REASON_CODE_DIFFERS)
		say_in_file(wording, "has code that is neither the faulty nor the fixed code");
	else if (reason == REASON_HAS_CODE)
		say_in_file(wording, facts->fix.event.standing == STANDING_OLD_CODE
					     ? "has the very code that the fix changes"
					     : "has code much like the faulty code");
	else
		say_in_file(wording, "cannot be judged: there is code that cannot be read");
}

static void say_reason(struct wording *wording, enum ruling_reason reason)
{
	static const char *const plain[REASONS] = {
		[REASON_VOUCHED] = "is older than the bug, by the word of whoever gave its start",
		[REASON_WITHIN_RISK] =
			"lacks the fix, but is no more likely to have the bug than the risk allows",
		[REASON_FIX_INCOMPLETE] =
			"has a part of the fix, but not all that its commits change",
		[REASON_LACKS_CODE] = "has no history to go by, and the fixed code is not found",
		[REASON_MAY_HAVE_BUG] =
			"lacks the bug's likeliest commit, but the bug may be older",
		[REASON_UNKNOWN] = "lacks the fix, and nothing shows that it is older than the bug",
	};

	if (reason == REASON_VOUCHED && wording->evidence->scan->answer->runs.len)
		g_string_append(wording->text, "is older than the bug, as the test shows");
	else if (plain[reason])
		g_string_append(wording->text, plain[reason]);
	else if (reason == REASON_FIXED || reason == REASON_CODE_AS_FIXED)
		say_fixed(wording);
	else if (reason == REASON_BUG_REVERTED)
		say_event(wording, wording->bug, "the bug");
	else if (reason == REASON_HAS_BUG || reason == REASON_PART_MISSING ||
		 reason == REASON_FIX_REVERTED)
		say_affected(wording, reason);
	else if (reason == REASON_FIX_LOST)
		say_lost(wording);
	else
		say_doubt(wording, reason);
}

/* Verdicts */

static double probability_for(struct ruling ruling, const struct release_facts *facts)
{
	if (ruling.outcome == BUGBORN_CLEARED && ruling.reason != REASON_WITHIN_RISK)
		return 0;
	return facts->probability > 0 && ruling.outcome == BUGBORN_POSSIBLY_AFFECTED &&
			       facts->has_bug
		       ? EVEN_ODDS * facts->probability
		       : facts->probability;
}

static bugborn_verdict verdict_of(const struct release_evidence *evidence,
				  const struct release_facts *facts, commit_no commit,
				  const char *path)
{
	struct wording wording = { evidence,	     facts, bug_event_at(evidence, commit), path,
				   g_string_new(""), NONE };
	struct ruling ruling = rule_on(facts, evidence->risk);
	bool is_fixed = ruling.reason == REASON_FIXED;
	bugborn_verdict verdict = {
		.affected = ruling.outcome == BUGBORN_AFFECTED,
		.doubtful = ruling.outcome == BUGBORN_POSSIBLY_AFFECTED,
		.reason = reason_codes[is_fixed && evidence->has_no_fix
					       ? facts->has_bug ? REASON_BUG_REVERTED
								: REASON_CODE_AS_FIXED
					       : ruling.reason],
		.outcome = ruling.outcome,
		.probability = probability_for(ruling, facts),
		.fixed = (is_fixed && (!evidence->has_no_fix || facts->has_bug)) ||
			 ruling.reason == REASON_BUG_REVERTED,
	};

	say_reason(&wording, ruling.reason);
	verdict.text = answer_keep(evidence->scan->answer, wording.text->str);
	verdict.cause = ref_scan_hash(evidence->scan, wording.cause);
	verdict.how = how_codes[wording.how];
	g_string_free(wording.text, TRUE);
	return verdict;
}

bugborn_verdict verdict_on_ref(const struct release_evidence *evidence, const struct ref *ref)
{
	struct release_facts facts = facts_at(evidence, ref->commit);
	bugborn_verdict verdict = verdict_of(evidence, &facts, ref->commit, NULL);

	verdict.name = ref->name;
	verdict.commit = ref_scan_hash(evidence->scan, ref->commit);
	return verdict;
}

bugborn_verdict verdict_on_folder(const struct release_evidence *evidence, struct folder *folder,
				  commit_no base)
{
	const char *path;
	struct release_facts facts = facts_of_folder(&path, evidence, folder, base);
	bugborn_verdict verdict = verdict_of(evidence, &facts, base, path);

	verdict.name = answer_keep(evidence->scan->answer, folder_path(folder));
	return verdict;
}

bool verdict_shows_fix(const bugborn_verdict *verdict)
{
	static const enum ruling_reason reasons[] = { REASON_UNREAD, REASON_FIX_LOST,
						      REASON_FIX_WEAKENED, REASON_FIX_INCOMPLETE };

	for (size_t i = 0; i < G_N_ELEMENTS(reasons) && !verdict->affected; i++)
		if (strcmp(verdict->reason, reason_codes[reasons[i]]) == 0)
			return true;
	return verdict->fixed;
}

/* Copies and reverts */

static bugborn_copy copy_of(const struct ref_scan *scan, const struct reach *reach,
			    const struct reach_event *event, bool of_fix)
{
	const struct history_commit *commit = history_commit(scan->history, event->commit);
	char *message = git_message(scan->repo->git, &commit->id);
	bugborn_candidate described =
		answer_describe(scan->answer, &commit->id, message, commit->committed);
	bool is_partial = event->claim == event->commit;

	g_free(message);
	return (bugborn_copy){
		described.commit,
		described.subject,
		described.time,
		ref_scan_hash(scan, reach->patch->commit),
		how_codes[is_partial ? MATCH_NOTE : event->how],
		of_fix,
		event->standing >= STANDING_LOST,
		is_partial || event->standing == STANDING_LOST,
	};
}

static bool is_listed(const struct reach *reach, const struct reach_event *event)
{
	commit_no parent = history_first_parent(reach->before->history, event->commit);

	if (event->standing >= STANDING_LOST)
		return reach_at(reach, parent)->standing < STANDING_LOST ||
		       event->standing == STANDING_REVERTED;
	return event_is_arrival(reach, event)
		       ? event->how != MATCH_ORIGINAL
		       : event->commit != NONE && event->claim == event->commit;
}

static void add_copies_of(bugborn_affected *affected, const struct ref_scan *scan,
			  const struct reach *reach, bool of_fix)
{
	VEC(struct reach_event) events = { 0 };

	vec_each (event, &reach->events)
		if (is_listed(reach, event))
			vec_push(&events, *event);
	g_qsort_with_data(events.at, (gint)events.len, sizeof(*events.at), commits_oldest_first,
			  scan->history);
	vec_each (event, &events)
		vec_push(&affected->copies, copy_of(scan, reach, event, of_fix));
	vec_release(&events);
}

void add_copies(bugborn_affected *affected, const struct release_evidence *evidence)
{
	for (size_t i = 0; i < evidence->fix_set.parts.len && !evidence->has_no_fix; i++)
		add_copies_of(affected, evidence->scan, evidence->fix_set.parts.at[i], true);
	vec_each (source, &evidence->bugs.sources)
		if (is_estimated_cause(evidence, source))
			add_copies_of(affected, evidence->scan, source->reach, false);
}
