/* Answers go to standard output, and everything else to standard error, escaped. */
#ifndef BUGBORN_CLI_CONSOLE_H
#define BUGBORN_CLI_CONSOLE_H

#include <bugborn.h>
#include <glib.h>
#include <jansson.h>

/* Is standard output a terminal on which colour is welcome? */
bool console_has_color(void);

/*
 * Pass on the status of an output_write(). After a closed pipe the command cleans up, and then dies
 * of SIGPIPE in silence.
 */
bugborn_status console_note_closed_pipe(bugborn_status status, const bugborn_error *err);

/* Write to standard output in that way. */
bugborn_status console_print(const GString *text, bugborn_error *err);
bugborn_status console_print_json(const json_t *value, bugborn_error *err);

/* A line on standard error, after the program's name. */
void console_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
void console_error(const bugborn_error *err);
void console_warning(const bugborn_warning *warning);

/*
 * After console_catch_signals(), the first SIGINT, SIGTERM or SIGHUP only makes console_signal()
 * return its number, so that the command can stop cleanly. main() then dies of it.
 */
void console_catch_signals(void);
int console_signal(void);

/* Catch them, and have them cancel `query`. A model's command would else outlive the program. */
void console_cancel_on_signal(bugborn_query *query);

#endif
