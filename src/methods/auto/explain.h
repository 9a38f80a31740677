/* A suspect's reasons in plain words: those that raised its score most. */
#ifndef BUGBORN_METHODS_AUTO_EXPLAIN_H
#define BUGBORN_METHODS_AUTO_EXPLAIN_H

#include "learn/trees.h"
#include "methods/auto/dossier.h"

/* The suspect must be the answer's last candidate. */
void explain_suspect(const struct dossier *dossier, size_t index, const struct trees *trees);

#endif
