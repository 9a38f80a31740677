#include "trace/answer.h"

#include "git/object.h"
#include "history/reader.h"
#include "history/repo.h"

enum {
	QUOTE_BYTES = 64,
	MAX_NAMED_FILES =
		20 /* A clone without blobs fails on thousands, and a few tell the story. */
};

bugborn_answer *answer_new(const char *method, size_t top)
{
	bugborn_answer *answer = g_new0(bugborn_answer, 1);

	answer->strings = g_string_chunk_new(1024);
	answer->method = answer_keep(answer, method);
	answer->top = top;
	return answer;
}

void bugborn_answer_free(bugborn_answer *answer)
{
	if (!answer)
		return;
	vec_each (candidate, &answer->candidates)
		vec_release(&candidate->evidence);
	vec_release(&answer->candidates);
	vec_release(&answer->fixes);
	vec_release(&answer->frames);
	vec_release(&answer->runs);
	vec_release(&answer->declared);
	vec_release(&answer->warnings);
	json_decref(answer->details);
	g_string_chunk_free(answer->strings);
	g_free(answer);
}

const char *answer_keep(bugborn_answer *answer, const char *string)
{
	return string ? g_string_chunk_insert_const(answer->strings, string) : NULL;
}

bugborn_candidate answer_describe(bugborn_answer *answer, const struct oid *id, const char *message,
				  int64_t time)
{
	char *subject = message_subject(message);
	bugborn_candidate described = { NULL, answer_keep(answer, subject), time, -1 };

	if (!oid_is_zero(id))
		described.commit = answer_keep(answer, oid_hex(id).digits);
	g_free(subject);
	return described;
}

bugborn_candidate answer_describe_commit(bugborn_answer *answer, const bugborn_repo *repo,
					 commit_no commit)
{
	const struct history_commit *entry = history_commit(repo->history, commit);
	char *message = git_message(repo->git, &entry->id);
	bugborn_candidate described = answer_describe(answer, &entry->id, message, entry->authored);

	g_free(message);
	return described;
}

const char *answer_quote(bugborn_answer *answer, struct span code)
{
	char quote[QUOTE_BYTES + 8];
	size_t len = 0, i;

	code = span_trim(code);
	for (i = 0; i < code.len && len < QUOTE_BYTES + 3; i++) {
		bool is_space = g_ascii_isspace(code.at[i]) || !code.at[i];

		if (len >= QUOTE_BYTES && (code.at[i] & 0xc0) != 0x80) /* Not within a character. */
			break;
		if (!is_space || (len && quote[len - 1] != ' '))
			quote[len++] = is_space ? ' ' : code.at[i];
	}
	g_strlcpy(quote + len, i < code.len ? "..." : "", sizeof(quote) - len);
	return answer_keep(answer, quote);
}

G_GNUC_PRINTF(2, 0)
static const char *keep_formatted(bugborn_answer *answer, const char *format, va_list args)
{
	char *formatted = g_strdup_vprintf(format, args);
	const char *kept = answer_keep(answer, formatted);

	g_free(formatted);
	return kept;
}

void answer_warn(bugborn_answer *answer, const char *code, const char *hint, const char *format,
		 ...)
{
	bugborn_warning warning = { answer_keep(answer, code), NULL, answer_keep(answer, hint) };
	va_list args;

	va_start(args, format);
	warning.message = keep_formatted(answer, format, args);
	va_end(args);

	vec_each (known, &answer->warnings)
		if (known->code == warning.code && known->message == warning.message)
			return;
	vec_push(&answer->warnings, warning);
}

size_t answer_limit(bugborn_answer *answer, size_t count, size_t limit, const char *what)
{
	if (count > limit)
		answer_warn(answer, "limit", NULL, "only %zu of %zu %s", limit, count, what);
	return MIN(count, limit);
}

void answer_warn_unread(bugborn_answer *answer, struct reader *reader, const char *failure)
{
	GTreeNode *node = reader->unread ? g_tree_node_first(reader->unread) : NULL;

	for (int named = 0; node; node = g_tree_node_next(node), named++) {
		const struct unread_file *file = g_tree_node_value(node);
		const char *code = file->status == BUGBORN_ELIMIT ? "limit" : "missing-object";

		if (named < MAX_NAMED_FILES)
			answer_warn(answer, code, *file->cause.hint ? file->cause.hint : NULL,
				    "%s '%s': %s", failure, file->path, file->cause.message);
		else
			answer_warn(answer, code, NULL, "%s %d more files", failure,
				    g_tree_nnodes(reader->unread) - MAX_NAMED_FILES);
	}
	reader_release(reader);
}

void answer_explain(bugborn_answer *answer, const char *kind, const char *path, unsigned line,
		    const char *format, ...)
{
	bugborn_evidence evidence = { answer_keep(answer, kind), answer_keep(answer, path), line,
				      .lines = line > 0 };
	va_list args;

	va_start(args, format);
	evidence.text = keep_formatted(answer, format, args);
	va_end(args);
	vec_push(&vec_last(&answer->candidates)->evidence, evidence);
}

void answer_widen_reason(bugborn_answer *answer, unsigned lines)
{
	vec_last(&vec_last(&answer->candidates)->evidence)->lines = lines;
}

size_t answer_rank(const bugborn_answer *answer, const char *commit)
{
	for (size_t i = 0; i < answer->candidates.len; i++)
		if (strcmp(answer->candidates.at[i].public.commit, commit) == 0)
			return i + 1;
	return 0;
}

const bugborn_candidate *bugborn_answer_fix(const bugborn_answer *answer, size_t index)
{
	return index < answer->fixes.len ? &answer->fixes.at[index] : NULL;
}

const bugborn_candidate *bugborn_answer_inducing(const bugborn_answer *answer, size_t index)
{
	return index < answer->inducing ? &answer->candidates.at[index].public : NULL;
}

const bugborn_candidate *bugborn_answer_candidate(const bugborn_answer *answer, size_t index)
{
	if (index >= answer->candidates.len || (answer->top && index >= answer->top))
		return NULL;
	return &answer->candidates.at[index].public;
}

const bugborn_evidence *bugborn_candidate_evidence(const bugborn_candidate *candidate, size_t index)
{
	const struct answer_candidate *whole = (const struct answer_candidate *)candidate;

	return index < whole->evidence.len ? &whole->evidence.at[index] : NULL;
}

const bugborn_declared_cause *bugborn_answer_declared(const bugborn_answer *answer, size_t index)
{
	return index < answer->declared.len ? &answer->declared.at[index] : NULL;
}

const bugborn_warning *bugborn_answer_warning(const bugborn_answer *answer, size_t index)
{
	return index < answer->warnings.len ? &answer->warnings.at[index] : NULL;
}

const bugborn_frame *bugborn_answer_frame(const bugborn_answer *answer, size_t index)
{
	return index < answer->frames.len ? &answer->frames.at[index] : NULL;
}

const bugborn_bisect_step *bugborn_answer_bisect_step(const bugborn_answer *answer)
{
	return answer->bisect_step.remaining ? &answer->bisect_step : NULL;
}

const bugborn_candidate *bugborn_answer_culprit(const bugborn_answer *answer)
{
	return answer->is_proved ? bugborn_answer_inducing(answer, 0) : NULL;
}

const bugborn_run *bugborn_answer_run(const bugborn_answer *answer, size_t index)
{
	return index < answer->runs.len ? &answer->runs.at[index] : NULL;
}
