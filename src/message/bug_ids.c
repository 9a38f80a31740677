#include "message/bug_ids.h"

/* Anything shorter would be found by chance. */
enum {
	MIN_ID_LENGTH = 6
};

static bool stands_at(struct span text, size_t at, const char *word)
{
	size_t len = strlen(word);

	return at + len <= text.len && (!at || !g_ascii_isalnum(text.at[at - 1])) &&
	       g_ascii_strncasecmp(text.at + at, word, len) == 0;
}

static bool has_id_at(struct span text, size_t at, const name_vec *ids)
{
	vec_each (id, ids) {
		size_t len = strlen(*id);

		if (len >= MIN_ID_LENGTH && stands_at(text, at, *id) &&
		    (at + len == text.len || !g_ascii_isalnum(text.at[at + len])))
			return true;
	}
	return false;
}

bool text_names_bug(struct span text, const name_vec *ids)
{
	for (size_t at = 0; at < text.len; at++)
		if (has_id_at(text, at, ids))
			return true;
	return false;
}

bool text_names_other_bug(struct span text, const name_vec *ids)
{
	for (size_t at = 0; at < text.len; at++)
		if (stands_at(text, at, "CVE-") && !has_id_at(text, at, ids))
			return true;
	return false;
}
