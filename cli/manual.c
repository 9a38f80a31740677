/* bugborn manual: the manual page and the shells' completions, from the commands' own tables. */
#include "args.h"
#include "base/span.h"
#include "console.h"
#include "help.h"
#include "methods/method.h"

/* A new string: the only values that the flag takes, between spaces; NULL if it takes others. */
static char *values_of(const struct flag *flag)
{
	GString *names;

	if (g_strcmp0(flag->value, "METHOD") != 0)
		return g_strdup(flag->choices);
	names = g_string_new("");
	for (const struct method *const *method = methods; *method; method++)
		g_string_append_printf(names, "%s%s", names->len ? " " : "", (*method)->name);
	return g_string_free(names, FALSE);
}

enum completion {
	COMPLETE_NOTHING,
	COMPLETE_FILES,
	COMPLETE_FOLDERS,
	COMPLETE_REVISIONS,
};

/* By the name of a value, or of a command's operands. */
static enum completion completion_for(const char *name)
{
	if (!name)
		return COMPLETE_NOTHING;
	if (strstr(name, "FILE") || strstr(name, "CASES"))
		return COMPLETE_FILES;
	if (strstr(name, "DIR"))
		return COMPLETE_FOLDERS;
	if (strstr(name, "COMMIT") || strstr(name, "FIX") || strstr(name, "REVISION") ||
	    strstr(name, "RANGE"))
		return COMPLETE_REVISIONS;
	return COMPLETE_NOTHING;
}

#define LIST_REVISIONS "git for-each-ref --format='%(refname:short)' 2>/dev/null"

/* The manual page */

static void roff_text(GString *out, const char *text)
{
	g_string_append(out, "\\&");
	for (; *text; text++) {
		if (*text == '\n')
			g_string_append(out, text[1] == '\n' ? "\n.PP" : "\n\\&");
		else if (*text == '-')
			g_string_append(out, "\\-");
		else if (*text == '\'')
			g_string_append(out, "\\(aq");
		else if (*text == '~')
			g_string_append(out, "\\(ti");
		else if (*text == '\\')
			g_string_append(out, "\\e");
		else
			g_string_append_c(out, *text);
	}
}

static void roff_entry(GString *out, const char *term, const char *text)
{
	g_string_append(out, ".TP\n\\fB");
	roff_text(out, term);
	g_string_append(out, "\\fR\n");
	roff_text(out, text);
	g_string_append_c(out, '\n');
}

static void roff_command(GString *out, const struct command *command)
{
	flag_vec flags = { 0 };

	g_string_append_printf(out, ".SS bugborn %s [OPTION...]%s%s\n", command->name,
			       command->operands ? " " : "",
			       command->operands ? command->operands : "");
	roff_text(out, command->description);
	g_string_append_c(out, '\n');
	help_flags(&flags, command);
	vec_each (flag, &flags) {
		char *term = help_flag_term(flag), *text = help_flag_text(flag);

		roff_entry(out, g_strchug(term), text);
		g_free(text);
		g_free(term);
	}
	if (command->examples)
		g_string_append(out, ".PP\nExamples:\n");
	for (const struct usage_example *example = command->examples; example && example->line;
	     example++)
		roff_entry(out, example->line, example->purpose);
	vec_release(&flags);
}

static void write_man(GString *out)
{
	g_string_append(
		out,
		".TH BUGBORN 1 \"\" \"bugborn " BUGBORN_VERSION "\"\n.nh\n.ad l\n"
		".SH NAME\nbugborn \\- " TAGLINE "\n"
		".SH SYNOPSIS\n.B bugborn\nCOMMAND [OPTION...]\n.br\n"
		".B git bugborn\nCOMMAND [OPTION...]\n"
		".SH DESCRIPTION\nbugborn only reads a repository, unless it is told to run a test with --run. "
		"It uses the network only for a model server that you name.\n");
	for (const struct command *const *command = commands; *command; command++)
		roff_entry(out, (*command)->name, (*command)->summary);
	g_string_append(out, ".SH COMMANDS\n");
	for (const struct command *const *command = commands; *command; command++)
		roff_command(out, *command);
	g_string_append(out, ".SH METHODS\nThe first is the default.\n");
	for (const struct method *const *method = methods; *method; method++)
		roff_entry(out, (*method)->name, (*method)->summary);
	g_string_append(out, ".SH ENVIRONMENT\n");
	roff_entry(out, "NO_COLOR", "If not empty, output is never coloured.");
	roff_entry(out, "XDG_CACHE_HOME",
		   "Its folder bugborn holds the history cache, which may be deleted at any time.");
	roff_entry(out, "XDG_STATE_HOME",
		   "Its folder bugborn holds the replies of language models.");
	g_string_append(out, ".SH SEE ALSO\n.BR git\\-blame (1),\n.BR git\\-bisect (1)\n");
}

/* Bash */

static const char *const bash_actions[] = {
	[COMPLETE_NOTHING] = ":",
	[COMPLETE_FILES] = "_bugborn_paths -f",
	[COMPLETE_FOLDERS] = "_bugborn_paths -d",
	[COMPLETE_REVISIONS] = "_bugborn_revisions",
};

static void bash_value(GString *out, const struct flag *flag)
{
	char *values = values_of(flag);

	g_string_append_printf(out, "\t\t--%s", flag->name);
	if (flag->letter)
		g_string_append_printf(out, " | -%c", flag->letter);
	if (values)
		g_string_append_printf(out, ") _bugborn_words %s ;;\n", values);
	else
		g_string_append_printf(out, ") %s ;;\n", bash_actions[completion_for(flag->value)]);
	g_free(values);
}

static void bash_command(GString *out, const struct command *command)
{
	flag_vec flags = { 0 };

	command_flags(&flags, command);
	g_string_append_printf(out, "\t%s)\n\t\tcase $previous in\n", command->name);
	vec_each (flag, &flags)
		if (flag->value)
			bash_value(out, flag);
	g_string_append(out, "\t\t*) if [[ $word == -* ]]; then _bugborn_words");
	vec_each (flag, &flags)
		g_string_append_printf(out, " --%s", flag->name);
	g_string_append_printf(out, "; else %s; fi ;;\n\t\tesac ;;\n",
			       bash_actions[completion_for(command->operands)]);
	vec_release(&flags);
}

/* A ref's name may hold $(...), so names never pass through `compgen -W`, which would run it. */
static void write_bash(GString *out)
{
	g_string_append(
		out,
		"# shellcheck shell=bash\n# Completion for bugborn and git bugborn.\n"
		"_bugborn_words() {\n\tlocal each\n\tfor each; do\n"
		"\t\t[[ $each != \"$word\"* ]] || COMPREPLY+=(\"$(printf %q \"$each\")\")\n\tdone\n}\n"
		"_bugborn_paths() {\n\tcompopt -o filenames 2>/dev/null\n"
		"\tmapfile -t COMPREPLY < <(compgen \"$1\" -- \"$word\")\n}\n"
		"_bugborn_revisions() {\n\tlocal refs\n\tmapfile -t refs < <(" LIST_REVISIONS ")\n"
		"\t_bugborn_words HEAD \"${refs[@]}\"\n}\n"
		"_git_bugborn() { _bugborn; }\n"
		"_bugborn() {\n"
		"\tlocal word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} at=0\n"
		"\tif [[ $word == = ]]; then word=; fi\n"
		"\tif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi\n"
		"\twhile ((at < COMP_CWORD - 1)) && [[ ${COMP_WORDS[at]} != *bugborn ]]; do "
		"((++at)); done\n"
		"\tCOMPREPLY=()\n\tif ((COMP_CWORD == at + 1)); then\n\t\t_bugborn_words");
	for (const struct command *const *command = commands; *command; command++)
		g_string_append_printf(out, " %s", (*command)->name);
	g_string_append(out,
			" --help --version\n\t\treturn\n\tfi\n\tcase ${COMP_WORDS[at + 1]} in\n");
	for (const struct command *const *command = commands; *command; command++)
		bash_command(out, *command);
	g_string_append(out, "\tesac\n}\ncomplete -F _bugborn bugborn\n");
}

/* Zsh */

static const char *const zsh_actions[] = {
	[COMPLETE_NOTHING] = " ",
	[COMPLETE_FILES] = "_files",
	[COMPLETE_FOLDERS] = "_files -/",
	[COMPLETE_REVISIONS] = "_bugborn_revisions",
};

/* Inside single quotes, and inside what _arguments parses. */
static void zsh_text(GString *out, const char *text)
{
	for (; *text; text++) {
		if (*text == '\'')
			g_string_append(out, "'\\''");
		else
			g_string_append_printf(out, "%s%c", strchr("[]:\\$`", *text) ? "\\" : "",
					       *text);
	}
}

static void zsh_flag(GString *out, const struct flag *flag)
{
	char *values = values_of(flag);

	g_string_append(out, " \\\n\t\t'*'");
	if (flag->letter)
		g_string_append_printf(out, "{-%c%s,", flag->letter, flag->value ? "+" : "");
	g_string_append_printf(out, "--%s%s%s'[", flag->name, flag->value ? "=" : "",
			       flag->letter ? "}" : "");
	zsh_text(out, flag->help);
	g_string_append_c(out, ']');
	if (values)
		g_string_append_printf(out, ":%s:(%s)", flag->value, values);
	else if (flag->value)
		g_string_append_printf(out, ":%s:%s", flag->value,
				       zsh_actions[completion_for(flag->value)]);
	g_string_append_c(out, '\'');
	g_free(values);
}

static void zsh_command(GString *out, const struct command *command)
{
	flag_vec flags = { 0 };

	command_flags(&flags, command);
	g_string_append_printf(out, "%s)\n\t_arguments -S", command->name);
	vec_each (flag, &flags)
		zsh_flag(out, flag);
	if (command->operands)
		g_string_append_printf(out, " \\\n\t\t'*:%s:%s'", command->operands,
				       zsh_actions[completion_for(command->operands)]);
	g_string_append(out, " ;;\n");
	vec_release(&flags);
}

static void write_zsh(GString *out)
{
	g_string_append(out, "#compdef bugborn git-bugborn\n#description " TAGLINE "\n"
			     "_bugborn_revisions() {\n"
			     "\tcompadd -- HEAD ${(f)\"$(" LIST_REVISIONS ")\"}\n}\n"
			     "if ((CURRENT == 2)); then\n\tlocal -a names=(");
	for (const struct command *const *command = commands; *command; command++) {
		g_string_append_printf(out, "\n\t\t'%s:", (*command)->name);
		zsh_text(out, (*command)->summary);
		g_string_append_c(out, '\'');
	}
	g_string_append(out, ")\n\t_describe command names\n\treturn\nfi\n"
			     "shift words\n((CURRENT--))\ncase $words[1] in\n");
	for (const struct command *const *command = commands; *command; command++)
		zsh_command(out, *command);
	g_string_append(out, "esac\n");
}

static int run(const struct args *args, bugborn_error *err)
{
	GString *out = g_string_new("");
	bugborn_status status;

	if (args_is(args, "format", "man"))
		write_man(out);
	else if (args_is(args, "format", "bash"))
		write_bash(out);
	else
		write_zsh(out);
	status = console_print(out, err);
	g_string_free(out, TRUE);
	return status == BUGBORN_OK ? EXIT_ANSWER : EXIT_TROUBLE;
}

static const struct flag flags[] = {
	{ "format", 0, "FORMAT", "what to print", "man bash zsh" },
	{ NULL },
};

static const struct usage_example examples[] = {
	{ "bugborn manual | man -l -", "Read the manual page." },
	{ "source <(bugborn manual --format bash)",
	  "Complete commands and options in this shell." },
	{ NULL },
};

const struct command manual_command = {
	.name = "manual",
	.summary = "print the manual page, or a shell's completion",
	.description =
		"Print the manual page, or the completion script for bash or zsh. An installed "
		"bugborn has all three in place already.",
	.flags = flags,
	.examples = examples,
	.run = run,
};
