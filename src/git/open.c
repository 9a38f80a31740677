/* Finding a repository, and what bends its ancestry: replace refs, grafts and the shallow list. */
#include "git/git.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/hash.h"

/* What `git rev-parse` is asked, a line each. */
enum {
	FORMAT,
	OBJECTS,
	SHALLOW,
	GRAFTS,
	ANSWERS
};

static char **child_environment(const char *path, bool discover)
{
	/* A hook's environment describes the current folder's repository, and no other. */
	static const char *const local[] = { "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
					     "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY" };
	char **environment = g_get_environ(), *real = discover ? NULL : realpath(path, NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(local) && strcmp(path, ".") != 0; i++)
		environment = g_environ_unsetenv(environment, local[i]);
	if (real) {
		char *above = g_path_get_dirname(real);

		environment = g_environ_setenv(environment, "GIT_CEILING_DIRECTORIES", above, TRUE);
		g_free(above);
		free(real);
	}
	environment = g_environ_setenv(environment, "GIT_NO_LAZY_FETCH", "1", TRUE);
	environment = g_environ_setenv(environment, "GIT_OPTIONAL_LOCKS", "0", TRUE);
	return g_environ_setenv(environment, "LC_ALL", "C", TRUE);
}

static bugborn_status locate(char ***answers, const struct git *git, bugborn_error *err)
{
	/* clang-format off */
	static const char *const args[] = {
		"rev-parse", "--path-format=absolute", "--show-object-format",
		"--git-path", "objects", "--git-path", "shallow", "--git-path", "info/grafts", NULL,
	};
	/* clang-format on */
	bugborn_error cause;
	GBytes *output;

	if (!g_file_test(git->path, G_FILE_TEST_IS_DIR)) {
		error_set(err, "no repository at '%s': there is no such folder", git->path);
		error_hint(err, "check the path, or clone the repository there");
		return BUGBORN_ENOTFOUND;
	}
	if (git_run(&output, git, args, &cause) != BUGBORN_OK) {
		if (!strstr(cause.message, "not a git repository"))
			return error_fail(err, BUGBORN_EIO, "cannot open '%s': %s", git->path,
					  cause.message);
		error_set(err, "'%s' is not a git repository", git->path);
		error_hint(err, "run bugborn inside a clone, or name one with -C or --repos");
		return BUGBORN_ENOTFOUND;
	}
	*answers = g_strsplit(span_of_bytes(output).at, "\n", 0);
	g_bytes_unref(output);
	if (g_strv_length(*answers) != ANSWERS + 1) {
		error_set(err, "cannot open '%s': git's account of it is unreadable", git->path);
		error_hint(err, "bugborn needs git 2.31 or later, and a path with no line break");
		return BUGBORN_EIO;
	}
	return BUGBORN_OK;
}

/* Each line is a commit and its parents. In the shallow list there are none. */
static void read_grafts(struct git *git, const char *path, bool shallow)
{
	char *content = NULL;

	if (!g_file_get_contents(path, &content, NULL, NULL))
		return;
	git->ancestry_hash =
		hash_mix(git->ancestry_hash + shallow, hash_bytes(content, strlen(content)));
	for (struct span rest = span_of(content); rest.len;) {
		struct span line = span_trim(span_cut(&rest, '\n'));
		GString *parents;
		struct oid id;

		if (!oid_parse(&id, span_cut(&line, ' ')))
			continue;
		for (parents = g_string_new(""); line.len;) {
			struct span parent = span_cut(&line, ' ');

			g_string_append_printf(parents, "parent %.*s\n", SPAN_ARGS(parent));
		}
		g_hash_table_insert(git->grafts, g_memdup2(&id, sizeof(id)),
				    g_string_free(parents, FALSE));
		if (shallow)
			g_hash_table_add(git->shallow, g_memdup2(&id, sizeof(id)));
	}
	g_free(content);
}

static bugborn_status read_replacements(struct git *git, bugborn_error *err)
{
	static const char *const args[] = { "for-each-ref",
					    "--format=%(refname:lstrip=2) %(objectname)",
					    "refs/replace/", NULL };
	GBytes *output;
	bugborn_status status;

	if (g_getenv("GIT_NO_REPLACE_OBJECTS"))
		return BUGBORN_OK;
	status = git_run(&output, git, args, err);
	if (status != BUGBORN_OK)
		return status;
	for (struct span rest = span_of_bytes(output); rest.len;) {
		struct span line = span_cut(&rest, '\n');
		struct oid old, new;

		git->ancestry_hash = hash_mix(git->ancestry_hash, hash_bytes(line.at, line.len));
		if (oid_parse(&old, span_cut(&line, ' ')) && oid_parse(&new, line))
			g_hash_table_insert(git->replacements, g_memdup2(&old, sizeof(old)),
					    g_memdup2(&new, sizeof(new)));
	}
	g_bytes_unref(output);
	return BUGBORN_OK;
}

bugborn_status git_open(struct git **out, const char *path, bool discover, bugborn_error *err)
{
	struct git *git = g_new0(struct git, 1);
	char **answers = NULL;
	bugborn_status status;

	*out = NULL;
	git->path = g_strdup(path);
	git->environment = child_environment(path, discover);
	git->replacements = g_hash_table_new_full(oid_hash, oid_equal, g_free, g_free);
	git->grafts = g_hash_table_new_full(oid_hash, oid_equal, g_free, g_free);
	git->shallow = g_hash_table_new_full(oid_hash, oid_equal, g_free, NULL);

	status = locate(&answers, git, err);
	if (status != BUGBORN_OK)
		goto done;
	git->objects_dir = g_strdup(answers[OBJECTS]);
	git->oid_width = strcmp(answers[FORMAT], "sha256") == 0 ? OID_SHA256 : OID_SHA1;
	git->store = store_open(git->objects_dir, git->oid_width);
	read_grafts(git, answers[GRAFTS], false);
	read_grafts(git, answers[SHALLOW], true);
	status = read_replacements(git, err);
	if (status == BUGBORN_OK)
		*out = g_steal_pointer(&git);
done:
	g_strfreev(answers);
	git_free(git);
	return status;
}

void git_free(struct git *git)
{
	if (!git)
		return;
	g_hash_table_destroy(git->shallow);
	g_hash_table_destroy(git->grafts);
	g_hash_table_destroy(git->replacements);
	store_free(git->store);
	g_strfreev(git->environment);
	g_free(git->objects_dir);
	g_free(git->path);
	g_free(git);
}
