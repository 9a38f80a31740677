/*
 * Layers: operations with their weights.
 *
 * A model is a struct of layers. Making them lays their weights out, one after another, in one
 * array of seeded starting values; training or a weight file then replaces the values.
 */
#ifndef BUGBORN_LEARN_LAYERS_H
#define BUGBORN_LEARN_LAYERS_H

#include "learn/attention.h"

struct weights {
	VEC(float) values;
	uint64_t random;
};

/* Uniform, with this standard deviation. */
struct weight weight_new(struct weights *weights, uint32_t rows, uint32_t cols, float deviation);

struct dense {
	struct weight matrix, bias;
};

/* `gain` is the factor by which it starts out scaling its input's spread. */
struct dense dense_new(struct weights *weights, uint32_t inputs, uint32_t outputs, float gain);
struct tensor *dense_apply(struct tape *tape, const struct dense *dense, struct tensor *x);

struct weight norm_new(struct weights *weights, uint32_t width);
struct tensor *norm_apply(struct tape *tape, struct weight norm, struct tensor *x);

/* Two dense layers with GELU between them. */
struct perceptron {
	struct dense in, out;
};

struct perceptron perceptron_new(struct weights *weights, uint32_t inputs, uint32_t hidden,
				 uint32_t outputs, float gain);
struct tensor *perceptron_apply(struct tape *tape, const struct perceptron *perceptron,
				struct tensor *x);

/* A Transformer's layer: attention, then a perceptron, each with a residual and LayerNorm. */
struct attention_layer {
	struct dense query, key, value, mix;
	struct weight bias, attention_norm, perceptron_norm;
	struct perceptron perceptron;
	float dropout;
};

struct attention_layer attention_layer_new(struct weights *weights, uint32_t width, uint32_t heads,
					   uint32_t link_types, float dropout);
struct tensor *attention_layer_apply(struct tape *tape, const struct attention_layer *layer,
				     struct tensor *x, struct links links);

#endif
