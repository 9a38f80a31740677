/* Running git. */
#include "git/git.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"

enum {
	OUTPUT,
	COMPLAINTS,
	STREAMS
};

static GPtrArray *command_line(const struct git *git, const char *const *args)
{
	static const char *const guarded[] = {
		"git", "-c", "protocol.allow=never", "-c", "core.fsmonitor=false", "-C",
	};
	GPtrArray *argv = g_ptr_array_new();

	for (size_t i = 0; i < G_N_ELEMENTS(guarded); i++)
		g_ptr_array_add(argv, (char *)guarded[i]);
	g_ptr_array_add(argv, git->path);
	for (; *args; args++)
		g_ptr_array_add(argv, (char *)*args);
	g_ptr_array_add(argv, NULL);
	return argv;
}

/* Returns an errno value. GLib would fork, and copy the page tables of every mapped pack. */
static int start(pid_t *child, struct pollfd *streams, const struct git *git,
		 const char *const *args, const char *input)
{
	GPtrArray *argv = command_line(git, args);
	int ends[STREAMS][2] = { { -1, -1 }, { -1, -1 } }, failure = 0;
	posix_spawn_file_actions_t actions;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input, O_RDONLY, 0);
	for (int i = 0; i < STREAMS && !failure; i++) {
		if (pipe2(ends[i], O_CLOEXEC) != 0)
			failure = errno;
		else
			failure = posix_spawn_file_actions_adddup2(&actions, ends[i][1], i + 1);
	}
	if (!failure)
		failure = posix_spawnp(child, "git", &actions, NULL, (char **)argv->pdata,
				       git->environment);
	for (int i = 0; i < STREAMS; i++) {
		streams[i] = (struct pollfd){ .fd = ends[i][0], .events = POLLIN };
		if (ends[i][1] >= 0)
			close(ends[i][1]);
	}
	posix_spawn_file_actions_destroy(&actions);
	g_ptr_array_unref(argv);
	return failure;
}

/* Read both streams to their ends, and close them. */
static void drain(GString **texts, struct pollfd *streams)
{
	char buffer[16384];

	while (streams[OUTPUT].fd >= 0 || streams[COMPLAINTS].fd >= 0) {
		if (poll(streams, STREAMS, -1) < 0)
			continue;
		for (int i = 0; i < STREAMS; i++) {
			ssize_t got;

			if (!streams[i].revents)
				continue;
			got = read(streams[i].fd, buffer, sizeof(buffer));
			if (got > 0) {
				g_string_append_len(texts[i], buffer, got);
			} else if (got == 0 || errno != EINTR) {
				close(streams[i].fd);
				streams[i].fd = -1;
			}
		}
	}
}

/* Git lists the files that it complains of on indented lines, which `rest` begins with. */
static bugborn_status fail_with(struct span reason, struct span rest, bugborn_error *err)
{
	GString *message = g_string_new_len(reason.at, (gssize)reason.len);

	while (span_skip(&rest, "\t")) {
		struct span item = span_cut(&rest, '\n');

		g_string_append_printf(message, " %.*s", SPAN_ARGS(item));
	}
	error_set(err, "%s", message->str);
	g_string_free(message, TRUE);
	return BUGBORN_EIO;
}

static bugborn_status finish(pid_t child, const GString *complaints, bugborn_error *err)
{
	const char *fatal = strstr(complaints->str, "fatal: ");
	struct span rest = span_of(fatal ? fatal + strlen("fatal: ") : complaints->str), reason;
	int outcome = 0;

	while (waitpid(child, &outcome, 0) < 0 && errno == EINTR)
		;
	if (WIFEXITED(outcome) && WEXITSTATUS(outcome) == 0)
		return BUGBORN_OK;
	reason = rest.len ? span_cut(&rest, '\n') : span_of("git failed");
	return fail_with(reason, rest, err);
}

bugborn_status git_run_on(GBytes **out, const struct git *git, const char *const *args,
			  const char *input, bugborn_error *err)
{
	GString *texts[STREAMS] = { g_string_new(""), g_string_new("") };
	struct pollfd streams[STREAMS];
	pid_t child = 0;
	int failure = start(&child, streams, git, args, input);
	bugborn_status status;

	drain(texts, streams);
	if (failure)
		status = error_fail(err, BUGBORN_EIO, "cannot run git: %s", g_strerror(failure));
	else
		status = finish(child, texts[COMPLAINTS], err);
	g_string_free(texts[COMPLAINTS], TRUE);
	*out = g_string_free_to_bytes(texts[OUTPUT]);
	if (status != BUGBORN_OK)
		g_clear_pointer(out, g_bytes_unref);
	return status;
}

bugborn_status git_run(GBytes **out, const struct git *git, const char *const *args,
		       bugborn_error *err)
{
	return git_run_on(out, git, args, "/dev/null", err);
}

char *git_ask(const struct git *git, const char *const *args, bugborn_error *err)
{
	GBytes *output;
	char *text;

	if (git_run(&output, git, args, err) != BUGBORN_OK)
		return NULL;
	text = g_strdup_printf("%.*s", SPAN_ARGS(span_of_bytes(output)));
	g_bytes_unref(output);
	return g_strchomp(text);
}
