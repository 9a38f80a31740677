#include "advisory/read/field.h"

#include "base/error.h"

static void append_path(GString *out, const struct record_field *field)
{
	if (!field->parent)
		return;
	append_path(out, field->parent);
	if (field->key)
		g_string_append_printf(out, "%s%s", out->len ? "." : "", field->key);
	else
		g_string_append_printf(out, "[%zu]", field->index);
}

void field_refuse(const struct record_field *field, const char *format, ...)
{
	struct field_walk *walk = field->walk;
	GString *message;
	va_list args;

	if (walk->status != BUGBORN_OK)
		return;
	message = g_string_new("");
	append_path(message, field);
	g_string_append(message, "' ");
	va_start(args, format);
	g_string_append_vprintf(message, format, args);
	va_end(args);
	walk->status = error_fail(walk->err, BUGBORN_EINVALID, "'%s", message->str);
	g_string_free(message, TRUE);
}

static struct record_field checked(struct record_field field, json_type type)
{
	static const char *const names[] = {
		[JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list",  [JSON_STRING] = "a string",
		[JSON_INTEGER] = "a number", [JSON_REAL] = "a number", [JSON_TRUE] = "true",
		[JSON_FALSE] = "false",	     [JSON_NULL] = "null",
	};

	if (!field.value || json_typeof(field.value) == type)
		return field;
	if (!field.key || !json_is_null(field.value))
		field_refuse(&field, "is %s, not %s", names[json_typeof(field.value)], names[type]);
	field.value = NULL;
	return field;
}

struct record_field field_get(const struct record_field *object, const char *key, json_type type)
{
	return checked((struct record_field){ json_object_get(object->value, key), object->walk,
					      object, key },
		       type);
}

struct record_field field_item(const struct record_field *list, size_t index, json_type type)
{
	return checked((struct record_field){ json_array_get(list->value, index), list->walk, list,
					      NULL, index },
		       type);
}

const char *field_string(const struct record_field *field)
{
	const char *string = json_string_value(field->value);

	return string ? g_string_chunk_insert_const(field->walk->strings, string) : NULL;
}

const char *field_text(const struct record_field *object, const char *key)
{
	struct record_field field = field_get(object, key, JSON_STRING);

	return field_string(&field);
}
