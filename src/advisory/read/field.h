/*
 * A walk through a record that can name the field at which it went wrong.
 *
 * A field that is absent, null or of the wrong type has no value and no items. So a reader simply
 * goes on, and looks at the walk's status once, at the end. The first fault is the one that is
 * told.
 */
#ifndef BUGBORN_ADVISORY_READ_FIELD_H
#define BUGBORN_ADVISORY_READ_FIELD_H

#include <bugborn.h>
#include <glib.h>
#include <jansson.h>

struct field_walk {
	bugborn_status status;
	bugborn_error *err;
	GStringChunk *strings; /* Keeps the strings that are read. */
};

/* It borrows its parent. */
struct record_field {
	json_t *value;
	struct field_walk *walk;
	const struct record_field *parent;
	const char *key; /* NULL for an item of a list. */
	size_t index;
};

struct record_field field_get(const struct record_field *object, const char *key, json_type type);
struct record_field field_item(const struct record_field *list, size_t index, json_type type);

/* Declare `item`, which is each item of the list in turn. */
#define field_each(item, list, type)                                     \
	for (struct record_field item = field_item((list), 0, (type));   \
	     (item).index < json_array_size((list)->value); /* NOLINT */ \
	     (item) = field_item((list), (item).index + 1, (type)))

/* NULL if there is no such string. */
const char *field_string(const struct record_field *field);
const char *field_text(const struct record_field *object, const char *key);

/* Fail with "'affected[0].ranges' PROBLEM". */
void field_refuse(const struct record_field *field, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
