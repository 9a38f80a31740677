/* Questions that every layer asks of a bugborn_query. */
#ifndef BUGBORN_BASE_QUERY_H
#define BUGBORN_BASE_QUERY_H

#include <bugborn.h>

static inline bool query_is_uncommitted(const bugborn_query *query)
{
	return query->staged || query->worktree || query->patch;
}

/* Whether a list of the public interface, which is NULL or ends with NULL, has an item. */
static inline bool list_has_any(const char *const *list)
{
	return list && list[0];
}

#endif
