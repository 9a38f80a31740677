#include "report/affected.h"

#include "affected/affected.h"
#include "base/escape.h"
#include "report/json.h"
#include "report/text.h"

static json_t *probability_json(double probability)
{
	return probability < 0 ? json_null() : report_json_number(probability);
}

const char *report_outcome_name(bugborn_outcome outcome)
{
	static const char *const names[] = { "cleared", "possibly-affected", "affected" };

	return names[outcome];
}

json_t *report_verdict_json(const bugborn_verdict *verdict)
{
	return json_pack("{s:o, s:s?, s:b, s:s, s:o, s:b, s:s, s:s?, s:s?, s:o}", "name",
			 escape_json(verdict->name), "commit", verdict->commit, "affected",
			 verdict->affected, "outcome", report_outcome_name(verdict->outcome),
			 "probability", probability_json(verdict->probability), "doubtful",
			 verdict->doubtful, "reason", verdict->reason, "cause", verdict->cause,
			 "how", verdict->how, "text", escape_json(verdict->text));
}

static json_t *verdicts_json(const verdict_vec *verdicts)
{
	json_t *array = json_array();

	vec_each (verdict, verdicts)
		json_array_append_new(array, report_verdict_json(verdict));
	return array;
}

static json_t *grounds_json(const struct grounds *grounds)
{
	return json_pack("{s:o, s:o, s:o, s:o}", "candidates",
			 report_json_number(grounds->candidates), "unlisted",
			 report_json_number(grounds->unlisted), "forerunners",
			 report_json_number(grounds->forerunners), "code",
			 report_json_number(grounds->code));
}

static json_t *tags_json(const bugborn_affected *affected)
{
	json_t *tags = verdicts_json(&affected->tags);

	for (size_t i = 0; i < affected->grounds.len; i++)
		if (!affected->tags.at[i].fixed)
			json_object_set_new(json_array_get(tags, i), "grounds",
					    grounds_json(&affected->grounds.at[i]));
	return tags;
}

static json_t *names_of(const verdict_vec *verdicts, bugborn_outcome outcome)
{
	json_t *names = json_array();

	vec_each (verdict, verdicts)
		if (verdict->outcome == outcome)
			json_array_append_new(names, escape_json(verdict->name));
	return names;
}

json_t *report_affected_tags(const bugborn_affected *affected)
{
	return names_of(&affected->tags, BUGBORN_AFFECTED);
}

static json_t *ranges_json(const range_vec *ranges)
{
	json_t *array = json_array();

	vec_each (range, ranges)
		json_array_append_new(
			array,
			json_pack("{s:o, s:o, s:o}", "first", escape_json(range->first->name),
				  "last", escape_json(range->last->name), "fixed",
				  escape_json(range->fixed ? range->fixed->name : NULL)));
	return array;
}

static json_t *copies_json(const bugborn_affected *affected, bool reverts)
{
	json_t *array = json_array();
	char date[DATE_SIZE];

	vec_each (copy, &affected->copies)
		if (copy->reverts == reverts)
			json_array_append_new(
				array,
				json_pack("{s:s, s:o, s:s, s:s, s:s?, s:s, s:b}", "commit",
					  copy->commit, "subject", escape_json(copy->subject),
					  "date", report_instant(date, copy->time), "of",
					  copy->of_fix ? "fix" : "bug", "original", copy->original,
					  "how", copy->how, "doubtful", copy->doubtful));
	return array;
}

static json_t *follow_ups_json(const bugborn_affected *affected)
{
	json_t *array = json_array();
	char date[DATE_SIZE];

	vec_each (later, &affected->follow_ups)
		json_array_append_new(
			array,
			json_pack("{s:s, s:o, s:s, s:s, s:o}", "commit", later->commit.commit,
				  "subject", escape_json(later->commit.subject), "date",
				  report_instant(date, later->commit.time), "how", later->how,
				  "probability", probability_json(later->commit.probability)));
	return array;
}

static json_t *tag_names(const bugborn_affected *affected, const u32_vec *indexes)
{
	json_t *names = json_array();

	vec_each (index, indexes)
		json_array_append_new(names, escape_json(affected->tags.at[*index].name));
	return names;
}

static json_t *scenarios_json(const bugborn_affected *affected)
{
	json_t *array = json_array();

	vec_each (scenario, &affected->scenarios) {
		double probability = scenario->commit->probability;

		json_array_append_new(
			array, json_pack("{s:s, s:o*, s:o, s:o}", "commit",
					 scenario->commit->commit, "probability",
					 probability >= 0 ? report_json_number(probability) : NULL,
					 "added", tag_names(affected, &scenario->gained), "removed",
					 tag_names(affected, &scenario->lost)));
	}
	return array;
}

static json_t *question_json(const struct open_question *question)
{
	if (!question->commit.commit)
		return json_array();
	return json_pack("[{s:s, s:o, s:o, s:I, s:I, s:b, s:b}]", "commit", question->commit.commit,
			 "subject", escape_json(question->commit.subject), "probability",
			 probability_json(question->commit.probability), "tags_with",
			 (json_int_t)question->left, "tags_without", (json_int_t)question->cleared,
			 "is_fix", question->is_fix, "only_adds_check", question->only_adds_check);
}

static void add_fields(json_t *object, const bugborn_affected *affected)
{
	const verdict_vec *tags = &affected->tags, *branches = &affected->branches;

	json_object_set_new(object, "affected", names_of(tags, BUGBORN_AFFECTED));
	json_object_set_new(object, "affected_branches", names_of(branches, BUGBORN_AFFECTED));
	json_object_set_new(object, "possibly_affected", names_of(tags, BUGBORN_POSSIBLY_AFFECTED));
	json_object_set_new(object, "possibly_affected_branches",
			    names_of(branches, BUGBORN_POSSIBLY_AFFECTED));
	json_object_set_new(object, "risk", probability_json(affected->risk));
	json_object_set_new(object, "ranges", ranges_json(&affected->ranges));
	json_object_set_new(object, "possible_ranges", ranges_json(&affected->possible_ranges));
	json_object_set_new(object, "copies", copies_json(affected, false));
	json_object_set_new(object, "reverts", copies_json(affected, true));
	json_object_set_new(object, "follow_ups", follow_ups_json(affected));
	json_object_set_new(object, "alternatives", scenarios_json(affected));
	json_object_set_new(object, "to_read", question_json(&affected->question));
	json_object_set_new(object, "tags", tags_json(affected));
	json_object_set_new(object, "branches", verdicts_json(branches));
	json_object_set_new(object, "trees", verdicts_json(&affected->trees));
}

json_t *report_affected_json(const bugborn_affected *affected)
{
	json_t *object = report_json(affected->answer);

	add_fields(object, affected);
	return object;
}

void report_affected_nothing(json_t *failure)
{
	add_fields(failure, &(bugborn_affected){ .risk = -1 });
}

char *bugborn_affected_json(const bugborn_affected *affected)
{
	json_t *object = report_affected_json(affected);
	GString *line = g_string_new("");
	char *copy;

	report_json_line(line, object);
	copy = strndup(line->str, line->len - 1);
	g_string_free(line, TRUE);
	json_decref(object);
	return copy;
}
