#include "advisory/read/claim.h"

void claim_release(struct claim *claim)
{
	vec_each (range, &claim->git_ranges)
		vec_release(&range->events);
	vec_release(&claim->git_ranges);
	vec_release(&claim->listed);
	vec_release(&claim->spans);
	vec_release(&claim->entries);
}

void claim_add_entry(struct claim *claim, json_t *tree, enum version_status usual)
{
	vec_push(&claim->entries, (struct claim_entry){ tree, claim->spans.len, usual });
}

/* Spans */

bool span_ends_before(const struct version_span *span, const char *version)
{
	return span->end &&
	       scheme_compare(span->scheme, version, span->end) >= (int)span->includes_end;
}

bool span_holds(const struct version_span *span, const char *version)
{
	return !(span->first && scheme_compare(span->scheme, version, span->first) < 0) &&
	       !span_ends_before(span, version);
}

bool span_is_unsure_of(const struct version_span *span, const char *version)
{
	return !scheme_reads(span->scheme, version) ||
	       (span->first && scheme_is_unsure(span->scheme, version, span->first)) ||
	       (span->end && scheme_is_unsure(span->scheme, version, span->end));
}

/* Evaluating */

static void hear(struct claim_word *word, enum version_status status, bool is_held, bool is_open)
{
	word->status = MAX(word->status, status);
	if (is_held)
		word->is_open = is_open && (word->is_open || !word->is_held);
	word->is_held |= is_held;
}

/* Returns whether the entry says anything of versions. */
static bool hear_entry(struct claim_word *word, const struct claim *claim,
		       const struct claim_entry *entry, const char *version)
{
	size_t end = entry == vec_last(&claim->entries) ? claim->spans.len : entry[1].first_span;
	bool is_decided = false;

	for (size_t i = entry->first_span; i < end; i++) {
		const struct version_span *span = &claim->spans.at[i];
		bool holds = span_holds(span, version), keeps = span->status != STATUS_UNAFFECTED;

		/* A span that comes too late to decide still shows that a start was stated. */
		if (is_decided && claim->takes_first_span) {
			word->is_open &= !(holds && keeps && span->first);
			continue;
		}
		if (span_is_unsure_of(span, version))
			hear(word, STATUS_UNKNOWN, false, false);
		if (holds)
			hear(word, span->status, keeps, !span->first);
		is_decided |= holds;
	}
	if (end == entry->first_span && entry->usual != STATUS_AFFECTED)
		return false;
	if (!is_decided)
		hear(word, entry->usual, entry->usual == STATUS_AFFECTED, false);
	return true;
}

struct claim_word claim_word_on(const struct claim *claim, const char *version)
{
	struct claim_word word = { STATUS_UNAFFECTED };
	bool has_spoken = false;

	vec_each (entry, &claim->entries)
		has_spoken |= hear_entry(&word, claim, entry, version);
	if (!has_spoken || claim->unreadable)
		word.status = MAX(word.status, STATUS_UNKNOWN);
	return word;
}

enum version_scheme claim_scheme(const struct claim *claim)
{
	enum version_scheme own = scheme_of_ecosystem(claim->ecosystem);

	if (own != SCHEME_COMMON || !claim->spans.len)
		return own;
	vec_each (span, &claim->spans)
		if (span->scheme != claim->spans.at->scheme)
			return SCHEME_COMMON;
	return claim->spans.at->scheme;
}

bool git_range_is_open(const struct git_range *range)
{
	vec_each (event, &range->events)
		if (!event->commit)
			return true;
	return false;
}
