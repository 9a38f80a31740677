/*
 * Growable arrays that know their element's type, which GArray does not.
 *
 *     VEC(struct hunk) hunks = { 0 };
 *
 *     vec_push(&hunks, hunk);
 *     vec_each (hunk, &hunks)
 *             total += hunk->added;
 *     vec_release(&hunks);
 *
 * The macros evaluate the array more than once. Growing moves the elements.
 */
#ifndef BUGBORN_BASE_VEC_H
#define BUGBORN_BASE_VEC_H

#include <glib.h>
#include <stdint.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): types and declared names cannot be parenthesised. */
#define VEC(type)                     \
	struct {                      \
		type *at;             \
		size_t len, capacity; \
	}

#define vec_each(item, vec)                                                                     \
	for (__typeof__((vec)->at + 0) item = (vec)->at; item && item < (vec)->at + (vec)->len; \
	     item++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define vec_reserve(vec, wanted) \
	((vec)->at = vec_grow((vec)->at, &(vec)->capacity, (wanted), sizeof(*(vec)->at)))

/* Append a value, which may be a compound literal. It must not read the array itself. */
#define vec_push(vec, ...) \
	((void)(vec_reserve((vec), (vec)->len + 1), (vec)->at[(vec)->len++] = (__VA_ARGS__)))

#define vec_last(vec) (&(vec)->at[(vec)->len - 1])

#define vec_sort(vec, compare) \
	((vec)->len > 1 ? qsort((vec)->at, (vec)->len, sizeof(*(vec)->at), (compare)) : (void)0)

#define vec_release(vec) \
	((void)(g_free((vec)->at), (vec)->at = NULL, (vec)->len = 0, (vec)->capacity = 0))

/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef VEC(uint32_t) u32_vec;
typedef VEC(const char *) name_vec;

void *vec_enlarge(void *at, size_t *capacity, size_t wanted, size_t size) G_GNUC_WARN_UNUSED_RESULT
	__attribute__((returns_nonnull));

static inline void *vec_grow(void *at, size_t *capacity, size_t wanted, size_t size)
{
	return at && wanted <= *capacity ? at : vec_enlarge(at, capacity, wanted, size);
}

/*
 * Round a size up by at most a quarter. Versions of a file all differ a little in size, and
 * malloc() is slow to search among the thousands of odd holes that they leave.
 */
static inline size_t size_class(size_t size)
{
	return size | (((size_t)1 << g_bit_storage(size >> 3)) - 1);
}

void u32_vec_sort(u32_vec *vec);

/* Sort, and drop repeats: the array becomes a set. */
void u32_vec_make_set(u32_vec *vec);

/* The index of the first of the sorted `values` that is not below `value`. */
size_t u32_lower_bound(const uint32_t *values, size_t count, uint32_t value);

static inline gboolean u32_set_has(const u32_vec *set, uint32_t value)
{
	size_t i = u32_lower_bound(set->at, set->len, value);

	return i < set->len && set->at[i] == value;
}

#endif
