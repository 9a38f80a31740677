#include "base/output.h"

#include <errno.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

/* Word the failure in `errno`, and cut from a file the part of a line that `written` ends with. */
static bugborn_status fail_write(int fd, const char *name, struct span written, bugborn_error *err)
{
	const char *last = memrchr(written.at, '\n', written.len), *cause = g_strerror(errno);
	off_t torn = written.at + written.len - (last ? last + 1 : written.at);
	off_t end = lseek(fd, 0, SEEK_CUR);
	struct stat file;

	if (fstat(fd, &file) == 0 && file.st_size == end && ftruncate(fd, end - torn) == 0)
		lseek(fd, 0, SEEK_END);
	return error_fail(err, BUGBORN_EIO, "cannot write to %s: %s", name, cause);
}

bugborn_status output_write(int fd, const char *name, struct span lines, bugborn_error *err)
{
	for (size_t done = 0; done < lines.len;) {
		ssize_t written = write(fd, lines.at + done, lines.len - done);

		if (written >= 0)
			done += (size_t)written;
		else if (errno == EAGAIN)
			poll(&(struct pollfd){ fd, POLLOUT }, 1, -1);
		else if (errno == EPIPE)
			return error_fail(err, BUGBORN_ECANCELED, "%s", "");
		else if (errno != EINTR)
			return fail_write(fd, name, (struct span){ lines.at, done }, err);
	}
	return BUGBORN_OK;
}
