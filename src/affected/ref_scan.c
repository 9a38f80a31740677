#include "affected/ref_scan.h"

bugborn_status refs_read_and_warn(ref_vec *out, bugborn_repo *repo, const bugborn_query *query,
				  bugborn_answer *answer, bugborn_error *err)
{
	name_vec lost = { 0 };
	bugborn_status status = refs_read(out, &lost, answer->strings, repo, query, err);

	vec_each (name, &lost)
		answer_warn(answer, "missing-object", "run 'git fsck'",
			    "cannot judge '%s': its commit is missing or corrupt", *name);
	vec_release(&lost);
	return status;
}

bugborn_status ref_scan_open(struct ref_scan *scan, const u32_vec *named, bugborn_error *err)
{
	u32_vec tips = { 0 };
	bugborn_status status =
		refs_read_and_warn(&scan->refs, scan->repo, scan->query, scan->answer, err);

	if (status != BUGBORN_OK)
		return status;
	scan->reader = (struct reader){ scan->repo };
	vec_each (commit, named)
		if (*commit != NONE)
			vec_push(&tips, *commit);
	vec_each (ref, &scan->refs)
		vec_push(&tips, ref->commit);
	scan->reachable = past_new(scan->repo, tips.at, tips.len);
	vec_release(&tips);
	scan->matcher =
		matcher_new(&scan->reader, scan->reachable, scan->query, MATCHER_FEW_PATCHES);
	return BUGBORN_OK;
}

void ref_scan_release(struct ref_scan *scan)
{
	matcher_free(scan->matcher);
	vec_release(&scan->refs);
	past_free(scan->reachable);
	reader_release(&scan->reader);
}

const char *ref_scan_hash(const struct ref_scan *scan, commit_no commit)
{
	if (commit == NONE)
		return NULL;
	return answer_keep(scan->answer,
			   oid_hex(&history_commit(scan->history, commit)->id).digits);
}

int commits_oldest_first(gconstpointer a, gconstpointer b, gpointer history)
{
	commit_no first = *(const commit_no *)a, second = *(const commit_no *)b;

	return first == second ? 0 : history_newer(history, first, second) ? 1 : -1;
}
