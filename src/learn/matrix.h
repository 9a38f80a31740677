/*
 * Products of row-major matrices.
 *
 * Training multiplies with OpenBLAS. Answering uses the plain loops here instead: at our sizes they
 * are done before OpenBLAS would have loaded, and they round alike on every processor.
 */
#ifndef BUGBORN_LEARN_MATRIX_H
#define BUGBORN_LEARN_MATRIX_H

#include <bugborn.h>
#include <string.h>

struct blas;

/* OpenBLAS, without threads of its own. The caller frees `*out` with g_free(). */
bugborn_status blas_open(struct blas **out, bugborn_error *err);

struct factor {
	const float *at;
	uint32_t rows, cols; /* As stored. */
	bool is_transposed;
};

/* out += a b. `blas` may be NULL if neither factor is transposed. */
void matrix_add_product(float *out, struct factor a, struct factor b, const struct blas *blas);

typedef float four_floats __attribute__((vector_size(16)));

static inline four_floats four_at(const float *at)
{
	four_floats four;

	memcpy(&four, at, sizeof(four));
	return four;
}

/* out += scale x */
static inline void row_add(float *out, float scale, const float *x, size_t len)
{
	size_t i = 0;

	for (; i + 4 <= len; i += 4) {
		four_floats sum = four_at(out + i) + scale * four_at(x + i);

		memcpy(out + i, &sum, sizeof(sum));
	}
	for (; i < len; i++)
		out[i] += scale * x[i];
}

static inline float row_dot(const float *x, const float *y, size_t len)
{
	four_floats sums = { 0 };
	size_t i = 0;

	for (; i + 4 <= len; i += 4)
		sums += four_at(x + i) * four_at(y + i);
	for (; i < len; i++)
		sums[0] += x[i] * y[i];
	return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

#endif
