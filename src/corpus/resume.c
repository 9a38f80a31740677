#include "corpus/resume.h"

#include <errno.h>
#include <stdio.h>

#include "base/error.h"

struct check {
	struct kept *kept;
	const char *path;
	struct results *results;
	struct case_file *cases;
	size_t line;
};

static bugborn_status refuse(const struct check *check, const char *reason, bugborn_error *err)
{
	error_set(err, "cannot resume '%s': line %zu %s", check->path, check->line, reason);
	error_hint(err, "repeat the command that began it, or write to another file");
	return BUGBORN_EINVALID;
}

static enum result_match match_any_model(const struct check *check, const struct bug_case *bug,
					 struct span line)
{
	struct results results = *check->results;
	enum result_match match = results_match(&results, bug, line);

	for (char *const *former = results.former_identities; match == RESULT_OTHER_RUN && *former;
	     former++) {
		results.identity = *former;
		match = results_match(&results, bug, line);
		check->kept->outdated += match != RESULT_OTHER_RUN;
	}
	return match;
}

static bugborn_status check_answer(const struct check *check, struct span line, bugborn_error *err)
{
	static const char *const reasons[] = {
		[RESULT_MALFORMED] = "is not an answer in this format",
		[RESULT_OTHER_RUN] = "was made by another method or model, or with other options",
		[RESULT_OTHER_CASE] = "was made from other cases",
	};
	struct bug_case *bug;
	bugborn_status status = case_file_next(&bug, check->cases, err);
	enum result_match match;

	if (status != BUGBORN_OK)
		return status;
	match = bug ? match_any_model(check, bug, line) : RESULT_OTHER_CASE;
	case_free(bug);
	if (reasons[match])
		return refuse(check, reasons[match], err);
	check->kept->answers++;
	check->kept->errors += match == RESULT_ERROR;
	return BUGBORN_OK;
}

/* A crash can leave zeros where the last write should be. */
static bool could_begin(struct span torn, const char *expected)
{
	return strncmp(torn.at, expected, MIN(strnlen(torn.at, torn.len), strlen(expected))) == 0;
}

static const struct results_format *format_of(const struct check *check, struct span line)
{
	const struct results_format *former = check->results->format->former;

	if (check->line == 1 && former && span_equal(line, span_of(former->opening))) {
		check->kept->has_former_columns = true;
		check->results->format = former;
	}
	return check->results->format;
}

static bugborn_status check_line(const struct check *check, struct span line, bugborn_error *err)
{
	const struct results_format *format = format_of(check, line);
	bool is_opening = check->line == 1 && format->opening[0];
	bool is_torn = line.at[line.len - 1] != '\n';
	bugborn_status status = BUGBORN_OK;

	/* A torn line is dropped, but it may be all there is of somebody's other file. */
	if ((is_opening || (is_torn && check->line == 1)) &&
	    !could_begin(line, is_opening ? format->opening : format->row_start))
		return refuse(check, "is not how this format begins", err);
	if (is_torn || span_equal(line, span_of(format->closing)))
		return BUGBORN_OK;
	if (!is_opening)
		status = check_answer(check, (struct span){ line.at, line.len - 1 }, err);
	check->kept->size += (off_t)line.len;
	return status;
}

bugborn_status resume_check(struct kept *out, const char *path, struct results *results,
			    struct case_file *cases, bugborn_error *err)
{
	struct check check = { out, path, results, cases, 1 };
	FILE *file = fopen(path, "rbe");
	bugborn_status status = BUGBORN_OK;
	char *line = NULL;
	size_t capacity = 0;
	ssize_t len;

	*out = (struct kept){ 0 };
	for (; file && status == BUGBORN_OK && (len = getline(&line, &capacity, file)) > 0;
	     check.line++)
		status = check_line(&check, (struct span){ line, (size_t)len }, err);
	if (!file || ferror(file))
		status = error_fail(err, BUGBORN_EIO, "cannot read '%s': %s", path,
				    g_strerror(errno));
	if (file)
		fclose(file);
	free(line);
	return status;
}
