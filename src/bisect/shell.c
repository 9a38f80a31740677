#include "bisect/shell.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"

enum {
	POLL_MILLISECONDS = 50,
	GRACE_MILLISECONDS = 2000, /* Between SIGTERM and SIGKILL. */
	GRACE_STEP = 10,
};

struct shell_child {
	const bugborn_test *test;
	GPid pid; /* Also its session's id, which stays taken until the child is reaped. */
	struct pollfd pipe;
	GString *output;
};

static void enter_own_session(void *unused G_GNUC_UNUSED)
{
	setsid();
	dup2(STDOUT_FILENO, STDERR_FILENO);
	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_DFL);
}

static bugborn_status start(struct shell_child *child, const struct shell_place *place,
			    bugborn_error *err)
{
	const char *const argv[] = { "/bin/sh", "-c", child->test->command, NULL };
	GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES |
			    (place->has_input ? G_SPAWN_CHILD_INHERITS_STDIN : 0);
	GError *failure = NULL;

	if (g_spawn_async_with_pipes(place->folder, (char **)argv, place->environment, flags,
				     enter_own_session, NULL, &child->pid, NULL, &child->pipe.fd,
				     NULL, &failure))
		return BUGBORN_OK;
	error_set(err, "cannot run the command: %s", failure->message);
	g_error_free(failure);
	return BUGBORN_EIO;
}

static void keep_end(GString *output, size_t beyond)
{
	if (output->len > beyond)
		g_string_erase(output, 0, (gssize)(output->len - SHELL_MAX_OUTPUT));
}

/* Take what has come, waiting at most this long. Returns whether anything came. */
static bool read_output(struct shell_child *child, int milliseconds)
{
	char buffer[16384];
	ssize_t size;

	if (poll(&child->pipe, 1, milliseconds) <= 0)
		return false;
	size = read(child->pipe.fd, buffer, sizeof(buffer));
	if (size == 0 || (size < 0 && errno != EINTR)) {
		close(child->pipe.fd);
		child->pipe.fd = -1;
	}
	if (size <= 0)
		return false;
	if (child->test->output)
		child->test->output(buffer, size, child->test->payload);
	for (ssize_t i = 0; i < size; i++)
		if (buffer[i])
			g_string_append_c(child->output, buffer[i]);
	keep_end(child->output, (size_t)2 * SHELL_MAX_OUTPUT);
	return true;
}

static bool has_exited(const struct shell_child *child)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

/* The state follows the program's name, which is in brackets. */
static bool is_alive(const char *pid)
{
	char *path = g_build_filename("/proc", pid, "stat", NULL), *stat = NULL;
	const char *name_end =
		g_file_get_contents(path, &stat, NULL, NULL) ? strrchr(stat, ')') : NULL;
	bool is_running = name_end && !g_str_has_prefix(name_end, ") Z");

	g_free(stat);
	g_free(path);
	return is_running;
}

/* Returns whether any process of the session was still running. Signal 0 only asks that. */
static bool signal_session(pid_t session, int number)
{
	GDir *processes = g_dir_open("/proc", 0, NULL);
	bool has_any = false;

	if (!processes)
		return kill(-session, number) == 0;
	for (const char *name; (name = g_dir_read_name(processes));) {
		pid_t pid = (pid_t)strtol(name, NULL, 10);

		if (pid > 0 && getsid(pid) == session && is_alive(name))
			has_any |= kill(pid, number) == 0;
	}
	g_dir_close(processes);
	return has_any;
}

static void end_session(struct shell_child *child)
{
	bool has_any = signal_session(child->pid, SIGTERM);

	for (int waited = 0; has_any && waited < 2 * GRACE_MILLISECONDS; waited += GRACE_STEP) {
		g_usleep(GRACE_STEP * 1000UL);
		read_output(child, 0);
		has_any = signal_session(child->pid, waited < GRACE_MILLISECONDS ? 0 : SIGKILL);
	}
}

/* A daemon that has left the session may hold the pipe for ever, so its end is not waited for. */
static int reap(struct shell_child *child)
{
	int outcome = 0;

	end_session(child);
	for (int i = 0; i < 64 && read_output(child, 0); i++)
		;
	if (child->pipe.fd >= 0)
		close(child->pipe.fd);
	while (waitpid(child->pid, &outcome, 0) < 0 && errno == EINTR)
		;
	return WIFEXITED(outcome) ? WEXITSTATUS(outcome) : STATUS_SIGNAL + WTERMSIG(outcome);
}

bugborn_status shell_run(struct shell_result *out, const bugborn_test *test,
			 const struct shell_place *place, const bugborn_query *query,
			 bugborn_error *err)
{
	struct shell_child child = { test, .pipe = { -1, POLLIN }, .output = g_string_new("") };
	double deadline = (double)g_get_monotonic_time() + test->timeout * G_USEC_PER_SEC;
	bugborn_status status = start(&child, place, err);

	*out = (struct shell_result){ .output = child.output };
	if (status != BUGBORN_OK)
		return status;
	while (!has_exited(&child) && !out->timed_out && !query_is_canceled(query)) {
		out->timed_out = test->timeout > 0 && (double)g_get_monotonic_time() > deadline;
		read_output(&child, child.pipe.fd < 0 ? 1 : POLL_MILLISECONDS);
	}
	out->status = reap(&child);
	if (out->timed_out)
		out->status = STATUS_SIGNAL + SIGKILL;
	keep_end(out->output, SHELL_MAX_OUTPUT);
	return query_is_canceled(query) ? error_fail(err, BUGBORN_ECANCELED, "interrupted")
					: BUGBORN_OK;
}

void shell_result_release(struct shell_result *result)
{
	if (result->output)
		g_string_free(result->output, TRUE);
	*result = (struct shell_result){ 0 };
}
