#include "unit.h"

#include "message/intent.h"

TEST(a_fix_is_one_with_or_without_the_word)
{
	static const char *const subjects[] = {
		"Fix the parsing of empty lines",
		"[Fix #123] Add a missing lock, to avoid a crash",
		"perf: fix the sample's period",
		"merge: fix a leak",
		"ring: avoid a NULL dereference on error",
		"ring: prevent an integer overflow",
		"fix: keep the last slot",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++)
		if (!message_sounds_like_fix(subjects[i]))
			fail_msg("%s", subjects[i]);
}

TEST(other_commits_use_the_same_words)
{
	static const char *const subjects[] = {
		"",
		"ring: fix a typo",
		"Fix some typos in the parser (#12)",
		"Fix linting for the new flake8",
		"ring: add a prefix\n\nto fix later",
		"ring: rename the slots",
		"fix(ring): typo",
		"chore: fix the version of node",
		"feat(ring)!: report a crash",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++)
		if (message_sounds_like_fix(subjects[i]))
			fail_msg("%s", subjects[i]);
}

TEST(the_model_sees_no_label)
{
	const char *bare = "ring: stop at the end\n\nIt went on.\n";
	const char *tagged = "ring: stop at the end\n\nIt went on.\n\n"
			     "Fixes: 9d27f3a1c04e (\"ring: fix a crash\")\n"
			     "Cc: stable@example.org\nPick-to: 6.5\n";

	assert_true(intent_of(bare, NULL, NULL) == intent_of(tagged, NULL, NULL));
	assert_true(message_asks_backport(tagged));
	assert_false(message_asks_backport("ring: sort\n\nCc: list@example.org\nPick-to: none\n"));
}

TEST(the_worst_harm_counts)
{
	assert_int_equal(message_harm("ring: add a slot"), HARM_UNKNOWN);
	assert_int_equal(message_harm("ring: fix a use-after-free"), HARM_CRASH);
	assert_int_equal(message_harm("ring: fix a crash\n\nCVE-2099-1234"), HARM_VULNERABILITY);
}

/* Cue 1 marks the true examples. One group labels nine in ten of them, and the other three. */
TEST(unlabelled_examples_may_be_true)
{
	linear_examples examples = { 0 };
	struct linear_model model;

	for (uint32_t i = 0; i < 400; i++) {
		uint32_t is_true = i % 2, group = i / 200;
		struct linear_example example = { .group = group, .source = i };

		example.is_labelled = is_true && i / 2 % 10 < (group ? 3 : 9);
		vec_push(&example.cues, (struct cue){ is_true, 3 });
		vec_push(&example.cues, (struct cue){ 10 + i, 1 });
		vec_push(&examples, example);
	}
	linear_fit(&model, &examples, &(struct linear_plan){ 2, 2, 1 });
	assert_int_equal(model.keys.len, 2);
	assert_true(probability_of_score(linear_score(&model, &examples.at[0].cues)) < 0.05);
	assert_true(probability_of_score(linear_score(&model, &examples.at[1].cues)) > 0.85);
	linear_release(&model);
	linear_examples_release(&examples);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_fix_is_one_with_or_without_the_word),
		cmocka_unit_test(other_commits_use_the_same_words),
		cmocka_unit_test(the_model_sees_no_label),
		cmocka_unit_test(the_worst_harm_counts),
		cmocka_unit_test(unlabelled_examples_may_be_true),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
