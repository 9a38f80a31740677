#include "corpus/input.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"

#define CHUNK 65536

/* Enough to tell how a file is encoded. */
#define SIGNATURE 4

bugborn_status input_open(struct input *out, const char *path, bugborn_error *err)
{
	bool standard = strcmp(path, "-") == 0;

	*out = (struct input){ .name = g_strdup(standard ? "standard input" : path), .line = 1 };
	out->raw = g_string_new("");
	out->text = g_string_new("");
	out->fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
			   : open(path, O_RDONLY | O_CLOEXEC);
	if (out->fd < 0)
		return error_fail(err, BUGBORN_ENOTFOUND, "cannot read '%s': %s", out->name,
				  g_strerror(errno));
	return BUGBORN_OK;
}

void input_release(struct input *input)
{
	if (input->fd >= 0)
		close(input->fd);
	g_string_free(input->raw, TRUE);
	g_string_free(input->text, TRUE);
	g_free(input->name);
}

static void fail(struct input *input, bugborn_status status, const char *cause, const char *hint)
{
	input->status = error_fail(&input->err, status, "cannot read '%s': %s", input->name, cause);
	error_hint(&input->err, "%s", hint);
	input->ended = true;
	g_string_truncate(input->raw, 0);
}

static void read_signature(struct input *input)
{
	struct span head = { input->raw->str, input->raw->len };
	bool two = head.len >= 2;

	input->started = true;
	if (span_starts_with(head, "PK\3\4") || span_starts_with(head, "\xd0\xcf\x11\xe0")) {
		fail(input, BUGBORN_EINVALID, "it is a workbook or an archive", "save it as CSV");
		return;
	}
	if (span_starts_with(head, "\x1f\x8b")) {
		fail(input, BUGBORN_EINVALID, "it is compressed",
		     "pipe it through 'gzip -dc', and name the file '-'");
		return;
	}
	if (span_skip(&head, "\xff\xfe") || (two && head.at[0] && !head.at[1]))
		input->encoding = "UTF-16LE";
	else if (span_skip(&head, "\xfe\xff") || (two && !head.at[0] && head.at[1]))
		input->encoding = "UTF-16BE";
	else
		span_skip(&head, "\xef\xbb\xbf");
	g_string_erase(input->raw, 0, head.at - input->raw->str);
}

static void append_text(struct input *input, const char *bytes, size_t len)
{
	const char dos_end_of_file = '\x1a';

	for (const char *c = bytes; c < bytes + len; c++) {
		if (*c == '\r')
			g_string_append_c(input->text, '\n');
		else if (*c == '\0') /* It would cut a cell short in silence. */
			g_string_append(input->text, "\uFFFD");
		else if (*c != dos_end_of_file && !(*c == '\n' && input->after_return))
			g_string_append_c(input->text, *c);
		input->after_return = *c == '\r';
	}
}

static void decode(struct input *input)
{
	GString *raw = input->raw;
	size_t used, len;
	char *text;

	if (!input->encoding) {
		append_text(input, raw->str, raw->len);
		g_string_truncate(raw, 0);
		return;
	}
	/* Half a character stays behind, for the next read to complete. */
	text = g_convert(raw->str, (gssize)raw->len, "UTF-8", input->encoding, &used, &len, NULL);
	if (!text) {
		fail(input, BUGBORN_EINVALID, "it is neither UTF-8 nor UTF-16", "save it as UTF-8");
		return;
	}
	append_text(input, text, len);
	g_string_erase(raw, 0, (gssize)used);
	g_free(text);
}

static void fill(struct input *input)
{
	char chunk[CHUNK];
	ssize_t len = read(input->fd, chunk, sizeof(chunk));

	if (len < 0) {
		fail(input, errno == EINTR ? BUGBORN_ECANCELED : BUGBORN_EIO, g_strerror(errno),
		     "");
		return;
	}
	g_string_erase(input->text, 0, (gssize)input->taken);
	input->taken = 0;
	g_string_append_len(input->raw, chunk, len);
	input->ended = len == 0;
	if (!input->started && (input->raw->len >= SIGNATURE || input->ended))
		read_signature(input);
	if (input->started)
		decode(input);
}

int input_peek(struct input *input, size_t offset)
{
	while (input->taken + offset >= input->text->len) {
		if (input->ended)
			return -1;
		fill(input);
	}
	return (unsigned char)input->text->str[input->taken + offset];
}

bool input_peek_line(struct span *out, struct input *input, size_t offset)
{
	size_t len = 0;
	int c;

	while ((c = input_peek(input, offset + len)) >= 0 && c != '\n' && len <= MAX_ROW)
		len++;
	if (c < 0 && !len)
		return false;
	*out = (struct span){ input->text->str + input->taken + offset, len };
	return true;
}

struct span input_ahead(const struct input *input, size_t len)
{
	return (struct span){ input->text->str + input->taken,
			      MIN(len, input->text->len - input->taken) };
}

void input_take(struct input *input, size_t len)
{
	struct span gone = input_ahead(input, len);

	for (size_t i = 0; i < gone.len; i++)
		input->line += gone.at[i] == '\n';
	input->taken += gone.len;
}

void input_take_line(struct input *input)
{
	int c;

	do {
		c = input_peek(input, 0);
		input_take(input, 1);
	} while (c >= 0 && c != '\n');
}
