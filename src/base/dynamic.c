#include "base/dynamic.h"

#include <dlfcn.h>
#include <string.h>

#include "base/error.h"

bugborn_status dynamic_load(void *out, const char *const *files,
			    const struct dynamic_symbol *symbols, const char *package,
			    bugborn_error *err)
{
	void *library = NULL;

	for (const char *const *file = files; *file && !library; file++)
		library = dlopen(*file, RTLD_NOW | RTLD_LOCAL);
	if (!library) {
		error_set(err, "cannot load %s", dlerror());
		error_hint(err, "install it; on Debian the package is %s", package);
		return BUGBORN_ENOTFOUND;
	}
	for (; symbols->name; symbols++) {
		void *function = dlsym(library, symbols->name);

		if (!function)
			return error_fail(err, BUGBORN_ENOTFOUND, "%s lacks %s", files[0],
					  symbols->name);
		memcpy((char *)out + symbols->offset, &function, sizeof(function));
	}
	return BUGBORN_OK;
}
