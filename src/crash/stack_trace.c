/*
 * Each line is tried against one table of patterns, and the first that matches says what it is. No
 * pattern is tied to the start of a line, so whatever a log or a mail puts there does no harm.
 */
#include "crash/stack_trace.h"

#include "crash/long_log.h"
#include "crash/unfold.h"

enum {
	MAX_STATE_LINES = 3, /* Of OSS-Fuzz's crash state. */
	MAX_WRAPPED_LINES = 4,
	KEPT_LINE_END = 512,
	STACK_OF_PLACES = G_MININT,
	FIRST_WRAPPING_STACK = G_MAXINT / 2,
	STACK_OF_MENTIONS = G_MAXINT,
};

enum line_kind {
	IS_FRAME,
	IS_ERROR,	    /* A frame, in a line whose words tell of the failure too. */
	IS_CALLEE,	    /* A frame of a stack that lists the outermost first. */
	IS_NAME,	    /* A function, which counts only if its place follows. */
	IS_PLACE,	    /* The place of the frame before it, if that has none; else a frame. */
	IS_MENTION,	    /* A place in prose or in a log's prefix, which counts least. */
	IS_HEADING,	    /* Another stack follows. */
	IS_CAUSE_HEADING,   /* The stack that follows led to those before it. */
	IS_WRAPPER_HEADING, /* The stack that follows only gathered those after it. */
	IS_STATE_HEADING,   /* Bare names follow. */
};

#define PATH_BYTE "[^\\s:()\"'`<>,@\\[\\]]"
#define PACKAGE_AT "(?<=/)@|@(?=v?\\d)" /* As in node_modules/@acme/ring and ring@v1.2.0. */
#define PATH "(?<!" PATH_BYTE ")(?<path>(?:" PATH_BYTE "|" PACKAGE_AT ")+\\.[A-Za-z]\\w*+)"
#define LINE "(?<line>\\d++)"
#define PLACE "(?:\\w++:(?=[/\\\\]))?" PATH ":" LINE "(?::\\d++)?"
#define URL_PLACE "https?://[^/\\s]++(?<path>/[^\\s?#]+\\.\\w++)(?:[?#]\\S*?)?:" LINE ":\\d++"
#define ODD_PLACE                                                                                   \
	"(?:[\\w-]++:(?=[/\\\\]))?(?<path>[^:]+\\.(?:[cm]?[jt]sx?|vue|svelte))(?:\\?[^:]*+)?:" LINE \
	":\\d++"
#define JS_FUNCTION "(?:async |new )?(?<function>\\S++)(?: \\[as \\S+\\])?"
#define HEX "0x[[:xdigit:]]++"
#define NUMBER "#(?:(?<first>0++)|\\d++)\\s++"
#define OFFSET "\\+" HEX "/" HEX

#define FAILURE "(?:Error|Exception|ERROR|\\berror|\\bpanic|\\bfatal|FATAL|BUG)(?:\\[\\w++\\])?: "

/* Groups: function, path, line, package, first (it starts a stack), doubt. */
static const struct pattern {
	enum line_kind kind;
	const char *regex;
} patterns[] = {
	/* OSS-Fuzz */
	{ IS_STATE_HEADING, "(?i)crash state:$" },
	/* PHP, where a line names the function that is called from the place */
	{ IS_FRAME, "#\\d++ (?<path>[^()]+\\.php)\\(" LINE "\\): " },
	{ IS_FRAME, " in (?<path>\\S+\\.php)(?::| on line )" LINE },
	/* Sanitizers and gdb */
	{ IS_FRAME,
	  NUMBER "(?:" HEX "\\s++)?(?:in )?(?<function>.*?)(?: at)? " PLACE "(?: \\(.*\\))?$" },
	{ IS_FRAME,
	  NUMBER "(?:" HEX "\\s++in |(?=[\\w:~<>]++ \\())(?<function>.+?)(?: " PATH ")?$" },
	/* Valgrind */
	{ IS_FRAME, "\\b(?:(?<first>at)|by) " HEX ": (?<function>.+?)(?: \\(" PLACE "\\))?$" },
	/* Kernels, and glibc's backtrace() */
	{ IS_FRAME, " at " PLACE " (?<function>[\\w.]++)" OFFSET },
	{ IS_FRAME,
	  "(?<doubt>\\? )?(?<![\\w./-])(?:(?<path>[\\w./-]++)#)?(?<function>[\\w.]++)" OFFSET
	  "(?: (?<source>[\\w./-]++):" LINE ")?" },
	{ IS_FRAME, "\\b(?<function>\\w++) " PLACE " \\[inline\\]" },
	{ IS_FRAME, "\\((?<function>\\w++)\\+" HEX "\\) ?\\[" },
	/* Python */
	{ IS_FRAME, "File \"(?<path>[^\"]++)\", line " LINE " in (?<function>\\S++)" },
	{ IS_CALLEE, "File \"(?<path>[^\"]++)\", line " LINE "(?:, in (?<function>\\S++))?" },
	{ IS_WRAPPER_HEADING, "Exception Group Traceback " },
	{ IS_HEADING, "\\(most recent call (?:last|first)\\)" },
	/* pytest */
	{ IS_CALLEE, "(?=\\S+\\.py:)" PLACE ":(?: in (?<function>\\S++)| [A-Z]\\w++)?$" },
	{ IS_HEADING, "___ \\S.* ___++$|During handling of the above|was the direct cause of" },
	/* Java */
	{ IS_FRAME,
	  "\\bat (?:\\S*/)?(?<function>(?<package>(?:[a-z]\\w*+\\.)*)[\\w$.<>-]++)\\(" PATH
	  "(?::" LINE ")?\\)" },
	{ IS_CAUSE_HEADING, "Caused by: |\\[(?:cause|errors)\\]: " },
	{ IS_HEADING, "\\bSuppressed: |--- End of inner exception" },
	/* JavaScript */
	{ IS_FRAME, "\\bat (?:" JS_FUNCTION " \\(|async )?" URL_PLACE "\\)?(?!\\S)" },
	{ IS_FRAME, "\\bat " JS_FUNCTION " \\(" PLACE "\\)" },
	{ IS_FRAME, "\\bat " JS_FUNCTION " \\((?!eval at )" ODD_PLACE "\\)" },
	{ IS_FRAME, "\\bat (?:async )?(?=\\S*[/\\\\])" ODD_PLACE "$" },
	{ IS_FRAME,
	  "(?<![\\w$.])(?!node_modules/)(?<function>[\\w$.]++)[/<]*+@(?!v?\\d)(?:\\w++://[^/]*+)?"
	  "(?<path>\\S+\\.\\w++)(?:\\?[^:]*+)?:" LINE ":\\d++$" },
	/* C#, and Java without sources */
	{ IS_FRAME, "\\bat (?<function>[\\w`<>$+/|]++\\.[\\w`<>$+/|.,\\[\\]]++) ?\\([^()]*+\\)"
		    "(?:(?: \\[" HEX "\\])? in (?<path>[^<]+?):(?:line )?" LINE ")?" },
	/* Ruby */
	{ IS_FRAME, PLACE ":in [`'](?:[^']* in )?(?<function>[^']*+)'" },
	/* Lua, whose messages gain a place at their start each time that they are raised again */
	{ IS_FRAME, "(?=\\S+\\.lua:)" PLACE ": in (?:\\w++ '(?<function>[^']++)')?" },
	{ IS_ERROR, "^.*(?=\\S+\\.lua:)" PLACE ": " },
	/* Go and Rust, and the rest of a line that gdb wrapped */
	{ IS_HEADING, "\\bgoroutine \\d++ \\[" },
	{ IS_NAME, "(?<!\\S)(?<function>\\S+\\.\\S+)\\((?:[{}?,. ]|" HEX ")*+\\)$" },
	{ IS_FRAME,
	  "(?<!\\S)(?:(?<first>0)|\\d++): ++(?:" HEX " - )?(?<function>[<\\w].*::\\S++)$" },
	{ IS_PLACE, "(?:\\bat |\\t)" PLACE "(?: \\+" HEX ".*)?$" },
	{ IS_PLACE, "(?=\\S+\\.go:)" PLACE "(?: \\+" HEX ".*)?$" },
	/* Compilers, assertions and panics */
	{ IS_ERROR, PLACE ": (?:fatal |runtime )?error\\b" },
	{ IS_ERROR, PATH "\\(" LINE "(?:,\\d++)*+\\) ?: (?:fatal )?error\\b" },
	{ IS_ERROR, PLACE ": (?<function>.+?): Assertion " },
	{ IS_FRAME, "(?:--> |panicked at (?:'.*', )?|BUG at )" PLACE },
	{ IS_HEADING, "\\b(?:[Ff]reed|[Aa]llocated) (?:by|in) (?:task|thread)" },
	{ IS_MENTION, PLACE },
};

/* What compilers and runtimes add to a function's name, in the order in which it is taken away. */
static const struct rewrite {
	const char *regex, *replacement;
} rewrites[] = {
	{ "\\(anonymous namespace\\)::|`\\d++|^<(?:\\w++::)*+(\\w++)[^>]* as [^>]*+>++", "\\1" },
	{ "\\.\\(\\*?(\\w++)[^()]*+\\)", ".\\1" },		/* Go's (*Type) */
	{ "(?:[.+/]<>\\w++)?[.+/]<(\\w++)>[a-z]__.*", ".\\1" }, /* C#'s async and lambdas */
	{ "\\blambda\\$(\\w++)\\$\\d++", "\\1" },
	{ "\\b(\\w++)\\.(?:<init>|\\.ctor).*", "\\1.\\1" },
	{ "\\boperator\\b.*", "operator" },
	{ "\\.(?:isra|constprop|part|cold|llvm|lto_priv|func\\d++)\\b.*|::h[[:xdigit:]]{16}$", "" },
};

struct trace_reader {
	struct stack_trace *trace;
	GRegex *patterns[G_N_ELEMENTS(patterns)], *rewrites[G_N_ELEMENTS(rewrites)];
	GRegex *last_names, *file_name, *failure;

	int stack, stacks;
	unsigned state_lines; /* Bare names that may still follow. */
	unsigned since_frame; /* Lines since the last frame. */
	char *pending_name;   /* From the line before, if that was an IS_NAME. */
};

static GRegex *compile(const char *regex)
{
	GRegex *compiled = g_regex_new(regex, G_REGEX_RAW, 0, NULL);

	g_assert(compiled);
	return compiled;
}

static void trace_reader_init(struct trace_reader *reader, struct stack_trace *trace)
{
	*trace = (struct stack_trace){ .prose = g_string_new(""),
				       .failure = "",
				       .strings = g_string_chunk_new(1024) };
	*reader = (struct trace_reader){
		trace,
		.last_names = compile("(?:\\b(\\w++)(?:::|[.#]))?(~?\\b[A-Za-z_]\\w*+)\\W*+$"),
		.failure = compile(FAILURE),
		.file_name = compile("(?=\\S+\\.(?:c|cc|cpp|h|hh|rs)$)" PATH),
	};
	for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
		reader->patterns[i] = compile(patterns[i].regex);
	for (size_t i = 0; i < G_N_ELEMENTS(rewrites); i++)
		reader->rewrites[i] = compile(rewrites[i].regex);
}

static void trace_reader_release(struct trace_reader *reader)
{
	for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
		g_regex_unref(reader->patterns[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(rewrites); i++)
		g_regex_unref(reader->rewrites[i]);
	g_regex_unref(reader->last_names);
	g_regex_unref(reader->file_name);
	g_regex_unref(reader->failure);
	g_free(reader->pending_name);
}

/* Takes over `string`, which may be NULL. */
static const char *keep(struct trace_reader *reader, char *string)
{
	const char *kept =
		g_string_chunk_insert_const(reader->trace->strings, string ? string : "");

	g_free(string);
	return kept;
}

static const char *group(struct trace_reader *reader, const GMatchInfo *match, const char *name)
{
	return keep(reader, g_match_info_fetch_named(match, name));
}

/* Drop what is in brackets, and everything from the parameters on. */
static void strip_brackets(char *name)
{
	char *kept = name;
	int depth = 0;

	for (const char *at = name; *at && (depth || *at != '('); at++) {
		if (strchr("<[{", *at))
			depth++;
		else if (depth && strchr(">]}", *at))
			depth--;
		else if (!depth)
			*kept++ = *at;
	}
	*kept = '\0';
}

static void set_function(struct trace_reader *reader, struct reported_frame *frame,
			 const char *written)
{
	char *name = g_strdup(written);
	GMatchInfo *match;

	for (size_t i = 0; i < G_N_ELEMENTS(rewrites) && name; i++) {
		char *before = name;

		name = g_regex_replace(reader->rewrites[i], before, -1, 0, rewrites[i].replacement,
				       0, NULL);
		g_free(before);
	}
	if (!name)
		return;
	strip_brackets(name);
	if (g_regex_match(reader->last_names, name, 0, &match)) {
		frame->scope = keep(reader, g_match_info_fetch(match, 1));
		frame->function = keep(reader, g_match_info_fetch(match, 2));
	}
	g_match_info_free(match);
	g_free(name);
}

static uint32_t line_number(const char *digits)
{
	return MIN(g_ascii_strtoull(digits, NULL, 10), G_MAXINT32);
}

/* Java's packages are folders. A path from a URL has its spaces and the like spelled out. */
static void set_place(struct trace_reader *reader, struct reported_frame *frame,
		      const GMatchInfo *match)
{
	const char *source = group(reader, match, "source");
	char *folders = g_strdelimit(g_strdup(group(reader, match, "package")), ".", '/');
	char *path = g_strconcat(folders, *source ? source : group(reader, match, "path"), NULL);
	char *decoded = g_uri_unescape_string(g_strdelimit(path, "\\", '/'), NULL);

	frame->path = keep(reader, g_strdup(decoded && *path == '/' ? decoded : path));
	frame->line = line_number(group(reader, match, "line"));
	reader->since_frame = 0;
	g_free(decoded);
	g_free(path);
	g_free(folders);
}

static struct reported_frame *add_frame(struct trace_reader *reader)
{
	int order = (int)reader->trace->frames.len;

	vec_push(&reader->trace->frames,
		 (struct reported_frame){ "", "", "", 0, "", false, reader->stack, order });
	reader->since_frame = 0;
	return vec_last(&reader->trace->frames);
}

static void read_frame(struct trace_reader *reader, const GMatchInfo *match, enum line_kind kind)
{
	struct reported_frame *frame;

	if (*group(reader, match, "first"))
		reader->stack = ++reader->stacks;
	frame = add_frame(reader);
	set_function(reader, frame, group(reader, match, "function"));
	set_place(reader, frame, match);
	frame->is_doubtful = *group(reader, match, "doubt");
	if (kind == IS_CALLEE)
		frame->order = -frame->order;
	if (kind == IS_MENTION)
		frame->stack = STACK_OF_MENTIONS;
}

static void read_place(struct trace_reader *reader, const GMatchInfo *match, const char *name)
{
	bool is_wrapped = !name && reader->trace->frames.len &&
			  reader->since_frame <= MAX_WRAPPED_LINES &&
			  !*vec_last(&reader->trace->frames)->path;
	struct reported_frame *frame =
		is_wrapped ? vec_last(&reader->trace->frames) : add_frame(reader);

	if (name)
		set_function(reader, frame, name);
	set_place(reader, frame, match);
}

static void read_match(struct trace_reader *reader, const GMatchInfo *match, enum line_kind kind,
		       const char *pending_name)
{
	switch (kind) {
	case IS_NAME:
		reader->pending_name = g_match_info_fetch_named(match, "function");
		break;
	case IS_PLACE:
		read_place(reader, match, pending_name);
		break;
	case IS_STATE_HEADING:
		reader->state_lines = MAX_STATE_LINES;
		reader->trace->is_from_fuzzer = true;
		/* fall through */
	case IS_HEADING:
		reader->stack = ++reader->stacks;
		break;
	case IS_WRAPPER_HEADING:
		reader->stack = FIRST_WRAPPING_STACK + ++reader->stacks;
		break;
	case IS_CAUSE_HEADING:
		reader->stack = -++reader->stacks;
		break;
	default:
		read_frame(reader, match, kind);
	}
}

/* A function's name; or its file's, where OSS-Fuzz has nothing better. */
static void read_state_line(struct trace_reader *reader, const char *line)
{
	struct reported_frame *frame = add_frame(reader);
	GMatchInfo *match;

	if (g_regex_match(reader->file_name, line, 0, &match))
		set_place(reader, frame, match);
	else
		set_function(reader, frame, line + strspn(line, "> \t"));
	g_match_info_free(match);
}

static void add_prose(struct trace_reader *reader, const char *line)
{
	g_string_append_printf(reader->trace->prose, "%s\n", line);
	if (!*reader->trace->failure && g_regex_match(reader->failure, line, 0, NULL))
		reader->trace->failure = keep(reader, g_strdup(line));
}

static void read_line(struct trace_reader *reader, const char *line)
{
	char *pending_name = g_steal_pointer(&reader->pending_name);
	bool is_known = false;

	if (reader->trace->frames.len && !reader->since_frame++)
		vec_last(&reader->trace->frames)->next_line = keep(reader, g_strdup(line));
	reader->state_lines = line[strspn(line, "> \t")] ? reader->state_lines : 0;
	if (reader->state_lines) {
		reader->state_lines--;
		read_state_line(reader, line);
		is_known = true;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(patterns) && !is_known; i++) {
		GMatchInfo *match;

		is_known = g_regex_match(reader->patterns[i], line, 0, &match);
		if (is_known)
			read_match(reader, match, patterns[i].kind, pending_name);
		if (is_known && (patterns[i].kind == IS_MENTION || patterns[i].kind == IS_ERROR))
			add_prose(reader, line);
		g_match_info_free(match);
	}
	if (!is_known)
		add_prose(reader, line);
	g_free(pending_name);
}

/* The line without colours, NULs and space at its end, and within the limit. */
static void clean_line(GString *out, struct span line)
{
	g_string_truncate(out, 0);
	for (size_t i = 0; i < line.len; i++) {
		if (line.at[i] == '\033') {
			while (i < line.len && !g_ascii_isalpha(line.at[i]))
				i++;
		} else if (line.at[i]) {
			g_string_append_c(out, line.at[i]);
		}
	}
	if (out->len > STACK_TRACE_MAX_LINE)
		g_string_erase(out, STACK_TRACE_MAX_LINE - KEPT_LINE_END,
			       (gssize)out->len - STACK_TRACE_MAX_LINE);
	g_strchomp(out->str);
}

static int compare_frames(const void *first, const void *second)
{
	const struct reported_frame *a = first, *b = second;

	return a->stack != b->stack ? ORDER(a->stack, b->stack) : ORDER(a->order, b->order);
}

/* Drop the frames that say nothing, such as gdb's `?? ()`, and count the rest from 0. */
static void number_frames(struct stack_trace *trace)
{
	int stack = -1, order = 0, last = 0;
	size_t kept = 0;

	vec_sort(&trace->frames, compare_frames);
	vec_each (frame, &trace->frames) {
		if (!*frame->function && !*frame->path && frame->stack != STACK_OF_PLACES)
			continue;
		if (!kept || frame->stack != last) {
			last = frame->stack;
			stack++;
			order = 0;
		}
		frame->stack = stack;
		frame->order = order++;
		trace->frames.at[kept++] = *frame;
	}
	trace->frames.len = kept;
}

static void read_places(struct trace_reader *reader, const char *const *places)
{
	GRegex *regex = compile("^(?<path>.+?):(?:" LINE
				"(?::\\d++|[-,](?<last>\\d++))?|(?<function>[^:\\\\/].*))$");

	for (; *places; places++) {
		struct reported_frame *frame = add_frame(reader);
		const char *colon = strchr(*places, ':');
		GMatchInfo *match = NULL;

		frame->stack = STACK_OF_PLACES;
		frame->is_given = true;
		if (colon && colon[1] != ':' && g_regex_match(regex, *places, 0, &match)) {
			set_place(reader, frame, match);
			set_function(reader, frame, group(reader, match, "function"));
			frame->last_line = line_number(group(reader, match, "last"));
		} else if (!strchr(*places, '/')) {
			set_function(reader, frame, *places);
		}
		g_match_info_free(match);
	}
	reader->since_frame = MAX_WRAPPED_LINES + 1;
	g_regex_unref(regex);
}

void stack_trace_read(struct stack_trace *out, const char *const *places, struct span report)
{
	GString *line = g_string_new(""), *failures = log_failures(report);
	GString *unfolded = unfold_traces((struct span){ failures->str, failures->len });
	struct trace_reader reader;

	trace_reader_init(&reader, out);
	if (places)
		read_places(&reader, places);
	for (struct span rest = { unfolded->str, unfolded->len }; rest.len;) {
		clean_line(line, span_cut(&rest, '\n'));
		read_line(&reader, line->str);
	}
	number_frames(out);
	trace_reader_release(&reader);
	g_string_free(unfolded, TRUE);
	g_string_free(failures, TRUE);
	g_string_free(line, TRUE);
}

void stack_trace_release(struct stack_trace *trace)
{
	vec_release(&trace->frames);
	if (trace->prose)
		g_string_free(g_steal_pointer(&trace->prose), TRUE);
	g_clear_pointer(&trace->strings, g_string_chunk_free);
}
