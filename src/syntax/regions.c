#include "syntax/regions.h"

#include "diff/diff.h"
#include "syntax/tree.h"

/* The sum of a chunk's regions' heights. An outline's work grows with it. */
enum {
	MAX_COVERED_LINES = 1 << 24
};

/* A statement whose children are being visited. */
struct open_statement {
	size_t region;
	uint32_t end;
};

struct survey {
	struct tree *tree;
	const struct text *text;
	struct line_range chunk;
	VEC(struct region) regions;
	VEC(struct open_statement) open;
	uint32_t function_end; /* Of the outermost function so far. */
};

static uint32_t line_at(const struct survey *survey, uint32_t offset)
{
	uint32_t line =
		text_line_at(survey->text, survey->text->starts[survey->chunk.first] + offset);

	return MIN(line, survey->chunk.end - 1) - survey->chunk.first;
}

static void survey_add(struct survey *survey, enum region_kind kind, uint32_t start, uint32_t end,
		       struct span name)
{
	const char *source = survey->tree->source.at;

	while (end > start + 1 && g_ascii_isspace(source[end - 1]))
		end--;
	end = MAX(end, start + 1);
	vec_push(&survey->regions,
		 (struct region){ kind,
				  { line_at(survey, start), line_at(survey, end - 1) + 1 },
				  name.len ? name.at - source : start,
				  name.len });
}

static void survey_add_unnamed(struct survey *survey, enum region_kind kind, uint32_t start,
			       uint32_t end)
{
	survey_add(survey, kind, start, end, (struct span){ 0 });
}

/* A statement that holds a block, as a lambda or a table does, ends where the block begins. */
static void survey_block(struct survey *survey, TSNode node, TSNode parent)
{
	uint32_t start = ts_node_start_byte(node);
	bool is_indented = survey->tree->language->traits & TRAIT_INDENTED;
	struct line_range lines;

	survey_add_unnamed(survey, REGION_BLOCK, is_indented ? ts_node_start_byte(parent) : start,
			   ts_node_end_byte(node));
	lines = vec_last(&survey->regions)->lines;
	if (lines.end - lines.first == 1) {
		survey->regions.len--; /* It is part of its line, not around it. */
		return;
	}
	for (; survey->open.len; survey->open.len--) {
		const struct open_statement *open = vec_last(&survey->open);

		if (start < open->end)
			survey->regions.at[open->region].lines.end = line_at(survey, start) + 1;
	}
}

static void survey_definition(struct survey *survey, TSNode node, TSNode parent, enum role role)
{
	uint32_t start = ts_node_start_byte(node), end = ts_node_end_byte(node);
	bool is_function = role == ROLE_FUNCTION || role == ROLE_LAMBDA;
	struct span name;

	if (tree_head_at(survey->tree, start) || (!is_function && start < survey->function_end) ||
	    (role == ROLE_TYPE && ts_node_is_null(tree_body(survey->tree, node))))
		return;
	name = role == ROLE_LAMBDA ? tree_lambda_name(survey->tree, node, parent)
				   : tree_name(survey->tree, node);
	if (is_function)
		survey->function_end = MAX(survey->function_end, end);
	if (name.len || role == ROLE_FUNCTION || (role == ROLE_TYPE && !survey->open.len))
		survey_add(survey, is_function ? REGION_FUNCTION : REGION_DEFINITION, start, end,
			   name);
}

static void survey_node(struct survey *survey, TSNode node, TSNode parent)
{
	enum role role = tree_role(survey->tree, node);
	uint32_t start = ts_node_start_byte(node);

	if (role == ROLE_NONE || role == ROLE_COMMENT || role > ROLE_TRY)
		return;
	while (survey->open.len && vec_last(&survey->open)->end <= start)
		survey->open.len--;
	if (role == ROLE_BLOCK) {
		survey_block(survey, node, parent);
		return;
	}
	if (role <= ROLE_DECLARATION)
		survey_definition(survey, node, parent, role);
	if (role == ROLE_DO && !ts_node_is_null(node_field(node, "condition"))) {
		survey_add_unnamed(survey, REGION_STATEMENT,
				   ts_node_start_byte(node_field(node, "condition")),
				   ts_node_end_byte(node));
	} else if (role == ROLE_FUNCTION || role >= ROLE_IF) {
		survey_add_unnamed(survey, REGION_STATEMENT, start,
				   tree_head_end(survey->tree, node));
	} else if (role >= ROLE_MACRO) {
		vec_push(&survey->open,
			 (struct open_statement){ survey->regions.len, ts_node_end_byte(node) });
		survey_add_unnamed(survey, REGION_STATEMENT, start, ts_node_end_byte(node));
	}
}

/* Without recursion: a text may nest as deep as it likes. */
static void survey_tree(struct survey *survey)
{
	TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(survey->tree->parsed));
	node_vec parents = { 0 };

	vec_each (head, &survey->tree->heads) {
		survey_add(survey, REGION_FUNCTION, head->start, head->body_end,
			   (struct span){ survey->tree->source.at + head->name, head->name_len });
		survey_add_unnamed(survey, REGION_BLOCK, head->body, head->body_end);
	}
	vec_push(&parents, ts_tree_cursor_current_node(&cursor)); /* The root is its own. */
	while (parents.len) {
		TSNode node = ts_tree_cursor_current_node(&cursor);

		survey_node(survey, node, *vec_last(&parents));
		if (ts_tree_cursor_goto_first_child(&cursor)) {
			vec_push(&parents, node);
			continue;
		}
		while (!ts_tree_cursor_goto_next_sibling(&cursor) && --parents.len)
			ts_tree_cursor_goto_parent(&cursor);
	}
	vec_release(&parents);
	ts_tree_cursor_delete(&cursor);
}

static size_t covered_lines(const struct survey *survey)
{
	size_t lines = 0;

	for (size_t i = 0; i < survey->regions.len; i++)
		lines += range_len(survey->regions.at[i].lines);
	return lines;
}

GBytes *regions_parse(const struct text *text, struct line_range chunk,
		      const struct language *language)
{
	struct survey survey = { tree_parse(text_lines(text, chunk), language), text, chunk };
	struct regions *record;
	bool is_limited;
	size_t size;

	if (survey.tree)
		survey_tree(&survey);
	is_limited = !survey.tree || covered_lines(&survey) > MAX_COVERED_LINES;
	if (is_limited)
		survey.regions.len = 0;
	size = sizeof(*record) + survey.regions.len * sizeof(*record->at);
	record = g_malloc(size);
	*record = (struct regions){ REGIONS_VERSION, is_limited, survey.regions.len };
	for (size_t i = 0; i < survey.regions.len; i++)
		record->at[i] = survey.regions.at[i];
	vec_release(&survey.regions);
	vec_release(&survey.open);
	tree_free(survey.tree);
	return g_bytes_new_take(record, size);
}

static bool region_fits(const struct region *region, uint32_t lines, size_t size)
{
	return region->kind < REGION_KINDS && region->lines.first < region->lines.end &&
	       region->lines.end <= lines && region->name <= size &&
	       region->name_len <= size - region->name;
}

struct regions *regions_read(GBytes *record, const struct text *text, struct line_range chunk)
{
	size_t size = g_bytes_get_size(record);
	struct regions *regions;
	bool is_valid;

	if (size < sizeof(*regions))
		return NULL;
	regions = g_memdup2(g_bytes_get_data(record, NULL), size);
	is_valid = regions->version == REGIONS_VERSION &&
		   size == sizeof(*regions) + regions->count * sizeof(*regions->at);
	for (uint32_t i = 0; is_valid && i < regions->count; i++)
		is_valid = region_fits(&regions->at[i], chunk.end - chunk.first,
				       text_lines(text, chunk).len);
	if (!is_valid)
		g_clear_pointer(&regions, g_free);
	return regions;
}
