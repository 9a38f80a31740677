#include "advisory/audit/comparison.h"

#include "release/version.h"

/* Claims */

static bool has_open_range(const struct claim *claim)
{
	bool is_open = false;

	vec_each (span, &claim->spans)
		is_open |= !span->first && span->status;
	vec_each (range, &claim->git_ranges)
		is_open |= git_range_is_open(range);
	return is_open;
}

/* A list beside an open range was made from that range. */
static void apply_versions(struct release *release, const struct claim *claim)
{
	struct claim_word word = claim_word_on(claim, release->version);

	if (word.is_held)
		release->by_version = word.is_open ? CLAIMED_OPENLY : CLAIMED_FIRMLY;
	else if (release->is_listed)
		release->by_version = has_open_range(claim) ? CLAIMED_OPENLY : CLAIMED_FIRMLY;
	release->status = release->is_listed ? STATUS_AFFECTED : word.status;
	if (release->published && release->published->is_doubtful)
		release->status = MAX(release->status, STATUS_UNKNOWN);
}

/* `commits` has that of each event. `start` is NONE for 0. */
static bool has_ended(const struct git_range *range, const commit_no *commits, commit_no start,
		      commit_no tag, const struct history *history)
{
	for (size_t i = 0; i < range->events.len; i++) {
		enum git_event_kind kind = range->events.at[i].kind;
		commit_no end = commits[i];

		if (kind != GIT_INTRODUCED && end != NONE && (kind == GIT_FIXED || end != tag) &&
		    commit_descends_from(history, tag, end) &&
		    (start == NONE || commit_descends_from(history, end, start)))
			return true;
	}
	return false;
}

static enum claimed claimed_by_commit(const struct git_range *range, const commit_no *commits,
				      commit_no tag, const struct history *history)
{
	enum claimed claimed = CLAIMED_NOT;

	for (size_t i = 0; i < range->events.len; i++) {
		const struct git_event *event = &range->events.at[i];
		bool has_begun =
			event->kind == GIT_INTRODUCED &&
			(!event->commit ||
			 (commits[i] != NONE && commit_descends_from(history, tag, commits[i])));

		if (has_begun && !has_ended(range, commits, commits[i], tag, history))
			claimed = MAX(claimed, event->commit ? CLAIMED_FIRMLY : CLAIMED_OPENLY);
	}
	return claimed;
}

static void apply_git_range(struct release_list *releases, const struct git_range *range,
			    const bugborn_auditor *auditor)
{
	commit_no *commits = g_new(commit_no, range->events.len);

	for (size_t i = 0; i < range->events.len; i++) {
		const char *hash = range->events.at[i].commit;

		commits[i] = hash ? auditor_commit(auditor, hash) : NONE;
	}
	vec_each (release, &releases->all) {
		enum claimed claimed = release->tag
					       ? claimed_by_commit(range, commits, release->commit,
								   auditor->repo->history)
					       : CLAIMED_NOT;

		release->by_commit = MAX(release->by_commit, claimed);
	}
	g_free(commits);
}

static bool names_major(const struct claim *claim, unsigned long major)
{
	vec_each (span, &claim->spans)
		if ((span->first && strtoul(span->first, NULL, 10) >= major) ||
		    (span->end && strtoul(span->end, NULL, 10) >= major))
			return true;
	return false;
}

/* From 2 on, a major version of a Go module has a path of its own, unless the record says not. */
static bool is_of_module(const struct claim *claim, const char *tag)
{
	const char *last = strrchr(claim->name, '/'), *start = version_start(tag);
	unsigned long major = start ? strtoul(start, NULL, 10) : 0;

	if (last && last[1] == 'v' && g_ascii_isdigit(last[2]))
		return major == strtoul(last + 2, NULL, 10);
	return major < 2 || names_major(claim, major);
}

/* A record that names an ecosystem means the package of that very name, and no earlier one. */
static bool is_claims_release(const struct finding *finding, const struct published *release)
{
	const struct claim *claim = finding->claim;

	if (!claim->name || !claim->ecosystem)
		return true;
	if (release->name && finding->package &&
	    !package_names_agree(module_without_major(release->name),
				 module_without_major(finding->package->name)))
		return false;
	return strcmp(claim->ecosystem, "Go") != 0 || is_of_module(claim, release->version);
}

/* Go has a major version above 1, at a path without it, only as "+incompatible". */
static void mark_incompatible(struct release *release, const char *path)
{
	char *version = release->version;

	if (strtoul(version, NULL, 10) < 2 || strchr(version, '+') ||
	    path[module_without_major(path).len] || g_str_has_prefix(path, "gopkg.in/"))
		return;
	release->version = g_strconcat(version, "+incompatible", NULL);
	g_free(version);
}

void finding_list_releases(struct finding *finding, bugborn_auditor *auditor)
{
	const struct claim *claim = finding->claim;
	const struct package *package = auditor_published(auditor, finding->package);
	bool is_module = claim->name && g_strcmp0(claim->ecosystem, "Go") == 0;

	finding->releases = (struct release_list){ claim_scheme(claim), is_module };
	vec_each (published, &package->published)
		if (is_claims_release(finding, published))
			release_list_add(&finding->releases, published);
	vec_each (name, &claim->listed)
		release_list_add_listed(&finding->releases, *name);
	vec_each (release, &finding->releases.all) {
		if (is_module)
			mark_incompatible(release, claim->name);
		apply_versions(release, claim);
	}
	vec_each (range, &claim->git_ranges)
		if (!git_range_is_foreign(range, auditor))
			apply_git_range(&finding->releases, range, auditor);
}

const struct release *span_fixed_release(const struct version_span *span,
					 const struct release_list *releases)
{
	const struct release *release = span->status && span->end && !span->includes_end
						? release_list_find(releases, span->end)
						: NULL;

	return release && release->tag ? release : NULL;
}

bool release_is_claimed_firmly(const struct release *release)
{
	return MAX(release->by_version, release->by_commit) == CLAIMED_FIRMLY;
}

bool release_is_in_record(const struct release *release, const struct claim *claim)
{
	return release->by_version || (!claim->spans.len && release->by_commit);
}

void finding_judge(struct finding *finding, const bugborn_auditor *auditor)
{
	vec_each (release, &finding->releases.all)
		release->is_kept = release_is_claimed_firmly(release) ||
				   (release->tag && !auditor_wants_tag(auditor, release->tag));
	release_list_judge(&finding->releases, finding->affected);
}

/* Contradictions. A record often lists the prereleases of the version that it calls fixed. */

bool release_belies_fix(const struct release *release, const struct finding *finding)
{
	return release->verdict && release->verdict->fixed &&
	       (release->is_listed || release->by_version == CLAIMED_FIRMLY) &&
	       !scheme_is_prerelease(finding->releases.scheme, release->version);
}

static const struct release *claimed_with_fix(const struct finding *finding)
{
	vec_each (release, &finding->releases.all)
		if (release->by_version && release->by_commit != CLAIMED_FIRMLY &&
		    release->verdict && release->verdict->fixed &&
		    g_strcmp0(release->verdict->how, "ancestry") == 0 &&
		    !scheme_is_prerelease(finding->releases.scheme, release->version))
			return release;
	return NULL;
}

/* One of the versions that the record calls fixed, if all of them lack the fix. */
static const struct release *fixed_without_fix(const struct finding *finding)
{
	const struct release *lacking = NULL;

	vec_each (span, &finding->claim->spans) {
		const struct release *release = span_fixed_release(span, &finding->releases);

		if (span->end &&
		    !(release && release->verdict && !verdict_shows_fix(release->verdict)))
			return NULL;
		lacking = release ? release : lacking;
	}
	return lacking;
}

const char *finding_contradiction(const struct finding *finding, bugborn_audit *audit)
{
	const struct release *release = claimed_with_fix(finding);

	if (release)
		return audit_say(audit, "the record calls %s affected, but that %s",
				 release->version, release->verdict->text);
	release = audit->auditor->request.opts.no_fix ? NULL : fixed_without_fix(finding);
	if (release)
		return audit_say(audit, "the record calls %s fixed, but that lacks the fix",
				 release->version);
	return NULL;
}

/* Differences */

static enum difference difference_on(const struct finding *finding, const struct release *release)
{
	const bugborn_verdict *verdict = release->verdict;
	bugborn_outcome outcome = verdict->outcome;

	if (!release_is_in_record(release, finding->claim) && outcome)
		return outcome == BUGBORN_AFFECTED ? DIFFERENCE_MISSING
						   : DIFFERENCE_POSSIBLY_MISSING;
	if (verdict->fixed && scheme_is_prerelease(finding->releases.scheme, release->version))
		return DIFFERENCE_NONE;
	return release_is_claimed_firmly(release) && !outcome ? DIFFERENCE_DISPUTED
							      : DIFFERENCE_NONE;
}

/* A span that was given a fix had the bug, so some release of it must be left. */
static const struct version_span *emptied_span(const struct finding *finding)
{
	vec_each (span, &finding->claim->spans) {
		size_t held = 0, cleared = 0;

		vec_each (release, &finding->releases.all) {
			bool holds = span_holds(span, release->version);

			held += holds && release->verdict;
			cleared += holds && release->verdict && !release->outcome;
		}
		if (span->status && held && cleared == held)
			return span;
	}
	return NULL;
}

/* Only the user's word can do that. */
static bool clears_all_listed(const struct finding *finding)
{
	bool has_listed = false;

	vec_each (release, &finding->releases.all) {
		if (release->by_version && release->outcome)
			return false;
		has_listed |= release->is_listed;
	}
	return has_listed && strcmp(finding->affected->answer->method, METHOD_GIVEN) != 0;
}

void finding_list_differing(name_vec *out, const struct finding *finding,
			    enum difference difference)
{
	for (size_t i = 0; finding->differences && i < finding->releases.all.len; i++) {
		const char *version = finding->releases.all.at[i].version;

		if (finding->differences[i] == difference &&
		    !(out->len && strcmp(*vec_last(out), version) == 0))
			vec_push(out, version);
	}
}

const char *finding_compare(struct finding *finding, bugborn_audit *audit)
{
	const struct release *disputed = NULL, *unfixed = NULL;

	finding->differences = g_new0(enum difference, finding->releases.all.len);
	for (size_t i = 0; i < finding->releases.all.len; i++) {
		const struct release *release = &finding->releases.all.at[i];

		if (release->verdict)
			finding->differences[i] = difference_on(finding, release);
		if (finding->differences[i] == DIFFERENCE_DISPUTED && !release->verdict->fixed &&
		    !disputed)
			disputed = release;
		if (release->by_version == CLAIMED_FIRMLY && release_belies_fix(release, finding))
			unfixed = release;
	}
	if (finding->fix_doubt)
		return finding->fix_doubt;
	if (finding->claim->unreadable)
		return audit_say(audit, "cannot tell which versions the record means by '%.64s'",
				 finding->claim->unreadable);
	if (disputed)
		return audit_say(audit, "the record says that the bug was in %s already",
				 disputed->version);
	if (unfixed)
		return audit_say(audit, "the record says that the bug was still in %s",
				 unfixed->version);
	if (emptied_span(finding) || clears_all_listed(finding))
		return "narrowing would leave a range of the record without any release";
	return NULL;
}
