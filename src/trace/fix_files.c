#include "trace/fix_files.h"

#include "base/error.h"
#include "git/pathspec.h"

enum {
	MAX_NAMED_SKIPS = 20
};

void fix_files_add(struct inquiry *inquiry, edit_vec *edits)
{
	edits_pair_renames(edits, &inquiry->reader);
	vec_each (edit, edits) {
		vec_push(&vec_last(&inquiry->parts)->edits, edit_copy(edit));
		vec_push(&inquiry->files,
			 (struct fix_file){ *edit, inquiry->parts.len - 1,
					    path_role(edit->new.path, NULL, NULL) });
	}
	edits->len = 0;
}

static void drop(struct fix_file *file)
{
	edit_release(&file->edit);
	file->edit.old.path = NULL;
}

static bool is_dropped(const struct fix_file *file)
{
	return !file->edit.old.path;
}

/* A file that becomes a test, or ceases to be generated, counts as what matters more. */
static enum path_role role_of(struct inquiry *inquiry, const struct fix_file *file)
{
	const struct edit_side *old = &file->edit.old, *new = &file->edit.new;
	struct path_attributes attributes =
		attributes_at(&inquiry->reader, inquiry->parts.at[file->part].parent, old->path);
	enum path_role before = path_role(old->path, old->text, &attributes);
	enum path_role after = path_role(new->path, new->text, &attributes);

	return !old->text->size ? after : !new->text->size ? before : MIN(before, after);
}

/* The indexes of the files that are left: code first, then in the order of `enum path_role`. */
static u32_vec order_by_role(const struct inquiry *inquiry)
{
	u32_vec order = { 0 };

	for (enum path_role role = 0; role < PATH_ROLES; role++)
		for (uint32_t i = 0; i < inquiry->files.len; i++)
			if (inquiry->files.at[i].role == role && !is_dropped(&inquiry->files.at[i]))
				vec_push(&order, i);
	return order;
}

static bugborn_status drop_other_paths(struct inquiry *inquiry, bugborn_error *err)
{
	struct pathspec wanted;
	bugborn_status status =
		pathspec_read(&wanted, inquiry->repo->git, inquiry->query->paths, err);
	size_t kept = 0;

	vec_each (file, &inquiry->files) {
		if (pathspec_matches(&wanted, file->edit.old.path) ||
		    pathspec_matches(&wanted, file->edit.new.path))
			kept++;
		else
			drop(file);
	}
	if (!kept && inquiry->files.len)
		answer_warn(inquiry->answer, "nothing-to-trace",
			    "paths start at the current folder, as for git",
			    "the fix changes no file among the given paths");
	pathspec_release(&wanted);
	return status;
}

static void read_texts(struct inquiry *inquiry)
{
	u32_vec order = order_by_role(inquiry);
	size_t allowed = answer_limit(inquiry->answer, order.len, FIX_MAX_FILES,
				      "files of the fix are read, code first");

	for (size_t i = 0; i < order.len; i++) {
		struct fix_file *file = &inquiry->files.at[order.at[i]];

		if (i < allowed && edit_read(&file->edit, &inquiry->reader, NULL) == BUGBORN_OK)
			file->role = role_of(inquiry, file);
		else
			drop(file);
	}
	vec_release(&order);
}

static const char *why_untraceable(const struct fix_file *file)
{
	const char *kind = text_why_untraceable(file->edit.old.text);

	return kind ? kind : text_why_untraceable(file->edit.new.text);
}

static void drop_untraceable(struct inquiry *inquiry)
{
	size_t count = 0;

	vec_each (file, &inquiry->files) {
		const char *kind = is_dropped(file) ? NULL : why_untraceable(file);

		if (!kind)
			continue;
		if (count++ < MAX_NAMED_SKIPS)
			answer_warn(inquiry->answer, "skipped-file", NULL, "skipped %s file '%s'",
				    kind, file->edit.old.path);
		drop(file);
	}
	if (count > MAX_NAMED_SKIPS)
		answer_warn(inquiry->answer, "skipped-file", NULL,
			    "skipped %zu more files that cannot be read as lines",
			    count - MAX_NAMED_SKIPS);
}

static void diff_texts_within_limit(struct inquiry *inquiry)
{
	u32_vec order = order_by_role(inquiry);
	size_t removed = 0;
	bugborn_error cause;

	error_set(&cause, "with it the fix removes more than the limit of %d lines",
		  FIX_MAX_REMOVED_LINES);
	vec_each (index, &order) {
		struct fix_file *file = &inquiry->files.at[*index];
		bugborn_status status = edit_diff(&file->edit, &inquiry->reader, NULL);

		if (status == BUGBORN_OK &&
		    removed + file->edit.old.changed > FIX_MAX_REMOVED_LINES)
			status = reader_note(&inquiry->reader, file->edit.old.path, BUGBORN_ELIMIT,
					     &cause, NULL);
		if (status == BUGBORN_OK)
			removed += file->edit.old.changed;
		else
			drop(file);
	}
	vec_release(&order);
}

static void open_outlines(struct fix_file *file, const struct inquiry *inquiry)
{
	file->before = traced_file_of(inquiry->repo, inquiry->parts.at[file->part].parent,
				      &file->edit.old);
	file->before.fix = file;
	file->language = file->before.language;
	file->after = outline_new(file->edit.new.text, file->language, &inquiry->repo->outlines);
}

bugborn_status fix_files_read(struct inquiry *inquiry, bugborn_error *err)
{
	const char *const *paths = inquiry->query->paths;
	bugborn_status status = paths && *paths ? drop_other_paths(inquiry, err) : BUGBORN_OK;
	size_t kept = 0;

	if (status != BUGBORN_OK)
		return status;
	read_texts(inquiry);
	drop_untraceable(inquiry);
	diff_texts_within_limit(inquiry);
	vec_each (file, &inquiry->files)
		if (!is_dropped(file))
			inquiry->files.at[kept++] = *file;
	inquiry->files.len = kept;
	vec_each (file, &inquiry->files)
		open_outlines(file, inquiry);
	return BUGBORN_OK;
}
