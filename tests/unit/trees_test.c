#include "unit.h"

#include <math.h>

#include "learn/boost.h"
#include "learn/random.h"

enum {
	GROUPS = 400,
	ROWS = 4,
	WIDTH = 8,
	SIGNAL = 5
};

/* Column 1 below 0.5 gives 1; at or above it, or unknown, gives 3. */
static const float stump[][TREE_NODE_FLOATS] = {
	{ 1, 0.5F, 1, 2, 1, 2.5F },
	{ -1, 0, 0, 0, 0, 1 },
	{ -1, 0, 0, 0, 0, 3 },
};

TEST(stored_columns_are_mapped_and_effects_add_up)
{
	const float rows[][3] = { { 0, 9, 9 }, { 0.5F, 0, 0 }, { NAN, 0, 0 } };
	float scores[3] = { 0 }, effects[3] = { 0 };
	struct trees trees;

	assert_true(trees_unflatten(&trees, stump[0], 3 * TREE_NODE_FLOATS,
				    &(u32_vec){ (uint32_t[]){ 2, 0 }, 2 }));
	trees_score(scores, &trees, rows[0], 3, 3);
	assert_true(scores[0] == 1 && scores[1] == 3 && scores[2] == 3);
	trees_attribute(effects, &trees, rows[0]);
	assert_true(effects[0] == -1.5F && effects[1] == 0);
	trees_release(&trees);
}

TEST(a_loop_a_lost_child_and_an_unknown_column_are_refused)
{
	static const struct {
		int field;
		float value;
	} faults[] = { { 2, 0 }, { 3, 3 }, { 3, -1 }, { 0, 2 } };

	for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
		float values[3 * TREE_NODE_FLOATS];
		struct trees trees;

		memcpy(values, stump, sizeof(values));
		values[faults[i].field] = faults[i].value;
		assert_false(trees_unflatten(&trees, values, G_N_ELEMENTS(values),
					     &(u32_vec){ (uint32_t[]){ 0, 1 }, 2 }));
		trees_release(&trees);
	}
}

/* The right row is the one whose signal is unknown, which also checks where NaN is sent. */
TEST(boosting_finds_the_one_column_that_tells)
{
	static float rows[GROUPS][ROWS][WIDTH], targets[GROUPS][ROWS];
	struct boost_group groups[GROUPS];
	struct trees trees;
	uint64_t seed = 1;

	for (int g = 0; g < GROUPS; g++) {
		for (int i = 0; i < ROWS * WIDTH; i++)
			rows[g][i / WIDTH][i % WIDTH] = random_unit(&seed);
		rows[g][g % ROWS][SIGNAL] = NAN;
		targets[g][g % ROWS] = 1;
		groups[g] = (struct boost_group){ rows[g][0], targets[g], NULL, ROWS, 1 };
	}
	assert_int_equal(boost_grow(&trees, groups, GROUPS / 2,
				    &(struct boost_plan){ WIDTH, 40, 3, 1, 0.3 }, NULL),
			 BUGBORN_OK);
	for (int g = GROUPS / 2; g < GROUPS; g++) {
		float scores[ROWS] = { 0 };

		trees_score(scores, &trees, rows[g][0], ROWS, WIDTH);
		scores_to_probabilities(scores, ROWS, 1);
		assert_true(scores[g % ROWS] > 0.7F);
	}
	trees_release(&trees);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(stored_columns_are_mapped_and_effects_add_up),
		cmocka_unit_test(a_loop_a_lost_child_and_an_unknown_column_are_refused),
		cmocka_unit_test(boosting_finds_the_one_column_that_tells),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
