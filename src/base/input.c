#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"

#define CHUNK 65536

/* Enough to tell how a file is encoded. */
#define SIGNATURE 4

static struct input input_named(const char *name)
{
	return (struct input){ .name = g_strdup(name),
			       .line = 1,
			       .fd = -1,
			       .raw = g_string_new(""),
			       .text = g_string_new("") };
}

bugborn_status input_open(struct input *out, const char *path, bugborn_error *err)
{
	bool standard = strcmp(path, "-") == 0;

	*out = input_named(standard ? "standard input" : path);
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
	g_clear_pointer(&input->decoder, g_iconv_close);
	g_string_free(input->raw, TRUE);
	g_string_free(input->text, TRUE);
	g_free(input->name);
}

bugborn_status input_status(const struct input *input, bugborn_error *err)
{
	if (err && input->status != BUGBORN_OK)
		*err = input->err;
	return input->status;
}

static void fail(struct input *input, bugborn_status status, const char *cause, const char *hint)
{
	input->status = error_fail(&input->err, status, "cannot read '%s': %s", input->name, cause);
	error_hint(&input->err, "%s", hint);
	input->ended = true;
	g_string_truncate(input->raw, 0);
}

/* Step over the byte-order mark. Without one, UTF-16 shows by the zero in an ASCII character. */
static const char *take_encoding(struct span *head)
{
	bool two = head->len >= 2;

	if (span_skip(head, "\xff\xfe") || (two && head->at[0] && !head->at[1]))
		return "UTF-16LE";
	if (span_skip(head, "\xfe\xff") || (two && !head->at[0] && head->at[1]))
		return "UTF-16BE";
	span_skip(head, "\xef\xbb\xbf");
	return "UTF-8";
}

static void open_decoder(struct input *input, const char *encoding)
{
	GIConv decoder = g_iconv_open("UTF-8", encoding);

	input->unit = g_str_equal(encoding, "UTF-8") ? 1 : 2;
	if ((intptr_t)decoder == -1)
		fail(input, BUGBORN_EIO, "this system cannot decode it", "save it as UTF-8");
	else
		input->decoder = decoder;
}

static void read_signature(struct input *input)
{
	struct span head = { input->raw->str, input->raw->len };

	if (span_starts_with(head, "PK\3\4") || span_starts_with(head, "\xd0\xcf\x11\xe0")) {
		fail(input, BUGBORN_EINVALID, "it is a workbook or an archive", "save it as CSV");
	} else if (span_starts_with(head, "\x1f\x8b")) {
		fail(input, BUGBORN_EINVALID, "it is compressed",
		     "pipe it through 'gzip -dc', and name the file '-'");
	} else {
		const char *encoding = take_encoding(&head);

		g_string_erase(input->raw, 0, head.at - input->raw->str);
		open_decoder(input, encoding);
	}
}

static void append_text(struct input *input, struct span text)
{
	for (const char *c = text.at; c < text.at + text.len; c++) {
		if (*c == '\r' || (*c == '\n' && !input->after_return))
			g_string_append_c(input->text, '\n');
		else if (*c != '\n')
			g_string_append_c(input->text,
					  g_ascii_iscntrl(*c) && *c != '\t' ? ' ' : *c);
		input->after_return = *c == '\r';
	}
}

/* Half a character stays behind, for the next read to complete. */
static void decode(struct input *input)
{
	char *raw = input->raw->str, text[CHUNK];
	size_t left = input->raw->len;

	while (left) {
		char *end = text;
		size_t room = sizeof(text);
		int failure = g_iconv(input->decoder, &raw, &left, &end, &room) ? errno : 0;

		append_text(input, (struct span){ text, (size_t)(end - text) });
		if (failure == EINVAL && !input->ended)
			break;
		if (failure == EINVAL || failure == EILSEQ) {
			append_text(input, span_of(STRAY_BYTE));
			raw += MIN(input->unit, left);
			left -= MIN(input->unit, left);
		}
	}
	g_string_erase(input->raw, 0, raw - input->raw->str);
}

static void feed(struct input *input, struct span bytes, bool is_last)
{
	g_string_erase(input->text, 0, (gssize)input->taken);
	input->taken = 0;
	g_string_append_len(input->raw, bytes.at, (gssize)bytes.len);
	input->ended = is_last;
	if (!input->decoder && (input->raw->len >= SIGNATURE || input->ended))
		read_signature(input);
	if (input->decoder)
		decode(input);
}

void input_open_bytes(struct input *out, const char *name, struct span bytes)
{
	*out = input_named(name);
	feed(out, bytes, true);
}

static void fill(struct input *input)
{
	char chunk[CHUNK];
	ssize_t len = read(input->fd, chunk, sizeof(chunk));

	if (len < 0)
		fail(input, errno == EINTR ? BUGBORN_ECANCELED : BUGBORN_EIO, g_strerror(errno),
		     "");
	else
		feed(input, (struct span){ chunk, (size_t)len }, len == 0);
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
