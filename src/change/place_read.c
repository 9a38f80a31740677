/* Finding each place in another version of its file, and judging what stands there. */
#include "change/place.h"

#include "base/bits.h"

/* All of these count tokens. */
enum {
	DRIFT = 64,	   /* How far a place's anchors may have moved against each other. */
	CONTEXT = 12,	   /* On each side of the code, for measuring how near it is to a side. */
	SMALL_EDIT = 3,	   /* Such as new names for a function and two variables. */
	EDGE = 5,	   /* What ties a side to one of its neighbours. */
	TELLING_SIDE = 16, /* A side of this length is not there by chance. */
};

enum {
	MAX_REPEATS = 16, /* A run that a version has more often than this is no anchor there. */
	QUORUM = 8
};

/* Finding the place */

/* A run of the version that is some anchor's. */
struct hit {
	uint32_t run, token;
};

typedef VEC(struct hit) hit_vec;

/* An anchor that was found, and where it puts the place. */
struct vote {
	int64_t start;
	uint32_t token;
	const struct anchor *anchor;
};

typedef VEC(struct vote) vote_vec;

static int by_run(const void *first, const void *second)
{
	const struct hit *a = first, *b = second;

	return a->run != b->run ? ORDER(a->run, b->run) : ORDER(a->token, b->token);
}

static int by_start(const void *first, const void *second)
{
	const struct vote *a = first, *b = second;

	return a->start != b->start ? ORDER(a->start, b->start) : ORDER(a->anchor, b->anchor);
}

static void list_hits(hit_vec *out, const struct file_places *places,
		      const struct token_list *version)
{
	const uint32_t *hashes = version->hashes.at, mask = places->sieve_mask;
	const uint64_t *sieve = places->sieve;

	for (size_t token = 0, len = version->hashes.len; token + RUN_LENGTH <= len; token++) {
		uint32_t run = run_hash(hashes + token);

		if (G_UNLIKELY(bits_have(sieve, run & mask)) && u32_set_has(&places->runs, run))
			vec_push(out, (struct hit){ run, token });
	}
	vec_sort(out, by_run);
}

static size_t first_hit(const hit_vec *hits, uint64_t run)
{
	size_t low = 0, high = hits->len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (hits->at[middle].run < run)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static uint32_t longer_side(const struct place *place)
{
	return MAX(range_len(place->old.tokens), range_len(place->new.tokens));
}

static void cast_votes(vote_vec *out, const struct place *place, const hit_vec *hits)
{
	out->len = 0;
	vec_each (anchor, &place->anchors) {
		size_t first = first_hit(hits, anchor->run), end = first;
		int64_t offset = anchor->offset +
				 (anchor->zone == ZONE_BELOW ? (int64_t)longer_side(place) : 0);

		while (end < hits->len && hits->at[end].run == anchor->run &&
		       end - first <= MAX_REPEATS)
			end++;
		for (size_t i = first; i < end && end - first <= MAX_REPEATS; i++)
			vec_push(out, (struct vote){ hits->at[i].token - offset, hits->at[i].token,
						     anchor });
	}
	vec_sort(out, by_start);
}

uint32_t place_quorum(const struct place *place, enum kinship kinship)
{
	uint32_t zones[ZONE_BELOW + 1] = { 0 }, most;

	vec_each (anchor, &place->anchors)
		zones[anchor->zone]++;
	most = zones[ZONE_ABOVE] + MAX(zones[ZONE_OLD], zones[ZONE_NEW]) + zones[ZONE_BELOW];
	return kinship == KIN_VERSION ? MIN(QUORUM, most / 3 + 1) : MAX(QUORUM, most * 2 / 5);
}

/* Votes that agree on where the place is. */
struct site {
	const struct vote *first, *end;
	uint32_t support;
};

static struct site next_site(const vote_vec *votes, const struct vote *first,
			     const struct place *place)
{
	struct site site = { first, first };
	uint64_t seen[4] = { 0 }; /* A place has fewer than 256 anchors. */

	do {
		site.support += !bits_have(seen, site.end->anchor - place->anchors.at);
		bits_add(seen, site.end->anchor - place->anchors.at);
	} while (++site.end < votes->at + votes->len &&
		 site.end->start <= site.end[-1].start + DRIFT + longer_side(place));
	return site;
}

/* Whether a vote's anchor is nearer to the place than the best one so far. */
static bool is_nearer(const struct vote *vote, const struct vote *best)
{
	return !best || abs(vote->anchor->offset) < abs(best->anchor->offset);
}

/* Where a place lies in a version. */
struct opening {
	struct line_range tokens; /* Between the nearest anchors. */
	bool is_closed;		  /* There is an anchor on both sides... */
	struct line_range old;	  /* ...and these tokens lie between the two in the old version. */
};

/* Without an anchor on one side, the place is taken to be as long as its longer side. */
static struct opening gap_at(struct site site, const struct place *place,
			     const struct token_list *version)
{
	const struct vote *above = NULL, *below = NULL;
	struct opening gap = { 0 };
	int64_t middle = site.first[(site.end - site.first) / 2].start, first, end;

	for (const struct vote *vote = site.first; vote < site.end; vote++) {
		if (vote->anchor->zone == ZONE_ABOVE && is_nearer(vote, above))
			above = vote;
		if (vote->anchor->zone == ZONE_BELOW && is_nearer(vote, below))
			below = vote;
	}
	first = above ? above->token + RUN_LENGTH : below ? below->start : middle;
	end = below ? below->token : (above ? above->start : middle) + longer_side(place);
	gap.tokens = (struct line_range){ CLAMP(MIN(first, end), 0, (int64_t)version->hashes.len),
					  CLAMP(MAX(first, end), 0, (int64_t)version->hashes.len) };
	gap.is_closed = above && below && first <= end;
	if (gap.is_closed)
		gap.old = (struct line_range){ place->old.tokens.first + above->anchor->offset +
						       RUN_LENGTH,
					       place->old.tokens.end + below->anchor->offset };
	return gap;
}

/* Judging it */

struct view {
	const struct file_places *places;
	const struct place *place;
	const struct token_list *version;
	struct opening gap;
};

static struct token_span view_around(const struct view *view, uint32_t margin)
{
	return tokens_in(view->version, tokens_around(view->version, view->gap.tokens, margin));
}

static struct token_span side_with(const struct token_list *list, const struct place_side *side,
				   uint32_t margin)
{
	return tokens_in(list, tokens_around(list, side->tokens, margin));
}

static bool stands_within_margin(const struct view *view, const struct token_list *list,
				 const struct place_side *side)
{
	return tokens_find(view_around(view, side->margin + CONTEXT),
			   side_with(list, side, side->margin));
}

/* Whether the same few tokens end at both points. */
static bool edges_agree(const struct token_list *a, uint32_t a_end, const struct token_list *b,
			uint32_t b_end)
{
	return a_end >= EDGE && b_end >= EDGE && a_end <= a->hashes.len && b_end <= b->hashes.len &&
	       memcmp(a->hashes.at + a_end - EDGE, b->hashes.at + b_end - EDGE,
		      EDGE * sizeof(uint32_t)) == 0;
}

/* Whether the new side stands in the gap as whole lines, though its neighbours may differ. */
static bool has_new_lines(const struct view *view)
{
	const struct token_list *version = view->version, *list = view->places->new;
	const struct place_side *side = &view->place->new;
	struct token_span wanted = tokens_in(list, side->tokens);
	const uint32_t *at =
		side->is_distinct ? tokens_find(view_around(view, EDGE), wanted) : NULL;
	uint32_t first = at ? at - version->hashes.at : 0, end = first + wanted.len;
	bool meets_above = at && edges_agree(version, first, list, side->tokens.first);
	bool meets_below = at && edges_agree(version, end + EDGE, list, side->tokens.end + EDGE);

	return at && (meets_above || token_starts_line(version, first)) &&
	       (meets_below || token_starts_line(version, end)) &&
	       (meets_above || meets_below || wanted.len >= TELLING_SIDE);
}

/* It takes less to see the old side: any neighbours will do, and any layout if it is not tiny. */
static bool has_old_lines(const struct view *view)
{
	const struct place_side *side = &view->place->old;
	struct token_span wanted = tokens_in(view->places->old, side->tokens);
	const uint32_t *at =
		side->is_distinct ? tokens_find(view_around(view, EDGE), wanted) : NULL;
	uint32_t first = at ? at - view->version->hashes.at : 0;

	return at &&
	       (wanted.len > EDGE || (wanted.len > 2 && token_starts_line(view->version, first) &&
				      token_starts_line(view->version, first + wanted.len)));
}

static bool keeps_part_of_old(const struct view *view)
{
	for (struct line_range line = { 0, view->gap.tokens.first };
	     line.end < view->gap.tokens.end;) {
		line = tokens_line_from(view->version, line.end);
		if (u32_set_has(&view->place->old_lines, line_key(view->version, line)))
			return true;
	}
	vec_each (bit, &view->place->old_bits)
		if (tokens_find(view_around(view, BIT_MARGIN), tokens_in(view->places->old, *bit)))
			return true;
	return false;
}

static bool has_new_word(const struct view *view)
{
	struct token_span code = view_around(view, 0);

	for (uint32_t i = 0; i < code.len; i++)
		if (u32_set_has(&view->place->new_words, code.at[i]))
			return true;
	return false;
}

/* What the gap would hold if only this place were fixed. */
static u32_vec gap_when_fixed(const struct view *view)
{
	const struct file_places *places = view->places;
	const struct place *place = view->place;
	const struct token_span parts[] = {
		tokens_in(places->old,
			  (struct line_range){ view->gap.old.first, place->old.tokens.first }),
		tokens_in(places->new, place->new.tokens),
		tokens_in(places->old,
			  (struct line_range){ place->old.tokens.end, view->gap.old.end }),
	};
	u32_vec tokens = { 0 };

	for (size_t part = 0; part < G_N_ELEMENTS(parts); part++)
		for (uint32_t i = 0; i < parts[part].len; i++)
			vec_push(&tokens, parts[part].at[i]);
	return tokens;
}

/* How many tokens a diff from `old` to `new` removes. */
static uint32_t count_removed(struct token_span old, struct token_span new)
{
	hunk_vec hunks = { 0 };
	uint32_t removed = 0;

	tokens_diff(&hunks, old, new);
	vec_each (hunk, &hunks)
		removed += range_len(hunk->old);
	vec_release(&hunks);
	return removed;
}

/* Whether the gap has nearly all that it had before the fix, whatever it has besides. */
static bool holds_old_gap(const struct view *view)
{
	struct token_span old = tokens_in(view->places->old, view->gap.old);

	return count_removed(old, view_around(view, 0)) <= MIN(SMALL_EDIT, old.len / 4);
}

static bool lacks_condition(const struct view *view)
{
	const struct file_places *places = view->places;

	return place_adds_test(places, view->place) &&
	       tokens_count_tests(view_around(view, 0)) <
		       tokens_count_tests(tokens_in(places->new, view->place->new.tokens));
}

/* The gap, and the few statements before it in its own block. */
static struct token_span with_lead_in(const struct token_list *list, struct line_range gap)
{
	uint32_t first = MIN(gap.first, list->marks.len - 1), indent;

	while (!token_starts_line(list, first))
		first--;
	indent = token_indent(list, first);
	while (first > 1 && gap.first - first < DRIFT &&
	       !(token_starts_line(list, first - 1) &&
		 token_indent(list, first - 1) < MAX(indent, 1)))
		first--;
	return tokens_in(list, (struct line_range){ first, gap.end });
}

/* The fix put a condition before a statement. That still stands, with no such condition near. */
static bool stands_unguarded(const struct view *view)
{
	const struct place *place = view->place;
	struct token_span guard = tokens_in(view->places->new, place->new.tokens);
	struct token_span code = with_lead_in(view->version, view->gap.tokens);
	struct token_span guarded = tokens_in(
		view->places->old, (struct line_range){ place->old.tokens.end, view->gap.old.end });
	uint32_t start = code.len - MIN(code.len, guarded.len);
	uint32_t near = MIN(start, guard.len + SMALL_EDIT), runs = 0, kept = 0;

	if (!place_only_adds(place) || !place_adds_test(view->places, place) ||
	    tokens_distance((struct token_span){ code.at + start, code.len - start }, guarded, 1) ||
	    tokens_count_tests((struct token_span){ code.at + start - near, near }))
		return false;
	for (; runs + RUN_LENGTH <= guard.len; runs++)
		kept += tokens_find(code, (struct token_span){ guard.at + runs, RUN_LENGTH }) !=
			NULL;
	return 3 * kept < runs;
}

/* How far the gap's code is from each side, in the old surroundings, counted up to `limit`. */
struct distances {
	uint32_t old, new, limit;
	bool only_lacks; /* It is the fixed code with tokens left out. */
};

static struct distances distances_of(const struct view *view, uint32_t limit)
{
	struct token_span code = view_around(view, 0);
	u32_vec fixed = gap_when_fixed(view);
	struct distances from = {
		tokens_distance(code, tokens_in(view->places->old, view->gap.old), limit),
		tokens_distance(code, (struct token_span){ fixed.at, fixed.len }, limit), limit
	};

	from.only_lacks = code.len + from.new == fixed.len;
	vec_release(&fixed);
	return from;
}

/* Edits that have nothing to do with the fix are a detour: they add to both distances. */
static uint32_t detour_allowed(const struct place *place)
{
	return place_only_adds(place)
		       ? CONTEXT
		       : SMALL_EDIT + MIN(range_len(place->old.tokens) / 16, CONTEXT);
}

/* The signs that code which is neither side has gone back towards the old, and was not reworked. */
static bool leans_to_old(const struct view *view, struct distances from, bool has_old_part)
{
	const struct place *place = view->place;
	bool only_adds = place_only_adds(place), has_new = has_new_word(view);

	/* A part of the old code is back, and little else has changed. */
	if (has_old_part && from.old + from.new <= from.limit)
		return true;
	if (place->new.is_distinct &&
	    tokens_find(view_around(view, 0), tokens_in(view->places->new, place->new.tokens)))
		return false;
	/* The fix is undone, but for a small detour. */
	if (from.old <= detour_allowed(place) &&
	    from.new >= from.old + place->distance - (only_adds ? place->distance / 4 : 0))
		return true;
	/* A whole statement with a condition is gone, and nothing has come in its stead. */
	if (from.only_lacks && lacks_condition(view) && from.new > 2 * SMALL_EDIT)
		return true;
	if (stands_unguarded(view))
		return true;
	/* No word of the fix is left, and the old code is all there, or nearly alone. */
	return !has_new &&
	       ((only_adds && from.old <= 2 * SMALL_EDIT && from.old < from.new) ||
		((only_adds ? place->new_words.len : has_old_part) && holds_old_gap(view)));
}

/* For code that is neither side. Without an anchor on each side, no distance can be measured. */
static enum place_state state_between(const struct view *view)
{
	const struct place *place = view->place;
	bool has_old_part = keeps_part_of_old(view);
	struct distances from;

	if (!view->gap.is_closed)
		return !has_old_part		      ? PLACE_OTHER
		       : range_len(place->new.tokens) ? PLACE_WEAKENED
						      : PLACE_LEANING;
	from = distances_of(view, place->distance + 2 * detour_allowed(place));
	if (leans_to_old(view, from, has_old_part))
		return PLACE_LEANING;
	return has_old_part || (from.old <= CONTEXT && from.old < from.new && !has_new_word(view))
		       ? PLACE_WEAKENED
		       : PLACE_OTHER;
}

/* The fix only adds a condition, and that is tested a little earlier, with all its words. */
static bool tests_earlier(const struct view *view)
{
	const struct file_places *places = view->places;
	const struct place *place = view->place;
	struct token_span now = with_lead_in(view->version, view->gap.tokens);
	struct token_span before =
		with_lead_in(places->old, view->gap.is_closed ? view->gap.old : place->old.tokens);
	struct token_span old = tokens_in(places->old, place->old.tokens),
			  new = tokens_in(places->new, place->new.tokens);
	bool has_word = false;

	if (new.len > DRIFT || new.len != old.len + place->distance ||
	    !place_adds_test(places, place) ||
	    tokens_count_tests(now) <= tokens_count_tests(before))
		return false;
	for (uint32_t i = 0; i < new.len; i++) {
		if (!(places->new->marks.at[place->new.tokens.first + i] & MARK_IS_WORD) ||
		    tokens_count(new, new.at[i]) <= tokens_count(old, new.at[i]))
			continue;
		if (tokens_count(now, new.at[i]) <= tokens_count(before, new.at[i]))
			return false;
		has_word = true;
	}
	return has_word;
}

static uint32_t count_copies(struct token_span code, struct token_span wanted)
{
	uint32_t count = 0;

	for (const uint32_t *at; (at = tokens_find(code, wanted)); count++)
		code = (struct token_span){ at + 1, code.len - (at + 1 - code.at) };
	return count;
}

/* The fix only moved the old lines a little: they stand no more often than it left them. */
static bool has_old_lines_as_moved(const struct view *view)
{
	const struct file_places *places = view->places;
	struct token_span old = tokens_in(places->old, view->place->old.tokens);
	struct token_span code = view_around(view, EDGE);

	return stands_within_margin(view, places->new, &view->place->new) &&
	       count_copies(code, old) <=
		       count_copies(side_with(places->new, &view->place->new, code.len), old);
}

/* What the fix adds still stands, but a condition is cut out of it, and nothing is put in. */
static bool is_hollowed(const struct view *view)
{
	const struct place *place = view->place;
	struct token_span code = view_around(view, 0);
	struct token_span fixed = side_with(view->places->new, &place->new, CONTEXT);

	return place_only_adds(place) && code.len + 2 * SMALL_EDIT < range_len(place->new.tokens) &&
	       has_new_word(view) && lacks_condition(view) &&
	       fixed.len - count_removed(fixed, code) == code.len;
}

static enum place_state judge(const struct view *view)
{
	const struct file_places *places = view->places;
	const struct place *place = view->place;
	enum place_state state;

	if (stands_within_margin(view, places->old, &place->old) ||
	    (has_old_lines(view) && !has_old_lines_as_moved(view)))
		state = PLACE_FAULTY;
	else if ((stands_within_margin(view, places->new, &place->new) || has_new_lines(view)) &&
		 !keeps_part_of_old(view))
		return PLACE_FIXED;
	else if (is_hollowed(view))
		return PLACE_LEANING;
	else
		state = state_between(view);
	if (state >= PLACE_LEANING && (place->is_dependent || tests_earlier(view)))
		return PLACE_WEAKENED;
	return state == PLACE_OTHER && lacks_condition(view) ? PLACE_WEAKENED : state;
}

static struct reading read_gap(struct view view, struct opening gap)
{
	view.gap = gap;
	return (struct reading){ judge(&view), .print = tokens_hash(view_around(&view, EDGE)) | 1 };
}

/* Every site counts that has two thirds of the support of the best. */
static struct reading read_place(struct view view, const vote_vec *votes, enum kinship kinship)
{
	uint32_t needed = place_quorum(view.place, kinship);
	struct reading worst = { PLACE_ABSENT };
	VEC(struct site) sites = { 0 };

	/* In a tiny file, or one that only repeats itself, the place may be anywhere. */
	if (!view.place->anchors.len && kinship == KIN_VERSION)
		return read_gap(view, (struct opening){ { 0, view.version->hashes.len } });
	for (const struct vote *vote = votes->at; votes->len && vote < votes->at + votes->len;
	     vote = vec_last(&sites)->end) {
		vec_push(&sites, next_site(votes, vote, view.place));
		needed = MAX(needed, vec_last(&sites)->support * 2 / 3);
	}
	vec_each (site, &sites) {
		struct reading reading = { PLACE_ABSENT };

		if (site->support >= needed)
			reading = read_gap(view, gap_at(*site, view.place, view.version));
		reading.is_plain = site->support >= place_quorum(view.place, KIN_UNKNOWN);
		worst = reading.state > worst.state ? reading : worst;
	}
	vec_release(&sites);
	return worst;
}

/* The old side, which the fix left nowhere in the file, stands somewhere away from its anchors. */
static bool has_old_astray(const struct view *view, const vote_vec *votes)
{
	struct token_span old = tokens_in(view->places->old, view->place->old.tokens);

	vec_each (vote, votes)
		if (view->place->is_old_telling && vote->anchor->zone == ZONE_OLD &&
		    vote->start >= 0 &&
		    vote->start + old.len <= (int64_t)view->version->hashes.len &&
		    tokens_find(
			    (struct token_span){ view->version->hashes.at + vote->start, old.len },
			    old))
			return true;
	return false;
}

void places_read(struct reading *out, const struct file_places *places,
		 const struct token_list *version, enum kinship kinship)
{
	vote_vec votes = { 0 };
	hit_vec hits = { 0 };

	list_hits(&hits, places, version);
	vec_each (place, &places->all) {
		struct view view = { places, place, version };

		cast_votes(&votes, place, &hits);
		*out = read_place(view, &votes, kinship);
		if (out->state < PLACE_LEANING && kinship == KIN_VERSION &&
		    has_old_astray(&view, &votes))
			out->state = PLACE_LEANING;
		out++;
	}
	vec_release(&hits);
	vec_release(&votes);
}
