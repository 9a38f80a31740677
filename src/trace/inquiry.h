/*
 * One question: a bug's fix, the past behind it, and the answer that a method is filling in.
 *
 *     inquiry -> starts (start.h) -> chains (chain.h) -> inquiry_propose()
 *
 * An inquiry belongs to one thread.
 */
#ifndef BUGBORN_TRACE_INQUIRY_H
#define BUGBORN_TRACE_INQUIRY_H

#include "history/past.h"
#include "history/rename.h"
#include "trace/answer.h"
#include "trace/traced_file.h"

/* Past these, the rest of a fix's files are skipped with a warning. */
enum {
	FIX_MAX_FILES = 5000,
	FIX_MAX_REMOVED_LINES = 20000
};

/* One of the commits that make the fix, or a range of them. */
struct fix_part {
	struct oid id;		   /* Zero if it is not yet committed. */
	commit_no parent;	   /* The first; NONE if there is none to be had. */
	char *message;		   /* Masked. */
	struct unmasked *unmasked; /* Only fix_unmasked_message() can read it. */
	int64_t committed;	   /* 0 if it is not. */
	bool is_range;	/* Then `id` is its tip, and `parent` the commit that it starts from. */
	edit_vec edits; /* Every file that it changes, whatever limit keeps it from being traced. */
};

/* A text file that the fix changes, adds, deletes or renames. */
struct fix_file {
	struct edit edit; /* Read and diffed.  */
	uint32_t part;
	enum path_role role;
	const struct language *language;
	struct traced_file before; /* Its old side, where tracing starts. */
	struct outline *after;
};

struct inquiry {
	bugborn_repo *repo;
	struct history *history;
	const bugborn_query *query; /* The inquiry's own copy. */
	struct reader reader;	    /* What it cannot read ends up among the answer's warnings. */
	struct past *past;	    /* The ancestors of the fix's parts. */

	VEC(struct fix_part) parts;
	VEC(struct fix_file) files;
	char *message; /* Those of all parts, masked: a declared cause cannot feed a method. */
	bool is_vulnerability; /* The query says so, or the message has a CVE id. */
	u32_vec excluded;      /* The set of the past's commits that are the fix's, or excluded. */
	struct past *good; /* The commits that are known to lack the bug; NULL if there are none. */
	struct past *bad;  /* NULL, or the only commits that a bisection has left to suspect. */
	struct crash *crash; /* NULL unless the query has a crash in place of a fix: see crash.h. */
	GStringChunk *paths;

	bugborn_answer *answer;
};

/* Read the fix. There may be no files, if none can be read. The query's strings must last. */
bugborn_status inquiry_open(struct inquiry **out, bugborn_repo *repo, const bugborn_query *query,
			    const char *method, bugborn_error *err);

/* The answer, with its warnings complete and in order. The caller now owns it. */
bugborn_answer *inquiry_take_answer(struct inquiry *inquiry);
void inquiry_free(struct inquiry *inquiry);

/* The commit that ages count from: the parent of the first file's part, or a crash's bad commit. */
static inline commit_no inquiry_tip(const struct inquiry *inquiry)
{
	return inquiry->files.len ? inquiry->files.at[0].before.commit
				  : inquiry->parts.at[0].parent;
}

/* False for a commit outside the past, excluded, known to be good, or authored too late. */
bool inquiry_may_name(const struct inquiry *inquiry, commit_no commit);

/* A commit as answers show it, with no probability. Its strings belong to the answer. */
bugborn_candidate inquiry_describe(struct inquiry *inquiry, commit_no commit);

/*
 * Append a candidate, whose reasons follow with answer_explain(). Those of the verdict come first.
 * `probability` is negative for none. Returns false, adding nothing, once the query has its `top`.
 */
bool inquiry_propose(struct inquiry *inquiry, commit_no commit, double probability,
		     bool is_inducing);

/* Warn that the history of `path`, or of the fix if that is NULL, is cut at a commit with a gap. */
void inquiry_warn_gap(struct inquiry *inquiry, const char *path, const struct oid *commit,
		      enum gap gap);

#endif
