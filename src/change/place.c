/* Cutting a file's change into places, and choosing what each is recognised by. */
#include "change/place.h"

#include "base/bits.h"

/* All of these count tokens. */
enum {
	NEARBY = 128,	    /* What is to be told from a side lies within this distance of it. */
	ANCHOR_REACH = 600, /* No anchor is farther from its place. */
	BESIDE = 16,
	LEAST_MARGIN = 4,
	TELLING_WORDS = 3, /* Code with fewer words, such as `return -1;`, says nothing alone. */
	FAR_APART = 1000,  /* The distance between two sides is not counted further. */
	LARGEST_DIFFED = 2000, /* A larger place is recognised by its old lines alone. */
};

enum {
	ANCHORS_AROUND = 32, /* On each side. */
	ANCHORS_WITHIN = 24
};

/* Cutting */

/* The hash of each line, and its first token. `starts` ends with the number of tokens. */
static void list_lines(u32_vec *hashes, u32_vec *starts, const struct token_list *list)
{
	struct line_range line = { 0 };

	while (line.end < list->hashes.len) {
		line = tokens_line_from(list, line.end);
		vec_push(hashes, tokens_hash(tokens_in(list, line)));
		vec_push(starts, line.first);
	}
	vec_push(starts, line.end);
}

static bool are_equal(struct token_span a, struct token_span b)
{
	return a.len == b.len && (!a.len || tokens_find(a, b));
}

/* Hunks with less than a run between them are one place, since no anchor could part them. */
static void add_hunk(struct file_places *places, struct hunk tokens)
{
	struct place *last = places->all.len ? vec_last(&places->all) : NULL;

	if (last && tokens.old.first < last->old.tokens.end + RUN_LENGTH) {
		last->old.tokens.end = tokens.old.end;
		last->new.tokens.end = tokens.new.end;
	} else {
		vec_push(&places->all, (struct place){ { tokens.old }, { tokens.new } });
	}
}

static bool changes_tokens(const struct file_places *places, const struct place *place,
			   void *payload G_GNUC_UNUSED)
{
	return !are_equal(tokens_in(places->old, place->old.tokens),
			  tokens_in(places->new, place->new.tokens));
}

void places_cut(struct file_places *out, struct token_list *old, struct token_list *new)
{
	u32_vec old_lines = { 0 }, old_starts = { 0 }, new_lines = { 0 }, new_starts = { 0 };
	hunk_vec hunks = { 0 };

	*out = (struct file_places){ token_list_ref(old), token_list_ref(new) };
	list_lines(&old_lines, &old_starts, old);
	list_lines(&new_lines, &new_starts, new);
	diff_items(&hunks, &old_lines, &new_lines);
	vec_each (lines, &hunks)
		add_hunk(out, (struct hunk){ { old_starts.at[lines->old.first],
					       old_starts.at[lines->old.end] },
					     { new_starts.at[lines->new.first],
					       new_starts.at[lines->new.end] } });
	places_keep(out, changes_tokens, NULL);
	vec_release(&hunks);
	vec_release(&new_starts);
	vec_release(&new_lines);
	vec_release(&old_starts);
	vec_release(&old_lines);
}

static void place_release(struct place *place)
{
	vec_release(&place->anchors);
	vec_release(&place->new_words);
	vec_release(&place->old_lines);
	vec_release(&place->old_bits);
}

void places_keep(struct file_places *places, place_test *is_kept, void *payload)
{
	size_t kept = 0;

	vec_each (place, &places->all) {
		if (is_kept(places, place, payload))
			places->all.at[kept++] = *place;
		else
			place_release(place);
	}
	places->all.len = kept;
}

void places_release(struct file_places *places)
{
	vec_each (place, &places->all)
		place_release(place);
	vec_release(&places->all);
	vec_release(&places->runs);
	g_free(places->sieve);
	token_list_unref(places->old);
	token_list_unref(places->new);
	*places = (struct file_places){ 0 };
}

/* Anchors */

/* How often each run occurs, up to 2. Runs that share a slot seem commoner, and are passed over. */
struct run_counts {
	uint8_t *counts;
	uint32_t mask;
};

static struct run_counts count_runs(const struct token_list *list)
{
	struct run_counts runs = { .mask = (16U << g_bit_storage(list->hashes.len)) - 1 };

	runs.counts = g_malloc0((size_t)runs.mask + 1);
	for (size_t i = 0; i + RUN_LENGTH <= list->hashes.len; i++) {
		uint8_t *count = &runs.counts[run_hash(list->hashes.at + i) & runs.mask];

		*count += *count < 2;
	}
	return runs;
}

struct anchoring {
	const struct file_places *places;
	struct run_counts old, new;
	uint64_t *changed; /* The runs of the old version that overlap a place, by their starts. */
};

/* Add the run at a token, if it occurs just where its zone says. Returns whether it does. */
static bool add_anchor(struct place *place, const struct anchoring *anchoring, int64_t token,
		       enum anchor_zone zone)
{
	const struct token_list *list =
		zone == ZONE_NEW ? anchoring->places->new : anchoring->places->old;
	uint32_t origin = zone == ZONE_BELOW ? place->old.tokens.end
			  : zone == ZONE_NEW ? place->new.tokens.first
					     : place->old.tokens.first;
	uint32_t run;

	if (token < 0 || token + RUN_LENGTH > (int64_t)list->hashes.len ||
	    ((zone == ZONE_ABOVE || zone == ZONE_BELOW) && bits_have(anchoring->changed, token)))
		return false;
	run = run_hash(list->hashes.at + token);
	if (anchoring->old.counts[run & anchoring->old.mask] != (zone != ZONE_NEW) ||
	    anchoring->new.counts[run & anchoring->new.mask] != (zone != ZONE_OLD))
		return false;
	vec_push(&place->anchors, (struct anchor){ run, (int32_t)(token - origin), zone });
	return true;
}

static void anchor_around(struct place *place, const struct anchoring *anchoring)
{
	int64_t above = (int64_t)place->old.tokens.first - RUN_LENGTH,
		below = place->old.tokens.end;

	for (int step = 0, found = 0; step < ANCHOR_REACH && found < ANCHORS_AROUND; step++)
		found += add_anchor(place, anchoring, above - step, ZONE_ABOVE);
	for (int step = 0, found = 0; step < ANCHOR_REACH && found < ANCHORS_AROUND; step++)
		found += add_anchor(place, anchoring, below + step, ZONE_BELOW);
}

/* The anchors of a long side are spread over its length. */
static void anchor_within(struct place *place, const struct anchoring *anchoring,
			  struct line_range tokens, enum anchor_zone zone)
{
	uint32_t stride = range_len(tokens) / ANCHORS_WITHIN + 1;

	for (uint32_t token = tokens.first; token + RUN_LENGTH <= tokens.end;)
		token += add_anchor(place, anchoring, token, zone) ? stride : 1;
}

/* What tells the sides apart */

static void find_margin(struct place_side *side, const struct token_list *own,
			struct token_span other)
{
	side->is_distinct =
		range_len(side->tokens) && !tokens_find(other, tokens_in(own, side->tokens));
	side->margin = range_len(side->tokens) ? LEAST_MARGIN : 2 * LEAST_MARGIN;
	while (side->margin < NEARBY &&
	       tokens_find(other, tokens_in(own, tokens_around(own, side->tokens, side->margin))))
		side->margin *= 2;
}

static bool is_telling(const struct token_list *list, struct line_range tokens)
{
	uint32_t words = 0;

	for (uint32_t token = tokens.first; token < tokens.end; token++)
		words += (list->marks.at[token] & MARK_IS_WORD) != 0;
	return words >= TELLING_WORDS;
}

static void list_telling_lines(u32_vec *out, const struct token_list *list,
			       struct line_range tokens)
{
	for (struct line_range line = { 0, tokens.first }; line.end < tokens.end;) {
		line = tokens_line_from(list, line.end);
		if (is_telling(list, line))
			vec_push(out, line_key(list, line));
	}
	u32_vec_make_set(out);
}

static void list_old_lines(struct place *place, const struct file_places *places)
{
	u32_vec old = { 0 }, new = { 0 };

	list_telling_lines(&old, places->old, place->old.tokens);
	list_telling_lines(&new, places->new,
			   tokens_around(places->new, place->new.tokens, NEARBY));
	vec_each (line, &old)
		if (!u32_set_has(&new, *line))
			vec_push(&place->old_lines, *line);
	vec_release(&new);
	vec_release(&old);
}

static void list_old_bits(struct place *place, const struct file_places *places,
			  struct token_span nearby)
{
	struct token_span old = tokens_in(places->old, place->old.tokens);
	struct token_span new = tokens_in(places->new, place->new.tokens);
	hunk_vec hunks = { 0 };

	if (old.len && old.len + new.len <= LARGEST_DIFFED)
		tokens_diff(&hunks, old, new);
	vec_each (hunk, &hunks) {
		struct line_range bit = { place->old.tokens.first + hunk->old.first,
					  place->old.tokens.first + hunk->old.end };

		bit = tokens_around(places->old, bit, BIT_MARGIN);
		if (is_telling(places->old, bit) &&
		    !tokens_find(nearby, tokens_in(places->old, bit)))
			vec_push(&place->old_bits, bit);
	}
	vec_release(&hunks);
}

static void list_new_words(struct place *place, const struct file_places *places)
{
	struct token_span old =
		tokens_in(places->old, tokens_around(places->old, place->old.tokens, BESIDE));
	u32_vec known = { 0 };

	for (uint32_t i = 0; i < old.len; i++)
		vec_push(&known, old.at[i]);
	u32_vec_make_set(&known);
	for (uint32_t token = place->new.tokens.first; token < place->new.tokens.end; token++)
		if (places->new->marks.at[token] & MARK_IS_WORD &&
		    !u32_set_has(&known, places->new->hashes.at[token]))
			vec_push(&place->new_words, places->new->hashes.at[token]);
	u32_vec_make_set(&place->new_words);
	vec_release(&known);
}

static void describe_sides(struct place *place, const struct file_places *places)
{
	struct token_span old =
		tokens_in(places->old, tokens_around(places->old, place->old.tokens, NEARBY));
	struct token_span new =
		tokens_in(places->new, tokens_around(places->new, place->new.tokens, NEARBY));

	find_margin(&place->old, places->old, new);
	find_margin(&place->new, places->new, old);
	place->is_old_telling =
		is_telling(places->old, place->old.tokens) ||
		(!range_len(place->new.tokens) && range_len(place->old.tokens) > RUN_LENGTH);
	/* In doubt the old side is taken to be there: only a like line right beside it can explain
	 * it. */
	place->old.is_distinct |=
		!place_only_adds(place) &&
		!tokens_find(tokens_in(places->new,
				       tokens_around(places->new, place->new.tokens, BESIDE)),
			     tokens_in(places->old, place->old.tokens));
	place->distance = tokens_distance(tokens_in(places->old, place->old.tokens),
					  tokens_in(places->new, place->new.tokens), FAR_APART);
	list_new_words(place, places);
	list_old_lines(place, places);
	list_old_bits(place, places, new);
}

static void list_runs(struct file_places *places)
{
	vec_each (place, &places->all)
		vec_each (anchor, &place->anchors)
			vec_push(&places->runs, anchor->run);
	u32_vec_make_set(&places->runs);
	places->sieve_mask = (256U << g_bit_storage(places->runs.len)) - 1;
	places->sieve = bits_new(places->sieve_mask);
	vec_each (run, &places->runs)
		bits_add(places->sieve, *run & places->sieve_mask);
}

void places_anchor(struct file_places *places)
{
	struct anchoring anchoring = { places, count_runs(places->old), count_runs(places->new),
				       bits_new(places->old->hashes.len) };

	vec_each (place, &places->all)
		for (uint32_t token =
			     tokens_around(places->old, place->old.tokens, RUN_LENGTH - 1).first;
		     token < place->old.tokens.end; token++)
			bits_add(anchoring.changed, token);
	vec_each (place, &places->all) {
		anchor_within(place, &anchoring, place->old.tokens, ZONE_OLD);
		anchor_within(place, &anchoring, place->new.tokens, ZONE_NEW);
		anchor_around(place, &anchoring);
		describe_sides(place, places);
	}
	list_runs(places);
	g_free(anchoring.changed);
	g_free(anchoring.new.counts);
	g_free(anchoring.old.counts);
}

bool place_adds_test(const struct file_places *places, const struct place *place)
{
	return tokens_count_tests(tokens_in(places->new, place->new.tokens)) >
	       tokens_count_tests(tokens_in(places->old, place->old.tokens));
}
