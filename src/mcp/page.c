#include "mcp/page.h"

#include "llm/prompt.h"
#include "report/json.h"

enum {
	NOTE_TOKENS = 200
};

struct long_list {
	json_t *items;
	char *name; /* Such as "ranges.tags". */
	size_t tokens;
};

static size_t tokens_of(const json_t *value)
{
	GString *text = g_string_new("");
	size_t tokens;

	report_json_line(text, value);
	tokens = tokens_in((struct span){ text->str, text->len });
	g_string_free(text, TRUE);
	return tokens;
}

/* A list of one item is not cut, but the lists inside that item may be. */
static void find_longest(struct long_list *longest, json_t *value, const char *name)
{
	size_t tokens = json_array_size(value) > 1 ? tokens_of(value) : 0;
	const char *key;
	json_t *member;

	if (tokens > longest->tokens) {
		g_free(longest->name);
		*longest = (struct long_list){ value, g_strdup(name), tokens };
	}
	if (json_array_size(value) == 1)
		find_longest(longest, json_array_get(value, 0), name);
	json_object_foreach (value, key, member) {
		char *inner = g_strconcat(name, *name ? "." : "", key, NULL);

		find_longest(longest, member, inner);
		g_free(inner);
	}
}

/* False if no list is left to cut. */
static bool cut_longest(json_t *answer, json_t *left_out)
{
	struct long_list longest = { 0 };
	size_t count, cut;

	find_longest(&longest, answer, "");
	if (!longest.items)
		return false;
	count = json_array_size(longest.items);
	cut = MAX(count / 4, 1);
	for (size_t i = 1; i <= cut; i++)
		json_array_remove(longest.items, count - i);
	json_object_set_new(left_out, longest.name,
			    json_integer((json_int_t)cut + json_integer_value(json_object_get(
								   left_out, longest.name))));
	g_free(longest.name);
	return true;
}

void page_fit(json_t *answer)
{
	static const bugborn_warning warning = {
		"page", "the lists in 'left_out' are cut short, so what they lack is not cleared",
		"ask about less at a time, such as with 'tags' or 'top'"
	};
	json_t *left_out = json_object();

	while (tokens_of(answer) > PAGE_TOKENS - NOTE_TOKENS && cut_longest(answer, left_out))
		;
	if (json_object_size(left_out)) {
		json_object_set(answer, "left_out", left_out);
		json_array_append_new(json_object_get(answer, "warnings"),
				      report_json_warning(&warning));
	}
	json_decref(left_out);
}

void page_fit_text(GString *text)
{
	struct span head =
		tokens_head((struct span){ text->str, text->len }, PAGE_TOKENS - NOTE_TOKENS);

	if (head.len < text->len)
		g_string_append(
			g_string_truncate(text, head.len),
			"[the rest is left out: ask about less, or use the command line]\n");
}
