#include "unit.h"

void assert_span_equal(struct span span, const char *expected)
{
	if (!span_equal(span, span_of(expected)))
		fail_msg("'%.*s' is not '%s'", SPAN_ARGS(span), expected);
}

void assert_contains(const char *string, const char *part)
{
	if (!strstr(string, part))
		fail_msg("'%s' does not contain '%s'", string, part);
}
