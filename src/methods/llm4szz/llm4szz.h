/*
 * LLM4SZZ (Tang et al., 2025): a language model finds the buggy statements, and where it proves
 * that it can tell the bug from its fix, it also judges the commits that wrote them.
 *
 *     prepare -> hint -> ability check --passed--> context-enhanced identification
 *                              |                               | no candidate fits
 *                              '-----failed--> rank-based  <---'
 */
#ifndef BUGBORN_METHODS_LLM4SZZ_H
#define BUGBORN_METHODS_LLM4SZZ_H

#include "methods/method.h"

extern const struct method method_llm4szz;

#endif
