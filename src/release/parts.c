#include "release/parts.h"

#include "base/vec.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Comparing */

static int compare_part(const struct version_part *a, const struct version_part *b)
{
	size_t len = MIN(a->text.len, b->text.len);
	int order = ORDER(a->rank, b->rank);

	if (!order && a->is_number)
		order = ORDER(a->text.len, b->text.len);
	if (!order && len)
		order = a->ignores_case ? g_ascii_strncasecmp(a->text.at, b->text.at, len)
					: memcmp(a->text.at, b->text.at, len);
	return order ? ORDER(order, 0) : ORDER(a->text.len, b->text.len);
}

int version_parts_compare(const struct version_parts *a, const struct version_parts *b)
{
	int order = 0;

	for (size_t i = 0; !order && i < MAX(a->len, b->len); i++)
		order = i >= b->len   ? a->at[i].sign
			: i >= a->len ? -b->at[i].sign
				      : compare_part(&a->at[i], &b->at[i]);
	return order;
}

/* Reading */

static struct span take(const char **rest, const char *bytes)
{
	struct span run = { *rest, strspn(*rest, bytes) };

	*rest += run.len;
	return run;
}

static bool skip(const char **rest, const char *bytes)
{
	bool is_there = **rest && strchr(bytes, **rest);

	*rest += is_there;
	return is_there;
}

static void add(struct version_parts *parts, struct version_part part)
{
	if (parts->len < MAX_VERSION_PARTS)
		parts->at[parts->len] = part;
	parts->len++;
}

/* No digits at all are 0. */
static struct version_part number(int rank, struct span digits)
{
	while (span_skip(&digits, "0"))
		;
	return (struct version_part){ rank, digits.len > 0, digits, .is_number = true };
}

/* Drop the last parts that count for nothing, but keep the first `kept`. */
static void trim(struct version_parts *parts, size_t kept)
{
	while (parts->len > kept && parts->len <= MAX_VERSION_PARTS && !vec_last(parts)->sign)
		parts->len--;
}

/* Numbers between dots. Returns how many there are. */
static size_t add_numbers(struct version_parts *parts, const char **rest, int rank)
{
	size_t count = 0;

	while (count ? **rest == '.' && g_ascii_isdigit((*rest)[1]) : g_ascii_isdigit(**rest)) {
		skip(rest, ".");
		add(parts, number(rank, take(rest, DIGITS)));
		count++;
	}
	return count;
}

/* SemVer 2.0, whose order Go's pseudo-versions follow too, and NuGet's variant of it */

static bool add_identifiers(struct version_parts *parts, const char **rest, bool ignores_case)
{
	add(parts, (struct version_part){ .sign = -1 });
	do {
		struct span text = take(rest, DIGITS LETTERS "-");
		struct version_part word = { 1, .text = text, .ignores_case = ignores_case };
		struct version_part part = span_is_number(text) ? number(0, text) : word;

		if (!text.len)
			return false;
		part.sign = 1;
		add(parts, part);
	} while (skip(rest, "."));
	return true;
}

/* Records leave out the last numbers, as Go and NuGet allow. */
static bool read_like_semver(struct version_parts *out, const char *rest, size_t numbers,
			     bool ignores_case)
{
	size_t count = add_numbers(out, &rest, 0);
	struct version_parts build = { .len = 0 };

	if (!count || count > numbers)
		return false;
	for (; count < numbers; count++)
		add(out, number(0, span_of("")));
	return (!skip(&rest, "-") || add_identifiers(out, &rest, ignores_case)) &&
	       (!skip(&rest, "+") || add_identifiers(&build, &rest, false)) && !*rest;
}

bool semver_read(struct version_parts *out, const char *version)
{
	skip(&version, "v");
	return read_like_semver(out, version, 3, false);
}

bool nuget_read(struct version_parts *out, const char *version)
{
	return read_like_semver(out, version, 4, true);
}

/* PEP 440: [EPOCH!] NUMBERS [PRE] [POST] [DEV] [+LOCAL] */

/* What may follow a part, from earliest to latest. */
enum python_rank {
	PYTHON_DEV,
	PYTHON_ALPHA,
	PYTHON_BETA,
	PYTHON_CANDIDATE,
	PYTHON_LOCAL,
	PYTHON_POST,
	PYTHON_WORD,
	PYTHON_NUMBER
};

/* A word comes before any other that it starts with. */
static bool add_python_stage(struct version_parts *parts, const char **rest, enum python_rank rank,
			     const char *words)
{
	const char *at = *rest;

	skip(&at, "-_.");
	for (struct span list = span_of(words); list.len;) {
		struct span word = span_cut(&list, ' ');

		if (g_ascii_strncasecmp(at, word.at, word.len) != 0)
			continue;
		*rest = at + word.len;
		skip(rest, "-_.");
		add(parts, (struct version_part){ rank, rank == PYTHON_POST ? 1 : -1 });
		add(parts, number(PYTHON_NUMBER, take(rest, DIGITS)));
		return true;
	}
	return false;
}

static void add_python_post(struct version_parts *parts, const char **rest)
{
	if (**rest == '-' && g_ascii_isdigit((*rest)[1])) {
		++*rest;
		add(parts, (struct version_part){ PYTHON_POST, 1 });
		add(parts, number(PYTHON_NUMBER, take(rest, DIGITS)));
	} else {
		add_python_stage(parts, rest, PYTHON_POST, "post rev r");
	}
}

static bool add_python_local(struct version_parts *parts, const char **rest)
{
	add(parts, (struct version_part){ PYTHON_LOCAL, 1 });
	do {
		struct span text = take(rest, DIGITS LETTERS);
		struct version_part word = { PYTHON_WORD, .text = text, .ignores_case = true };
		struct version_part part =
			span_is_number(text) ? number(PYTHON_NUMBER, text) : word;

		if (!text.len)
			return false;
		part.sign = 1;
		add(parts, part);
	} while (skip(rest, "-_."));
	return true;
}

bool pep440_read(struct version_parts *out, const char *version)
{
	const char *rest;
	struct span epoch;

	skip(&version, "vV");
	rest = version;
	epoch = take(&rest, DIGITS);
	if (!epoch.len || !skip(&rest, "!")) {
		rest = version;
		epoch.len = 0;
	}
	add(out, number(PYTHON_NUMBER, epoch));
	if (!add_numbers(out, &rest, PYTHON_NUMBER))
		return false;
	trim(out, 1);
	if (!add_python_stage(out, &rest, PYTHON_ALPHA, "alpha a") &&
	    !add_python_stage(out, &rest, PYTHON_BETA, "beta b"))
		add_python_stage(out, &rest, PYTHON_CANDIDATE, "preview pre rc c");
	add_python_post(out, &rest);
	add_python_stage(out, &rest, PYTHON_DEV, "dev");
	return (!skip(&rest, "+") || add_python_local(out, &rest)) && !*rest;
}

/* Maven: a hyphen, or a change between digits and letters, opens a group of lesser weight */

enum maven_rank {
	MAVEN_RELEASE = 5, /* The ranks up to MAVEN_WORD are those of the known qualifiers. */
	MAVEN_WORD = 7,
	MAVEN_GROUP,
	MAVEN_NUMBER
};

static struct version_part maven_qualifier(struct span word, bool has_number)
{
	static const char *const known[MAVEN_WORD] = { "alpha", "beta",	    "milestone",
						       "rc cr", "snapshot", "final ga release",
						       "sp" };
	static const char *const short_forms[] = { "a", "b", "m" };

	for (int rank = 0; rank < MAVEN_WORD; rank++)
		if (span_is_among(word, known[rank]) ||
		    (has_number && rank < 3 && span_is_among(word, short_forms[rank])))
			return (struct version_part){ rank, ORDER(rank, MAVEN_RELEASE) };
	return (struct version_part){ MAVEN_WORD, 1, word, .ignores_case = true };
}

/* `*start` is the index at which the present group starts. */
static void open_maven_group(struct version_parts *parts, size_t *start)
{
	trim(parts, *start);
	add(parts, (struct version_part){ MAVEN_GROUP });
	*start = parts->len;
}

bool maven_read(struct version_parts *out, const char *version)
{
	size_t start = 0;

	if (!g_ascii_isdigit(*version))
		return false;
	while (*version) {
		struct span word = take(&version, LETTERS "_+");
		bool has_number = g_ascii_isdigit(*version);

		if (word.len && out->len > start && (has_number || !*version))
			open_maven_group(out, &start);
		add(out, word.len ? maven_qualifier(word, has_number)
				  : number(MAVEN_NUMBER, take(&version, DIGITS)));
		if (*version && !strchr(DIGITS LETTERS "_+.-", *version))
			return false;
		if (*version && !skip(&version, ".")) {
			skip(&version, "-");
			open_maven_group(out, &start);
		}
	}
	trim(out, 0);
	return true;
}

/* RubyGems: any word marks a prerelease, and a hyphen stands for ".pre." */

bool rubygems_read(struct version_parts *out, const char *version)
{
	bool has_word = false;

	if (!g_ascii_isdigit(*version) || !strchr(".-", version[strspn(version, DIGITS)]))
		return false;
	while (*version) {
		struct span word = skip(&version, "-") ? span_of("pre") : take(&version, LETTERS);

		if (word.len && !has_word)
			trim(out, 0);
		has_word |= word.len > 0;
		if (word.len)
			add(out, (struct version_part){ 0, -1, word });
		else if (g_ascii_isdigit(*version))
			add(out, number(1, take(&version, DIGITS)));
		else
			return false;
		if (*version == '.' && g_ascii_isalnum(version[1]) && version[-1] != '-')
			version++;
	}
	return version[-1] != '-';
}
