#include "advisory/audit/narrow.h"

#include "advisory/audit/comparison.h"
#include "advisory/write/cve.h"
#include "advisory/write/osv.h"

struct narrowing {
	struct finding *finding;
	const struct record_editor *editor;
	bool *is_covered; /* For each release: some span still calls it affected. */
};

static size_t count_held(const struct finding *finding, const struct version_span *span)
{
	const struct release_list *releases = &finding->releases;
	size_t count = 0;

	while (count < releases->all.len && span_holds(span, releases->all.at[count].version))
		count++;
	return count;
}

/* The record's end stays as it is. Nor can OSV have a gap in a span that includes its end. */
static void close_gaps(step_vec *steps, const struct version_span *span)
{
	size_t kept = 0;

	vec_each (step, steps) {
		bool is_gap =
			kept && !step->outcome && (span->includes_end || step == vec_last(steps));

		if (!is_gap && !(kept && steps->at[kept - 1].outcome == step->outcome))
			steps->at[kept++] = *step;
	}
	steps->len = kept;
}

static void note_covered(struct narrowing *narrowing, const struct version_span *span,
			 const step_vec *steps)
{
	const struct release_list *releases = &narrowing->finding->releases;
	size_t step = 0;

	for (size_t i = 0; i < releases->all.len; i++) {
		const char *version = releases->all.at[i].version;

		while (step + 1 < steps->len &&
		       scheme_compare(releases->scheme, steps->at[step + 1].version, version) <= 0)
			step++;
		narrowing->is_covered[i] |=
			span_holds(span, version) && (!steps->len || steps->at[step].outcome);
	}
}

static void narrow_span(struct narrowing *narrowing, const struct version_span *span)
{
	const struct finding *finding = narrowing->finding;
	step_vec steps = { 0 };

	if (!span->first && span->item && span->scheme == finding->releases.scheme)
		release_list_steps(&steps, &finding->releases, count_held(finding, span),
				   narrowing->editor->least);
	close_gaps(&steps, span);
	if (steps.len > 1)
		narrowing->editor->narrow_versions(span, &steps);
	else
		steps.len = 0;
	note_covered(narrowing, span, &steps);
	vec_release(&steps);
}

static bool states_no_commit(const struct claim *claim)
{
	vec_each (range, &claim->git_ranges)
		vec_each (event, &range->events)
			if (event->kind == GIT_INTRODUCED && event->commit)
				return false;
	return claim->git_ranges.len;
}

/* A name may be that of a tag which is no release, and then only its own verdict counts. */
static bool is_removed(const struct narrowing *narrowing, const bugborn_auditor *auditor,
		       const char *name)
{
	const struct finding *finding = narrowing->finding;
	const struct release *release = release_list_find(&finding->releases, name);
	const bugborn_verdict *verdict = verdict_named(&finding->affected->tags, name);

	if (release)
		return finding->differences[release - finding->releases.all.at] ==
		       DIFFERENCE_REMOVED;
	return verdict && !verdict->outcome && auditor_wants_tag(auditor, name) &&
	       states_no_commit(finding->claim);
}

static bool note_removed(struct narrowing *narrowing)
{
	struct finding *finding = narrowing->finding;
	bool has_any = false;

	for (size_t i = 0; i < finding->releases.all.len; i++) {
		const struct release *release = &finding->releases.all.at[i];

		if (release_is_in_record(release, finding->claim) && !release->outcome &&
		    !narrowing->is_covered[i]) {
			finding->differences[i] = DIFFERENCE_REMOVED;
			has_any = true;
		}
	}
	return has_any;
}

static bool drop_listed(const struct narrowing *narrowing, const bugborn_auditor *auditor,
			json_t *entry)
{
	json_t *listed = json_object_get(entry, "versions");
	size_t count = json_array_size(listed);

	for (size_t i = count; i-- > 0;) {
		const char *name = json_string_value(json_array_get(listed, i));

		if (name && is_removed(narrowing, auditor, name))
			json_array_remove(listed, i);
	}
	return json_array_size(listed) < count;
}

/* Returns whether a version was lost. */
static bool edit_claim(struct narrowing *narrowing, const bugborn_auditor *auditor)
{
	const struct claim *claim = narrowing->finding->claim;
	bool has_lost;

	/* Versions may come from another repository's code too, where nothing was judged. */
	vec_each (range, &claim->git_ranges)
		if (git_range_is_foreign(range, auditor))
			return false;
	vec_each (range, &claim->git_ranges)
		if (git_range_is_open(range))
			narrowing->editor->narrow_commits(range, narrowing->finding->affected);
	vec_each (span, &claim->spans)
		if (span->status != STATUS_UNAFFECTED)
			narrow_span(narrowing, span);
	has_lost = note_removed(narrowing);
	vec_each (entry, &claim->entries)
		has_lost |= drop_listed(narrowing, auditor, entry->tree);
	return has_lost;
}

bool finding_narrow(struct finding *finding, bugborn_audit *audit)
{
	struct narrowing narrowing = { finding, audit->advisory.is_cve ? &cve_editor : &osv_editor,
				       g_new0(bool, finding->releases.all.len) };
	json_t *originals = json_array();
	bool has_lost;

	vec_each (entry, &finding->claim->entries)
		json_array_append_new(originals, json_deep_copy(entry->tree));
	has_lost = edit_claim(&narrowing, audit->auditor);
	vec_each (entry, &finding->claim->entries) {
		json_t *original = json_array_get(originals, entry - finding->claim->entries.at);

		if (!has_lost)
			json_object_update(entry->tree, original);
		else if (!json_equal(original, entry->tree))
			narrowing.editor->sign(audit->advisory.tree, entry->tree, finding->affected,
					       audit->time);
	}
	json_decref(originals);
	g_free(narrowing.is_covered);
	return has_lost;
}
