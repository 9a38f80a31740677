/*
 * What each shortlisted commit did, in all its files. A crash often shows far from its cause: in
 * a caller of the function that was changed, or in another user of the same field.
 */
#include "methods/suspect/suspects.h"

#include <math.h>

#include "diff/words.h"
#include "syntax/code.h"
#include "syntax/heading.h"

enum {
	MAX_FILES_READ = 6, /* Of one commit: those nearest to the frames'. */
	MAX_FILES = 300,    /* A commit with more changed everything, which says nothing. */
	HEADING_REACH = 400,
	MAX_NAMED_LINES = 400, /* Of one frame's function. */
};

/* An identifier in the frames' functions. */
struct frame_name {
	uint32_t word;
	struct span text;
	float weight;	 /* Of the weightiest frame that has it; less in a long function. */
	float as_callee; /* The same, where it is called. */
	float as_frame;	 /* The frame's weight, if it is the frame's own name. */
	uint32_t holders;
};

struct changed_file {
	const struct change *change;
	float nearness;
};

struct change_scan {
	struct suspect_set *set;
	VEC(struct frame_name) names; /* Sorted by word. */
	u32_vec *shared; /* For each candidate, the set of those in its changes, by index. */
};

static int compare_names(const void *a, const void *b)
{
	return ORDER(((const struct frame_name *)a)->word, ((const struct frame_name *)b)->word);
}

static struct frame_name *find_name(const struct change_scan *scan, uint32_t word)
{
	return scan->names.len ? bsearch(&(struct frame_name){ word }, scan->names.at,
					 scan->names.len, sizeof(*scan->names.at), compare_names)
			       : NULL;
}

static void add_names_of(struct change_scan *scan, const struct crash_frame *frame)
{
	const struct traced_file *file = &scan->set->base.inquiry->files.at[frame->file].before;
	struct line_range lines = frame->site.body;
	float weight = frame_weight(frame) / sqrtf(1 + range_len(lines) / 40.0F);
	struct token token, name = { TOKEN_SYMBOL };
	struct scanner code;

	if (frame->site.line != NONE)
		lines.first = MAX(lines.first,
				  frame->site.line - MIN(frame->site.line, MAX_NAMED_LINES / 2));
	lines.end = MIN(lines.end, lines.first + MAX_NAMED_LINES);
	code = code_from(file->text, lines, file->language);
	for (; code_next(&token, &code); name = token)
		if (name.kind == TOKEN_WORD && name.text.len > 3 &&
		    !lexer_is_keyword(name.text, file->language))
			vec_push(&scan->names,
				 (struct frame_name){ word_hash(name.text), name.text, weight,
						      token_is(&token, "(") ? weight : 0 });
}

static void read_names(struct change_scan *scan)
{
	const struct crash *crash = scan->set->base.inquiry->crash;
	size_t kept = 0;

	vec_each (frame, &crash->frames) {
		add_names_of(scan, frame);
		if (frame->site.name.len)
			vec_push(&scan->names,
				 (struct frame_name){ word_hash(frame->site.name), frame->site.name,
						      .as_frame = frame_weight(frame) });
	}
	vec_sort(&scan->names, compare_names);
	vec_each (name, &scan->names) {
		struct frame_name *last = kept ? &scan->names.at[kept - 1] : NULL;

		if (!last || last->word != name->word) {
			scan->names.at[kept++] = *name;
			continue;
		}
		last->weight = fmaxf(last->weight, name->weight);
		last->as_callee = fmaxf(last->as_callee, name->as_callee);
		last->as_frame = fmaxf(last->as_frame, name->as_frame);
	}
	scan->names.len = kept;
}

/* The functions that a hunk lies in or adds, going by their headings. */
static void add_headings(u32_vec *out, const struct text *text, struct line_range lines)
{
	struct heading heading;

	for (uint32_t line = MIN(MAX(lines.end, lines.first + 1), text->lines);
	     line-- && line + HEADING_REACH > lines.first;) {
		if (!heading_read(&heading, text_line(text, line)))
			continue;
		vec_push(out, word_hash(heading.name));
		if (line <= lines.first)
			return;
	}
}

/* The set of their names' hashes, from the cache. NULL if the edit cannot be read. */
static GBytes *changed_functions(struct edit *edit, struct reader *reader)
{
	struct oid subject[] = { edit->old.blob, edit->new.blob };
	struct lru_key key = cache_key("changed functions 2", subject, sizeof(subject));
	GBytes *record = cache_get(reader->repo->cache, key);
	u32_vec names = { 0 };

	if (record || edit_load(edit, reader, NULL) != BUGBORN_OK)
		return record;
	for (uint32_t i = 0; i < edit->hunk_count; i++)
		add_headings(&names, edit->new.text, edit->hunks[i].new);
	u32_vec_make_set(&names);
	record = g_bytes_new_take(g_renew(uint32_t, names.at, names.len),
				  names.len * sizeof(uint32_t));
	cache_put(reader->repo->cache, key, record);
	return record;
}

static void raise_to(float *feature, float value)
{
	*feature = fmaxf(*feature, value);
}

static void match_functions(const struct change_scan *scan, struct suspect *suspect,
			    const char *path, GBytes *changed)
{
	float *features = suspect->features;
	size_t size;
	const uint32_t *words = g_bytes_get_data(changed, &size);

	for (size_t i = 0; i < size / sizeof(*words); i++) {
		const struct frame_name *name = find_name(scan, words[i]);
		const struct report_word *told = report_word_find(&scan->set->words, words[i]);

		if (told)
			raise_to(&features[C_words_in_function], told->worth);
		if (!name)
			continue;
		raise_to(&features[C_changes_frame], name->as_frame);
		suspect_offer_example(suspect, CRASH_REASON_FUNCTION,
				      (struct name_example){ name->as_frame, name->text, path });
		if (name->as_frame > 0)
			continue;
		raise_to(&features[C_changes_callee], name->as_callee);
		suspect_offer_example(suspect, CRASH_REASON_CALLEE,
				      (struct name_example){ name->as_callee, name->text, path });
	}
}

static void match_words(struct change_scan *scan, size_t index, const char *path,
			const struct vocabulary *vocabulary)
{
	struct suspect *suspect = suspect_of(scan->set, candidate_at(&scan->set->base, index));
	float *features = suspect->features;

	vec_each (name, &scan->names) {
		const struct term *term = vocabulary_find(vocabulary, name->word);

		if (!term)
			continue;
		vec_push(&scan->shared[index], name - scan->names.at);
		suspect_offer_example(
			suspect, CRASH_REASON_NAME,
			(struct name_example){ name->weight * name->text.len, name->text, path });
		if (term->added <= term->removed)
			continue;
		raise_to(&features[C_adds_call], name->as_frame);
		suspect_offer_example(suspect, CRASH_REASON_CALLER,
				      (struct name_example){ name->as_frame, name->text, path });
	}
	features[C_shares_names_part] += vocabulary->count;
}

static void match_report(float *features, const report_word_vec *words,
			 const struct vocabulary *vocabulary)
{
	float worth = 0;

	vec_each (word, words) {
		const struct term *term = vocabulary_find(vocabulary, word->word);

		worth += term ? word->worth : 0;
		if (term && word->is_missing && term->removed > term->added)
			raise_to(&features[C_drops_missing], word->worth / (1 + term->added));
	}
	raise_to(&features[C_words_in_code], worth / powf(20.0F + vocabulary->count, 0.25F));
}

/* The share of the words in a file's name that the report has, each by its worth. */
static float name_in_report(const report_word_vec *words, const char *path)
{
	u32_vec parts = { 0 };
	float worth = 0;

	vec_push(&parts, word_hash(path_stem(path)));
	word_add_parts(&parts, path_stem(path));
	vec_each (part, &parts) {
		const struct report_word *told = report_word_find(words, *part);

		worth += told ? told->worth / sqrtf(parts.len) : 0;
	}
	vec_release(&parts);
	return worth;
}

static void read_change(struct change_scan *scan, size_t index, const struct change *change)
{
	struct inquiry *inquiry = scan->set->base.inquiry;
	struct candidate *candidate = candidate_at(&scan->set->base, index);
	float *features = suspect_features(scan->set, candidate);
	struct edit edit = edit_of_change(inquiry->history, change);
	struct vocabulary vocabulary;
	GBytes *changed;

	if (edit_diff(&edit, &inquiry->reader, NULL) != BUGBORN_OK ||
	    edit_vocabulary(&vocabulary, &edit, &inquiry->reader) != BUGBORN_OK) {
		edit_release(&edit);
		return;
	}
	changed = vocabulary.is_cosmetic ? NULL : changed_functions(&edit, &inquiry->reader);
	if (changed) {
		features[C_code_added] += edit.new.changed;
		features[C_code_removed] += edit.old.changed;
		match_functions(scan, suspect_of(scan->set, candidate), edit.new.path, changed);
		match_words(scan, index, edit.new.path, &vocabulary);
		match_report(features, &scan->set->words, &vocabulary);
	}
	g_bytes_unref(changed);
	g_bytes_unref(vocabulary.record);
	edit_release(&edit);
}

static int nearest_first(const void *first, const void *second)
{
	const struct changed_file *a = first, *b = second;

	return a->nearness != b->nearness ? ORDER(b->nearness, a->nearness)
					  : ORDER(a->change, b->change);
}

static void read_commit(struct change_scan *scan, size_t index)
{
	const struct history *history = scan->set->base.inquiry->history;
	const struct candidate *candidate = candidate_at(&scan->set->base, index);
	const struct history_commit *commit = history_commit(history, candidate->commit);
	float *features = suspect_features(scan->set, candidate);
	VEC(struct changed_file) files = { 0 };

	for (uint32_t i = 0; i < MIN(commit->change_count, MAX_FILES); i++) {
		const struct change *change = history_change(history, commit->first_change + i);
		const char *path = history_path(history, change->path);
		enum path_role role = path_role(path, NULL, NULL);
		float nearness = fix_path_nearness(&scan->set->base.fix, path);

		if (strcasestr(path, "fuzz") && language_of_path(path)) {
			features[C_changes_harness]++;
			suspect_offer_example(suspect_of(scan->set, candidate),
					      CRASH_REASON_HARNESS,
					      (struct name_example){ 1, .path = path });
		}
		features[C_changes_tests] += role == PATH_TEST;
		if ((role != PATH_CODE && role != PATH_VENDORED && nearness < 1) ||
		    oid_is_zero(&change->blob))
			continue;
		raise_to(&features[C_code_nearness], nearness);
		raise_to(&features[C_words_in_file_name], name_in_report(&scan->set->words, path));
		vec_push(&files, (struct changed_file){ change, nearness });
	}
	features[C_code_files] = files.len;
	vec_sort(&files, nearest_first);
	for (size_t i = 0; i < MIN(files.len, MAX_FILES_READ); i++)
		read_change(scan, index, files.at[i].change);
	vec_release(&files);
}

static struct frame_name *name_at(struct change_scan *scan, uint32_t number)
{
	g_assert(number < scan->names.len);
	return &scan->names.at[number];
}

/* A name that most candidates touch tells nothing of any. */
static void credit_shared_names(struct change_scan *scan, size_t index)
{
	float *features = suspect_features(scan->set, candidate_at(&scan->set->base, index));

	vec_each (shared, &scan->shared[index])
		features[C_shares_names] +=
			name_at(scan, *shared)->weight / name_at(scan, *shared)->holders;
	features[C_shares_names_part] =
		features[C_shares_names] / sqrtf(10 + features[C_shares_names_part]);
}

void evidence_of_changes(struct suspect_set *set)
{
	size_t count = set->base.candidates->len;
	struct change_scan scan = { set, .shared = g_new0(u32_vec, count) };

	read_names(&scan);
	for (size_t i = 0; i < count; i++) {
		read_commit(&scan, i);
		u32_vec_make_set(&scan.shared[i]);
		vec_each (shared, &scan.shared[i])
			name_at(&scan, *shared)->holders++;
	}
	for (size_t i = 0; i < count; i++) {
		credit_shared_names(&scan, i);
		vec_release(&scan.shared[i]);
	}
	g_free(scan.shared);
	vec_release(&scan.names);
}
