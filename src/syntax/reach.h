/* Reaching definitions: which writes of a variable each of its reads may see. */
#ifndef BUGBORN_SYNTAX_REACH_H
#define BUGBORN_SYNTAX_REACH_H

#include "syntax/cpg.h"

enum access_kind {
	ACCESS_READ,
	ACCESS_WRITE,	  /* Hides earlier writes. */
	ACCESS_MAY_WRITE, /* Through a pointer, or to one element: hides none. */
};

struct access {
	uint64_t variable;
	uint32_t node;
	enum access_kind kind;
};

typedef VEC(struct access) access_vec;

/*
 * Add a data edge from each write to each read that it reaches, until the graph is too large.
 * A node reads before it writes.
 */
void reach_definitions(struct cpg *cpg, access_vec *accesses);

#endif
