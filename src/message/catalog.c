#include "message/catalog.h"

#include "base/hash.h"

/* The shortest hash that is cited. */
#define HASH_KEY_DIGITS 6

/* Change-Ids are abbreviated too: this is the "I" and seven digits. */
#define CHANGE_ID_KEY_SIZE 8

/* A subject with fewer letters, such as "Fix typo", could be anyone's. */
#define MIN_SUBJECT 12

/* Commits are listed a block at a time, by their numbers, and whole blocks are cached. */
#define BLOCK 512

enum lookup_kind {
	KEY_HASH,
	KEY_SUBJECT,
	KEY_TICKET,	   /* Anywhere in the subject. */
	KEY_PULL_REQUEST,  /* The one that the commit merged, squashed or came from. */
	KEY_MERGE_REQUEST, /* The same on GitLab, where it is numbered apart from the issues. */
	KEY_CHANGE_ID,
	KEY_CITED_HASH,
};

struct entry {
	uint64_t key;
	uint64_t commit;
};

typedef VEC(struct entry) entry_vec;

/* What is listed of each commit. The name is that of its blocks in the cache. */
struct listing {
	const char *name;
	void (*add)(entry_vec *out, const struct history *history, commit_no commit);
};

struct catalog {
	struct past *past;
	VEC(GBytes *) blocks; /* Of entries, sorted by key. They may list more than the past. */
};

struct catalog *catalog_new(struct past *past)
{
	struct catalog *catalog = g_new0(struct catalog, 1);

	catalog->past = past;
	return catalog;
}

void catalog_free(struct catalog *catalog)
{
	if (!catalog)
		return;
	vec_each (block, &catalog->blocks)
		g_bytes_unref(*block);
	vec_release(&catalog->blocks);
	g_free(catalog);
}

bool catalog_is_cut(const struct catalog *catalog)
{
	for (commit_no commit = 0; commit < catalog->past->end; commit++)
		if (past_has(catalog->past, commit) &&
		    history_commit(catalog->past->history, commit)->gap != GAP_NONE)
			return true;
	return false;
}

/* What survives wrapping, requoting and retyping: a new string of the letters, in lower case. */
static char *letters_of(struct span text)
{
	char *letters = g_malloc(text.len + 1), *end = letters;

	for (size_t i = 0; i < text.len; i++)
		if (g_ascii_isalnum(text.at[i]) || (unsigned char)text.at[i] >= 0x80)
			*end++ = g_ascii_tolower(text.at[i]);
	*end = '\0';
	return letters;
}

static uint64_t key_of(enum lookup_kind kind, struct span text)
{
	char *letters = letters_of(text);
	uint64_t key = hash_mix(hash_bytes(letters, strlen(letters)), kind);

	g_free(letters);
	return key;
}

static void add_entry(entry_vec *out, enum lookup_kind kind, struct span text, commit_no commit)
{
	vec_push(out, (struct entry){ key_of(kind, text), commit });
}

/* "git-svn-id: https://host/trunk@1234567 ..." is r1234567. */
static void add_subversion_revision(entry_vec *out, const char *message, commit_no commit)
{
	const char *trailer = strstr(message, "\ngit-svn-id: ");
	const char *at = trailer ? strrchr(trailer, '@') : NULL;
	char name[32];

	if (!at)
		return;
	g_snprintf(name, sizeof(name), "r%.*s", (int)strspn(at + 1, "0123456789"), at + 1);
	add_entry(out, KEY_TICKET, span_of(name), commit);
}

static uint64_t key_of_review(const struct citation *citation)
{
	struct span whole = citation->whole, ticket = citation->ticket;

	if (citation_is_change_id(citation))
		return key_of(KEY_CHANGE_ID, (struct span){ ticket.at, CHANGE_ID_KEY_SIZE });
	if (span_starts_with(ticket, "!") || memmem(whole.at, whole.len, "/merge_requests/", 16))
		return key_of(KEY_MERGE_REQUEST, ticket);
	return key_of(KEY_PULL_REQUEST, ticket);
}

/* Does the citation, which is in `line`, name the review that the commit itself went through? */
static bool is_own_review(const struct citation *citation, struct span line, bool is_subject)
{
	const char *end = citation->whole.at + citation->whole.len;

	if (!citation->ticket.len)
		return false;
	if (is_subject)
		return span_starts_with(line, "Merge pull request ") ||
		       span_starts_with(line, "Auto merge of ") ||
		       (citation->whole.at > line.at && citation->whole.at[-1] == '(' &&
			end + 1 == line.at + line.len);
	return span_starts_with(line, "See merge request ") ||
	       span_is_among(span_cut(&line, ':'), "Change-Id PR-URL Pull-request Part-of");
}

static void add_reviews(entry_vec *out, const char *message, commit_no commit)
{
	for (struct span rest = span_of(message); rest.len;) {
		bool is_subject = rest.at == message;
		struct span line = span_trim(span_cut(&rest, '\n'));
		struct citation citation;

		if (!is_subject && (!line.len || !strchr("CPS", line.at[0])))
			continue;
		for (size_t offset = 0; citation_next(&citation, line, &offset);)
			if (is_own_review(&citation, line, is_subject))
				vec_push(out, (struct entry){ key_of_review(&citation), commit });
	}
}

/* A commit carries the tickets of its subject. Those in its body are mostly other people's. */
static void add_commit(entry_vec *out, const struct history *history, commit_no commit)
{
	const struct oid *id = &history_commit(history, commit)->id;
	char *message = git_message(history->git, id), *subject = message_subject(message);
	struct citation citation;

	add_entry(out, KEY_HASH, (struct span){ oid_hex(id).digits, HASH_KEY_DIGITS }, commit);
	add_entry(out, KEY_SUBJECT, span_of(subject), commit);
	for (size_t offset = 0; citation_next(&citation, span_of(subject), &offset);)
		if (citation.ticket.len && citation.ticket.at[0] != 'r')
			add_entry(out, KEY_TICKET, citation.ticket, commit);
	add_reviews(out, message, commit);
	add_subversion_revision(out, message, commit);
	g_free(subject);
	g_free(message);
}

static void add_cited(entry_vec *out, const struct history *history, commit_no commit)
{
	char *message = git_message(history->git, &history_commit(history, commit)->id);
	struct citation citation;

	for (size_t offset = 0; citation_next(&citation, span_of(message), &offset);)
		if (citation.hash.len >= HASH_KEY_DIGITS)
			add_entry(out, KEY_CITED_HASH,
				  (struct span){ citation.hash.at, HASH_KEY_DIGITS }, commit);
	g_free(message);
}

static const struct listing names = { "catalog 2", add_commit }, cited = { "cited 1", add_cited };

static int compare_entries(const void *a, const void *b)
{
	return ORDER(((const struct entry *)a)->key, ((const struct entry *)b)->key);
}

static GBytes *block_new(const struct listing *listing, const struct history *history,
			 commit_no first, commit_no end)
{
	entry_vec entries = { 0 };

	for (commit_no commit = first; commit < end; commit++)
		listing->add(&entries, history, commit);
	vec_sort(&entries, compare_entries);
	return g_bytes_new_take(g_renew(struct entry, entries.at, entries.len),
				entries.len * sizeof(*entries.at));
}

static GBytes *block_get(const struct listing *listing, const struct past *past, commit_no first)
{
	const struct history *history = past->history;
	commit_no end = MIN(first + BLOCK, past->end);
	uint64_t subject[] = { history->git->ancestry_hash, first, 0 };
	bool is_whole = end - first == BLOCK;
	struct lru_key key;
	GBytes *block;

	for (commit_no number = first; number < end; number++) {
		const struct history_commit *commit = history_commit(history, number);

		subject[2] = hash_mix(subject[2], hash_bytes(&commit->id, sizeof(commit->id)));
		is_whole &= commit->gap != GAP_MISSING;
	}
	if (!is_whole)
		return block_new(listing, history, first, end);
	key = cache_key(listing->name, subject, sizeof(subject));
	block = cache_get(history->cache, key);
	if (!block) {
		block = block_new(listing, history, first, end);
		cache_put(history->cache, key, block);
	}
	return block;
}

static void list_from_block(u32_vec *out, GBytes *block, uint64_t key)
{
	size_t size, low = 0;
	const struct entry *entries = g_bytes_get_data(block, &size);
	size_t count = size / sizeof(*entries);

	for (size_t high = count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (entries[middle].key < key)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < count && entries[low].key == key; low++)
		vec_push(out, entries[low].commit);
}

static void list_commits(u32_vec *out, struct catalog *catalog, uint64_t key)
{
	for (commit_no first = catalog->blocks.len * BLOCK; first < catalog->past->end;
	     first += BLOCK)
		vec_push(&catalog->blocks, block_get(&names, catalog->past, first));
	vec_each (block, &catalog->blocks)
		list_from_block(out, *block, key);
	u32_vec_make_set(out);
}

void catalog_list_citers(u32_vec *out, const struct catalog *catalog, commit_no commit)
{
	const struct past *past = catalog->past;
	struct hex hash = oid_hex(&history_commit(past->history, commit)->id);
	uint64_t key = key_of(KEY_CITED_HASH, (struct span){ hash.digits, HASH_KEY_DIGITS });
	u32_vec listed = { 0 };

	for (commit_no first = commit / BLOCK * BLOCK; first < past->end; first += BLOCK) {
		GBytes *block = block_get(&cited, past, first);

		list_from_block(&listed, block, key);
		g_bytes_unref(block);
	}
	vec_each (citer, &listed)
		if (past_has(past, *citer))
			vec_push(out, *citer);
	vec_release(&listed);
}

bool catalog_precedes(const struct catalog *catalog, commit_no commit, commit_no fix)
{
	if (fix == NONE)
		return past_has(catalog->past, commit);
	return commit != fix && commit_descends_from(catalog->past->history, fix, commit);
}

/* `hash`, which may be empty, is how the commit's own must begin. */
static commit_no find_only(struct catalog *catalog, uint64_t key, struct span hash, commit_no fix)
{
	commit_no found = NONE;
	u32_vec listed = { 0 };
	size_t fits = 0;

	list_commits(&listed, catalog, key);
	for (size_t i = 0; i < listed.len && fits < 2; i++) {
		struct hex hex = oid_hex(&history_commit(catalog->past->history, listed.at[i])->id);

		if (g_ascii_strncasecmp(hex.digits, hash.at, hash.len) == 0 &&
		    catalog_precedes(catalog, listed.at[i], fix)) {
			found = listed.at[i];
			fits++;
		}
	}
	vec_release(&listed);
	return fits == 1 ? found : NONE;
}

commit_no catalog_by_hash(struct catalog *catalog, struct span hash, commit_no fix)
{
	struct history *history = catalog->past->history;
	char *digits = g_ascii_strdown(hash.at, (gssize)hash.len);
	struct oid id;
	bool is_unique = git_resolve_hash(&id, history->git, digits, NULL) == BUGBORN_OK;
	commit_no commit = is_unique ? history_find_commit(history, &id) : NONE;

	g_free(digits);
	if (is_unique)
		return commit != NONE && catalog_precedes(catalog, commit, fix) ? commit : NONE;
	if (hash.len < HASH_KEY_DIGITS || hash.len >= 2 * history->git->oid_width)
		return NONE;
	/* Later commits may have made it ambiguous, and must not change the answer. */
	return find_only(catalog, key_of(KEY_HASH, (struct span){ hash.at, HASH_KEY_DIGITS }), hash,
			 fix);
}

commit_no catalog_by_subject(struct catalog *catalog, struct span subject, commit_no fix)
{
	if (subject.len < MIN_SUBJECT)
		return NONE;
	return find_only(catalog, key_of(KEY_SUBJECT, subject), span_of(""), fix);
}

/* A merge that brought a single commit stands for that one. */
static commit_no through_merge(const struct catalog *catalog, commit_no commit)
{
	const struct history *history = catalog->past->history;
	const struct history_commit *merge = history_commit(history, commit), *tip;
	commit_no mainline, merged, base;

	if (merge->parent_count != 2)
		return commit;
	mainline = history_parent(history, merge, 0);
	merged = history_parent(history, merge, 1);
	tip = history_commit(history, merged);
	base = tip->parent_count == 1 ? history_parent(history, tip, 0) : NONE;
	return base != NONE && (base == mainline || catalog_precedes(catalog, base, mainline))
		       ? merged
		       : commit;
}

static commit_no by_ticket(struct catalog *catalog, const struct citation *citation, commit_no fix)
{
	commit_no commit = find_only(catalog, key_of_review(citation), span_of(""), fix);

	if (commit == NONE && !span_starts_with(citation->ticket, "!"))
		commit = find_only(catalog, key_of(KEY_TICKET, citation->ticket), span_of(""), fix);
	return commit == NONE ? NONE : through_merge(catalog, commit);
}

commit_no catalog_resolve(struct catalog *catalog, const struct citation *citation, commit_no fix)
{
	commit_no commit =
		citation->hash.len ? catalog_by_hash(catalog, citation->hash, fix) : NONE;

	if (citation->ticket.len)
		return by_ticket(catalog, citation, fix);
	return commit != NONE ? commit : catalog_by_subject(catalog, citation->subject, fix);
}

bool catalog_is_quoted(const struct catalog *catalog, commit_no commit, struct span quotation)
{
	const struct history *history = catalog->past->history;

	return commit_is_quoted(history->git, &history_commit(history, commit)->id, quotation);
}

bool commit_is_quoted(const struct git *git, const struct oid *id, struct span quotation)
{
	char *message = git_message(git, id);
	char *subject = message_subject(message);
	char *whole = letters_of(span_of(subject)), *part = letters_of(quotation);
	bool fits = strlen(part) < MIN_SUBJECT ? strcmp(whole, part) == 0
					       : g_str_has_prefix(whole, part);

	g_free(part);
	g_free(whole);
	g_free(subject);
	g_free(message);
	return fits;
}
