#include "learn/ops.h"

#include <math.h>

#include "learn/random.h"

/* The gradient goes to the table as shares, so a step costs nothing for the rows it did not use. */
struct tensor *op_embed(struct tape *tape, struct weight table, const struct bag *bags,
			uint32_t count)
{
	struct tensor *out = tape_record(tape, count, table.cols, (struct operation){ 0 });

	for (uint32_t i = 0; i < count; i++) {
		float scale = 1 / sqrtf(MAX(bags[i].count, 1));

		for (uint32_t j = 0; j < bags[i].count; j++) {
			size_t offset = table.offset + (size_t)bags[i].rows[j] * table.cols;

			row_add(tensor_row(out, i), scale, tape->weights + offset, table.cols);
			if (out->grad)
				vec_push(&tape->shares, (struct share){ offset, table.cols, scale,
									tensor_grad_row(out, i) });
		}
	}
	return out;
}

static struct factor value_of(const struct tensor *tensor, bool is_transposed)
{
	return (struct factor){ tensor->value, tensor->rows, tensor->cols, is_transposed };
}

static void linear_backward(const struct tape *tape, const struct operation *op)
{
	const struct tensor *out = op->out, *x = op->in[0], *w = op->in[1], *bias = op->in[2];
	struct factor grad = { out->grad, out->rows, out->cols, false };

	if (x->grad)
		matrix_add_product(x->grad, grad, value_of(w, true), tape->blas);
	matrix_add_product(w->grad, value_of(x, true), grad, tape->blas);
	for (uint32_t row = 0; row < out->rows; row++)
		row_add(bias->grad, 1, tensor_grad_row(out, row), out->cols);
}

struct tensor *op_linear(struct tape *tape, struct tensor *x, struct tensor *w, struct tensor *bias)
{
	struct tensor *out =
		tape_record(tape, x->rows, w->cols,
			    (struct operation){ linear_backward, .in = { x, w, bias } });

	g_assert(x->cols == w->rows && bias->cols == w->cols);
	for (uint32_t row = 0; row < out->rows; row++)
		memcpy(tensor_row(out, row), bias->value, out->cols * sizeof(float));
	matrix_add_product(out->value, value_of(x, false), value_of(w, false), tape->blas);
	return out;
}

static void add_backward(const struct tape *tape G_GNUC_UNUSED, const struct operation *op)
{
	for (int i = 0; i < 2; i++)
		if (op->in[i]->grad)
			row_add(op->in[i]->grad, 1, op->out->grad, tensor_size(op->out));
}

struct tensor *op_add(struct tape *tape, struct tensor *a, struct tensor *b)
{
	struct tensor *out = tape_record(tape, a->rows, a->cols,
					 (struct operation){ add_backward, .in = { a, b } });

	g_assert(a->rows == b->rows && a->cols == b->cols);
	row_add(out->value, 1, a->value, tensor_size(out));
	row_add(out->value, 1, b->value, tensor_size(out));
	return out;
}

/* For an operation on single values that saved its derivative at each. */
static void slopes_backward(const struct tape *tape G_GNUC_UNUSED, const struct operation *op)
{
	const float *slopes = op->saved;

	for (size_t i = 0; op->in[0]->grad && i < tensor_size(op->out); i++)
		op->in[0]->grad[i] += slopes[i] * op->out->grad[i];
}

/* In its usual approximation by tanh, here written as a sigmoid. */
struct tensor *op_gelu(struct tape *tape, struct tensor *x)
{
	const float linear = 1.5957691f, cubic = 0.0713548f;
	float *slopes = tape_alloc(tape, tensor_size(x), sizeof(float));
	struct tensor *out =
		tape_record(tape, x->rows, x->cols,
			    (struct operation){ slopes_backward, .in = { x }, .saved = slopes });

	for (size_t i = 0; i < tensor_size(x); i++) {
		float v = x->value[i], gate = 1 / (1 + expf(-v * (linear + cubic * v * v)));

		out->value[i] = v * gate;
		slopes[i] = gate + v * gate * (1 - gate) * (linear + 3 * cubic * v * v);
	}
	return out;
}

struct tensor *op_dropout(struct tape *tape, struct tensor *x, float share)
{
	struct tensor *out;
	float *slopes;

	if (!tape->blas || share == 0)
		return x;
	slopes = tape_alloc(tape, tensor_size(x), sizeof(float));
	out = tape_record(tape, x->rows, x->cols,
			  (struct operation){ slopes_backward, .in = { x }, .saved = slopes });
	for (size_t i = 0; i < tensor_size(x); i++) {
		slopes[i] = (random_unit(&tape->random) >= share) / (1 - share);
		out->value[i] = slopes[i] * x->value[i];
	}
	return out;
}

/* A row is standardised as (x - mean) * scale. */
struct moments {
	float mean, scale;
};

static struct moments moments_of(const float *row, uint32_t len)
{
	float mean = 0, variance = 0;

	for (uint32_t i = 0; i < len; i++)
		mean += row[i];
	mean /= len;
	for (uint32_t i = 0; i < len; i++)
		variance += (row[i] - mean) * (row[i] - mean);
	return (struct moments){ mean, 1 / sqrtf(variance / len + 1e-5f) };
}

static void normalize_backward(const struct tape *tape G_GNUC_UNUSED, const struct operation *op)
{
	const struct tensor *x = op->in[0], *affine = op->in[1];
	const struct moments *moments = op->saved;
	const float *gain = affine->value;

	for (uint32_t row = 0; row < x->rows; row++, moments++) {
		const float *value = tensor_row(x, row), *grad = tensor_grad_row(op->out, row);
		float shift = row_dot(grad, gain, x->cols) / x->cols, stretch = 0;

		row_add(tensor_grad_row(affine, 1), 1, grad, x->cols);
		for (uint32_t i = 0; i < x->cols; i++) {
			float standard = (value[i] - moments->mean) * moments->scale;

			affine->grad[i] += grad[i] * standard;
			stretch += grad[i] * gain[i] * standard;
		}
		stretch *= moments->scale / x->cols;
		for (uint32_t i = 0; x->grad && i < x->cols; i++)
			tensor_grad_row(x, row)[i] +=
				moments->scale *
				(grad[i] * gain[i] - shift - stretch * (value[i] - moments->mean));
	}
}

struct tensor *op_normalize(struct tape *tape, struct tensor *x, struct tensor *affine)
{
	struct moments *moments = tape_alloc(tape, x->rows, sizeof(*moments));
	struct tensor *out = tape_record(
		tape, x->rows, x->cols,
		(struct operation){ normalize_backward, .in = { x, affine }, .saved = moments });
	const float *gain = tensor_row(affine, 0), *bias = tensor_row(affine, 1);

	for (uint32_t row = 0; row < x->rows; row++, moments++) {
		const float *value = tensor_row(x, row);

		*moments = moments_of(value, x->cols);
		for (uint32_t i = 0; i < x->cols; i++)
			tensor_row(out, row)[i] =
				(value[i] - moments->mean) * moments->scale * gain[i] + bias[i];
	}
	return out;
}

static void gather_backward(const struct tape *tape G_GNUC_UNUSED, const struct operation *op)
{
	const struct tensor *x = op->in[0];
	const uint32_t *rows = op->saved;

	for (uint32_t i = 0; x->grad && i < op->out->rows; i++)
		row_add(tensor_grad_row(x, rows[i]), 1, tensor_grad_row(op->out, i), x->cols);
}

struct tensor *op_gather(struct tape *tape, struct tensor *x, const uint32_t *rows, uint32_t count)
{
	struct tensor *out =
		tape_record(tape, count, x->cols,
			    (struct operation){ gather_backward, .in = { x }, .saved = rows });

	for (uint32_t i = 0; i < count; i++)
		memcpy(tensor_row(out, i), tensor_row(x, rows[i]), x->cols * sizeof(float));
	return out;
}
