#include "corpus/case_file.h"

#include "base/error.h"
#include "corpus/cell.h"
#include "corpus/records.h"

enum shape {
	SHAPE_UNKNOWN,
	SHAPE_JSON,
	SHAPE_TABLE,
	SHAPE_LIST,
};

struct case_file {
	struct input input;
	bool with_labels;
	size_t count, left_out;
	enum shape shape;
	struct json_reader json;
	struct table_reader table;
	json_t *record; /* Of the latest case. */
};

/* What the first lines have shown so far. */
struct shape_probe {
	enum shape shape;
	bool settled;
	size_t start; /* The offset at which that shape's reader should begin. */
};

static bool is_one_word(struct span line)
{
	for (size_t i = 0; i < line.len; i++)
		if (strchr(" \t,;|\"", line.at[i]))
			return false;
	return true;
}

/*
 * Weigh the line at `offset`. A title such as "Fixes" looks like a header of one column, and one
 * such as "Export" like a revision, so those two guesses stand only until a better line comes.
 */
static void probe_line(struct shape_probe *probe, struct table_reader *table, struct span line,
		       size_t offset)
{
	struct span text = cell_trim(line);
	size_t fields;

	if (json_reader_suits(line)) {
		*probe = (struct shape_probe){ SHAPE_JSON, true, 0 };
	} else if ((fields = table_reader_open(table, line))) {
		*probe = (struct shape_probe){ SHAPE_TABLE, fields > 1, offset + line.len + 1 };
	} else if (list_reader_suits(line)) {
		if (probe->shape == SHAPE_UNKNOWN)
			*probe = (struct shape_probe){ SHAPE_LIST, .start = offset };
		probe->settled = true;
	} else if (text.len && !cell_is_remark(text) && probe->shape != SHAPE_TABLE) {
		if (!is_one_word(text))
			probe->shape = SHAPE_UNKNOWN;
		else if (probe->shape == SHAPE_UNKNOWN)
			*probe = (struct shape_probe){ SHAPE_LIST, .start = offset };
	}
}

static bugborn_status refuse_shape(const struct case_file *file, bugborn_error *err)
{
	const char *repeated =
		file->shape == SHAPE_TABLE ? table_reader_repeated(&file->table) : NULL;

	if (repeated) {
		error_set(err, "'%s' has two columns called '%s'", file->input.name, repeated);
		error_hint(err, "rename one; several hashes can share a cell");
		return BUGBORN_EINVALID;
	}
	if (file->shape == SHAPE_UNKNOWN) {
		error_set(err, "'%s' is not JSON, a table with a 'fix' column, or a list of hashes",
			  file->input.name);
		error_hint(err, "for a table, put a header such as 'repo,fix' above the rows");
		return BUGBORN_EINVALID;
	}
	return BUGBORN_OK;
}

static bugborn_status find_shape(struct case_file *file, bugborn_error *err)
{
	struct shape_probe probe = { SHAPE_LIST }; /* An empty file is an empty list. */
	struct span line;
	size_t offset = 0;

	for (size_t lines = 0; !probe.settled && lines < MAX_PREAMBLE && offset <= MAX_ROW &&
			       input_peek_line(&line, &file->input, offset);
	     offset += line.len + 1) {
		probe_line(&probe, &file->table, line, offset);
		lines += cell_trim(line).len > 0;
	}
	if (file->input.status != BUGBORN_OK)
		return BUGBORN_OK; /* The caller words this one. */
	file->shape = probe.shape;
	input_take(&file->input, probe.start);
	return refuse_shape(file, err);
}

bugborn_status case_file_open(struct case_file **out, const char *path, bool with_labels,
			      bugborn_error *err)
{
	struct case_file *file = g_new0(struct case_file, 1);
	bugborn_status status = input_open(&file->input, path, err);

	file->with_labels = with_labels;
	if (status == BUGBORN_OK)
		status = find_shape(file, err);
	if (status == BUGBORN_OK)
		status = input_status(&file->input, err);
	*out = status == BUGBORN_OK ? file : NULL;
	if (!*out)
		case_file_free(file);
	return status;
}

void case_file_free(struct case_file *file)
{
	if (!file)
		return;
	table_reader_release(&file->table);
	input_release(&file->input);
	json_decref(file->record);
	g_free(file);
}

static bool read_record(struct record *out, struct case_file *file)
{
	switch (file->shape) {
	case SHAPE_JSON:
		return json_reader_next(out, &file->json, &file->input);
	case SHAPE_TABLE:
		return table_reader_next(out, &file->table, &file->input);
	default:
		return list_reader_next(out, &file->input);
	}
}

static bool next_record(struct record *out, struct case_file *file)
{
	while (read_record(out, file)) {
		if (!out->fields || case_take_fix_flag(out->fields))
			return true;
		file->left_out++;
		g_clear_pointer(&out->fields, json_decref);
	}
	return false;
}

size_t case_file_left_out(const struct case_file *file)
{
	return file->left_out;
}

bugborn_status case_file_next(struct bug_case **out, struct case_file *file, bugborn_error *err)
{
	struct record record = { 0 };

	*out = NULL;
	if (next_record(&record, file) && file->input.status == BUGBORN_OK) {
		*out = case_new(record.line, file->count + file->left_out);
		(*out)->number = file->count++; /* Its id still tells which row it is. */
		if (record.fields)
			case_read(*out, record.fields, file->with_labels);
		else
			case_reject(*out, record.status, &record.err);
		/* A table may use pyszz's names, but is not in its format. */
		if (file->shape != SHAPE_JSON)
			g_clear_pointer(&(*out)->pyszz, json_decref);
	}
	json_decref(file->record);
	file->record = record.fields;
	return input_status(&file->input, err);
}

const json_t *case_file_record(const struct case_file *file)
{
	return file->record;
}

size_t case_file_count(const char *path)
{
	struct case_file *file = NULL;
	struct record record = { 0 };
	size_t count = 0;

	if (strcmp(path, "-") == 0 || g_str_has_prefix(path, "/dev/") ||
	    !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
	    case_file_open(&file, path, false, NULL) != BUGBORN_OK)
		return 0;
	for (; next_record(&record, file); record = (struct record){ 0 }, count++)
		json_decref(record.fields);
	case_file_free(file);
	return count;
}
