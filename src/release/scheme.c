#include "release/scheme.h"

#include "base/vec.h"
#include "release/version.h"

enum version_scheme scheme_of_ecosystem(const char *ecosystem)
{
	return ecosystem && span_is_among(span_of(ecosystem), "Go crates.io npm Hex Pub SwiftURL")
		       ? SCHEME_SEMVER
		       : SCHEME_COMMON;
}

static int compare_identifiers(struct span a, struct span b)
{
	int order = ORDER(span_is_number(b), span_is_number(a));

	if (!order && span_is_number(a))
		order = ORDER(a.len, b.len);
	if (!order)
		order = strncmp(a.at, b.at, MIN(a.len, b.len));
	return order ? order : ORDER(a.len, b.len);
}

/* What lies between the first hyphen and a plus sign. */
static struct span prerelease_of(const char *version)
{
	struct span rest = { version, strcspn(version, "+") };

	span_cut(&rest, '-');
	return rest;
}

static int compare_prereleases(struct span a, struct span b)
{
	int order = ORDER(!a.len, !b.len);

	while (!order && a.len && b.len)
		order = compare_identifiers(span_cut(&a, '.'), span_cut(&b, '.'));
	return order ? order : ORDER(a.len, b.len);
}

int scheme_compare(enum version_scheme scheme, const char *a, const char *b)
{
	char *first, *second;
	int order;

	if (scheme == SCHEME_COMMON)
		return version_compare_bare(a, b);
	first = g_strndup(a, strcspn(a, "-+"));
	second = g_strndup(b, strcspn(b, "-+"));
	order = version_compare_bare(first, second);
	g_free(first);
	g_free(second);
	return order ? order : compare_prereleases(prerelease_of(a), prerelease_of(b));
}

bool scheme_is_prerelease(enum version_scheme scheme, const char *version)
{
	return scheme == SCHEME_SEMVER ? prerelease_of(version).len > 0
				       : version_stage(version) != STAGE_RELEASE;
}

bool scheme_is_zero(const char *version)
{
	return version[0] == '0' && !version[strspn(version, "0.-")];
}

/* Three numbers without leading zeros, and a hyphen before the rest. */
static void append_semver(GString *out, struct span numbers, const char *suffix)
{
	for (int count = 0; count < 3 || numbers.len; count++) {
		struct span number = numbers.len ? span_cut(&numbers, '.') : span_of("0");

		while (number.len > 1 && span_skip(&number, "0"))
			;
		g_string_append_printf(out, "%s%.*s", count ? "." : "", SPAN_ARGS(number));
	}
	if (*suffix && *suffix != '+')
		g_string_append_printf(out, "-%s", suffix + g_ascii_ispunct(*suffix));
	else
		g_string_append(out, suffix);
}

char *scheme_spell(enum version_scheme scheme, const char *tag)
{
	const char *start = version_start(tag), *suffix = version_suffix(tag);
	GString *out;
	char *numbers;

	if (!start || !g_str_is_ascii(start))
		return NULL;
	numbers = g_strcanon(g_strndup(start, suffix - start), "0123456789", '.');
	out = g_string_new("");
	if (scheme == SCHEME_SEMVER)
		append_semver(out, span_of(numbers), suffix);
	else
		g_string_append_printf(out, "%s%s", numbers, suffix);
	g_free(numbers);
	return g_strdelimit(g_string_free(out, FALSE), "_", '.');
}

/* Successors */

enum {
	MINOR = 1,
	PATCH = 2,
	MAX_NUMBERS = 6
};

struct numbers {
	guint64 at[MAX_NUMBERS];
	size_t len;
};

static struct numbers numbers_of(const char *version)
{
	struct numbers numbers = { 0 };
	char *rest;

	while (numbers.len < MAX_NUMBERS && g_ascii_isdigit(*version)) {
		numbers.at[numbers.len++] = g_ascii_strtoull(version, &rest, 10);
		version = *rest == '.' ? rest + 1 : "";
	}
	return numbers;
}

bool scheme_skips(enum version_scheme scheme, const char *from, const char *to)
{
	struct numbers low = numbers_of(from), high = numbers_of(to);
	size_t place = 0;

	while (place < MAX_NUMBERS && low.at[place] == high.at[place])
		place++;
	if (place == MAX_NUMBERS)
		return false;
	for (size_t i = place + 1; i < MAX_NUMBERS; i++)
		if (high.at[i])
			return true;
	return high.at[place] != low.at[place] + 1 || scheme_is_prerelease(scheme, from);
}

char *scheme_successor(enum version_scheme scheme, const char *version, bool leaves_line)
{
	struct numbers numbers = numbers_of(version);
	GString *text;
	char *spelled;

	if (!numbers.len)
		return NULL;
	if (leaves_line || !scheme_is_prerelease(scheme, version)) {
		numbers.len = leaves_line ? MINOR + 1 : MAX(numbers.len, PATCH + 1);
		numbers.at[numbers.len - 1]++;
	}
	text = g_string_new("");
	for (size_t i = 0; i < numbers.len; i++)
		g_string_append_printf(text, "%s%" G_GUINT64_FORMAT, i ? "." : "", numbers.at[i]);
	spelled = scheme_spell(scheme, text->str);
	g_string_free(text, TRUE);
	return spelled;
}
