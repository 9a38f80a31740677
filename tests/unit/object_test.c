#include "unit.h"

#include "git/delta.h"
#include "git/object.h"

#define BYTES(literal) ((struct span){ literal, sizeof(literal) - 1 })
#define ID "0123456789abcdef0123456789abcdef01234567"

TEST(a_commit_gives_its_parents_dates_and_message)
{
	struct commit commit;
	struct oid parent;
	char *message, *subject;

	assert_true(
		commit_parse(&commit, BYTES("tree " ID "\nparent " ID "\nparent " ID "\n"
					    "author A <a> b> 12 +0100\ncommitter C <c> 34 +0000\n"
					    "encoding ISO-8859-1\ngpgsig x\n \n y\n\n"
					    "caf\xe9\nau lait\n\nbody\n")));
	assert_true(commit_next_parent(&parent, &commit.parents));
	assert_true(commit_next_parent(&parent, &commit.parents));
	assert_string_equal(oid_hex(&parent).digits, ID);
	assert_false(commit_next_parent(&parent, &commit.parents));
	assert_int_equal(commit.authored, 12);
	assert_int_equal(commit.committed, 34);
	message = commit_message(&commit);
	subject = message_subject(message);
	assert_string_equal(subject, "caf\xc3\xa9 au lait");
	g_free(subject);
	g_free(message);

	assert_false(commit_parse(&commit, BYTES("")));
	assert_false(commit_parse(&commit, BYTES("tree " ID "\nparent nothing\n")));
}

TEST(a_folder_sorts_as_if_it_ended_with_a_slash)
{
	struct span tree = BYTES("100644 a.c\0"
				 "12345678901234567890"
				 "40000 a\0"
				 "12345678901234567890"
				 "100644 cut\0"
				 "123");
	struct tree_entry file = { 0 }, folder = { 0 };

	assert_true(tree_next(&file, &tree, OID_SHA1));
	assert_true(tree_next(&folder, &tree, OID_SHA1));
	assert_int_equal(folder.kind, ENTRY_TREE);
	assert_true(tree_entry_compare(&file, &folder) < 0);
	assert_false(tree_next(&file, &tree, OID_SHA1));
	assert_int_not_equal(tree.len, 0);
}

TEST(a_delta_stays_within_its_base_and_its_size)
{
	struct span base = BYTES("abcdef");
	GBytes *result = NULL;

	assert_int_equal(delta_apply(&result, base, BYTES("\6\5\x91\2\3\2xy"), 9), BUGBORN_OK);
	assert_span_equal(span_of_bytes(result), "cdexy");
	g_bytes_unref(result);

	assert_int_equal(delta_apply(&result, base, BYTES("\6\5\x91\2\3\2xy"), 4), BUGBORN_ELIMIT);
	assert_int_equal(delta_apply(&result, base, BYTES("\6\3\x91\4\3"), 9), BUGBORN_EMISSING);
	assert_int_equal(delta_apply(&result, base, BYTES("\6\2\x91\2\3"), 9), BUGBORN_EMISSING);
	assert_int_equal(delta_apply(&result, base, BYTES("\6\2\5xy"), 9), BUGBORN_EMISSING);
	assert_int_equal(delta_apply(&result, base, BYTES("\7\2\2xy"), 9), BUGBORN_EMISSING);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_commit_gives_its_parents_dates_and_message),
		cmocka_unit_test(a_folder_sorts_as_if_it_ended_with_a_slash),
		cmocka_unit_test(a_delta_stays_within_its_base_and_its_size),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
