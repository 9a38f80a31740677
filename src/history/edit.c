#include "history/edit.h"

#include "base/hash.h"
#include "diff/similar.h"

/* In the cache, the hunks follow this, then the old hashes, then the new. */
struct cached_edit {
	uint32_t hunk_count, is_binary;
	uint32_t old_lines, new_lines, removed, added;
};

struct edit edit_of_change(const struct history *history, const struct change *change)
{
	const char *path = history_path(history, change->path);

	return (struct edit){ { path, history_replaced_blob(history, change) },
			      { path, change->blob } };
}

static struct edit_side side_copy(const struct edit_side *side)
{
	return (struct edit_side){ side->path, side->blob,
				   side->text ? text_ref(side->text) : NULL };
}

struct edit edit_copy(const struct edit *edit)
{
	return (struct edit){ side_copy(&edit->old), side_copy(&edit->new) };
}

void edit_release(struct edit *edit)
{
	g_clear_pointer(&edit->old.text, text_unref);
	g_clear_pointer(&edit->new.text, text_unref);
	g_clear_pointer(&edit->record, g_bytes_unref);
}

bugborn_status edit_read(struct edit *edit, struct reader *reader, bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;

	/* The new one first: the old is most often stored as a delta against it. */
	if (!edit->new.text)
		status = reader_text(&edit->new.text, reader, edit->new.path, &edit->new.blob, err);
	if (!edit->old.text && status == BUGBORN_OK)
		status = reader_text(&edit->old.text, reader, edit->old.path, &edit->old.blob, err);
	return status;
}

static uint32_t *write_hashes(uint32_t *out, const struct text *text, struct line_range lines)
{
	for (uint32_t line = lines.first; line < lines.end; line++)
		*out++ = line_hash(text_line(text, line));
	return out;
}

static GBytes *record_new(const struct text *old, const struct text *new)
{
	struct cached_edit head = { .is_binary = !text_has_lines(old) || !text_has_lines(new),
				    .old_lines = old->lines,
				    .new_lines = new->lines };
	hunk_vec hunks = { 0 };
	struct cached_edit *record;
	struct hunk *copy;
	uint32_t *removed, *added;
	size_t size;

	if (!head.is_binary)
		diff_texts(&hunks, old, new);
	head.hunk_count = hunks.len;
	vec_each (hunk, &hunks) {
		head.removed += range_len(hunk->old);
		head.added += range_len(hunk->new);
	}
	size = sizeof(head) + hunks.len * sizeof(*copy) +
	       ((size_t)head.removed + head.added) * sizeof(*added);
	record = g_malloc(size);
	*record = head;
	copy = (struct hunk *)(record + 1);
	removed = (uint32_t *)(copy + hunks.len);
	added = removed + head.removed;
	vec_each (hunk, &hunks) {
		*copy++ = *hunk;
		removed = write_hashes(removed, old, hunk->old);
		added = write_hashes(added, new, hunk->new);
	}
	vec_release(&hunks);
	return g_bytes_new_take(record, size);
}

static void adopt_record(struct edit *edit)
{
	const struct cached_edit *record = g_bytes_get_data(edit->record, NULL);

	edit->hunks = (const struct hunk *)(record + 1);
	edit->hunk_count = record->hunk_count;
	edit->is_binary = record->is_binary;
	edit->old.lines = record->old_lines;
	edit->old.changed = record->removed;
	edit->old.hashes = (const uint32_t *)(edit->hunks + edit->hunk_count);
	edit->new.lines = record->new_lines;
	edit->new.changed = record->added;
	edit->new.hashes = edit->old.hashes + record->removed;
}

bugborn_status edit_diff(struct edit *edit, struct reader *reader, bugborn_error *err)
{
	struct oid blobs[] = { edit->old.blob, edit->new.blob };
	struct lru_key key;

	if (edit->record)
		return BUGBORN_OK;
	key = cache_key("edit 3", blobs, sizeof(blobs));
	edit->record = cache_get(reader->repo->cache, key);
	if (!edit->record) {
		bugborn_status status = edit_read(edit, reader, err);

		if (status != BUGBORN_OK)
			return status;
		edit->record = record_new(edit->old.text, edit->new.text);
		cache_put(reader->repo->cache, key, edit->record);
	}
	adopt_record(edit);
	return BUGBORN_OK;
}

bugborn_status edit_load(struct edit *edit, struct reader *reader, bugborn_error *err)
{
	bugborn_status status = edit_read(edit, reader, err);

	return status == BUGBORN_OK ? edit_diff(edit, reader, err) : status;
}

uint32_t edit_hunk_at(const struct edit *edit, uint32_t line)
{
	uint32_t low = 0, high = edit->hunk_count;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (edit->hunks[middle].new.end <= line)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool edit_line_before(uint32_t *out, const struct edit *edit, uint32_t line)
{
	uint32_t next = edit_hunk_at(edit, line);

	if (next < edit->hunk_count && edit->hunks[next].new.first <= line) {
		*out = edit->hunks[next].old.first;
		return false;
	}
	*out = next ? edit->hunks[next - 1].old.end + (line - edit->hunks[next - 1].new.end) : line;
	return true;
}

static uint64_t sum_of(const struct edit_side *side)
{
	uint64_t hash = 0;

	for (uint32_t i = 0; i < side->changed; i++)
		if (side->hashes[i] != line_hash(span_of("")))
			hash = hash_mix(hash, side->hashes[i]);
	return hash;
}

uint64_t edit_id(const struct edit *edit)
{
	return sum_of(&edit->new) - sum_of(&edit->old);
}
