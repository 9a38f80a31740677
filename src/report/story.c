#include "report/story.h"

#include "base/escape.h"
#include "report/json.h"
#include "report/text.h"

enum {
	SHOWN_LINES = 4 /* Of those that a step removed, and of those that it added. */
};

static void add_lines(GString *out, bool color, char mark, const char *lines)
{
	size_t count = 0;

	for (struct span rest = span_of(lines); rest.len;) {
		struct span line = span_cut(&rest, '\n');

		if (count++ >= SHOWN_LINES)
			continue;
		report_ink(out, color, mark == '-' ? INK_RED : INK_GREEN, "    %c %.*s", mark,
			   SPAN_ARGS(line));
		g_string_append_c(out, '\n');
	}
	if (count > SHOWN_LINES)
		g_string_append_printf(out, "    %c (and %zu more)\n", mark, count - SHOWN_LINES);
}

static void add_step(GString *out, const bugborn_step *step, bool color)
{
	char day[DATE_SIZE];

	report_ink(out, color, INK_YELLOW, "%.*s", SHORT_HASH, step->commit.commit);
	report_ink(out, color, INK_FAINT, "  %s  ", report_day(day, step->commit.time));
	report_ink(out, color, INK_BOLD, "%s", step->commit.subject);
	g_string_append_c(out, '\n');
	report_ink(out, color, INK_PLAIN, "    %s at %s:%u, ", step->action, step->path,
		   step->line);
	report_ink(out, color, INK_CYAN, "%s%s", step->release ? "first in " : "in no release",
		   step->release ? step->release : "");
	g_string_append_c(out, '\n');
	add_lines(out, color, '-', step->removed);
	add_lines(out, color, '+', step->added);
}

void report_story_text(GString *out, const bugborn_story *story, bool color)
{
	vec_each (step, &story->steps) {
		g_string_append(out, step > story->steps.at ? "\n" : "");
		add_step(out, step, color);
	}
}

static json_t *lines_json(const char *lines)
{
	json_t *list = json_array();

	for (struct span rest = span_of(lines); rest.len;) {
		struct span line = span_cut(&rest, '\n');
		char *code = g_strndup(line.at, line.len);

		json_array_append_new(list, escape_json(code));
		g_free(code);
	}
	return list;
}

static json_t *step_json(const bugborn_step *step)
{
	char date[DATE_SIZE];
	json_t *object = json_pack("{ss so ss so ss}", "commit", step->commit.commit, "subject",
				   escape_json(step->commit.subject), "date",
				   report_instant(date, step->commit.time), "release",
				   escape_json(step->release), "action", step->action);

	escape_json_path(object, step->path);
	json_object_set_new(object, "line", json_integer(step->line));
	json_object_set_new(object, "removed", lines_json(step->removed));
	json_object_set_new(object, "added", lines_json(step->added));
	return object;
}

json_t *report_story_json(const bugborn_story *story)
{
	json_t *steps = json_array(), *warnings = json_array();

	vec_each (step, &story->steps)
		json_array_append_new(steps, step_json(step));
	vec_each (warning, &story->notes->warnings)
		json_array_append_new(warnings, report_json_warning(warning));
	return json_pack("{si so ss ss so sb so}", "schema", ANSWER_SCHEMA, "subject",
			 escape_json(story->subject), "kind", story->kind, "rev", story->rev,
			 "steps", steps, "has_more", story->has_more, "warnings", warnings);
}
