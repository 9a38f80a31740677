/*
 * Where, in another version of a file, a change belongs.
 *
 * The same line is often added at several places of a file, and only one of them is the backport.
 * A change's landmarks are the lines around it. Each that is found again points at a place, and the
 * place that most agree on is the site. Near and rare lines count most, and whitespace not at all.
 */
#ifndef BUGBORN_VERSIONS_SITE_H
#define BUGBORN_VERSIONS_SITE_H

#include "diff/diff.h"

struct landmark {
	uint32_t print;
	int32_t offset; /* From the change's first line. */
	double weight;	/* Together they weigh 1. */
};

struct landmarks {
	VEC(struct landmark) marks;
	struct line_range lines; /* Of the change, in the text that they were taken from. */
};

struct site {
	struct line_range lines; /* Between the nearest landmarks that were found. */
	double fit;		 /* From 0 to 1. */
};

/* Append the line_print() of every line. */
void prints_of_text(u32_vec *out, const struct text *text);

/* A print that stands for more than punctuation. */
bool print_is_telling(uint32_t print);

/* How many members of `set` are among the `count` prints. */
size_t prints_count_among(const u32_vec *set, const uint32_t *prints, size_t count);

/* `prints` are those of `text`. */
struct landmarks landmarks_around(const struct text *text, const u32_vec *prints,
				  struct line_range lines);

struct site site_find(const struct landmarks *landmarks, const u32_vec *prints);

#endif
