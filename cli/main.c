/* Choose the command, and turn its outcome into a message and an exit status. */
#include <signal.h>
#include <stdio.h>

#include "args.h"
#include "base/error.h"
#include "console.h"
#include "fatal.h"
#include "heap.h"
#include "help.h"

const struct command *const commands[] = {
	&find_command,	 &batch_command,   &affected_command,  &suspect_command,
	&bisect_command, &why_command,	   &backports_command, &check_command,
	&mine_command,	 &dataset_command, &eval_command,      &train_command,
	&index_command,	 &mcp_command,	   &manual_command,    NULL,
};

static const struct command *command_named(const char *name, bugborn_error *err)
{
	for (const struct command *const *command = commands; *command; command++)
		if (strcmp((*command)->name, name) == 0)
			return *command;
	error_set(err, "there is no command '%s'", name);
	if (name[0] == '-')
		error_hint(err, "options follow the command, as in 'bugborn find -C REPO'");
	else
		error_hint(
			err,
			"'bugborn --help' lists the commands; for a fix, run 'bugborn find FIX'");
	return NULL;
}

/* Print `text`, and free it. */
static int show(GString *text, bugborn_error *err)
{
	bugborn_status status = console_print(text, err);

	g_string_free(text, TRUE);
	return status == BUGBORN_OK ? EXIT_ANSWER : EXIT_TROUBLE;
}

/* For NULL, the list of commands. */
static int show_help(const struct command *command, bool brief, bugborn_error *err)
{
	GString *text = g_string_new("");

	if (command)
		help_command(text, command, brief);
	else
		help_overview(text);
	return show(text, err);
}

static int run_command(const struct command *command, char **argv, bugborn_error *err)
{
	struct args args;
	bugborn_status status = args_parse(&args, command, argv, err);
	int exit_status = EXIT_TROUBLE;

	if (args_get(&args, "help"))
		exit_status = show_help(command, args_is(&args, "help", "brief"), err);
	else if (status == BUGBORN_OK)
		exit_status = command->run(&args, err);
	if (exit_status == EXIT_TROUBLE && err->message[0] && command->failed)
		command->failed(&args, err);
	args_release(&args);
	return exit_status;
}

static int dispatch(char **argv, bugborn_error *err)
{
	static const char *const pleas[] = { "help", "--help", "-h", NULL };
	const struct command *command;

	if (!argv[0]) {
		error_set(err, "no command given");
		error_hint(
			err,
			"'bugborn find' explains the last commit; 'bugborn --help' lists the rest");
		return EXIT_TROUBLE;
	}
	if (strcmp(argv[0], "--version") == 0)
		return show(g_string_new("bugborn " BUGBORN_VERSION "\n"), err);
	if (!g_strv_contains(pleas, argv[0])) {
		command = command_named(argv[0], err);
		return command ? run_command(command, argv + 1, err) : EXIT_TROUBLE;
	}
	if (!argv[1])
		return show_help(NULL, false, err);
	command = command_named(argv[1], err);
	return command ? show_help(command, false, err) : EXIT_TROUBLE;
}

int main(int argc, char **argv)
{
	bugborn_error err = { 0 };
	int exit_status;

	/* A closed pipe or a full quota then fails a write, and the cache is still saved. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	fatal_errors_exit();
	heap_prefer_huge_pages();

	exit_status = dispatch(argv + (argc > 0), &err);
	if (exit_status == EXIT_TROUBLE && err.message[0])
		console_error(&err);
	if (console_signal()) {
		signal(console_signal(), SIG_DFL);
		raise(console_signal());
	}
	return exit_status;
}
