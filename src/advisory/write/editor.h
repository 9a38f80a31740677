/* The edits that narrow a record, as each format makes them. */
#ifndef BUGBORN_ADVISORY_WRITE_EDITOR_H
#define BUGBORN_ADVISORY_WRITE_EDITOR_H

#include "advisory/read/claim.h"
#include "advisory/write/release_list.h"

struct record_editor {
	/* Put the events of `affected` in place of the start of an open range. */
	void (*narrow_commits)(const struct git_range *range, const bugborn_affected *affected);

	/* Put steps in place of the start of an open span. The last step is not a cleared one. */
	void (*narrow_versions)(const struct version_span *span, const step_vec *steps);

	/* Say in the record that, and how, an entry was narrowed. */
	void (*sign)(json_t *record, json_t *entry, const bugborn_affected *affected, int64_t time);

	bugborn_outcome least; /* What the format calls a release that is possibly affected. */
};

/* The index of `item` in the list, or the list's size. */
static inline size_t index_in_list(const json_t *list, const json_t *item)
{
	size_t index = 0;

	while (index < json_array_size(list) && json_array_get(list, index) != item)
		index++;
	return index;
}

#endif
