#include "affected/release_commit.h"

#include "diff/words.h"
#include "release/version.h"

#define HINT \
	"give the commit that mends the bug as the fix, or name the bug's commit with --introduced"

static const char release_words[] =
	"release released releasing version bump bumped prepare preparing prep tag publish chore "
	"for to the of new update set up final security";

static bool has_text(struct span text, const char *wanted)
{
	return text.len && memmem(text.at, text.len, wanted, strlen(wanted));
}

/* Such as "Prepare packet 1.2": it has the version, and no more than a name besides. */
static bool announces(const char *message, const char *version)
{
	char *subject = message_subject(message);
	bool has_version = strstr(subject, version) != NULL;
	struct span rest = span_of(subject), word;
	size_t others = 0;

	while (word_next(&word, &rest))
		others += !span_is_among(word, release_words) &&
			  !g_ascii_isdigit(word.at[word.len - 1]);
	g_free(subject);
	return has_version && others <= 1;
}

static bool speaks_of_version(struct span lines)
{
	char *lower = g_ascii_strdown(lines.len ? lines.at : "", (gssize)lines.len);
	bool speaks = strstr(lower, "version") != NULL;

	g_free(lower);
	return speaks;
}

static bool differ_in_numbers_only(struct span a, struct span b)
{
	for (;; a.at++, a.len--, b.at++, b.len--) {
		for (; a.len && g_ascii_isdigit(*a.at); a.len--)
			a.at++;
		for (; b.len && g_ascii_isdigit(*b.at); b.len--)
			b.at++;
		if (!a.len || !b.len || *a.at != *b.at)
			return !a.len && !b.len;
	}
}

static bool has_no_logic(struct span lines)
{
	return !has_text(lines, "if ") && !has_text(lines, "if(") && !has_text(lines, "return");
}

/* `version` is that of the commit's tag, or NULL. Without a tag it takes more to be sure. */
static bool sets_version(const struct edit *edit, const struct hunk *hunk, const char *version)
{
	struct span removed = text_lines(edit->old.text, hunk->old);
	struct span added = text_lines(edit->new.text, hunk->new);
	bool is_numeric = differ_in_numbers_only(removed, added);
	bool is_named = speaks_of_version(removed);

	return version ? is_numeric || is_named || has_text(added, version)
		       : is_numeric && is_named;
}

bool edit_only_sets_version(const struct edit *edit)
{
	bool is_version_file = speaks_of_version(path_stem(edit->new.path));

	for (uint32_t i = 0; i < edit->hunk_count; i++) {
		struct line_range old = edit->hunks[i].old, new = edit->hunks[i].new;

		if (old.end - old.first != new.end - new.first ||
		    !(is_version_file || speaks_of_version(text_lines(edit->old.text, old))) ||
		    !has_no_logic(text_lines(edit->new.text, new)))
			return false;
	}
	return edit->hunk_count > 0;
}

struct part_survey {
	bool mends;	  /* It changes code, other than to set a version. */
	bool has_version; /* It adds the tag's version, or sets one if there is no tag. */
	bool is_shipped;  /* It changes more than tests and documents. */
};

static struct part_survey survey(const struct inquiry *fix, uint32_t part, const char *version)
{
	struct part_survey found = { 0 };

	vec_each (file, &fix->files) {
		if (file->part != part || role_is_ancillary(file->role))
			continue;
		found.is_shipped = true;
		for (uint32_t i = 0; i < file->edit.hunk_count; i++) {
			const struct hunk *hunk = &file->edit.hunks[i];
			bool sets = sets_version(&file->edit, hunk, version);

			found.mends |= !sets && file->role != PATH_BUILD && file->role != PATH_LOCK;
			found.has_version |=
				version ? has_text(text_lines(file->edit.new.text, hunk->new),
						   version)
					: sets;
		}
	}
	return found;
}

static bool marks_release(const struct inquiry *fix, uint32_t part, const char *tag)
{
	char *version = version_spelled(tag);
	struct part_survey found = survey(fix, part, version);
	bool marks = version && (!found.is_shipped || (found.has_version && !found.mends) ||
				 announces(fix->parts.at[part].message, version));

	g_free(version);
	return marks;
}

static bool warn_of_part(bugborn_answer *answer, const struct inquiry *fix, uint32_t part,
			 const ref_vec *refs)
{
	const struct oid *id = &fix->parts.at[part].id;
	commit_no commit = history_find_commit(fix->history, id);
	struct part_survey found = survey(fix, part, NULL);

	vec_each (ref, refs) {
		if (ref->is_tag && ref->commit == commit && marks_release(fix, part, ref->name)) {
			answer_warn(answer, "release-commit", HINT,
				    "%.12s seems to mark the release '%s' rather than mend a bug",
				    oid_hex(id).digits, ref->name);
			return true;
		}
	}
	if (!found.has_version || found.mends)
		return false;
	answer_warn(answer, "release-commit", HINT,
		    "%.12s seems to raise a version rather than mend a bug", oid_hex(id).digits);
	return true;
}

bool warn_of_release_commits(bugborn_answer *answer, const struct inquiry *fix, const ref_vec *refs)
{
	bool has_any = false;

	/* A change that cannot be read looks like one that changes nothing. */
	for (uint32_t part = 0; part < fix->parts.len && !fix->reader.unread; part++)
		if (fix->parts.at[part].parent != NONE)
			has_any |= warn_of_part(answer, fix, part, refs);
	return has_any;
}
