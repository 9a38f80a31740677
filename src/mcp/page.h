/* A reply must leave room in the assistant's context. */
#ifndef BUGBORN_MCP_PAGE_H
#define BUGBORN_MCP_PAGE_H

#include <glib.h>
#include <jansson.h>

enum {
	PAGE_TOKENS = 6000
};

/*
 * Shorten the longest lists of an answer from their ends until it fits a page. It then has
 * "left_out", which says how many items each list lost, and a warning.
 */
void page_fit(json_t *answer);

/* Cut a text after the last line that fits, and say so. */
void page_fit_text(GString *text);

#endif
