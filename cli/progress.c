#include "progress.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#define REDRAW_MICROSECONDS 100000
#define CLEAR_LINE "\r\033[K"

bool progress_is_wanted(void)
{
	return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static void draw(struct progress *progress, int64_t now)
{
	double seconds = (double)MAX(now - progress->started, 1) / G_USEC_PER_SEC;
	double rate = (double)(progress->done - progress->head_start) / seconds;
	GString *line = g_string_new(CLEAR_LINE);

	if (progress->stage)
		g_string_append_printf(line, "%s: ", progress->stage);
	g_string_append_printf(line, "%zu", progress->done);
	if (progress->total)
		g_string_append_printf(line, " of %zu", progress->total);
	g_string_append(line, progress->stage ? " commits" : " cases");
	if (rate > 0)
		g_string_append_printf(line, ", %.*f a second", rate < 10 ? 2 : 0, rate);
	if (rate > 0 && progress->total > progress->done) {
		long left = (long)((double)(progress->total - progress->done) / rate);

		g_string_append_printf(line, ", %ld:%02ld:%02ld left", left / 3600, left / 60 % 60,
				       left % 60);
	}
	fputs(line->str, stderr);
	g_string_free(line, TRUE);
	progress->drawn = now;
	progress->visible = true;
}

void progress_start(struct progress *progress, size_t done, size_t total)
{
	*progress = (struct progress){ .enabled = progress_is_wanted(),
				       .done = done,
				       .total = total,
				       .head_start = done,
				       .started = g_get_monotonic_time() };
	if (progress->enabled)
		draw(progress, progress->started);
}

void progress_start_stage(struct progress *progress, const char *stage, size_t total)
{
	progress_hide(progress);
	*progress = (struct progress){ .enabled = progress_is_wanted(),
				       .total = total,
				       .started = g_get_monotonic_time(),
				       .stage = stage };
}

void progress_step(struct progress *progress)
{
	int64_t now = g_get_monotonic_time();

	progress->done++;
	if (progress->enabled &&
	    (!progress->visible || now - progress->drawn > REDRAW_MICROSECONDS))
		draw(progress, now);
}

void progress_hide(struct progress *progress)
{
	if (progress->visible)
		fputs(CLEAR_LINE, stderr);
	progress->visible = false;
}

void progress_of_index(size_t indexed, size_t found, void *unused G_GNUC_UNUSED)
{
	if (!progress_is_wanted())
		return;
	if (found)
		fprintf(stderr, CLEAR_LINE "indexing the history: %zu of %zu commits found so far",
			indexed, found);
	else
		fputs(CLEAR_LINE, stderr);
}
