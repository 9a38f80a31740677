/* A method's own options: declared in a table, given as a list of "name=value" strings. */
#ifndef BUGBORN_BASE_SETTINGS_H
#define BUGBORN_BASE_SETTINGS_H

#include <bugborn.h>

/* A table ends with a NULL name. The command line offers each entry as --NAME. */
struct setting {
	const char *name;
	const char *value; /* What the help calls its value, such as "FILE"; NULL for a switch. */
	const char *help;
};

/* The last value given for `name`, "" for a switch, or NULL. `given` may be NULL. */
const char *settings_get(const char *const *given, const char *name);

/* Leaves `*out` alone if the setting is absent. */
bugborn_status settings_get_number(double *out, const char *const *given, const char *name,
				   double min, double max, bugborn_error *err);

/* The table's entry for a "name" or "name=value", or NULL. `table` may be NULL. */
const struct setting *settings_lookup(const struct setting *table, const char *given);

#endif
