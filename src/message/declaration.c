#include "message/declaration.h"

#include "message/intent.h"

/* How much is weighed on either side of a citation. */
#define MAX_WORDS 16
#define MAX_BYTES 400

/* How far a fault may stand from its verb: "a LEAK of the buffer that was INTRODUCED in". */
#define NEAR 6

/* Sets of words, each between spaces. */
#define FILLER                                                                                 \
	" the a my our this that commit commits patch change changes recent previous earlier " \
	"following rev revision git pr pull request issue ticket bug fix id version back "
#define PREPOSITIONS " in by with since from after of to for at "
#define FAULTS                                                                              \
	" bug bugs regression regressions breakage leak leaks crash segfault typo mistake " \
	"oversight problem issue race deadlock overflow flaw defect thinko fallout bogus "
#define BREAKS " broken broke breaks regressed regression regressions bisected bisects "
#define BRINGS " introduced reintroduced caused brought "
#define BLUNDERS " accidentally inadvertently mistakenly erroneously wrongly incorrectly "
#define OMITS " missed forgotten overlooked "
#define LIKENS " like similar similarly same as also fixed "
#define DENIALS " not never isn wasn t no without if unless whether "

/* Lower-case words, the one nearest to the citation first, then NULL. */
struct words {
	char *at[MAX_WORDS + 1];
	size_t len;
};

const char *declared_by_name(enum declared_by how)
{
	static const char *const names[] = { [DECLARED_BY_TRAILER] = "fixes",
					     [DECLARED_BY_PROSE] = "prose",
					     [DECLARED_BY_TICKET] = "ticket",
					     [DECLARED_BY_REVERT] = "reverts" };

	return names[how];
}

/* `word` may be NULL. */
static bool is_in(const char *word, const char *set)
{
	size_t len = word ? strlen(word) : 0;

	for (const char *at = len ? strstr(set, word) : NULL; at; at = strstr(at + 1, word))
		if (at[-1] == ' ' && at[len] == ' ')
			return true;
	return false;
}

static const char *word_at(const struct words *words, size_t index)
{
	return index < words->len ? words->at[index] : NULL;
}

static bool has_among(const struct words *words, size_t first, size_t count, const char *set)
{
	for (size_t i = first; i < first + count; i++)
		if (is_in(word_at(words, i), set))
			return true;
	return false;
}

static void words_release(struct words *words)
{
	while (words->len)
		g_free(words->at[--words->len]);
}

static bool ends_sentence(struct span text, size_t i)
{
	char next = i + 1 < text.len ? text.at[i + 1] : ' ';

	/* After "by this commit:", a blank line only sets the citation off. */
	if (text.at[i] == '\n')
		return next == '\n' && !(i && text.at[i - 1] == ':');
	return strchr(".!?;", text.at[i]) && g_ascii_isspace(next);
}

static bool is_letter(struct span text, size_t i)
{
	return g_ascii_isalnum(text.at[i]) || text.at[i] == '_';
}

/* The end of the last sentence of `text`, backwards. */
static struct words words_before(struct span text)
{
	struct words words = { 0 };

	for (size_t i = text.len; i && words.len < MAX_WORDS && !ends_sentence(text, i - 1);) {
		size_t end = i;

		while (i && is_letter(text, i - 1))
			i--;
		if (i < end)
			words.at[words.len++] = g_ascii_strdown(text.at + i, (gssize)(end - i));
		else
			i--;
	}
	return words;
}

/* The start of the first sentence of `text`. */
static struct words words_after(struct span text)
{
	struct words words = { 0 };

	for (size_t i = 0; i < text.len && words.len < MAX_WORDS && !ends_sentence(text, i);) {
		size_t start = i;

		while (i < text.len && is_letter(text, i))
			i++;
		if (start < i)
			words.at[words.len++] =
				g_ascii_strdown(text.at + start, (gssize)(i - start));
		else
			i++;
	}
	return words;
}

static bool is_version(const char *word)
{
	return word && (g_ascii_isdigit(word[0]) || (word[0] == 'v' && g_ascii_isdigit(word[1])) ||
			g_str_has_prefix(word, "dev") || g_str_has_prefix(word, "rc"));
}

/* Step back over "it in ring 2.4 by the recent commit" to the verb, noting any preposition. */
static size_t find_cue(bool *after_preposition, const struct words *before)
{
	size_t i = 0;

	*after_preposition = false;
	for (; i < before->len; i++) {
		const char *word = before->at[i];
		const char *earlier = word_at(before, i + 1);
		bool is_product = i && is_version(before->at[i - 1]) && is_in(earlier, " in ");
		bool is_object = is_in(word, " it ") && is_in(earlier, BREAKS OMITS " forgot ");
		bool is_filler = is_in(word, FILLER) || is_version(word) || is_product || is_object;

		if (is_in(word, PREPOSITIONS))
			*after_preposition = true;
		else if (!is_filler || (*after_preposition && is_in(word, FAULTS)))
			break;
	}
	return i;
}

/* "It was introduced in" means a bug only in a fix, and if "it" can be nothing else. */
static bool brings_fault(const struct words *before, size_t cue, bool in_fix)
{
	size_t i = cue + 1;

	if (has_among(before, i, NEAR, FAULTS) || is_in(word_at(before, i), BLUNDERS))
		return true;
	while (is_in(word_at(before, i), " this it was is has been first likely probably "))
		i++;
	return in_fix && i == before->len;
}

/*
 * "A bug since X" blames X, but "the bug of X" is as often the one that X repaired, and "the bug in
 * #12" is the one that is reported there.
 */
static bool locates_fault(const struct words *before, size_t cue, bool names_commit)
{
	const char *preposition = word_at(before, cue - 1);

	if (has_among(before, cue + 1, 3, " fix fixes fixed fixing "))
		return is_in(preposition, " in from since ");
	return names_commit && is_in(preposition, " in ") &&
	       !has_among(before, cue + 1, NEAR, LIKENS);
}

static enum declared_by read_before(const struct words *before, bool names_commit, bool in_fix)
{
	bool after_preposition;
	size_t cue = find_cue(&after_preposition, before);
	const char *word = word_at(before, cue);

	if (has_among(before, cue + 1, 2, DENIALS))
		return DECLARED_BY_NOTHING;
	if (is_in(word, " revert reverts reverting "))
		return DECLARED_BY_REVERT;
	if (!after_preposition)
		return is_in(word, " fixes ") && is_in(word_at(before, cue + 1), " this ")
			       ? DECLARED_BY_TRAILER
			       : DECLARED_BY_NOTHING;
	if (is_in(word, FAULTS) && !is_in(word, BREAKS))
		return locates_fault(before, cue, names_commit) ? DECLARED_BY_PROSE
								: DECLARED_BY_NOTHING;
	if (is_in(word, OMITS " forgot ") &&
	    is_in(word_at(before, cue - 1), " in by it this that "))
		return DECLARED_BY_PROSE;
	if (is_in(word, BREAKS) || (is_in(word, BRINGS) && brings_fault(before, cue, in_fix)) ||
	    (is_in(word, " added ") && has_among(before, cue + 1, 1, FAULTS BLUNDERS)) ||
	    (is_in(word, " removed dropped lost changed ") &&
	     has_among(before, cue + 1, 1, BLUNDERS)))
		return DECLARED_BY_PROSE;
	return DECLARED_BY_NOTHING;
}

/* "9d27f3a broke the build", where the citation is the sentence's subject. */
static bool blames_after(const struct words *before, const struct words *after)
{
	size_t verb = 0;

	for (size_t i = 0; i < before->len; i++)
		if (!is_in(before->at[i], FILLER " unfortunately however but sadly "))
			return false;
	while (is_in(word_at(after, verb), " has had unfortunately also "))
		verb++;
	return is_in(word_at(after, verb), " broke breaks regressed forgot " BLUNDERS) ||
	       (is_in(word_at(after, verb), BRINGS " introduces causes ") &&
		has_among(after, verb + 1, 4, FAULTS));
}

/* Is `gap`, the text since the last citation, only what joins the items of a list? */
static bool continues_list(struct span gap)
{
	struct words words = words_before(gap);
	bool joins = gap.len < 32 && !memchr(gap.at, '.', gap.len) &&
		     !memmem(gap.at, gap.len, "\n\n", 2);

	for (size_t i = 0; i < words.len; i++)
		joins &= is_in(words.at[i], " and commit ");
	words_release(&words);
	return joins;
}

static struct span last_line(struct span text)
{
	const char *newline = text.len ? memrchr(text.at, '\n', text.len) : NULL;

	return newline ? (struct span){ newline + 1, (size_t)(text.at + text.len - newline - 1) }
		       : text;
}

/* Does the citation's line start with a tag that blames it? */
static bool follows_tag(struct span before)
{
	struct span line = last_line(before);
	struct words words = words_after(line);
	bool found;

	found = is_in(word_at(&words, 0), " fixes fix fixed ") &&
		(words.len == 1 || (words.len == 2 && is_in(words.at[1], " commit ")));
	/* Without its colon, "fix 9d27f3a" may be where a sentence about an earlier fix wraps. */
	found &= memchr(line.at, ':', line.len) || span_starts_with(line, "Fixes");
	words_release(&words);
	return found;
}

static enum declared_by read_prose(struct span before_text, struct span after_text,
				   bool names_commit, bool in_fix)
{
	struct words before = words_before(before_text), after = words_after(after_text);
	enum declared_by how = read_before(&before, names_commit, in_fix);

	/* In "[RING-12] forgot the lock", the ticket is the commit's own. */
	if (how == DECLARED_BY_NOTHING && before_text.len > 1 && blames_after(&before, &after))
		how = DECLARED_BY_PROSE;
	/* The items of a release's notes are other commits' subjects. */
	if (!in_fix && span_starts_with(span_trim(last_line(before_text)), "- "))
		how = DECLARED_BY_NOTHING;
	words_release(&before);
	words_release(&after);
	return how;
}

/* A revert's title only repeats its body. */
static enum declared_by as_of_commit(enum declared_by how, const struct citation *citation)
{
	bool is_title = how == DECLARED_BY_REVERT && !citation->hash.len && !citation->ticket.len;

	return how == DECLARED_BY_TICKET || is_title ? DECLARED_BY_NOTHING : how;
}

/* "Fixes: #123" names the bug's report, but "revert #123" names a pull request. */
static enum declared_by as_of_ticket(enum declared_by how, const struct citation *citation)
{
	if (how == DECLARED_BY_REVERT)
		return g_ascii_isalpha(*citation->ticket.at) ? DECLARED_BY_NOTHING : how;
	return how == DECLARED_BY_PROSE || how == DECLARED_BY_TICKET ? DECLARED_BY_TICKET
								     : DECLARED_BY_NOTHING;
}

static void read_declarations(declaration_vec *out, const char *message, bool in_fix)
{
	struct span text = span_of(message);
	struct citation citation;
	enum declared_by last = DECLARED_BY_NOTHING;

	for (size_t offset = 0, end = 0;
	     out->len < MAX_DECLARATIONS && citation_next(&citation, text, &offset); end = offset) {
		size_t start = (size_t)(citation.whole.at - message), near = MIN(start, MAX_BYTES);
		struct span before = { citation.whole.at - near, near };
		struct span gap = { message + end, start - end };
		struct span after = { message + offset, MIN(text.len - offset, MAX_BYTES) };
		bool names_commit = !citation.ticket.len || citation_is_change_id(&citation);
		enum declared_by how = last;

		if (follows_tag(gap))
			how = DECLARED_BY_TRAILER;
		else if (!last || !continues_list(gap))
			how = read_prose(before, after, names_commit, in_fix);

		how = names_commit ? as_of_commit(how, &citation) : as_of_ticket(how, &citation);
		if (how != DECLARED_BY_NOTHING)
			vec_push(out, (struct declaration){ citation, how });
		last = how;
	}
}

void declarations_read(declaration_vec *out, const char *message)
{
	size_t known = out->len;

	/* Most messages declare nothing even if they are a fix's, which spares asking that. */
	read_declarations(out, message, true);
	if (out->len > known && !message_sounds_like_fix(message)) {
		out->len = known;
		read_declarations(out, message, false);
	}
}

void declarations_read_in_fix(declaration_vec *out, const char *message)
{
	read_declarations(out, message, true);
}
