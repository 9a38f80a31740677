#include "history/text_search.h"

#include "diff/similar.h"
#include "diff/words.h"
#include "history/diff_words.h"

struct text_scan {
	struct text_search *search;
	u32_vec words; /* Of the text. */
};

static bool is_word_byte(char byte)
{
	return g_ascii_isalnum(byte) || byte == '_' || (byte & 0x80);
}

static bool splits_word(struct span code, const char *at)
{
	return at > code.at && at < code.at + code.len && is_word_byte(at[-1]) &&
	       is_word_byte(at[0]);
}

static int count_in(struct span code, struct span text)
{
	const char *end = code.at + code.len;
	int count = 0;

	for (const char *at = code.at; (at = memmem(at, end - at, text.at, text.len)); at++)
		count += !splits_word(code, at) && !splits_word(code, at + text.len);
	return count;
}

static void add_lines(struct text_change *out, struct span text, change_no change,
		      const struct edit *edit, const struct hunk *hunk, bool is_removed)
{
	const struct edit_side *side = is_removed ? &edit->old : &edit->new;
	struct line_range lines = is_removed ? hunk->old : hunk->new;

	for (uint32_t line = lines.first; line < lines.end; line++) {
		struct span code = span_trim(text_line(side->text, line));
		int count = count_in(text_line(side->text, line), text);

		out->gain += is_removed ? -count : count;
		if (count)
			vec_push(&out->matches,
				 (struct text_match){ change, side->path, line, is_removed,
						      g_strndup(code.at, code.len) });
	}
}

bool path_is_in(const char *path, const char *place)
{
	size_t len = strlen(place);

	return !len || (strncmp(path, place, len) == 0 && (!path[len] || path[len] == '/'));
}

static bool has_text(const struct text *version, struct span text)
{
	return memmem(version->data, version->size, text.at, text.len) != NULL;
}

static void add_change(struct text_change *out, const struct text_search *search, change_no change)
{
	const struct history *history = search->reader->repo->history;
	struct edit edit = edit_of_change(history, history_change(history, change));

	if (path_is_in(edit.new.path, search->folder) &&
	    edit_read(&edit, search->reader, NULL) == BUGBORN_OK &&
	    (has_text(edit.old.text, search->text) || has_text(edit.new.text, search->text)))
		edit_diff(&edit, search->reader, NULL);
	for (uint32_t i = 0; i < edit.hunk_count; i++) {
		add_lines(out, search->text, change, &edit, &edit.hunks[i], true);
		add_lines(out, search->text, change, &edit, &edit.hunks[i], false);
	}
	edit_release(&edit);
}

/* A line that is removed in one place and added in another, whitespace aside, only moved. */
static void drop_moved_lines(struct text_change *change)
{
	GHashTable *balances = g_hash_table_new(NULL, NULL);
	size_t kept = 0;

	vec_each (match, &change->matches) {
		void *key = GUINT_TO_POINTER(line_hash(span_of(match->code)));
		int balance = GPOINTER_TO_INT(g_hash_table_lookup(balances, key));

		g_hash_table_insert(balances, key,
				    GINT_TO_POINTER(balance + (match->is_removed ? -1 : 1)));
	}
	vec_each (match, &change->matches) {
		void *key = GUINT_TO_POINTER(line_hash(span_of(match->code)));
		int balance = GPOINTER_TO_INT(g_hash_table_lookup(balances, key));

		if (match->is_removed ? balance < 0 : balance > 0)
			change->matches.at[kept++] = *match;
		else
			g_free(match->code);
	}
	change->matches.len = kept;
	g_hash_table_unref(balances);
}

static bool open_commit(const struct text_search *search, commit_no number)
{
	const struct history *history = search->reader->repo->history;
	const struct history_commit *commit = history_commit(history, number);
	struct text_change change = { number };
	bool goes_on;

	for (uint32_t i = 0; i < commit->change_count; i++)
		add_change(&change, search, commit->first_change + i);
	drop_moved_lines(&change);
	goes_on = !change.matches.len || search->visit(&change, search->payload);
	vec_each (match, &change.matches)
		g_free(match->code);
	vec_release(&change.matches);
	return goes_on;
}

static bool scan_commit(const struct diff_words *words, void *payload)
{
	const struct text_scan *scan = payload;
	struct text_search *search = scan->search;

	if (words->gap && !search->gaps++) {
		search->first_gap = words->commit;
		search->gap = words->gap;
	}
	vec_each (word, &scan->words)
		if (!(diff_words_use(words, *word) & USE_WHOLE))
			return true;
	return !words->count || open_commit(search, words->commit);
}

bool text_search_run(struct text_search *search, const u32_vec *commits)
{
	struct text_scan scan = { search };
	bool is_whole;

	for (struct span rest = search->text, word; word_next(&word, &rest);)
		vec_push(&scan.words, word_hash(word));
	is_whole =
		diff_words_read(search->reader->repo, commits, search->query, scan_commit, &scan);
	vec_release(&scan.words);
	return is_whole;
}
