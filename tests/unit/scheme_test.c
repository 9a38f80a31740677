/* The order of versions, by the examples of each specification. versions_test.py asks the tools. */
#include "unit.h"

#include "release/scheme.h"

/* Versions between "<" and "=", in rising order. Every pair is compared, both ways. */
static void expect_order(enum version_scheme scheme, const char *chain)
{
	char **words = g_strsplit(chain, " ", -1);
	guint count = g_strv_length(words);

	for (guint i = 0; i < count; i += 2) {
		int expected = 0;

		assert_true(scheme_reads(scheme, words[i]));
		for (guint j = i + 2; j < count; j += 2) {
			expected = strcmp(words[j - 1], "<") == 0 ? -1 : expected;
			if (scheme_compare(scheme, words[i], words[j]) != expected ||
			    scheme_compare(scheme, words[j], words[i]) != -expected)
				fail_msg("%s and %s are misordered", words[i], words[j]);
		}
	}
	g_strfreev(words);
}

static void expect_unread(enum version_scheme scheme, const char *versions)
{
	char **words = g_strsplit(versions, " ", -1);

	for (char **word = words; *word; word++)
		if (scheme_reads(scheme, *word))
			fail_msg("'%s' is read", *word);
	g_strfreev(words);
}

static void test_semver(void **state G_GNUC_UNUSED)
{
	expect_order(SCHEME_SEMVER,
		     "1.0.0-1 < 1.0.0-RC < 1.0.0-alpha < 1.0.0-alpha.0 < 1.0.0-alpha.beta < "
		     "1.0.0-beta.2 < 1.0.0-beta.11 < 1.0.0 = 1.0 = v1.0.0+incompatible < "
		     "1.0.1-0 < 1.0.1-0.20200101000000-abcdef123456 < 1.0.1-rc1 < 1.0.1 < 1.10.0 < "
		     "99999999999999999999999.0.0");
	expect_unread(SCHEME_SEMVER, " 1.1.0.1 1.1.1w 1.0.0- 1.0.0-a..b 1.0.0+ 1. x");
}

static void test_pep440(void **state G_GNUC_UNUSED)
{
	expect_order(
		SCHEME_PEP440,
		"1.dev0 < 1.0a1.dev1 < 1.0a1 = 1.0-ALPHA.1 < 1.0a1.post1 < 1.0b2 < 1.0c1 = "
		"1.0rc1 = 1.0preview1 < 1.0 = 1 < 1.0+abc < 1.0+5 < 1.0.post2.dev1 < 1.0-2 = 1.0.r2 < "
		"1.0.0.1 < 1.0.1 < 2020.1 < 1!0.1");
	expect_unread(SCHEME_PEP440, "1.1.1w 1.0-final 1.0+ 1!x 1.0.dev1.post1");
}

static void test_maven(void **state G_GNUC_UNUSED)
{
	expect_order(
		SCHEME_MAVEN,
		"1-a1 = 1-alpha-1 = 1.0.0.Alpha1 < 1-beta < 1-M1 < 1-rc1 = 1-CR1 < 1-SNAPSHOT < "
		"1 = 1.0.Final = 1-ga = 1.RELEASE < 1-sp1 < 1.0.jre11 < 1-preview1 < 1-1 < 1-2 < 1.0.1");
	expect_unread(SCHEME_MAVEN, "r1 1,2 [1.0]");
}

static void test_rubygems(void **state G_GNUC_UNUSED)
{
	expect_order(
		SCHEME_RUBYGEMS,
		"1.0.RC1 < 1.0.a = 1.a < 1.0.a9 < 1.0.a10 < 1.0.nightly1 < 1.0-1 = 1.0.pre.1 < "
		"1.0.rc1 < 1 = 1.0.0 < 1.0.0.1 < 1.1");
	expect_unread(SCHEME_RUBYGEMS, "1..0 1.0+a 1a v1 1.0.");
}

static void test_nuget(void **state G_GNUC_UNUSED)
{
	expect_order(SCHEME_NUGET,
		     "1.0.0-alpha = 1.0-ALPHA < 1.0.0-Beta < 1.0.0-rc.2 < 1.0.0-rc.10 < "
		     "1 = 1.00.0.0 = 1.0.0+build < 1.0.0.1 < 1.0.1");
	expect_unread(SCHEME_NUGET, "1.0.0.0.1 1.0a");
}

static void test_a_hash_or_an_endless_version_is_not_read(void **state G_GNUC_UNUSED)
{
	GString *endless = g_string_new("1.0.0-1");

	for (int i = 0; i < 200; i++)
		g_string_append(endless, ".1");
	for (enum version_scheme scheme = SCHEME_COMMON; scheme <= SCHEME_NUGET; scheme++) {
		assert_false(scheme_reads(scheme, "0ac4c4c4c4c4c4c4"));
		assert_true(scheme == SCHEME_COMMON || !scheme_reads(scheme, endless->str));
	}
	g_string_free(endless, TRUE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_semver),
		cmocka_unit_test(test_pep440),
		cmocka_unit_test(test_maven),
		cmocka_unit_test(test_rubygems),
		cmocka_unit_test(test_nuget),
		cmocka_unit_test(test_a_hash_or_an_endless_version_is_not_read),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
