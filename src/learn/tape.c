#include "learn/tape.h"

enum {
	FIRST_BLOCK_SIZE = 1 << 16,
	ALIGNMENT = 16
};

void tape_init(struct tape *tape, const float *weights, const struct blas *blas)
{
	*tape = (struct tape){ .weights = weights, .blas = blas };
}

void tape_reset(struct tape *tape)
{
	vec_each (block, &tape->full_blocks)
		g_free(*block);
	tape->full_blocks.len = tape->operations.len = tape->shares.len = tape->block_used = 0;
}

void tape_release(struct tape *tape)
{
	tape_reset(tape);
	vec_release(&tape->full_blocks);
	vec_release(&tape->operations);
	vec_release(&tape->shares);
	g_clear_pointer(&tape->block, g_free);
}

/* Blocks double, and a reset keeps the last, so a tape soon stops allocating. */
void *tape_alloc(struct tape *tape, size_t count, size_t size)
{
	size_t wanted = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

	if (!tape->block || wanted > tape->block_size - tape->block_used) {
		vec_push(&tape->full_blocks, tape->block);
		tape->block_size = 2 * (tape->block_size + wanted) + FIRST_BLOCK_SIZE;
		tape->block = g_malloc(tape->block_size);
		tape->block_used = 0;
	}
	tape->block_used += wanted;
	return memset(tape->block + tape->block_used - wanted, 0, wanted);
}

static struct tensor *tensor_new(struct tape *tape, uint32_t rows, uint32_t cols, bool learns)
{
	struct tensor *tensor = tape_alloc(tape, 1, sizeof(*tensor));

	*tensor = (struct tensor){ rows, cols };
	if (learns)
		tensor->grad = tape_alloc(tape, tensor_size(tensor), sizeof(float));
	return tensor;
}

struct tensor *tape_borrow(struct tape *tape, float *values, uint32_t rows, uint32_t cols)
{
	struct tensor *tensor = tensor_new(tape, rows, cols, false);

	tensor->value = values;
	return tensor;
}

struct tensor *tape_constant(struct tape *tape, uint32_t rows, uint32_t cols)
{
	return tape_borrow(tape, tape_alloc(tape, (size_t)rows * cols, sizeof(float)), rows, cols);
}

struct tensor *tape_weight(struct tape *tape, struct weight weight)
{
	struct tensor *tensor = tensor_new(tape, weight.rows, weight.cols, tape->blas);

	tensor->value = (float *)tape->weights + weight.offset;
	if (tape->blas)
		vec_push(&tape->shares,
			 (struct share){ weight.offset, tensor_size(tensor), 1, tensor->grad });
	return tensor;
}

struct tensor *tape_record(struct tape *tape, uint32_t rows, uint32_t cols, struct operation op)
{
	op.out = tensor_new(tape, rows, cols, tape->blas);
	op.out->value = tape_alloc(tape, tensor_size(op.out), sizeof(float));
	if (tape->blas && op.backward)
		vec_push(&tape->operations, op);
	return op.out;
}

void tape_backward(struct tape *tape, struct tensor *loss)
{
	loss->grad[0] = 1;
	for (size_t i = tape->operations.len; i-- > 0;)
		tape->operations.at[i].backward(tape, &tape->operations.at[i]);
}

void tape_collect(float *gradient, const struct tape *tape)
{
	for (size_t i = 0; i < tape->shares.len; i++) {
		const struct share *share = &tape->shares.at[i];

		row_add(gradient + share->offset, share->scale, share->grad, share->len);
	}
}
