#include "affected/tags.h"

#include <fnmatch.h>

#include "base/error.h"
#include "base/query.h"
#include "release/published.h"
#include "release/tag_order.h"
#include "release/version.h"

typedef VEC(const struct package *) package_list;

struct selection {
	const package_vec *all;
	package_list own;
	const char
		*name; /* As the user gave it, or NULL. It may be just the prefix of some tags. */
	struct reader *reader;

	/* Every own package lies in a folder, and has tags that bear its name. */
	bool has_own_tags;
};

bool tag_matches(const char *tag, const char *const *patterns)
{
	for (const char *const *pattern = patterns; pattern && *pattern; pattern++)
		if (fnmatch(*pattern, tag, 0) == 0)
			return true;
	return !patterns || !*patterns;
}

static bool has_tags(const struct package *package, const ref_vec *tags)
{
	vec_each (tag, tags)
		if (tag_names_package(tag->name, package))
			return true;
	return false;
}

static bool is_own(const char *tag, const struct selection *selection)
{
	vec_each (package, &selection->own)
		if (tag_names_package(tag, *package))
			return true;
	return selection->name &&
	       package_names_agree(version_prefix(tag), span_of(selection->name));
}

static bool names_any(const char *tag, const package_vec *packages)
{
	vec_each (package, packages)
		if (tag_names_package(tag, package))
			return true;
	return false;
}

/* A tag that names no package may release them all, unless the package says otherwise there. */
static bool tag_may_release(const struct ref *tag, const struct package *package,
			    struct reader *reader)
{
	struct package then;
	bool differs;

	if (package_is_module(package))
		return false; /* The tags of a module always start with its folder. */
	differs = package_read(&then, reader, tag->commit, package->manifest) && then.version &&
		  version_compare_numbers(then.version, tag->name) != 0;
	package_release(&then);
	return !differs;
}

bool tag_releases(const struct ref *tag, const struct package *package, struct reader *reader)
{
	return !package_tag_folder(package).len || tag_names_package(tag->name, package) ||
	       tag_may_release(tag, package, reader);
}

static bool counts(const struct ref *tag, const struct selection *selection)
{
	if (is_own(tag->name, selection))
		return true;
	if (names_any(tag->name, selection->all))
		return false;
	if (!selection->has_own_tags)
		return true;
	vec_each (package, &selection->own)
		if (tag_may_release(tag, *package, selection->reader))
			return true;
	return false;
}

static void keep_own(ref_vec *tags, struct selection *selection)
{
	size_t kept = 0;

	selection->has_own_tags = true;
	vec_each (package, &selection->own)
		selection->has_own_tags &=
			package_tag_folder(*package).len && has_tags(*package, tags);
	vec_each (tag, tags)
		if (counts(tag, selection))
			tags->at[kept++] = *tag;
	tags->len = kept;
}

bool tags_keep_package(ref_vec *tags, const char *name, const package_vec *all,
		       struct reader *reader)
{
	struct selection selection = { all, .name = name, .reader = reader };
	bool is_known;

	vec_each (package, all)
		if (package_is_called(package, span_of(name)))
			vec_push(&selection.own, package);
	is_known = selection.own.len;
	vec_each (tag, tags)
		is_known |= is_own(tag->name, &selection);
	if (is_known)
		keep_own(tags, &selection);
	vec_release(&selection.own);
	return is_known;
}

/* False if some of the fix's code belongs to no package. */
static bool list_fixed(package_vec *out, const struct inquiry *fix, struct reader *reader)
{
	vec_each (file, &fix->files) {
		commit_no parent = fix->parts.at[file->part].parent;

		if (role_is_ancillary(file->role) || file->role == PATH_LOCK)
			continue;
		if ((parent == NONE ||
		     !packages_add_owner(out, reader, parent, file->edit.old.path)) &&
		    file->role != PATH_BUILD)
			return false;
	}
	return out->len;
}

/* A package in a folder that has no tags of its own is released within others, so all tags count.
 */
static void keep_fixed(ref_vec *tags, struct ref_scan *scan, const package_vec *fixed)
{
	package_vec all = { 0 };
	struct selection selection = { &all, .reader = &scan->reader };
	bool is_clear = true;
	size_t count = tags->len;

	vec_each (package, fixed) {
		is_clear &= !package_tag_folder(package).len || has_tags(package, tags);
		vec_push(&selection.own, package);
	}
	if (is_clear) {
		packages_list(&all, &scan->reader, scan->reachable);
		keep_own(tags, &selection);
	}
	if (tags->len < count)
		answer_warn(
			scan->answer, "other-packages",
			"choose another package with --package, or any tags with --tags",
			"the fix is in '%s', so %zu of %zu tags are left out as other packages'",
			fixed->at[0].name, count - tags->len, count);
	vec_release(&selection.own);
	packages_release(&all);
}

static bugborn_status keep_named(struct package *out, ref_vec *tags, struct ref_scan *scan,
				 const char *name, bugborn_error *err)
{
	package_vec all = { 0 };
	const struct package *named;
	bool is_known;

	packages_list(&all, &scan->reader, scan->reachable);
	is_known = tags_keep_package(tags, name, &all, &scan->reader);
	named = packages_find(&all, name);
	if (named)
		*out = package_copy(named);
	packages_release(&all);
	if (is_known)
		return BUGBORN_OK;
	error_set(err, "no manifest or tag names the package '%.100s'", name);
	error_hint(err, "give its name, its folder, or what its tags start with");
	return BUGBORN_ENOTFOUND;
}

static bool has_prefixes(const ref_vec *tags)
{
	vec_each (tag, tags)
		if (!package_names_agree(version_prefix(tag->name), version_prefix(tags->at->name)))
			return true;
	return false;
}

/* Unless the tags are those of a package, their versions are not its versions. */
static bool is_released_by(const struct package *package, const ref_vec *tags,
			   struct reader *reader)
{
	vec_each (tag, tags)
		if (!tag_releases(tag, package, reader))
			return false;
	return !package->is_private;
}

/* The parts of a fix may lie on branches where the package has different names. */
static bool is_one_manifest(const package_vec *packages)
{
	vec_each (package, packages)
		if (strcmp(package->manifest, packages->at->manifest) != 0)
			return false;
	return true;
}

static void keep_of_fix(struct package *out, ref_vec *tags, struct ref_scan *scan,
			const struct inquiry *fix, bool has_patterns)
{
	package_vec fixed = { 0 };

	if (list_fixed(&fixed, fix, &scan->reader)) {
		if (!has_patterns && has_prefixes(tags))
			keep_fixed(tags, scan, &fixed);
		if (is_one_manifest(&fixed) && is_released_by(fixed.at, tags, &scan->reader))
			*out = package_copy(fixed.at);
	}
	packages_release(&fixed);
}

bugborn_status tags_select(struct package *out, struct ref_scan *scan, const struct inquiry *fix,
			   const bugborn_affected_options *opts, bugborn_error *err)
{
	bugborn_status status = BUGBORN_OK;
	ref_vec tags = { 0 };
	size_t branches = 0;

	vec_each (ref, &scan->refs) {
		if (ref->is_tag)
			vec_push(&tags, *ref);
		else
			scan->refs.at[branches++] = *ref;
	}
	if (opts->package)
		status = keep_named(out, &tags, scan, opts->package, err);
	else
		keep_of_fix(out, &tags, scan, fix, list_has_any(opts->tags));
	if (out->name)
		package_list_published(out, &tags, &scan->reader, scan->reachable);
	tags_sort(&tags, scan->history);
	scan->refs.len = branches;
	vec_each (tag, &tags)
		vec_push(&scan->refs, *tag);
	vec_release(&tags);
	return status;
}
