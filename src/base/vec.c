#include "base/vec.h"

void *vec_enlarge(void *at, size_t *capacity, size_t wanted, size_t size)
{
	*capacity = MAX(wanted, *capacity * 2 + 8);
	return g_realloc_n(at, *capacity, size);
}

/* Shell's sort, which spares short lists the calls and the buffer of qsort(). */
void u32_vec_sort(u32_vec *vec)
{
	size_t gap = 1;

	while (gap < vec->len / 4)
		gap = 3 * gap + 1;
	for (; gap; gap /= 3) {
		for (size_t i = gap; i < vec->len; i++) {
			uint32_t value = vec->at[i];
			size_t hole = i;

			for (; hole >= gap && vec->at[hole - gap] > value; hole -= gap)
				vec->at[hole] = vec->at[hole - gap];
			vec->at[hole] = value;
		}
	}
}

void u32_vec_make_set(u32_vec *vec)
{
	size_t kept = 0;

	u32_vec_sort(vec);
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
