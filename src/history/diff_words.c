/* In the cache, a commit's record is its gap, its words, and then their uses. */
#include "history/diff_words.h"

#include <stdatomic.h>

#include "base/error.h"
#include "diff/diff.h"
#include "diff/words.h"
#include "history/index.h"
#include "syntax/heading.h"

enum {
	FEW_USES = 3,
	FIRST_SLOTS = 1024,
	HEADING_REACH = 16 << 10, /* Bytes above a change. */
	SHARE = 32,		  /* Neighbouring commits that one thread takes at a time. */
	FIRST_BATCH = 128, /* Batches double, so a search that stops early has read little more. */
	LAST_BATCH = 4096,
};

/* One commit */

struct word_count {
	uint32_t word, added, removed;
	unsigned uses;
};

struct word_counter {
	const bugborn_repo *repo;
	VEC(struct word_count) counts;
	uint32_t *slots; /* A hash table of indexes among the counts, plus one. It is half empty. */
	uint32_t slot_mask;
	u32_vec parts;
	enum gap gap;
};

/* A word's hash is even, so its last bit is no use here. */
static uint32_t *slot_of(const struct word_counter *counter, uint32_t word)
{
	uint32_t i = word >> 1 & counter->slot_mask;

	while (counter->slots[i] && counter->counts.at[counter->slots[i] - 1].word != word)
		i = (i + 1) & counter->slot_mask;
	return &counter->slots[i];
}

static void add_slots(struct word_counter *counter)
{
	counter->slot_mask = 4 * counter->slot_mask + 3;
	g_free(counter->slots);
	counter->slots = g_new0(uint32_t, (size_t)counter->slot_mask + 1);
	for (uint32_t i = 0; i < counter->counts.len; i++)
		*slot_of(counter, counter->counts.at[i].word) = i + 1;
}

static struct word_count *count_of(struct word_counter *counter, uint32_t word)
{
	uint32_t *slot = slot_of(counter, word);

	if (*slot)
		return &counter->counts.at[*slot - 1];
	vec_push(&counter->counts, (struct word_count){ word });
	*slot = counter->counts.len;
	if (counter->counts.len > counter->slot_mask / 2)
		add_slots(counter);
	return vec_last(&counter->counts);
}

static void count_words(struct word_counter *counter, struct span text, enum word_use use)
{
	for (struct span word; word_next(&word, &text);) {
		struct word_count *count = count_of(counter, word_hash(word));
		bool is_known = count->uses & use;

		count->uses |= use;
		count->added += use == USE_ADDED;
		count->removed += use == USE_REMOVED;
		if (is_known)
			continue;
		counter->parts.len = 0;
		word_add_parts(&counter->parts, word);
		vec_each (part, &counter->parts)
			count_of(counter, *part)->uses |= use & USE_WHOLE ? USE_PART : use;
	}
}

/* Take away the whole lines with which both versions start and end: most of a file, as a rule. */
static void drop_common_lines(struct span *old, struct span *new)
{
	const char *line_end = memrchr(old->at, '\n', span_common_prefix(*old, *new));
	size_t head = line_end ? line_end + 1 - old->at : 0, tail;

	*old = (struct span){ old->at + head, old->len - head };
	*new = (struct span){ new->at + head, new->len - head };
	tail = span_common_suffix(*old, *new);
	line_end = memchr(old->at + old->len - tail, '\n', tail);
	tail = line_end ? old->at + old->len - line_end - 1 : 0;
	old->len -= tail;
	new->len -= tail;
}

static size_t indent_of(struct span line)
{
	size_t indent = 0;

	while (indent < line.len && g_ascii_isspace(line.at[indent]))
		indent++;
	return indent;
}

/* Climb from a change to each line that is indented less, as far as `top`, and take its name. */
static void count_headings(struct word_counter *counter, const char *top, const char *change,
			   size_t depth)
{
	struct heading heading;

	for (const char *end = change; end > top && change - end < HEADING_REACH;) {
		const char *above = memrchr(top, '\n', end - 1 - top);
		struct span line = { above ? above + 1 : top, end - (above ? above + 1 : top) };
		size_t indent = indent_of(line);

		end = line.at;
		if (indent >= MIN(MAX(depth, 1), line.len))
			continue;
		if (heading_read(&heading, line))
			count_words(counter, heading.name, USE_AROUND);
		else if (line.at[0] != '}')
			continue;
		if (!indent)
			return;
		depth = indent;
	}
}

static void count_difference(struct word_counter *counter, struct span before, struct span after)
{
	hunk_vec hunks = { 0 };
	const char *top = after.at;
	struct text *old, *new;

	drop_common_lines(&before, &after);
	old = text_new(g_bytes_new_static(before.at, before.len));
	new = text_new(g_bytes_new_static(after.at, after.len));
	diff_texts(&hunks, old, new);
	vec_each (hunk, &hunks) {
		count_words(counter, text_lines(old, hunk->old), USE_REMOVED);
		count_words(counter, text_lines(new, hunk->new), USE_ADDED);
		count_headings(counter, top, after.at + new->starts[hunk->new.first],
			       indent_of(range_len(hunk->new) ? text_lines(new, hunk->new)
							      : text_lines(old, hunk->old)));
		top = after.at + new->starts[hunk->new.first];
	}
	vec_release(&hunks);
	text_unref(new);
	text_unref(old);
}

/* It reads past the cache of texts, which a whole history would only flush. NULL on failure. */
static GBytes *read_blob(struct word_counter *counter, const struct oid *blob)
{
	GBytes *bytes = NULL;
	bugborn_status status;

	if (oid_is_zero(blob))
		return g_bytes_new(NULL, 0);
	status = git_read(&bytes, counter->repo->git, blob, OBJECT_BLOB, NULL);
	if (status == BUGBORN_OK)
		return bytes;
	if (counter->gap != GAP_MISSING)
		counter->gap = status == BUGBORN_ELIMIT ? GAP_LIMIT : GAP_MISSING;
	return NULL;
}

/* A binary version counts as empty. */
static struct span lines_of(GBytes *blob)
{
	struct span content = span_of_bytes(blob);

	return memchr(content.at, '\0', MIN(content.len, 8000)) ? span_of("") : content;
}

static void count_change(struct word_counter *counter, const struct change *change)
{
	const struct history *history = counter->repo->history;
	struct oid replaced = history_replaced_blob(history, change);
	GBytes *new = read_blob(counter, &change->blob), *old = read_blob(counter, &replaced);

	count_words(counter, span_of(history_path(history, change->path)), USE_PATH);
	if (old && new)
		count_difference(counter, lines_of(old), lines_of(new));
	g_bytes_unref(old);
	g_bytes_unref(new);
}

static uint8_t uses_of(const struct word_count *count)
{
	return count->uses | (count->added > count->removed ? USE_GAINED : 0) |
	       (count->added < count->removed ? USE_LOST : 0) |
	       (count->added + count->removed > FEW_USES ? USE_OFTEN : 0);
}

static GBytes *record_of(struct word_counter *counter)
{
	size_t count = counter->counts.len, size = sizeof(uint32_t) * (1 + count) + count;
	uint32_t *record = g_malloc(size);
	u32_vec words = { record + 1, count };
	uint8_t *uses = (uint8_t *)(words.at + count);

	record[0] = counter->gap;
	for (size_t i = 0; i < count; i++)
		words.at[i] = counter->counts.at[i].word;
	u32_vec_sort(&words);
	for (size_t i = 0; i < count; i++)
		uses[i] = uses_of(count_of(counter, words.at[i]));
	return g_bytes_new_take(record, size);
}

static struct lru_key key_of(const bugborn_repo *repo, commit_no commit)
{
	return repo_cache_key(repo, "diff words 2", &history_commit(repo->history, commit)->id,
			      sizeof(struct oid));
}

/* What is missing today may be fetched tomorrow, so such a record is not kept. */
static GBytes *record_new(const bugborn_repo *repo, commit_no number)
{
	const struct history_commit *commit = history_commit(repo->history, number);
	struct word_counter counter = { repo, .slots = g_new0(uint32_t, FIRST_SLOTS),
					.slot_mask = FIRST_SLOTS - 1, .gap = commit->gap };
	GBytes *record;

	for (uint32_t i = 0; i < commit->change_count && !commit->gap && commit->parent_count < 2;
	     i++)
		count_change(&counter, history_change(repo->history, commit->first_change + i));
	record = record_of(&counter);
	if (!commit->gap && counter.gap != GAP_MISSING)
		cache_put(repo->cache, key_of(repo, number), record);
	g_free(counter.slots);
	vec_release(&counter.counts);
	vec_release(&counter.parts);
	return record;
}

static struct diff_words words_of(commit_no commit, GBytes *record)
{
	size_t size;
	const uint32_t *at = g_bytes_get_data(record, &size);
	uint32_t count = (size - sizeof(*at)) / (sizeof(*at) + 1);

	return (struct diff_words){ commit, at[0], count, at + 1,
				    (const uint8_t *)(at + 1 + count) };
}

unsigned diff_words_use(const struct diff_words *words, uint32_t word)
{
	size_t i = u32_lower_bound(words->words, words->count, word);

	return i < words->count && words->words[i] == word ? words->uses[i] : 0;
}

/* Many commits */

struct word_batch {
	const bugborn_repo *repo;
	const commit_no *commits;
	size_t count;
	GBytes **records;   /* For each; NULL until it is read. */
	atomic_size_t next; /* The first commit that no thread has taken. */
};

static void *read_shares(void *payload)
{
	struct word_batch *batch = payload;

	for (size_t first; (first = atomic_fetch_add(&batch->next, SHARE)) < batch->count;)
		for (size_t i = first; i < MIN(first + SHARE, batch->count); i++)
			if (!batch->records[i])
				batch->records[i] = record_new(batch->repo, batch->commits[i]);
	return NULL;
}

/* Threads start only for the commits that the cache lacks. */
static void read_batch(struct word_batch *batch)
{
	size_t threads = batch->repo->history->index->options.threads, unread = 0;
	VEC(pthread_t) helpers = { 0 };
	pthread_t helper;

	for (size_t i = 0; i < batch->count; i++) {
		batch->records[i] =
			cache_get(batch->repo->cache, key_of(batch->repo, batch->commits[i]));
		unread += !batch->records[i];
	}
	while (helpers.len + 1 < MIN(threads, unread / SHARE) &&
	       pthread_create(&helper, NULL, read_shares, batch) == 0)
		vec_push(&helpers, helper);
	read_shares(batch);
	vec_each (started, &helpers)
		pthread_join(*started, NULL);
	vec_release(&helpers);
}

static bool visit_batch(const struct word_batch *batch, diff_words_visit *visit, void *payload)
{
	bool goes_on = true;

	for (size_t i = 0; i < batch->count; i++) {
		struct diff_words words = words_of(batch->commits[i], batch->records[i]);

		goes_on = goes_on && visit(&words, payload);
		g_bytes_unref(batch->records[i]);
	}
	return goes_on;
}

bool diff_words_read(bugborn_repo *repo, const u32_vec *commits, const bugborn_query *query,
		     diff_words_visit *visit, void *payload)
{
	GBytes **records = g_new(GBytes *, LAST_BATCH);
	bool goes_on = true;

	for (size_t done = 0; done < commits->len && goes_on && !query_is_canceled(query);) {
		struct word_batch batch = {
			repo, commits->at + done,
			MIN(commits->len - done, CLAMP(done, FIRST_BATCH, LAST_BATCH)), records
		};

		read_batch(&batch);
		goes_on = visit_batch(&batch, visit, payload);
		done += batch.count;
	}
	g_free(records);
	return !query_is_canceled(query);
}
