#include "crash/frame_files.h"

#include "crash/installed.h"
#include "diff/words.h"
#include "history/definers.h"

/* Each outweighs all that follow it. */
enum {
	LIKE_PATH = 1 << 16, /* For each folder that the paths share at their ends, or the scope. */
	LIKE_CODE = 1 << 15,
	LIKE_FOUND = 1 << 14, /* It has another frame. After this, the folders shared with one. */
	MAX_CHECKED = 32,     /* Paths that are looked up in the tree. */
};

static int likeliest_first(const void *first, const void *second)
{
	const struct frame_file *a = first, *b = second;

	return a->likeness != b->likeness ? ORDER(b->likeness, a->likeness)
					  : strcmp(a->path, b->path);
}

static int nearness(const struct inquiry *inquiry, const char *path)
{
	int most = 0;

	vec_each (file, &inquiry->files) {
		size_t common = span_common_prefix(span_of(path), span_of(file->before.path));
		int folders = 0;

		for (size_t i = 0; i < common; i++)
			folders += path[i] == '/';
		most = MAX(most, strcmp(path, file->before.path) == 0 ? LIKE_FOUND : folders);
	}
	return most + LIKE_CODE * (path_role(path, NULL, NULL) == PATH_CODE);
}

/* `rest` is what is left of a path once its end matched another's. */
static bool is_used_up(struct span rest)
{
	return strspn(rest.at, "./") >= rest.len;
}

/* How many names two paths share at their ends. What is left of each stays. */
static int strip_common_names(struct span *a, struct span *b)
{
	for (int names = 0;; names++) {
		struct span last[2] = { *a, *b };

		for (int i = 0; i < 2; i++) {
			const char *slash = memrchr(last[i].at, '/', last[i].len);

			if (slash)
				last[i] = (struct span){ slash + 1,
							 last[i].at + last[i].len - slash - 1 };
		}
		if (!last[0].len || !span_equal(last[0], last[1]))
			return names;
		a->len -= MIN(a->len, last[0].len + 1);
		b->len -= MIN(b->len, last[1].len + 1);
	}
}

static void keep_existing(frame_file_vec *files, struct inquiry *inquiry)
{
	size_t kept = 0;
	struct oid blob;

	for (size_t i = 0; i < MIN(files->len, MAX_CHECKED); i++)
		if (reader_blob(&blob, &inquiry->reader, inquiry_tip(inquiry), files->at[i].path,
				NULL) == BUGBORN_OK &&
		    !oid_is_zero(&blob))
			files->at[kept++] = files->at[i];
	files->len = kept;
}

bool frame_files_by_path(frame_file_vec *out, struct inquiry *inquiry, const char *reported)
{
	u32_vec paths = { 0 };
	struct installed_file installed;
	bool ever_existed = false;

	installed_file_read(&installed, reported);
	history_paths_named(&paths, inquiry->history, word_hash(path_stem(reported)));
	vec_each (number, &paths) {
		const char *path = history_path(inquiry->history, *number);
		struct span ours = span_of(path), theirs = span_of(reported);
		int names = strip_common_names(&ours, &theirs);
		bool is_certain = names > 1 || is_used_up(theirs);

		if (!names || !past_log(inquiry->past, *number)->len ||
		    !installed_file_may_be(&installed, inquiry, path))
			continue;
		ever_existed |= is_certain;
		vec_push(out, (struct frame_file){ path,
						   LIKE_PATH * (2 * names + !ours.len) +
							   nearness(inquiry, path),
						   is_certain, !is_certain });
	}
	vec_sort(out, likeliest_first);
	keep_existing(out, inquiry);
	installed_file_release(&installed);
	vec_release(&paths);
	return ever_existed;
}

bool frame_is_bundled(const struct reported_frame *frame)
{
	static const char bundle[] =
		"(?:(?:^|/)(?:dist|build|out|umd|esm|cjs|assets|static|chunks|\\.next)/.*"
		"|bundle.*|\\.min|[.-][[:xdigit:]]{8,})\\.[cm]?js$";

	/* A shorter name is a minifier's. */
	return strlen(frame->function) > 3 &&
	       g_regex_match_simple(bundle, frame->path, G_REGEX_RAW, 0);
}

void frame_files_by_name(frame_file_vec *out, struct inquiry *inquiry, GBytes *definers,
			 const struct reported_frame *frame)
{
	definer_vec found = { 0 };
	struct installed_file installed;

	installed_file_read(&installed, frame->path);
	definers_find(&found, definers, span_of(frame->function), span_of(frame->scope));
	vec_each (definer, &found)
		if (!frame_is_bundled(frame) ||
		    installed_file_may_be(&installed, inquiry, definer->path))
			vec_push(out,
				 (struct frame_file){ definer->path,
						      LIKE_PATH * definer->has_scope +
							      nearness(inquiry, definer->path) });
	vec_sort(out, likeliest_first);
	installed_file_release(&installed);
	vec_release(&found);
}
