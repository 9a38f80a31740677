/* What every unit test includes. */
#ifndef BUGBORN_TESTS_UNIT_H
#define BUGBORN_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/span.h"

#define TEST(name) static void name(void **state G_GNUC_UNUSED)

void assert_span_equal(struct span span, const char *expected);
void assert_contains(const char *string, const char *part);

#endif
