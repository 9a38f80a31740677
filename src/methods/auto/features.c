#include "methods/auto/features.h"

#include <glib.h>

enum {
	PLAIN,
	LEAD
};

#define AS_INFO(name, reason, kind) { #name, REASON_##reason, kind },
const struct feature_info feature_table[BASE_FEATURES] = { FEATURES(AS_INFO) };

#define AS_LEAD(name, reason, kind) IF_##kind(F_##name, )
#define IF_LEAD(...) __VA_ARGS__
#define IF_PLAIN(...)
static const enum feature leads[] = { FEATURES(AS_LEAD) };

unsigned feature_count(void)
{
	return BASE_FEATURES + G_N_ELEMENTS(leads);
}

enum feature feature_base(unsigned column)
{
	return column < BASE_FEATURES ? column : leads[column - BASE_FEATURES];
}

char *feature_name(unsigned column)
{
	return g_strconcat(feature_table[feature_base(column)].name,
			   column < BASE_FEATURES ? NULL : "_lead", NULL);
}
