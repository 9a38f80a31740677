#include "learn/trees.h"

#include <math.h>
#include <string.h>

void trees_release(struct trees *trees)
{
	vec_release(&trees->nodes);
	vec_release(&trees->roots);
}

static inline const struct tree_node *descend(const struct trees *trees,
					      const struct tree_node *node, const float *row)
{
	float value = row[node->column];

	return &trees->nodes.at[node->children[isnan(value) ? node->if_unknown
							    : value >= node->threshold]];
}

void trees_score(float *scores, const struct trees *trees, const float *rows, size_t count,
		 size_t width)
{
	vec_each (root, &trees->roots) {
		for (size_t i = 0; i < count; i++) {
			const struct tree_node *node = &trees->nodes.at[*root];

			while (node->column >= 0)
				node = descend(trees, node, rows + i * width);
			scores[i] += node->value;
		}
	}
}

void trees_attribute(float *effects, const struct trees *trees, const float *row)
{
	vec_each (root, &trees->roots) {
		for (const struct tree_node *node = &trees->nodes.at[*root], *next;
		     node->column >= 0; node = next) {
			next = descend(trees, node, row);
			effects[node->column] += next->value - node->value;
		}
	}
}

float *trees_flatten(const struct trees *trees)
{
	float *values = g_new(float, trees->nodes.len *TREE_NODE_FLOATS), *at = values;

	vec_each (node, &trees->nodes) {
		float fields[TREE_NODE_FLOATS] = { node->column,      node->threshold,
						   node->children[0], node->children[1],
						   node->if_unknown,  node->value };

		memcpy(at, fields, sizeof(fields));
		at += TREE_NODE_FLOATS;
	}
	return values;
}

static bool unflatten_node(struct tree_node *out, const float *fields, size_t index, size_t count,
			   const u32_vec *columns)
{
	*out = (struct tree_node){ -1, fields[1], .if_unknown = fields[4] != 0,
				   .value = fields[5] };
	if (fields[0] < 0)
		return true;
	for (int side = 0; side < 2; side++) {
		if (!(fields[2 + side] >= index + 1.0 && fields[2 + side] < (double)count))
			return false;
		out->children[side] = fields[2 + side];
	}
	if (fields[0] >= (double)columns->len)
		return false;
	out->column = columns->at[(size_t)fields[0]];
	return true;
}

bool trees_unflatten(struct trees *out, const float *values, size_t count, const u32_vec *columns)
{
	size_t nodes = count / TREE_NODE_FLOATS;
	bool *is_child = g_new0(bool, nodes + 1), is_sound = count % TREE_NODE_FLOATS == 0;

	*out = (struct trees){ 0 };
	for (size_t i = 0; i < nodes && is_sound; i++) {
		struct tree_node node;

		is_sound = unflatten_node(&node, values + i * TREE_NODE_FLOATS, i, nodes, columns);
		if (!is_child[i])
			vec_push(&out->roots, i);
		is_child[node.children[0]] = is_child[node.children[1]] = true;
		vec_push(&out->nodes, node);
	}
	g_free(is_child);
	return is_sound;
}
