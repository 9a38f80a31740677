/* Every operation's gradient, against finite differences. */
#include "unit.h"

#include <math.h>

#include "learn/layers.h"
#include "learn/loss.h"
#include "learn/ops.h"
#include "learn/random.h"

enum {
	ROWS = 5,
	COLS = 6,
	WEIGHTS = 200
};

static const bool truth[ROWS] = { false, true, false, true, false };

/* The operands of the operation under test are weights, so that they have gradients. */
static struct tensor *operand(struct tape *tape, size_t index, uint32_t rows, uint32_t cols)
{
	return tape_weight(tape, (struct weight){ index * 40, rows, cols });
}

/* One number to which each value of the operation's result matters differently. */
static double project(struct tape *tape, struct tensor *(*operation)(struct tape *))
{
	struct tensor *out;
	uint64_t random = 2;
	double sum = 0;

	tape_reset(tape);
	tape->random = 3;
	out = operation(tape);
	for (size_t i = 0; i < tensor_size(out); i++) {
		out->grad[i] = i ? random_unit(&random) - 0.5f : 1;
		sum += (double)out->grad[i] * out->value[i];
	}
	return sum;
}

static void assert_gradient(struct tensor *(*operation)(struct tape *))
{
	const float nudge = 0.004f;
	float weights[WEIGHTS], gradient[WEIGHTS] = { 0 }, largest = 0;
	uint64_t random = 1;
	struct blas *blas;
	struct tape tape;

	assert_int_equal(blas_open(&blas, NULL), BUGBORN_OK);
	for (size_t i = 0; i < WEIGHTS; i++)
		weights[i] = 2 * random_unit(&random) - 1;
	tape_init(&tape, weights, blas);
	project(&tape, operation);
	tape_backward(&tape, &(struct tensor){ .grad = &(float){ 0 } }); /* Already seeded. */
	tape_collect(gradient, &tape);
	for (size_t i = 0; i < WEIGHTS; i++) {
		float weight = weights[i];
		double above, below;

		weights[i] = weight + nudge;
		above = project(&tape, operation);
		weights[i] = weight - nudge;
		below = project(&tape, operation);
		weights[i] = weight;
		assert_float_equal(gradient[i], (above - below) / (2 * nudge),
				   0.002 * (1 + fabsf(gradient[i])));
		largest = MAX(largest, fabsf(gradient[i]));
	}
	assert_true(largest > 0.05);
	tape_release(&tape);
	g_free(blas);
}

#define GRADIENT_TEST(name, ...)                                  \
	static struct tensor *name##_operation(struct tape *tape) \
	{                                                         \
		return __VA_ARGS__;                               \
	}                                                         \
	TEST(name)                                                \
	{                                                         \
		assert_gradient(name##_operation);                \
	}

#define MATRIX(index) operand(tape, index, ROWS, COLS)
#define SCORES operand(tape, 0, ROWS, 1)

static const uint16_t words[] = { 1, 3, 3, 0 };
static const struct bag bags[] = { { words, 3 }, { words, 0 }, { words + 2, 2 } };
static const uint32_t picked[] = { 4, 0, 4 };
static const struct link edges[] = {
	{ 0, 1, 1, 0 }, { 2, 0, 3, 1 }, { 1, 1, 1, 1 },
	{ 4, 1, 2, 2 }, { 3, 0, 0, 0 }, { 0, 3, 3, 2 },
};

GRADIENT_TEST(embed, op_embed(tape, (struct weight){ 0, ROWS, COLS }, bags, 3))
GRADIENT_TEST(linear, op_linear(tape, MATRIX(0), operand(tape, 1, COLS, 3), operand(tape, 2, 1, 3)))
GRADIENT_TEST(add, op_add(tape, MATRIX(0), op_add(tape, MATRIX(0), MATRIX(1))))
GRADIENT_TEST(gelu, op_gelu(tape, MATRIX(0)))
GRADIENT_TEST(normalize, op_normalize(tape, MATRIX(0), operand(tape, 1, 2, COLS)))
GRADIENT_TEST(gather, op_gather(tape, MATRIX(0), picked, 3))
GRADIENT_TEST(dropout, op_dropout(tape, MATRIX(0), 0.3f))
GRADIENT_TEST(attend, op_attend(tape, (struct links){ edges, 6, 4 }, MATRIX(0), MATRIX(1),
				MATRIX(2), operand(tape, 3, 3, 2)))
GRADIENT_TEST(ranknet, loss_ranknet(tape, SCORES, truth, 100))
GRADIENT_TEST(sampled_ranknet, loss_ranknet(tape, SCORES, truth, 4))
GRADIENT_TEST(focal, loss_focal(tape, SCORES, truth, (struct focal){ 0.5f, 0.05f, 2.5f }))
GRADIENT_TEST(margin, loss_margin(tape, SCORES, truth, 0.5f))

TEST(plain_loops_agree_with_openblas)
{
	float a[7 * 5], b[5 * 9], plain[7 * 9] = { 0 }, fast[7 * 9] = { 0 };
	uint64_t random = 1;
	struct blas *blas;

	assert_int_equal(blas_open(&blas, NULL), BUGBORN_OK);
	for (size_t i = 0; i < G_N_ELEMENTS(b); i++)
		a[i % G_N_ELEMENTS(a)] = b[i] = random_unit(&random);
	matrix_add_product(plain, (struct factor){ a, 7, 5 }, (struct factor){ b, 5, 9 }, NULL);
	matrix_add_product(fast, (struct factor){ a, 7, 5 }, (struct factor){ b, 5, 9 }, blas);
	for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
		assert_float_equal(plain[i], fast[i], 1e-5);
	g_free(blas);
}

TEST(openblas_starts_no_threads)
{
	struct blas *blas;
	GDir *threads;

	assert_int_equal(blas_open(&blas, NULL), BUGBORN_OK);
	threads = g_dir_open("/proc/self/task", 0, NULL);
	assert_non_null(g_dir_read_name(threads));
	assert_null(g_dir_read_name(threads));
	g_dir_close(threads);
	g_free(blas);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(embed),
		cmocka_unit_test(linear),
		cmocka_unit_test(add),
		cmocka_unit_test(gelu),
		cmocka_unit_test(normalize),
		cmocka_unit_test(gather),
		cmocka_unit_test(dropout),
		cmocka_unit_test(attend),
		cmocka_unit_test(ranknet),
		cmocka_unit_test(sampled_ranknet),
		cmocka_unit_test(focal),
		cmocka_unit_test(margin),
		cmocka_unit_test(plain_loops_agree_with_openblas),
		cmocka_unit_test(openblas_starts_no_threads),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
