/* The methods that rank with a graph network. docs/tracevic.md describes them. */
#ifndef BUGBORN_METHODS_TRACEVIC_H
#define BUGBORN_METHODS_TRACEVIC_H

#include "methods/method.h"

extern const struct method method_tracevic, method_neural;

#endif
