/* YAML as the tree of values that JSON has. */
#ifndef BUGBORN_ADVISORY_READ_YAML_TREE_H
#define BUGBORN_ADVISORY_READ_YAML_TREE_H

#include <bugborn.h>
#include <jansson.h>

#include "base/span.h"

/*
 * Read one document. OSV has strings alone, except in the fields that databases define. So only
 * there is a scalar without quotes a number or a truth value, and the version 1.10 stays "1.10".
 */
bugborn_status yaml_tree_read(json_t **out, struct span text, bugborn_error *err);

void yaml_tree_write(GString *out, const json_t *value);

#endif
