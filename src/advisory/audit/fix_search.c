#include "advisory/audit/fix_search.h"

#include "advisory/audit/comparison.h"
#include "git/url.h"
#include "report/text.h"

static bool is_among(const u32_vec *commits, commit_no commit)
{
	vec_each (known, commits)
		if (*known == commit)
			return true;
	return false;
}

static void add_once(u32_vec *commits, commit_no commit)
{
	if (commit != NONE && !is_among(commits, commit))
		vec_push(commits, commit);
}

static void warn_of_missing(bugborn_audit *audit, const char *hash)
{
	answer_warn(audit->notes, "missing-fix", "if it is this repository's, fetch it",
		    "passing over the fix '%.64s', which is no commit's hash here", hash);
}

/* Events */

static void add_fixed(u32_vec *out, bugborn_audit *audit, const char *hash)
{
	commit_no commit = auditor_commit(audit->auditor, hash);

	if (commit == NONE)
		warn_of_missing(audit, hash);
	add_once(out, commit);
}

void fixes_from_events(u32_vec *out, bugborn_audit *audit, const struct finding *finding)
{
	vec_each (range, &finding->claim->git_ranges) {
		bool is_later_life = false, was_fixed = false;

		if (git_range_is_foreign(range, audit->auditor))
			continue;
		vec_each (event, &range->events) {
			if (event->kind == GIT_INTRODUCED && (was_fixed || !event->commit))
				is_later_life = event->commit && git_range_is_open(range);
			if (event->kind == GIT_FIXED && !is_later_life)
				add_fixed(out, audit, event->commit);
			was_fixed |= event->kind == GIT_FIXED;
		}
	}
}

/* Reading links */

/* A new string, or NULL. */
static char *linked_hash(const char *url)
{
	struct span hash;

	/* These show a file or a span of history, as of some commit. */
	if (g_regex_match_simple("/(blob|blame|tree|raw|compare)/", url, G_REGEX_RAW, 0) ||
	    url_commit_hash(&hash, span_of(url), NULL) != BUGBORN_OK)
		return NULL;
	return g_strndup(hash.at, hash.len);
}

static commit_no linked_commit(const bugborn_auditor *auditor, const char *url)
{
	char *hash = linked_hash(url);
	commit_no commit = hash ? auditor_commit(auditor, hash) : NONE;

	g_free(hash);
	return commit;
}

static bool names_repository(const char *url, struct span repository)
{
	struct span rest = span_of(url);

	for (int part = 0; rest.len; part++) {
		struct span name = span_cut(&rest, '/');

		/* Past the host and the owner. */
		if (part > 3 && name.len && package_names_agree(name, repository))
			return part == 4 || span_starts_with(rest, "-/");
	}
	return false;
}

static bool has_name_of(const bugborn_auditor *auditor, const char *url)
{
	return names_repository(url, span_of(auditor->name));
}

bool links_name(const struct advisory *advisory, struct span repository)
{
	vec_each (link, &advisory->links)
		if (names_repository(link->url, repository))
			return true;
	return false;
}

bool links_lead_here(const struct advisory *advisory, const bugborn_auditor *auditor)
{
	vec_each (link, &advisory->links)
		if (has_name_of(auditor, link->url) || linked_commit(auditor, link->url) != NONE)
			return true;
	return false;
}

/* A kind of review: what its address is like, and how a commit that came of it says so. */
static const struct review_kind {
	const char *address, *message;
	bool is_unique; /* Its number is the same in no other repository. */
} review_kinds[] = {
	{ "/pull(?:s|-requests)?/(\\d+)\\b",
	  "\\A(?:Merge pull request |(?:Auto |Rollup )?[Mm]erge (?:of )?)#@\\b|"
	  "\\A(?!Revert )[^\\n]*\\((?:pull request )?#@\\)|^(?:Closes|PR-URL:|Merges:?) \\S*(?:#|/pull/)@\\b" },
	{ "/merge_requests/(\\d+)\\b",
	  "^See merge request \\S*!@$|^Part-of: <\\S*/merge_requests/@>" },
	{ "(?:/cl|review\\.[\\w.]+(?:/#)?(?:/c)?(?:/[\\w/-]+/\\+)?)/(\\d+)\\b",
	  "^Reviewed-on: \\S*/@$", true },
};

static char *review_number(const struct review_kind *kind, const char *url)
{
	char **parts = g_regex_split_simple(kind->address, url, G_REGEX_RAW, 0);
	char *number = parts[0] && parts[1] ? g_strdup(parts[1]) : NULL;

	g_strfreev(parts);
	return number;
}

/* Git prints entries of a hash and a message. Those count whose message matches. */
static void add_logged(u32_vec *out, bugborn_audit *audit, const char *const *args,
		       const char *pattern)
{
	bugborn_error err;
	GBytes *output;

	if (git_run(&output, audit->auditor->repo->git, args, &err) != BUGBORN_OK) {
		answer_warn(audit->notes, "missing-object", "run 'git fsck'",
			    "cannot search for a pull request: %s", err.message);
		return;
	}
	for (struct span rest = span_of_bytes(output); rest.len;) {
		struct span message = span_cut(&rest, '\0'), digits = span_cut(&message, ' ');
		char *hash = g_strndup(digits.at, digits.len);

		if (g_regex_match_simple(pattern, message.at, G_REGEX_RAW | G_REGEX_MULTILINE, 0))
			add_once(out, auditor_commit(audit->auditor, hash));
		g_free(hash);
	}
	g_bytes_unref(output);
}

static void add_merged(u32_vec *out, bugborn_audit *audit, const struct review_kind *kind,
		       const char *number)
{
	const char *args[] = {
		"log", "--no-show-signature", "--branches",	 "--tags", "--remotes", "--reverse",
		"-z",  "--format=%H %B",      "--fixed-strings", "--grep", number,	"--",
		NULL
	};
	GString *pattern = g_string_new(kind->message);

	g_string_replace(pattern, "@", number, 0);
	add_logged(out, audit, args, pattern->str);
	g_string_free(pattern, TRUE);
}

/* A pull request that was rebased leaves no mark. Its own commits do, if they were fetched. */
static void add_unmerged(u32_vec *out, bugborn_audit *audit, const char *number)
{
	char *head = g_strdup_printf("--glob=refs/pull/%s/hea[d]", number);
	const char *args[] = { "log",	      "--no-show-signature",
			       "--no-merges", "--reverse",
			       "-z",	      "--format=%H %s",
			       head,	      "--not",
			       "--branches",  "--tags",
			       "--remotes",   "--",
			       NULL };

	add_logged(out, audit, args, "");
	g_free(head);
}

/* Choosing among them */

static bool release_has(const bugborn_auditor *auditor, const struct release *release,
			commit_no commit)
{
	return release->tag &&
	       commit_descends_from(auditor->repo->history, release->commit, commit);
}

static bool is_in_claimed(const bugborn_auditor *auditor, const struct finding *finding,
			  commit_no commit)
{
	vec_each (release, &finding->releases.all)
		if (release_is_in_record(release, finding->claim) &&
		    !scheme_is_prerelease(finding->releases.scheme, release->version) &&
		    release_has(auditor, release, commit))
			return true;
	return false;
}

static bool is_in_fixed(const bugborn_auditor *auditor, const struct finding *finding,
			commit_no commit)
{
	vec_each (span, &finding->claim->spans) {
		const struct release *fixed = span_fixed_release(span, &finding->releases);

		if (fixed && release_has(auditor, fixed, commit))
			return true;
	}
	return false;
}

static bool is_not_in_claimed(const bugborn_auditor *auditor, const struct finding *finding,
			      commit_no commit)
{
	return !is_in_claimed(auditor, finding, commit);
}

typedef bool commit_test(const bugborn_auditor *, const struct finding *, commit_no);

/* Keep those that pass, unless none does. */
static void prefer(u32_vec *commits, const bugborn_auditor *auditor, const struct finding *finding,
		   commit_test *passes)
{
	size_t kept = 0;

	vec_each (commit, commits)
		if (passes(auditor, finding, *commit))
			commits->at[kept++] = *commit;
	if (kept)
		commits->len = kept;
}

/* Every repository has a pull request of that number, so another's must fit the record's versions.
 */
static void add_reviewed(u32_vec *out, bugborn_audit *audit, const struct finding *finding,
			 const struct review_kind *kind, const char *url)
{
	const bugborn_auditor *auditor = audit->auditor;
	bool is_own = kind->is_unique || has_name_of(auditor, url);
	char *number = review_number(kind, url);
	u32_vec commits = { 0 };

	if (number)
		add_merged(&commits, audit, kind, number);
	if (number && !commits.len && is_own && kind == review_kinds)
		add_unmerged(&commits, audit, number);
	vec_each (commit, &commits)
		if (is_own || (is_in_fixed(auditor, finding, *commit) &&
			       !is_in_claimed(auditor, finding, *commit)))
			add_once(out, *commit);
	vec_release(&commits);
	g_free(number);
}

static void add_linked(u32_vec *out, bugborn_audit *audit, const struct finding *finding,
		       enum link_role role)
{
	vec_each (link, &audit->advisory.links) {
		commit_no commit =
			link->role == role ? linked_commit(audit->auditor, link->url) : NONE;

		add_once(out, commit);
		for (size_t i = 0;
		     link->role == role && commit == NONE && i < G_N_ELEMENTS(review_kinds); i++)
			add_reviewed(out, audit, finding, &review_kinds[i], link->url);
	}
}

/* Records also link to the commit that brought the bug, and to later work. */
void fixes_from_links(u32_vec *out, bugborn_audit *audit, const struct finding *finding)
{
	bool is_marked;

	add_linked(out, audit, finding, LINK_FIX);
	is_marked = out->len;
	if (!is_marked)
		add_linked(out, audit, finding, LINK_OTHER);
	prefer(out, audit->auditor, finding, is_not_in_claimed);
	if (!is_marked)
		prefer(out, audit->auditor, finding, is_in_fixed);
}

/* Further parts */

/* The number of an issue can look like a short hash. */
static bool names_commit(const char *url, const char *hash)
{
	return hash && (strstr(url, "commit") || strlen(hash) >= SHORT_HASH);
}

/* A fix under another repository's name gets a warning too, since that may be a fork of this one.
 */
static void note_missing(struct finding *finding, bugborn_audit *audit,
			 const struct record_link *link)
{
	bool is_own = has_name_of(audit->auditor, link->url);
	char *hash = linked_hash(link->url);

	if (names_commit(link->url, hash) && (is_own || link->role == LINK_FIX) &&
	    auditor_commit(audit->auditor, hash) == NONE) {
		warn_of_missing(audit, hash);
		if (is_own)
			finding->fix_doubt = audit_say(
				audit, "%.*s may be a part of the fix, and is not in the clone",
				SHORT_HASH, hash);
	}
	g_free(hash);
}

static bool has_fixed_release(const struct finding *finding)
{
	vec_each (span, &finding->claim->spans)
		if (span_fixed_release(span, &finding->releases))
			return true;
	return false;
}

/* One on another branch would count as that branch's fix, which takes more than a plain link. */
static bool is_in_line(const struct history *history, const u32_vec *fixes, commit_no commit)
{
	vec_each (fix, fixes)
		if (commit_descends_from(history, *fix, commit) ||
		    commit_descends_from(history, commit, *fix))
			return true;
	return false;
}

static bool is_given_as_bug(const struct finding *finding, const char *hash)
{
	const bugborn_answer *answer = finding->affected ? finding->affected->answer : NULL;

	return answer && strcmp(answer->method, METHOD_GIVEN) == 0 && answer_rank(answer, hash);
}

static bool may_be_part(bugborn_audit *audit, const struct finding *finding, commit_no commit)
{
	const bugborn_auditor *auditor = audit->auditor;

	return is_in_line(auditor->repo->history, &finding->fixes, commit) &&
	       is_not_in_claimed(auditor, finding, commit) &&
	       (is_in_fixed(auditor, finding, commit) || !has_fixed_release(finding));
}

static bool is_accounted_for(bugborn_audit *audit, const struct finding *finding, commit_no commit)
{
	return is_among(&finding->fixes, commit) ||
	       is_given_as_bug(finding, audit_hash(audit, commit));
}

/* A commit that an affected release has is the bug's own, or a part that was released early. */
void fixes_further_parts(u32_vec *out, bugborn_audit *audit, struct finding *finding)
{
	const bugborn_auditor *auditor = audit->auditor;
	u32_vec marked = { 0 }, others = { 0 };

	add_linked(&marked, audit, finding, LINK_FIX);
	add_linked(&others, audit, finding, LINK_OTHER);
	vec_each (commit, &marked) {
		if (is_accounted_for(audit, finding, *commit))
			continue;
		if (is_not_in_claimed(auditor, finding, *commit))
			add_once(out, *commit);
		else
			finding->fix_doubt = audit_say(
				audit, "%.*s is linked as a fix, but an affected version has it",
				SHORT_HASH, audit_hash(audit, *commit));
	}
	vec_each (commit, &others)
		if (!is_accounted_for(audit, finding, *commit) &&
		    may_be_part(audit, finding, *commit))
			add_once(out, *commit);
	vec_each (link, &audit->advisory.links)
		if (link->role != LINK_NO_FIX)
			note_missing(finding, audit, link);
	vec_release(&others);
	vec_release(&marked);
}
