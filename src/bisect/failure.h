/*
 * Did two runs of a test fail in the same way?
 *
 * Most of a failure's output says only that something failed, or where the code was at the time.
 * So lines are sorted by how much they tell, and two failures are compared on the best sort that
 * the first one has:
 *
 *     AssertionError: 1 != 6          a cause
 *     FAILED (failures=1)             a complaint
 *     total: 1                        any other line
 *
 * Paths, line numbers, times and addresses are left out of each line. Lines that a passing run
 * prints too are left out altogether.
 */
#ifndef BUGBORN_BISECT_FAILURE_H
#define BUGBORN_BISECT_FAILURE_H

#include "bisect/shell.h"

struct failure;

/* `passing` is the output of a run that passed, or NULL. The result borrows from neither. */
struct failure *failure_read(const struct shell_result *result, const char *passing);
void failure_free(struct failure *failure);

bool failure_is_same(const struct failure *known, const struct failure *other);

/* The line that tells most, or else how the command ended. The failure owns it. */
const char *failure_summary(const struct failure *failure);

/* Does a run's output say more often than `passing` does that tests were skipped or not found? */
bool output_lacks_tests(const char *output, const char *passing);

/* Does the output say that some code could not be compiled, linked or imported? */
bool output_tells_of_build(const char *output);

/* Does its summary say that some name is not known? */
bool failure_misses_name(const struct failure *failure);

#endif
