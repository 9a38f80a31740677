#include "bisect/graft.h"

#include "bisect/splice.h"

/* Words */

static GHashTable *word_set_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void word_add(GHashTable *set, struct span word)
{
	if (word.len)
		g_hash_table_add(set, g_strndup(word.at, word.len));
}

static bool word_is_in(GHashTable *set, struct span word)
{
	char *key = g_strndup(word.at, word.len);
	bool is_in = word.len && g_hash_table_contains(set, key);

	g_free(key);
	return is_in;
}

static bool next_word(struct span *out, struct span *rest)
{
	*out = (struct span){ rest->at };
	for (; rest->len; rest->at++, rest->len--)
		if (g_ascii_isalnum(*rest->at) || *rest->at == '_')
			out->len++;
		else if (out->len)
			break;
		else
			out->at++;
	return out->len > 0;
}

struct graft_words graft_words_new(void)
{
	return (struct graft_words){ word_set_new(), word_set_new(), word_set_new(),
				     word_set_new() };
}

void graft_words_release(struct graft_words *words)
{
	g_hash_table_unref(words->bare);
	g_hash_table_unref(words->all);
	g_hash_table_unref(words->present);
	g_hash_table_unref(words->asked);
}

static void add_words(GHashTable *set, struct span text)
{
	for (struct span word; next_word(&word, &text);)
		word_add(set, word);
}

void graft_words_ask(struct graft_words *words, const char *command)
{
	add_words(words->asked, span_of(command));
	add_words(words->all, span_of(command));
}

bool graft_words_use(const struct graft_words *words, struct span word)
{
	return word_is_in(words->all, word);
}

void graft_words_note(struct graft_words *words, const struct unit_file *file)
{
	vec_each (unit, &file->root.members)
		word_add(words->present, unit->name);
}

struct graft_words graft_words_imported(const struct graft_words *words)
{
	struct graft_words imported = { word_set_new(), word_set_new(),
					g_hash_table_ref(words->present),
					g_hash_table_ref(words->asked) };
	GHashTableIter iter;
	void *word;

	g_hash_table_iter_init(&iter, words->all);
	while (g_hash_table_iter_next(&iter, &word, NULL))
		word_add(imported.all, span_of(word));
	return imported;
}

static void use_words(const struct graft *graft, struct line_range lines, bool are_bare)
{
	struct scanner code = unit_code(graft->fixed, lines);
	struct token token, last = { 0 };

	for (; code_next(&token, &code); last = token) {
		add_words(graft->words->all, token.text);
		if (are_bare && token.kind == TOKEN_WORD && !token_is(&last, "."))
			word_add(graft->words->bare, token.text);
	}
}

/* `os.path` gives os, `java.util.List` and `a as b` give their last words. */
static void item_names(struct span names[2], struct span item)
{
	struct span word, rest = item;

	next_word(&names[0], &rest);
	names[1] = names[0];
	while (next_word(&word, &rest) && !span_equal(word, span_of("from")))
		names[1] = word;
	if (memmem(item.at, item.len, " as ", 4) || memmem(item.at, item.len, "::", 2) ||
	    *item.at == '"')
		names[0] = names[1];
}

/* The names that a group's own members define or import. */
static GHashTable *names_in(const struct unit_file *file, const struct unit *group)
{
	GHashTable *set = word_set_new();

	for (size_t i = 0; group && i < group->members.len; i++) {
		const struct unit *unit = &group->members.at[i];
		struct import_list list = unit->kind == UNIT_IMPORT ? import_list_read(file, unit)
								    : (struct import_list){ 0 };

		word_add(set, unit->name);
		vec_each (item, &list.items) {
			struct span names[2];

			item_names(names, *item);
			word_add(set, names[0]);
			word_add(set, names[1]);
		}
		vec_release(&list.items);
	}
	return set;
}

/* The fields that a unit sets: `self.cart = ...` in a function, or `price = ...` in a type. */
static GHashTable *fields_in(const struct unit_file *file, const struct unit *unit)
{
	GHashTable *set = word_set_new();
	struct scanner code = unit_code(file, unit ? unit->lines : (struct line_range){ 0 });
	struct token token, last = { 0 }, before = { 0 };

	for (int depth = 0; code_next(&token, &code); before = last, last = token) {
		depth += token_is(&token, "(") - token_is(&token, ")");
		if (token_is(&token, "=") && last.kind == TOKEN_WORD && !depth &&
		    (unit->kind != UNIT_FUNCTION || span_is_among(before.text, ". -> @")))
			word_add(set, last.text);
	}
	return set;
}

/* Pairing */

static struct span head_of(const struct unit_file *file, const struct unit *unit)
{
	return span_trim(text_line(file->text, unit->head));
}

/* NULL unless exactly one member has the name, or else the head. */
static const struct unit *only_member(const struct unit_file *file, const struct unit *group,
				      struct span key, bool by_name)
{
	const struct unit *found = NULL;
	size_t count = 0;

	vec_each (member, &group->members)
		if (key.len && span_equal(by_name ? member->name : head_of(file, member), key)) {
			found = member;
			count++;
		}
	return count == 1 ? found : NULL;
}

static void pair_members(const struct graft *graft, struct unit *group)
{
	vec_each (unit, &group->members) {
		struct span head = head_of(graft->fixed, unit);

		if (unit->kind != UNIT_IMPORT && only_member(graft->fixed, group, unit->name, true))
			unit->twin = only_member(graft->old, group->twin, unit->name, true);
		if (!unit->twin && only_member(graft->fixed, group, head, false))
			unit->twin = only_member(graft->old, group->twin, head, false);
		if (unit->twin && unit->twin->kind == UNIT_GROUP)
			pair_members(graft, unit);
	}
}

/* The group that a group's members are to join; NULL if it is written anew. */
static const struct unit *old_group(const struct unit *group)
{
	return group->twin && group->twin->kind == UNIT_GROUP ? group->twin : NULL;
}

/* Choosing */

static struct line_range heading_of(const struct unit *group)
{
	return (struct line_range){ group->lines.first, group->body.first };
}

static void want(const struct graft *graft, struct unit *unit);

/* What a file needs whatever its tests are: a package's name, a `main`, the system's headers. */
static bool is_frame(const struct graft *graft, const struct unit *unit)
{
	struct import_list list = { 0 };
	bool names_nothing;

	if (unit->kind == UNIT_IMPORT)
		list = import_list_read(graft->fixed, unit);
	names_nothing =
		!unit->name.len && !list.items.len && !unit->is_test && unit->kind != UNIT_GROUP;
	vec_release(&list.items);
	return names_nothing || span_is_among(unit->name, "main");
}

/* A group that is written anew comes with all its members but the tests and the inner groups. */
static void use_group(const struct graft *graft, struct unit *group)
{
	bool is_file = group == &graft->fixed->root;

	if (group->is_used)
		return;
	group->is_used = true;
	use_words(graft, heading_of(group), !old_group(group));
	vec_each (member, &group->members)
		if (!old_group(group) && (is_file ? is_frame(graft, member)
						  : !member->is_test && member->kind != UNIT_GROUP))
			want(graft, member);
}

/* Of a group, it is the heading that is wanted. */
static void want(const struct graft *graft, struct unit *unit)
{
	unit->is_wanted = true;
	if (unit->kind == UNIT_GROUP) {
		use_words(graft, heading_of(unit), true);
		use_group(graft, unit);
	} else if (unit->kind != UNIT_IMPORT) {
		use_words(graft, unit->lines, true);
	}
}

/* The program at the fix would bring the fix along, and the test would pass wherever it went. */
static bool is_program(const struct graft *graft, const struct unit *group, const struct unit *unit)
{
	return graft->is_mixed && group == &graft->fixed->root && !unit->is_test;
}

static bool overlaps(const struct hunk *hunk, struct line_range lines)
{
	return hunk->new.first < lines.end && hunk->new.end > lines.first;
}

static bool is_touched(const struct graft *graft, struct line_range lines)
{
	vec_each (hunk, graft->hunks)
		if (overlaps(hunk, lines))
			return true;
	return false;
}

static void use_added_words(const struct graft *graft, struct line_range lines)
{
	vec_each (hunk, graft->hunks)
		if (overlaps(hunk, lines))
			use_words(graft, hunk->new, true);
}

/* The line of the old list after the nearest one above `line` that it has too, or 0. */
static uint32_t place_in_list(const struct graft *graft, const struct unit *list, uint32_t line)
{
	while (line-- > list->head) {
		struct span above = span_trim(text_line(graft->fixed->text, line));

		for (uint32_t old = list->twin->lines.end - 1;
		     above.len && old-- > list->twin->head;)
			if (span_equal(above, span_trim(text_line(graft->old->text, old))))
				return old + 1;
	}
	return 0;
}

static bool names_new_function(const struct graft *graft, struct line_range lines)
{
	struct span code = text_lines(graft->fixed->text, lines);

	vec_each (unit, &graft->fixed->root.members)
		if (unit->kind == UNIT_FUNCTION && !unit->twin && unit->name.len &&
		    is_touched(graft, (struct line_range){ unit->head, unit->head + 1 }) &&
		    memmem(code.at, code.len, unit->name.at, unit->name.len))
			return true;
	return false;
}

/* A list of tests, such as a `main` that calls each, gets the fix's new lines and no later ones. */
static bool is_extended_list(const struct graft *graft, const struct unit *unit)
{
	if (!unit->twin || unit->kind == UNIT_GROUP || graft->is_patched)
		return false;
	vec_each (hunk, graft->hunks)
		if (overlaps(hunk, unit->lines) &&
		    (range_len(hunk->old) || !names_new_function(graft, hunk->new) ||
		     !place_in_list(graft, unit, hunk->new.first)))
			return false;
	return true;
}

static bool is_asked_for(const struct graft *graft, const struct unit *unit)
{
	return unit->is_test && unit->kind == UNIT_FUNCTION &&
	       word_is_in(graft->words->asked, unit->name);
}

/* Does the command name one of the tests that the fix touches? */
static bool picks_tests(const struct graft *graft, const struct unit *group)
{
	vec_each (unit, &group->members)
		if ((is_asked_for(graft, unit) && is_touched(graft, unit->lines)) ||
		    picks_tests(graft, unit))
			return true;
	return false;
}

/* With `is_picky`, the tests that the command does not name stay behind, with all that they need.
 */
static bool want_touched(const struct graft *graft, struct unit *group, bool is_picky)
{
	bool has_any = false;

	vec_each (unit, &group->members) {
		bool is_group = unit->kind == UNIT_GROUP;

		if (is_program(graft, group, unit) ||
		    (is_picky && !is_group && unit->is_test && !is_asked_for(graft, unit)))
			continue;
		has_any |= is_group && want_touched(graft, unit, is_picky);
		if (unit->kind == UNIT_COMMENT ||
		    !is_touched(graft, is_group ? heading_of(unit) : unit->lines))
			continue;
		has_any = true;
		if (unit->kind == UNIT_IMPORT && !is_frame(graft, unit))
			continue; /* Its names come when they are used. */
		unit->is_extended = is_extended_list(graft, unit);
		if (!graft->is_patched && !unit->is_extended)
			want(graft, unit);
		else if (unit->kind != UNIT_IMPORT)
			use_added_words(graft, unit->lines);
	}
	if (has_any)
		use_group(graft, group);
	return has_any;
}

static bool is_item_needed(const struct graft *graft, struct span item, GHashTable *old_names)
{
	struct span names[2];

	item_names(names, item);
	for (int i = 0; i < 2; i++)
		if (word_is_in(graft->words->bare, names[i]) && !word_is_in(old_names, names[i]))
			return true;
	return false;
}

/* An unused header of the system's does no harm, and nothing says which names it has. */
static bool is_import_needed(const struct graft *graft, const struct unit *unit,
			     GHashTable *old_names)
{
	struct import_list list = import_list_read(graft->fixed, unit);
	bool is_needed = !unit->twin && !graft->is_patched && graft->fixed->root.is_used &&
			 span_starts_with(head_of(graft->fixed, unit), "#include <");

	vec_each (item, &list.items)
		is_needed |= is_item_needed(graft, *item, old_names);
	vec_release(&list.items);
	return is_needed;
}

static bool is_fixture(const struct graft *graft, const struct unit *unit)
{
	struct span head = head_of(graft->fixed, unit);
	char *lower = g_ascii_strdown(head.at, (gssize)head.len);
	bool sets_up = strstr(lower, "setup") || strstr(lower, "set_up") ||
		       g_str_has_prefix(lower, "before");

	g_free(lower);
	return sets_up;
}

static bool sets_needed_field(const struct graft *graft, const struct unit *unit,
			      const struct unit *old)
{
	GHashTable *fields = fields_in(graft->fixed, unit),
		   *old_fields = fields_in(graft->old, old);
	bool sets_one = false;
	GHashTableIter iter;
	void *field;

	g_hash_table_iter_init(&iter, fields);
	while (g_hash_table_iter_next(&iter, &field, NULL))
		sets_one |= g_hash_table_contains(graft->words->all, field) &&
			    !g_hash_table_contains(old_fields, field);
	g_hash_table_unref(old_fields);
	g_hash_table_unref(fields);
	return sets_one;
}

static bool is_needed(const struct graft *graft, const struct unit *unit, GHashTable *old_names)
{
	bool is_named = word_is_in(graft->words->all, unit->name);

	if (unit->kind == UNIT_IMPORT)
		return is_import_needed(graft, unit, old_names);
	if (is_named && !word_is_in(old_names, unit->name) &&
	    !word_is_in(graft->words->present, unit->name))
		return true;
	if (unit->is_test || (unit->kind == UNIT_GROUP && (old_group(unit) || !unit->twin)))
		return false;
	return (unit->kind == UNIT_FUNCTION ? is_fixture(graft, unit) : is_named && unit->twin) &&
	       sets_needed_field(graft, unit, unit->twin);
}

/* Returns whether more is wanted than before. */
static bool want_needed(const struct graft *graft, struct unit *group)
{
	GHashTable *old_names = names_in(graft->old, old_group(group));
	bool has_more = false;

	vec_each (unit, &group->members) {
		if (is_program(graft, group, unit))
			continue;
		if (!unit->is_wanted && is_needed(graft, unit, old_names)) {
			want(graft, unit);
			has_more = true;
		}
		if (old_group(unit) && unit->kind == UNIT_GROUP &&
		    word_is_in(graft->words->all, unit->name)) {
			has_more |= !unit->is_used;
			use_group(graft, unit);
		}
		has_more |= unit->is_used && want_needed(graft, unit);
	}
	g_hash_table_unref(old_names);
	return has_more;
}

/* Writing */

static void append_lines(GString *out, const struct graft *graft, struct line_range lines)
{
	splice_append_lines(out, graft->fixed->text, lines);
}

static void append_import(GString *out, const struct graft *graft, const struct unit *unit,
			  GHashTable *old_names)
{
	struct import_list list = import_list_read(graft->fixed, unit);
	const char *separator = "";

	if (!list.items.len) {
		append_lines(out, graft, unit->lines);
		return;
	}
	g_string_append_len(out, list.before.at, (gssize)list.before.len);
	vec_each (item, &list.items)
		if (is_item_needed(graft, *item, old_names)) {
			g_string_append_printf(out, "%s%.*s", separator, SPAN_ARGS(*item));
			separator = list.separator;
		}
	if (!*separator)
		g_string_append_len(out, list.items.at[0].at, (gssize)list.items.at[0].len);
	g_string_append_len(out, list.after.at, (gssize)list.after.len);
	if (out->str[out->len - 1] != '\n')
		g_string_append_c(out, '\n');
	vec_release(&list.items);
}

static bool is_moved(const struct unit *unit)
{
	return unit->is_wanted || (unit->is_used && !old_group(unit));
}

static void append_unit(GString *out, const struct graft *graft, const struct unit *unit,
			GHashTable *old_names)
{
	size_t written = 0;

	if (unit->kind == UNIT_IMPORT) {
		append_import(out, graft, unit, old_names);
		return;
	}
	if (unit->kind != UNIT_GROUP) {
		append_lines(out, graft, unit->lines);
		return;
	}
	append_lines(out, graft, heading_of(unit));
	vec_each (member, &unit->members)
		if (is_moved(member) || (!written && member == vec_last(&unit->members))) {
			append_unit(out, graft, member, old_names);
			written += member->kind != UNIT_COMMENT;
		}
	append_lines(out, graft, (struct line_range){ unit->body.end, unit->lines.end });
}

/* Nothing may come before a file's preamble, and in some languages nothing before its imports. */
static uint32_t end_of_imports(const struct unit_file *file, const struct unit *group)
{
	uint32_t end = group->body.first;

	vec_each (unit, &group->members)
		if (unit->kind == UNIT_IMPORT ||
		    span_starts_with(head_of(file, unit), "package ") ||
		    span_starts_with(head_of(file, unit), "<?") ||
		    span_starts_with(head_of(file, unit), "#!"))
			end = unit->lines.end;
		else if (unit->kind == UNIT_FUNCTION || unit->kind == UNIT_GROUP)
			break;
	return end;
}

static void extend_list(splice_vec *out, const struct graft *graft, const struct unit *list)
{
	vec_each (hunk, graft->hunks) {
		uint32_t at = overlaps(hunk, list->lines)
				      ? place_in_list(graft, list, hunk->new.first)
				      : 0;

		if (at)
			append_lines(splice_add(out, (struct line_range){ at, at }), graft,
				     hunk->new);
	}
}

/* Each new unit goes after the old version of the nearest one above it. */
static void add_splices(splice_vec *out, const struct graft *graft, const struct unit *group)
{
	GHashTable *old_names = names_in(graft->old, group->twin);
	uint32_t imports = end_of_imports(graft->old, group->twin), after = imports;

	vec_each (unit, &group->members) {
		const struct unit *twin = unit->kind == UNIT_IMPORT ? NULL : unit->twin;
		uint32_t at = unit->kind == UNIT_IMPORT ? imports : after;

		if (unit->kind == UNIT_GROUP && old_group(unit)) {
			if (unit->is_wanted)
				append_lines(splice_add(out, heading_of(twin)), graft,
					     heading_of(unit));
			add_splices(out, graft, unit);
		} else if (unit->is_extended && !unit->is_wanted) {
			extend_list(out, graft, unit);
		} else if (is_moved(unit)) {
			append_unit(
				splice_add(out, twin ? twin->lines : (struct line_range){ at, at }),
				graft, unit, old_names);
		}
		after = twin ? MAX(twin->lines.end, after) : after;
	}
	g_hash_table_unref(old_names);
}

static bool wants_any(const struct unit *group)
{
	vec_each (unit, &group->members)
		if (unit->is_wanted || wants_any(unit))
			return true;
	return false;
}

GBytes *graft_apply(const struct graft *graft)
{
	struct unit *root = &graft->fixed->root;
	splice_vec splices = { 0 };

	root->twin = graft->old->text->size ? &graft->old->root : NULL;
	if (root->twin)
		pair_members(graft, root);
	want_touched(graft, root, !graft->is_patched && picks_tests(graft, root));
	while (want_needed(graft, root))
		use_group(graft, root);
	if (!wants_any(root))
		return NULL;
	root->twin = &graft->old->root;
	add_splices(&splices, graft, root);
	return splices_apply(&splices, graft->old->text);
}
