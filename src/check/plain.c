#include "check/plain.h"

#include "check/mistyped.h"
#include "message/catalog.h"
#include "message/declaration.h"

static bool is_ancestor(const struct git *git, const struct oid *id, const char *revision)
{
	struct hex hash = oid_hex(id);
	const char *args[] = { "merge-base", "--is-ancestor", hash.digits, revision, NULL };
	char *said = git_ask(git, args, NULL);
	bool is_yes = said != NULL;

	g_free(said);
	return is_yes;
}

static bool is_plainly_right(const struct git *git, const struct citation *tag, const char *parent)
{
	char *digits = g_ascii_strdown(tag->hash.at, (gssize)tag->hash.len);
	struct oid id;
	bool is_right = git_resolve_hash(&id, git, digits, NULL) == BUGBORN_OK &&
			(!tag->subject.len || commit_is_quoted(git, &id, tag->subject)) &&
			is_ancestor(git, &id, parent);

	g_free(digits);
	return is_right;
}

bool tags_are_plainly_right(size_t *tags, const struct git *git, const char *message,
			    const char *parent)
{
	declaration_vec declarations = { 0 };
	citation_vec mistyped = { 0 };
	bool are_right;

	mistyped_tags_read(&mistyped, message);
	are_right = !mistyped.len;
	declarations_read(&declarations, message);
	vec_each (declaration, &declarations) {
		if (declaration->how != DECLARED_BY_TRAILER || !declaration->citation.hash.len)
			continue;
		are_right = are_right && is_plainly_right(git, &declaration->citation, parent);
		++*tags;
	}
	vec_release(&declarations);
	vec_release(&mistyped);
	return are_right;
}
