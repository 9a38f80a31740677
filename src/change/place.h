/*
 * The places of one file: each spot at which a commit changes its code.
 *
 *     packet_reset(packet);                     anchors above
 *   - for (i = 0; i <= len; i++)                the old side     } one place
 *   + for (i = 0; i < len; i++)                 the new side     }
 *             packet->data[copied++] = in[i];   anchors below
 *
 * A place is found in another version by its anchors: nearby runs of tokens that occur only once in
 * this file, so that similar code in another function has none of them. What stands between the
 * anchors is then compared with the two sides. For a fix, the old side is the faulty code.
 *
 * Reading a version takes one pass over its tokens, and then work in proportion to the places.
 */
#ifndef BUGBORN_CHANGE_PLACE_H
#define BUGBORN_CHANGE_PLACE_H

#include "change/tokens.h"

/* In rising order of how strongly each state speaks against clearing a release. */
enum place_state {
	PLACE_ABSENT,
	PLACE_FIXED,	/* The new side stands there, token for token. */
	PLACE_OTHER,	/* The anchors are there, around code that is neither side. */
	PLACE_WEAKENED, /* Other code, which lacks a condition or all the words that the fix adds.
			 */
	PLACE_LEANING,	/* Other code, which is nearer to the old side or keeps a part of it. */
	PLACE_UNREAD,	/* The file could not be read. */
	PLACE_FAULTY,	/* The old side stands there, token for token. */
	PLACE_STATES
};

/* What one version of a file has at a place. */
struct reading {
	uint16_t state;
	uint16_t is_plain; /* Enough anchors were found to know the place in any file. */
	uint32_t print; /* A hash of the code between the anchors; 0 if not even the file is there.
			 */
};

enum anchor_zone {
	ZONE_ABOVE,
	ZONE_OLD,
	ZONE_NEW,
	ZONE_BELOW
};

struct anchor {
	uint32_t run;
	int32_t offset; /* From the place's start; for ZONE_BELOW, from its end. */
	enum anchor_zone zone;
};

struct place_side {
	struct line_range tokens; /* Whole lines. */
	uint32_t margin; /* With so many tokens around it, the other version has nothing like it. */
	bool is_distinct; /* The other version has nothing like it nearby, even without a margin. */
};

enum {
	BIT_MARGIN = 3
};

struct place {
	struct place_side old, new;
	VEC(struct anchor) anchors;
	uint32_t distance; /* Between the two sides, by tokens_distance(), up to a limit. */
	u32_vec new_words; /* The set of those that the new side brings to this spot. */
	bool is_dependent; /* It serves other places, so its loss alone is never faulty. */

	bool is_old_telling; /* The old side has enough words not to turn up by chance. */

	/* Parts of the old side that the new version has nowhere nearby. */
	u32_vec old_lines;		 /* A set of line_key(). */
	VEC(struct line_range) old_bits; /* Each changed token or few, with a small margin. */
};

typedef VEC(struct place) place_vec;

/* A line's last token is left out, since it often changes only because another line was added. */
static inline uint32_t line_key(const struct token_list *list, struct line_range line)
{
	return tokens_hash(tokens_in(list, (struct line_range){ line.first, line.end - 1 }));
}

struct file_places {
	struct token_list *old, *new;
	place_vec all;
	u32_vec runs;	 /* The set of those of all anchors. */
	uint64_t *sieve; /* A bit for each of them, by its hash. */
	uint32_t sieve_mask;
};

/* Find the places at which two versions differ. They have no anchors yet. */
void places_cut(struct file_places *out, struct token_list *old, struct token_list *new);

/* Remove the places that fail a test. */
typedef bool place_test(const struct file_places *places, const struct place *place, void *payload);
void places_keep(struct file_places *places, place_test *is_kept, void *payload);

/* Give the places that are left their anchors. */
void places_anchor(struct file_places *places);
void places_release(struct file_places *places);

/* The share of a place's anchors that must be found together. */
enum kinship {
	KIN_VERSION, /* The file is known to be a version of the changed one, so few will do. */
	KIN_UNKNOWN
};

/* Fill in a reading for each place. Where a place is found twice, the worse reading counts. */
void places_read(struct reading *out, const struct file_places *places,
		 const struct token_list *version, enum kinship kinship);

/* How many anchors must be found for the place not to be absent. */
uint32_t place_quorum(const struct place *place, enum kinship kinship);

static inline bool place_only_adds(const struct place *place)
{
	return !range_len(place->old.tokens);
}

/* Whether the new side has more conditions than the old. */
bool place_adds_test(const struct file_places *places, const struct place *place);

#endif
