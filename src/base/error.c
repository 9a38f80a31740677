#include "base/error.h"

void error_set(bugborn_error *err, const char *format, ...)
{
	va_list args;

	if (!err)
		return;
	va_start(args, format);
	g_vsnprintf(err->message, sizeof(err->message), format, args);
	va_end(args);
	err->hint[0] = '\0';
}

void error_hint(bugborn_error *err, const char *format, ...)
{
	va_list args;

	if (!err)
		return;
	va_start(args, format);
	g_vsnprintf(err->hint, sizeof(err->hint), format, args);
	va_end(args);
}
