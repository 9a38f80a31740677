#include "history/index_sharing.h"

#include <fcntl.h>
#include <unistd.h>

#define ROOT_PART ".root-"

void index_offer(const char *path, const struct oid *first_commit)
{
	char *offer = g_strconcat(path, ROOT_PART, oid_hex(first_commit).digits, NULL);
	int fd = open(offer, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);

	if (fd >= 0)
		close(fd);
	g_free(offer);
}

/* A clone without trees could not have built the index, and would put gaps into it. */
static bool has_commit_and_tree(const struct git *git, const struct oid *id)
{
	GBytes *object, *tree = NULL;
	struct commit commit;
	bool has = git_read_commit(&object, &commit, git, id, NULL) == BUGBORN_OK &&
		   git_read(&tree, git, &commit.tree, OBJECT_TREE, NULL) == BUGBORN_OK;

	g_bytes_unref(tree);
	g_bytes_unref(object);
	return has;
}

/* `kind` follows the stem in an index's name. It tells the layout, and what bends the ancestry. */
static bool is_offer_for(const char *name, const char *kind, const struct git *git)
{
	struct span rest = span_of(name + strcspn(name, "."));
	struct oid root;

	return span_skip(&rest, kind) && span_skip(&rest, ROOT_PART) &&
	       rest.len == 2 * git->oid_width && oid_parse(&root, rest) &&
	       has_commit_and_tree(git, &root);
}

char *index_choose_shared(char *own, const struct git *git)
{
	char *folder = g_path_get_dirname(own), *shared = NULL;
	const char *kind = strrchr(own, '.');
	GDir *dir = g_file_test(own, G_FILE_TEST_EXISTS) ? NULL : g_dir_open(folder, 0, NULL);

	for (const char *name; dir && !shared && (name = g_dir_read_name(dir));)
		if (is_offer_for(name, kind, git))
			shared = g_strdup_printf("%s/%.*s%s", folder, (int)strcspn(name, "."), name,
						 kind);
	g_clear_pointer(&dir, g_dir_close);
	g_free(folder);
	if (!shared)
		return own;
	g_free(own);
	return shared;
}
