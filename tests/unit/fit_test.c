/* When training stops, and which weights it keeps. The validation scores are scripted. */
#include "unit.h"

#include "learn/fit.h"

enum {
	EPOCHS = 7
};

struct script {
	const double *scores;
	float weight;
	float after[EPOCHS]; /* The weight, after each epoch. */
	size_t epochs;
};

/* The weight is its own loss, so every epoch lowers it. */
static struct tensor *loss(struct tape *tape, void *context G_GNUC_UNUSED,
			   size_t example G_GNUC_UNUSED)
{
	return tape_weight(tape, (struct weight){ 0, 1, 1 });
}

static double validate(void *context)
{
	struct script *script = context;

	script->after[script->epochs] = script->weight;
	return script->scores[script->epochs++];
}

static void say_nothing(const char *line G_GNUC_UNUSED)
{
}

/* Epochs count from 1. */
static void assert_run(const double scores[EPOCHS], size_t last, size_t kept)
{
	struct script script = { scores };
	struct fit fit = {
		.name = "test",
		.weights = &script.weight,
		.count = 1,
		.end = 1,
		.examples = 1,
		.context = &script,
		.loss = loss,
		.validate = validate,
		.measure = "score",
		.epochs = EPOCHS,
		.tolerance = 0.05,
		.patience = 2,
		.rate = 1,
		.jobs = 1,
		.say = say_nothing,
	};
	struct blas *blas;

	assert_int_equal(blas_open(&blas, NULL), BUGBORN_OK);
	fit.blas = blas;
	assert_int_equal(fit_run(&fit, NULL), BUGBORN_OK);
	assert_int_equal(script.epochs, last);
	for (size_t epoch = 1; epoch <= last; epoch++)
		assert_int_equal(script.weight == script.after[epoch - 1], epoch == kept);
	g_free(blas);
}

TEST(it_stops_when_patience_runs_out_and_goes_back)
{
	assert_run((double[EPOCHS]){ 0.5, 0.8, 0.6, 0.7, 0.9, 0.9, 0.9 }, 4, 2);
}

TEST(one_bad_epoch_is_forgiven)
{
	assert_run((double[EPOCHS]){ 0.5, 0.1, 0.6, 0.1, 0.7, 0.1, 0.8 }, 7, 7);
}

TEST(small_losses_are_noise_until_they_add_up)
{
	assert_run((double[EPOCHS]){ 0.8, 0.78, 0.76, 0.74, 0.72, 0.9, 0.9 }, 5, 3);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(it_stops_when_patience_runs_out_and_goes_back),
		cmocka_unit_test(one_bad_epoch_is_forgiven),
		cmocka_unit_test(small_losses_are_noise_until_they_add_up),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
