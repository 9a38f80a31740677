#include "learn/layers.h"

#include <math.h>

#include "learn/ops.h"
#include "learn/random.h"

struct weight weight_new(struct weights *weights, uint32_t rows, uint32_t cols, float deviation)
{
	struct weight weight = { weights->values.len, rows, cols };

	for (size_t i = 0; i < (size_t)rows * cols; i++)
		vec_push(&weights->values,
			 (random_unit(&weights->random) - 0.5f) * sqrtf(12) * deviation);
	return weight;
}

struct dense dense_new(struct weights *weights, uint32_t inputs, uint32_t outputs, float gain)
{
	struct weight matrix = weight_new(weights, inputs, outputs, gain / sqrtf(inputs));

	return (struct dense){ matrix, weight_new(weights, 1, outputs, 0) };
}

struct tensor *dense_apply(struct tape *tape, const struct dense *dense, struct tensor *x)
{
	struct tensor *matrix = tape_weight(tape, dense->matrix);

	return op_linear(tape, x, matrix, tape_weight(tape, dense->bias));
}

struct weight norm_new(struct weights *weights, uint32_t width)
{
	struct weight norm = weight_new(weights, 2, width, 0);

	for (uint32_t i = 0; i < width; i++)
		weights->values.at[norm.offset + i] = 1;
	return norm;
}

struct tensor *norm_apply(struct tape *tape, struct weight norm, struct tensor *x)
{
	return op_normalize(tape, x, tape_weight(tape, norm));
}

struct perceptron perceptron_new(struct weights *weights, uint32_t inputs, uint32_t hidden,
				 uint32_t outputs, float gain)
{
	struct dense in = dense_new(weights, inputs, hidden, 1);

	return (struct perceptron){ in, dense_new(weights, hidden, outputs, gain) };
}

struct tensor *perceptron_apply(struct tape *tape, const struct perceptron *perceptron,
				struct tensor *x)
{
	return dense_apply(tape, &perceptron->out,
			   op_gelu(tape, dense_apply(tape, &perceptron->in, x)));
}

struct attention_layer attention_layer_new(struct weights *weights, uint32_t width, uint32_t heads,
					   uint32_t link_types, float dropout)
{
	struct attention_layer layer = { .dropout = dropout };

	layer.query = dense_new(weights, width, width, 0.5f);
	layer.key = dense_new(weights, width, width, 0.5f);
	layer.value = dense_new(weights, width, width, 1);
	layer.mix = dense_new(weights, width, width, 0.5f);
	layer.bias = weight_new(weights, link_types, heads, 1);
	layer.attention_norm = norm_new(weights, width);
	layer.perceptron = perceptron_new(weights, width, 2 * width, width, 0.5f);
	layer.perceptron_norm = norm_new(weights, width);
	return layer;
}

struct tensor *attention_layer_apply(struct tape *tape, const struct attention_layer *layer,
				     struct tensor *x, struct links links)
{
	struct tensor *queries = dense_apply(tape, &layer->query, x);
	struct tensor *keys = dense_apply(tape, &layer->key, x);
	struct tensor *values = dense_apply(tape, &layer->value, x);
	struct tensor *heard =
		op_attend(tape, links, queries, keys, values, tape_weight(tape, layer->bias));
	struct tensor *change =
		op_dropout(tape, dense_apply(tape, &layer->mix, heard), layer->dropout);

	x = norm_apply(tape, layer->attention_norm, op_add(tape, x, change));
	change = op_dropout(tape, perceptron_apply(tape, &layer->perceptron, x), layer->dropout);
	return norm_apply(tape, layer->perceptron_norm, op_add(tape, x, change));
}
