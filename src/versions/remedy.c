#include "versions/remedy.h"

static bool applies(const struct sighting *sighting)
{
	return !sighting->undoes && !sighting_is_doubt(sighting);
}

static bool is_copy_of_any(const spread_vec *parts, commit_no commit)
{
	vec_each (part, parts)
		vec_each (sighting, &(*part)->sightings)
			if (sighting->commit == commit && applies(sighting) &&
			    !sighting->is_doubtful)
				return true;
	return false;
}

static size_t effect_of(const struct patch *patch)
{
	size_t effect = 0;

	vec_each (piece, &patch->pieces)
		effect += piece->effect;
	return effect;
}

/* A commit that squashes several parts must be found as a copy of them, not they of it. */
static int smallest_first(gconstpointer a, gconstpointer b)
{
	return ORDER(effect_of(*(struct patch *const *)a), effect_of(*(struct patch *const *)b));
}

static bugborn_status find_parts(struct remedy *remedy, struct survey *survey, GPtrArray *patches,
				 bugborn_error *err)
{
	static const struct certainties nothing;
	bugborn_status status = BUGBORN_OK;

	g_ptr_array_sort(patches, smallest_first); /* It is stable. */
	for (guint i = 0; i < patches->len && status == BUGBORN_OK; i++) {
		struct spread *part;

		if (is_copy_of_any(&remedy->parts, ((struct patch *)patches->pdata[i])->commit))
			continue;
		status = spread_find(&part, survey, g_steal_pointer(&patches->pdata[i]), &nothing,
				     err);
		if (status == BUGBORN_OK)
			vec_push(&remedy->parts, part);
	}
	return status;
}

static bool is_subset(const u32_vec *set, const u32_vec *of)
{
	vec_each (item, set)
		if (!u32_set_has(of, *item))
			return false;
	return true;
}

/* Keep the parts that `commit` has or had as a recipe, unless another has them and more. */
static void offer_recipe(struct remedy *remedy, commit_no commit)
{
	u32_vec held = { 0 };
	size_t kept = 0;

	for (uint32_t i = 0; i < remedy->parts.len; i++)
		if (spread_at(remedy->parts.at[i], commit)->held ||
		    remedy->parts.at[i]->patch->commit == NONE)
			vec_push(&held, i);
	vec_each (recipe, &remedy->recipes) {
		if (is_subset(&held, recipe)) {
			vec_release(&held);
			return;
		}
	}
	vec_each (recipe, &remedy->recipes) {
		if (is_subset(recipe, &held))
			vec_release(recipe);
		else
			remedy->recipes.at[kept++] = *recipe;
	}
	remedy->recipes.len = kept;
	vec_push(&remedy->recipes, held);
}

static void find_recipes(struct remedy *remedy, struct survey *survey)
{
	vec_each (part, &remedy->parts)
		offer_recipe(remedy, (*part)->patch->commit);
	vec_each (ref, &survey->refs)
		offer_recipe(remedy, ref->commit);
	if (remedy->recipes.len > 1)
		answer_warn(
			survey->answer, "separate-fixes",
			"if they are parts of one fix, merge them on some branch",
			"no branch or tag has all the commits of the fix, so they are taken as %zu "
			"fixes for different branches",
			remedy->recipes.len);
}

bugborn_status remedy_find(struct remedy *out, struct survey *survey, const struct inquiry *fix,
			   const chain_vec *chains, bugborn_error *err)
{
	GPtrArray *patches = g_ptr_array_new_with_free_func((GDestroyNotify)patch_free);
	bugborn_status status;

	for (uint32_t i = 0; i < fix->parts.len; i++) {
		struct patch *patch = patch_of_fix(survey, fix, i, chains);

		g_ptr_array_add(patches, patch);
		vec_push(&out->for_bugs.holders, patch->parent);
		vec_each (path, &patch->paths)
			vec_push(&out->paths, *path);
	}
	status = find_parts(out, survey, patches, err);
	g_ptr_array_unref(patches);
	find_recipes(out, survey);

	/* A fix often takes back what the bug did, and must not be counted twice. */
	vec_each (part, &out->parts)
		vec_each (sighting, &(*part)->sightings)
			if (applies(sighting))
				vec_push(&out->for_bugs.no_reverts, sighting->commit);
	u32_vec_make_set(&out->for_bugs.no_reverts);
	u32_vec_make_set(&out->for_bugs.holders);
	u32_vec_make_set(&out->paths);
	return status;
}

void remedy_release(struct remedy *remedy)
{
	vec_each (part, &remedy->parts)
		spread_free(*part);
	vec_each (recipe, &remedy->recipes)
		vec_release(recipe);
	vec_release(&remedy->parts);
	vec_release(&remedy->recipes);
	vec_release(&remedy->paths);
	vec_release(&remedy->for_bugs.holders);
	vec_release(&remedy->for_bugs.no_reverts);
}

/* Which of two parts says more of a commit: one that is lacking, then reverted, then the later. */
static bool says_more(const struct standing *a, const struct standing *b,
		      const struct history *history)
{
	if (a->holds != b->holds)
		return b->holds;
	if (!a->holds)
		return a->is_doubtful != b->is_doubtful ? b->is_doubtful : a->held && !b->held;
	return a->is_doubtful != b->is_doubtful
		       ? a->is_doubtful
		       : history_newer(history, a->decider.commit, b->decider.commit);
}

static struct cure recipe_at(const struct remedy *remedy, const u32_vec *recipe,
			     const struct history *history, commit_no commit)
{
	struct cure cure = { 0 };

	vec_each (index, recipe) {
		const struct spread *part = remedy->parts.at[*index];
		const struct standing *standing = spread_at(part, commit);

		cure.is_begun |= standing->held;
		if (cure.part && !says_more(standing, spread_at(cure.part, commit), history))
			continue;
		cure = (struct cure){ standing->holds, cure.is_begun, standing->is_doubtful, part };
	}
	return cure;
}

static int nearness(struct cure cure)
{
	return cure.is_whole ? 3 - cure.is_doubtful : cure.is_begun;
}

struct cure remedy_at(const struct remedy *remedy, const struct history *history, commit_no commit)
{
	struct cure best = { 0 };

	vec_each (recipe, &remedy->recipes) {
		struct cure cure = recipe_at(remedy, recipe, history, commit);

		if (!best.part || nearness(cure) > nearness(best))
			best = cure;
	}
	return best;
}
