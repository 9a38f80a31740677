#include "backports/rehearsal.h"

#include <ftw.h>
#include <stdio.h>

#include "base/error.h"

enum {
	MAX_OPEN_FOLDERS = 8
};

struct rehearsal {
	const struct history *history;
	char *folder;
	struct git git;	    /* Only for running git in that folder. */
	GHashTable *trials; /* From "TREE COMMIT" to a pick_trial. */
	bugborn_error failure;
};

static void trial_free(void *trial)
{
	g_strfreev(((struct pick_trial *)trial)->conflicts);
	g_free(trial);
}

static bugborn_status take_failure(GError *failure, bugborn_error *err)
{
	error_set(err, "%s", failure->message);
	error_hint(err, "set TMPDIR to a folder that can be written");
	g_error_free(failure);
	return BUGBORN_EIO;
}

static bugborn_status write_file(const struct rehearsal *rehearsal, const char *name,
				 const char *text, bugborn_error *err)
{
	char *path = g_build_filename(rehearsal->folder, name, NULL);
	GError *failure = NULL;

	g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &failure);
	g_free(path);
	return failure ? take_failure(failure, err) : BUGBORN_OK;
}

/* No variable may lead git back to the real repository, or to the user's merge drivers. */
static char **sealed_environment(const struct git *git)
{
	static const char *const settings[] = {
		"GIT_DIR=.",
		"GIT_CONFIG_GLOBAL=/dev/null",
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=bugborn",
		"GIT_AUTHOR_EMAIL=",
		"GIT_COMMITTER_NAME=bugborn",
		"GIT_COMMITTER_EMAIL=",
	};
	GPtrArray *kept = g_ptr_array_new();

	for (char **variable = git->environment; *variable; variable++)
		if (!g_str_has_prefix(*variable, "GIT_") ||
		    g_str_has_prefix(*variable, "GIT_ALTERNATE_OBJECT_DIRECTORIES="))
			g_ptr_array_add(kept, g_strdup(*variable));
	for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
		g_ptr_array_add(kept, g_strdup(settings[i]));
	g_ptr_array_add(kept, NULL);
	return (char **)g_ptr_array_free(kept, FALSE);
}

static bugborn_status furnish(struct rehearsal *rehearsal, const struct git *real,
			      bugborn_error *err)
{
	static const char *const locate[] = { "rev-parse", "--path-format=absolute", "--git-path",
					      "objects", NULL };
	const char *format =
		real->oid_width == OID_SHA256 ? "--object-format=sha256" : "--object-format=sha1";
	const char *init[] = { "init", "--quiet", "--bare", "--template=", format, NULL };
	char *objects = git_ask(real, locate, err);
	char *said = objects ? git_ask(&rehearsal->git, init, err) : NULL;
	bugborn_status status =
		said ? write_file(rehearsal, "objects/info/alternates", objects, err) : BUGBORN_EIO;

	g_free(said);
	g_free(objects);
	return status;
}

bugborn_status rehearsal_open(struct rehearsal **out, const bugborn_repo *repo, bugborn_error *err)
{
	GError *failure = NULL;
	char *folder = g_dir_make_tmp("bugborn-XXXXXX", &failure);
	bugborn_status status;

	*out = NULL;
	if (!folder)
		return take_failure(failure, err);
	*out = g_new(struct rehearsal, 1);
	**out = (struct rehearsal){
		repo->history,
		folder,
		{ folder, .environment = sealed_environment(repo->git) },
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, trial_free),
	};
	status = furnish(*out, repo->git, err);
	if (status != BUGBORN_OK)
		g_clear_pointer(out, rehearsal_close);
	return status;
}

static int remove_entry(const char *path, const struct stat *info G_GNUC_UNUSED,
			int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
	return remove(path);
}

void rehearsal_close(struct rehearsal *rehearsal)
{
	if (!rehearsal)
		return;
	nftw(rehearsal->folder, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
	g_hash_table_destroy(rehearsal->trials);
	g_strfreev(rehearsal->git.environment);
	g_free(rehearsal->folder);
	g_free(rehearsal);
}

/* Git prints 1 if the merge is clean, its tree, and each path in conflict, with a NUL after each.
 */
static void read_merge(struct pick_trial *trial, struct span printed)
{
	bool is_clean = span_equal(span_cut(&printed, '\0'), span_of("1"));
	GPtrArray *paths = g_ptr_array_new();
	struct oid tree;

	oid_parse(&tree, span_cut(&printed, '\0'));
	for (struct span path; (path = span_cut(&printed, '\0')).len;)
		g_ptr_array_add(paths, g_strndup(path.at, path.len));
	g_ptr_array_add(paths, NULL);
	trial->conflicts = (char **)g_ptr_array_free(paths, FALSE);
	trial->outcome = !is_clean			  ? PICK_CONFLICTS
			 : oid_equal(&tree, &trial->tree) ? PICK_IS_EMPTY
							  : PICK_APPLIES;
	if (is_clean)
		trial->tree = tree;
}

static bugborn_status merge(struct pick_trial *trial, const struct rehearsal *rehearsal,
			    const char *ours, const char *theirs, bugborn_error *err)
{
	static const char *const args[] = { "merge-tree", "--stdin", "--name-only", "--no-messages",
					    NULL };
	char *request = g_strdup_printf("%s %s\n", ours, theirs);
	char *path = g_build_filename(rehearsal->folder, "request", NULL);
	bugborn_status status = write_file(rehearsal, "request", request, err);
	GBytes *printed = NULL;

	if (status == BUGBORN_OK)
		status = git_run_on(&printed, &rehearsal->git, args, path, err);
	if (status == BUGBORN_OK)
		read_merge(trial, span_of_bytes(printed));
	else if (strstr(err->message, "usage") || strstr(err->message, "unknown option"))
		error_set(err, "that needs git 2.39 or later");
	g_clear_pointer(&printed, g_bytes_unref);
	g_free(path);
	g_free(request);
	return status;
}

/*
 * To pick a commit onto a tree is to merge it with a sibling that has that tree. Their parent is
 * declared shallow, so that git looks no further back.
 */
static bugborn_status try_pick(struct pick_trial *trial, const struct rehearsal *rehearsal,
			       commit_no commit, bugborn_error *err)
{
	const struct history *history = rehearsal->history;
	commit_no parent = history_first_parent(history, commit);
	struct hex tree = oid_hex(&trial->tree), base;
	const char *args[] = { "commit-tree", "-m", "", "-p", base.digits, tree.digits, NULL };
	bugborn_status status;
	char *sibling;

	if (parent == NONE)
		return error_fail(err, BUGBORN_EMISSING, "%.12s has no parent in this clone",
				  oid_hex(&history_commit(history, commit)->id).digits);
	base = oid_hex(&history_commit(history, parent)->id);
	status = write_file(rehearsal, "shallow", base.digits, err);
	sibling = status == BUGBORN_OK ? git_ask(&rehearsal->git, args, err) : NULL;
	if (!sibling)
		return BUGBORN_EIO;
	status = merge(trial, rehearsal, sibling,
		       oid_hex(&history_commit(history, commit)->id).digits, err);
	g_free(sibling);
	return status;
}

const struct pick_trial *rehearsal_pick(struct rehearsal *rehearsal, const struct oid *tree,
					commit_no commit)
{
	char *key = g_strdup_printf("%s %u", oid_hex(tree).digits, commit);
	struct pick_trial *trial = g_hash_table_lookup(rehearsal->trials, key);
	bugborn_error err;

	if (trial) {
		g_free(key);
		return trial;
	}
	trial = g_new(struct pick_trial, 1);
	*trial = (struct pick_trial){ PICK_UNKNOWN, *tree };
	if (try_pick(trial, rehearsal, commit, &err) != BUGBORN_OK && !rehearsal_failure(rehearsal))
		rehearsal->failure = err;
	g_hash_table_insert(rehearsal->trials, key, trial);
	return trial;
}

const bugborn_error *rehearsal_failure(const struct rehearsal *rehearsal)
{
	return *rehearsal->failure.message ? &rehearsal->failure : NULL;
}
