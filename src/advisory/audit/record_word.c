#include "advisory/audit/record_word.h"

#include "advisory/audit/comparison.h"
#include "affected/rule.h"
#include "affected/tags.h"
#include "report/text.h"

/* A version that is later than any. */
#define ENDLESS "999999999"

/* Vouching */

/* The commits at which the record says that the bug came; none if any of its ranges leaves that
 * open. */
static u32_vec stated_starts(const struct claim *claim, const bugborn_auditor *auditor)
{
	bool is_stated = true;
	u32_vec starts = { 0 };

	vec_each (range, &claim->git_ranges) {
		vec_each (event, &range->events) {
			if (event->kind != GIT_INTRODUCED || git_range_is_foreign(range, auditor))
				continue;
			vec_push(&starts,
				 event->commit ? auditor_commit(auditor, event->commit) : NONE);
			is_stated &= *vec_last(&starts) != NONE;
		}
	}
	if (!is_stated)
		vec_release(&starts);
	return starts;
}

/* The commits that have a start, or a release that is firmly claimed, behind them. */
static uint64_t *mark_exposed(const struct finding *finding, const u32_vec *starts,
			      const struct history *history)
{
	uint64_t *exposed = bits_new(history->commits.count);

	vec_each (start, starts)
		bits_add(exposed, *start);
	vec_each (release, &finding->releases.all)
		if (release->tag && release_is_claimed_firmly(release))
			bits_add(exposed, release->commit);
	for (commit_no number = 0; number < history->commits.count; number++) {
		const struct history_commit *commit = history_commit(history, number);

		for (uint32_t i = 0; i < commit->parent_count; i++)
			if (bits_have(exposed, history_parent(history, commit, i)))
				bits_add(exposed, number);
	}
	return exposed;
}

/* How many releases lie before a stated first version. */
static size_t count_before_start(const struct finding *finding)
{
	if (finding->has_other_versions || finding->claim->unreadable)
		return 0;
	vec_each (release, &finding->releases.all)
		if (release->by_version)
			return release->by_version == CLAIMED_FIRMLY
				       ? release - finding->releases.all.at
				       : 0;
	return 0;
}

/* A CVE record's default, "unknown", does not undo its stated start. Doubt about a version does. */
static bool is_in_doubt(const struct release *release, const struct claim *claim)
{
	vec_each (span, &claim->spans)
		if (span_is_unsure_of(span, release->version))
			return true;
	return release->published && release->published->is_doubtful;
}

u32_vec finding_vouched(const struct finding *finding, const bugborn_auditor *auditor)
{
	const struct history *history = auditor->repo->history;
	u32_vec starts = stated_starts(finding->claim, auditor), vouched = { 0 };
	uint64_t *exposed = mark_exposed(finding, &starts, history);
	size_t before = count_before_start(finding);

	vec_each (release, &finding->releases.all) {
		bool is_before = (size_t)(release - finding->releases.all.at) < before &&
				 !is_in_doubt(release, finding->claim);

		if (release->tag && (is_before || starts.len) &&
		    !bits_have(exposed, release->commit))
			vec_push(&vouched, release->commit);
	}
	vec_each (start, &starts) {
		commit_no parent = history_first_parent(history, *start);

		if (parent != NONE && !bits_have(exposed, parent))
			vec_push(&vouched, parent);
	}
	g_free(exposed);
	vec_release(&starts);
	return vouched;
}

/* The record alone */

enum asked_kind {
	ASKED_TAG,
	ASKED_BRANCH,
	ASKED_FOLDER
};

struct asked {
	enum asked_kind kind;
	const char *name;
	commit_no commit; /* For a folder, its base or NONE. */

	const struct release *release; /* The one that it is, or the highest behind it; or NULL. */
	bool has_grown; /* It has commits that this release lacks, or may get some. */
};

static void find_release(struct asked *asked, const struct finding *finding,
			 const struct history *history)
{
	for (size_t i = finding->releases.all.len;
	     asked->commit != NONE && !asked->release && i-- > 0;) {
		const struct release *release = &finding->releases.all.at[i];

		if (release->tag &&
		    (asked->kind == ASKED_TAG
			     ? strcmp(release->tag, asked->name) == 0
			     : commit_descends_from(history, asked->commit, release->commit)))
			asked->release = release;
	}
	asked->has_grown = asked->release &&
			   (asked->kind == ASKED_BRANCH || asked->commit != asked->release->commit);
}

/* How many of the ranges that are not "unaffected" end before the release, and how many do not. */
static void count_ranges(size_t *ended, size_t *others, const struct claim *claim,
			 const char *version)
{
	*ended = *others = 0;
	vec_each (span, &claim->spans)
		if (span->status != STATUS_UNAFFECTED)
			++*(span_ends_before(span, version) ? ended : others);
}

/* What grew from a release may have gained the bug, unless the record clears all later versions. */
static struct release_facts facts_by_record(const struct finding *finding,
					    const struct asked *asked)
{
	const struct release *release = asked->release;
	struct release_facts facts = { .fix = { .claimed.claim = NONE, .event.claim = NONE },
				       .has_history = true,
				       .declared_cause = NONE,
				       NONE,
				       -1 };
	size_t ended, others;

	if (!release)
		return facts;
	count_ranges(&ended, &others, finding->claim, release->version);
	facts.has_bug = asked->kind == ASKED_TAG && release_is_in_record(release, finding->claim) &&
			(release->status == STATUS_AFFECTED || !release->by_version);
	facts.is_vouched =
		release->status == STATUS_UNAFFECTED && !release->by_commit &&
		!finding->has_other_versions &&
		!(asked->has_grown && (others || claim_word_on(finding->claim, ENDLESS).status));
	facts.fix.is_whole = facts.fix.is_begun = facts.is_vouched && ended;
	return facts;
}

static bugborn_verdict with_outcome(bugborn_verdict verdict, bugborn_outcome outcome,
				    const char *text)
{
	return (bugborn_verdict){ verdict.name,
				  verdict.commit,
				  outcome == BUGBORN_AFFECTED,
				  outcome == BUGBORN_POSSIBLY_AFFECTED,
				  "record",
				  text,
				  outcome,
				  -1 };
}

static bugborn_verdict verdict_by_record(const struct finding *finding, const struct asked *asked,
					 bugborn_audit *audit)
{
	struct release_facts facts = facts_by_record(finding, asked);
	struct ruling ruling = rule_on(&facts, -1);
	const char *text = "neither the history nor the record tells";
	bugborn_verdict verdict = { asked->name, asked->kind == ASKED_FOLDER
							 ? NULL
							 : audit_hash(audit, asked->commit) };

	if (asked->release && ruling.outcome == BUGBORN_CLEARED)
		text = audit_say(audit, "the record does not call %s affected",
				 asked->release->version);
	else if (asked->release && release_is_in_record(asked->release, finding->claim))
		text = audit_say(audit, "the record calls %s %s", asked->release->version,
				 asked->release->status == STATUS_UNKNOWN &&
						 asked->release->by_version
					 ? "possibly affected"
					 : "affected");
	verdict = with_outcome(verdict, ruling.outcome, text);
	verdict.fixed = ruling.reason == REASON_FIXED;
	return verdict;
}

/* The record and the history together */

/* What has every commit that is known of the fix may still lack another. */
static bugborn_verdict doubt_fix(bugborn_verdict fixed, const struct finding *finding,
				 const struct release *release, bugborn_audit *audit)
{
	if (release && release_belies_fix(release, finding))
		return with_outcome(fixed, BUGBORN_POSSIBLY_AFFECTED,
				    audit_say(audit, "%s, but the record calls %s affected",
					      fixed.text, release->version));
	if (finding->fix_doubt && (!release || release_is_in_record(release, finding->claim)))
		return with_outcome(fixed, BUGBORN_POSSIBLY_AFFECTED,
				    audit_say(audit, "%s, but %s", fixed.text, finding->fix_doubt));
	return fixed;
}

/* The history's verdict stands, unless the record's is worse and there is reason to heed it. */
static bugborn_verdict heed_record(bugborn_verdict judged, bugborn_verdict recorded,
				   const struct finding *finding, const struct release *release,
				   bugborn_audit *audit)
{
	bool is_heeded = finding->reason || (release && release_is_claimed_firmly(release));

	if (judged.fixed && finding->status != FINDING_CONTRADICTED)
		return doubt_fix(judged, finding, release, audit);
	if (judged.outcome != BUGBORN_CLEARED && release &&
	    !release_is_in_record(release, finding->claim))
		judged.text = audit_say(audit, "%s; but the record leaves out %s", judged.text,
					release->version);
	return is_heeded && recorded.outcome > judged.outcome ? recorded : judged;
}

/* `affected` may be NULL. */
static const bugborn_verdict *verdict_in(const bugborn_affected *affected,
					 const struct asked *asked)
{
	if (!affected)
		return NULL;
	return verdict_named(asked->kind == ASKED_TAG	   ? &affected->tags
			     : asked->kind == ASKED_BRANCH ? &affected->branches
							   : &affected->trees,
			     asked->name);
}

/* A guess at the fix can only turn "possibly affected" into "affected". */
static bugborn_verdict add_estimate(bugborn_verdict recorded, const struct finding *finding,
				    const struct asked *asked, bugborn_audit *audit)
{
	const bugborn_verdict *guessed = verdict_in(finding->estimate, asked);

	if (!guessed || recorded.outcome != BUGBORN_POSSIBLY_AFFECTED)
		return recorded;
	recorded = with_outcome(recorded, MAX(recorded.outcome, guessed->outcome),
				audit_say(audit, "%s; if %.*s is the fix, it %s", recorded.text,
					  SHORT_HASH, finding->offers.at->commit, guessed->text));
	recorded.reason = "guessed-fix";
	return recorded;
}

static void answer(struct finding *finding, struct asked asked, bugborn_audit *audit)
{
	const bugborn_verdict *judged =
		finding->status == FINDING_NO_FIX ? NULL : verdict_in(finding->affected, &asked);
	bugborn_verdict verdict;

	find_release(&asked, finding, audit->auditor->repo->history);
	verdict = verdict_by_record(finding, &asked, audit);
	vec_push(&finding->asked,
		 judged ? heed_record(*judged, verdict, finding, asked.release, audit)
			: add_estimate(verdict, finding, &asked, audit));
}

/* A patch that names the bug clears nothing by that, but it is where a person should look. */
static void answer_folder(struct finding *finding, const struct asked_folder *asked,
			  bugborn_audit *audit)
{
	const char *patch = folder_patch_naming_bug(asked->folder);
	bugborn_verdict *verdict;

	answer(finding, (struct asked){ ASKED_FOLDER, folder_path(asked->folder), asked->base },
	       audit);
	verdict = vec_last(&finding->asked);
	if (patch && verdict->outcome != BUGBORN_CLEARED)
		verdict->text = audit_say(audit, "%s; check '%s', which names the bug",
					  verdict->text, patch);
}

static bool has_tag(const ref_vec *tags, const char *name)
{
	vec_each (tag, tags)
		if (strcmp(tag->name, name) == 0)
			return true;
	return false;
}

void finding_answer(struct finding *finding, bugborn_audit *audit)
{
	bugborn_auditor *auditor = audit->auditor;
	const char *package = auditor_package_name(auditor, finding->package);
	ref_vec tags = { 0 };

	vec_each (tag, &auditor->tags)
		vec_push(&tags, *tag);
	if (package && auditor->asked.len)
		tags_keep_package(&tags, package, &auditor->packages, &auditor->reader);
	vec_each (ref, &auditor->asked)
		if (!ref->is_tag || has_tag(&tags, ref->name))
			answer(finding,
			       (struct asked){ ref->is_tag ? ASKED_TAG : ASKED_BRANCH, ref->name,
					       ref->commit },
			       audit);
	vec_each (asked, &auditor->request.folders)
		answer_folder(finding, asked, audit);
	vec_release(&tags);
}
