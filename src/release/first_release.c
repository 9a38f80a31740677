#include "release/first_release.h"

#include "release/version.h"

static void add_tag(version_tag_vec *out, const struct git *git, struct span line)
{
	struct version_tag tag;
	struct commit commit;
	GBytes *object;

	if (!oid_parse(&tag.commit, span_cut(&line, ' ')) || !git_peel(&tag.commit, git) ||
	    git_read_commit(&object, &commit, git, &tag.commit, NULL) != BUGBORN_OK)
		return;
	tag.name = g_strndup(line.at, line.len);
	tag.tree = commit.tree;
	tag.committed = commit.committed;
	if (version_start(tag.name))
		vec_push(out, tag);
	else
		g_free(tag.name);
	g_bytes_unref(object);
}

static int oldest_first(const void *first, const void *second)
{
	const struct version_tag *a = first, *b = second;

	return a->committed != b->committed ? ORDER(a->committed, b->committed)
					    : version_compare(a->name, b->name);
}

void version_tags_read(version_tag_vec *out, const struct git *git)
{
	static const char *const args[] = { "for-each-ref",
					    "--format=%(objectname) %(refname:strip=2)",
					    "refs/tags/", NULL };
	GBytes *listing;

	if (git_run(&listing, git, args, NULL) != BUGBORN_OK)
		return;
	for (struct span rest = span_of_bytes(listing); rest.len;)
		add_tag(out, git, span_cut(&rest, '\n'));
	vec_sort(out, oldest_first);
	g_bytes_unref(listing);
}

void version_tags_release(version_tag_vec *tags)
{
	vec_each (tag, tags)
		g_free(tag->name);
	vec_release(tags);
}

/* Give the label to the commit, and to those of its ancestors that have none yet. */
static void label_ancestors(u32_vec *labels, const struct history *history, commit_no tip,
			    uint32_t label)
{
	u32_vec waiting = { 0 };

	while (labels->len <= tip)
		vec_push(labels, 0);
	vec_push(&waiting, tip);
	while (waiting.len) {
		commit_no number = waiting.at[--waiting.len];
		const struct history_commit *commit = history_commit(history, number);

		if (labels->at[number])
			continue;
		labels->at[number] = label;
		for (uint32_t i = 0; i < commit->parent_count; i++)
			vec_push(&waiting, history_parent(history, commit, i));
	}
	vec_release(&waiting);
}

static void index_tags(struct history *history, const version_tag_vec *tags)
{
	oid_vec ids = { 0 };

	vec_each (tag, tags)
		vec_push(&ids, tag->commit);
	history_extend_all(history, &ids);
	vec_release(&ids);
}

void first_releases_read(struct first_releases *out, bugborn_repo *repo, const struct past *within)
{
	*out = (struct first_releases){ 0 };
	version_tags_read(&out->tags, repo->git);
	if (!within)
		index_tags(repo->history, &out->tags);
	vec_each (tag, &out->tags) {
		commit_no commit = history_find_commit(repo->history, &tag->commit);

		if (commit != NONE && (!within || past_has(within, commit)) &&
		    version_stage(tag->name) != STAGE_PRERELEASE)
			label_ancestors(&out->of_commit, repo->history, commit,
					tag - out->tags.at + 1);
	}
}

void first_releases_release(struct first_releases *releases)
{
	version_tags_release(&releases->tags);
	vec_release(&releases->of_commit);
}

const char *first_release_of(const struct first_releases *releases, commit_no commit)
{
	uint32_t label = commit < releases->of_commit.len ? releases->of_commit.at[commit] : 0;

	return label ? releases->tags.at[label - 1].name : NULL;
}
