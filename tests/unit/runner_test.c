#include "unit.h"

#include "base/error.h"
#include "corpus/runner.h"

#define REPOS 5
#define CASES 6000

struct trial {
	size_t read, delivered, spent_at;
	gint interrupt_at;

	GMutex mutex;
	size_t most_ahead, switches;
	const char *last_repo;
};

static const char *const names[REPOS] = { "a", "b", "c", "d", "e" };
static gint interrupted;

static void run_program(const char *const *argv)
{
	int status;

	assert_true(g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
				 NULL, &status, NULL));
	assert_int_equal(status, 0);
}

static int make_repos(void **state)
{
	*state = g_dir_make_tmp(NULL, NULL);
	for (size_t i = 0; i < REPOS; i++)
		run_program((const char *[]){ "git", "-C", *state, "init", "-q", "--bare", names[i],
					      NULL });
	return 0;
}

static int remove_repos(void **state)
{
	run_program((const char *[]){ "rm", "-rf", *state, NULL });
	g_free(*state);
	return 0;
}

static bugborn_status next(struct bug_case **out, void *payload, bugborn_error *err G_GNUC_UNUSED)
{
	struct trial *trial = payload;

	*out = trial->read < CASES ? case_new(1, trial->read) : NULL;
	if (*out)
		(*out)->repo = g_strdup(names[trial->read++ % REPOS]);
	g_mutex_lock(&trial->mutex);
	trial->most_ahead = MAX(trial->most_ahead, trial->read - trial->delivered);
	g_mutex_unlock(&trial->mutex);
	return BUGBORN_OK;
}

static bugborn_status work(struct job *job, void *payload)
{
	struct trial *trial = payload;
	const char *repo = names[job->bug->number % REPOS];

	g_mutex_lock(&trial->mutex);
	trial->switches += repo != trial->last_repo;
	trial->last_repo = repo;
	g_mutex_unlock(&trial->mutex);

	job->result = g_strdup(job->bug->id);
	if (trial->spent_at && job->bug->number >= trial->spent_at)
		return error_fail(&job->err, BUGBORN_ELIMIT, "spent");
	return job->bug->number % 7 ? BUGBORN_OK : BUGBORN_ENOTFOUND;
}

static bugborn_status deliver(struct job *job, void *payload, bugborn_error *err)
{
	struct trial *trial = payload;

	if (job->bug->number != trial->delivered || g_strcmp0(job->result, job->bug->id) != 0)
		return error_fail(err, BUGBORN_EIO, "out of order");
	g_mutex_lock(&trial->mutex);
	if (++trial->delivered == (size_t)trial->interrupt_at)
		g_atomic_int_set(&interrupted, true);
	g_mutex_unlock(&trial->mutex);
	return BUGBORN_OK;
}

static bool is_interrupted(void)
{
	return g_atomic_int_get(&interrupted);
}

static bugborn_status run_trial(struct trial *trial, const char *dir, size_t max_open)
{
	struct run_plan plan = { .repos_dir = dir,
				 .repo_options = { .no_cache = true },
				 .jobs = 4,
				 .max_open = max_open,
				 .next = next,
				 .work = work,
				 .deliver = deliver,
				 .free_result = g_free,
				 .interrupted = is_interrupted,
				 .payload = trial };
	bugborn_error err;

	g_atomic_int_set(&interrupted, false);
	return runner_run(&plan, &err);
}

static void interleaved_cases_come_back_in_order(void **state)
{
	struct trial trial = { 0 };

	assert_int_equal(run_trial(&trial, *state, 1), BUGBORN_OK);
	assert_int_equal(trial.delivered, CASES);
	assert_in_range(trial.most_ahead, 1, CASES / 2);
	assert_in_range(trial.switches, REPOS, CASES / 10);
}

static void a_spent_budget_stops_after_the_cases_before_it(void **state)
{
	for (size_t max_open = 1; max_open <= REPOS; max_open++) {
		struct trial trial = { .spent_at = 123 };

		assert_int_equal(run_trial(&trial, *state, max_open), BUGBORN_ELIMIT);
		assert_int_equal(trial.delivered, 123);
	}
}

static void an_interruption_delivers_no_more(void **state)
{
	struct trial trial = { .interrupt_at = 50 };

	assert_int_equal(run_trial(&trial, *state, 2), BUGBORN_ECANCELED);
	assert_int_equal(trial.delivered, 50);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(interleaved_cases_come_back_in_order),
		cmocka_unit_test(a_spent_budget_stops_after_the_cases_before_it),
		cmocka_unit_test(an_interruption_delivers_no_more),
	};

	return cmocka_run_group_tests(tests, make_repos, remove_repos);
}
