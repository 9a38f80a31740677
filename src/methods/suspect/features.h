/*
 * What the ranker knows of a suspect: some of auto's features, in which a frame's line stands for a
 * removed line, and the features below. As there, names and meanings are fixed for good.
 */
#ifndef BUGBORN_METHODS_SUSPECT_FEATURES_H
#define BUGBORN_METHODS_SUSPECT_FEATURES_H

#include "methods/auto/features.h"

/* clang-format off */
#define CRASH_FEATURES(X) \
	X(frames_changed, FUNCTION)    /* The weight of the frames whose functions it changed. */ \
	X(frame_first, FUNCTION)       /* The innermost of them. */ \
	X(frame_0_share, FUNCTION)     /* The share of the lines of each of the first three. */ \
	X(frame_1_share, FUNCTION) \
	X(frame_2_share, FUNCTION) \
	X(frame_lines, FUNCTION)       /* How many lines that is, in all frames. */ \
	X(frame_newer, FUNCTION)       /* The fewest later changes that one of those functions had. */ \
	X(frame_changes, FUNCTION)     /* The fewest changes in all. */ \
	X(frame_blame, FUNCTION)       /* Its part, if each function's changes share by size and youth. */ \
	X(frame_blame_young, FUNCTION) /* The same among all functions, which favours the busy ones. */ \
	X(frame_blame_old, FUNCTION)   /* The same by size and by nearness to the frame's line. */ \
	X(frames_newer, FUNCTION)      /* Later commits that changed any frame's function. */ \
	X(file_blame, FILE)            /* Its part among the changes of the frames' files. */ \
	X(code_files, NONE)            /* From here on, what it did in all its files. */ \
	X(code_added, NONE) \
	X(code_removed, NONE) \
	X(changes_harness, HARNESS)    /* It changed a fuzzer. */ \
	X(changes_tests, NONE) \
	X(code_nearness, FILE) \
	X(changes_frame, FUNCTION)     /* The weightiest frame whose name heads one of its hunks. */ \
	X(changes_callee, CALLEE)      /* Likewise, of the functions that the frames call. */ \
	X(adds_call, CALLER)           /* The weightiest frame of whose name it added a use. */ \
	X(shares_names, NAME)          /* Names in its changes that the frames' functions have. */ \
	X(shares_names_part, NAME)     /* The same as a part of all its names. */ \
	X(words_score, WORD)           /* From here on, the report's words. By this they bring candidates. */ \
	X(words_rank, WORD) \
	X(words_lead, WORD)            /* The score over that of the best other commit. */ \
	X(words_in_diff, WORD)         /* Their worth, the less the larger the diff is. */ \
	X(words_in_message, MESSAGE) \
	X(words_in_both, WORD) \
	X(words_in_paths, WORD) \
	X(words_covered, WORD)         /* The share of their worth that it has anywhere. */ \
	X(heading_in_diff, WORD)       /* The same for the title's and the error's words. */ \
	X(heading_in_message, MESSAGE) \
	X(heading_covered, WORD) \
	X(words_changed, WORD)         /* Those that stand whole in its changed lines. */ \
	X(words_gained, WORD) \
	X(words_lost, WORD) \
	X(words_share, WORD)           /* Its part, if each word is shared among those that changed it. */ \
	X(words_rarest, WORD) \
	X(names_changed, WORD)         /* The same for the words that look like code. */ \
	X(names_share, WORD) \
	X(names_own, WORD)             /* How many of them hardly another commit changed. */ \
	X(name_brought, WORD)          /* Its best part in one that it only added. */ \
	X(name_dropped, WORD) \
	X(words_around, WORD)          /* Those that name a function or type in which it changed lines. */ \
	X(names_around, WORD)          /* Its part in those that look like code. */ \
	X(words_oldest, WORD)          /* Those that no older commit of the search changed. */ \
	X(words_newest, WORD) \
	X(area_score, WORD)            /* How well the other commits that changed one of its files score. */ \
	X(words_in_code, WORD)         /* The best file's worth, without comments and tests. */ \
	X(drops_missing, WORD)         /* The worthiest name that its code lost and the error misses. */ \
	X(words_in_function, WORD)     /* The worthiest word that heads one of its hunks. */ \
	X(words_in_file_name, WORD) \
	X(diff_words, NONE) \
	X(searched_newer, RECENT) \
	X(latest_rank, RECENT)         /* Among the newest commits that change code. */ \
	X(rough_score, NONE)           /* By which candidates are shortlisted. */ \
	X(rough_rank, NONE) \
	X(frames, NONE)                /* From here on, the same for all candidates. */ \
	X(has_lines, NONE) \
	X(is_from_fuzzer, NONE) \
	X(is_from_fix, NONE)           /* A training case whose frames are what a fix changed. */ \
	X(report_words, NONE) \
	X(best_words_score, NONE) \
	X(share_unlisted, NONE)        /* Without frames: see prior_share_unlisted(). */ \
	X(frames_quiet_days, NONE)     /* Since the last change of any frame's function. */

/* Those of auto's that tell, with the reason that each has here. */
#define SHARED_FEATURES(X) \
	X(removed_last, LINE) \
	X(removed_born, LINE) \
	X(removed_any, LINE) \
	X(removed_tokens, LINE) \
	X(removed_later, LINE) \
	X(best_line, LINE) \
	X(near_last, NEARBY) \
	X(near_any, NEARBY) \
	X(near_tokens, NEARBY) \
	X(near_later, NEARBY) \
	X(closeness, NEARBY) \
	X(deletion_closeness, NEARBY) \
	X(hunk_size, NEARBY) \
	X(signature_last, FUNCTION) \
	X(signature_born, FUNCTION) \
	X(signature_later, FUNCTION) \
	X(function_last, FUNCTION) \
	X(function_born, FUNCTION) \
	X(function_any, FUNCTION) \
	X(function_later, FUNCTION) \
	X(function_moved, FUNCTION) \
	X(function_added, FUNCTION) \
	X(function_deleted, FUNCTION) \
	X(hunks_reached, FUNCTION) \
	X(definition_last, CALLEE) \
	X(definition_any, CALLEE) \
	X(best_definition, CALLEE) \
	X(files_touched, FILE) \
	X(files_created, FILE) \
	X(files_own, FILE) \
	X(files_former, FILE) \
	X(file_added, FILE) \
	X(file_removed, FILE) \
	X(file_hunks, FILE) \
	X(file_cosmetic, FILE) \
	X(file_newer, FILE) \
	X(kept_first, NAME) \
	X(kept_brought, NAME) \
	X(kept_dropped, NAME) \
	X(kept_touched, NAME) \
	X(keys_density, NAME) \
	X(scope_first, CALLER) \
	X(scope_brought, CALLER) \
	X(scope_dropped, CALLER) \
	X(scope_touched, CALLER) \
	X(subject_in_message, MESSAGE) \
	X(subject_telling, MESSAGE) \
	X(body_in_message, MESSAGE) \
	X(code_in_message, MESSAGE) \
	X(place_in_message, MESSAGE) \
	X(place_telling, MESSAGE) \
	X(rarest_word, MESSAGE) \
	X(message_rank, MESSAGE) \
	X(age_days, RECENT) \
	X(age_commits, RECENT) \
	X(commit_files, NONE) \
	X(commit_new_files, NONE) \
	X(commit_words, NONE) \
	X(commit_is_merge, NONE) \
	X(commit_is_root, NONE) \
	X(commit_fixes, NONE) \
	X(commit_adds, NONE) \
	X(commit_tidies, NONE) \
	X(commit_reworks, NONE) \
	X(commit_removes, NONE) \
	X(is_nobody, NONE)

#define AS_ENUM(name, reason) C_##name,
enum crash_feature { CRASH_FEATURES(AS_ENUM) CRASH_FEATURES_COUNT };
#undef AS_ENUM
/* clang-format on */

/* From the most concrete to the least, which is the order in which they are told. */
enum crash_reason {
	CRASH_REASON_LINE,
	CRASH_REASON_NEARBY,
	CRASH_REASON_FUNCTION,
	CRASH_REASON_CALLEE,
	CRASH_REASON_CALLER,
	CRASH_REASON_WORD,
	CRASH_REASON_NAME,
	CRASH_REASON_HARNESS,
	CRASH_REASON_MESSAGE,
	CRASH_REASON_FILE,
	CRASH_REASON_RECENT,
	CRASH_REASONS,
	CRASH_REASON_NONE = CRASH_REASONS
};

struct crash_column {
	const char *name;
	enum crash_reason reason;
	int feature; /* An enum crash_feature in the first columns, and then an enum feature. */
};

extern const struct crash_column crash_columns[];

unsigned crash_column_count(void);

#endif
