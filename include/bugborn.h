/*
 * bugborn: given the commit that fixed a bug, name the commit that introduced it.
 *
 *     bugborn_repo_open()      a repository, and the cache that serves all its fixes
 *     bugborn_method_open()    a way of choosing, with its model
 *     bugborn_find()           one bug's answer
 *     bugborn_answer_*()       read it
 *     bugborn_suspect()        the same from a crash, before there is a fix
 *     bugborn_bisect()         the commit to test next, to make sure of it
 *     bugborn_prove()          make sure of a fix's answer, with the fix's own test
 *     bugborn_why()            the commits that made a line or a function what it is
 *     bugborn_affected_*()     the releases and branches that carry the bug
 *     bugborn_backports_*()    the upstream fixes that a branch needs
 *
 * Start each struct of options from its _INIT macro, so that fields which are added later get
 * their defaults. The soname changes with each minor version.
 *
 * Repositories and methods may be shared between threads. The library never prints, and aborts only
 * when memory runs out. Only bugborn_bisect_run() writes into a repository. Free functions accept
 * NULL. Strings taken from a repository are its raw bytes: escape them before they reach a terminal
 * or a page.
 */
#ifndef BUGBORN_H
#define BUGBORN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BUGBORN_VERSION "0.2.0"

#if defined(__GNUC__)
#define BUGBORN_API __attribute__((visibility("default")))
#else
#define BUGBORN_API
#endif

/* Errors */

typedef enum bugborn_status {
	BUGBORN_OK = 0,
	BUGBORN_EINVALID = -1,	/* An argument or a file is malformed. */
	BUGBORN_ENOTFOUND = -2, /* No such repository, revision, method or file. */
	BUGBORN_EMISSING = -3,	/* The repository lacks an object, or holds it damaged. */
	BUGBORN_ELIMIT = -4,	/* A stated limit or budget was reached. */
	BUGBORN_EIO = -5,	/* The system, a child process or a server failed. */
	BUGBORN_ECANCELED = -6, /* The query's callback asked to stop. */
} bugborn_status;

/** Filled on failure. Every function accepts NULL in its place. */
typedef struct bugborn_error {
	char message[512]; /* What failed. */
	char hint[256];	   /* What to do about it; may be empty. */
} bugborn_error;

/* Repositories */

typedef struct bugborn_repo bugborn_repo;

typedef struct bugborn_repo_options {
	const char *cache_dir; /* NULL means $XDG_CACHE_HOME/bugborn. */
	bool no_cache;	       /* Neither read nor write a cache on disk. */
	bool no_discovery;     /* The path must be the repository itself, not a folder inside. */

	/* How history is indexed. Any thread that asks may call the callbacks. */
	size_t threads; /* 0 means one for each processor. */
	/* Called during a long build, which may yet find more commits. At its end both are 0. */
	void (*progress)(size_t indexed, size_t found, void *payload);
	/* Called once if a long build cannot be saved, so that the next run will repeat it. */
	void (*cannot_save)(const bugborn_error *why, void *payload);
	void *payload;
} bugborn_repo_options;

/* clang-format off */
#define BUGBORN_REPO_OPTIONS_INIT { 0 }
/* clang-format on */

/**
 * Open the repository, bare or not, that holds `path`. `opts` may be NULL.
 *
 * The caller frees `*out` with bugborn_repo_free(), which also saves what was learned to the
 * cache. Returns BUGBORN_ENOTFOUND if there is no repository.
 */
BUGBORN_API bugborn_status bugborn_repo_open(bugborn_repo **out, const char *path,
					     const bugborn_repo_options *opts, bugborn_error *err);
BUGBORN_API void bugborn_repo_free(bugborn_repo *repo);

/**
 * Index and save the history of `revisions` now, rather than at the first question that needs it.
 * The list ends with NULL. If it is NULL or empty, it stands for HEAD and every branch and tag.
 *
 * Returns BUGBORN_ENOTFOUND if a revision names no commit, and BUGBORN_EIO if the cache cannot be
 * written.
 */
BUGBORN_API bugborn_status bugborn_repo_index(bugborn_repo *repo, const char *const *revisions,
					      bugborn_error *err);

/* Methods */

typedef struct bugborn_method bugborn_method;

/**
 * Prepare the method called `name`, or the default one for NULL.
 *
 * `settings` is NULL or a NULL-terminated list of "name=value" strings, named like the method's
 * command-line options: { "model=team.model", NULL }. A switch is its bare name. A setting that
 * the method does not know is BUGBORN_EINVALID.
 *
 * The caller frees `*out` with bugborn_method_free(). One method serves any number of repositories.
 */
BUGBORN_API bugborn_status bugborn_method_open(bugborn_method **out, const char *name,
					       const char *const *settings, bugborn_error *err);
BUGBORN_API void bugborn_method_free(bugborn_method *method);

/** The methods, the default first; NULL past the last. The strings are static. */
BUGBORN_API const char *bugborn_method_name(size_t index);
BUGBORN_API const char *bugborn_method_summary(size_t index);

/* Asking */

/** One bug. Lists are NULL or NULL-terminated, and hold revisions as git spells them. */
typedef struct bugborn_query {
	/* The fix is at most one of these three, or `worktree`; with none it is HEAD. */
	const char *const *fixes; /* Parts or copies of one fix: revisions, URLs or ranges A..B. */
	bool staged;		  /* The index, against HEAD. */
	const char *patch;	  /* A diff, mail or series that applies to HEAD... */
	size_t patch_size;	  /* ...and its length in bytes. */
	const char *message;	  /* The message of a fix that is not yet committed. */

	bool vulnerability;	    /* Rank as security teams label. */
	const char *const *exclude; /* Commits that must not be named. */
	int64_t before; /* If not 0, name only commits authored before this Unix time. */
	size_t top;	/* Candidates to keep; 0 means all. */

	/* Polled during long work, from the calling thread. Return true to stop. */
	bool (*canceled)(void *payload);
	void *payload;

	const char *const *good;  /* The bug is absent there, so no ancestor of theirs is named. */
	const char *const *paths; /* Read only the files of the fix that match these pathspecs. */
	bool worktree;		  /* The fix is every change to tracked files, against HEAD. */
	double min_probability;	  /* Withhold a verdict that is less likely than this. */
	const char *report;	  /* The text of the bug's report or advisory. */

	/* For a crash that has no fix yet: see bugborn_suspect(). */
	const char *bad; /* A commit that has the bug. */
	const char *const
		*at; /* Where it shows: PATH, PATH:LINE, PATH:LINE-LINE, PATH:NAME or NAME. */
} bugborn_query;

/* clang-format off */
#define BUGBORN_QUERY_INIT { .top = 5 }
/* clang-format on */

typedef struct bugborn_answer bugborn_answer;

/**
 * Rank the commits that may have introduced the bug. Naming no commit is not a failure: the
 * answer's warnings then say why. The answer depends only on the fix and its ancestors.
 *
 * The caller frees `*out` with bugborn_answer_free(); it may outlive `repo` and `method`. On
 * failure `*out` is NULL. Returns BUGBORN_ENOTFOUND if a revision names no commit.
 */
BUGBORN_API bugborn_status bugborn_find(bugborn_answer **out, bugborn_repo *repo,
					bugborn_method *method, const bugborn_query *query,
					bugborn_error *err);
BUGBORN_API void bugborn_answer_free(bugborn_answer *answer);

/*
 * Reading an answer
 *
 * Each getter lends the item at an index from 0, or returns NULL past the last. Items live as long
 * as the answer. Later releases may append fields to them.
 */

typedef struct bugborn_candidate {
	const char *commit; /* The full hash. */
	const char *subject;
	int64_t time;	    /* When it was authored, as Unix time. */
	double probability; /* Negative unless the method is calibrated. */
} bugborn_candidate;

typedef struct bugborn_evidence {
	const char *kind; /* Such as "wrote-removed-line". */
	const char *path; /* As of the fix's parent; NULL if no file is concerned. */
	unsigned line;	  /* From 1; 0 if no line is concerned. */
	const char *text; /* The reason in plain words. */
	unsigned lines;	  /* How many lines, from `line` on; 0 if none is concerned. */
} bugborn_evidence;

/** A commit that the fix's own message names as the cause. The ranking is made without it. */
typedef struct bugborn_declared_cause {
	const char *commit; /* The full hash. */
	const char *subject;
	int64_t time;	 /* When it was authored, as Unix time. */
	const char *how; /* Such as "fixes", "reverts" or "ticket". */
	size_t rank;	 /* Among the candidates, from 1; 0 if it is none of them. */
	bool agrees;	 /* The verdict has it. A merge stands for the commits that it brought. */
} bugborn_declared_cause;

typedef struct bugborn_warning {
	const char *code; /* Such as "shallow" or "nothing-to-trace". */
	const char *message;
	const char *hint; /* What to do about it; may be NULL. */
} bugborn_warning;

/** The commits of the fix. `commit` is NULL for one that is not yet committed. */
BUGBORN_API const bugborn_candidate *bugborn_answer_fix(const bugborn_answer *answer, size_t index);
/** The method's verdict. It is the head of the ranking, and is never cut at `top`. */
BUGBORN_API const bugborn_candidate *bugborn_answer_inducing(const bugborn_answer *answer,
							     size_t index);
/** The ranking, best first. */
BUGBORN_API const bugborn_candidate *bugborn_answer_candidate(const bugborn_answer *answer,
							      size_t index);
BUGBORN_API const bugborn_evidence *bugborn_candidate_evidence(const bugborn_candidate *candidate,
							       size_t index);
BUGBORN_API const bugborn_declared_cause *bugborn_answer_declared(const bugborn_answer *answer,
								  size_t index);
BUGBORN_API const bugborn_warning *bugborn_answer_warning(const bugborn_answer *answer,
							  size_t index);

/** Everything in the answer, as one line of JSON. The caller frees it with free(). */
BUGBORN_API char *bugborn_answer_json(const bugborn_answer *answer);

/* Before there is a fix */

/**
 * Rank the commits that may have caused a crash, from the query's `report`, its `at`, or both. The
 * report is text with a stack trace, a sanitizer's output or a compiler's error in it. `bad` is
 * HEAD if it is NULL, and is itself a candidate. The query must name no fix.
 *
 * The methods "suspect" and "agent" can do this; "auto" leaves it to the first. In all else it is
 * like bugborn_find(). Returns BUGBORN_ENOTFOUND if one of `at` is not in the bad commit.
 */
BUGBORN_API bugborn_status bugborn_suspect(bugborn_answer **out, bugborn_repo *repo,
					   bugborn_method *method, const bugborn_query *query,
					   bugborn_error *err);

/** A frame of the report, as it was found in the bad commit. */
typedef struct bugborn_frame {
	const char *function; /* NULL if it lies in none. */
	const char *path;
	unsigned line;
	bool exact;    /* The report gave the line. Else it is a call, or the function's heading. */
	bool doubtful; /* The report doubts the frame, or it may lie in another file. */
} bugborn_frame;

/** The frames that the ranking used, the innermost first; NULL past the last. */
BUGBORN_API const bugborn_frame *bugborn_answer_frame(const bugborn_answer *answer, size_t index);

typedef struct bugborn_bisect_options {
	const char
		*earliest_bad;	 /* NULL, or an ancestor of the query's `bad` that failed a test. */
	const char *const *skip; /* Commits that cannot be tested; NULL or NULL-terminated. */
} bugborn_bisect_options;

/* clang-format off */
#define BUGBORN_BISECT_OPTIONS_INIT { 0 }
/* clang-format on */

/**
 * Choose the commit whose test halves the probability that bugborn_suspect() gives. The caller
 * tests it, adds the outcome to the query's `good` or to `opts`, and asks again. A query without
 * `bad` also takes the marks of a running `git bisect`, if any. `opts` may be NULL.
 *
 * The answer's candidates are those that are left. It has a verdict only once tests have proved it.
 */
BUGBORN_API bugborn_status bugborn_bisect(bugborn_answer **out, bugborn_repo *repo,
					  bugborn_method *method, const bugborn_query *query,
					  const bugborn_bisect_options *opts, bugborn_error *err);

typedef struct bugborn_bisect_step {
	/* NULL if nothing is left to test. Its probability is that the test fails, or negative. */
	const bugborn_candidate *next;
	size_t remaining; /* Commits that may still be the culprit. */
	double tests;	  /* How many more to expect, roughly. */
} bugborn_bisect_step;

/** NULL unless the answer is from a bisection or a proof. */
BUGBORN_API const bugborn_bisect_step *bugborn_answer_bisect_step(const bugborn_answer *answer);

/* Running a test */

typedef enum bugborn_run_outcome {
	BUGBORN_RUN_SKIPPED, /* The run tells nothing, as when the command exits with 125. */
	BUGBORN_RUN_PASSED,
	BUGBORN_RUN_SHOWED_BUG,
	BUGBORN_RUN_FAILED_OTHERWISE,
} bugborn_run_outcome;

/** One run of a test's command. */
typedef struct bugborn_run {
	bugborn_candidate at; /* Its `commit` is NULL for a fix that is not yet committed. */
	bugborn_run_outcome outcome;
	/*
	 * How the fix's tests were put there: "hunks", "functions" or "files"; "spoiled" to see
	 * whether the command reads them; NULL if they were not.
	 */
	const char *carried;
	const char
		*detail; /* The line of output that tells the failure best, or why it is skipped. */
} bugborn_run;

typedef struct bugborn_test {
	const char *command;	/* For the shell. It exits with 0 if the bug is absent. */
	const char *fails_with; /* NULL, or a Perl-style pattern that only the bug's output has. */
	const char *const
		*carry; /* Pathspecs of the fix's files that are its tests, if not the usual. */
	bool flaky;	/* It may pass although the bug is there. */
	double timeout; /* Seconds for each run; 0 means no limit. */

	/* Each may be NULL. They are called from the calling thread. */
	void (*starting)(const bugborn_candidate *at, size_t remaining, void *payload);
	void (*output)(const char *bytes, size_t size, void *payload);
	void (*finished)(const bugborn_run *run, void *payload);
	void *payload;
} bugborn_test;

/* clang-format off */
#define BUGBORN_TEST_INIT { 0 }
/* clang-format on */

/**
 * Find the commit at which the fix's test starts to fail, trying the ranking's candidates first.
 * The command runs in a temporary checkout, to which the fix's changes to tests are carried back.
 *
 * The answer is like that of bugborn_find(). Where old commits cannot be tested it has a verdict,
 * but no culprit. Returns BUGBORN_EINVALID unless the command passes at the fix and fails before
 * it.
 */
BUGBORN_API bugborn_status bugborn_prove(bugborn_answer **out, bugborn_repo *repo,
					 bugborn_method *method, const bugborn_query *query,
					 const bugborn_test *test, bugborn_error *err);

/**
 * Start a `git bisect` or go on with one, and test what bugborn_bisect() chooses until nothing is
 * left to test. This checks out commits in the repository's own work tree, and leaves the bisection
 * running. A query with neither `report` nor `at` starts from the output at the bad commit.
 */
BUGBORN_API bugborn_status bugborn_bisect_run(bugborn_answer **out, bugborn_repo *repo,
					      bugborn_method *method, const bugborn_query *query,
					      const bugborn_bisect_options *opts,
					      const bugborn_test *test, bugborn_error *err);

/** The commit that tests have proved to bring the bug, or NULL. */
BUGBORN_API const bugborn_candidate *bugborn_answer_culprit(const bugborn_answer *answer);

/** The runs that led to the answer, in order; NULL past the last. */
BUGBORN_API const bugborn_run *bugborn_answer_run(const bugborn_answer *answer, size_t index);

/* Why code is as it is */

typedef struct bugborn_why_options {
	const char *rev; /* The revision to look back from; NULL means HEAD. */
	bool is_text;	 /* The subject is a text, even if it looks like a place. */
	size_t top;	 /* Steps to keep, the newest; 0 means all. */

	bool (*canceled)(void *payload); /* As in a query. */
	void *payload;
} bugborn_why_options;

/* clang-format off */
#define BUGBORN_WHY_OPTIONS_INIT { 0 }
/* clang-format on */

/** One commit in a story. */
typedef struct bugborn_step {
	bugborn_candidate commit; /* It has no probability. */
	const char *release;	  /* The first tag that has it; NULL if none does. */
	const char *action;	  /* Such as "wrote", "changed", "added" or "removed". */
	const char *path;	  /* Where its first change is... */
	unsigned line;		  /* ...from 1. */

	/* The lines that it removed and added, trimmed, each with a line feed. */
	const char *removed, *added;
} bugborn_step;

typedef struct bugborn_story bugborn_story;

/**
 * List the commits that changed `subject`, newest first. It is PATH:LINE, PATH:LINE-LINE or
 * PATH:FUNCTION; or a text, which is sought in every diff. A commit that only moved the code or
 * changed its layout is no step. `opts` may be NULL.
 *
 * The caller frees `*out` with bugborn_story_free(); it may outlive `repo`. Returns
 * BUGBORN_ENOTFOUND if the revision has no such place. A text that is never found has no steps.
 */
BUGBORN_API bugborn_status bugborn_why(bugborn_story **out, bugborn_repo *repo, const char *subject,
				       const bugborn_why_options *opts, bugborn_error *err);
BUGBORN_API void bugborn_story_free(bugborn_story *story);

/** These return NULL past the last. What they return lasts as long as the story. */
BUGBORN_API const bugborn_step *bugborn_story_step(const bugborn_story *story, size_t index);
BUGBORN_API const bugborn_warning *bugborn_story_warning(const bugborn_story *story, size_t index);

/* Affected releases */

/** Lists are NULL or NULL-terminated. */
typedef struct bugborn_affected_options {
	const char *const *introduced; /* The introducing commits, if they are known. */
	const char *const *tags;       /* Shell patterns: judge only tags that match one. */

	double risk; /* Also clear what is at most this likely to have the bug. Negative: off. */
	const char *const *trees; /* Folders to judge by their content. */
	const char *base;    /* The release that those were made from, whose history they share. */
	const char *package; /* In a monorepo, whose tags count. NULL: the one that is fixed. */
	bool no_fix;	     /* The bug is not fixed yet. This needs `introduced`. */
} bugborn_affected_options;

/* clang-format off */
#define BUGBORN_AFFECTED_OPTIONS_INIT { .risk = -1 }
/* clang-format on */

typedef struct bugborn_affected bugborn_affected;

/**
 * Judge every tag and branch, counting backports and reverts of both the bug and its fix. Unlike an
 * answer, the result depends on the refs as they are now. `opts` may be NULL.
 *
 * A ref is cleared only if its files show the fix, or if the caller vouches for where the bug
 * began: by `introduced`, by the query's `good`, or by `risk`. The method's ranking clears nothing.
 *
 * `method` names the introducing commits. If `opts` does, it is not used and may be NULL. Where
 * none can be named, every ref without the fix is possibly affected, and the warnings say why.
 *
 * The caller frees `*out` with bugborn_affected_free(); it may outlive `repo` and `method`. It
 * fails as bugborn_find() does.
 */
BUGBORN_API bugborn_status bugborn_affected_find(bugborn_affected **out, bugborn_repo *repo,
						 bugborn_method *method, const bugborn_query *query,
						 const bugborn_affected_options *opts,
						 bugborn_error *err);

/**
 * The same, with the origin that bugborn_prove() finds. A culprit counts as `introduced` does,
 * which `opts` must leave empty. Without a culprit, only the commits where the test passed are
 * vouched for, with their ancestors.
 */
BUGBORN_API bugborn_status bugborn_affected_prove(bugborn_affected **out, bugborn_repo *repo,
						  bugborn_method *method,
						  const bugborn_query *query,
						  const bugborn_affected_options *opts,
						  const bugborn_test *test, bugborn_error *err);
BUGBORN_API void bugborn_affected_free(bugborn_affected *affected);

/** From the best to the worst. Only the first means that a release is safe to use. */
typedef enum bugborn_outcome {
	BUGBORN_CLEARED,
	BUGBORN_POSSIBLY_AFFECTED, /* Nothing proves it safe. */
	BUGBORN_AFFECTED,	   /* By the best estimate. */
} bugborn_outcome;

/** The verdict on a tag, a branch or a folder. */
typedef struct bugborn_verdict {
	const char *name;   /* Such as "v1.2", "main" or "origin/main"; a folder's path. */
	const char *commit; /* The full hash; NULL for a folder. */
	bool affected;	    /* The outcome is BUGBORN_AFFECTED. False does not mean cleared. */
	bool doubtful;	    /* The outcome is BUGBORN_POSSIBLY_AFFECTED. */
	const char *reason; /* Such as "has-bug", "lacks-bug", "fixed" or "fix-reverted". */
	const char *text;   /* The reason in plain words, with the commit that decides it. */

	bugborn_outcome outcome;
	double probability; /* That it has the bug. Negative if nothing gives one. */
	bool fixed;	    /* It has the fix, or a revert of the bug. */
	const char *cause;  /* The hash of the commit that decides it, or NULL. */
	const char *how;    /* How that commit was recognised, such as "note"; or NULL. */
} bugborn_verdict;

/** Tags that follow one another in one line of releases. */
typedef struct bugborn_range {
	const bugborn_verdict *first, *last;
	const bugborn_verdict *fixed; /* The next release of the line if that is fixed, or NULL. */
} bugborn_range;

/** A commit that repeats or reverts the fix, or an introducing commit. */
typedef struct bugborn_copy {
	const char *commit; /* The full hash. */
	const char *subject;
	int64_t time;	      /* When it was committed, as Unix time. */
	const char *original; /* What it repeats or reverts; NULL for a fix not yet committed. */
	const char *how;      /* "note", "patch-id", "content" or "merge". */
	bool of_fix, reverts;
	bool doubtful; /* It repeats or reverts only a part. */
} bugborn_copy;

/** The introducing commits, and all warnings. Like the verdicts, it is lent by `affected`. */
BUGBORN_API const bugborn_answer *bugborn_affected_answer(const bugborn_affected *affected);

/** Affected or not, in version order; NULL past the last. */
BUGBORN_API const bugborn_verdict *bugborn_affected_tag(const bugborn_affected *affected,
							size_t index);
BUGBORN_API const bugborn_verdict *bugborn_affected_branch(const bugborn_affected *affected,
							   size_t index);
/** In the order of the options' `trees`. */
BUGBORN_API const bugborn_verdict *bugborn_affected_tree(const bugborn_affected *affected,
							 size_t index);

/**
 * The tags whose outcome is `least` or worse, as an advisory lists them. With
 * BUGBORN_POSSIBLY_AFFECTED these are all that are not cleared.
 */
BUGBORN_API const bugborn_range *bugborn_affected_range(const bugborn_affected *affected,
							bugborn_outcome least, size_t index);

/** Those of the fix, then those of the bug; the oldest first. */
BUGBORN_API const bugborn_copy *bugborn_affected_copy(const bugborn_affected *affected,
						      size_t index);

/** The answer's JSON with the verdicts added, as one line. The caller frees it with free(). */
BUGBORN_API char *bugborn_affected_json(const bugborn_affected *affected);

/* Backports */

typedef struct bugborn_backports_options {
	const char *onto;	/* The branch that takes the fixes; NULL for HEAD. */
	double min_probability; /* From this on, a commit is needed. */

	/* Both are called from the calling thread. `canceled` returns true to stop. */
	void (*progress)(const char *stage, size_t done, size_t total, void *payload);
	bool (*canceled)(void *payload);
	void *payload;
} bugborn_backports_options;

/* clang-format off */
#define BUGBORN_BACKPORTS_OPTIONS_INIT { .min_probability = 0.25 }
/* clang-format on */

typedef struct bugborn_backports bugborn_backports;

/**
 * Judge each commit of `upstream` that a branch lacks: is it a fix, does the branch have its bug,
 * and does it apply? Git tries the picks in a temporary folder. `opts` may be NULL.
 *
 * The caller frees `*out` with bugborn_backports_free(); it may outlive `repo` and `method`.
 * Returns BUGBORN_ENOTFOUND if a revision names no commit, and BUGBORN_EINVALID if the two share
 * no history.
 */
BUGBORN_API bugborn_status bugborn_backports_find(bugborn_backports **out, bugborn_repo *repo,
						  bugborn_method *method, const char *upstream,
						  const bugborn_backports_options *opts,
						  bugborn_error *err);
BUGBORN_API void bugborn_backports_free(bugborn_backports *backports);

/** An upstream commit. Lists hold full hashes, and end with NULL. */
typedef struct bugborn_backport {
	const char *commit; /* The full hash. */
	const char *subject;
	const char *status;	    /* "needed", "present" or "unlikely", which is no proof. */
	const char *reason;	    /* Such as "no-fix" or "lacks-bug"; may be NULL. */
	double probability;	    /* That it mends a bug which the branch has, or gets. */
	bool applies;		    /* It is needed, and applies after those before it that do. */
	const char *const *follows; /* The needed or present commits that it mends. */
	const char *const *prerequisites; /* If it does not apply: the commits that make it. */
} bugborn_backport;

/** Every commit that the branch lacks, but for merges; the oldest first. NULL past the last. */
BUGBORN_API const bugborn_backport *bugborn_backports_commit(const bugborn_backports *backports,
							     size_t index);
/** The hashes to cherry-pick, prerequisites included, in an order in which they apply. */
BUGBORN_API const char *bugborn_backports_series(const bugborn_backports *backports, size_t index);
BUGBORN_API const bugborn_warning *bugborn_backports_warning(const bugborn_backports *backports,
							     size_t index);

/** The whole plan, as one line of JSON. The caller frees it with free(). */
BUGBORN_API char *bugborn_backports_json(const bugborn_backports *backports);

/*
 * Records
 *
 * No record clears what is only possibly affected. docs/advisories.md describes their fields.
 */

typedef struct bugborn_record_options {
	const char *url;    /* The repository's public address. New records need it. */
	const char *id;	    /* Such as "CVE-2099-1". NULL makes up a local one. */
	const char *author; /* Of a VEX document; may be NULL. */
	int64_t time;	    /* When the record is written, as Unix time. Negative for now. */
} bugborn_record_options;

/* clang-format off */
#define BUGBORN_RECORD_OPTIONS_INIT { .time = -1 }
/* clang-format on */

typedef enum bugborn_record_format {
	BUGBORN_RECORD_OSV,
	BUGBORN_RECORD_CVE, /* The part of a CVE record that says what is affected. */
	BUGBORN_RECORD_VEX, /* An OpenVEX document. */
} bugborn_record_format;

/** A remote's address without its credentials, or NULL. The caller frees it with free(). */
BUGBORN_API char *bugborn_repo_url(const bugborn_repo *repo);

/**
 * Write a new record, as JSON. The caller frees `*out` with free(). Returns BUGBORN_EINVALID if the
 * query named no fix, and HEAD does not seem to be it.
 */
BUGBORN_API bugborn_status bugborn_affected_record(char **out, const bugborn_affected *affected,
						   bugborn_record_format format,
						   const bugborn_record_options *opts,
						   bugborn_error *err);

/** Checks published records against one repository. It belongs to one thread. */
typedef struct bugborn_auditor bugborn_auditor;

/**
 * The arguments are those of bugborn_affected_find(), and must outlive `*out`. A fix in `query` is
 * taken in place of the record's. The `tags` and `trees` of `opts`, and the NULL-terminated
 * `branches`, which may be NULL, are those that each audit gives a verdict on.
 *
 * The caller frees `*out` with bugborn_auditor_free(). Returns BUGBORN_ENOTFOUND for a branch that
 * is not there, and for patterns that match no tag.
 */
BUGBORN_API bugborn_status bugborn_auditor_open(bugborn_auditor **out, bugborn_repo *repo,
						bugborn_method *method, const bugborn_query *query,
						const bugborn_affected_options *opts,
						const char *const *branches, bugborn_error *err);
BUGBORN_API void bugborn_auditor_free(bugborn_auditor *auditor);

/**
 * Say that `revision` is the fix, or a part of the fix, of the record that has `id` as its id or as
 * an alias. It then counts in place of what the record names. Both strings are copied.
 */
BUGBORN_API void bugborn_auditor_settle(bugborn_auditor *auditor, const char *id,
					const char *revision);

typedef struct bugborn_audit bugborn_audit;

/**
 * Find the fix of a record, check its ranges, and narrow those that start at 0. `text` is OSV, as
 * JSON or YAML, or a CVE record, in UTF-8. Of `opts`, which may be NULL, only the time is used.
 *
 * The caller frees `*out` with bugborn_audit_free(), before the auditor. A malformed record is
 * BUGBORN_EINVALID, with a message that names the field.
 */
BUGBORN_API bugborn_status bugborn_audit_record(bugborn_audit **out, bugborn_auditor *auditor,
						const char *text, size_t size,
						const bugborn_record_options *opts,
						bugborn_error *err);
BUGBORN_API void bugborn_audit_free(bugborn_audit *audit);

/** Of a record about several packages, it is the last of these that holds for any. */
typedef enum bugborn_audit_result {
	BUGBORN_AUDIT_ELSEWHERE, /* It is about another repository. */
	BUGBORN_AUDIT_WITHDRAWN,
	BUGBORN_AUDIT_CHECKED,	 /* Its ranges were compared with the history, and are unchanged. */
	BUGBORN_AUDIT_UNCHECKED, /* It has no fix, contradicts it, or the bug's origin is unknown.
				  */
	BUGBORN_AUDIT_NARROWED,
} bugborn_audit_result;

BUGBORN_API bugborn_audit_result bugborn_audit_get_result(const bugborn_audit *audit);

/** The record's id, or NULL. Like the warnings, which are NULL past the last, it is lent. */
BUGBORN_API const char *bugborn_audit_id(const bugborn_audit *audit);
BUGBORN_API const bugborn_warning *bugborn_audit_warning(const bugborn_audit *audit, size_t index);

/** The worst verdict on any tag, branch or folder that was asked about. */
BUGBORN_API bugborn_outcome bugborn_audit_outcome(const bugborn_audit *audit);

/** The record, narrowed or as it was, in JSON or YAML. The caller frees it with free(). */
BUGBORN_API char *bugborn_audit_text(const bugborn_audit *audit, bool as_yaml);

/** All that was found, as one line of JSON. The caller frees it with free(). */
BUGBORN_API char *bugborn_audit_json(const bugborn_audit *audit);

#ifdef __cplusplus
}
#endif

#endif
