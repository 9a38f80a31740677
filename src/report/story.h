/* What `bugborn why` prints. docs/why.md describes the fields. */
#ifndef BUGBORN_REPORT_STORY_H
#define BUGBORN_REPORT_STORY_H

#include "tools/why.h"

/* Warnings are left to the caller. */
void report_story_text(GString *out, const bugborn_story *story, bool color);

/* A new reference. */
json_t *report_story_json(const bugborn_story *story);

#endif
