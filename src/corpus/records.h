/*
 * The three shapes of a case file: JSON, a table, and a list of hashes. Each reader turns the next
 * row into a JSON object for case_read(), and finds its feet again after a malformed one.
 */
#ifndef BUGBORN_CORPUS_RECORDS_H
#define BUGBORN_CORPUS_RECORDS_H

#include <jansson.h>

#include "base/input.h"

/* Lines of titles and notes that may stand above the rows. */
#define MAX_PREAMBLE 100

/* Either `fields` is a new object, or `status` and `err` say what is wrong with the row. */
struct record {
	size_t line;
	json_t *fields;
	bugborn_status status;
	bugborn_error err;
};

void record_refuse_long(struct record *record);

/* Objects: one a line, spread over lines, or in an array of any size. */
struct json_reader {
	bool in_array;
	bool allows_long; /* An object may be longer than MAX_ROW. */
};

bool json_reader_suits(struct span line);

/* Each *_next() returns false at the end of the input. */
bool json_reader_next(struct record *out, struct json_reader *reader, struct input *input);

/* CSV and its relatives. */
struct table_reader {
	char delimiter;
	char **columns;
};

/* How many fields of a case the line names, if the fix is one; else 0, and `out` is untouched. */
size_t table_reader_open(struct table_reader *out, struct span header);
void table_reader_release(struct table_reader *reader);
bool table_reader_next(struct record *out, const struct table_reader *reader, struct input *input);

/* A column that the header names twice, or NULL. */
const char *table_reader_repeated(const struct table_reader *reader);

/* A row's cells, to be freed with g_strfreev(); NULL if its quotes do not pair up. */
char **table_split(struct span row, char delimiter, bool strict);

/* A line is a case: a revision, some hashes, or what `git log --oneline` prints. */
bool list_reader_suits(struct span line);
bool list_reader_next(struct record *out, struct input *input);

#endif
