/* The classic variants of SZZ. docs/methods.md gives their rules. */
#ifndef BUGBORN_METHODS_CLASSIC_H
#define BUGBORN_METHODS_CLASSIC_H

#include "methods/method.h"

extern const struct method method_b, method_ag, method_ma, method_r, method_l, method_ra, method_v,
	method_a;

#endif
