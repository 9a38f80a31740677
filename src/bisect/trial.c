#include "bisect/trial.h"

#include "base/error.h"
#include "base/query.h"
#include "bisect/flaky.h"
#include "diff/words.h"

static const char *const WAYS[CARRY_WAYS] = { "hunks", "functions", "files" };

/* No language reads this as a program. */
static const char SPOILED[] = "}) ]] \"'` this file is spoiled on purpose\n";

/* One run with some files, before it is recorded. */
struct attempt {
	bugborn_run_outcome outcome;
	const char *carried;
	struct failure *failure; /* NULL after a pass. */
};

static const struct oid *id_of(const struct trials *trials, commit_no commit)
{
	return &history_commit(trials->tester.repo->history, commit)->id;
}

static bugborn_status run_with(struct trials *trials, commit_no commit, const overlay *files,
			       bugborn_candidate at, bugborn_error *err)
{
	bugborn_error cause;
	bugborn_status status = scratch_check_out(&trials->scratch, id_of(trials, commit), files,
						  id_of(trials, trials->carrier.base), &cause);

	if (status == BUGBORN_OK)
		return tester_run(&trials->tester, at, err);
	error_set(err, "cannot check out %.12s: %s", oid_hex(id_of(trials, commit)).digits,
		  cause.message);
	error_hint(err, "it needs room in TMPDIR, and a clone that was made without --filter");
	return status;
}

static bugborn_run_outcome judge(const struct trials *trials, const struct failure *failure)
{
	const struct tester *tester = &trials->tester;

	if (tester->result.status == STATUS_SKIP)
		return BUGBORN_RUN_SKIPPED;
	if (tester->pattern ? tester_matches(tester)
			    : !trials->bug || failure_is_same(trials->bug, failure))
		return BUGBORN_RUN_SHOWED_BUG;
	return BUGBORN_RUN_FAILED_OTHERWISE;
}

/* `cargo` is NULL for a run without the fix's tests. The caller frees `out->failure`. */
static bugborn_status attempt(struct attempt *out, struct trials *trials, commit_no commit,
			      const struct cargo *cargo, bugborn_error *err)
{
	struct tester *tester = &trials->tester;
	bugborn_status status = run_with(trials, commit, cargo ? &cargo->files : &(overlay){ 0 },
					 tester_describe(tester, commit), err);

	*out = (struct attempt){ BUGBORN_RUN_PASSED,
				 cargo && cargo->files.len ? WAYS[cargo->way] : NULL };
	if (status == BUGBORN_OK && tester->result.status) {
		out->failure = failure_read(&tester->result, trials->passing);
		out->outcome = judge(trials, out->failure);
	}
	return status;
}

static void record(struct trials *trials, commit_no commit, const struct attempt *done)
{
	tester_record(&trials->tester, commit, done->outcome, done->carried,
		      done->failure ? failure_summary(done->failure) : NULL);
}

/* Checking the command */

static void hint_at_failure(const struct trials *trials, bugborn_error *err)
{
	const struct shell_result *result = &trials->tester.result;

	if (result->timed_out)
		error_hint(err, "allow it more time; each run starts from a clean checkout");
	else if (trials->carrier.inquiry->query->worktree)
		error_hint(
			err,
			"it runs in a clean copy of the tracked files, so it must build what it needs; "
			"a new test counts after 'git add --intent-to-add'");
	else
		error_hint(
			err,
			"it runs at the top of a clean checkout, so it must build what it needs, and "
			"name by its full path any file that git does not track");
}

static bugborn_status check_fix(struct trials *trials, bugborn_error *err)
{
	const struct carrier *carrier = &trials->carrier;
	struct tester *tester = &trials->tester;
	bugborn_candidate at = query_is_uncommitted(carrier->inquiry->query)
				       ? carrier->inquiry->answer->fixes.at[0]
				       : tester_describe(tester, carrier->base);
	bugborn_status status = run_with(trials, carrier->base, &carrier->changes, at, err);

	if (status != BUGBORN_OK)
		return status;
	tester_record(tester, NONE,
		      tester->result.status ? BUGBORN_RUN_FAILED_OTHERWISE : BUGBORN_RUN_PASSED,
		      NULL, NULL);
	trials->passing = g_strdup(tester->result.output->str);
	if (!tester->result.status)
		return BUGBORN_OK;
	error_set(err, "the command fails even with the fix: %s",
		  vec_last(&tester->log->runs)->detail);
	hint_at_failure(trials, err);
	return BUGBORN_EINVALID;
}

static bugborn_status refuse_parent(const struct trials *trials, bugborn_error *err)
{
	const bugborn_run *run = vec_last(&trials->tester.log->runs);

	if (run->outcome != BUGBORN_RUN_PASSED) {
		error_set(err, "before the fix, at %.12s, the command %s: %s", run->at.commit,
			  run->outcome == BUGBORN_RUN_SKIPPED ? "exits with 125"
							      : "fails without the pattern",
			  run->detail);
		error_hint(err, "it must show the bug there");
		return BUGBORN_EINVALID;
	}
	error_set(err, "the command passes without the fix too, at %.12s", run->at.commit);
	if (output_lacks_tests(trials->tester.result.output->str, ""))
		error_hint(
			err,
			"its output says that tests were skipped or not found; check their names and needs");
	else
		error_hint(
			err,
			"it may test an installed copy, or another folder than the one it starts in; %s",
			trials->carrier.files.len
				? "or it leaves out the fix's test, or needs --flaky"
				: "or the fix's test was not found: name its files with --carry");
	return BUGBORN_EINVALID;
}

static bugborn_status try_parent(struct trials *trials, bugborn_error *err)
{
	commit_no before = trials->carrier.before;
	struct cargo cargo = carrier_load(&trials->carrier, before, CARRY_HUNKS);
	int tries = trials->tester.test->flaky ? FLAKY_MAX_TRIES : 1;
	struct attempt done = { BUGBORN_RUN_PASSED };
	bugborn_status status = BUGBORN_OK;

	while (status == BUGBORN_OK && done.outcome == BUGBORN_RUN_PASSED && tries--)
		if ((status = attempt(&done, trials, before, &cargo, err)) == BUGBORN_OK)
			record(trials, before, &done);
	if (done.outcome == BUGBORN_RUN_SHOWED_BUG)
		trials->bug = g_steal_pointer(&done.failure);
	failure_free(done.failure);
	overlay_release(&cargo.files);
	return status;
}

static bool has_word(const struct text *text, struct span word)
{
	return memmem(text->data, text->size, word.at, word.len) != NULL;
}

static bool is_brought_by_fix(const struct inquiry *inquiry, struct span word)
{
	bool is_after = false, is_before = false;

	vec_each (file, &inquiry->files) {
		is_after |= file->role == PATH_CODE && has_word(file->edit.new.text, word);
		is_before |= file->role == PATH_CODE && has_word(file->edit.old.text, word);
	}
	return is_after && !is_before;
}

/* The test does not build, or calls what the fix adds. It would do so however sound the code was.
 */
static bool needs_fix(const struct trials *trials)
{
	struct span word, rest = span_of(failure_summary(trials->bug));

	while (failure_misses_name(trials->bug) && word_next(&word, &rest))
		if (!word_is_common(word) && is_brought_by_fix(trials->carrier.inquiry, word))
			return true;
	return trials->needs_carrying && output_tells_of_build(trials->tester.result.output->str);
}

static bugborn_status check_parent(struct trials *trials, bugborn_error *err)
{
	const struct tester *tester = &trials->tester;
	bugborn_status status = try_parent(trials, err);

	if (status == BUGBORN_OK && !tester->result.status && !list_has_any(tester->test->carry) &&
	    carrier_keep_to_plain_tests(&trials->carrier))
		status = try_parent(trials, err);
	if (status != BUGBORN_OK)
		return status;
	trials->needs_carrying =
		carrier_is_mentioned(&trials->carrier, tester->result.output->str) &&
		!carrier_is_mentioned(&trials->carrier, trials->passing);
	trials->needs_fix = trials->bug && !tester->pattern && needs_fix(trials);
	return trials->bug ? BUGBORN_OK : refuse_parent(trials, err);
}

bugborn_status trials_open(struct trials *out, struct inquiry *inquiry, const bugborn_test *test,
			   bugborn_error *err)
{
	bugborn_status status;

	*out = (struct trials){ 0 };
	status = tester_open(&out->tester, inquiry->repo, test, inquiry->query, err);
	if (status == BUGBORN_OK)
		status = carrier_open(&out->carrier, inquiry, test, err);
	if (status == BUGBORN_OK)
		status = scratch_open(&out->scratch, inquiry->repo->git, err);
	out->tester.place = (struct shell_place){ out->scratch.git.path, out->scratch.environment };
	if (status == BUGBORN_OK)
		status = check_fix(out, err);
	return status == BUGBORN_OK ? check_parent(out, err) : status;
}

void trials_release(struct trials *trials)
{
	vec_each (obstacle, &trials->obstacles)
		failure_free(*obstacle);
	vec_release(&trials->obstacles);
	failure_free(trials->bug);
	g_free(trials->passing);
	scratch_release(&trials->scratch);
	carrier_release(&trials->carrier);
	tester_release(&trials->tester);
}

/* Old commits */

/* A reproducer that shows the bug without the fix's tests is better off without them. */
static bugborn_status question_carrying(struct trials *trials, bugborn_error *err)
{
	struct attempt done;
	bugborn_status status;

	if (trials->needs_carrying || !trials->carrier.files.len)
		return BUGBORN_OK;
	status = attempt(&done, trials, trials->carrier.before, NULL, err);
	trials->needs_carrying = done.outcome != BUGBORN_RUN_SHOWED_BUG;
	if (status == BUGBORN_OK)
		tester_record(
			&trials->tester, NONE,
			trials->needs_carrying ? BUGBORN_RUN_SKIPPED : done.outcome, NULL,
			trials->needs_carrying
				? "without the fix's tests, the command does not show the bug"
				: "the command shows the bug without the fix's tests, so they are left out");
	if (!trials->needs_carrying)
		carrier_drop_all(&trials->carrier);
	failure_free(done.failure);
	return status;
}

/* A command that passes even with the file spoiled does not run it. */
static bugborn_status is_newcomer_run(bool *out, struct trials *trials, commit_no commit,
				      const struct cargo *cargo, bugborn_error *err)
{
	overlay files = { 0 };
	bugborn_status status;

	overlay_add(&files, cargo->newcomer, g_bytes_new_static(SPOILED, strlen(SPOILED)));
	vec_each (file, &cargo->files)
		overlay_add(&files, file->path, g_bytes_ref(file->content));
	status = run_with(trials, commit, &files, tester_describe(&trials->tester, commit), err);
	*out = trials->tester.result.status != 0;
	overlay_release(&files);
	return status;
}

/* Record a pass, or that it tells nothing. */
static bugborn_status record_pass(struct trials *trials, commit_no commit,
				  const struct cargo *cargo, const struct attempt *done,
				  bugborn_error *err)
{
	struct tester *tester = &trials->tester;
	const char *doubt = output_lacks_tests(tester->result.output->str, trials->passing)
				    ? "it passes, but says that tests were skipped or not found"
			    : cargo->left_behind
				    ? "it passes, but the fix's test could not be carried there"
				    : NULL;
	bool is_run = true, is_checked = !doubt && cargo->newcomer &&
					 !tester_count(tester, commit, BUGBORN_RUN_PASSED);
	bugborn_status status = BUGBORN_OK;

	tester_record(tester, is_checked ? NONE : commit,
		      doubt ? BUGBORN_RUN_SKIPPED : BUGBORN_RUN_PASSED, done->carried, doubt);
	if (!is_checked)
		return BUGBORN_OK;
	status = is_newcomer_run(&is_run, trials, commit, cargo, err);
	if (status != BUGBORN_OK)
		return status;
	*vec_last(&tester->commits) = commit;
	if (!is_run)
		vec_last(&tester->log->runs)->outcome = BUGBORN_RUN_SKIPPED;
	tester_record(
		tester, NONE, BUGBORN_RUN_SKIPPED, "spoiled",
		is_run ? "with the carried test spoiled it fails, so the test did run"
		       : "with the carried test spoiled it passes too, so the test did not run");
	return BUGBORN_OK;
}

static bool is_obstacle(const struct trials *trials, const struct failure *failure)
{
	vec_each (obstacle, &trials->obstacles)
		if (failure_is_same(*obstacle, failure))
			return true;
	return false;
}

/* Sets `*is_done` once the commit has an outcome that another way of carrying would not improve. */
static bugborn_status try_cargo(bool *is_done, struct trials *trials, commit_no commit,
				const struct cargo *cargo, bugborn_error *err)
{
	struct attempt done;
	bugborn_status status = attempt(&done, trials, commit, cargo, err);

	*is_done = done.outcome == BUGBORN_RUN_PASSED || done.outcome == BUGBORN_RUN_SHOWED_BUG ||
		   is_obstacle(trials, done.failure);
	if (status == BUGBORN_OK && done.outcome == BUGBORN_RUN_PASSED)
		return record_pass(trials, commit, cargo, &done, err);
	if (status == BUGBORN_OK)
		record(trials, commit, &done);
	if (!*is_done)
		vec_push(&trials->obstacles, g_steal_pointer(&done.failure));
	failure_free(done.failure);
	return status;
}

static bool has_outcome(const struct trials *trials, commit_no commit)
{
	return tester_count(&trials->tester, commit, BUGBORN_RUN_PASSED) ||
	       tester_count(&trials->tester, commit, BUGBORN_RUN_SHOWED_BUG);
}

static bugborn_status try_ways(struct trials *trials, commit_no commit, bugborn_error *err)
{
	size_t obstacles = trials->obstacles.len;
	bugborn_status status = BUGBORN_OK;
	uint64_t tried[CARRY_WAYS] = { 0 };
	bool is_done = false;

	for (int i = 0; i < CARRY_WAYS && status == BUGBORN_OK && !is_done; i++) {
		enum carry_way way = (trials->way + i) % CARRY_WAYS;
		struct cargo cargo = carrier_load(&trials->carrier, commit, way);

		tried[i] = cargo_hash(&cargo);
		if (!i || (tried[i] != tried[0] && tried[i] != tried[i - 1]))
			status = try_cargo(&is_done, trials, commit, &cargo, err);
		if (is_done && has_outcome(trials, commit))
			trials->way = way;
		overlay_release(&cargo.files);
	}
	while (has_outcome(trials, commit) && trials->obstacles.len > obstacles)
		failure_free(trials->obstacles.at[--trials->obstacles.len]);
	return status;
}

bugborn_status trials_run(struct trials *trials, commit_no commit, bugborn_error *err)
{
	size_t carried = trials->carrier.files.len;
	bugborn_status status = try_ways(trials, commit, err);

	if (status == BUGBORN_OK && !has_outcome(trials, commit))
		status = question_carrying(trials, err);
	return status == BUGBORN_OK && trials->carrier.files.len < carried
		       ? try_ways(trials, commit, err)
		       : status;
}
