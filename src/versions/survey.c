#include "versions/survey.h"

enum {
	MAX_FILE_WARNINGS = 3
};

bugborn_status survey_open(struct survey *survey, const u32_vec *named, bugborn_error *err)
{
	u32_vec tips = { 0 };
	bugborn_status status =
		refs_read(&survey->refs, survey->repo, survey->query, survey->answer, err);

	if (status != BUGBORN_OK)
		return status;
	vec_each (commit, named)
		vec_push(&tips, *commit);
	vec_each (ref, &survey->refs)
		vec_push(&tips, ref->commit);
	survey->world = past_new(survey->repo, tips.at, tips.len);
	vec_release(&tips);
	return notes_collect(&survey->notes, survey->world, survey->query, err);
}

void survey_release(struct survey *survey)
{
	vec_release(&survey->notes);
	vec_release(&survey->refs);
	past_free(survey->world);
}

void survey_warn_unread(struct survey *survey, const char *path, bugborn_status status,
			const bugborn_error *cause)
{
	const char *code = status == BUGBORN_ELIMIT ? "limit" : "missing-object";
	size_t known = survey->answer->warnings.len;

	/* Which of its versions failed first depends on the order of the work, so none is named. */
	if (survey->unread < MAX_FILE_WARNINGS)
		answer_warn(survey->answer, code, *cause->hint ? cause->hint : NULL,
			    "some versions of '%s' cannot be read, so a backport or a revert may "
			    "have been missed",
			    path);
	else
		answer_warn(survey->answer, code, NULL, "nor can some versions of further files");
	survey->unread += survey->answer->warnings.len > known;
}
