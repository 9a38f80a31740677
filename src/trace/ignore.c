#include "trace/ignore.h"

#define LIST_PATH ".git-blame-ignore-revs"

size_t ignore_list_read(oid_vec *out, struct input *list)
{
	size_t bad = 0;

	for (struct span line; input_peek_line(&line, list, 0); input_take_line(list)) {
		struct span hash = span_trim(span_cut(&line, '#'));
		struct oid id;

		if ((hash.len == 2 * OID_SHA1 || hash.len == 2 * OID_SHA256) &&
		    oid_parse(&id, hash))
			vec_push(out, id);
		else if (hash.len && !bad)
			bad = list->line;
	}
	return bad;
}

static void read_list(oid_vec *out, struct inquiry *inquiry, uint32_t part)
{
	commit_no parent = inquiry->parts.at[part].parent;
	struct text *text = NULL;
	struct input list;
	size_t bad;

	vec_each (file, &inquiry->files)
		if (!text && file->part == part && strcmp(file->edit.new.path, LIST_PATH) == 0)
			text = text_ref(file->edit.new.text);
	if (!text && parent != NONE)
		text = reader_file(&inquiry->reader, parent, LIST_PATH);
	if (!text)
		return;
	input_open_bytes(&list, LIST_PATH, (struct span){ text->data, text->size });
	bad = ignore_list_read(out, &list);
	if (bad || list.status != BUGBORN_OK)
		answer_warn(inquiry->answer, "ignore-list", "each line needs a full hash",
			    "line %zu of " LIST_PATH " is no commit's hash, and is passed over",
			    MAX(bad, 1));
	input_release(&list);
	text_unref(text);
}

static void add_known(u32_vec *out, struct inquiry *inquiry, const oid_vec *ids)
{
	vec_each (id, ids) {
		commit_no commit = history_find_commit(inquiry->history, id);

		if (past_has(inquiry->past, commit))
			vec_push(out, commit);
	}
}

void ignored_commits(u32_vec *out, struct inquiry *inquiry, const oid_vec *more)
{
	oid_vec listed = { 0 };

	for (uint32_t part = 0; part < inquiry->parts.len; part++)
		read_list(&listed, inquiry, part);
	add_known(out, inquiry, &listed);
	if (more)
		add_known(out, inquiry, more);
	u32_vec_make_set(out);
	vec_release(&listed);
}
