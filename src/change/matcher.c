#include "change/matcher.h"

#include "base/hash.h"

struct matcher *matcher_new(struct reader *reader, struct past *past, const bugborn_query *query,
			    size_t budget)
{
	struct matcher matcher = {
		reader,
		past->history,
		past,
		query,
		lru_new(budget, (lru_ref)token_list_ref, (GDestroyNotify)token_list_unref),
		g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
		past_has_gap(past, GAP_MISSING) || past_has_gap(past, GAP_LIMIT),
	};

	return g_memdup2(&matcher, sizeof(matcher));
}

void matcher_free(struct matcher *matcher)
{
	if (!matcher)
		return;
	vec_release(&matcher->notes);
	g_clear_pointer(&matcher->additions, g_hash_table_destroy);
	g_hash_table_destroy(matcher->blobs);
	paragraphs_release(&matcher->paragraphs);
	lru_free(matcher->token_lists);
	g_free(matcher);
}

static void list_additions(struct matcher *matcher)
{
	matcher->additions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);
	for (commit_no number = 0; number < matcher->past->end; number++) {
		const struct history_commit *commit = history_commit(matcher->history, number);

		for (uint32_t i = 0; i < commit->change_count && past_has(matcher->past, number);
		     i++) {
			const struct change *change =
				history_change(matcher->history, commit->first_change + i);
			gpointer key = GUINT_TO_POINTER(oid_hash(&change->blob)), known = NULL;

			if (change->replaced != NONE)
				continue;
			g_hash_table_steal_extended(matcher->additions, key, NULL, &known);
			g_hash_table_insert(matcher->additions, key,
					    g_slist_prepend(known, (gpointer)change));
		}
	}
}

const GSList *matcher_additions(struct matcher *matcher, const struct oid *blob)
{
	if (!matcher->additions)
		list_additions(matcher);
	return g_hash_table_lookup(matcher->additions, GUINT_TO_POINTER(oid_hash(blob)));
}

/* The index knows the blob, unless a merge comes first. All commits after that merge share it. */
bool matcher_blob(struct oid *out, struct matcher *matcher, commit_no commit, const char *path,
		  path_no number)
{
	const struct oid *known;
	uint64_t key;

	if (number != NONE && !matcher->has_gaps && past_has(matcher->past, commit)) {
		change_no change = past_last_change(matcher->past, &commit, number);

		if (change != NONE) {
			*out = history_change(matcher->history, change)->blob;
			return true;
		}
	}
	key = hash_mix(hash_bytes(path, strlen(path)), commit);
	known = g_hash_table_lookup(matcher->blobs, &key);
	if (known)
		*out = *known;
	else if (reader_blob(out, matcher->reader, commit, path, NULL) == BUGBORN_OK)
		g_hash_table_insert(matcher->blobs, g_memdup2(&key, sizeof(key)),
				    g_memdup2(out, sizeof(*out)));
	else
		return false;
	return true;
}

struct token_list *matcher_tokens(struct matcher *matcher, const char *path, const struct oid *blob,
				  struct text *text, const struct language *language)
{
	struct lru_key key =
		cache_key(language ? language_name(language) : "", blob, sizeof(*blob));
	struct token_list *list = lru_get(matcher->token_lists, key);

	if (list)
		return list;
	if (text)
		text_ref(text);
	else if (reader_text(&text, matcher->reader, path, blob, NULL) != BUGBORN_OK)
		return NULL;
	if (text_has_lines(text)) {
		list = token_list_new(text, language, &matcher->paragraphs);
		lru_put(matcher->token_lists, key, list,
			text->size + 2 * list->hashes.capacity * sizeof(uint32_t));
	}
	text_unref(text);
	return list;
}

const note_vec *matcher_notes(struct matcher *matcher)
{
	if (!matcher->has_notes)
		notes_collect(&matcher->notes, matcher->past, matcher->query, NULL);
	matcher->has_notes = true;
	return &matcher->notes;
}
