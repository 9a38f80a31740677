#include "base/vec.h"

void *vec_enlarge(void *at, size_t *capacity, size_t wanted, size_t size)
{
	*capacity = MAX(wanted, *capacity * 2 + 8);
	return g_realloc_n(at, *capacity, size);
}

static int compare_u32(const void *a, const void *b)
{
	return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

void u32_vec_make_set(u32_vec *vec)
{
	size_t kept = 0;

	vec_sort(vec, compare_u32);
	for (size_t i = 0; i < vec->len; i++)
		if (!kept || vec->at[kept - 1] != vec->at[i])
			vec->at[kept++] = vec->at[i];
	vec->len = kept;
}

size_t u32_lower_bound(const uint32_t *values, size_t count, uint32_t value)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (values[middle] < value)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}
