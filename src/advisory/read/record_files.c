#include "advisory/read/record_files.h"

#include <errno.h>
#include <sys/stat.h>

#include "base/error.h"

enum {
	MAX_RECORD_MIB = 32
};

bool record_file_is_yaml(const char *path)
{
	return g_regex_match_simple("\\.ya?ml$", path, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static bool is_record(const char *name)
{
	return g_regex_match_simple("\\.(json|ya?ml)$", name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static bugborn_status list_below(GPtrArray *out, const char *folder, bugborn_error *err)
{
	GDir *listing = g_dir_open(folder, 0, NULL);
	bugborn_status status = BUGBORN_OK;
	const char *name;

	if (!listing)
		return error_fail(err, BUGBORN_EIO, "cannot list '%s': %s", folder,
				  g_strerror(errno));
	while (status == BUGBORN_OK && (name = g_dir_read_name(listing))) {
		char *path =
			g_strconcat(folder, g_str_has_suffix(folder, "/") ? "" : "/", name, NULL);
		struct stat info;

		if (name[0] != '.' && lstat(path, &info) == 0 && S_ISDIR(info.st_mode))
			status = list_below(out, path, err);
		else if (name[0] != '.' && is_record(name))
			g_ptr_array_add(out, g_steal_pointer(&path));
		g_free(path);
	}
	g_dir_close(listing);
	return status;
}

static int by_path(gconstpointer a, gconstpointer b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

bugborn_status record_files_list(GPtrArray *out, const char *folder, bugborn_error *err)
{
	bugborn_status status = list_below(out, folder, err);

	g_ptr_array_sort(out, by_path);
	if (status == BUGBORN_OK && !out->len)
		return error_fail(err, BUGBORN_ENOTFOUND, "'%s' holds no .json, .yaml or .yml file",
				  folder);
	return status;
}

bugborn_status record_file_read(struct span *out, struct input *input, const char *path,
				bugborn_error *err)
{
	const size_t limit = (size_t)MAX_RECORD_MIB << 20;
	bugborn_status status = input_open(input, path, err);

	if (status != BUGBORN_OK)
		return status;
	if (input_peek(input, limit) >= 0)
		return error_fail(err, BUGBORN_ELIMIT,
				  "'%s' is above the limit of %d MiB for a record", input->name,
				  MAX_RECORD_MIB);
	*out = input_ahead(input, limit);
	return input_status(input, err);
}

static bool is_same_file(const char *a, const char *b)
{
	struct stat first, second;

	return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

bugborn_status record_file_write(const char *path, const char *text, const char *source,
				 bugborn_error *err)
{
	char *folder = g_path_get_dirname(path);
	bugborn_status status = BUGBORN_OK;
	GError *error = NULL;

	g_mkdir_with_parents(folder, 0777);
	if (is_same_file(path, source)) {
		status =
			error_fail(err, BUGBORN_EINVALID, "'%s' is the record that was read", path);
		error_hint(err,
			   "write to another folder, and review the changes before you copy them");
	} else if (!g_file_set_contents(path, text, -1, &error)) {
		status =
			error_fail(err, BUGBORN_EIO, "cannot write '%s': %s", path, error->message);
	}
	g_clear_error(&error);
	g_free(folder);
	return status;
}
