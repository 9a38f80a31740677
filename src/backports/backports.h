/* The finished plan, as the public functions and the writers of reports read it. */
#ifndef BUGBORN_BACKPORTS_BACKPORTS_H
#define BUGBORN_BACKPORTS_BACKPORTS_H

#include <bugborn.h>
#include <jansson.h>

#include "base/vec.h"

struct bugborn_backports {
	json_t *report; /* Owns the strings below. */
	VEC(bugborn_backport) commits;
	GPtrArray *lists;
	bugborn_answer *remarks; /* It holds only the warnings. */
};

#endif
