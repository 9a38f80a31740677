#include "help.h"

#include "args.h"
#include "base/span.h"
#include "methods.h"
#include "methods/suspect/suspect.h"

#define WIDTH 80
#define OPTION_COLUMN 28
#define NAME_COLUMN 14

/* Finish a line that has reached `column`, going on in that column. */
static void write_wrapped(GString *out, struct span text, size_t column)
{
	for (size_t used = column; text.len;) {
		struct span word = span_cut(&text, ' ');

		if (used > column && used + 1 + word.len > WIDTH) {
			g_string_append_printf(out, "\n%*s", (int)column, "");
			used = column;
		}
		g_string_append_printf(out, "%s%.*s", used > column ? " " : "", SPAN_ARGS(word));
		used += (used > column) + word.len;
	}
	g_string_append_c(out, '\n');
}

static void write_entry(GString *out, const char *term, const char *text, size_t column)
{
	if (strlen(term) + 4 > column)
		g_string_append_printf(out, "  %s\n%*s", term, (int)column, "");
	else
		g_string_append_printf(out, "  %-*s", (int)column - 2, term);
	write_wrapped(out, span_of(text), column);
}

char *help_flag_term(const struct flag *flag)
{
	char letter[] = { '-', flag->letter, ',', '\0' };

	return g_strdup_printf("%3s --%s%s%s", flag->letter ? letter : "", flag->name,
			       flag->value ? " " : "", flag->value ? flag->value : "");
}

char *help_flag_text(const struct flag *flag)
{
	GString *text = g_string_new(flag->help);
	struct span rest = span_of(flag->choices ? flag->choices : "");

	for (bool first = true; rest.len; first = false) {
		struct span choice = span_cut(&rest, ' ');

		g_string_append_printf(text, first ? ": %.*s (the default)" : ", %.*s",
				       SPAN_ARGS(choice));
	}
	return g_string_free(text, FALSE);
}

static const struct method *default_method(const struct command *command)
{
	return command->is_for_crashes ? &method_suspect : methods[0];
}

static bool lists_every_method(const struct command *command)
{
	return command->compares_methods ||
	       command->offer_settings == methods_offer_training_settings;
}

size_t help_flags(flag_vec *out, const struct command *command)
{
	size_t own = command_flags(out, command), kept = own;

	for (size_t i = own; i < out->len; i++)
		if (lists_every_method(command) ||
		    settings_lookup(default_method(command)->settings, out->at[i].name))
			out->at[kept++] = out->at[i];
	out->len = kept;
	return own;
}

static void write_flags(GString *out, const char *title, const struct flag *flags, size_t count)
{
	if (count)
		g_string_append_printf(out, "\n%s:\n", title);
	for (const struct flag *flag = flags; flag < flags + count; flag++) {
		char *term = help_flag_term(flag), *text = help_flag_text(flag);

		write_entry(out, term, text, OPTION_COLUMN);
		g_free(text);
		g_free(term);
	}
}

static bool takes_method(const struct command *command)
{
	for (const struct flag *flag = command->flags; flag && flag->name; flag++)
		if (g_strcmp0(flag->value, "METHOD") == 0)
			return true;
	return false;
}

static void write_methods(GString *out, const struct command *command)
{
	if (!lists_every_method(command)) {
		g_string_append_printf(
			out,
			"\nThe default method is %s. 'bugborn find --help' lists the others, and\n"
			"their options.\n",
			default_method(command)->name);
		return;
	}
	g_string_append(out, "\nMethods, the default first:\n");
	for (const struct method *const *method = methods; *method; method++)
		if (command->compares_methods || (*method)->trainer)
			write_entry(out, (*method)->name, (*method)->summary, NAME_COLUMN);
}

static void write_examples(GString *out, const struct usage_example *examples)
{
	if (examples)
		g_string_append(out, "\nExamples:\n");
	for (; examples && examples->line; examples++) {
		g_string_append_printf(out, "  %s\n      ", examples->line);
		write_wrapped(out, span_of(examples->purpose), 6);
	}
}

void help_command(GString *out, const struct command *command, bool brief)
{
	flag_vec flags = { 0 };
	size_t own = help_flags(&flags, command);

	g_string_append_printf(out, "Usage: bugborn %s [OPTION...]%s%s\n\n", command->name,
			       command->operands ? " " : "",
			       command->operands ? command->operands : "");
	for (struct span rest = span_of(brief ? command->summary : command->description); rest.len;)
		write_wrapped(out, span_cut(&rest, '\n'), 0);
	write_flags(out, "Options", flags.at, own);
	if (!brief) {
		write_flags(out, "Options of some methods", flags.at + own, flags.len - own);
		if (takes_method(command))
			write_methods(out, command);
		write_examples(out, command->examples);
	}
	vec_release(&flags);
}

void help_overview(GString *out)
{
	g_string_append(out, "bugborn: " TAGLINE "\n\n"
			     "Usage: bugborn COMMAND [OPTION...]\n"
			     "       bugborn --version\n\nCommands:\n");
	for (const struct command *const *command = commands; *command; command++)
		write_entry(out, (*command)->name, (*command)->summary, NAME_COLUMN);
	g_string_append(out,
			"\n'bugborn COMMAND --help' describes a command, with examples. To start,\n"
			"run 'bugborn find' in a repository whose last commit fixes a bug.\n");
}
