#include "git/object.h"

/* "Name <address> 1600000000 +0100". Git too reads a broken date as 0. */
static int64_t identity_time(struct span identity)
{
	const char *end = identity.at + identity.len;
	const char *at = memrchr(identity.at, '>', identity.len);
	int64_t time = 0;

	if (!at)
		return 0;
	for (at++; at < end && *at == ' ';)
		at++;
	for (; at < end && g_ascii_isdigit(*at) && time < INT64_C(1) << 33; at++)
		time = time * 10 + (*at - '0');
	return time;
}

bool commit_parse(struct commit *out, struct span object)
{
	struct span line = span_cut(&object, '\n');
	struct oid parent;

	*out = (struct commit){ .parents = object };
	if (!span_skip(&line, "tree ") || !oid_parse(&out->tree, line))
		return false;
	while (span_starts_with(object, "parent "))
		if (!commit_next_parent(&parent, &object))
			return false;
	out->parents.len -= object.len;

	while ((line = span_cut(&object, '\n')).len) {
		if (span_skip(&line, "author "))
			out->authored = identity_time(line);
		else if (span_skip(&line, "committer "))
			out->committed = identity_time(line);
		else if (span_skip(&line, "encoding "))
			out->encoding = line;
	}
	out->message = object;
	return true;
}

bool commit_next_parent(struct oid *out, struct span *parents)
{
	return span_skip(parents, "parent ") && oid_parse(out, span_cut(parents, '\n'));
}

char *commit_message(const struct commit *commit)
{
	char *converted = NULL;

	if (commit->encoding.len) {
		char *encoding = g_strndup(commit->encoding.at, commit->encoding.len);

		converted = g_convert(commit->message.at, commit->message.len, "UTF-8", encoding,
				      NULL, NULL, NULL);
		g_free(encoding);
	}
	return converted ? converted : g_strndup(commit->message.at, commit->message.len);
}

/* As git has it: the first paragraph, on one line. */
char *message_subject(const char *message)
{
	struct span rest = span_trim(span_of(message)), line;
	GString *subject = g_string_new("");

	while ((line = span_trim(span_cut(&rest, '\n'))).len) {
		if (subject->len)
			g_string_append_c(subject, ' ');
		g_string_append_len(subject, line.at, line.len);
	}
	return g_string_free(subject, FALSE);
}

bool tree_next(struct tree_entry *out, struct span *rest, size_t oid_width)
{
	const char *at = rest->at, *end, *name_end;
	unsigned mode = 0;

	if (!rest->len)
		return false;
	for (end = at + rest->len; at < end && *at >= '0' && *at <= '7'; at++)
		mode = mode << 3 | (*at - '0');
	if (at == end || *at++ != ' ')
		return false;
	name_end = memchr(at, '\0', end - at);
	if (!name_end || name_end == at || (size_t)(end - name_end) <= oid_width)
		return false;

	mode &= 0170000;
	out->kind = mode == 0040000 ? ENTRY_TREE : mode == 0160000 ? ENTRY_SUBMODULE : ENTRY_FILE;
	out->name = (struct span){ at, name_end - at };
	out->raw_id = name_end + 1;
	rest->at = out->raw_id + oid_width;
	rest->len = end - rest->at;
	return true;
}

static int byte_after(const struct tree_entry *entry, size_t len)
{
	if (len < entry->name.len)
		return (unsigned char)entry->name.at[len];
	return entry->kind == ENTRY_TREE ? '/' : 0;
}

int tree_entry_compare(const struct tree_entry *a, const struct tree_entry *b)
{
	size_t len = MIN(a->name.len, b->name.len);
	int order = memcmp(a->name.at, b->name.at, len);

	return order ? order : byte_after(a, len) - byte_after(b, len);
}
