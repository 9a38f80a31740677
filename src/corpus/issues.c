#include "corpus/issues.h"

#include "base/error.h"
#include "corpus/cell.h"
#include "corpus/records.h"

/* As Jira, GitHub, GitLab and Bugzilla call them. The earliest here wins. */
#define KEY_COLUMNS "issuekey key number iid bugid issue issueid id"
#define DATE_COLUMNS "created createdat createdatutc creationtime opened openedat reported date"
#define URL_COLUMNS "htmlurl weburl url"

/* A key such as RING-123 or T123; or a number, where a sign or a word shows it to be an issue's. */
#define KEY_PATTERN "\\b([a-z]\\w*(?:-\\d+)*)"
#define NUMBER_PATTERN \
	"(?:(?<![\\w&])#|\\b(?:bug|issue|bz|gh|ticket)[ :#-]*|/issues/|\\.cgi\\?id=)(\\d+)\\b"

/* The repository's name, where the text ends as a forge's address of an issue does. */
#define PROJECT_PATTERN "://[^/\\s]++/\\S+?/([^/\\s]++)(?:/-)?/issues/\\d++$"

/* As in Jira's CSV: 14/Mar/21 3:09 PM. */
#define JIRA_DATE_PATTERN "^(\\d\\d?)/([a-z]{3})/(\\d{4}|\\d\\d) (\\d\\d?):(\\d\\d) ?([ap]m)?$"

enum {
	MAX_URL = 300
};

struct issue_list {
	GHashTable *issues;   /* By key. */
	GHashTable *projects; /* This one's names in lower case; none if they are unknown. */
	GRegex *keys, *numbers, *project, *jira_date;
	size_t named;
};

static void issue_free(void *issue)
{
	g_free(((struct issue *)issue)->key);
	g_free(issue);
}

void issue_list_free(struct issue_list *list)
{
	if (!list)
		return;
	g_hash_table_destroy(list->issues);
	g_regex_unref(list->keys);
	g_regex_unref(list->numbers);
	g_regex_unref(list->project);
	g_regex_unref(list->jira_date);
	g_hash_table_destroy(list->projects);
	g_free(list);
}

static char *key_new(struct span text)
{
	char *upper = g_ascii_strup(text.at, (gssize)text.len);
	char *key = g_strconcat(g_ascii_isdigit(*upper) ? "#" : "", upper, NULL);

	g_free(upper);
	return key;
}

/* Projects. Owners are not compared, since forks and transfers change them. */

void issue_list_add_project(struct issue_list *list, const char *address)
{
	char *repo = address ? cell_read_repo(span_of(address)) : NULL;
	const char *slash = repo ? strrchr(repo, '/') : NULL;

	if (repo)
		g_hash_table_add(list->projects, g_ascii_strdown(slash ? slash + 1 : repo, -1));
	g_free(repo);
}

/* A new string in lower case, or NULL if `url` names no project. */
static char *project_of(const struct issue_list *list, struct span url)
{
	char *lower = g_ascii_strdown(url.at, (gssize)url.len), *name = NULL;
	GMatchInfo *match;

	if (g_regex_match(list->project, lower, 0, &match))
		name = g_match_info_fetch(match, 1);
	g_match_info_free(match);
	g_free(lower);
	return name;
}

/* Is the word that ends at `end` the address of another project's issue? */
static bool is_foreign(const struct issue_list *list, const char *message, size_t end)
{
	size_t start = end;
	char *name;
	bool is_ours;

	while (start && end - start < MAX_URL && !g_ascii_isspace(message[start - 1]))
		start--;
	name = project_of(list, (struct span){ message + start, end - start });
	is_ours = !name || !g_hash_table_size(list->projects) ||
		  g_hash_table_contains(list->projects, name);
	g_free(name);
	return !is_ours;
}

/* Reading */

/* The parts are the groups of JIRA_DATE_PATTERN. A month that is none gives month 13. */
static char *iso_date_of(char **parts)
{
	static const char *const months[] = { "jan", "feb", "mar", "apr", "may", "jun",
					      "jul", "aug", "sep", "oct", "nov", "dec" };
	guint64 year = g_ascii_strtoull(parts[3], NULL, 10);
	guint64 hour = g_ascii_strtoull(parts[4], NULL, 10);
	size_t month = 0;

	while (month < G_N_ELEMENTS(months) && g_ascii_strcasecmp(months[month], parts[2]) != 0)
		month++;
	if (year < 100)
		year += year < 70 ? 2000 : 1900;
	if (parts[6])
		hour = hour % 12 + (g_ascii_tolower(*parts[6]) == 'p' ? 12 : 0);
	return g_strdup_printf("%d-%02zu-%s%sT%02d:%s", (int)year, month + 1,
			       parts[1][1] ? "" : "0", parts[1], (int)hour, parts[5]);
}

static bugborn_status read_date(int64_t *out, const struct issue_list *list, const char *date,
				bugborn_error *err)
{
	GMatchInfo *match;
	char **parts = g_regex_match(list->jira_date, date, 0, &match)
			       ? g_match_info_fetch_all(match)
			       : NULL;
	char *iso = parts ? iso_date_of(parts) : NULL;
	bool is_read = iso && cell_read_date(out, span_of(iso), NULL) == BUGBORN_OK;

	g_free(iso);
	g_strfreev(parts);
	g_match_info_free(match);
	return is_read ? BUGBORN_OK : cell_read_date(out, span_of(date), err);
}

static bool is_key(struct span text)
{
	char *key = key_new(text);
	bool matches = g_regex_match_simple("^(#|[A-Z][\\w-]*)\\d+$", key, 0, 0);

	g_free(key);
	return matches;
}

static bugborn_status add_issue(struct issue_list *list, struct span key, const char *date,
				bugborn_error *err)
{
	struct issue *issue = g_new0(struct issue, 1);

	issue->key = key_new(key);
	g_hash_table_replace(list->issues, issue->key, issue);
	if (!is_key(key)) {
		error_set(err, "'%.*s' is no issue's key", SPAN_ARGS(key));
		error_hint(err, "write it as RING-123 or 123, in a column called 'key'");
		return BUGBORN_EINVALID;
	}
	return read_date(&issue->opened, list, date, err);
}

/* The first of the named fields that the record has, as a new string; else an empty one. */
static char *field_text(json_t *record, const char *names)
{
	const char *key;
	json_t *value;

	for (struct span rest = span_of(names); rest.len;) {
		struct span name = span_cut(&rest, ' ');

		json_object_foreach (record, key, value) {
			if (cell_spells(key, name) && json_is_number(value))
				return g_strdup_printf("%.0f", json_number_value(value));
			if (cell_spells(key, name) && json_string_length(value))
				return g_strdup(json_string_value(value));
		}
	}
	return g_strdup("");
}

/* Jira's interface has all but the key under "fields". */
static bugborn_status add_object(struct issue_list *list, json_t *object, bugborn_error *err)
{
	json_t *fields = json_object_get(object, "fields");
	char *key = field_text(object, KEY_COLUMNS), *url = field_text(object, URL_COLUMNS);
	char *date = field_text(json_is_object(fields) ? fields : object, DATE_COLUMNS);
	char *project = project_of(list, span_of(url));
	bugborn_status status = add_issue(list, span_of(key), date, err);

	if (project)
		g_hash_table_add(list->projects, project);
	g_free(date);
	g_free(url);
	g_free(key);
	return status;
}

/* The issues of a whole reply from Jira, Bugzilla or GitHub's search; NULL for any other object. */
static json_t *issues_in(const json_t *object)
{
	static const char *const names[] = { "issues", "bugs", "items" };

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (json_is_array(json_object_get(object, names[i])))
			return json_object_get(object, names[i]);
	return NULL;
}

static bugborn_status add_record(struct issue_list *list, struct record *record)
{
	json_t *issues = issues_in(record->fields);

	if (record->status == BUGBORN_OK && !issues)
		record->status = add_object(list, record->fields, &record->err);
	for (size_t i = 0; i < json_array_size(issues) && record->status == BUGBORN_OK; i++)
		record->status = add_object(list, json_array_get(issues, i), &record->err);
	g_clear_pointer(&record->fields, json_decref);
	return record->status;
}

static bool names_key(char **columns)
{
	for (; columns && *columns; columns++)
		for (struct span rest = span_of(KEY_COLUMNS); rest.len;)
			if (cell_spells(*columns, span_cut(&rest, ' ')))
				return true;
	return false;
}

static bool open_table(struct table_reader *table, struct span header)
{
	for (const char *delimiter = ",\t;|"; *delimiter; delimiter++) {
		*table =
			(struct table_reader){ *delimiter, table_split(header, *delimiter, false) };
		if (names_key(table->columns))
			return true;
		table_reader_release(table);
	}
	return false;
}

/* The next line that is neither blank nor a comment, which "#123" is not. */
static bool peek_entry(struct span *out, struct input *input)
{
	for (; input_peek_line(out, input, 0); input_take_line(input)) {
		*out = cell_trim(*out);
		if (out->len &&
		    (!cell_is_remark(*out) || (out->len > 1 && g_ascii_isdigit(out->at[1]))))
			return true;
	}
	return false;
}

/* A line is a key, and perhaps its date after a space, a comma or a semicolon. */
static struct span key_of_line(struct span line)
{
	size_t len = 0;

	while (len < line.len && !strchr(" \t,;", line.at[len]))
		len++;
	return (struct span){ line.at, len };
}

static bool next_line(struct record *out, struct input *input)
{
	struct span line;
	size_t len;

	if (!peek_entry(&line, input))
		return false;
	len = key_of_line(line).len;
	out->line = input->line;
	out->fields = json_pack("{s:o}", "key", json_stringn_nocheck(line.at, len));
	if (len++ < line.len)
		json_object_set_new(out->fields, "date",
				    json_stringn_nocheck(line.at + len, line.len - len));
	input_take_line(input);
	return true;
}

struct issue_reader {
	struct input *input;
	bool is_json;
	struct json_reader json;
	struct table_reader table;
};

/* Titles and notes may stand above the header, or above the first key of a list that has none. */
static void skip_preamble(struct issue_reader *reader)
{
	size_t offset = 0, start = SIZE_MAX;
	struct span line;

	for (size_t lines = 0;
	     lines < MAX_PREAMBLE && input_peek_line(&line, reader->input, offset); lines++) {
		bool is_header = open_table(&reader->table, line);

		if (start == SIZE_MAX && is_key(key_of_line(cell_trim(line))))
			start = offset;
		offset += line.len + 1;
		if (is_header && reader->table.columns[1]) {
			start = offset;
			break;
		}
		if (is_header && start == SIZE_MAX)
			start = offset;
		table_reader_release(&reader->table);
	}
	input_take(reader->input, start == SIZE_MAX ? 0 : start);
}

static void find_shape(struct issue_reader *reader)
{
	struct span first;

	reader->is_json = peek_entry(&first, reader->input) && json_reader_suits(first);
	if (!reader->is_json)
		skip_preamble(reader);
}

static bool next_record(struct record *out, struct issue_reader *reader)
{
	if (reader->is_json)
		return json_reader_next(out, &reader->json, reader->input);
	if (reader->table.columns)
		return table_reader_next(out, &reader->table, reader->input);
	return next_line(out, reader->input);
}

static bugborn_status read_list(struct issue_list *list, struct input *input, bugborn_error *err)
{
	struct issue_reader reader = { input, .json.allows_long = true };
	struct record record = { 0 };

	find_shape(&reader);
	while (next_record(&record, &reader) && add_record(list, &record) == BUGBORN_OK)
		continue;
	table_reader_release(&reader.table);
	if (input->status != BUGBORN_OK)
		return input_status(input, err);
	if (record.status != BUGBORN_OK) {
		error_set(err, "%s, line %zu: %s", input->name, record.line, record.err.message);
		error_hint(err, "%s", record.err.hint);
		return record.status;
	}
	if (!issue_list_count(list))
		return error_fail(err, BUGBORN_EINVALID, "there is no issue in '%s'", input->name);
	return BUGBORN_OK;
}

bugborn_status issue_list_read(struct issue_list **out, const char *path, bugborn_error *err)
{
	GRegexCompileFlags flags = G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_OPTIMIZE;
	struct issue_list *list = g_new0(struct issue_list, 1);
	struct input input;
	bugborn_status status = input_open(&input, path, err);

	list->issues = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, issue_free);
	list->projects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	list->project = g_regex_new(PROJECT_PATTERN, flags, 0, NULL);
	list->jira_date = g_regex_new(JIRA_DATE_PATTERN, flags, 0, NULL);
	list->keys = g_regex_new(KEY_PATTERN, flags, 0, NULL);
	list->numbers = g_regex_new(NUMBER_PATTERN, flags, 0, NULL);
	if (status == BUGBORN_OK)
		status = read_list(list, &input, err);
	input_release(&input);
	*out = status == BUGBORN_OK ? list : NULL;
	if (!*out)
		issue_list_free(list);
	return status;
}

/* Searching */

static void note_mention(issue_vec *out, struct issue_list *list, struct span mention)
{
	char *key = key_new(mention);
	struct issue *issue = g_hash_table_lookup(list->issues, key);

	g_free(key);
	vec_each (known, out)
		if (*known == issue)
			return;
	if (!issue)
		return;
	list->named += !issue->is_named;
	issue->is_named = true;
	vec_push(out, issue);
}

static void search_with(issue_vec *out, struct issue_list *list, const GRegex *pattern,
			const char *message)
{
	GMatchInfo *match;
	int start, end;

	for (g_regex_match(pattern, message, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL))
		if (g_match_info_fetch_pos(match, 1, &start, &end) &&
		    g_ascii_isdigit(message[end - 1]) && !is_foreign(list, message, end))
			note_mention(out, list, (struct span){ message + start, end - start });
	g_match_info_free(match);
}

void issue_list_search(issue_vec *out, struct issue_list *list, const char *message)
{
	search_with(out, list, list->keys, message);
	search_with(out, list, list->numbers, message);
}

size_t issue_list_count(const struct issue_list *list)
{
	return g_hash_table_size(list->issues);
}

size_t issue_list_count_named(const struct issue_list *list)
{
	return list->named;
}
