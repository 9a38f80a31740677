/* What a reader of the fix would look up first: the code that it calls, and where its names began.
 */
#include "diff/words.h"
#include "history/mentions.h"
#include "history/name_origin.h"
#include "llm/prompt.h"
#include "methods/agent/material.h"
#include "methods/auto/fix_features.h"
#include "syntax/heading.h"

enum {
	MAX_DEFINITION_LINES = 12,
	MAX_NAMES_TRIED = 8,
	MAX_ORIGINS = 3,
	MIN_NAME = 4,
	MAX_MENTIONS = 40,     /* A word in more messages than this names no single feature. */
	MAX_MENTION_FILES = 8, /* Of the oldest such commit, searched for the name. */
};

/* Definitions */

/* The weighted lines from `first` on that define one key; returns the index after them. */
static size_t definition_end(const struct fix_features *fix, size_t first)
{
	size_t end = first;

	while (end < fix->lines.len && fix->lines.at[end].weights[GROUP_DEFINITION] > 0 &&
	       fix->lines.at[end].key == fix->lines.at[first].key)
		end++;
	return end;
}

static void view_definition(GString *out, const struct start *first, const struct start *last)
{
	const struct text *text = first->file->text;
	uint32_t end = MIN(last->line + 1, first->line + MAX_DEFINITION_LINES);

	g_string_append_printf(out, "%s:%u\n", first->file->path, first->line + 1);
	for (uint32_t line = first->line; line < end; line++)
		if (outline_is_code(first->file->outline, line))
			view_line(g_string_append_c(out, ' '), span_trim(text_line(text, line)));
	g_string_append(out, end <= last->line ? " [...]\n" : "");
}

static bool is_changed_by_fix(const struct key *key)
{
	return key && (key->weights[KEY_ADDED] > 0 || key->weights[KEY_REMOVED] > 0 ||
		       key->weights[KEY_NAMED] > 0);
}

void view_definitions(GString *out, const struct material *material, size_t tokens)
{
	struct fix_features fix;

	fix_features_read(&fix, material->inquiry);
	for (size_t first = 0, end; first < fix.lines.len; first = MAX(end, first + 1)) {
		const struct start *start = &fix.starts.at[first];
		size_t before = out->len;

		end = definition_end(&fix, first);
		if (end == first ||
		    !is_changed_by_fix(fix_find_key(&fix, fix.lines.at[first].key)) ||
		    material_shows(material, start->file->path, start->line))
			continue;
		view_definition(out, start, &fix.starts.at[end - 1]);
		if (tokens_in(span_of(out->str)) > tokens)
			g_string_truncate(out, before);
	}
	fix_features_release(&fix);
}

/* Origins */

/* Such as a chip's or a protocol's, "rtl8125", or an option's, "--retry". */
static bool names_something(struct span word, struct span prose)
{
	bool has_digit = false;

	for (size_t i = 0; i < word.len; i++)
		has_digit |= g_ascii_isdigit(word.at[i]);
	return word.len >= MIN_NAME && !g_ascii_isdigit(word.at[0]) &&
	       (has_digit || word_looks_like_code(word, prose) ||
		(word.at >= prose.at + 2 && memcmp(word.at - 2, "--", 2) == 0));
}

static void add_files_of(u32_vec *paths, const struct history *history, commit_no number)
{
	const struct history_commit *commit = history_commit(history, number);

	for (uint32_t i = 0; i < MIN(commit->change_count, MAX_MENTION_FILES); i++)
		vec_push(paths, history_change(history, commit->first_change + i)->path);
}

/*
 * Reading every diff would take minutes in a large project. The search starts instead from the
 * fix's files, and from those of the first commit whose message has the name. NONE if it fails.
 */
static commit_no origin_of(struct inquiry *inquiry, const struct mentions *mentions,
			   struct span name)
{
	struct name_query search = { inquiry->past, &inquiry->reader, name, MAX_MENTION_FILES };
	u32_vec tellers = { 0 }, paths = { 0 };
	change_no origin = NONE;

	if (mentions_find(&tellers, mentions, word_hash(name), MAX_MENTIONS) <= MAX_MENTIONS) {
		history_sort_newest_first(inquiry->history, &tellers);
		if (tellers.len)
			add_files_of(&paths, inquiry->history, *vec_last(&tellers));
		for (size_t i = 0; i < MIN(inquiry->files.len, MAX_MENTION_FILES); i++) {
			path_no path = history_find_path(inquiry->history,
							 inquiry->files.at[i].before.path);

			if (path != NONE)
				vec_push(&paths, path);
		}
		origin = name_origin(&search, &paths);
	}
	vec_release(&tellers);
	vec_release(&paths);
	return origin == NONE ? NONE : history_change(inquiry->history, origin)->commit;
}

/* Returns whether it added a line. */
static bool view_origin(GString *out, const struct material *material, struct span name,
			commit_no commit)
{
	if (commit == NONE || !inquiry_may_name(material->inquiry, commit) ||
	    !history_commit(material->inquiry->history, commit)->parent_count)
		return false;
	g_string_append_printf(out, "%.*s: ", SPAN_ARGS(name));
	if (material_letter(material, commit))
		g_string_append_c(out, material_letter(material, commit));
	else
		view_commit(out, material->inquiry, commit);
	g_string_append_c(out, '\n');
	return true;
}

void view_origins(GString *out, const struct material *material)
{
	struct mentions *mentions = mentions_new(material->inquiry->past);
	struct span message = span_of(material->inquiry->message), line;
	u32_vec tried = { 0 };
	int told = 0;

	while (message_next_prose(&line, &message)) {
		for (struct span rest = line, word; told < MAX_ORIGINS &&
						    tried.len < MAX_NAMES_TRIED &&
						    word_next(&word, &rest);) {
			if (!names_something(word, line) || u32_set_has(&tried, word_hash(word)))
				continue;
			vec_push(&tried, word_hash(word));
			u32_vec_make_set(&tried);
			told += view_origin(out, material, word,
					    origin_of(material->inquiry, mentions, word));
		}
	}
	vec_release(&tried);
	mentions_free(mentions);
}
