/* bugborn backports. */
#include "args.h"
#include "base/error.h"

static int run(const struct args *args G_GNUC_UNUSED, bugborn_error *err)
{
	error_set(err, "this command is not built yet");
	return EXIT_TROUBLE;
}

static const struct flag flags[] = { FLAG_DIRECTORY, { NULL } };
static const struct usage_example examples[] = { { "bugborn backports", "Not built yet." }, { NULL } };

const struct command backports_command = {
	.name = "backports",
	.summary = "not built yet",
	.operands = "",
	.description = "Not built yet.",
	.flags = flags,
	.examples = examples,
	.run = run,
};
