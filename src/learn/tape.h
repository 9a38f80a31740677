/*
 * Matrices that remember how they were made, so that a loss can be differentiated.
 *
 *     struct tensor *hidden = op_gelu(tape, op_linear(tape, input, weight, bias));
 *     ...
 *     tape_backward(tape, loss);
 *     tape_collect(gradient, tape);
 *
 * Each operation (ops.h, attention.h, loss.h) computes its result at once and records how it
 * will pass the result's gradient back to its inputs. A tape owns all of its tensors until it is
 * reset, and reuses their memory. It only reads the weights, so many tapes may run side by side.
 */
#ifndef BUGBORN_LEARN_TAPE_H
#define BUGBORN_LEARN_TAPE_H

#include "base/vec.h"
#include "learn/matrix.h"

struct tensor {
	uint32_t rows, cols;
	float *value;
	float *grad; /* NULL for a constant, and on a tape that does not learn. */
};

/* A matrix's place in a model's one array of weights. */
struct weight {
	size_t offset;
	uint32_t rows, cols;
};

struct tape;

struct operation {
	void (*backward)(const struct tape *tape, const struct operation *op);
	struct tensor *out, *in[4];
	const void *saved; /* Whatever else `backward` needs. */
};

/* Part of the gradient of the weights: `len` values to add, scaled, at `offset`. */
struct share {
	size_t offset, len;
	float scale;
	const float *grad;
};

struct tape {
	const float *weights;
	const struct blas *blas; /* NULL on a tape that does not learn. */
	uint64_t random;

	VEC(struct operation) operations;
	VEC(struct share) shares;
	VEC(char *) full_blocks;
	char *block;
	size_t block_size, block_used;
};

void tape_init(struct tape *tape, const float *weights, const struct blas *blas);
void tape_release(struct tape *tape);

/* Forget every tensor. */
void tape_reset(struct tape *tape);

/* Zeroed memory that lasts until the reset. */
void *tape_alloc(struct tape *tape, size_t count, size_t size) __attribute__((returns_nonnull));

/* Zeroes, for the caller to fill. */
struct tensor *tape_constant(struct tape *tape, uint32_t rows, uint32_t cols);

/* A constant whose values are the caller's, and last until the reset. */
struct tensor *tape_borrow(struct tape *tape, float *values, uint32_t rows, uint32_t cols);

struct tensor *tape_weight(struct tape *tape, struct weight weight);

/* Record an operation, and return its zeroed result. */
struct tensor *tape_record(struct tape *tape, uint32_t rows, uint32_t cols, struct operation op);

/* Differentiate `loss`, which is one number. */
void tape_backward(struct tape *tape, struct tensor *loss);

/* Add what tape_backward() found to `gradient`, which is laid out like the weights. */
void tape_collect(float *gradient, const struct tape *tape);

static inline size_t tensor_size(const struct tensor *tensor)
{
	return (size_t)tensor->rows * tensor->cols;
}

static inline float *tensor_row(const struct tensor *tensor, size_t row)
{
	return tensor->value + row * tensor->cols;
}

static inline float *tensor_grad_row(const struct tensor *tensor, size_t row)
{
	return tensor->grad + row * tensor->cols;
}

#endif
