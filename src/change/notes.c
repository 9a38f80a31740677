#include "change/notes.h"

#include "base/error.h"

enum {
	MIN_DIGITS = 7,
	PREFIX_DIGITS = 16,
	BLOCK = 4096 /* Commits whose notes are cached together. */
};

/*
 * In a pattern, '#' is the hash, a space is any run of spaces and punctuation, and case does not
 * count. '$' means that the sentence ends there, and '\n' that the line does too. A note must start
 * a line, so that prose such as "this was not cherry picked from" is none.
 */
static const struct {
	const char *pattern;
	enum note_kind kind;
} forms[] = {
	{ "this reverts commit #", NOTE_REVERTS },
	{ "this reverts #", NOTE_REVERTS },
	{ "this commit reverts #", NOTE_REVERTS },
	{ "reverts commit #", NOTE_REVERTS },
	{ "cherry picked from commit #", NOTE_COPIES },
	{ "cherry picked from #", NOTE_COPIES },
	{ "cherry pick of commit #", NOTE_COPIES },
	{ "cherry pick of #", NOTE_COPIES },
	{ "backported from commit #", NOTE_COPIES },
	{ "backported from #", NOTE_COPIES },
	{ "backport of commit #", NOTE_COPIES },
	{ "backport of #", NOTE_COPIES },
	{ "commit # upstream$", NOTE_COPIES },
	{ "upstream commit #\n", NOTE_COPIES },
	{ "upstream #\n", NOTE_COPIES },
	{ "git commit #\n", NOTE_COPIES },
	{ "change id i#", NOTE_CHANGE_ID },
};

static const char *skip_gap(const char *at, const char *end, bool within_line)
{
	while (at < end && !g_ascii_isalnum(*at) && !(within_line && *at == '\n'))
		at++;
	return at;
}

static const char *read_hash(struct note *note, const char *at, const char *end)
{
	const char *start = at;

	for (; at < end && g_ascii_isxdigit(*at); at++)
		if (note->digits < PREFIX_DIGITS)
			note->bits |= (uint64_t)g_ascii_xdigit_value(*at)
				      << (60 - 4 * note->digits++);
	return at - start < MIN_DIGITS || (at < end && g_ascii_isalnum(*at)) ? NULL : at;
}

/* Whether a word in lower case comes next, on this line or the following one. */
static bool sentence_goes_on(const char *at, const char *end)
{
	while (at < end && (*at == ' ' || *at == ',' || *at == '\r'))
		at++;
	at += at < end && *at == '\n';
	return at < end && g_ascii_islower(*at);
}

static bool line_ends(const char *at, const char *end)
{
	at = skip_gap(at, end, true);
	return at == end || *at == '\n';
}

static bool read_form(struct note *note, const char *pattern, const char *at, const char *end)
{
	for (; *pattern && at; pattern++) {
		if (*pattern == '#')
			at = read_hash(note, at, end);
		else if (*pattern == ' ')
			at = skip_gap(at, end, false);
		else if (*pattern == '\n')
			return line_ends(at, end) && !sentence_goes_on(at, end);
		else if (*pattern == '$')
			return line_ends(at, end) || !sentence_goes_on(at, end);
		else
			at = at < end && g_ascii_tolower(*at) == *pattern ? at + 1 : NULL;
	}
	return at != NULL;
}

static bool read_note(struct note *out, commit_no commit, const char *at, const char *end)
{
	at = skip_gap(at, end, true);
	for (size_t i = 0; at < end && i < G_N_ELEMENTS(forms); i++) {
		*out = (struct note){ .commit = commit, .kind = forms[i].kind };
		if ((*at | 0x20) == forms[i].pattern[0] &&
		    read_form(out, forms[i].pattern, at, end))
			return true;
	}
	return false;
}

/* Whether a line of prose stops in the middle of a sentence. A trailer is no prose. */
static bool is_unfinished(struct span line)
{
	struct span rest = line, first = span_cut(&rest, ' ');

	return line.len && first.at[first.len - 1] != ':' &&
	       (g_ascii_isalnum(line.at[line.len - 1]) || line.at[line.len - 1] == ',');
}

void notes_parse(note_vec *out, commit_no commit, struct span message)
{
	const char *end = message.at + message.len;
	bool in_revert = false, in_sentence = false;

	for (bool is_subject = true; message.len; is_subject = false) {
		struct span line = span_trim(span_cut(&message, '\n'));
		struct note note;
		bool is_note = line.len && read_note(&note, commit, line.at, end);
		bool is_wrapped = in_sentence && line.len && g_ascii_islower(line.at[0]);

		in_sentence = !is_subject && !is_note && is_unfinished(line);
		in_revert &= line.len > 0;
		if (!is_note)
			continue;
		/* "This reverts commit A which is\ncommit B upstream." reverts B too. */
		if (in_revert && span_starts_with(line, "commit"))
			note.kind = NOTE_REVERTS;
		in_revert = note.kind == NOTE_REVERTS;
		if (!is_wrapped || note.kind != NOTE_COPIES)
			vec_push(out, note);
	}
}

bool message_says_copy(const char *message)
{
	note_vec notes = { 0 };
	bool copies = false;

	notes_parse(&notes, NONE, span_of(message));
	vec_each (note, &notes)
		copies |= note->kind == NOTE_COPIES;
	vec_release(&notes);
	return copies;
}

struct hash_prefix hash_prefix_of_oid(const struct oid *id)
{
	uint64_t bits;

	memcpy(&bits, id->bytes, sizeof(bits));
	return (struct hash_prefix){ GUINT64_FROM_BE(bits), PREFIX_DIGITS };
}

/* The notes of these commits, which are numbered by their places in the list. */
static GBytes *block_notes(bugborn_repo *repo, const oid_vec *ids)
{
	struct lru_key key = repo_cache_key(repo, "notes 2", ids->at, ids->len * sizeof(*ids->at));
	note_vec notes = { 0 };
	bool is_whole = true;
	GBytes *block;

	block = cache_get(repo->cache, key);
	if (block)
		return block;
	for (commit_no i = 0; i < ids->len; i++) {
		struct commit commit;
		GBytes *object;

		if (git_read_commit(&object, &commit, repo->git, &ids->at[i], NULL) == BUGBORN_OK)
			notes_parse(&notes, i, commit.message);
		else
			is_whole = false;
		g_bytes_unref(object);
	}
	vec_push(&notes, (struct note){ .commit = NONE }); /* So that no block is empty. */
	block = g_bytes_new_take(notes.at, notes.len * sizeof(*notes.at));
	if (is_whole)
		cache_put(repo->cache, key, block);
	return block;
}

static void add_block(note_vec *out, const struct past *reachable, commit_no first, oid_vec *ids)
{
	GBytes *block;

	ids->len = 0;
	for (commit_no number = first; number < reachable->end && ids->len < BLOCK; number++)
		vec_push(ids, history_commit(reachable->history, number)->id);
	block = block_notes(reachable->repo, ids);
	for (const struct note *note = g_bytes_get_data(block, NULL); note->commit != NONE;
	     note++) {
		if (!past_has(reachable, first + note->commit))
			continue;
		vec_push(out, *note);
		vec_last(out)->commit += first;
	}
	g_bytes_unref(block);
}

bugborn_status notes_collect(note_vec *out, const struct past *reachable,
			     const bugborn_query *query, bugborn_error *err)
{
	oid_vec ids = { 0 };
	commit_no first = 0;

	for (; first < reachable->end && !query_is_canceled(query); first += BLOCK)
		add_block(out, reachable, first, &ids);
	vec_release(&ids);
	return first < reachable->end ? error_fail(err, BUGBORN_ECANCELED, "stopped") : BUGBORN_OK;
}
