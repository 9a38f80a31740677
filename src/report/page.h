/*
 * One self-contained HTML page. It has no script and loads nothing, and its security policy forbids
 * both. Markup comes only from the format of page_write(), which escapes every string it is given.
 */
#ifndef BUGBORN_REPORT_PAGE_H
#define BUGBORN_REPORT_PAGE_H

#include <bugborn.h>

#include "base/span.h"

struct page {
	GString *out;
	const char *forge; /* A hash completes it to a commit's address; NULL for no links. */
};

/* Like printf(), with only %s, %.*s, %u, %zu, %% and %f with its flags. */
void page_write(const struct page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);

void page_begin(const struct page *page, const char *command, const char *title);
void page_end(const struct page *page);

/* A short hash, as a link if there is a forge; and that with the commit's date and subject. */
void page_hash(const struct page *page, const char *hash);
void page_commit(const struct page *page, const bugborn_candidate *commit);

/* A badge, unless the probability is negative. */
void page_probability(const struct page *page, double probability);

/* Text in which `backquotes` mark code. */
void page_prose(const struct page *page, const char *text);

/* The title of a page about this answer's fix. */
const char *page_title(const bugborn_answer *answer);

/* The fix, the verdict, the declared causes and the warnings. */
void page_summary(const struct page *page, const bugborn_answer *answer);

#endif
