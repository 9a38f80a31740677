/*
 * Training the model of message/intent.h.
 *
 * Each line of the list names a repository, a stable branch and its upstream, with tabs between.
 * Every commit that the branch lacks is an example. It is labelled as a fix if the branch picked
 * it, if it has a Fixes: tag, or if it asks for a backport. The model sees none of these. A
 * commit that mends typos or lint is never labelled.
 */
#ifndef BUGBORN_BACKPORTS_INTENT_TRAINING_H
#define BUGBORN_BACKPORTS_INTENT_TRAINING_H

#include <bugborn.h>

struct intent_lesson {
	const char *list_path;
	const char *repos_dir; /* NULL for the current folder. */
	bugborn_repo_options repo_options;
	const char *model_path;
	void (*say)(const char *line); /* Hears how well it does on repositories left out. */
};

bugborn_status intent_train(const struct intent_lesson *lesson, bugborn_error *err);

#endif
