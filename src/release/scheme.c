#include "release/scheme.h"

#include "base/vec.h"
#include "release/parts.h"
#include "release/version.h"

static const struct {
	const char *ecosystems;	 /* As OSV names them. */
	const char *type;	 /* As CVE records name it... */
	const char *other_types; /* ...and as some of them do. */
	bool (*read)(struct version_parts *out, const char *version);
} schemes[] = {
	[SCHEME_COMMON] = { "", "custom", "" },
	[SCHEME_SEMVER] = { "Go crates.io npm Hex Pub SwiftURL", "semver", "npm cargo golang",
			    semver_read },
	[SCHEME_PEP440] = { "PyPI", "python", "pypi pep440", pep440_read },
	[SCHEME_MAVEN] = { "Maven", "maven", "", maven_read },
	[SCHEME_RUBYGEMS] = { "RubyGems", "rubygems", "gem", rubygems_read },
	[SCHEME_NUGET] = { "NuGet", "nuget", "", nuget_read },
};

enum version_scheme scheme_of_ecosystem(const char *ecosystem)
{
	for (size_t i = 0; ecosystem && i < G_N_ELEMENTS(schemes); i++)
		if (span_is_among(span_of(ecosystem), schemes[i].ecosystems))
			return i;
	return SCHEME_COMMON;
}

enum version_scheme scheme_of_type(const char *type)
{
	for (size_t i = 0; type && i < G_N_ELEMENTS(schemes); i++)
		if (span_is_among(span_of(type), schemes[i].type) ||
		    span_is_among(span_of(type), schemes[i].other_types))
			return i;
	return SCHEME_COMMON;
}

const char *scheme_type(enum version_scheme scheme)
{
	return schemes[scheme].type;
}

/* Order */

static bool read_parts(struct version_parts *out, enum version_scheme scheme, const char *version)
{
	out->len = 0;
	return schemes[scheme].read && schemes[scheme].read(out, version) &&
	       out->len <= MAX_VERSION_PARTS;
}

/* Twelve hex digits or more, of which some is a letter. */
static bool is_hash(const char *text)
{
	size_t len = strlen(text);

	return len >= 12 && strspn(text, "0123456789abcdef") == len &&
	       !span_is_number(span_of(text));
}

bool scheme_reads(enum version_scheme scheme, const char *version)
{
	struct version_parts parts;

	if (is_hash(version))
		return false;
	return scheme == SCHEME_COMMON ? version_start(version) != NULL
				       : read_parts(&parts, scheme, version);
}

int scheme_compare(enum version_scheme scheme, const char *a, const char *b)
{
	struct version_parts first, second;

	if (read_parts(&first, scheme, a) && read_parts(&second, scheme, b))
		return version_parts_compare(&first, &second);
	return version_compare_bare(a, b);
}

bool scheme_is_prerelease(enum version_scheme scheme, const char *version)
{
	struct version_parts parts;

	if (!read_parts(&parts, scheme, version))
		return version_stage(version) != STAGE_RELEASE;
	for (size_t i = 0; i < parts.len; i++)
		if (parts.at[i].sign < 0)
			return true;
	return false;
}

bool scheme_is_unsure(enum version_scheme scheme, const char *a, const char *b)
{
	return (scheme == SCHEME_COMMON || scheme == SCHEME_MAVEN) &&
	       version_compare_numbers(a, b) == 0 && scheme_compare(scheme, a, b) != 0 &&
	       (version_stage(a) == STAGE_UNCLEAR || version_stage(b) == STAGE_UNCLEAR);
}

bool scheme_is_zero(const char *version)
{
	return version[0] == '0' && !version[strspn(version, "0.-")];
}

/* Spelling */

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

	if (scheme != SCHEME_SEMVER && scheme != SCHEME_COMMON && g_ascii_isdigit(*tag) &&
	    !strchr(tag, '_') && scheme_reads(scheme, tag))
		return g_strdup(tag);
	if (!start || !g_str_is_ascii(start))
		return NULL;
	numbers = g_strcanon(g_strndup(start, suffix - start), "0123456789", '.');
	out = g_string_new("");
	if (scheme == SCHEME_SEMVER && !version_has_letter(tag))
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
