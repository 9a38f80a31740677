/*
 * Make C and C++ parse without a preprocessor. No byte moves and every line end stays, so places in
 * the repaired text are places in the original.
 *
 *     static __printf(1, 2) int         T f()
 *     say(const char *format, ...)
 *     {                                 {
 *     #ifdef LOUD
 *             if (loud) {
 *     #else
 *             if (verbose) {                    if (verbose) {
 *     #endif
 *                     for_each(log, logs)               while   (log, logs)
 *
 * Conditionals are blanked. All of their branches stay, unless that would unbalance the brackets:
 * then only the last does. Loop macros become loops. The head of a C function, where macros of
 * every shape gather, is replaced, and what it said is kept aside.
 */
#ifndef BUGBORN_SYNTAX_REPAIR_H
#define BUGBORN_SYNTAX_REPAIR_H

#include "base/span.h"
#include "base/vec.h"
#include "syntax/language.h"

/* A C function as its brackets show it, in offsets. */
struct head {
	uint32_t start, end; /* Of the head alone. */
	uint32_t body, body_end;
	uint32_t name, name_len;
};

typedef VEC(struct head) head_vec;

/* Returns the repaired copy of `source`, and appends its functions to `heads` in order. */
char *repair(head_vec *heads, struct span source, const struct language *language);

#endif
