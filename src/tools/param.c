#include "tools/param.h"

#include "base/error.h"
#include "llm/schema.h"

enum {
	STRING_LENGTH = 200,
	LIST_LENGTH = 20,
};

json_t *param_schema(const struct param *param)
{
	switch (param->type) {
	case PARAM_NUMBER:
		return schema_integer();
	case PARAM_SWITCH:
		return schema_boolean();
	case PARAM_STRINGS:
		return schema_array(schema_string(STRING_LENGTH), LIST_LENGTH);
	default:
		return schema_string(STRING_LENGTH);
	}
}

static bugborn_status check(const json_t *value, const struct param *param, const json_t *empty,
			    bugborn_error *err)
{
	static const char *const kinds[] = {
		[PARAM_STRING] = "a string",
		[PARAM_NUMBER] = "a whole number from 0 to 1000000000",
		[PARAM_SWITCH] = "true or false",
		[PARAM_STRINGS] = "a list of strings",
	};

	if (!value || json_integer_value(value) < 0 || json_integer_value(value) > PARAM_MAX_NUMBER)
		return error_fail(err, BUGBORN_EINVALID, "'%s' must be %s", param->name,
				  kinds[param->type]);
	if (param->is_required && json_equal(value, empty))
		return error_fail(err, BUGBORN_EINVALID, "'%s' is required", param->name);
	return BUGBORN_OK;
}

static bugborn_status read_param(json_t *out, const struct param *param, const json_t *given,
				 bugborn_error *err)
{
	json_t *schema = param_schema(param), *empty = schema_empty_value(schema);
	json_t *value = schema_conform(schema, given && !json_is_null(given) ? given : empty);
	bugborn_status status = check(value, param, empty, err);

	json_object_set_new(out, param->name, value);
	json_decref(empty);
	json_decref(schema);
	return status;
}

bugborn_status params_read(json_t **out, const struct param *params, const json_t *given,
			   bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;
	const char *name;
	json_t *value;

	*out = json_object();
	for (; params->name && status == BUGBORN_OK; params++)
		status = read_param(*out, params, json_object_get(given, params->name), err);
	json_object_foreach ((json_t *)given, name, value)
		if (status == BUGBORN_OK && !json_object_get(*out, name))
			status = error_fail(err, BUGBORN_EINVALID, "there is no argument '%.100s'",
					    name);
	if (status != BUGBORN_OK)
		g_clear_pointer(out, json_decref);
	return status;
}
