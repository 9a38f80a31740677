#include "message/intent.h"

#include "base/hash.h"
#include "diff/words.h"
#include "learn/archive.h"
#include "message/citation.h"
#include "syntax/path_role.h"

extern const unsigned char model_intent[], model_intent_end[];

enum {
	MAX_BODY_WORDS = 300,
	MAX_FILES_READ = 20,
	SALT_DIFF_ALONE = 1 << 8,
	SALT_MESSAGE_ALONE = 2 << 8,
};

/* Below this probability by its message, hardly any diff makes a commit a likely fix. */
static const double HOPELESS = 0.1;

/*
 * What an author's own words add to the model's log-odds. Branches also pick small changes that are
 * no fixes, and the training data has few types of Conventional Commits.
 */
static const double STATED_TYPE = 3, FAULT_IN_SUBJECT = 1, NO_FAULT_AT_ALL = -1;

/* The built-in model depends on these numbers, and on those of the classes below. */
enum cue_kind {
	CUE_VIEW, /* Which of message and diff are there. */
	CUE_SUBJECT_WORD,
	CUE_SUBJECT_PAIR,
	CUE_SUBJECT_CLASS,
	CUE_VERB, /* The subject's first word after any "area:". */
	CUE_WORD,
	CUE_PAIR,
	CUE_CLASS,
	CUE_LENGTH,
	CUE_TRAILER,
	CUE_FILES,
	CUE_ROLES,
	CUE_NEW_FILES,
	CUE_LINES,
	CUE_HUNKS,
	CUE_ADDED_WORD,
	CUE_REMOVED_WORD,
};

#define CRASHES                                                                                     \
	"crash crashes crashed crashing segfault segfaults segv sigsegv sigabrt sigfpe oops panic " \
	"panics deadlock deadlocks hang hangs overflow overflows underflow overrun overread oob "   \
	"uaf dereference dereferences deref npe corruption"
#define BLEMISHES                                                                                  \
	"typo typos spelling misspelling whitespace whitespaces lint linting linter lints flake8 " \
	"pep8 pylint clippy eslint checkstyle checkpatch cosmetic cosmetics wording codestyle"
#define VULNERABILITIES "cve ghsa vulnerability vulnerabilities exploitable"

/* A rare word learns from the others of its class. The first four speak of a fault. */
#define FAULT_CLASSES 0xfU
static const char *const classes[] = {
	"fix fixes fixed fixing unbreak bugfix hotfix repair correct",
	CRASHES,
	VULNERABILITIES " security attacker malicious crafted",
	"bug bugs regression regressions broken broke breaks leak leaks leaked race uninitialized "
	"uninitialised undefined infinite bounds wrong wrongly incorrect incorrectly invalid",
	"fuzz fuzzer fuzzing asan ubsan msan valgrind coverity sanitizer addresssanitizer syzbot",
	BLEMISHES,
	"refactor refactoring rename cleanup simplify tidy move split unused deduplicate reorder",
	"implement introduce support feat feature optimize optimise deprecate",
};

struct intent_tables {
	struct linear_model model;
	GHashTable *classes; /* From the hash of a word to the bit of its class. */
};

static uint32_t class_key(struct span word)
{
	uint32_t hash = 0;

	for (size_t i = 0; i < word.len; i++)
		hash = (uint32_t)hash_mix(hash, (unsigned char)word.at[i] | 0x20U);
	return hash;
}

static void *build_tables(void *empty)
{
	struct span bytes = { (const char *)model_intent, model_intent_end - model_intent };
	struct intent_tables *tables = empty;
	struct archive archive;

	if (archive_decode(&archive, bytes, "the built-in model", NULL) == BUGBORN_OK) {
		linear_unflatten(&tables->model, archive.values, archive.count);
		archive_release(&archive);
	}
	tables->classes = g_hash_table_new(NULL, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(classes); i++)
		for (struct span rest = span_of(classes[i]); rest.len;)
			g_hash_table_insert(tables->classes,
					    GUINT_TO_POINTER(class_key(span_cut(&rest, ' '))),
					    GUINT_TO_POINTER(1U << i));
	return tables;
}

/* They never change once they are built. */
static const struct intent_tables *built_in(void)
{
	static GOnce once = G_ONCE_INIT;
	static struct intent_tables tables;

	return g_once(&once, build_tables, &tables);
}

struct cue_reader {
	cue_vec *cues;
	uint64_t salt; /* Cues with different salts have different weights. */
	unsigned subject_classes, body_classes;
};

static void add_cue(struct cue_reader *reader, enum cue_kind kind, uint64_t what, float value)
{
	uint64_t hash = hash_mix(hash_mix(reader->salt + kind + 1, what), 0);

	vec_push(reader->cues, (struct cue){ hash >> (64 - CUE_KEY_BITS), value });
}

/* Each of many words says less than each of a few. */
static void add_bag(struct cue_reader *reader, enum cue_kind kind, u32_vec *words, float length)
{
	u32_vec_make_set(words);
	vec_each (word, words)
		add_cue(reader, kind, *word, length / sqrtf((float)words->len + 8));
	vec_release(words);
}

static uint64_t magnitude(size_t count)
{
	return count ? MIN(g_bit_storage(count), 9) : 0;
}

/* The message */

struct prose {
	u32_vec words, pairs;
	uint32_t last;
	unsigned classes;
};

static void prose_add(struct prose *prose, struct span line)
{
	for (struct span word; prose->words.len < MAX_BODY_WORDS && word_next(&word, &line);) {
		uint32_t hash = word_hash(word);

		vec_push(&prose->words, hash);
		vec_push(&prose->pairs, (uint32_t)hash_mix(prose->last * UINT64_C(31), hash));
		prose->last = hash;
		prose->classes |= GPOINTER_TO_UINT(g_hash_table_lookup(
			built_in()->classes, GUINT_TO_POINTER(class_key(word))));
	}
}

static void add_classes(struct cue_reader *reader, enum cue_kind kind, unsigned found)
{
	for (size_t i = 0; i < G_N_ELEMENTS(classes); i++)
		if (found >> i & 1)
			add_cue(reader, kind, i, 3);
	add_cue(reader, kind, (uint64_t)(found + 1) << 8, 2);
}

static void read_subject(struct cue_reader *reader, struct span subject)
{
	struct span rest = subject, area = span_cut(&rest, ':'), verb;
	struct prose prose = { 0 };

	if (word_next(&verb, rest.len && !memchr(area.at, ' ', area.len) ? &rest : &area))
		add_cue(reader, CUE_VERB, word_hash(verb), 1);
	prose_add(&prose, subject);
	reader->subject_classes = prose.classes;
	add_classes(reader, CUE_SUBJECT_CLASS, prose.classes);
	add_bag(reader, CUE_SUBJECT_WORD, &prose.words, 4);
	add_bag(reader, CUE_SUBJECT_PAIR, &prose.pairs, 3);
}

/* "Reported-by" in "Reported-by: A. Person". It is empty unless the line is like that. */
static struct span trailer_key(struct span *line)
{
	struct span value = *line, key = span_cut(&value, ':');

	if (key.len == line->len || memchr(key.at, ' ', key.len) || span_starts_with(value, "//"))
		return span_of("");
	*line = span_trim(value);
	return key;
}

static bool asks_backport(struct span key, struct span value)
{
	if (span_is_among(key, "cc"))
		return memmem(value.at, value.len, "stable", strlen("stable"));
	return span_is_among(key, "backport-to pick-to") && !span_is_among(value, "none no n/a");
}

/* A tag of a cause has nothing left after masking, so it is hidden with the other labels. */
static void read_line(struct prose *prose, u32_vec *keys, struct span line)
{
	struct span key = trailer_key(&line), person;

	if (!line.len || span_is_among(key, "cc") || asks_backport(key, line))
		return;
	if (key.len)
		vec_push(keys, word_hash(key));
	if (message_next_prose(&person, &line))
		prose_add(prose, person);
}

static void read_body(struct cue_reader *reader, struct span body)
{
	struct prose prose = { 0 };
	u32_vec keys = { 0 };

	while (body.len)
		read_line(&prose, &keys, span_trim(span_cut(&body, '\n')));
	add_cue(reader, CUE_LENGTH, magnitude(prose.words.len / 4), 1);
	reader->body_classes = prose.classes;
	add_classes(reader, CUE_CLASS, prose.classes);
	add_bag(reader, CUE_TRAILER, &keys, 3);
	add_bag(reader, CUE_WORD, &prose.words, 4);
	add_bag(reader, CUE_PAIR, &prose.pairs, 3);
}

/* A new string, without the commits that the message cites, and with one word for any ticket. */
static char *without_names(struct span message)
{
	GString *out = g_string_sized_new(message.len);
	const char *copied = message.at;
	struct citation citation;

	for (size_t offset = 0; citation_next(&citation, message, &offset);) {
		g_string_append_len(out, copied, citation.whole.at - copied);
		g_string_append(out, citation.ticket.len ? " _ticket " : " ");
		copied = message.at + offset;
	}
	g_string_append_len(out, copied, message.at + message.len - copied);
	return g_string_free(out, FALSE);
}

/* Without a diff to share the burden, the subject gets a second set of weights. */
static void read_message(struct cue_reader *reader, struct span message, bool is_alone)
{
	char *text = without_names(message);
	struct span rest = span_of(text), subject = span_cut(&rest, '\n');

	read_subject(reader, subject);
	if (is_alone)
		read_subject(&(struct cue_reader){ reader->cues, SALT_MESSAGE_ALONE }, subject);
	read_body(reader, rest);
	g_free(text);
}

/* The diff */

struct diff_shape {
	size_t files, new_files, added, removed, hunks; /* Of code. */
	unsigned roles;
	u32_vec added_words, removed_words;
};

static void measure_code(struct diff_shape *shape, struct edit *edit, struct reader *reader)
{
	struct vocabulary vocabulary;

	shape->new_files += oid_is_zero(&edit->old.blob);
	if (shape->files++ >= MAX_FILES_READ || edit_diff(edit, reader, NULL) != BUGBORN_OK ||
	    edit_vocabulary(&vocabulary, edit, reader) != BUGBORN_OK)
		return;
	if (!vocabulary.is_cosmetic) {
		shape->added += edit->new.changed;
		shape->removed += edit->old.changed;
		shape->hunks += edit->hunk_count;
	}
	for (uint32_t i = 0; i < vocabulary.count; i++) {
		struct term term = vocabulary.terms[i];
		u32_vec *side =
			term.added > term.removed ? &shape->added_words : &shape->removed_words;

		if (term.added != term.removed && side->len < MAX_BODY_WORDS)
			vec_push(side, term.word);
	}
	g_bytes_unref(vocabulary.record);
}

static void read_diff(struct cue_reader *out, edit_vec *edits, struct reader *reader)
{
	struct diff_shape shape = { 0 };

	vec_each (edit, edits) {
		enum path_role role = path_role(edit->new.path, NULL, NULL);

		shape.roles |= 1U << role;
		if (role == PATH_CODE)
			measure_code(&shape, edit, reader);
	}
	add_cue(out, CUE_FILES, magnitude(shape.files), 2);
	add_cue(out, CUE_ROLES, shape.roles, 2);
	add_cue(out, CUE_NEW_FILES, shape.new_files > 0, 2);
	add_cue(out, CUE_HUNKS, magnitude(shape.hunks), 2);
	add_cue(out, CUE_LINES, magnitude(shape.added) << 4 | magnitude(shape.removed), 1);
	add_cue(out, CUE_LINES, magnitude(shape.added) << 4 | 15, 2);
	add_cue(out, CUE_LINES, 15 << 4 | magnitude(shape.removed), 2);
	add_bag(out, CUE_ADDED_WORD, &shape.added_words, 2);
	add_bag(out, CUE_REMOVED_WORD, &shape.removed_words, 2);
}

/* The answer */

/* "feat" in "feat(parser)!: ...", or else an empty span. */
static struct span conventional_type(const char *message)
{
	struct span type = { message, strspn(message, G_CSET_a_2_z G_CSET_A_2_Z) };
	struct span rest = { message + type.len, strcspn(message + type.len, "\n") };

	if (span_skip(&rest, "("))
		span_cut(&rest, ')');
	span_skip(&rest, "!");
	return span_starts_with(rest, ":") ? type : span_of("");
}

/* The types "perf" and "build" are missing: in other projects they are the names of subsystems. */
static double score_of_type(const char *message)
{
	struct span type = conventional_type(message);

	if (span_is_among(type, "fix bugfix hotfix") && !message_tells_of_blemish(message))
		return STATED_TYPE;
	return span_is_among(type, "feat feature chore refactor style release") ? -STATED_TYPE : 0;
}

static double score_of_words(const struct cue_reader *cues)
{
	if (cues->subject_classes & FAULT_CLASSES)
		return FAULT_IN_SUBJECT;
	return cues->body_classes & FAULT_CLASSES ? 0 : NO_FAULT_AT_ALL;
}

double intent_score(cue_vec *seen, const char *message, edit_vec *edits, struct reader *reader)
{
	struct span text = span_trim(span_of(message));
	struct cue_reader cues = { seen, text.len ? 0 : SALT_DIFF_ALONE };

	add_cue(&cues, CUE_VIEW, edits != NULL, 5);
	if (text.len)
		read_message(&cues, text, !edits);
	if (edits)
		read_diff(&cues, edits, reader);
	return linear_score(&built_in()->model, seen) +
	       (text.len ? score_of_type(message) + score_of_words(&cues) : 0);
}

double intent_of(const char *message, edit_vec *edits, struct reader *reader)
{
	cue_vec seen = { 0 };
	double score = intent_score(&seen, message, edits, reader);

	vec_release(&seen);
	return probability_of_score(score);
}

bool commit_is_likely_fix(struct reader *reader, commit_no commit)
{
	const struct history *history = reader->repo->history;
	char *message = git_message(history->git, &history_commit(history, commit)->id);
	edit_vec edits = { 0 };
	bool is_fix = intent_of(message, NULL, NULL) > HOPELESS;

	if (is_fix) {
		commit_list_edits(&edits, history, commit);
		is_fix = intent_of(message, &edits, reader) >= INTENT_LIKELY;
	}
	edits_release(&edits);
	g_free(message);
	return is_fix;
}

void commit_list_edits(edit_vec *out, const struct history *history, commit_no number)
{
	const struct history_commit *commit = history_commit(history, number);

	for (uint32_t i = 0; i < commit->change_count; i++)
		vec_push(out, edit_of_change(history,
					     history_change(history, commit->first_change + i)));
}

/* What a message says outright */

bool message_asks_backport(const char *message)
{
	for (struct span rest = span_of(message); rest.len;) {
		struct span line = span_trim(span_cut(&rest, '\n')), key = trailer_key(&line);

		if (asks_backport(key, line))
			return true;
	}
	return false;
}

bool message_tells_of_blemish(const char *message)
{
	struct span subject = { message, strcspn(message, "\n") };

	for (struct span word; word_next(&word, &subject);)
		if (span_is_among(word, BLEMISHES))
			return true;
	return false;
}

enum harm message_harm(const char *message)
{
	static const char *const phrases[] = { "after free",	   "after-free",
					       "double free",	   "double-free",
					       "out of bounds",	   "out-of-bounds",
					       "out of array",	   "infinite loop",
					       "division by zero", "segmentation fault" };
	char *lower = g_ascii_strdown(message, -1);
	enum harm harm = HARM_UNKNOWN;

	for (size_t i = 0; i < G_N_ELEMENTS(phrases); i++)
		if (strstr(lower, phrases[i]))
			harm = HARM_CRASH;
	for (struct span rest = span_of(lower), word; word_next(&word, &rest);) {
		if (span_is_among(word, VULNERABILITIES))
			harm = HARM_VULNERABILITY;
		else if (!harm && span_is_among(word, CRASHES))
			harm = HARM_CRASH;
	}
	g_free(lower);
	return harm;
}

const char *harm_name(enum harm harm)
{
	static const char *const names[] = { NULL, "crash", "vulnerability" };

	return names[harm];
}
