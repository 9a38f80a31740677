#include "corpus/batch_output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/output.h"

#define LOCK_SECONDS 3

static bugborn_status fail_output(const struct batch_output *file, bugborn_error *err)
{
	return error_fail(err, BUGBORN_EIO, "cannot write to %s: %s", file->path,
			  g_strerror(errno));
}

/* A batch that was just killed holds its lock until it has given back its memory. */
static bool is_locked_by_another(int fd)
{
	for (int tenths = 0; tenths < 10 * LOCK_SECONDS; tenths++) {
		if (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
			return false;
		g_usleep(G_USEC_PER_SEC / 10);
	}
	return true;
}

bugborn_status batch_output_open(struct batch_output *out, const char *path, bugborn_error *err)
{
	struct stat info;

	*out = (struct batch_output){ path, STDOUT_FILENO };
	if (!path)
		return BUGBORN_OK;
	out->fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	if (out->fd < 0 || fstat(out->fd, &info) != 0)
		return fail_output(out, err);
	out->is_plain = S_ISREG(info.st_mode);
	if (out->is_plain && is_locked_by_another(out->fd))
		return error_fail(err, BUGBORN_EIO, "another batch is writing to '%s'", path);
	if (out->is_plain && lseek(out->fd, 0, SEEK_END) > 0)
		out->waiting = g_string_new("");
	return BUGBORN_OK;
}

void batch_output_close(struct batch_output *file)
{
	if (file->path && file->fd >= 0)
		close(file->fd);
	if (file->waiting)
		g_string_free(file->waiting, TRUE);
}

static bugborn_status write_now(const struct batch_output *file, struct span lines,
				bugborn_error *err)
{
	return output_write(file->fd, file->path ? file->path : "standard output", lines, err);
}

bugborn_status batch_output_keep(struct batch_output *file, off_t size, bugborn_error *err)
{
	GString *waiting = file->waiting;
	bugborn_status status;

	if (!waiting)
		return BUGBORN_OK;
	if (ftruncate(file->fd, size) != 0)
		return fail_output(file, err);
	status = write_now(file, (struct span){ waiting->str, waiting->len }, err);
	g_string_free(g_steal_pointer(&file->waiting), TRUE);
	return status;
}

bugborn_status batch_output_write(struct batch_output *file, struct span lines, bool has_answer,
				  bugborn_error *err)
{
	if (!file->waiting)
		return write_now(file, lines, err);
	g_string_append_len(file->waiting, lines.at, (gssize)lines.len);
	return has_answer ? batch_output_keep(file, 0, err) : BUGBORN_OK;
}

bugborn_status batch_output_finish(const struct batch_output *file, bugborn_error *err)
{
	if (file->waiting)
		return error_fail(err, BUGBORN_EINVALID,
				  "no case was answered, so '%s' is left as it was", file->path);
	/* Some file systems tell of a full disk only now. */
	return file->path && close(dup(file->fd)) != 0 ? fail_output(file, err) : BUGBORN_OK;
}
