#include "base/settings.h"

#include <string.h>

#include "base/error.h"

static const char *value_of(const char *given, const char *name)
{
	size_t len = strlen(name);

	if (strncmp(given, name, len) != 0 || (given[len] && given[len] != '='))
		return NULL;
	return given + len + (given[len] == '=');
}

const char *settings_get(const char *const *given, const char *name)
{
	const char *last = NULL;

	for (; given && *given; given++) {
		const char *value = value_of(*given, name);

		if (value)
			last = value;
	}
	return last;
}

bugborn_status settings_get_number(double *out, const char *const *given, const char *name,
				   double min, double max, bugborn_error *err)
{
	const char *value = settings_get(given, name);
	char *end;
	double number;

	if (!value)
		return BUGBORN_OK;
	number = g_ascii_strtod(value, &end);
	if (end == value || *end || !(number >= min && number <= max))
		return error_fail(err, BUGBORN_EINVALID,
				  "--%s takes a number from %.12g to %.12g, not '%s'", name, min,
				  max, value);
	*out = number;
	return BUGBORN_OK;
}

const struct setting *settings_lookup(const struct setting *table, const char *given)
{
	for (; table && table->name; table++)
		if (value_of(given, table->name))
			return table;
	return NULL;
}
