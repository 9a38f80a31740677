#include "methods/tracevic/graph.h"

void graph_release(struct graph *graph)
{
	vec_release(&graph->words);
	vec_release(&graph->nodes);
	vec_release(&graph->links);
	vec_release(&graph->lines);
	vec_release(&graph->steps);
	vec_release(&graph->commits);
}

static void graph_link(struct graph *graph, uint32_t from, uint32_t to, enum edge_type type)
{
	vec_push(&graph->links, (struct link){ .from = from, .to = to, .query = to, .type = type });
}

uint32_t graph_add_node(struct graph *graph, struct graph_node node)
{
	uint32_t index = graph->nodes.len;

	node.words = graph->words.len - node.first_word;
	vec_push(&graph->nodes, node);
	graph_link(graph, index, index, EDGE_SELF);
	return index;
}

void graph_join(struct graph *graph, uint32_t from, uint32_t to, enum edge_type type,
		enum edge_type back)
{
	graph_link(graph, from, to, type);
	graph_link(graph, to, from, back);
}

bool graph_line_has(const struct graph *graph, const struct graph_line *line, uint32_t commit)
{
	for (uint32_t step = line->first_step; step < line->end_step; step++)
		if (graph->steps.at[step] == commit)
			return true;
	return false;
}
