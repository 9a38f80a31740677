/* As for a fix, the trees say which reasons moved a score, and each is worded from an example. */
#include "methods/suspect/explain.h"

#include <math.h>

#include "history/diff_words.h"

enum {
	MAX_REASONS = 3
};

/* Of the strongest reason's effect, what another needs to be worth a line. */
static const float MIN_SHARE = 0.15F;

struct telling {
	const char *kind, *path;
	uint32_t line; /* From 1. */
	char *text;    /* NULL if there is nothing to tell. */
};

struct teller {
	const struct suspect_set *set;
	const struct candidate *candidate;
	const struct suspect *suspect;
	bugborn_answer *answer;
};

static const char *plural(double count)
{
	return count == 1 ? "" : "s";
}

/* The candidate's real change of a traced line, if it made one. */
static const struct step *step_of(const struct teller *teller, size_t chain)
{
	vec_each (step, &teller->set->base.chains.at[chain].steps)
		if (step->commit == teller->candidate->commit && step_is_real(step))
			return step;
	return NULL;
}

/* Of the candidate's lines in a group, the weightiest; NONE if it has none. */
static uint32_t best_line(const struct teller *teller, enum group group)
{
	const struct fix_features *fix = &teller->set->base.fix;
	uint32_t best = NONE;

	for (uint32_t i = 0; i < fix->lines.len; i++)
		if (fix->lines.at[i].weights[group] >
			    (best == NONE ? 0 : fix->lines.at[best].weights[group]) &&
		    step_of(teller, i))
			best = i;
	return best;
}

static struct telling tell_line(const struct teller *teller, enum group group, const char *kind,
				const char *relation)
{
	uint32_t line = best_line(teller, group);
	const struct start *start;

	if (line == NONE)
		return (struct telling){ 0 };
	start = &teller->set->base.fix.starts.at[line];
	return (struct telling){
		kind, start->file->path, start->line + 1,
		g_strdup_printf(
			"%s `%s`, %s", step_of(teller, line)->line_change ? "changed" : "wrote",
			step_quote(step_of(teller, line), teller->set->base.inquiry), relation)
	};
}

/* `before` and `after` stand around the name. */
static struct telling tell_name(const struct teller *teller, enum crash_reason reason,
				const char *kind, const char *before, const char *after)
{
	const struct name_example *example = &teller->suspect->examples[reason];

	if (example->strength == 0)
		return (struct telling){ 0 };
	return (struct telling){ kind, example->path, 0,
				 g_strconcat(before, answer_quote(teller->answer, example->name),
					     after, NULL) };
}

static struct telling tell_function(const struct teller *teller)
{
	const struct suspect_set *set = teller->set;
	float first = teller->suspect->features[C_frame_first];
	struct telling telling = { "wrote-function" };
	const struct frame_site *site;
	uint32_t lines = 0;
	bool is_born = false;

	if (isnan(first))
		return tell_name(teller, CRASH_REASON_FUNCTION, telling.kind, "changed ",
				 "(), which is on the stack");
	site = &set->base.inquiry->crash->frames.at[(size_t)first].site;
	for (size_t i = 0; i < set->frame_of_line.len; i++) {
		const struct start *start = &set->base.fix.starts.at[i];
		const struct step *step =
			set->frame_of_line.at[i] == (uint32_t)first ? step_of(teller, i) : NULL;

		if (step && !lines++) {
			telling.path = start->file->path;
			telling.line = start->line + 1;
		}
		is_born |= step && start->line == site->name_line && !step->line_change;
	}
	telling.text = site->name.len ? g_strdup_printf("%s %s(), which is on the stack",
							is_born ? "wrote" : "changed",
							answer_quote(teller->answer, site->name))
				      : g_strdup("changed the code around a frame");
	return telling;
}

static struct telling tell_callee(const struct teller *teller)
{
	struct telling telling = tell_name(teller, CRASH_REASON_CALLEE, "changed-definition",
					   "changed ", "(), which a frame calls");

	return telling.text ? telling
			    : tell_line(teller, GROUP_DEFINITION, "changed-definition",
					"in a definition that a frame relies on");
}

static const char *verb_for(unsigned uses)
{
	if (uses & USE_LOST)
		return "removed `";
	if (uses & USE_GAINED)
		return "added `";
	if (uses & USE_WHOLE)
		return "changed a line with `";
	if (uses & USE_AROUND)
		return "changed code under the name `";
	return uses & USE_PATH ? "changed a file whose path has `" : "changed a name with `";
}

static struct telling tell_word(const struct teller *teller)
{
	return tell_name(teller, CRASH_REASON_WORD, "changed-word",
			 verb_for(teller->suspect->examples[CRASH_REASON_WORD].uses),
			 "`, which the report has");
}

static struct telling tell_message(const struct teller *teller)
{
	const struct reason_example *example = &teller->candidate->examples[REASON_MESSAGE];

	if (example->strength == 0)
		return tell_name(teller, CRASH_REASON_MESSAGE, "shares-rare-word",
				 "its message shares the word \"", "\" with the report");
	return (struct telling){ "shares-rare-word",
				 .text = g_strdup_printf(
					 "its message shares the rare word \"%s\" with the report",
					 answer_quote(teller->answer, example->word)) };
}

static struct telling tell_file(const struct teller *teller)
{
	const struct reason_example *example = &teller->candidate->examples[REASON_FILE];

	if (example->strength == 0)
		return (struct telling){ 0 };
	return (struct telling){
		"changed-file", teller->set->base.fix.files.at[example->file].file->before.path, 0,
		g_strdup(example->count ? "created this file" : "changed this file")
	};
}

static struct telling tell_recent(const struct teller *teller)
{
	float days = floorf(candidate_age_days(teller->set, teller->candidate->commit));
	struct telling telling = { "recent" };

	if (teller->candidate->commit == inquiry_tip(teller->set->base.inquiry))
		telling.text = g_strdup("is the bad commit itself");
	else if (days < 1)
		telling.text = g_strdup("came less than a day before the bad commit");
	else if (days < 60 || teller->suspect->features[C_latest_rank] < 20)
		telling.text = g_strdup_printf("came %.0f day%s before the bad commit", days,
					       plural(days));
	return telling;
}

static struct telling tell(const struct teller *teller, enum crash_reason reason)
{
	switch (reason) {
	case CRASH_REASON_LINE:
		return tell_line(teller, GROUP_REMOVED, "wrote-frame-line",
				 "which is on the stack");
	case CRASH_REASON_NEARBY:
		return best_line(teller, GROUP_REMOVED) != NONE
			       ? (struct telling){ 0 }
			       : tell_line(teller, GROUP_NEAR, "wrote-nearby-line",
					   "next to a frame's line");
	case CRASH_REASON_FUNCTION:
		return tell_function(teller);
	case CRASH_REASON_CALLEE:
		return tell_callee(teller);
	case CRASH_REASON_CALLER:
		return tell_name(teller, reason, "added-call", "added a use of ",
				 "(), which is on the stack");
	case CRASH_REASON_WORD:
		return tell_word(teller);
	case CRASH_REASON_NAME:
		return tell_name(teller, reason, "changed-name", "changed code with `",
				 "`, which a frame has too");
	case CRASH_REASON_HARNESS:
		return tell_name(teller, reason, "changed-fuzzer",
				 "changed a fuzzer, which may have laid an older bug bare", "");
	case CRASH_REASON_MESSAGE:
		return tell_message(teller);
	case CRASH_REASON_FILE:
		return tell_file(teller);
	default:
		return tell_recent(teller);
	}
}

static void weigh_reasons(float *effects, const struct suspect_set *set, size_t index,
			  const struct trees *trees)
{
	unsigned width = crash_column_count();
	float *by_column = g_new0(float, width);

	trees_attribute(by_column, trees, set->base.rows + index * width);
	for (unsigned column = 0; column < width; column++)
		effects[crash_columns[column].reason] += by_column[column];
	g_free(by_column);
}

/* What it did to the stack is always told, since that is what a reader checks first. */
static bool is_worth_telling(const float *effects, const struct telling *tellings,
			     enum crash_reason reason)
{
	float strongest = effects[reason];
	int stronger = 0;

	for (enum crash_reason other = 0; other < CRASH_REASONS; other++) {
		if (tellings[other].text && effects[other] > effects[reason]) {
			strongest = fmaxf(strongest, effects[other]);
			stronger++;
		}
	}
	return reason == CRASH_REASON_LINE || reason == CRASH_REASON_FUNCTION || !stronger ||
	       (stronger < MAX_REASONS && effects[reason] > MIN_SHARE * strongest);
}

static struct teller teller_of(const struct suspect_set *set, size_t index)
{
	const struct candidate *candidate = candidate_at(&set->base, index);

	return (struct teller){ set, candidate, suspect_of(set, candidate),
				set->base.inquiry->answer };
}

bool suspect_has_evidence(const struct suspect_set *set, size_t index)
{
	struct teller teller = teller_of(set, index);
	bool has_any = false;

	for (enum crash_reason reason = 0; reason < CRASH_REASON_RECENT && !has_any; reason++) {
		char *text = tell(&teller, reason).text;

		has_any = text != NULL;
		g_free(text);
	}
	return has_any;
}

void explain_suspect(const struct suspect_set *set, size_t index, const struct trees *trees)
{
	struct teller teller = teller_of(set, index);
	struct telling tellings[CRASH_REASONS];
	float effects[CRASH_REASONS + 1] = { 0 };
	int told = 0;

	weigh_reasons(effects, set, index, trees);
	for (enum crash_reason reason = 0; reason < CRASH_REASONS; reason++)
		tellings[reason] = tell(&teller, reason);
	for (enum crash_reason reason = 0; reason < CRASH_REASONS; reason++) {
		const struct telling *telling = &tellings[reason];

		if (telling->text && is_worth_telling(effects, tellings, reason) &&
		    told++ < MAX_REASONS)
			answer_explain(teller.answer, telling->kind, telling->path, telling->line,
				       "%s", telling->text);
	}
	for (enum crash_reason reason = 0; reason < CRASH_REASONS; reason++)
		g_free(tellings[reason].text);
}
