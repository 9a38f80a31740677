#include "corpus/runner.h"

#include "base/error.h"
#include "base/span.h"
#include "git/git.h"

/* Cases that are read but not yet delivered. */
#define WINDOW 2048

/* How soon an interruption is noticed by a thread that waits. */
#define POLL_MICROSECONDS 100000

enum slot_state {
	SLOT_CLOSED,
	SLOT_OPENING,
	SLOT_OPEN,
};

/* A repository that is open, or that some case in the window needs. */
struct work_slot {
	char *path;
	bool discover;
	GQueue waiting; /* Its slots that no thread has taken, oldest first. */
	size_t users;
	size_t last_used;

	enum slot_state state;
	bugborn_repo *repo; /* If it failed to open, NULL, with the reason below. */
	bugborn_status status;
	bugborn_error err;
};

struct slot {
	struct job job;
	size_t number;
	bool done;
};

/* The mutex guards everything but `plan` and `stopped`. It is never held over a callback. */
struct runner {
	const struct run_plan *plan;
	GMutex mutex;
	GCond changed;

	GQueue window; /* Slots, oldest first. */
	size_t read;
	bool all_read, delivering;

	GHashTable *places; /* By path. */
	size_t open;

	size_t limit; /* The number of the first case that found its budget spent. */
	gint stopped;
	bugborn_status status;
	bugborn_error err;
};

static bool is_stopped(void *payload)
{
	struct runner *runner = payload;

	return g_atomic_int_get(&runner->stopped) ||
	       (runner->plan->interrupted && runner->plan->interrupted());
}

/* The first reason wins. */
static void stop(struct runner *runner, bugborn_status status, const bugborn_error *err)
{
	if (runner->status == BUGBORN_OK) {
		runner->status = status;
		runner->err = *err;
	}
	g_atomic_int_set(&runner->stopped, true);
}

static void wait_for_change(struct runner *runner)
{
	g_cond_wait_until(&runner->changed, &runner->mutex,
			  g_get_monotonic_time() + POLL_MICROSECONDS);
}

static void slot_free(struct slot *slot, const struct run_plan *plan)
{
	if (slot->job.result && plan->free_result)
		plan->free_result(slot->job.result);
	case_free(slot->job.bug);
	g_free(slot);
}

/* Places */

static void place_free(void *payload)
{
	struct work_slot *place = payload;

	if (!place)
		return;
	bugborn_repo_free(place->repo);
	g_queue_clear(&place->waiting);
	g_free(place->path);
	g_free(place);
}

static bool leaves_folder(const char *name)
{
	for (struct span rest = span_of(name); rest.len;)
		if (span_equal(span_cut(&rest, '/'), span_of("..")))
			return true;
	return g_path_is_absolute(name);
}

/* A bare clone is often called <repo>.git. */
static char *path_under(const char *dir, const char *name)
{
	char *path = g_build_filename(dir, name, NULL), *bare = g_strconcat(path, ".git", NULL);
	bool is_bare =
		!g_file_test(path, G_FILE_TEST_EXISTS) && g_file_test(bare, G_FILE_TEST_EXISTS);

	g_free(is_bare ? path : bare);
	return is_bare ? bare : path;
}

char *runner_locate(bool *discover, struct bug_case *bug, const struct run_plan *plan)
{
	const char *dir = plan->repos_dir ? plan->repos_dir : ".";
	bugborn_error err;

	*discover = plan->repo_path || !bug->repo;
	if (plan->repo_path || (!bug->repo && !plan->repos_dir))
		return g_strdup(plan->repo_path ? plan->repo_path : ".");
	if (bug->repo && !leaves_folder(bug->repo))
		return path_under(dir, bug->repo);
	if (bug->repo)
		error_set(&err, "the repository '%s' would lie outside '%s'", bug->repo, dir);
	else
		error_set(&err, "the case names no repository");
	error_hint(&err, "give its path below --repos as 'repo', or one for all cases with -C");
	case_reject(bug, BUGBORN_EINVALID, &err);
	return NULL;
}

void runner_vet(struct bug_case *bug, const struct run_plan *plan)
{
	bool discover;

	if (bug->status == BUGBORN_OK)
		g_free(runner_locate(&discover, bug, plan));
}

bugborn_status runner_check_places(const struct run_plan *plan, bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;
	struct git *git = NULL;

	if (plan->repos_dir && !g_file_test(plan->repos_dir, G_FILE_TEST_IS_DIR)) {
		error_set(err, "there is no folder '%s'", plan->repos_dir);
		error_hint(err, "--repos names the folder that holds the clones");
		return BUGBORN_ENOTFOUND;
	}
	if (plan->repo_path)
		status = git_open(&git, plan->repo_path, true, err);
	git_free(git);
	return status;
}

/* Takes over `path`. */
static struct work_slot *place_at(struct runner *runner, char *path, bool discover)
{
	struct work_slot *place = g_hash_table_lookup(runner->places, path);

	if (place) {
		g_free(path);
		return place;
	}
	place = g_new0(struct work_slot, 1);
	place->path = path;
	place->discover = discover;
	g_hash_table_insert(runner->places, path, place);
	return place;
}

/* The number of the place's next case, or SIZE_MAX. Cases after a spent budget are never run. */
static size_t next_case(const struct runner *runner, struct work_slot *place)
{
	const struct slot *next = g_queue_peek_head(&place->waiting);

	return next && next->number < runner->limit ? next->number : SIZE_MAX;
}

/* The open repository that has gone longest without a case, if no case needs it now. */
static struct work_slot *find_idle(const struct runner *runner)
{
	struct work_slot *idle = NULL, *place;
	GHashTableIter iter;

	g_hash_table_iter_init(&iter, runner->places);
	while (g_hash_table_iter_next(&iter, NULL, (void **)&place))
		if (place->state == SLOT_OPEN && !place->users &&
		    next_case(runner, place) == SIZE_MAX &&
		    (!idle || place->last_used < idle->last_used))
			idle = place;
	return idle;
}

/* Among the places in this state, the one whose next case is the oldest. */
static struct work_slot *find_needed(const struct runner *runner, enum slot_state state)
{
	struct work_slot *needed = NULL, *place;
	size_t oldest = SIZE_MAX;
	GHashTableIter iter;

	g_hash_table_iter_init(&iter, runner->places);
	while (g_hash_table_iter_next(&iter, NULL, (void **)&place)) {
		if (place->state == state && next_case(runner, place) < oldest) {
			oldest = next_case(runner, place);
			needed = place;
		}
	}
	return needed;
}

/* Each try_*() does one step, if it can, letting go of the mutex meanwhile. */

static bool try_close(struct runner *runner)
{
	/* While cases trickle in, the next may well be for the repository that has just served. */
	bool sees_ahead = runner->all_read || runner->window.length > WINDOW / 2;
	bool crowded = runner->open == runner->plan->max_open && find_needed(runner, SLOT_CLOSED);
	struct work_slot *idle = sees_ahead || crowded ? find_idle(runner) : NULL;

	if (!idle)
		return false;
	g_hash_table_steal(runner->places, idle->path);
	g_mutex_unlock(&runner->mutex);
	place_free(idle);
	g_mutex_lock(&runner->mutex);
	runner->open--;
	return true;
}

static bool try_open(struct runner *runner)
{
	bugborn_repo_options options = runner->plan->repo_options;
	struct work_slot *place = find_needed(runner, SLOT_CLOSED);

	if (!place || runner->open == runner->plan->max_open)
		return false;
	runner->open++;
	place->state = SLOT_OPENING;
	options.threads = runner->plan->jobs;
	options.no_discovery = !place->discover;
	g_mutex_unlock(&runner->mutex);
	place->status = bugborn_repo_open(&place->repo, place->path, &options, &place->err);
	g_mutex_lock(&runner->mutex);
	place->state = SLOT_OPEN;
	return true;
}

/* Jobs */

void job_note_gaps(struct job *job, const bugborn_answer *answer)
{
	const bugborn_warning *warning;

	for (size_t i = 0; answer && (warning = bugborn_answer_warning(answer, i)); i++)
		job->met_gap |= span_is_among(span_of(warning->code), "shallow missing-object");
}

static void work_on(struct job *job, const struct work_slot *place, struct runner *runner)
{
	if (!place->repo) {
		job->status = place->status;
		job->err = place->err;
		return;
	}
	job->repo = place->repo;
	job->query = case_query(job->bug);
	job->query.canceled = is_stopped;
	job->query.payload = runner;
	job->status = runner->plan->work(job, runner->plan->payload);
	job->repo = NULL;
}

static bool try_work(struct runner *runner)
{
	struct work_slot *place = find_needed(runner, SLOT_OPEN);
	struct slot *slot;

	if (!place)
		return false;
	slot = g_queue_pop_head(&place->waiting);
	place->users++;
	place->last_used = slot->number;
	g_mutex_unlock(&runner->mutex);
	work_on(&slot->job, place, runner);
	g_mutex_lock(&runner->mutex);
	place->users--;
	slot->done = true;
	if (place->repo && slot->job.status == BUGBORN_ELIMIT)
		runner->limit = MIN(runner->limit, slot->number);
	return true;
}

bugborn_status runner_deliver(const struct run_plan *plan, struct job *job, bugborn_error *err)
{
	bugborn_status status = plan->deliver(job, plan->payload, err);

	if (status == BUGBORN_OK && plan->watch)
		plan->watch(job, plan->watcher);
	return status;
}

static bool try_deliver(struct runner *runner)
{
	struct slot *slot = g_queue_peek_head(&runner->window);
	bugborn_error err = { 0 };
	bugborn_status status;

	if (runner->delivering || !slot || !slot->done)
		return false;
	if (slot->number == runner->limit) {
		stop(runner, slot->job.status, &slot->job.err);
		return true;
	}
	g_queue_pop_head(&runner->window);
	runner->delivering = true;
	g_mutex_unlock(&runner->mutex);
	status = runner_deliver(runner->plan, &slot->job, &err);
	slot_free(slot, runner->plan);
	g_mutex_lock(&runner->mutex);
	runner->delivering = false;
	if (status != BUGBORN_OK)
		stop(runner, status, &err);
	return true;
}

static void *serve(void *payload)
{
	struct runner *runner = payload;

	g_mutex_lock(&runner->mutex);
	/* A signal may have killed git under a job, so after one not even finished jobs count. */
	while (!is_stopped(runner) && (runner->window.length || !runner->all_read)) {
		if (try_deliver(runner) || try_work(runner) || try_close(runner) ||
		    try_open(runner))
			g_cond_broadcast(&runner->changed);
		else
			wait_for_change(runner);
	}
	g_mutex_unlock(&runner->mutex);
	return NULL;
}

static void admit(struct runner *runner, struct bug_case *bug)
{
	bool discover = false;
	char *path = bug->status == BUGBORN_OK ? runner_locate(&discover, bug, runner->plan) : NULL;
	struct slot *slot = g_new0(struct slot, 1);

	slot->job.bug = bug;
	slot->job.status = bug->status;
	slot->done = !path;
	if (!path)
		slot->job.err = *bug->err;

	g_mutex_lock(&runner->mutex);
	slot->number = runner->read++;
	if (path)
		g_queue_push_tail(&place_at(runner, path, discover)->waiting, slot);
	g_queue_push_tail(&runner->window, slot);
	g_cond_broadcast(&runner->changed);

	/* Refilling by halves gives each repository that is opened many cases to serve. */
	if (runner->window.length == WINDOW)
		while (runner->window.length > WINDOW / 2 + 1 && !is_stopped(runner))
			wait_for_change(runner);
	g_mutex_unlock(&runner->mutex);
}

/* Cases that were read before a failure to read are still answered. */
static bugborn_status feed(struct runner *runner, bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;
	struct bug_case *bug;

	while (!is_stopped(runner) &&
	       (status = runner->plan->next(&bug, runner->plan->payload, err)) == BUGBORN_OK && bug)
		admit(runner, bug);

	g_mutex_lock(&runner->mutex);
	runner->all_read = true;
	g_cond_broadcast(&runner->changed);
	g_mutex_unlock(&runner->mutex);
	return status;
}

bugborn_status runner_run(const struct run_plan *plan, bugborn_error *err)
{
	struct runner runner = { .plan = plan, .limit = SIZE_MAX };
	GThread **threads = g_new(GThread *, plan->jobs);
	bugborn_status status;

	g_mutex_init(&runner.mutex);
	g_cond_init(&runner.changed);
	runner.places = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, place_free);

	for (size_t i = 0; i < plan->jobs; i++)
		threads[i] = g_thread_new("case", serve, &runner);
	status = feed(&runner, err);
	for (size_t i = 0; i < plan->jobs; i++)
		g_thread_join(threads[i]);

	if (runner.status != BUGBORN_OK) {
		status = runner.status;
		*err = runner.err;
	} else if (is_stopped(&runner)) {
		status = error_fail(err, BUGBORN_ECANCELED, "interrupted");
	}

	g_hash_table_destroy(runner.places);
	while (runner.window.length)
		slot_free(g_queue_pop_head(&runner.window), plan);
	g_cond_clear(&runner.changed);
	g_mutex_clear(&runner.mutex);
	g_free(threads);
	return status;
}
