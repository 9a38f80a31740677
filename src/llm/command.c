/*
 * A shell command in place of a server. The request reaches it as a nameless file on standard
 * input, so it may read all, some or none of it, and no text of ours ever meets the shell. It runs
 * in a process group of its own, so that a time-out ends whatever it started.
 */
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <sysexits.h>
#include <unistd.h>

#include "base/span.h"
#include "llm/transport.h"

enum {
	POLL_MILLISECONDS = 50,
	COMPLAINT_BYTES = 300, /* Of the end of its standard error. */
};

struct child {
	GPid pid;
	struct pollfd pipes[2]; /* Standard output and error; negative once closed. */
	GString *read[2];
	int wait_status;
};

/* A descriptor from which the request can be read, or -1. */
static int input_new(const char *request)
{
	char *path = NULL;
	int fd = g_file_open_tmp("bugborn-XXXXXX", &path, NULL);

	if (fd < 0)
		return -1;
	g_unlink(path);
	g_free(path);
	if (fcntl(fd, F_SETFD, FD_CLOEXEC) < 0 || dprintf(fd, "%s\n", request) < 0 ||
	    lseek(fd, 0, SEEK_SET) < 0) {
		close(fd);
		return -1;
	}
	return fd;
}

static void enter_own_group(void *unused G_GNUC_UNUSED)
{
	setpgid(0, 0);
	signal(SIGPIPE, SIG_DFL);
}

static bool child_start(struct child *child, GString *why, const char *command, const char *request)
{
	const char *const argv[] = { "/bin/sh", "-c", command, NULL };
	int input = input_new(request);
	GError *error = NULL;
	bool started;

	if (input < 0) {
		g_string_printf(why, "cannot write a temporary file in %s", g_get_tmp_dir());
		return false;
	}
	started = g_spawn_async_with_pipes_and_fds(
		NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES,
		enter_own_group, NULL, input, -1, -1, NULL, NULL, 0, &child->pid, NULL,
		&child->pipes[0].fd, &child->pipes[1].fd, &error);
	if (!started)
		g_string_assign(why, error->message);
	g_clear_error(&error);
	close(input);
	return started;
}

/* Take what has come, waiting at most this long. Returns whether anything happened. */
static bool child_read(struct child *child, int milliseconds)
{
	char buffer[16384];

	if (poll(child->pipes, 2, milliseconds) <= 0)
		return false;
	for (int i = 0; i < 2; i++) {
		struct pollfd *pipe = &child->pipes[i];
		ssize_t size = pipe->revents ? read(pipe->fd, buffer, sizeof(buffer)) : -1;

		if (size > 0) {
			g_string_append_len(child->read[i], buffer, size);
		} else if (pipe->revents && (size == 0 || errno != EINTR)) {
			close(pipe->fd);
			pipe->fd = -1;
		}
	}
	return true;
}

/* Not until its pipes close: a daemon that it left behind may hold them for ever. */
static enum delivery_outcome child_wait(struct child *child, double timeout, const gint *stop)
{
	gint64 deadline = g_get_monotonic_time() + (gint64)(timeout * G_USEC_PER_SEC);
	enum delivery_outcome outcome = DELIVERED;
	bool exited = false;

	while (outcome == DELIVERED) {
		bool hung_up = child->pipes[0].fd < 0 && child->pipes[1].fd < 0;

		exited = exited || waitpid(child->pid, &child->wait_status, WNOHANG) != 0;
		if (!child_read(child, exited ? 0 : hung_up ? 1 : POLL_MILLISECONDS) && exited)
			return DELIVERED;
		if (g_atomic_int_get(stop))
			outcome = DELIVERY_STOPPED;
		else if (child->read[0]->len + child->read[1]->len > TRANSPORT_MAX_BODY)
			outcome = DELIVERY_FAILED;
		else if (g_get_monotonic_time() > deadline)
			outcome = DELIVERY_INTERRUPTED;
	}
	kill(-child->pid, SIGKILL);
	while (!exited && waitpid(child->pid, NULL, 0) < 0 && errno == EINTR)
		;
	return outcome;
}

static void explain_exit(struct delivery *out, const struct child *child,
			 const struct server *server)
{
	GString *said = child->read[child->read[1]->len ? 1 : 0];
	int status = child->wait_status;
	char *why;

	server_redact(server, said); /* Before cutting, which could leave half a key. */
	why = g_strdup_printf("%s %d%s%s", WIFEXITED(status) ? "exit status" : "killed by signal",
			      WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status),
			      said->len ? ": " : "",
			      said->str + said->len - MIN(said->len, COMPLAINT_BYTES));
	g_string_assign(out->body, g_strchomp(why));
	g_free(why);
	out->outcome = WIFEXITED(status) && WEXITSTATUS(status) == EX_TEMPFAIL
			       ? DELIVERY_INTERRUPTED
			       : DELIVERY_FAILED;
}

void command_run(struct delivery *out, const struct server *server, const char *request,
		 const gint *stop)
{
	struct child child = { .pipes = { { -1, POLLIN }, { -1, POLLIN } } };

	out->outcome = DELIVERY_FAILED;
	if (!child_start(&child, out->body, server->command, request))
		return;
	child.read[0] = out->body;
	child.read[1] = g_string_new("");
	out->outcome = child_wait(&child, server->timeout, stop);
	if (out->outcome != DELIVERED)
		g_string_assign(out->body, out->outcome == DELIVERY_FAILED
						   ? "the reply is too large"
						   : "timed out");
	else if (child.wait_status != 0)
		explain_exit(out, &child, server);
	else
		out->status = 200;

	for (int i = 0; i < 2; i++)
		if (child.pipes[i].fd >= 0)
			close(child.pipes[i].fd);
	g_string_free(child.read[1], TRUE);
}
