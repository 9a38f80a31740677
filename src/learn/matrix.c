#include "learn/matrix.h"

#include <glib.h>
#include <sched.h>

#include "base/dynamic.h"

/* The CBLAS standard fixes these, so building needs no header of OpenBLAS. */
enum {
	CBLAS_ROW_MAJOR = 101,
	CBLAS_AS_IS = 111,
	CBLAS_TRANSPOSED = 112
};

struct blas {
	void (*cblas_sgemm)(int order, int a_form, int b_form, int rows, int cols, int inner,
			    float scale, const float *a, int a_stride, const float *b, int b_stride,
			    float keep, float *out, int out_stride);
	void (*openblas_set_num_threads)(int threads);
};

/*
 * As it loads, OpenBLAS starts a spinning thread for each further processor that the loading thread
 * may use. So that thread is held to one meanwhile, which, unlike setenv(), disturbs no other.
 */
static bugborn_status load_on_one_processor(struct blas *blas, bugborn_error *err)
{
	static const char *const files[] = { "libopenblas.so.0", "libopenblas.so", NULL };
	static const struct dynamic_symbol symbols[] = {
		DYNAMIC_SYMBOL(struct blas, cblas_sgemm),
		DYNAMIC_SYMBOL(struct blas, openblas_set_num_threads),
		{ 0 },
	};
	cpu_set_t allowed, one;
	bugborn_status status;
	bool is_held;

	CPU_ZERO(&one);
	CPU_SET(MAX(sched_getcpu(), 0), &one);
	is_held = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 &&
		  sched_setaffinity(0, sizeof(one), &one) == 0;
	status = dynamic_load(blas, files, symbols, "libopenblas0", err);
	if (is_held)
		sched_setaffinity(0, sizeof(allowed), &allowed);
	return status;
}

bugborn_status blas_open(struct blas **out, bugborn_error *err)
{
	struct blas blas;
	bugborn_status status = load_on_one_processor(&blas, err);

	*out = NULL;
	if (status != BUGBORN_OK)
		return status;
	blas.openblas_set_num_threads(1);
	*out = g_memdup2(&blas, sizeof(blas));
	return BUGBORN_OK;
}

void matrix_add_product(float *out, struct factor a, struct factor b, const struct blas *blas)
{
	uint32_t rows = a.is_transposed ? a.cols : a.rows,
		 inner = a.is_transposed ? a.rows : a.cols;
	uint32_t cols = b.is_transposed ? b.rows : b.cols;

	if (!rows || !inner || !cols)
		return;
	if (blas) {
		blas->cblas_sgemm(CBLAS_ROW_MAJOR, a.is_transposed ? CBLAS_TRANSPOSED : CBLAS_AS_IS,
				  b.is_transposed ? CBLAS_TRANSPOSED : CBLAS_AS_IS, rows, cols,
				  inner, 1, a.at, a.cols, b.at, b.cols, 1, out, cols);
		return;
	}
	g_assert(!a.is_transposed && !b.is_transposed);
	for (size_t row = 0; row < rows; row++)
		for (size_t i = 0; i < inner; i++)
			row_add(out + row * cols, a.at[row * inner + i], b.at + i * cols, cols);
}
