/* Answers for people, and for the scripts and commit messages that take plain lines. */
#ifndef BUGBORN_REPORT_TEXT_H
#define BUGBORN_REPORT_TEXT_H

#include <bugborn.h>
#include <glib.h>

/* Digits of a hash that is shown, as in the kernel's Fixes: tags. */
#define SHORT_HASH 12

#define DATE_SIZE sizeof("2021-03-14T15:09:26Z")

/* The values are a terminal's codes for them. */
enum ink {
	INK_PLAIN = 0,
	INK_BOLD = 1,
	INK_FAINT = 2,
	INK_RED = 31,
	INK_GREEN = 32,
	INK_YELLOW = 33,
	INK_CYAN = 36,
};

/* Append one line's worth of untrusted text, escaped, and in `ink` if `color` is set. */
void report_ink(GString *out, bool color, enum ink ink, const char *format, ...)
	G_GNUC_PRINTF(4, 5);

/* Write a Unix time into `out` and return it: "2021-03-14", or with the time of day. In UTC. */
const char *report_day(char out[DATE_SIZE], int64_t time);
const char *report_instant(char out[DATE_SIZE], int64_t time);

/* A probability as a whole percentage, which never claims certainty. */
int report_percent(double probability);

/* "introduced by", or for a less likely commit words that claim less. They are static. */
const char *report_claim(const bugborn_candidate *commit);

/* The fix, the ranking with its reasons, and the trailers. Warnings are left to the caller. */
void report_text(GString *out, const bugborn_answer *answer, bool color);

/* Such as "shows the bug". The words are static. */
const char *report_run_outcome(bugborn_run_outcome outcome);

/* A line that says what the runs of a fix's test prove, or else how they bound the origin. */
void report_proof(GString *out, const bugborn_answer *answer);

/* The verdict, a line for each commit: its full hash, or its Fixes: trailer. A bisection that has
 * no verdict yet gives the hash of the commit to test. */
void report_hashes(GString *out, const bugborn_answer *answer);
void report_trailers(GString *out, const bugborn_answer *answer);

/* One Fixes: trailer, without a line feed. */
void report_trailer(GString *out, const bugborn_candidate *commit);

#endif
