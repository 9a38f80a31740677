#include "release/version.h"

#include "base/vec.h"

enum {
	MAX_FIELDS = 12,
	MAX_FAMILY = 96
};

/* What may follow "1.0", from earliest to latest. */
enum rank {
	RANK_DEVELOPMENT,
	RANK_ALPHA,
	RANK_BETA,
	RANK_PREVIEW,
	RANK_CANDIDATE,
	RANK_END,
	RANK_PATCH,
	RANK_LETTER,
	RANK_NUMBER,
	RANK_UNKNOWN,
};

struct field {
	enum rank rank;
	struct span text; /* Of a number, without leading zeros, or of letters. */
};

struct version_name {
	char family[MAX_FAMILY];
	struct field fields[MAX_FIELDS + 1]; /* The last has RANK_END. */
	size_t numbers;			     /* How many lead the fields; 0 without a version. */
};

static const struct {
	const char *word;
	enum rank rank;
	bool needs_number; /* "1.0b2" is a beta, but "1.0b" follows "1.0a". */
} stages[] = {
	{ "dev", RANK_DEVELOPMENT }, { "snapshot", RANK_DEVELOPMENT },
	{ "alpha", RANK_ALPHA },     { "a", RANK_ALPHA, true },
	{ "beta", RANK_BETA },	     { "b", RANK_BETA, true },
	{ "pre", RANK_PREVIEW },     { "preview", RANK_PREVIEW },
	{ "m", RANK_PREVIEW, true }, { "milestone", RANK_PREVIEW },
	{ "rc", RANK_CANDIDATE },    { "cr", RANK_CANDIDATE, true },
	{ "final", RANK_PATCH },     { "ga", RANK_PATCH },
	{ "release", RANK_PATCH },   { "p", RANK_PATCH, true },
	{ "pl", RANK_PATCH },	     { "patch", RANK_PATCH },
	{ "post", RANK_PATCH },	     { "sp", RANK_PATCH, true },
	{ "u", RANK_PATCH, true },
};

static const char digits[] = "0123456789";

/* Is the number at `start` a part of the name, as in "sha2-1.0" and "md-5-v1.0"? */
static bool belongs_to_name(const char *name, const char *start)
{
	const char *after = start + strspn(start, digits);

	if (start == name || g_ascii_tolower(start[-1]) == 'v' || *after == '.' || *after == '_')
		return false;
	if (g_ascii_isalpha(start[-1]))
		return strpbrk(after, digits) != NULL;
	if (!*after || !strchr("-/@", *after))
		return false;
	after += after[1] == 'v' ? 2 : 1;
	return g_ascii_isdigit(*after) && after[strspn(after, digits)] == '.';
}

const char *version_start(const char *name)
{
	const char *start = strpbrk(name, digits);

	while (start && belongs_to_name(name, start))
		start = strpbrk(start + strspn(start, digits), digits);
	return start;
}

struct span version_prefix(const char *name)
{
	const char *start = version_start(name);
	size_t len = start ? (size_t)(start - name) : 0;

	/* The "v" of "v1.2" and of "net/v1.2" says nothing. */
	if (len && g_ascii_tolower(name[len - 1]) == 'v' &&
	    (len == 1 || g_ascii_ispunct(name[len - 2])))
		len--;
	return (struct span){ name, len };
}

static enum rank rank_of_word(struct span word)
{
	bool has_number = g_ascii_isdigit(word.at[word.len]);

	for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
		if (strlen(stages[i].word) == word.len && (has_number || !stages[i].needs_number) &&
		    g_ascii_strncasecmp(stages[i].word, word.at, word.len) == 0)
			return stages[i].rank;
	return word.len <= 2 && g_ascii_isdigit(word.at[-1]) ? RANK_LETTER : RANK_UNKNOWN;
}

static void add_to_family(struct version_name *version, struct span text)
{
	size_t len = strlen(version->family);

	for (size_t i = 0; i < text.len && len + 1 < MAX_FAMILY; i++)
		if (!g_ascii_ispunct(text.at[i]))
			version->family[len++] = g_ascii_tolower(text.at[i]);
}

static bool next_field(struct field *out, const char **rest)
{
	const char *at = *rest;
	size_t len = 0;

	while (*at && !g_ascii_isalnum(*at))
		at++;
	while (g_ascii_isalpha(at[len]))
		len++;
	if (len) {
		*out = (struct field){ rank_of_word((struct span){ at, len }), { at, len } };
	} else {
		while (at[0] == '0' && g_ascii_isdigit(at[1]))
			at++;
		*out = (struct field){ RANK_NUMBER, { at, strspn(at, digits) } };
	}
	*rest = at + out->text.len;
	return out->text.len > 0;
}

static struct version_name parse(const char *name)
{
	struct version_name version = { 0 };
	const char *rest = version_start(name);
	struct field field;
	size_t count = 0;

	add_to_family(&version, version_prefix(name));
	while (rest && count < MAX_FIELDS && next_field(&field, &rest)) {
		if (field.rank == RANK_UNKNOWN)
			add_to_family(&version, field.text);
		version.numbers += field.rank == RANK_NUMBER && version.numbers == count;
		version.fields[count++] = field;
	}
	version.fields[count].rank = RANK_END;
	return version;
}

static int compare_fields(const struct field *a, const struct field *b)
{
	if (a->rank != b->rank)
		return ORDER(a->rank, b->rank);
	if (a->rank != RANK_NUMBER && a->rank != RANK_LETTER)
		return 0;
	if (a->text.len != b->text.len)
		return ORDER(a->text.len, b->text.len);
	return g_ascii_strncasecmp(a->text.at, b->text.at, a->text.len);
}

/* A number that is left out is 0, so that "1.1" is "1.1.0". */
static int compare_numbers(const struct version_name *a, const struct version_name *b)
{
	static const struct field zero = { RANK_NUMBER, { "0", 1 } };
	int order = 0;

	for (size_t i = 0; !order && i < MAX(a->numbers, b->numbers); i++)
		order = compare_fields(i < a->numbers ? &a->fields[i] : &zero,
				       i < b->numbers ? &b->fields[i] : &zero);
	return order;
}

static int compare_versions(const struct version_name *a, const struct version_name *b)
{
	const struct field *first = &a->fields[a->numbers], *second = &b->fields[b->numbers];
	int order = compare_numbers(a, b);

	for (; !order; first++, second++) {
		order = compare_fields(first, second);
		if (first->rank == RANK_END)
			break;
	}
	return order;
}

int version_compare(const char *a, const char *b)
{
	struct version_name first = parse(a), second = parse(b);
	int order = ORDER(!first.numbers, !second.numbers);

	if (!order)
		order = strcmp(first.family, second.family);
	if (!order)
		order = compare_versions(&first, &second);
	return order ? order : strcmp(a, b);
}

int version_compare_bare(const char *a, const char *b)
{
	struct version_name first = parse(a), second = parse(b);

	return compare_versions(&first, &second);
}

int version_compare_numbers(const char *a, const char *b)
{
	struct version_name first = parse(a), second = parse(b);

	return compare_numbers(&first, &second);
}

bool version_same_family(const char *a, const char *b)
{
	struct version_name first = parse(a), second = parse(b);

	return first.numbers && second.numbers && strcmp(first.family, second.family) == 0;
}

/* How many of the leading numbers name the line. */
static size_t line_depth(const struct version_name *version)
{
	bool has_letter = version->fields[version->numbers].rank == RANK_LETTER;

	return MIN(version->numbers, has_letter || version->numbers > 3 ? 3 : 2);
}

bool version_same_line(const char *a, const char *b)
{
	struct version_name first = parse(a), second = parse(b);
	size_t depth = MAX(line_depth(&first), line_depth(&second));

	for (size_t i = 0; i < depth && i < first.numbers && i < second.numbers; i++)
		if (compare_fields(&first.fields[i], &second.fields[i]) != 0)
			return false;
	return version_same_family(a, b);
}

char *version_spelled(const char *name)
{
	struct version_name version = parse(name);
	const char *start = version_start(name);
	struct span last;

	if (version.numbers < 2)
		return NULL;
	last = version.fields[version.numbers - 1].text;
	return g_strdelimit(g_strndup(start, last.at + last.len - start), "_", '.');
}

const char *version_suffix(const char *name)
{
	const char *at = version_start(name);
	char separator;

	if (!at)
		return NULL;
	at += strspn(at, digits);
	separator = *at;
	while (*at == separator && g_ascii_ispunct(*at) && g_ascii_isdigit(at[1]))
		at += 1 + strspn(at + 1, digits);
	return at;
}

bool version_has_letter(const char *name)
{
	struct version_name version = parse(name);

	return version.fields[version.numbers].rank == RANK_LETTER;
}

enum version_stage version_stage(const char *name)
{
	struct version_name version = parse(name);
	const char *suffix = version_suffix(name);
	enum rank rank = version.fields[version.numbers].rank;

	if (rank < RANK_END)
		return STAGE_PRERELEASE;
	if (rank == RANK_UNKNOWN || (suffix && suffix[0] == '-' && g_ascii_isdigit(suffix[1])))
		return STAGE_UNCLEAR;
	return STAGE_RELEASE;
}
