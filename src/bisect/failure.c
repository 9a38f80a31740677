#include "bisect/failure.h"

#include <signal.h>

#include "base/span.h"

enum line_sort {
	SORT_CAUSE,
	SORT_COMPLAINT,
	SORT_PLAIN,
	SORTS
};

enum {
	MAX_LINE = 400,	     /* Bytes of a line that are read. */
	MAX_SUMMARY = 160,   /* Characters. */
	MAX_COMPARED = 200,  /* Lines of one sort that are compared word by word. */
	WORDS_PER_SLIP = 10, /* A long message may have been reworded a little. */
};

static const char COLOUR[] = "\\e\\[[0-9;]*[A-Za-z]";

/* What differs between two runs that fail alike. */
static const char NOISE[] =
	"(?<![\\w.~@+/-])(?:[\\w.~@+-]*/)+[\\w.~@+-]*[A-Za-z][\\w.~@+-]*" /* A path. */
	"|\\b[\\w-]+\\.\\w+(?=:\\d)|(?<=:)\\d+|\\bline \\d+"		  /* A file and its line. */
	"|\\b0x[[:xdigit:]]+|\\b(?=\\w*\\d)(?=\\w*[a-f])[[:xdigit:]]{8,}\\b" /* An address or hash.
									      */
	"|\\b[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\\b|\\btmp\\w+"
	"|\\b\\d{4}[-/]\\d\\d[-/]\\d\\dT?|\\d?\\d:\\d\\d:\\d\\d(?:[.,]\\d+)?|\\b1\\d{9}(?:\\.?\\d+)?"
	"|\\b\\d+(?:\\.\\d+)? ?(?:[mnu]?s|secs?|seconds?)\\b"
	"|\\b\\d+ (?:byte|allocation)|==\\d+==|(?i:\\b(?:pid|port|process|thread|goroutine|seed)[ :=]+\\d+)|^(?:not )?ok \\d+";

/* A frame of a stack trace, a warning, or a compiler's quotation of the source. */
static const char SCENERY[] =
	"^(?:File \"|\\S+:\\d+: in \\S+$|at \\S|#\\d+ |from \\S+:\\d|\\d* *\\| |[~^ ]+$)"
	"|\\b(?:warning|note|\\w+Warning)\\b ?:|: In \\w+";

static const char CAUSE[] =
	"^E {2,}\\S|^(?:Caused by: |Uncaught |Exception in thread \".*\" )?"
	"[\\w.$:\\\\]*(?:Error|Exception|Failure)\\w*(?::| \\[|$)"
	"|^\\S+\\.\\w+:\\d+(?::\\d+)?: \\S|^SUMMARY: |^(?:panic|fatal error): |^error\\[|^not ok\\b"
	"|undefined reference|(?i:\\bassert(?:ion)?\\b.*\\bfailed|\\bfailed asserting"
	"|^(?:expected|got|want|actual|received|left|right)\\b.*:|\\bexpected\\b.*\\b(?:got|was)\\b)";

/* The cause is on the next line. */
static const char HERALD[] = "panicked at \\S+:$|^\\S+:\\d+: Failure$";

static const char COMPLAINT[] =
	"(?i)fail|error|abort|fault|fatal|panic|cannot|can't|not found|no such|undefined|mismatch";

static const char NO_TESTS[] =
	"(?i)\\bno tests? (?:to run|ran|found|were|files)|\\b(?:ran|running|found|collected) 0 "
	"|(?<![\\w.])0 (?:tests|passed|passing|examples|runs)\\b|\\b[1-9]\\d* (?:skipped|ignored|pending)"
	"|\\bskipped[=:] ?[1-9]|--- SKIP|# skip";

static const char NOT_BUILT[] =
	"\\[build failed\\]|could not compile|:\\d+: (?:fatal )?error: |undefined reference to"
	"|COMPILATION ERROR|\\berror (?:CS|TS)\\d+|\\b(?:Import|ModuleNotFound)Error: ";

static const char UNKNOWN_NAME[] =
	"(?i)no (?:attribute|member|field|method|function|module)|undefined|not defined|undeclared"
	"|cannot (?:import|find)|unexpected keyword|not a function|unknown|unrecognized";

struct failure {
	int status;
	bool timed_out;
	GHashTable *lines[SORTS]; /* Sets of lines without their noise. */
	char *summary;
};

struct sorter {
	GRegex *colour, *noise, *scenery, *cause, *herald, *complaint;
	bool is_in_traceback, is_heralded;
};

static GRegex *regex_of(const char *pattern)
{
	return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

static struct sorter sorter_new(void)
{
	return (struct sorter){ regex_of(COLOUR), regex_of(NOISE),  regex_of(SCENERY),
				regex_of(CAUSE),  regex_of(HERALD), regex_of(COMPLAINT) };
}

static void sorter_release(struct sorter *sorter)
{
	g_regex_unref(sorter->colour);
	g_regex_unref(sorter->noise);
	g_regex_unref(sorter->scenery);
	g_regex_unref(sorter->cause);
	g_regex_unref(sorter->herald);
	g_regex_unref(sorter->complaint);
}

static char *without(const GRegex *pattern, struct span text)
{
	char *rest = g_regex_replace_literal(pattern, text.at, (gssize)MIN(text.len, MAX_LINE), 0,
					     "", 0, NULL);

	return rest ? g_strstrip(rest) : g_strdup("");
}

/* SORTS for a line that tells nothing. A Python traceback ends with its first unindented line. */
static enum line_sort sort_of(struct sorter *sorter, const char *line, bool is_indented)
{
	bool ends_traceback = sorter->is_in_traceback && !is_indented,
	     was_heralded = sorter->is_heralded;

	sorter->is_in_traceback =
		g_str_has_prefix(line, "File \"") || (sorter->is_in_traceback && is_indented);
	sorter->is_heralded = g_regex_match(sorter->herald, line, 0, NULL);
	if (sorter->is_in_traceback || sorter->is_heralded)
		return SORTS;
	if (ends_traceback || was_heralded)
		return SORT_CAUSE;
	if (g_regex_match(sorter->scenery, line, 0, NULL))
		return SORTS;
	if (g_regex_match(sorter->cause, line, 0, NULL))
		return SORT_CAUSE;
	return g_regex_match(sorter->complaint, line, 0, NULL) ? SORT_COMPLAINT : SORT_PLAIN;
}

static GHashTable *set_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static GHashTable *usual_lines(const struct sorter *sorter, const char *passing)
{
	GHashTable *usual = set_new();

	for (struct span rest = span_of(passing ? passing : ""); rest.len;) {
		char *line = without(sorter->colour, span_cut(&rest, '\n'));

		g_hash_table_add(usual, without(sorter->noise, span_of(line)));
		g_free(line);
	}
	return usual;
}

/* Returns the first line of the best sort, or of plain lines the last; NULL if there is none. */
static char *sort_lines(struct failure *failure, struct sorter *sorter, const char *output,
			GHashTable *usual)
{
	enum line_sort best = SORTS;
	char *summary = NULL;

	for (struct span rest = span_of(output); rest.len;) {
		struct span raw = span_cut(&rest, '\n');
		char *line = without(sorter->colour, raw),
		     *bare = without(sorter->noise, span_of(line));
		enum line_sort sort =
			*line ? sort_of(sorter, line, g_ascii_isspace(*raw.at)) : SORTS;

		if (sort == SORT_CAUSE && span_starts_with(rest, "Traceback ("))
			sort = SORT_COMPLAINT; /* It only introduces the cause. */
		if (sort != SORTS && *bare && !g_hash_table_contains(usual, bare)) {
			g_hash_table_add(failure->lines[sort], g_steal_pointer(&bare));
			if (sort < best || best == SORT_PLAIN) {
				g_free(summary);
				summary = g_utf8_make_valid(line, -1);
				best = sort;
			}
		}
		g_free(bare);
		g_free(line);
	}
	return summary;
}

static char *summarise(const struct failure *failure, const char *line)
{
	int number = failure->status - STATUS_SIGNAL;

	if (failure->timed_out)
		return g_strdup("timed out");
	if (line && g_utf8_strlen(line, -1) > MAX_SUMMARY)
		return g_strdup_printf(
			"%.*s...", (int)(g_utf8_offset_to_pointer(line, MAX_SUMMARY) - line), line);
	if (line)
		return g_strdup(line);
	return number > 0 && number < NSIG ? g_strdup(g_strsignal(number))
					   : g_strdup_printf("exit status %d", failure->status);
}

struct failure *failure_read(const struct shell_result *result, const char *passing)
{
	struct failure *failure = g_new(struct failure, 1);
	struct sorter sorter = sorter_new();
	GHashTable *usual = usual_lines(&sorter, passing);
	char *line;

	*failure = (struct failure){ result->status,
				     result->timed_out,
				     { set_new(), set_new(), set_new() } };
	line = sort_lines(failure, &sorter, result->output->str, usual);
	failure->summary = summarise(failure, line);
	g_free(line);
	g_hash_table_unref(usual);
	sorter_release(&sorter);
	return failure;
}

void failure_free(struct failure *failure)
{
	if (!failure)
		return;
	for (enum line_sort sort = 0; sort < SORTS; sort++)
		g_hash_table_unref(failure->lines[sort]);
	g_free(failure->summary);
	g_free(failure);
}

const char *failure_summary(const struct failure *failure)
{
	return failure->summary;
}

/* Comparing */

static bool has_most_words(const char *line, const char *other)
{
	size_t words = 0, slips = 0;

	for (struct span rest = span_of(line); rest.len; words++) {
		struct span word = span_cut(&rest, ' ');

		slips += !span_is_among(word, other);
	}
	return slips <= words / WORDS_PER_SLIP;
}

static bool has_alike(GHashTable *lines, const char *line)
{
	GHashTableIter iter;
	void *other;

	if (g_hash_table_contains(lines, line))
		return true;
	g_hash_table_iter_init(&iter, lines);
	while (g_hash_table_size(lines) <= MAX_COMPARED &&
	       g_hash_table_iter_next(&iter, &other, NULL))
		if (has_most_words(line, other) && has_most_words(other, line))
			return true;
	return false;
}

static size_t count_shared(const struct failure *known, const struct failure *other,
			   enum line_sort sort)
{
	GHashTableIter iter;
	size_t shared = 0;
	void *line;

	g_hash_table_iter_init(&iter, known->lines[sort]);
	while (g_hash_table_iter_next(&iter, &line, NULL))
		shared += has_alike(other->lines[sort], line);
	return shared;
}

/*
 * A fix may bring several tests, of which some cannot run on an old commit. So half of the causes
 * are enough where the others have given way to new ones, but not where they are simply gone.
 */
static bool shares_most(const struct failure *known, const struct failure *other,
			enum line_sort sort)
{
	size_t count = g_hash_table_size(known->lines[sort]),
	       shared = count_shared(known, other, sort);

	return 2 * shared > count || (sort == SORT_CAUSE && 2 * shared == count &&
				      g_hash_table_size(other->lines[sort]) >= count);
}

static bool has_sort(const struct failure *failure, enum line_sort sort)
{
	return g_hash_table_size(failure->lines[sort]) > 0;
}

bool failure_is_same(const struct failure *known, const struct failure *other)
{
	if (known->timed_out || other->timed_out)
		return known->timed_out == other->timed_out;
	if (has_sort(known, SORT_CAUSE))
		return shares_most(known, other, SORT_CAUSE);
	if (has_sort(other, SORT_CAUSE) || known->status != other->status)
		return false;
	if (has_sort(known, SORT_COMPLAINT))
		return shares_most(known, other, SORT_COMPLAINT);
	if (has_sort(other, SORT_COMPLAINT))
		return false;
	return !has_sort(known, SORT_PLAIN) || shares_most(known, other, SORT_PLAIN);
}

static size_t count_matches(const GRegex *pattern, const char *text)
{
	GMatchInfo *match;
	size_t count = 0;

	for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL))
		count++;
	g_match_info_free(match);
	return count;
}

bool output_lacks_tests(const char *output, const char *passing)
{
	GRegex *pattern = regex_of(NO_TESTS);
	bool lacks = count_matches(pattern, output) > count_matches(pattern, passing);

	g_regex_unref(pattern);
	return lacks;
}

bool output_tells_of_build(const char *output)
{
	return g_regex_match_simple(NOT_BUILT, output, G_REGEX_RAW, 0);
}

bool failure_misses_name(const struct failure *failure)
{
	return g_regex_match_simple(UNKNOWN_NAME, failure->summary, G_REGEX_RAW, 0);
}
