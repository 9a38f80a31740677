#include "console.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/output.h"
#include "report/json.h"

static atomic_int caught;

bool console_has_color(void)
{
	const char *refusal = g_getenv("NO_COLOR");

	return isatty(STDOUT_FILENO) && !(refusal && *refusal) &&
	       g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bugborn_status console_note_closed_pipe(bugborn_status status, const bugborn_error *err)
{
	if (status == BUGBORN_ECANCELED && !caught && !(err && err->message[0]))
		caught = SIGPIPE;
	return status;
}

bugborn_status console_print(const GString *text, bugborn_error *err)
{
	struct span lines = { text->str, text->len };

	return console_note_closed_pipe(output_write(STDOUT_FILENO, "standard output", lines, err),
					err);
}

bugborn_status console_print_json(const json_t *value, bugborn_error *err)
{
	GString *line = g_string_new("");
	bugborn_status status;

	report_json_line(line, value);
	status = console_print(line, err);
	g_string_free(line, TRUE);
	return status;
}

static void say(const char *prefix, const char *text)
{
	GString *line = g_string_new(prefix);

	escape_line(line, text);
	fprintf(stderr, "%s\n", line->str);
	g_string_free(line, TRUE);
}

void console_say(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	say("bugborn: ", text);
	g_free(text);
}

void console_error(const bugborn_error *err)
{
	console_say("%s", err->message);
	if (err->hint[0])
		say("hint: ", err->hint);
}

void console_warning(const bugborn_warning *warning)
{
	console_say("warning: %s [%s]", warning->message, warning->code);
	if (warning->hint)
		say("hint: ", warning->hint);
}

static void note_signal(int number)
{
	caught = number;
}

void console_catch_signals(void)
{
	static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
	/* Without SA_RESTART, so that a wait for input ends too. */
	const struct sigaction action = { .sa_handler = note_signal, .sa_flags = SA_RESETHAND };

	for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
		struct sigaction old;

		if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
			sigaction(numbers[i], &action, NULL);
	}
}

int console_signal(void)
{
	return caught;
}

static bool has_signal(void *unused G_GNUC_UNUSED)
{
	return caught != 0;
}

void console_cancel_on_signal(bugborn_query *query)
{
	console_catch_signals();
	query->canceled = has_signal;
}
