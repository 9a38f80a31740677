#include "advisory/audit/auditor.h"

#include "affected/tags.h"
#include "base/error.h"
#include "base/query.h"
#include "git/remote.h"
#include "release/published.h"

static char *name_of(const bugborn_repo *repo)
{
	char *address = remote_of_repo(repo->git), *name;

	if (!address)
		address = g_canonicalize_filename(repo->git->path, NULL);
	if (g_str_has_suffix(address, ".git"))
		address[strlen(address) - strlen(".git")] = '\0';
	name = g_path_get_basename(address);
	g_free(address);
	return name;
}

static bugborn_status ask_branch(bugborn_auditor *auditor, const ref_vec *refs, const char *name,
				 bugborn_error *err)
{
	vec_each (ref, refs) {
		if (!ref->is_tag && strcmp(ref->name, name) == 0) {
			vec_push(&auditor->asked, *ref);
			return BUGBORN_OK;
		}
	}
	error_set(err, "there is no branch '%.100s'", name);
	error_hint(
		err,
		"'git branch --all' lists them; for one that is level with a local branch, name that");
	return BUGBORN_ENOTFOUND;
}

static bugborn_status sort_refs(bugborn_auditor *auditor, const ref_vec *refs,
				const char *const *branches, bugborn_error *err)
{
	bool has_patterns = auditor->request.opts.tags && auditor->request.opts.tags[0];
	bugborn_status status = BUGBORN_OK;

	vec_each (ref, refs) {
		if (ref->is_tag)
			vec_push(&auditor->tags, *ref);
		if (ref->is_tag && has_patterns && auditor_wants_tag(auditor, ref->name))
			vec_push(&auditor->asked, *ref);
	}
	if (has_patterns && !auditor->asked.len) {
		status = error_fail(err, BUGBORN_ENOTFOUND, "no tag matches the pattern");
		error_hint(err, "'git tag' lists them");
	}
	for (; branches && *branches && status == BUGBORN_OK; branches++)
		status = ask_branch(auditor, refs, *branches, err);
	return status;
}

static void list_packages(bugborn_auditor *auditor, const ref_vec *refs)
{
	u32_vec tips = { 0 };

	vec_each (ref, refs)
		vec_push(&tips, ref->commit);
	auditor->reachable = past_new(auditor->repo, tips.at, tips.len);
	packages_list(&auditor->packages, &auditor->reader, auditor->reachable);
	vec_release(&tips);
}

static void free_package(void *package)
{
	package_release(package);
	g_free(package);
}

bugborn_status bugborn_auditor_open(bugborn_auditor **out, bugborn_repo *repo,
				    bugborn_method *method, const bugborn_query *query,
				    const bugborn_affected_options *opts,
				    const char *const *branches, bugborn_error *err)
{
	bugborn_auditor *auditor = g_new(bugborn_auditor, 1);
	bugborn_status status;
	ref_vec refs = { 0 };

	*auditor = (bugborn_auditor){ repo,
				      method,
				      *query,
				      .notes = answer_new(METHOD_GIVEN, 0),
				      .reader = { repo },
				      .published =
					      g_hash_table_new_full(NULL, NULL, NULL, free_package),
				      g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							    (GDestroyNotify)g_ptr_array_unref),
				      name_of(repo) };
	status = affected_request_open(&auditor->request, repo, opts, err);
	if (status == BUGBORN_OK)
		status = refs_read_and_warn(&refs, repo, &auditor->query, auditor->notes, err);
	if (status == BUGBORN_OK)
		status = sort_refs(auditor, &refs, branches, err);
	if (status == BUGBORN_OK)
		list_packages(auditor, &refs);
	*out = status == BUGBORN_OK ? g_steal_pointer(&auditor) : NULL;
	vec_release(&refs);
	bugborn_auditor_free(auditor);
	return status;
}

void bugborn_auditor_free(bugborn_auditor *auditor)
{
	if (!auditor)
		return;
	affected_request_release(&auditor->request);
	g_hash_table_destroy(auditor->settled);
	g_hash_table_destroy(auditor->published);
	packages_release(&auditor->packages);
	vec_release(&auditor->asked);
	vec_release(&auditor->tags);
	past_free(auditor->reachable);
	reader_release(&auditor->reader);
	bugborn_answer_free(auditor->notes);
	g_free(auditor->name);
	g_free(auditor);
}

bool auditor_knows_fix(const bugborn_auditor *auditor)
{
	const bugborn_query *query = &auditor->query;

	return (query->fixes && query->fixes[0]) || query_is_uncommitted(query) ||
	       auditor->request.opts.no_fix;
}

bool auditor_wants_tag(const bugborn_auditor *auditor, const char *tag)
{
	return tag_matches(tag, auditor->request.opts.tags);
}

commit_no auditor_commit(const bugborn_auditor *auditor, const char *hash)
{
	commit_no commit = NONE;
	struct oid id;

	if (git_resolve_hash(&id, auditor->repo->git, hash, NULL) != BUGBORN_OK ||
	    history_extend(&commit, auditor->repo->history, &id, NULL, NULL) != BUGBORN_OK)
		return NONE;
	return commit;
}

bool git_range_is_foreign(const struct git_range *range, const bugborn_auditor *auditor)
{
	bool names_commits = false;

	vec_each (event, &range->events) {
		if (event->commit && auditor_commit(auditor, event->commit) != NONE)
			return false;
		names_commits |= event->commit != NULL;
	}
	return names_commits;
}

/* Settled fixes */

void bugborn_auditor_settle(bugborn_auditor *auditor, const char *id, const char *revision)
{
	char *key = g_ascii_strup(id, -1);
	GPtrArray *revisions = g_hash_table_lookup(auditor->settled, key);

	if (!revisions) {
		revisions = g_ptr_array_new_with_free_func(g_free);
		g_hash_table_insert(auditor->settled, g_steal_pointer(&key), revisions);
	}
	g_ptr_array_add(revisions, g_strdup(revision));
	g_free(key);
}

static bugborn_status add_settled(u32_vec *out, const bugborn_auditor *auditor, const char *id,
				  bugborn_error *err)
{
	char *key = g_ascii_strup(id, -1);
	const GPtrArray *revisions = g_hash_table_lookup(auditor->settled, key);
	bugborn_status status = BUGBORN_OK;

	for (guint i = 0; revisions && i < revisions->len && status == BUGBORN_OK; i++) {
		commit_no commit;

		status = repo_commit(&commit, auditor->repo, revisions->pdata[i], &auditor->query,
				     err);
		if (status == BUGBORN_OK)
			vec_push(out, commit);
	}
	g_free(key);
	return status;
}

bugborn_status auditor_list_settled(u32_vec *out, const bugborn_auditor *auditor,
				    const struct advisory *advisory, bugborn_error *err)
{
	name_vec names = advisory_names(advisory);
	bugborn_status status = BUGBORN_OK;

	for (size_t i = 0; i < names.len && status == BUGBORN_OK; i++)
		status = add_settled(out, auditor, names.at[i], err);
	u32_vec_make_set(out);
	g_qsort_with_data(out->at, (gint)out->len, sizeof(*out->at), commits_oldest_first,
			  auditor->repo->history);
	vec_release(&names);
	return status;
}

/* Packages */

/* A Go module is the same in each major version, and a CVE record may name a package inside it. */
static bool is_in_module(const char *name, const struct package *module)
{
	struct span last = package_short_name(module->name);
	size_t len = last.at + last.len - module->name;

	return g_ascii_strncasecmp(name, module->name, len) == 0 &&
	       (!name[len] || name[len] == '/');
}

const struct package *auditor_package(const bugborn_auditor *auditor, const struct claim *claim)
{
	const struct package *found = NULL;

	if (auditor->request.opts.package)
		return packages_find(&auditor->packages, auditor->request.opts.package);
	vec_each (package, &auditor->packages) {
		if (!claim->name ||
		    (claim->ecosystem && strcmp(claim->ecosystem, package->ecosystem) != 0))
			continue;
		if (package_names_agree(span_of(package->name), span_of(claim->name)))
			return package;
		if (package_is_module(package) && is_in_module(claim->name, package) &&
		    (!found || strlen(package->folder) > strlen(found->folder)))
			found = package;
	}
	return found;
}

const char *auditor_package_name(const bugborn_auditor *auditor, const struct package *package)
{
	return auditor->request.opts.package || !package ? auditor->request.opts.package
							 : package->name;
}

bool auditor_is_called(const bugborn_auditor *auditor, struct span name)
{
	return name.len && package_names_agree(name, span_of(auditor->name));
}

/* The tags that may be releases of a package, which may be NULL. */
static void list_tags(ref_vec *out, bugborn_auditor *auditor, const struct package *package)
{
	const char *name = auditor_package_name(auditor, package);
	size_t kept = 0;

	vec_each (tag, &auditor->tags)
		vec_push(out, *tag);
	if (name)
		tags_keep_package(out, name, &auditor->packages, &auditor->reader);
	vec_each (tag, out)
		if (!package || tag_releases(tag, package, &auditor->reader))
			out->at[kept++] = *tag;
	out->len = kept;
}

const struct package *auditor_published(bugborn_auditor *auditor, const struct package *package)
{
	struct package *copy = g_hash_table_lookup(auditor->published, package);
	ref_vec tags = { 0 };

	if (copy)
		return copy;
	copy = g_new0(struct package, 1);
	if (package)
		*copy = package_copy(package);
	list_tags(&tags, auditor, package);
	package_list_published(copy, &tags, &auditor->reader, auditor->reachable);
	g_hash_table_insert(auditor->published, (void *)package, copy);
	vec_release(&tags);
	return copy;
}
