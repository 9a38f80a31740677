/* Lines wait at the change that left them as they are, and branches meet again there. */
#include "tools/range_history.h"

#include "base/error.h"
#include "base/hash.h"
#include "diff/similar.h"
#include "syntax/definition.h"
#include "syntax/heading.h"
#include "tools/view.h"

enum {
	MAX_SEARCHED_FILES = 200, /* Of a commit, for where a function came from. */
};

static bool touches(const struct hunk *hunk, struct line_range lines)
{
	return hunk->new.first < lines.end && hunk->new.end > lines.first;
}

/* Where the lines were before the edit. Returns whether it changed any. */
static bool carry_back(struct line_range *out, const struct edit *edit, struct line_range lines)
{
	edit_line_before(&out->first, edit, lines.first);
	if (edit_line_before(&out->end, edit, lines.end - 1))
		out->end++;
	else
		out->end = edit->hunks[edit_hunk_at(edit, lines.end - 1)].old.end;
	for (uint32_t i = 0; i < edit->hunk_count; i++)
		if (touches(&edit->hunks[i], lines))
			return true;
	return false;
}

static u32_vec hashes_of(const struct text *text, struct line_range lines)
{
	u32_vec hashes = { 0 };

	for (uint32_t line = lines.first; line < lines.end; line++)
		vec_push(&hashes, line_hash(text_line(text, line)));
	return hashes;
}

void diff_ranges(hunk_vec *out, const struct text *old_text, struct line_range old,
		 const struct text *new_text, struct line_range new)
{
	u32_vec before = hashes_of(old_text, old), after = hashes_of(new_text, new);

	diff_items(out, &before, &after);
	vec_each (hunk, out)
		*hunk = (struct hunk){ { old.first + hunk->old.first, old.first + hunk->old.end },
				       { new.first + hunk->new.first, new.first + hunk->new.end } };
	vec_release(&before);
	vec_release(&after);
}

/* Where a function was before */

static void look_for_name(struct former_lines *out, struct inquiry *inquiry, struct edit *edit,
			  struct span name)
{
	struct traced_file file;
	struct definition found;

	if (out->side.text || !name.len || edit_read(edit, &inquiry->reader, NULL) != BUGBORN_OK ||
	    !memmem(edit->old.text->data, edit->old.text->size, name.at, name.len))
		return;
	file = traced_file_of(inquiry->repo, NONE, &edit->old);
	if (definition_named(&found, file.text, file.outline, name))
		*out = (struct former_lines){ edit->old, found.lines };
	traced_file_release(&file);
}

/* A function that was renamed still has most of its lines where they were. */
static void look_in_place(struct former_lines *out, struct inquiry *inquiry, struct edit *edit,
			  struct line_range lines)
{
	uint32_t kept = 0, before;

	if (out->side.text || edit_load(edit, &inquiry->reader, NULL) != BUGBORN_OK ||
	    edit->is_binary)
		return;
	for (uint32_t line = lines.first; line < lines.end; line++)
		kept += edit_line_before(&before, edit, line);
	if (2 * kept < range_len(lines))
		return;
	carry_back(&out->lines, edit, lines);
	out->side = edit->old;
}

bool former_function_find(struct former_lines *out, struct inquiry *inquiry, edit_vec *edits,
			  const char *path, struct line_range lines, struct span name)
{
	bool is_changed = false;

	*out = (struct former_lines){ 0 };
	vec_each (edit, edits) {
		if (!g_str_equal(edit->new.path, path))
			continue;
		is_changed = true;
		look_for_name(out, inquiry, edit, name);
		look_in_place(out, inquiry, edit, lines);
	}
	for (size_t i = 0; is_changed && i < MIN(edits->len, MAX_SEARCHED_FILES); i++)
		look_for_name(out, inquiry, &edits->at[i], name);
	return is_changed;
}

/* The walk */

struct stretch {
	change_no change;
	struct line_range lines;
};

typedef VEC(struct stretch) stretch_vec;

struct range_walk {
	struct inquiry *inquiry;
	struct span name;
	range_visit *visit;
	void *payload;
	stretch_vec waiting;
	bool is_cut, is_over;
};

static void wait_at(struct range_walk *walk, const struct source *source, struct line_range lines)
{
	change_no origin;

	if (source->path == NONE || !range_len(lines))
		return;
	origin = past_origin(walk->inquiry->past, source->commit, source->path, &source->blob);
	if (origin == NONE) {
		walk->is_cut = true;
		return;
	}
	vec_each (stretch, &walk->waiting)
		if (stretch->change == origin) {
			range_cover(&stretch->lines, lines);
			return;
		}
	vec_push(&walk->waiting, (struct stretch){ origin, lines });
}

static struct stretch take_newest(stretch_vec *waiting, const struct history *history)
{
	struct stretch *newest = waiting->at, taken;

	vec_each (stretch, waiting)
		if (history_newer(history, history_change(history, stretch->change)->commit,
				  history_change(history, newest->change)->commit))
			newest = stretch;
	taken = *newest;
	*newest = waiting->at[--waiting->len];
	return taken;
}

/* One parent's side of a change. */
struct side {
	struct edit edit;
	struct source source;
	struct line_range lines;
};

typedef VEC(struct side) side_vec;

/* A merge that only joins its parents' changes has no line that all of them lack. */
static bool has_own_line(const side_vec *sides, struct line_range lines)
{
	for (uint32_t line = lines.first, before; line < lines.end; line++) {
		bool is_inherited = false;

		vec_each (side, sides)
			is_inherited |= edit_line_before(&before, &side->edit, line);
		if (!is_inherited)
			return true;
	}
	return false;
}

/* False if the change cannot be read. */
static bool read_side(struct side *out, struct inquiry *inquiry, const struct change *change,
		      uint32_t parent)
{
	return edit_from_parent(&out->edit, &out->source, &inquiry->reader, change, parent, NULL) ==
		       BUGBORN_OK &&
	       edit_load(&out->edit, &inquiry->reader, NULL) == BUGBORN_OK && !out->edit.is_binary;
}

/* A function whose heading is new here may have come from elsewhere in the file, or from another.
 */
static void follow_move(struct side *side, const struct range_walk *walk, commit_no commit,
			struct line_range lines)
{
	struct inquiry *inquiry = walk->inquiry;
	commit_no parent = history_first_parent(inquiry->history, commit);
	struct former_lines former;
	edit_vec edits = { 0 };

	if (parent == NONE || !walk->name.len ||
	    identifier_line(side->edit.old.text, side->lines, walk->name) != NONE)
		return;
	if (edits_of_commit(&edits, inquiry->paths, &inquiry->reader, commit, NULL) == BUGBORN_OK &&
	    former_function_find(&former, inquiry, &edits, side->edit.new.path, lines,
				 walk->name) &&
	    former.side.text) {
		text_unref(side->edit.old.text);
		side->edit.old = (struct edit_side){ former.side.path, former.side.blob,
						     text_ref(former.side.text) };
		side->source =
			(struct source){ parent,
					 history_find_path(inquiry->history, former.side.path),
					 former.side.blob };
		side->lines = former.lines;
	}
	edits_release(&edits);
}

/* Equal for code that differs only in whitespace, and in where its lines are broken. */
static uint64_t hash_without_layout(const struct text *text, struct line_range lines)
{
	struct span code = text_lines(text, lines);
	uint64_t hash = 0;

	for (size_t i = 0; i < code.len; i++)
		if (!g_ascii_isspace(code.at[i]))
			hash = hash_mix(hash, (uint8_t)code.at[i]);
	return hash;
}

static void take_step(struct range_walk *walk, commit_no commit, const struct side *side,
		      struct line_range lines)
{
	const struct edit *edit = &side->edit;
	struct range_step step = { commit, edit, side->lines, lines };

	if (hash_without_layout(edit->old.text, step.old) ==
	    hash_without_layout(edit->new.text, step.new))
		return;
	diff_ranges(&step.hunks, edit->old.text, step.old, edit->new.text, step.new);
	walk->is_over = !walk->visit(&step, walk->payload);
	vec_release(&step.hunks);
}

static void pass_change(struct range_walk *walk, struct stretch stretch)
{
	const struct change *change = history_change(walk->inquiry->history, stretch.change);
	const struct history_commit *entry = history_commit(walk->inquiry->history, change->commit);
	side_vec sides = { 0 };
	bool is_cut = entry->gap, is_changed = true;

	/* If a parent has the lines as they are, their history is that parent's alone. */
	for (uint32_t i = 0; i < MAX(entry->parent_count, 1) && is_changed && !is_cut; i++) {
		struct side side = { 0 };

		is_cut = !read_side(&side, walk->inquiry, change, i);
		if (!is_cut)
			is_changed = carry_back(&side.lines, &side.edit, stretch.lines);
		vec_push(&sides, side);
	}
	if (!is_cut && is_changed && sides.len == 1)
		follow_move(sides.at, walk, change->commit, stretch.lines);
	if (!is_cut && is_changed && (sides.len == 1 || has_own_line(&sides, stretch.lines)))
		take_step(walk, change->commit, sides.at, stretch.lines);
	walk->is_cut |= is_cut;
	vec_each (side, &sides) {
		if (!is_cut && (is_changed || side == vec_last(&sides)))
			wait_at(walk, &side->source, side->lines);
		edit_release(&side->edit);
	}
	vec_release(&sides);
}

bool range_history(struct inquiry *inquiry, const struct traced_file *file, struct line_range lines,
		   struct span name, range_visit *visit, void *payload)
{
	struct range_walk walk = { inquiry, name, visit, payload };

	wait_at(&walk,
		&(struct source){ file->commit, history_find_path(inquiry->history, file->path),
				  file->blob },
		lines);
	while (walk.waiting.len && !walk.is_over && !query_is_canceled(inquiry->query))
		pass_change(&walk, take_newest(&walk.waiting, inquiry->history));
	vec_release(&walk.waiting);
	return !walk.is_cut;
}
