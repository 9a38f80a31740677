/* Blame stops at a change that was applied again, so a model is told of each such pair. */
#include "methods/agent/material.h"

#include "change/copy.h"

enum {
	MAX_DISTANCE = 60, /* Between the two, in changes of their file. */
	MAX_REPEATS = 3,
};

static void view_repeat(GString *out, const struct material *material, commit_no other,
			const char *relation)
{
	char letter = material_letter(material, other);

	g_string_append_printf(out, "  in a file of the fix, it %s ", relation);
	if (letter)
		g_string_append_c(out, letter);
	else
		view_commit(out, material->inquiry, other);
	g_string_append_c(out, '\n');
}

static const char *relation_of(bool undoes, bool is_older)
{
	if (undoes)
		return is_older ? "reverts" : "was reverted by";
	return is_older ? "repeats the change of" : "was repeated by";
}

/* `told` lists the commits that were named already. */
static void compare_in_log(GString *out, u32_vec *told, const struct material *material,
			   struct matcher *matcher, const u32_vec *log, size_t own)
{
	struct inquiry *inquiry = material->inquiry;
	size_t end = MIN(own + MAX_DISTANCE, log->len);

	for (size_t i = own - MIN(own, MAX_DISTANCE); i < end && told->len < MAX_REPEATS; i++) {
		commit_no other = history_change(inquiry->history, log->at[i])->commit;
		enum copy_kind kind = i == own || u32_set_has(told, other)
					      ? COPY_NONE
					      : change_copies(matcher, log->at[own], log->at[i]);

		if (kind == COPY_NONE)
			continue;
		view_repeat(out, material, other, relation_of(kind == COPY_REVERTS, i > own));
		vec_push(told, other);
		u32_vec_make_set(told);
	}
}

void view_repeats(GString *out, const struct material *material, commit_no commit)
{
	struct inquiry *inquiry = material->inquiry;
	struct matcher *matcher =
		matcher_new(&inquiry->reader, inquiry->past, inquiry->query, MATCHER_FEW_PATCHES);
	u32_vec told = { 0 };

	vec_each (shown, &material->files) {
		path_no path = history_find_path(inquiry->history, shown->file->before.path);
		const u32_vec *log;

		if (path == NONE || shown->is_aside)
			continue;
		log = past_log(inquiry->past, path);
		for (size_t i = 0; i < log->len; i++)
			if (history_change(inquiry->history, log->at[i])->commit == commit)
				compare_in_log(out, &told, material, matcher, log, i);
	}
	vec_release(&told);
	matcher_free(matcher);
}
