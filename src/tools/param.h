/* A tool's parameters are declared once, for its schemas and for checking its arguments. */
#ifndef BUGBORN_TOOLS_PARAM_H
#define BUGBORN_TOOLS_PARAM_H

#include <bugborn.h>
#include <jansson.h>

enum param_type {
	PARAM_STRING,
	PARAM_NUMBER, /* Whole, from 0 to PARAM_MAX_NUMBER. */
	PARAM_SWITCH,
	PARAM_STRINGS,
};

enum {
	PARAM_MAX_NUMBER = 1000000000
};

/* A table ends with a NULL name. To leave one out is to give "", 0, false or []. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): tables list fields in this order. */
struct param {
	const char *name;
	enum param_type type;
	const char *help;
	bool is_required;
};

/* Its type, as a new schema of llm/schema.h. */
json_t *param_schema(const struct param *param);

/* `*out` is a new object with a well-typed member for each parameter. `given` may be NULL. */
bugborn_status params_read(json_t **out, const struct param *params, const json_t *given,
			   bugborn_error *err);

/* Members of such an object. */
static inline const char *argument_string(const json_t *arguments, const char *name)
{
	return json_string_value(json_object_get(arguments, name));
}

static inline uint32_t argument_number(const json_t *arguments, const char *name)
{
	return json_integer_value(json_object_get(arguments, name));
}

#endif
