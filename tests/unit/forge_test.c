#include "unit.h"

#include "report/forge.h"

static void assert_forge(const char *remote, const char *expected)
{
	char *forge = forge_of_remote(remote);

	assert_string_equal(forge ? forge : "none", expected);
	g_free(forge);
}

TEST(remotes_become_web_addresses)
{
	assert_forge("git@example.org:o/r.git", "https://example.org/o/r/commit/");
	assert_forge("ssh://git@gitlab.example.org:22/o/g/r/",
		     "https://gitlab.example.org/o/g/r/-/commit/");
	assert_forge("git://git.kernel.org/pub/r.git",
		     "https://git.kernel.org/pub/r.git/commit/?id=");
}

TEST(secrets_and_scripts_stay_out)
{
	assert_forge("https://me:token@example.org:8443/r?key=1",
		     "https://example.org:8443/r/commit/");
	assert_forge("https://example.org/\"><x", "https://example.org/%22%3E%3Cx/commit/");
	assert_forge("javascript://example.org/%0aalert(1)", "none");
	assert_forge("/srv/r.git", "none");
	assert_forge("file:///srv/r.git", "none");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(remotes_become_web_addresses),
		cmocka_unit_test(secrets_and_scripts_stay_out),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
