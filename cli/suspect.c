/* bugborn suspect: the commits that may have caused a crash, before there is a fix. */
#include "find.h"
#include "methods.h"
#include "query.h"

static int run(const struct args *args, bugborn_error *err)
{
	return find_run(args, bugborn_suspect, err);
}

static const struct flag flags[] = {
	FLAG_DIRECTORY,
	FLAGS_OF_CRASH,
	{ "bad", 0, "COMMIT", "the crash happens there (default HEAD)" },
	FLAG_GOOD,
	FLAG_EXCLUDE,
	{ "min-probability", 0, "P", "name no commit that is less likely than this" },
	FLAG_METHOD,
	FLAG_TOP,
	{ "format", 0, "FORMAT", "what to print", "text json hash fixes html" },
	FLAG_COMMIT_URL,
	FLAG_NO_CACHE,
	{ NULL },
};

static const struct usage_example examples[] = {
	{ "./run-tests 2>&1 | bugborn suspect --report -", "Which commit broke this test?" },
	{ "bugborn suspect --report issue.txt --bad v2.4.0 --good v2.3.1",
	  "A user sent a stack trace, and says that the release before worked." },
	{ "bugborn suspect --at src/ring.c:41 --at drain",
	  "There is no trace, but it goes wrong at this line, under that function." },
	{ NULL },
};

const struct command suspect_command = {
	.name = "suspect",
	.summary = "rank the commits that may have caused a crash that has no fix yet",
	.description =
		"Find the frames of a report in the bad commit, and rank the commits that may have "
		"caused it, with a probability and reasons for each. Give the report as it was pasted: "
		"a sanitizer's output, a debugger's backtrace, a kernel oops, an "
		"exception, a compiler's error, a long log, or prose. Its words are sought in what each "
		"commit changed, so it needs no frame.\n\n"
		"The answer is far less sure than one from a fix. 'bugborn bisect' puts it to the "
		"test.\n\n"
		"The exit status is 0 if a commit is named, 1 if none can be, and 2 after an error.",
	.flags = flags,
	.examples = examples,
	.is_for_crashes = true,
	.offer_settings = methods_offer_crash_settings,
	.run = run,
	.failed = find_failed,
};
