/* Libraries that are slow to load and seldom needed are opened on first use. */
#ifndef BUGBORN_BASE_DYNAMIC_H
#define BUGBORN_BASE_DYNAMIC_H

#include <bugborn.h>

/* A table ends with a NULL name. */
struct dynamic_symbol {
	const char *name;
	size_t offset; /* Of its function pointer in the caller's struct. */
};

/* A member of such a struct, named and typed as the library's header declares the function. */
#define DYNAMIC_MEMBER(function) __typeof__(function) *function /* NOLINT: a declaration */

/* clang-format off */
#define DYNAMIC_SYMBOL(type, function) { #function, offsetof(type, function) }
/* clang-format on */

/*
 * Fill the function pointers of `out` from the first of the NULL-terminated `files` that loads. The
 * library then stays loaded. If none does, the hint is to install Debian's `package`.
 */
bugborn_status dynamic_load(void *out, const char *const *files,
			    const struct dynamic_symbol *symbols, const char *package,
			    bugborn_error *err);

#endif
