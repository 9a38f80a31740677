#include "advisory/read/advisory.h"

#include "release/package.h"

void advisory_release(struct advisory *advisory)
{
	vec_each (claim, &advisory->claims)
		claim_release(claim);
	vec_release(&advisory->claims);
	vec_release(&advisory->links);
	vec_release(&advisory->aliases);
	g_string_free(advisory->text, TRUE);
	g_string_chunk_free(advisory->strings);
	json_decref(advisory->tree);
}

void advisory_add_text(struct advisory *advisory, const char *text)
{
	if (text)
		g_string_append_printf(advisory->text, "%s%s", advisory->text->len ? "\n\n" : "",
				       text);
}

/* PyPI tells names apart neither by case nor by their kind of punctuation. */
static bool is_same_package(const struct claim *a, const struct claim *b)
{
	if (g_strcmp0(a->ecosystem, b->ecosystem) != 0 || g_strcmp0(a->vendor, b->vendor) != 0)
		return false;
	return a->name && b->name && g_strcmp0(a->ecosystem, "PyPI") == 0
		       ? package_names_agree(span_of(a->name), span_of(b->name))
		       : g_strcmp0(a->name, b->name) == 0;
}

struct claim *advisory_claim(struct advisory *advisory, struct claim key)
{
	vec_each (claim, &advisory->claims)
		if (is_same_package(claim, &key))
			return claim;
	vec_push(&advisory->claims, key);
	return vec_last(&advisory->claims);
}

name_vec advisory_names(const struct advisory *advisory)
{
	name_vec names = { 0 };

	if (advisory->id)
		vec_push(&names, advisory->id);
	vec_each (alias, &advisory->aliases)
		vec_push(&names, *alias);
	return names;
}
