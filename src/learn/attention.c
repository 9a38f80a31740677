#include "learn/attention.h"

#include <math.h>

struct attention {
	struct links links;
	uint32_t heads, width; /* Of one head. */
	float scale;
	float *shares; /* For each link and head, after the softmax. */
};

static void attend_backward(const struct tape *tape G_GNUC_UNUSED, const struct operation *op)
{
	const struct tensor *queries = op->in[0], *keys = op->in[1], *values = op->in[2];
	const struct tensor *bias = op->in[3], *out = op->out;
	const struct attention *saved = op->saved;
	const float *share = saved->shares;
	uint32_t width = saved->width;

	for (size_t i = 0; i < saved->links.count; i++) {
		const struct link *link = &saved->links.at[i];

		for (uint32_t head = 0, at = 0; head < saved->heads; head++, at += width, share++) {
			const float *grad = tensor_grad_row(out, link->to) + at;
			float slope = *share *
				      (row_dot(grad, tensor_row(values, link->from) + at, width) -
				       row_dot(grad, tensor_row(out, link->to) + at, width));

			row_add(tensor_grad_row(values, link->from) + at, *share, grad, width);
			row_add(tensor_grad_row(queries, link->query) + at, slope * saved->scale,
				tensor_row(keys, link->from) + at, width);
			row_add(tensor_grad_row(keys, link->from) + at, slope * saved->scale,
				tensor_row(queries, link->query) + at, width);
			tensor_grad_row(bias, link->type)[head] += slope;
		}
	}
}

/* Turn scores into shares that sum to one for each row and head. */
static void softmax_by_row(struct tape *tape, const struct attention *attention)
{
	size_t heads = attention->heads, cells = attention->links.rows * heads;
	float *peaks = tape_alloc(tape, 2 * cells, sizeof(float)), *sums = peaks + cells;
	const struct link *links = attention->links.at, *end = links + attention->links.count;
	float *share;

	for (size_t i = 0; i < cells; i++)
		peaks[i] = -INFINITY;
	share = attention->shares;
	for (const struct link *link = links; link < end; link++)
		for (size_t cell = link->to * heads; cell < (link->to + 1) * heads; cell++, share++)
			peaks[cell] = MAX(peaks[cell], *share);
	share = attention->shares;
	for (const struct link *link = links; link < end; link++)
		for (size_t cell = link->to * heads; cell < (link->to + 1) * heads; cell++, share++)
			sums[cell] += *share = expf(*share - peaks[cell]);
	share = attention->shares;
	for (const struct link *link = links; link < end; link++)
		for (size_t cell = link->to * heads; cell < (link->to + 1) * heads; cell++, share++)
			*share /= sums[cell];
}

struct tensor *op_attend(struct tape *tape, struct links links, struct tensor *queries,
			 struct tensor *keys, struct tensor *values, struct tensor *bias)
{
	uint32_t heads = bias->cols, width = values->cols / heads;
	struct attention *saved = tape_alloc(tape, 1, sizeof(*saved));
	struct tensor *out = tape_record(tape, links.rows, values->cols,
					 (struct operation){ attend_backward,
							     .in = { queries, keys, values, bias },
							     .saved = saved });
	float *share = tape_alloc(tape, links.count * heads, sizeof(float));

	*saved = (struct attention){ links, heads, width, 1 / sqrtf(width), share };
	for (const struct link *link = links.at; link < links.at + links.count; link++)
		for (uint32_t head = 0, at = 0; head < heads; head++, at += width)
			*share++ = tensor_row(bias, link->type)[head] +
				   saved->scale * row_dot(tensor_row(queries, link->query) + at,
							  tensor_row(keys, link->from) + at, width);
	softmax_by_row(tape, saved);
	share = saved->shares;
	for (const struct link *link = links.at; link < links.at + links.count; link++)
		for (uint32_t at = 0; at < values->cols; at += width)
			row_add(tensor_row(out, link->to) + at, *share++,
				tensor_row(values, link->from) + at, width);
	return out;
}
