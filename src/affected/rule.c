#include "affected/rule.h"

/* What the fix's own traces say against a tree, whatever brought the bug. REASONS if nothing. */
static enum ruling_reason doubt_of_fix(const struct fix_state *fix)
{
	if (fix->event.standing == STANDING_HOLDS_UNREAD)
		return REASON_UNREAD;
	if (fix->event.standing == STANDING_LOST)
		return REASON_FIX_LOST;
	if (fix->claimed.claim != NONE)
		return fix->claimed.is_weakened ? REASON_FIX_WEAKENED : REASON_COPY_INCOMPLETE;
	if (fix->is_whole_elsewhere || (fix->is_begun && fix->event.standing < STANDING_OLD_CODE))
		return REASON_FIX_INCOMPLETE;
	return REASONS;
}

/* What forbids clearing a tree on anybody's word. REASONS if nothing does. */
static enum ruling_reason objection_to(const struct release_facts *facts)
{
	enum standing standing = facts->fix.event.standing;

	if (standing == STANDING_UNREAD)
		return REASON_UNREAD;
	if (standing == STANDING_REVERTED)
		return REASON_FIX_LOST;
	if (standing == STANDING_OLD_CODE || standing == STANDING_LEANING)
		return REASON_HAS_CODE;
	if (facts->has_bug || (standing == STANDING_REWRITTEN && !facts->has_history))
		return REASON_CODE_DIFFERS;
	if (!facts->has_history)
		return REASON_LACKS_CODE;
	if (facts->declared_cause != NONE)
		return REASON_DECLARED_CAUSE;
	return facts->backport != NONE ? REASON_FIX_BACKPORTED : REASONS;
}

struct ruling rule_on(const struct release_facts *facts, double risk)
{
	const struct fix_state *fix = &facts->fix;
	enum standing standing = fix->event.standing;
	enum ruling_reason doubt = doubt_of_fix(fix);

	if (fix->is_whole)
		return (struct ruling){ BUGBORN_CLEARED,
					fix->is_begun || facts->has_bug || !facts->has_history
						? REASON_FIXED
						: REASON_CODE_AS_FIXED };
	if (doubt != REASONS)
		return (struct ruling){ BUGBORN_POSSIBLY_AFFECTED, doubt };
	if (facts->has_bug && standing != STANDING_REWRITTEN)
		return (struct ruling){ BUGBORN_AFFECTED, standing == STANDING_REVERTED
								  ? REASON_FIX_REVERTED
							  : fix->is_begun ? REASON_PART_MISSING
									  : REASON_HAS_BUG };
	doubt = objection_to(facts);
	if (doubt != REASONS)
		return (struct ruling){ BUGBORN_POSSIBLY_AFFECTED, doubt };
	if (facts->is_vouched)
		return (struct ruling){ BUGBORN_CLEARED, facts->reverted_bug ? REASON_BUG_REVERTED
									     : REASON_VOUCHED };
	if (facts->probability >= 0 && facts->probability <= risk)
		return (struct ruling){ BUGBORN_CLEARED, REASON_WITHIN_RISK };
	return (struct ruling){ BUGBORN_POSSIBLY_AFFECTED,
				facts->probability < 0 ? REASON_UNKNOWN : REASON_MAY_HAVE_BUG };
}
