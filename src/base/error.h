/* The function that detects a failure words it; its callers pass the status up unchanged. */
#ifndef BUGBORN_BASE_ERROR_H
#define BUGBORN_BASE_ERROR_H

#include <bugborn.h>
#include <glib.h>

/* Set the message and clear the hint. Messages are lowercase and have no full stop. */
void error_set(bugborn_error *err, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Offer the next step for the failure that was just worded. */
void error_hint(bugborn_error *err, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* `return error_fail(err, BUGBORN_EIO, "cannot read '%s'", path);` */
#define error_fail(err, status, ...) (error_set((err), __VA_ARGS__), (status))

/* `query` may be NULL. */
static inline bool query_is_canceled(const bugborn_query *query)
{
	return query && query->canceled && query->canceled(query->payload);
}

#endif
