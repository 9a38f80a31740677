#include "advisory/audit/refs_asked.h"

#include "advisory/audit/comparison.h"
#include "affected/tags.h"

/* The highest release that a ref is, or that a branch grew from. */
static const struct release *release_of(const struct finding *finding, const struct ref *ref,
					const struct history *history)
{
	for (size_t i = finding->releases.all.len; i-- > 0;) {
		const struct release *release = &finding->releases.all.at[i];

		if (release->tag &&
		    (ref->is_tag ? strcmp(release->tag, ref->name) == 0
				 : commit_descends_from(history, ref->commit, release->commit)))
			return release;
	}
	return NULL;
}

/* A branch may have gained the bug since, unless its release was past every range. */
static bool is_past_all(const struct claim *claim, const struct release *release)
{
	vec_each (span, &claim->spans)
		if (span->is_affected &&
		    (!span->end || scheme_compare(claim->scheme, release->version, span->end) < 0))
			return false;
	return true;
}

/* Of a release that the record does not call affected: does it vouch for that, or for the branch?
 */
static bool record_clears(const struct claim *claim, const struct release *release, bool is_tag)
{
	const struct version_span *span = claim_span_of(claim, release->version);

	if (claim->is_partial && !(span && (is_tag || !span->end)))
		return false;
	return claim->spans.len && (is_tag || is_past_all(claim, release));
}

/* Where the history cannot tell, the record's own ranges do. */
static void go_by_record(bugborn_verdict *verdict, const struct finding *finding,
			 const struct ref *ref, bugborn_audit *audit)
{
	const struct release *release = release_of(finding, ref, audit->auditor->repo->history);
	const struct claim *claim = finding->claim;

	if (!release)
		return;
	if (release_is_in_record(release, claim)) {
		verdict->outcome = ref->is_tag ? BUGBORN_AFFECTED : BUGBORN_POSSIBLY_AFFECTED;
		verdict->text = audit_say(audit, "the record calls %s affected", release->version);
	} else if (!finding->has_other_versions && record_clears(claim, release, ref->is_tag)) {
		verdict->outcome = BUGBORN_CLEARED;
		verdict->fixed = claim_has_affected_span(claim) && is_past_all(claim, release);
		verdict->text =
			audit_say(audit, "the record does not call %s affected", release->version);
	}
}

static bugborn_verdict unjudged(const char *name, const char *commit)
{
	return (bugborn_verdict){ name,
				  commit,
				  .reason = "record",
				  "neither the history nor the record tells",
				  BUGBORN_POSSIBLY_AFFECTED,
				  .probability = -1 };
}

/* What has every commit that is known of the fix may still lack another. */
static bugborn_verdict doubt_fix(bugborn_verdict verdict, const struct finding *finding,
				 const struct release *release, bugborn_audit *audit)
{
	if (release_belies_fix(release, finding))
		verdict.text = audit_say(audit, "%s, but the record calls %s affected",
					 verdict.text, release->version);
	else if (finding->fix_doubt && release_is_in_record(release, finding->claim))
		verdict.text = audit_say(audit, "%s, but %s", verdict.text, finding->fix_doubt);
	else
		return verdict;
	verdict.reason = "record";
	verdict.outcome = BUGBORN_POSSIBLY_AFFECTED;
	verdict.probability = -1;
	verdict.fixed = false;
	return verdict;
}

/* The history's verdict stands, unless the record's is worse and there is reason to heed it. */
static bugborn_verdict asked_verdict(const struct finding *finding, const struct ref *ref,
				     bugborn_audit *audit)
{
	const struct history *history = audit->auditor->repo->history;
	const bugborn_affected *affected = finding->affected;
	const bugborn_verdict *judged =
		affected ? verdict_named(ref->is_tag ? &affected->tags : &affected->branches,
					 ref->name)
			 : NULL;
	const struct release *release = release_of(finding, ref, history);
	bugborn_verdict recorded = unjudged(ref->name, audit_hash(audit, ref->commit));
	bool is_trusted;

	go_by_record(&recorded, finding, ref, audit);
	if (!judged || finding->status == FINDING_NO_FIX)
		return recorded;
	if (judged->fixed && release && finding->status != FINDING_CONTRADICTED)
		return doubt_fix(*judged, finding, release, audit);
	is_trusted = finding->status != FINDING_CONTRADICTED &&
		     (judged->fixed ||
		      (!finding->reason && !(release && release_is_claimed_firmly(release))));
	return is_trusted || judged->outcome >= recorded.outcome ? *judged : recorded;
}

static bugborn_verdict verdict_on_tree(const struct finding *finding, const char *path)
{
	const bugborn_verdict *judged =
		finding_is_checked(finding) ? verdict_named(&finding->affected->trees, path) : NULL;

	return judged ? *judged : unjudged(path, NULL);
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
			vec_push(&finding->asked, asked_verdict(finding, ref, audit));
	for (const char *const *path = auditor->request.opts.trees; path && *path; path++)
		vec_push(&finding->asked, verdict_on_tree(finding, *path));
	vec_release(&tags);
}
