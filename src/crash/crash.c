#include "crash/crash.h"

#include "base/error.h"
#include "crash/frame_files.h"
#include "crash/versions.h"
#include "history/definers.h"
#include "message/mask.h"

enum {
	MAX_REPORTED = 200, /* Frames that are looked for. */
	MAX_FILES_TRIED = 4,
	MAX_RIVALS = 3,	       /* A name that more files define equally well is passed over. */
	ENOUGH_WITH_PATHS = 3, /* After these, frames without a path are other projects'. */
};

/* These report a failure, or merely trip over it. They are in every trace, and cause none. */
static const char MACHINERY[] =
	"^_*(?:abort|raise|panic|die|oops_\\w+|dump_stack\\w*|dump_backtrace|show_(?:stack|trace)\\w*"
	"|warn_slowpath\\w*|warn|report_bug|(?:do_|handle_|asm_exc_|exc_)?(?:page_fault|trap|invalid_op)"
	"|\\w*(?:[ak]san|ubsan|sanitizer|interceptor)_\\w+|\\w*assert_?(?:fail\\w*|func)?|might_sleep"
	"|print_\\w+_bug|(?:trace_hardirqs|lock_acquire|lock_release|mark_lock|validate_chain)\\w*"
	"|x?(?:[mcz]|re)alloc|free|mem(?:cpy|move|set|cmp|chr)|strn?(?:len|cpy|cmp|chr|dup)|operator)$";

struct frame_search {
	struct inquiry *inquiry;
	const struct stack_trace *reported;
	size_t count;		   /* Of the reported frames that are looked for. */
	size_t given;		   /* The first this many are the user's own places. */
	struct crash_frame *found; /* For each; its fit is FIT_NONE until it is found. */
	GRegex *machinery;
	GBytes *definers; /* NULL until a frame needs them. */
};

void crash_free(struct crash *crash)
{
	if (!crash)
		return;
	stack_trace_release(&crash->reported);
	vec_release(&crash->frames);
	g_free(crash);
}

/* The innermost functions are the subject, and the prose is the body. */
static char *words_of(const struct stack_trace *reported)
{
	GString *words = g_string_new("");
	char *masked;

	for (size_t i = 0; i < MIN(reported->frames.len, CRASH_MAX_FIRST_STACK); i++)
		g_string_append_printf(words, "%s %s ", reported->frames.at[i].scope,
				       reported->frames.at[i].function);
	g_string_append_printf(words, "\n\n%s", reported->prose->str);
	masked = mask_message(words->str);
	g_string_free(words, TRUE);
	return masked;
}

static bugborn_status check_crash(const bugborn_query *query, bugborn_error *err)
{
	bool has_report = query->report && span_trim(span_of(query->report)).len;

	if (!has_report && !(query->at && *query->at)) {
		error_set(err, "%s", query->report ? "the report is empty" : "there is no report");
		error_hint(err,
			   "give a stack trace with --report, or a line or function with --at");
		return BUGBORN_EINVALID;
	}
	return BUGBORN_OK;
}

bugborn_status crash_read(struct inquiry *inquiry, bugborn_error *err)
{
	const bugborn_query *query = inquiry->query;
	struct fix_part part = { 0 };
	struct oid bad;
	bugborn_status status = check_crash(query, err);

	if (status == BUGBORN_OK)
		status = git_resolve(&bad, inquiry->repo->git, query->bad, err);
	if (status == BUGBORN_OK)
		status = history_extend(&part.parent, inquiry->history, &bad, query, err);
	if (status != BUGBORN_OK)
		return status;
	inquiry->crash = g_new0(struct crash, 1);
	stack_trace_read(&inquiry->crash->reported, query->at,
			 span_of(query->report ? query->report : ""));
	part.message = words_of(&inquiry->crash->reported);
	vec_push(&inquiry->parts, part);
	inquiry->answer->bad = inquiry_describe(inquiry, part.parent);
	return BUGBORN_OK;
}

/* The file's place among the inquiry's, to which it is added if need be. */
static uint32_t adopt_file(struct inquiry *inquiry, struct traced_file *file)
{
	struct edit_side side = { g_string_chunk_insert_const(inquiry->paths, file->path),
				  file->blob, file->text, file->text->lines };

	vec_each (known, &inquiry->files)
		if (known->before.path == side.path)
			return known - inquiry->files.at;
	file->path = side.path;
	text_ref(text_ref(file->text));
	vec_push(&inquiry->files, (struct fix_file){ { side, side },
						     .role = path_role(side.path, side.text, NULL),
						     .language = file->language,
						     .before = *file });
	*file = (struct traced_file){ 0 };
	return inquiry->files.len - 1;
}

/* Open the file, or borrow it if another frame lies there. NULL if it cannot be read. */
static struct traced_file *open_file(struct traced_file *own, struct inquiry *inquiry,
				     const char *path)
{
	vec_each (known, &inquiry->files)
		if (strcmp(known->before.path, path) == 0)
			return &known->before;
	if (traced_file_read(own, &inquiry->reader, inquiry_tip(inquiry), path, NULL) == BUGBORN_OK)
		return text_is_binary(own->text) ? NULL : own;
	inquiry->crash->has_unread_frame = true;
	return NULL;
}

static struct span callee_of(const struct frame_search *search, size_t index)
{
	const struct reported_frame *frame = &search->reported->frames.at[index];

	return span_of(frame->order && index >= search->given ? frame[-1].function : "");
}

/* Take the file that fits best, of the likeliest few. With `must_be_clear`, only if it has no
 * equal. */
static void try_files(struct frame_search *search, size_t index, const frame_file_vec *files,
		      bool must_be_clear)
{
	const struct reported_frame *frame = &search->reported->frames.at[index];
	struct traced_file opened[MAX_FILES_TRIED] = { 0 }, *best_file = NULL;
	struct crash_frame best = { .is_doubtful = frame->is_doubtful };
	size_t chosen = 0, rivals = 0;

	for (size_t i = 0; i < MIN(files->len, MAX_FILES_TRIED) && best.site.fit < FIT_EXACT; i++) {
		struct traced_file *file =
			open_file(&opened[i], search->inquiry, files->at[i].path);
		struct frame_site site = { FIT_NONE };

		if (file)
			site = frame_locate(file, frame, callee_of(search, index));
		if (site.fit == FIT_LINE && *frame->function && !files->at[i].is_certain)
			continue;
		if (site.fit > best.site.fit) {
			best.site = site;
			best_file = file;
			chosen = i;
			rivals = 0;
		} else if (site.fit && site.fit == best.site.fit) {
			rivals += files->at[i].likeness == files->at[chosen].likeness;
		}
	}
	if (best_file && rivals < (must_be_clear ? 1 : MAX_RIVALS)) {
		best.is_doubtful |= rivals > 0;
		best.may_be_foreign = files->at[chosen].is_namesake && best.site.fit < FIT_SCOPE;
		best.file = adopt_file(search->inquiry, best_file);
		search->found[index] = best;
	}
	for (size_t i = 0; i < MAX_FILES_TRIED; i++)
		traced_file_release(&opened[i]);
}

/* A place that is only a path stands for all the file's lines. */
static void read_as_file(struct reported_frame *frame, struct inquiry *inquiry, const char *place)
{
	frame_file_vec files = { 0 };

	if (!*frame->path)
		frame_files_by_path(&files, inquiry, place);
	if (files.len)
		*frame = (struct reported_frame){ "",	 "",	       place,	     1,	   "",
						  false, frame->stack, frame->order, true, NONE };
	vec_release(&files);
}

/* A frame is looked for by name if it has no path, or its file was renamed or went into a bundle.
 */
static void find_frame(struct frame_search *search, size_t index, bool by_name, bool must_be_clear)
{
	struct inquiry *inquiry = search->inquiry;
	struct reported_frame *frame = &search->reported->frames.at[index];
	frame_file_vec files = { 0 };
	bool is_ours = *frame->path && frame_files_by_path(&files, inquiry, frame->path);

	try_files(search, index, &files, must_be_clear);
	if (!search->found[index].site.fit && *frame->function &&
	    (is_ours || frame_is_bundled(frame) || (by_name && !*frame->path))) {
		if (!search->definers)
			search->definers = definers_read(&inquiry->reader, inquiry_tip(inquiry));
		files.len = 0;
		frame->line = 0;
		frame_files_by_name(&files, inquiry, search->definers, frame);
		try_files(search, index, &files, must_be_clear);
	}
	vec_release(&files);
}

/* Whether there is room for one more frame of this one's stack, after those found before it. */
static bool has_room(const struct frame_search *search, size_t index)
{
	const struct reported_frame *frames = search->reported->frames.at;
	size_t all = 0, own = 0;

	for (size_t i = 0; i < index; i++) {
		all += search->found[i].site.fit != FIT_NONE;
		own += search->found[i].site.fit && frames[i].stack == frames[index].stack &&
		       !frames[i].is_doubtful;
	}
	return index < search->given ||
	       (all < CRASH_MAX_FRAMES &&
		own < (all == own || !frames[index].stack ? CRASH_MAX_FIRST_STACK
							  : CRASH_MAX_OTHER_STACK));
}

static bool is_wanted(const struct frame_search *search, size_t index)
{
	return !search->found[index].site.fit && has_room(search, index) &&
	       (index < search->given ||
		!g_regex_match(search->machinery, search->reported->frames.at[index].function, 0,
			       NULL));
}

/* The surest go first, since a name that many files define is told by the frames around it. */
static void search_frames(struct frame_search *search)
{
	size_t with_paths = 0;

	for (size_t i = 0; i < search->given; i++)
		read_as_file(&search->reported->frames.at[i], search->inquiry,
			     search->inquiry->query->at[i]);
	for (size_t i = 0; i < search->count; i++) {
		if (is_wanted(search, i))
			find_frame(search, i, false, true);
		with_paths += search->found[i].site.fit != FIT_NONE;
	}
	for (int pass = 0; pass < 2; pass++)
		for (size_t i = 0; i < search->count; i++)
			if (is_wanted(search, i))
				find_frame(search, i,
					   i < search->given || with_paths < ENOUGH_WITH_PATHS,
					   pass == 0);
}

/* Recursion repeats frames, and a sanitizer's summary repeats the first. */
static bool is_repeat(const struct crash *crash, const struct crash_frame *frame)
{
	vec_each (known, &crash->frames)
		if (known->file == frame->file &&
		    known->site.body.first == frame->site.body.first &&
		    (known->site.line == frame->site.line || frame->site.line == NONE))
			return true;
	return false;
}

static void keep_frames(struct crash *crash, const struct frame_search *search)
{
	int stack = -1, depth = 0, last = -1;

	for (size_t i = 0; i < search->count; i++) {
		struct crash_frame frame = search->found[i];

		if (!frame.site.fit || !has_room(search, i) || is_repeat(crash, &frame))
			continue;
		if (last != crash->reported.frames.at[i].stack) {
			last = crash->reported.frames.at[i].stack;
			stack++;
			depth = 0;
		}
		frame.reported = i;
		frame.stack = stack;
		frame.depth = depth;
		depth += !crash->reported.frames.at[i].is_doubtful;
		vec_push(&crash->frames, frame);
	}
}

static void tell_frames(struct inquiry *inquiry)
{
	const struct crash *crash = inquiry->crash;
	bugborn_answer *answer = inquiry->answer;

	vec_each (frame, &crash->frames) {
		const struct frame_site *site = &frame->site;

		vec_push(&answer->frames,
			 (bugborn_frame){
				 site->name.len ? answer_quote(answer, site->name) : NULL,
				 answer_keep(answer, inquiry->files.at[frame->file].before.path),
				 1 + (site->line != NONE	? site->line
				      : site->name_line != NONE ? site->name_line
								: site->body.first),
				 site->line != NONE && !site->is_line_inferred,
				 frame->is_doubtful || frame->may_be_foreign });
	}
	answer->frames_reported = crash->reported.frames.len;
	if (crash->frames.len || crash->has_unread_frame)
		return;
	if (answer->frames_reported)
		answer_warn(answer, "no-frames",
			    "check the repository and --bad, or give a place with --at",
			    "no frame of the report lies in %.12s, so only its words are used",
			    answer->bad.commit);
	else
		answer_warn(answer, "no-frames", "give a line or a function with --at",
			    "the report has no stack trace, so only its words are used");
}

static bugborn_status fail_unread(const struct reader *reader, bugborn_error *err)
{
	const struct unread_file *file = g_tree_node_value(g_tree_node_first(reader->unread));

	error_set(err, "cannot read '%s': %s", file->path, file->cause.message);
	error_hint(err, "%s", file->cause.hint);
	return file->status;
}

static bugborn_status check_places(const struct frame_search *search, bugborn_error *err)
{
	for (size_t i = 0; i < search->given; i++) {
		if (search->found[i].site.fit)
			continue;
		if (search->inquiry->crash->has_unread_frame)
			return fail_unread(&search->inquiry->reader, err);
		error_set(err, "cannot find '%s' in %.12s, or it could be in many files",
			  search->inquiry->query->at[i], search->inquiry->answer->bad.commit);
		error_hint(err, "a place is PATH, PATH:LINE, PATH:LINE-LINE, PATH:NAME or NAME");
		return BUGBORN_ENOTFOUND;
	}
	return BUGBORN_OK;
}

bugborn_status crash_check_bad(const struct inquiry *inquiry, commit_no bad, bugborn_error *err)
{
	if (!inquiry->good || !past_has(inquiry->good, bad))
		return BUGBORN_OK;
	error_set(err, "the bad commit %.12s is a good one, or comes before it",
		  oid_hex(&history_commit(inquiry->history, bad)->id).digits);
	error_hint(
		err,
		"--good names a commit from before the bug, and --bad one that has it; if both are right, the bug was fixed between them");
	return BUGBORN_EINVALID;
}

bugborn_status crash_find_frames(struct inquiry *inquiry, bugborn_error *err)
{
	struct frame_search search = { inquiry, &inquiry->crash->reported };
	bugborn_status status = crash_check_bad(inquiry, inquiry_tip(inquiry), err);

	if (status != BUGBORN_OK)
		return status;
	search.given = inquiry->query->at ? g_strv_length((char **)inquiry->query->at) : 0;
	search.count = MIN(search.reported->frames.len, search.given + MAX_REPORTED);
	search.found = g_new0(struct crash_frame, search.count);
	search.machinery = g_regex_new(MACHINERY, G_REGEX_RAW, 0, NULL);
	search_frames(&search);
	status = check_places(&search, err);
	if (status == BUGBORN_OK) {
		keep_frames(inquiry->crash, &search);
		tell_frames(inquiry);
		crash_offer_versions(inquiry);
	}
	if (search.count < search.reported->frames.len && !inquiry->crash->frames.len)
		answer_warn(inquiry->answer, "limit", NULL,
			    "only the first %zu of %zu frames are read", search.count,
			    search.reported->frames.len);
	g_bytes_unref(search.definers);
	g_regex_unref(search.machinery);
	g_free(search.found);
	return status;
}
