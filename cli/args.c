#include "args.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/span.h"
#include "console.h"
#include "git/object.h"
#include "progress.h"
#include "report/forge.h"

struct parser {
	struct args *args;
	flag_vec flags;
	size_t own; /* The flags from here on are settings. */
	char **rest;
};

size_t command_flags(flag_vec *out, const struct command *command)
{
	size_t own;

	for (const struct flag *flag = command->flags; flag && flag->name; flag++)
		vec_push(out, *flag);
	vec_push(out, (struct flag){ "help", 'h', NULL, "show the options; --help says more" });
	own = out->len;
	if (command->offer_settings)
		command->offer_settings(out);
	return own;
}

bugborn_status args_refuse(const struct args *args, bugborn_error *err, const char *format, ...)
{
	va_list values;
	char *message;

	va_start(values, format);
	message = g_strdup_vprintf(format, values);
	va_end(values);
	error_set(err, "%s", message);
	error_hint(err, "see 'bugborn %s --help'", args->command->name);
	g_free(message);
	return BUGBORN_EINVALID;
}

static bool is_choice(const char *choices, const char *value)
{
	for (struct span rest = span_of(choices); rest.len;)
		if (span_equal(span_cut(&rest, ' '), span_of(value)))
			return true;
	return false;
}

/* `value` is what was joined to the option, or NULL. */
static bugborn_status take_flag(struct parser *parser, const struct flag *flag, const char *value,
				bugborn_error *err)
{
	struct args *args = parser->args;
	bool own = flag < parser->flags.at + parser->own;

	if (!flag->value && value)
		return args_refuse(args, err, "--%s takes no value", flag->name);
	if (flag->value && !value && *parser->rest)
		value = *parser->rest++;
	if (flag->value && !value)
		return args_refuse(args, err, "--%s needs its %s", flag->name, flag->value);
	if (flag->choices && value && !is_choice(flag->choices, value))
		return args_refuse(args, err, "--%s is one of '%s', not '%s'", flag->name,
				   flag->choices, value);
	g_ptr_array_add(own ? args->options : args->settings,
			g_strconcat(flag->name, value ? "=" : NULL, value, NULL));
	return BUGBORN_OK;
}

static bugborn_status take_option(struct parser *parser, const char *word, bugborn_error *err)
{
	bool is_long = word[1] == '-';
	struct span name = { word + 2, is_long ? strcspn(word + 2, "=") : 0 };
	const char *joined = name.at + name.len;

	if (strcmp(word, "-h") == 0) {
		g_ptr_array_add(parser->args->options, g_strdup("help=brief"));
		return BUGBORN_OK;
	}
	vec_each (flag, &parser->flags)
		if (is_long ? span_equal(name, span_of(flag->name)) : flag->letter == word[1])
			return take_flag(parser, flag, *joined ? joined + is_long : NULL, err);
	return args_refuse(parser->args, err, "%s has no option '%s'", parser->args->command->name,
			   word);
}

static bugborn_status take_operand(struct args *args, char *word, bugborn_error *err)
{
	if (!args->command->operands)
		return args_refuse(args, err, "%s takes only options, not '%s'",
				   args->command->name, word);
	g_ptr_array_add(args->operands, word);
	return BUGBORN_OK;
}

static bool is_same_file(const char *path, const struct stat *file)
{
	struct stat other;
	int failed = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(path, &other);

	return !failed && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

/* The file that an option writes must be none that the command reads, under whatever name. */
static bugborn_status check_output(const struct parser *parser, const char *path,
				   bugborn_error *err)
{
	struct stat output;

	if (!path || stat(path, &output) != 0 || !S_ISREG(output.st_mode))
		return BUGBORN_OK;
	for (const char *const *operand = args_operands(parser->args); *operand; operand++)
		if (is_same_file(*operand, &output))
			return error_fail(err, BUGBORN_EINVALID,
					  "the output would overwrite the cases in '%s'", path);
	vec_each (flag, &parser->flags) {
		bool is_own = flag < parser->flags.at + parser->own;
		const char *value =
			(is_own ? args_get : args_get_setting)(parser->args, flag->name);

		if (value && value != path && g_strcmp0(flag->value, "FILE") == 0 &&
		    is_same_file(value, &output))
			return error_fail(err, BUGBORN_EINVALID,
					  "the output would overwrite '%s', which --%s names", path,
					  flag->name);
	}
	return BUGBORN_OK;
}

bugborn_status args_parse(struct args *out, const struct command *command, char **argv,
			  bugborn_error *err)
{
	struct parser parser = { .args = out, .rest = argv };
	bugborn_status status = BUGBORN_OK;
	bool only_operands = false;

	*out = (struct args){ command, g_ptr_array_new_with_free_func(g_free),
			      g_ptr_array_new_with_free_func(g_free), g_ptr_array_new() };
	parser.own = command_flags(&parser.flags, command);
	while (*parser.rest) {
		char *word = *parser.rest++;
		bugborn_error *first = status == BUGBORN_OK ? err : NULL;
		bugborn_status taken = BUGBORN_OK;

		if (only_operands || word[0] != '-' || !word[1])
			taken = take_operand(out, word, first);
		else if (strcmp(word, "--") == 0)
			only_operands = true;
		else
			taken = take_option(&parser, word, first);
		if (status == BUGBORN_OK)
			status = taken;
	}
	g_ptr_array_add(out->options, NULL);
	g_ptr_array_add(out->settings, NULL);
	g_ptr_array_add(out->operands, NULL);
	if (status == BUGBORN_OK)
		status = check_output(&parser, args_get(out, "output"), err);
	if (status == BUGBORN_OK)
		status = check_output(&parser, args_get_setting(out, "save-rows"), err);
	vec_release(&parser.flags);
	return status;
}

void args_release(struct args *args)
{
	g_ptr_array_unref(args->options);
	g_ptr_array_unref(args->settings);
	g_ptr_array_unref(args->operands);
}

const char *args_get(const struct args *args, const char *name)
{
	return settings_get((const char *const *)args->options->pdata, name);
}

const char *args_get_setting(const struct args *args, const char *name)
{
	return settings_get((const char *const *)args->settings->pdata, name);
}

bool args_is(const struct args *args, const char *name, const char *choice)
{
	const char *value = args_get(args, name);

	if (value)
		return strcmp(value, choice) == 0;
	for (const struct flag *flag = args->command->flags; flag && flag->name; flag++)
		if (flag->choices && strcmp(flag->name, name) == 0)
			return span_equal(
				(struct span){ flag->choices, strcspn(flag->choices, " ") },
				span_of(choice));
	return false;
}

const char **args_get_all(const struct args *args, const char *name)
{
	const char **values = g_new0(const char *, args->options->len);
	size_t count = 0;

	for (size_t i = 0; args->options->pdata[i]; i++) {
		const char *one[] = { args->options->pdata[i], NULL };

		if ((values[count] = settings_get(one, name)))
			count++;
	}
	return values;
}

bugborn_status args_get_count(size_t *out, const struct args *args, const char *name, size_t min,
			      size_t max, bugborn_error *err)
{
	const char *value = args_get(args, name);
	guint64 count;

	if (!value)
		return BUGBORN_OK;
	if (!g_ascii_string_to_unsigned(value, 10, min, max, &count, NULL))
		return args_refuse(args, err, "--%s takes a whole number from %zu to %zu, not '%s'",
				   name, min, max, value);
	*out = count;
	return BUGBORN_OK;
}

bugborn_status args_read_file(char **out, size_t *size, const struct args *args, const char *option,
			      bugborn_error *err)
{
	const char *path = args_get(args, option);
	bugborn_status status = BUGBORN_OK;
	char chunk[BUFSIZ];
	GString *text;
	FILE *file;

	*out = NULL;
	*size = 0;
	if (!path)
		return BUGBORN_OK;
	text = g_string_new("");
	file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
	while (file && !feof(file) && !ferror(file) && text->len <= OBJECT_MAX_SIZE)
		g_string_append_len(text, chunk, (gssize)fread(chunk, 1, sizeof(chunk), file));
	if (!file || ferror(file))
		status = error_fail(err, BUGBORN_EIO, "cannot read the %s '%s': %s", option, path,
				    g_strerror(errno));
	else if (text->len > OBJECT_MAX_SIZE)
		status = error_fail(err, BUGBORN_ELIMIT, "the %s is above the limit of %d MiB",
				    option, OBJECT_MAX_SIZE >> 20);
	if (file && file != stdin)
		fclose(file);
	*size = text->len;
	*out = g_string_free(text, FALSE);
	return status;
}

const char *const *args_operands(const struct args *args)
{
	return (const char *const *)args->operands->pdata;
}

size_t args_operand_count(const struct args *args)
{
	return args->operands->len - 1;
}

static void warn_of_unsaved_index(const bugborn_error *why, void *payload)
{
	progress_of_index(0, 0, payload);
	console_warning(&(bugborn_warning){ "history-cache", why->message, why->hint });
}

bugborn_repo_options args_repo_options(const struct args *args)
{
	bugborn_repo_options options = BUGBORN_REPO_OPTIONS_INIT;

	options.no_cache = args_get(args, "no-cache") != NULL;
	options.progress = progress_of_index;
	options.cannot_save = warn_of_unsaved_index;
	return options;
}

bugborn_status args_open_repo(bugborn_repo **out, const struct args *args, bugborn_error *err)
{
	const char *path = args_get(args, "directory");
	bugborn_repo_options options = args_repo_options(args);

	return bugborn_repo_open(out, path ? path : ".", &options, err);
}

char *args_forge(const struct args *args, const bugborn_repo *repo)
{
	const char *given = args_get(args, "commit-url");

	if (!given)
		return forge_of_repo(repo);
	return *given ? g_strdup(given) : NULL;
}
