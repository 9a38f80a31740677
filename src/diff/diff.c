/*
 * Two versions of a file are nearly the same, so the work shrinks at each step:
 *
 *  1. The common head and tail are found by comparing bytes. What is left is the window.
 *  2. The window's lines are numbered, equal lines alike.
 *  3. Lines that the other text lacks are changed for sure, and so is a blank or a brace lost among
 *     them. Leaving both out keeps a rewritten block one hunk, and Myers's input short.
 *  4. Myers compares the rest, and the resulting runs slide to where they read best.
 */
#include "diff/diff.h"

#include "base/hash.h"
#include "diff/myers.h"
#include "diff/slide.h"

enum {
	OLD,
	NEW,
	SIDES
};
enum {
	MAX_COMMON_THRESHOLD = 1024,
	NEIGHBOURHOOD = 100,
	SIEVE_BITS = 4096,
	TAIL_BLOCK = 1024
};

/* How often the other text has a line. */
enum rarity {
	ABSENT,
	PRESENT,
	COMMON
};

struct line_class {
	uint64_t hash;
	uint32_t count[SIDES];
	uint32_t old_line; /* One that it was seen at. */
};

/* An open hash table; a line's number is its slot. */
struct classes {
	struct line_class *slots;
	uint32_t mask;
	uint64_t sieve[SIEVE_BITS / 64]; /* Rules most other lines out without hashing them. */
};

struct side {
	struct marked_text marked;
	struct line_range window;
	uint32_t horizon;  /* Lines from here on do not count towards making a line common. */
	uint32_t *numbers; /* Of the window's lines. */
};

/* `git blame` never looks at the whole blocks of a common tail. Doing so too gives its hunks. */
static uint32_t horizon_of(const struct side *side, size_t suffix)
{
	const struct text *text = side->marked.text;
	uint32_t line = text_line_at(text, text->size - suffix / TAIL_BLOCK * TAIL_BLOCK);

	return CLAMP(line + 1, side->window.end, text->lines);
}

static void find_windows(struct side *old, struct side *new)
{
	const struct text *a = old->marked.text, *b = new->marked.text;
	struct span all_a = { a->data, a->size }, all_b = { b->data, b->size };
	size_t prefix = span_common_prefix(all_a, all_b), suffix = span_common_suffix(all_a, all_b);
	uint32_t head = MIN(text_line_at(a, prefix), text_line_at(b, prefix));
	uint32_t tail = a->lines - u32_lower_bound(a->starts, a->lines, a->size - suffix);

	/* The first line of the common bytes may be only the end of a line in the other text. */
	tail = MIN(tail, MIN(a->lines, b->lines) - head);
	if (tail && text_line(a, a->lines - tail).len != text_line(b, b->lines - tail).len)
		tail--;
	old->window = (struct line_range){ head, a->lines - tail };
	new->window = (struct line_range){ head, b->lines - tail };
	old->horizon = horizon_of(old, suffix);
	new->horizon = horizon_of(new, suffix);
}

static inline uint32_t sieve_bit(struct span line)
{
	return (line.len * 67 + (uint8_t)line.at[line.len / 2]) % SIEVE_BITS;
}

/* The line's slot, or the empty one where it belongs. */
static inline uint32_t slot_of(const struct classes *classes, uint64_t hash)
{
	uint32_t slot = (hash >> 1) & classes->mask;

	while (classes->slots[slot].hash && classes->slots[slot].hash != hash)
		slot = (slot + 1) & classes->mask;
	return slot;
}

static inline uint64_t line_hash(struct span line)
{
	return hash_bytes(line.at, line.len) | 1;
}

static inline uint32_t number_line(struct side *side, struct classes *classes, int which,
				   uint32_t line)
{
	struct span span = text_line(side->marked.text, line);
	uint64_t hash = line_hash(span);
	uint32_t slot = slot_of(classes, hash), bit = sieve_bit(span);

	classes->slots[slot].hash = hash;
	classes->slots[slot].count[which]++;
	classes->sieve[bit / 64] |= UINT64_C(1) << bit % 64;
	return side->numbers[line - side->window.first] = slot;
}

/* Number the new lines from `y` on that equal the old from `x` on. Returns how many there are. */
static uint32_t copy_numbers(struct side *sides, struct classes *classes, uint32_t x, uint32_t y)
{
	const struct side *old = &sides[OLD], *new = &sides[NEW];
	const struct text *a = old->marked.text, *b = new->marked.text;
	size_t common =
		span_common_prefix(text_lines(a, (struct line_range){ x, old->window.end }),
				   text_lines(b, (struct line_range){ y, new->window.end }));
	uint32_t count = 0;

	/* Strictly less: a last line without a newline may be only the start of the other. */
	for (; x + count < old->window.end && a->starts[x + count + 1] - a->starts[x] < common;
	     count++) {
		uint32_t slot = old->numbers[x + count - old->window.first];

		new->numbers[y + count - new->window.first] = slot;
		classes->slots[slot].count[NEW]++;
	}
	return count;
}

/* Most of a wide window is unchanged, so after a line that is unique, bytes are compared again. */
static void number_windows(struct side *sides, struct classes *classes)
{
	for (int i = 0; i < SIDES; i++)
		sides[i].numbers = g_new(uint32_t, range_len(sides[i].window));
	for (uint32_t x = sides[OLD].window.first; x < sides[OLD].window.end; x++)
		classes->slots[number_line(&sides[OLD], classes, OLD, x)].old_line = x;
	for (uint32_t y = sides[NEW].window.first; y < sides[NEW].window.end; y++) {
		struct line_class *class =
			&classes->slots[number_line(&sides[NEW], classes, NEW, y)];

		if (class->count[OLD] == 1)
			y += copy_numbers(sides, classes, class->old_line + 1, y + 1);
	}
}

/* Count the window's lines where they recur in lines that both texts share. */
static void count_shared(struct classes *classes, const struct text *text, struct line_range lines)
{
	for (uint32_t i = lines.first; i < lines.end; i++) {
		struct span line = text_line(text, i);
		uint32_t bit = sieve_bit(line);
		struct line_class *class;

		if (!(classes->sieve[bit / 64] >> bit % 64 & 1))
			continue;
		class = &classes->slots[slot_of(classes, line_hash(line))];
		if (class->hash) {
			class->count[OLD]++;
			class->count[NEW]++;
		}
	}
}

/* Whether the common line at `at` has absent lines on both sides, and they far outnumber it. */
static bool is_lost(const uint8_t *rarities, int32_t count, int32_t at)
{
	int absent = 0, common = 2;

	for (int step = -1; step <= 1; step += 2) {
		int before = absent;

		for (int32_t i = at + step;
		     i >= 0 && i < count && abs(i - at) <= NEIGHBOURHOOD && rarities[i] != PRESENT;
		     i += step) {
			absent += rarities[i] == ABSENT;
			common += rarities[i] == COMMON;
		}
		if (absent == before)
			return false;
	}
	return absent > 3 * common;
}

/* Mark the lines that are changed for sure, and move the others' numbers to the front. */
static struct sequence keep_comparable(struct side *side, const struct classes *classes, int other)
{
	uint32_t count = range_len(side->window), kept = 0;
	uint32_t threshold = MIN(1U << (g_bit_storage(side->horizon) + 1) / 2,
				 MAX_COMMON_THRESHOLD); /* About the root of the length. */
	uint8_t *rarities = g_malloc(count);

	for (uint32_t i = 0; i < count; i++) {
		uint32_t matches = classes->slots[side->numbers[i]].count[other];

		rarities[i] = !matches ? ABSENT : matches < threshold ? PRESENT : COMMON;
	}
	for (uint32_t i = 0; i < count; i++) {
		if (rarities[i] == ABSENT || (rarities[i] == COMMON && is_lost(rarities, count, i)))
			side->marked.changed[side->window.first + i] = true;
		else
			side->numbers[kept++] = side->numbers[i];
	}
	g_free(rarities);
	return (struct sequence){ side->numbers, kept, g_new0(bool, kept + 1) };
}

static void mark_compared(struct side *side, const struct sequence *compared)
{
	for (uint32_t line = side->window.first, i = 0; line < side->window.end; line++)
		if (!side->marked.changed[line])
			side->marked.changed[line] = compared->changed[i++];
}

static void compare_windows(struct side *sides)
{
	const struct text *old = sides[OLD].marked.text;
	size_t lines = (size_t)range_len(sides[OLD].window) + range_len(sides[NEW].window);
	size_t slots = (size_t)1 << g_bit_storage(lines + lines / 4);
	struct classes classes = { g_new0(struct line_class, slots), slots - 1 };
	struct sequence compared[SIDES];

	number_windows(sides, &classes);
	if (lines > 2) {
		count_shared(&classes, old, (struct line_range){ 0, sides[OLD].window.first });
		count_shared(&classes, old,
			     (struct line_range){ sides[OLD].window.end, sides[OLD].horizon });
	}
	for (int i = 0; i < SIDES; i++)
		compared[i] = keep_comparable(&sides[i], &classes, !i);
	myers_compare(&compared[OLD], &compared[NEW]);
	for (int i = 0; i < SIDES; i++) {
		mark_compared(&sides[i], &compared[i]);
		g_free(compared[i].changed);
		g_free(sides[i].numbers);
	}
	g_free(classes.slots);
}

/* Both arrays end with an extra false. */
static void collect_hunks(hunk_vec *out, const bool *old, uint32_t old_count, const bool *new,
			  uint32_t new_count)
{
	for (uint32_t x = 0, y = 0;;) {
		uint32_t same = unchanged_run(old + x, old_count - x);
		struct hunk hunk;

		same = unchanged_run(new + y, MIN(same, new_count - y));
		hunk = (struct hunk){ { x + same }, { y + same } };
		for (x += same; old[x];)
			x++;
		for (y += same; new[y];)
			y++;
		if (x == hunk.old.first && y == hunk.new.first)
			return;
		hunk.old.end = x;
		hunk.new.end = y;
		vec_push(out, hunk);
	}
}

void diff_texts(hunk_vec *out, const struct text *old, const struct text *new)
{
	bool *marks = g_new0(bool, (size_t)old->lines + new->lines + 4);
	struct side sides[SIDES] = { { { old, marks + 1 } }, { { new, marks + old->lines + 3 } } };

	find_windows(&sides[OLD], &sides[NEW]);
	if (range_len(sides[OLD].window) && range_len(sides[NEW].window))
		compare_windows(sides);
	else
		for (int i = 0; i < SIDES; i++)
			memset(sides[i].marked.changed + sides[i].window.first, true,
			       range_len(sides[i].window));
	slide_runs(&sides[OLD].marked, &sides[NEW].marked, sides[OLD].window);

	/* The old text's runs may have slid above the window. */
	sides[NEW].window.first = unchanged_run(sides[OLD].marked.changed, sides[NEW].window.first);
	slide_runs(&sides[NEW].marked, &sides[OLD].marked, sides[NEW].window);
	collect_hunks(out, sides[OLD].marked.changed, old->lines, sides[NEW].marked.changed,
		      new->lines);
	g_free(marks);
}

void diff_items(hunk_vec *out, const u32_vec *old, const u32_vec *new)
{
	bool *marks = g_new0(bool, old->len + new->len + 2);
	struct sequence a = { old->at, old->len, marks };
	struct sequence b = { new->at, new->len, marks + old->len + 1 };

	myers_compare(&a, &b);
	collect_hunks(out, a.changed, a.count, b.changed, b.count);
	g_free(marks);
}
