/* bugborn why: the story of a line, a function or a text. */
#include "args.h"
#include "console.h"
#include "report/json.h"
#include "report/story.h"

static void print_notes(const bugborn_story *story)
{
	vec_each (warning, &story->notes->warnings)
		console_warning(warning);
	if (story->has_more)
		console_say("there are older steps; --top 0 lists all");
	if (!story->steps.len && g_str_equal(story->kind, "text"))
		console_say("no commit added or removed that text as whole words");
}

static bugborn_status print_story(const bugborn_story *story, const struct args *args,
				  bugborn_error *err)
{
	GString *out = g_string_new("");
	bugborn_status status;

	if (args_is(args, "format", "json")) {
		json_t *json = report_story_json(story);

		report_json_line(out, json);
		json_decref(json);
	} else if (args_is(args, "format", "hash")) {
		vec_each (step, &story->steps)
			g_string_append_printf(out, "%s\n", step->commit.commit);
	} else {
		report_story_text(out, story, console_has_color());
	}
	status = console_print(out, err);
	if (!args_is(args, "format", "json"))
		print_notes(story);
	g_string_free(out, TRUE);
	return status;
}

static int run(const struct args *args, bugborn_error *err)
{
	bugborn_why_options options = { args_get(args, "rev"), args_get(args, "text") != NULL };
	bugborn_story *story = NULL;
	bugborn_repo *repo = NULL;
	int exit_status = EXIT_TROUBLE;

	if (args_operand_count(args) != 1)
		args_refuse(args, err, "give one PATH:LINE, PATH:FUNCTION or text");
	else if (args_get_count(&options.top, args, "top", 0, G_MAXINT, err) == BUGBORN_OK &&
		 args_open_repo(&repo, args, err) == BUGBORN_OK &&
		 bugborn_why(&story, repo, args_operands(args)[0], &options, err) == BUGBORN_OK &&
		 print_story(story, args, err) == BUGBORN_OK)
		exit_status = story->steps.len ? EXIT_ANSWER : EXIT_NO_ANSWER;
	bugborn_story_free(story);
	bugborn_repo_free(repo);
	return exit_status;
}

static const struct flag flags[] = {
	FLAG_DIRECTORY,
	{ "rev", 0, "COMMIT", "look back from there (default HEAD)" },
	{ "text", 0, NULL, "search for the operand, though it looks like a place" },
	{ "top", 0, "K", "list only the newest K steps" },
	{ "format", 0, "FORMAT", "what to print", "text json hash" },
	FLAG_NO_CACHE,
	{ NULL },
};

static const struct usage_example examples[] = {
	{ "bugborn why src/ring.c:41", "Who made this line what it is, and in which release?" },
	{ "bugborn why --rev v2.4.0 src/ring.c:ring_pop",
	  "Each change of a function, up to a release." },
	{ "bugborn why SOFT_EDGE", "When did this name come, and when did it go?" },
	{ NULL },
};

const struct command why_command = {
	.name = "why",
	.summary = "tell the story of a line, a function or a text",
	.operands = "PATH:LINE | PATH:FUNCTION | TEXT",
	.description =
		"List the commits that made some code what it is, newest first, each with what it did "
		"and the release that it first came in. The code is followed into other files, and a "
		"commit that only moved it or changed its layout is left out. PATH is from the "
		"repository's root, and LINE may be a range such as 10-20.\n\n"
		"For a text, list the commits that added or removed it anywhere in the tree. It matches "
		"whole words, in their case.\n\n"
		"The exit status is 0 if there is a step, 1 if there is none, and 2 after an error.",
	.flags = flags,
	.examples = examples,
	.run = run,
};
