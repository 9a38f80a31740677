#include "bisect/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/error.h"
#include "git/environment.h"
#include "git/tree.h"

enum {
	OPEN_FOLDERS = 16 /* For nftw(). */
};

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

void overlay_add(overlay *files, const char *path, GBytes *content)
{
	if (overlay_has(files, path))
		g_bytes_unref(content);
	else
		vec_push(files, (struct overlay_file){ g_strdup(path), content });
}

bool overlay_has(const overlay *files, const char *path)
{
	vec_each (file, files)
		if (strcmp(file->path, path) == 0)
			return true;
	return false;
}

void overlay_release(overlay *files)
{
	vec_each (file, files) {
		g_free(file->path);
		g_bytes_unref(file->content);
	}
	vec_release(files);
}

bugborn_status git_do(const struct git *git, const char *const *args, bugborn_error *err)
{
	GBytes *output;
	bugborn_status status = git_run(&output, git, args, err);

	g_bytes_unref(output);
	return status;
}

static char *git_path(const struct scratch_tree *scratch, const char *name)
{
	return g_build_filename(scratch->git.path, ".git", name, NULL);
}

static bugborn_status write_git_file(const struct scratch_tree *scratch, const char *name,
				     struct span content, bugborn_error *err)
{
	char *path = git_path(scratch, name);
	GError *failure = NULL;
	bool is_written = g_file_set_contents(path, content.at, (gssize)content.len, &failure);

	if (!is_written)
		error_set(err, "cannot write the temporary checkout: %s", failure->message);
	g_clear_error(&failure);
	g_free(path);
	return is_written ? BUGBORN_OK : BUGBORN_EIO;
}

/* Opening */

/* A submodule's name may have slashes, so its git folder lies at any depth. */
static void list_module_stores(GString *out, const char *folder)
{
	char *store = g_build_filename(folder, "objects", "pack", NULL);
	GDir *entries = NULL;

	if (g_file_test(store, G_FILE_TEST_IS_DIR))
		g_string_append_printf(out, "%s/objects\n", folder);
	else if (!g_file_test(folder, G_FILE_TEST_IS_SYMLINK))
		entries = g_dir_open(folder, 0, NULL);
	for (const char *name; entries && (name = g_dir_read_name(entries));) {
		char *inner = g_build_filename(folder, name, NULL);

		list_module_stores(out, inner);
		g_free(inner);
	}
	g_clear_pointer(&entries, g_dir_close);
	g_free(store);
}

static bugborn_status borrow_objects(const struct scratch_tree *scratch, bugborn_error *err)
{
	char *store =
		git_ask(scratch->source,
			WORDS("rev-parse", "--path-format=absolute", "--git-path", "objects"), err);
	char *modules = g_canonicalize_filename("../modules", store ? store : "/");
	GString *stores = g_string_new(store);
	bugborn_status status = BUGBORN_EIO;

	if (store) {
		list_module_stores(g_string_append_c(stores, '\n'), modules);
		status = write_git_file(scratch, "objects/info/alternates", span_of(stores->str),
					err);
	}
	g_string_free(stores, TRUE);
	g_free(modules);
	g_free(store);
	return status;
}

/* Many builds ask `git describe` for their version. */
static bugborn_status copy_tags(const struct scratch_tree *scratch, bugborn_error *err)
{
	GBytes *refs;
	bugborn_status status = git_run(&refs, scratch->source,
					WORDS("for-each-ref", "--format=%(objectname) %(refname)",
					      "refs/replace/", "refs/tags/"),
					err);

	if (status == BUGBORN_OK)
		status = write_git_file(scratch, "packed-refs", span_of_bytes(refs), err);
	g_bytes_unref(refs);
	return status;
}

static bugborn_status copy_shallow(const struct scratch_tree *scratch, bugborn_error *err)
{
	GString *list = g_string_new("");
	bugborn_status status = BUGBORN_OK;
	GHashTableIter iter;
	void *id;

	g_hash_table_iter_init(&iter, scratch->source->shallow);
	while (g_hash_table_iter_next(&iter, &id, NULL))
		g_string_append_printf(list, "%s\n", oid_hex(id).digits);
	if (list->len)
		status = write_git_file(scratch, "shallow", span_of(list->str), err);
	g_string_free(list, TRUE);
	return status;
}

/* The variables of a hook would lead the command's git to the user's repository. */
static char **command_environment(const struct git *git)
{
	char **names = g_listenv(), **environment = g_get_environ();

	for (char **name = names; *name; name++)
		if (!g_environ_getenv(git->environment, *name))
			environment = g_environ_unsetenv(environment, *name);
	g_strfreev(names);
	return g_environ_setenv(environment, "PWD", git->path, TRUE);
}

static bugborn_status create_repository(struct scratch_tree *scratch, bugborn_error *err)
{
	const char *format = scratch->source->oid_width == OID_SHA256 ? "--object-format=sha256"
								      : "--object-format=sha1";
	struct git *git = &scratch->git;
	bugborn_status status;

	git->environment =
		g_environ_setenv(git->environment, "GIT_DEFAULT_REF_FORMAT", "files", TRUE);
	git->environment = g_environ_setenv(git->environment, "GIT_LITERAL_PATHSPECS", "1", TRUE);
	status = git_do(git, WORDS("init", "--quiet", "--template=", format), err);
	return status == BUGBORN_OK
		       ? git_do(git, WORDS("config", "core.hooksPath", "/dev/null"), err)
		       : status;
}

bugborn_status scratch_open(struct scratch_tree *out, const struct git *source, bugborn_error *err)
{
	GError *failure = NULL;
	char *made = g_dir_make_tmp("bugborn-XXXXXX", &failure), *folder;
	bugborn_status status;

	*out = (struct scratch_tree){ source };
	if (!made) {
		error_set(err, "cannot make a temporary checkout: %s", failure->message);
		error_hint(err, "set TMPDIR to a folder with room for one");
		g_error_free(failure);
		return BUGBORN_EIO;
	}
	folder = g_canonicalize_filename(made, NULL);
	git_choose_environment(&out->git, folder, false);
	g_assert(strcmp(out->git.path, folder) == 0); /* It is deleted at the end. */
	g_free(folder);
	g_free(made);
	out->environment = command_environment(&out->git);
	status = create_repository(out, err);
	if (status == BUGBORN_OK)
		status = borrow_objects(out, err);
	if (status == BUGBORN_OK)
		status = copy_tags(out, err);
	return status == BUGBORN_OK ? copy_shallow(out, err) : status;
}

/* Some builds leave folders that cannot be written to. */
static int unlock_folder(const char *path, const struct stat *file, int kind,
			 struct FTW *where G_GNUC_UNUSED)
{
	if ((kind == FTW_D || kind == FTW_DNR) && (file->st_mode & S_IRWXU) != S_IRWXU)
		chmod(path, S_IRWXU);
	return 0;
}

static int remove_entry(const char *path, const struct stat *file G_GNUC_UNUSED,
			int kind G_GNUC_UNUSED, struct FTW *where G_GNUC_UNUSED)
{
	(void)remove(path);
	return 0;
}

static void remove_folder(const char *path)
{
	nftw(path, unlock_folder, OPEN_FOLDERS, FTW_PHYS | FTW_MOUNT);
	nftw(path, remove_entry, OPEN_FOLDERS, FTW_PHYS | FTW_MOUNT | FTW_DEPTH);
}

void scratch_release(struct scratch_tree *scratch)
{
	if (scratch->git.path)
		remove_folder(scratch->git.path);
	g_free(scratch->git.path);
	g_strfreev(scratch->git.environment);
	g_strfreev(scratch->environment);
}

/* Checking out. Git writes every file, so no link in a commit can lead outside the checkout. */

/* A file that no commit has yet is executable if it is a script. */
static char *mode_of(const struct scratch_tree *scratch, const struct overlay_file *file,
		     const struct oid *modes)
{
	struct hex commit = oid_hex(modes);
	char *entry =
		git_ask(&scratch->git, WORDS("ls-tree", commit.digits, "--", file->path), NULL);
	const char *usual =
		span_starts_with(span_of_bytes(file->content), "#!") ? "100755" : "100644";
	char *mode = g_strndup(entry && strstr(entry, " blob ") ? entry : usual, strlen(usual));

	g_free(entry);
	return mode;
}

static bugborn_status stage(const struct scratch_tree *scratch, const struct overlay_file *file,
			    const struct oid *modes, bugborn_error *err)
{
	const struct git *git = &scratch->git;
	bugborn_status status;
	char *blob, *mode;

	if (!file->content)
		return git_do(git, WORDS("update-index", "--force-remove", "--", file->path), err);
	status = write_git_file(scratch, "carried", span_of_bytes(file->content), err);
	if (status != BUGBORN_OK)
		return status;
	blob = git_ask(git, WORDS("hash-object", "-w", "--no-filters", ".git/carried"), err);
	if (!blob)
		return BUGBORN_EIO;
	mode = mode_of(scratch, file, modes);
	status = git_do(
		git,
		WORDS("update-index", "--add", "--replace", "--cacheinfo", mode, blob, file->path),
		err);
	g_free(mode);
	g_free(blob);
	return status;
}

/* A submodule whose commit is at hand becomes a plain folder. Any other stays empty. */
static void stage_submodule(const char *path, const struct oid *old G_GNUC_UNUSED,
			    const struct oid *commit, void *payload)
{
	const struct git *git = payload;
	char *prefix = g_strdup_printf("--prefix=%s/", path);
	struct hex hex = oid_hex(commit);

	if (git_do(git, WORDS("cat-file", "-e", hex.digits), NULL) == BUGBORN_OK &&
	    git_do(git, WORDS("update-index", "--force-remove", "--", path), NULL) == BUGBORN_OK)
		git_do(git, WORDS("read-tree", prefix, hex.digits), NULL);
	g_free(prefix);
}

static bugborn_status stage_submodules(const struct scratch_tree *scratch, const struct oid *id,
				       bugborn_error *err)
{
	struct commit commit;
	struct oid list;
	GBytes *object;
	bugborn_status status = git_read_commit(&object, &commit, scratch->source, id, err);

	if (status != BUGBORN_OK)
		return status;
	status = tree_find(&list, scratch->source, &commit.tree, ".gitmodules", ENTRY_FILE, err);
	if (status == BUGBORN_OK && !oid_is_zero(&list))
		status = tree_diff(scratch->source, &(struct oid){ { 0 } }, &commit.tree,
				   ENTRY_SUBMODULE, stage_submodule, (void *)&scratch->git, err);
	g_bytes_unref(object);
	return status;
}

bugborn_status scratch_check_out(const struct scratch_tree *scratch, const struct oid *commit,
				 const overlay *files, const struct oid *modes, bugborn_error *err)
{
	const struct git *git = &scratch->git;
	struct hex hex = oid_hex(commit);
	bugborn_status status = git_do(git,
				       WORDS("checkout", "--quiet", "--force",
					     "--no-recurse-submodules", "--detach", hex.digits),
				       err);

	if (status == BUGBORN_OK)
		status = stage_submodules(scratch, commit, err);
	vec_each (file, files)
		if (status == BUGBORN_OK)
			status = stage(scratch, file, modes, err);
	if (status == BUGBORN_OK)
		status = git_do(git, WORDS("checkout-index", "--all", "--force", "--index"), err);
	return status == BUGBORN_OK ? git_do(git, WORDS("clean", "-ffdxq"), err) : status;
}
