/* The shortest edit between two sequences (Myers, 1986), in linear space. */
#ifndef BUGBORN_DIFF_MYERS_H
#define BUGBORN_DIFF_MYERS_H

#include <stdbool.h>
#include <stdint.h>

struct sequence {
	const uint32_t *items;
	uint32_t count;
	bool *changed; /* Starts all false; set for each item that the other side lacks. */
};

/* Where the two differ in very many places, the edit is a valid one but may not be the shortest. */
void myers_compare(const struct sequence *old, const struct sequence *new);

#endif
