#include "advisory/read/yaml_tree.h"

#include <yaml.h>

#include "base/error.h"

enum {
	MAX_DEPTH = 64,
	MAX_WEIGHT = 64 << 20, /* Aliases can make a small text stand for a vast tree. */
	VALUE_WEIGHT = 64
};

/* Reading */

struct yaml_reading {
	yaml_parser_t parser;
	yaml_event_t event;
	json_t *anchors; /* From a name to [its value, that value's weight]. */
	size_t weight;	 /* Roughly, the bytes of the tree so far. */
	const char *problem;
	size_t line;
};

static json_t *refuse(struct yaml_reading *reading, const char *problem)
{
	if (!reading->problem) {
		reading->problem = problem;
		reading->line = reading->event.start_mark.line;
	}
	return NULL;
}

/* After a problem there are no more events. */
static yaml_event_type_t next_event(struct yaml_reading *reading)
{
	yaml_parser_t *parser = &reading->parser;

	yaml_event_delete(&reading->event);
	if (!reading->problem && !yaml_parser_parse(parser, &reading->event)) {
		reading->problem = parser->problem ? parser->problem : "it cannot be read";
		reading->line = parser->problem_mark.line;
	}
	return reading->event.type;
}

static struct span scalar_of(const yaml_event_t *event)
{
	return (struct span){ (const char *)event->data.scalar.value, event->data.scalar.length };
}

static json_t *read_scalar(struct yaml_reading *reading, bool is_typed)
{
	struct span text = scalar_of(&reading->event);
	bool is_plain = reading->event.data.scalar.plain_implicit;
	json_t *value = NULL;

	reading->weight += text.len;
	if (is_plain && (!text.len || span_is_among(text, "null ~")))
		return json_null();
	if (is_plain && is_typed && span_is_among(text, "true false"))
		return json_boolean(text.len == strlen("true"));
	if (is_plain && is_typed)
		value = json_loadb(text.at, text.len, JSON_DECODE_ANY, NULL);
	if (!value)
		value = json_stringn(text.at, text.len);
	return value ? value : refuse(reading, "a string is not UTF-8");
}

static json_t *read_alias(struct yaml_reading *reading)
{
	const json_t *anchor =
		json_object_get(reading->anchors, (const char *)reading->event.data.alias.anchor);

	reading->weight += json_integer_value(json_array_get(anchor, 1));
	return anchor ? json_deep_copy(json_array_get(anchor, 0))
		      : refuse(reading, "an alias has no anchor");
}

static json_t *read_value(struct yaml_reading *reading, int depth, bool is_typed);

static json_t *read_sequence(struct yaml_reading *reading, int depth, bool is_typed)
{
	json_t *array = json_array();

	while (next_event(reading) != YAML_SEQUENCE_END_EVENT && !reading->problem)
		json_array_append_new(array, read_value(reading, depth + 1, is_typed));
	return array;
}

static json_t *read_mapping(struct yaml_reading *reading, int depth, bool is_typed)
{
	json_t *object = json_object();

	while (next_event(reading) == YAML_SCALAR_EVENT) {
		char *key = g_strdup(scalar_of(&reading->event).at);
		bool is_own = g_str_has_suffix(key, "_specific");

		reading->weight += strlen(key);
		if (json_object_get(object, key))
			refuse(reading, "a key is there twice");
		next_event(reading);
		json_object_set_new(object, key,
				    read_value(reading, depth + 1, is_typed || is_own));
		g_free(key);
	}
	if (reading->event.type != YAML_MAPPING_END_EVENT)
		refuse(reading, "a key is not a string");
	return object;
}

/* Read the value that the current event starts. After a problem it may be NULL, or partial. */
static json_t *read_value(struct yaml_reading *reading, int depth, bool is_typed)
{
	const yaml_event_t *event = &reading->event;
	size_t before = reading->weight;
	json_t *value;
	char *anchor;

	reading->weight += VALUE_WEIGHT;
	if (reading->problem || depth > MAX_DEPTH || reading->weight > MAX_WEIGHT)
		return refuse(reading, "it is too large or too deeply nested");
	switch (event->type) {
	case YAML_SEQUENCE_START_EVENT:
		anchor = g_strdup((const char *)event->data.sequence_start.anchor);
		value = read_sequence(reading, depth, is_typed);
		break;
	case YAML_MAPPING_START_EVENT:
		anchor = g_strdup((const char *)event->data.mapping_start.anchor);
		value = read_mapping(reading, depth, is_typed);
		break;
	case YAML_SCALAR_EVENT:
		anchor = g_strdup((const char *)event->data.scalar.anchor);
		value = read_scalar(reading, is_typed);
		break;
	default:
		return read_alias(reading);
	}
	if (anchor && value)
		json_object_set_new(
			reading->anchors, anchor,
			json_pack("[O, I]", value, (json_int_t)(reading->weight - before)));
	g_free(anchor);
	return value;
}

static json_t *read_stream(struct yaml_reading *reading)
{
	json_t *value;

	next_event(reading);
	if (next_event(reading) != YAML_DOCUMENT_START_EVENT)
		return refuse(reading, "it is empty");
	next_event(reading);
	value = read_value(reading, 0, false);
	next_event(reading);
	if (next_event(reading) != YAML_STREAM_END_EVENT)
		refuse(reading, "a second document starts there");
	return value;
}

bugborn_status yaml_tree_read(json_t **out, struct span text, bugborn_error *err)
{
	struct yaml_reading reading = { .anchors = json_object() };

	yaml_parser_initialize(&reading.parser);
	yaml_parser_set_input_string(&reading.parser, (const unsigned char *)text.at, text.len);
	*out = read_stream(&reading);
	yaml_event_delete(&reading.event);
	yaml_parser_delete(&reading.parser);
	json_decref(reading.anchors);
	if (!reading.problem)
		return BUGBORN_OK;
	g_clear_pointer(out, json_decref);
	return error_fail(err, BUGBORN_EINVALID, "cannot read line %zu as YAML: %s",
			  reading.line + 1, reading.problem);
}

/* Writing */

/* Would some reader take it for a number, a truth value or null, if it had no quotes? */
static bool needs_quotes(struct span text)
{
	const char *dot = memchr(text.at, '.', text.len);
	bool is_version = dot && strchr(dot + 1, '.');
	bool is_numeric = text.len &&
			  strspn(text.at, "0123456789abcdefABCDEFox+-._:") == text.len &&
			  !g_ascii_isalpha(text.at[0]);

	return !text.len || (is_numeric && !is_version && text.len < 32) ||
	       strspn(text.at, "0123456789e") == text.len ||
	       span_is_among(text, "null ~ true false yes no on off y n .inf -.inf .nan");
}

static void write_scalar(yaml_emitter_t *emitter, struct span text, yaml_scalar_style_t style)
{
	yaml_event_t event;

	if (yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text.at,
					 (int)text.len, true, true, style))
		yaml_emitter_emit(emitter, &event);
}

static void write_string(yaml_emitter_t *emitter, struct span text)
{
	write_scalar(emitter, text,
		     needs_quotes(text)		       ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
		     : memchr(text.at, '\n', text.len) ? YAML_LITERAL_SCALAR_STYLE
						       : YAML_ANY_SCALAR_STYLE);
}

static void write_literal(yaml_emitter_t *emitter, const json_t *value)
{
	char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));

	write_scalar(emitter, span_of(text), YAML_PLAIN_SCALAR_STYLE);
	free(text);
}

static void write_value(yaml_emitter_t *emitter, json_t *value)
{
	yaml_event_t event;
	const char *key;
	json_t *item;
	size_t i;

	if (json_is_object(value)) {
		yaml_mapping_start_event_initialize(&event, NULL, NULL, true,
						    YAML_ANY_MAPPING_STYLE);
		yaml_emitter_emit(emitter, &event);
		json_object_foreach (value, key, item) {
			write_string(emitter, span_of(key));
			write_value(emitter, item);
		}
		yaml_mapping_end_event_initialize(&event);
		yaml_emitter_emit(emitter, &event);
	} else if (json_is_array(value)) {
		yaml_sequence_start_event_initialize(&event, NULL, NULL, true,
						     YAML_ANY_SEQUENCE_STYLE);
		yaml_emitter_emit(emitter, &event);
		json_array_foreach (value, i, item)
			write_value(emitter, item);
		yaml_sequence_end_event_initialize(&event);
		yaml_emitter_emit(emitter, &event);
	} else if (json_is_string(value)) {
		write_string(emitter,
			     (struct span){ json_string_value(value), json_string_length(value) });
	} else {
		write_literal(emitter, value);
	}
}

static int append_bytes(void *out, unsigned char *bytes, size_t size)
{
	g_string_append_len(out, (const char *)bytes, (gssize)size);
	return true;
}

void yaml_tree_write(GString *out, const json_t *value)
{
	yaml_emitter_t emitter;
	yaml_event_t event;

	yaml_emitter_initialize(&emitter);
	yaml_emitter_set_output(&emitter, append_bytes, out);
	yaml_emitter_set_unicode(&emitter, true);
	yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING);
	yaml_emitter_emit(&emitter, &event);
	yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true);
	yaml_emitter_emit(&emitter, &event);
	write_value(&emitter, (json_t *)value);
	yaml_document_end_event_initialize(&event, true);
	yaml_emitter_emit(&emitter, &event);
	yaml_emitter_flush(&emitter);
	yaml_emitter_delete(&emitter);
}
