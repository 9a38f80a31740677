/*
 * Lines that only serve other code. Projects move and drop them freely, and no program changes its
 * behaviour by losing one alone: if the other code needs it, that code no longer builds or runs.
 */
#ifndef BUGBORN_CHANGE_INERT_H
#define BUGBORN_CHANGE_INERT_H

#include "change/place.h"

/* The place only adds, or only removes, imports, labels, and declarations of unused names. */
bool place_is_inert(const struct file_places *places, const struct place *place);

/* The place only adds code, which defines a function, a type, a macro or a variable of this name.
 */
bool place_defines(uint32_t *name, const struct file_places *places, const struct place *place);

/* The place only adds declarations, which may hide others of their names. */
bool place_only_declares(const struct file_places *places, const struct place *place);

/* Both its sides have nothing but braces. */
bool place_is_braces(const struct file_places *places, const struct place *place);

#endif
