/* The parts of `affected` that read text: versions, notes, remotes and paths. */
#include "unit.h"

#include "change/notes.h"
#include "git/remote.h"
#include "release/version.h"

#define HASH "9d27f3a1c04e5b6a7d8e9f0a1b2c3d4e5f6a7b8c"

static void assert_ascending(const char *list)
{
	char **names = g_strsplit(list, " ", -1);

	for (char **early = names; *early; early++)
		for (char **late = early + 1; *late; late++)
			if (version_compare(*early, *late) >= 0 ||
			    version_compare(*late, *early) <= 0)
				fail_msg("%s is not before %s", *early, *late);
	g_strfreev(names);
}

TEST(versions_are_ordered)
{
	assert_ascending("v1.2 1.3 v1.9 v1.10 v1.10.1 v2.0-dev v2.0a1 v2.0-beta2 v2.0-beta10 "
			 "v2.0-pre1 v2.0-RC1 v2.0rc2 v2.0 v2.0-p1 v2.0.1 v2.1 v10 latest stable");
	assert_ascending("curl-7_9 curl-7_9_3-pre1 curl-7_9_3 curl-7_81_0 curl-8_0_0");
	assert_ascending("OpenSSL_1_0_2-beta3 OpenSSL_1_0_2 OpenSSL_1_0_2a-beta1 OpenSSL_1_0_2a "
			 "OpenSSL_1_0_2b OpenSSL_1_0_2k OpenSSL_1_0_2z OpenSSL_1_0_2za "
			 "OpenSSL_1_1_0-pre1 OpenSSL_1_1_0 openssl-3.0.0");
	assert_ascending("7.0.8-9 7.0.8-10 7.0.10-0");
	assert_ascending("REL9_6_BETA1 REL9_6_0 REL_10_0");
	assert_ascending("2023.09.30 2023.10.01 99999999999999999999998 99999999999999999999999");
	assert_ascending("1.1.1.1.1.1.1.1.1.1.1.1.1.1 1.1.1.1.1.1.1.1.1.1.1.1.1.2");
}

TEST(families_and_lines)
{
	assert_true(version_same_family("libxml2-2.9", "libxml2-3.0"));
	assert_false(version_same_line("libxml2-2.9", "libxml2-2.10"));
	assert_false(version_same_line("log4j-2.1", "log4j-2.2"));
	assert_true(version_same_family("net/v1.2", "net/1.3"));
	assert_false(version_same_family("net/v1.2", "text/v1.2"));
	assert_false(version_same_family("curl-8_4_0", "tiny-curl-8_4_0"));
	assert_false(version_same_family("openssl-3.0.8", "openssl-3.0.8-quic1"));
	assert_false(version_same_family("latest", "latest"));

	assert_true(version_same_line("v2.4-rc1", "v2.4.13"));
	assert_false(version_same_line("v2.4.13", "v2.5"));
	assert_true(version_same_line("OpenSSL_1_0_2", "OpenSSL_1_0_2k"));
	assert_false(version_same_line("OpenSSL_1_0_1u", "OpenSSL_1_0_2"));
	assert_false(version_same_line("v2.6.32.71", "v2.6.33"));
}

TEST(versions_are_spelled_with_dots)
{
	static const char *const pairs[][2] = {
		{ "v2.31.0", "2.31.0" },	{ "curl-7_81_0", "7.81.0" },
		{ "log4j-2.1-rc1", "2.1" },	{ "7.0.8-10", "7.0.8-10" },
		{ "2023.09.30", "2023.09.30" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
		char *spelled = version_spelled(pairs[i][0]);

		assert_string_equal(spelled, pairs[i][1]);
		g_free(spelled);
	}
	assert_null(version_spelled("v3"));
	assert_null(version_spelled("latest"));
}

/* `kinds` has a letter for each note: copies, reverts, or id. All must name HASH. */
static void assert_notes(const char *message, const char *kinds)
{
	note_vec notes = { 0 };
	struct oid id;

	oid_parse(&id, span_of(HASH));
	notes_parse(&notes, 0, span_of(message));
	assert_int_equal(notes.len, strlen(kinds));
	vec_each (note, &notes) {
		assert_int_equal("cri"[note->kind], *kinds++);
		assert_true(
			hash_prefixes_agree(hash_prefix_of_note(note), hash_prefix_of_oid(&id)));
		id.bytes[2] ^= 1;
		assert_false(
			hash_prefixes_agree(hash_prefix_of_note(note), hash_prefix_of_oid(&id)));
		id.bytes[2] ^= 1;
	}
	vec_release(&notes);
}

TEST(notes_are_read)
{
	assert_notes("a\n\n(cherry picked from commit " HASH ")\n", "c");
	assert_notes("a\n\nCherry-picked-from: 9d27f3a", "c");
	assert_notes("a\r\n\r\ncommit " HASH " upstream.\r\n", "c");
	assert_notes("a\n\n[ Upstream commit " HASH " ]\n\nChange-Id: I" HASH, "ci");
	assert_notes("a\n\nNo full stop\n(cherry picked from commit " HASH ")", "c");
	assert_notes("a\n\nBug: 12\ncommit " HASH " upstream\nno full stop", "c");
	assert_notes("a\n\n(backported from commit " HASH " linux-next)", "c");
	assert_notes("a\n\nThis reverts commit\n" HASH ", reversing", "r");
	assert_notes("a\n\nThis reverts commit " HASH " which is\ncommit " HASH " upstream.", "rr");
	assert_notes("a\n\nThis reverts commit " HASH ".\n(cherry picked from commit " HASH ")",
		     "rc");
}

TEST(mentions_are_no_notes)
{
	assert_notes("a\n\nFixes: " HASH, "");
	assert_notes("a\n\ncommit " HASH " broke it", "");
	assert_notes("a\n\nUpstream commit " HASH " broke it", "");
	assert_notes("a\n\nWe leave out the rest, which is\nupstream commit " HASH ".\n", "");
	assert_notes("a\n\nThis one was not\ncherry picked from commit " HASH ".\n", "");
	assert_notes("a\n\nUpstream commit " HASH "\nis too large.", "");
	assert_notes("a\n\nCommit " HASH " upstream is too large.", "");
	assert_notes("a\n\nThis partly reverts commit " HASH, "");
	assert_notes("a\n\nThis reverts commit 9d27f3", "");
	assert_notes("a\n\nThis reverts 9d27f3a1st", "");
	assert_notes("This reverts commit ", "");
}

TEST(remotes_lose_their_credentials)
{
	static const char *const public = "https://example.org/a/b.git";
	static const char *const same[] = {
		"https://example.org/a/b.git",
		"https://token@example.org/a/b.git",
		"HTTPS://user:secret@example.org/a/b.git",
		"https://me@mail.example:se/c@ret@example.org/a/b.git",
		"https://user:se#c?ret@example.org/a/b.git",
		"https://example.org/a/b.git?private_token=secret#secret",
		"https://example.org/a/b.git;jsessionid=secret",
		"git@example.org:a/b.git",
		"ssh://git:secret@example.org:2222/a/b.git",
	};
	static const char *const refused[] = {
		"",
		"/srv/a:b",
		"../b",
		"file:///srv/b",
		"ext::ssh -i secret",
		"https://example.org/b?user=me@secret",
		"https://user:secret",
		"https://",
	};
	char *url = remote_public_url("http://u:p@[::1]:8080/a b");

	assert_string_equal(url, "http://[::1]:8080/a%20b");
	g_free(url);
	for (size_t i = 0; i < G_N_ELEMENTS(same); i++) {
		url = remote_public_url(same[i]);
		assert_non_null(url);
		assert_string_equal(url, public);
		g_free(url);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
		assert_null(remote_public_url(refused[i]));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(versions_are_ordered),
		cmocka_unit_test(families_and_lines),
		cmocka_unit_test(versions_are_spelled_with_dots),
		cmocka_unit_test(notes_are_read),
		cmocka_unit_test(mentions_are_no_notes),
		cmocka_unit_test(remotes_lose_their_credentials),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
