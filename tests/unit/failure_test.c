#include "unit.h"

#include "bisect/failure.h"

static struct failure *failure_of(const char *output, int status)
{
	struct shell_result result = { status, .output = g_string_new(output) };
	struct failure *failure = failure_read(&result, "building\n");

	shell_result_release(&result);
	return failure;
}

static bool are_same(const char *known, const char *other)
{
	struct failure *first = failure_of(known, 1), *second = failure_of(other, 1);
	bool is_same = failure_is_same(first, second);

	failure_free(second);
	failure_free(first);
	return is_same;
}

#define PYTHON(frames, end)                                                               \
	"FAIL: test_rows (tests.Checks)\nTraceback (most recent call last):\n" frames end \
	"\n\nRan 1 test in 0.004s\n\nFAILED (failures=1)\n"
#define FRAME(place, code) "  File \"" place "\n    " code "\n"
#define NOT_IMPORTED(end)                                                                                \
	"ImportError: Failed to import test module: checks\nTraceback (most recent call last):\n" FRAME( \
		"checks.py\", line 1, in <module>", "import shop") end "\n"

static void what_varies_does_not_count(void **state G_GNUC_UNUSED)
{
	static const char *const pairs[][2] = {
		{ PYTHON(FRAME("/a/shop.py\", line 3, in total", "raise Empty(rows)"),
			 "shop.Empty: []"),
		  PYTHON(FRAME("/b/cart.py\", line 9, in sum", "check(rows)"), "shop.Empty: []") },
		{ "--- FAIL: TestRows (0.01s)\n    shop_test.go:12: got 1, want 6\nFAIL shop 0.2s\n",
		  "--- FAIL: TestRows (0.00s)\n    all_test.go:340: got 1, want 6\nFAIL shop 1.1s\n" },
		{ "thread 'rows' panicked at src/lib.rs:4:5:\nattempt to subtract with overflow\n",
		  "thread 'rows' panicked at src/sum.rs:90:1:\nattempt to subtract with overflow\n" },
		{ "==12==ERROR: on address 0x60\nSUMMARY: AddressSanitizer: SEGV /a/ring.c:7 in sum\n",
		  "==98==ERROR: on address 0x71\nSUMMARY: AddressSanitizer: SEGV /b/ring.c:9 in sum\n" },
		{ "\033[31mTypeError: rows is null\033[0m\n    at total (a.js:1:2)\n",
		  "TypeError: rows is null\r\n    at sum (b.js:3:4)\r\n" },
		{ "building\nSegmentation fault\n",
		  "a.c:3:1: warning: unused\nSegmentation fault\n" },
		{ "", "building\n" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
		assert_true(are_same(pairs[i][0], pairs[i][1]));
}

static void another_cause_is_another_failure(void **state G_GNUC_UNUSED)
{
	static const char *const pairs[][2] = {
		{ PYTHON(FRAME("a.py\", line 3", "check()"), "AssertionError: 1 != 6"),
		  PYTHON(FRAME("a.py\", line 3", "check()"), "AssertionError: 0 != 6") },
		{ NOT_IMPORTED("NameError: name 'a' is not defined"),
		  NOT_IMPORTED("NameError: name 'b' is not defined") },
		{ "    shop_test.go:12: got 1, want 6\nFAIL shop\n",
		  "./shop_test.go:12:3: undefined: Total\nFAIL shop [build failed]\n" },
		{ "SUMMARY: AddressSanitizer: SEGV ring.c:7 in sum\n",
		  "SUMMARY: AddressSanitizer: SEGV ring.c:7 in drain\n" },
		{ "make: *** [check] Error 1\n",
		  "a.c:1:1: error: syntax\nmake: *** [check] Error 1\n" },
		{ "E   KeyError: 1\nE   ValueError: 2\n", "E   KeyError: 1\n" },
		{ "", "grep: shop.c: No such file or directory\n" },
		{ "total: 1\n", "total: 2\n" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
		assert_false(are_same(pairs[i][0], pairs[i][1]));
}

static void the_summary_is_the_cause(void **state G_GNUC_UNUSED)
{
	struct failure *failure = failure_of(NOT_IMPORTED("KeyError: '\xff'"), 1);

	assert_string_equal(failure_summary(failure), "KeyError: '\xef\xbf\xbd'");
	failure_free(failure);
	failure = failure_of("building\n", 3);
	assert_string_equal(failure_summary(failure), "exit status 3");
	failure_free(failure);
}

static void a_pass_without_tests_is_noticed(void **state G_GNUC_UNUSED)
{
	assert_true(output_lacks_tests("ok  shop 0.1s [no tests to run]\n", "ok  shop 0.1s\n"));
	assert_true(output_lacks_tests("running 0 tests\nrunning 0 tests\n",
				       "running 1 test\nrunning 0 tests\n"));
	assert_false(output_lacks_tests("10 passed, 0 skipped\n", "11 passed, 0 skipped\n"));
	assert_false(output_lacks_tests("OK (skipped=3)\n", "OK (skipped=2)\n"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(what_varies_does_not_count),
		cmocka_unit_test(another_cause_is_another_failure),
		cmocka_unit_test(the_summary_is_the_cause),
		cmocka_unit_test(a_pass_without_tests_is_noticed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
