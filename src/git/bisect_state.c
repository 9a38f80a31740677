#include "git/bisect_state.h"

static bool git_agrees(const struct git *git, const char *const *args)
{
	char *output = git_ask(git, args, NULL);
	bool agrees = output != NULL;

	g_free(output);
	return agrees;
}

/* NULL if there is no such file. */
static char *read_file(const char *git_dir, const char *name)
{
	char *path = g_build_filename(git_dir, name, NULL), *text;
	bool is_read = g_file_get_contents(path, &text, NULL, NULL);

	g_free(path);
	return is_read ? text : NULL;
}

static bool has_file(const char *git_dir, const char *name)
{
	char *text = read_file(git_dir, name);
	bool exists = text != NULL;

	g_free(text);
	return exists;
}

static char *span_dup(struct span span)
{
	return g_strndup(span.at, span.len);
}

static void read_terms(struct bisect_state *state, const char *git_dir)
{
	char *terms = read_file(git_dir, "BISECT_TERMS");
	struct span rest = span_of(terms ? terms : "bad\ngood\n");

	state->bad_term = span_dup(span_cut(&rest, '\n'));
	state->good_term = span_dup(span_cut(&rest, '\n'));
	g_free(terms);
}

/* The refs are refs/bisect/bad, good-HASH and skip-HASH. */
static bugborn_status read_marks(struct bisect_state *state, const struct git *git,
				 bugborn_error *err)
{
	static const char *const args[] = { "for-each-ref",
					    "--format=%(objectname) %(refname:lstrip=2)",
					    "refs/bisect/", NULL };
	char *refs = git_ask(git, args, err);

	if (!refs)
		return BUGBORN_EIO;
	for (struct span rest = span_of(refs); rest.len;) {
		struct span name = span_cut(&rest, '\n'), hash = span_cut(&name, ' ');

		if (span_equal(name, span_of(state->bad_term)))
			state->bad = span_dup(hash);
		else if (span_skip(&name, "skip-"))
			g_ptr_array_add(state->skipped, span_dup(hash));
		else if (span_skip(&name, state->good_term) && span_skip(&name, "-"))
			g_ptr_array_add(state->good, span_dup(hash));
	}
	g_free(refs);
	return BUGBORN_OK;
}

/* The log has a line "# bad: [HASH] subject" for each. */
static void read_first_bad(struct bisect_state *state, const struct git *git, const char *git_dir)
{
	char *log = read_file(git_dir, "BISECT_LOG");
	char *mark = g_strdup_printf("# %s: [", state->bad_term);
	const char *at = log ? strstr(log, mark) : NULL;
	char *first = at ? g_strndup(at + strlen(mark), strlen(state->bad)) : NULL;

	if (first &&
	    git_agrees(git, (const char *const[]){ "merge-base", "--is-ancestor",
						   "--end-of-options", state->bad, first, NULL }))
		state->first_bad = g_steal_pointer(&first);
	else
		state->first_bad = g_strdup(state->bad);
	g_free(first);
	g_free(mark);
	g_free(log);
}

/* The file has them quoted for the shell, perhaps after a "--". */
static void read_paths(struct bisect_state *state, const char *git_dir)
{
	char *quoted = read_file(git_dir, "BISECT_NAMES"), **words = NULL;

	if (quoted && g_shell_parse_argv(quoted, NULL, &words, NULL)) {
		char **first = words + (strcmp(words[0], "--") == 0);

		state->paths = *first ? g_strdupv(first) : NULL;
	}
	g_strfreev(words);
	g_free(quoted);
}

static bugborn_status read_running(struct bisect_state *state, const struct git *git,
				   const char *git_dir, bugborn_error *err)
{
	bugborn_status status;

	state->is_running = true;
	state->is_first_parent = has_file(git_dir, "BISECT_FIRST_PARENT");
	state->has_checkout = !git_agrees(
		git, (const char *const[]){ "rev-parse", "--verify", "BISECT_HEAD", NULL });
	read_terms(state, git_dir);
	read_paths(state, git_dir);
	status = read_marks(state, git, err);
	if (state->bad)
		read_first_bad(state, git, git_dir);
	return status;
}

bugborn_status bisect_state_read(struct bisect_state *out, const struct git *git,
				 bugborn_error *err)
{
	char *git_dir =
		git_ask(git, (const char *const[]){ "rev-parse", "--absolute-git-dir", NULL }, err);
	bugborn_status status = git_dir ? BUGBORN_OK : BUGBORN_EIO;

	*out = (struct bisect_state){ .good = g_ptr_array_new_with_free_func(g_free),
				      .skipped = g_ptr_array_new_with_free_func(g_free) };
	if (git_dir && has_file(git_dir, "BISECT_START"))
		status = read_running(out, git, git_dir, err);
	g_ptr_array_add(out->good, NULL);
	g_ptr_array_add(out->skipped, NULL);
	g_free(git_dir);
	return status;
}

void bisect_state_release(struct bisect_state *state)
{
	g_free(state->bad_term);
	g_free(state->good_term);
	g_free(state->bad);
	g_free(state->first_bad);
	g_strfreev(state->paths);
	g_clear_pointer(&state->good, g_ptr_array_unref);
	g_clear_pointer(&state->skipped, g_ptr_array_unref);
}

bugborn_status bisect_state_list(oid_vec *out, const struct bisect_state *state,
				 const struct git *git, bugborn_error *err)
{
	char *up = git_ask(git, (const char *const[]){ "rev-parse", "--show-cdup", NULL }, NULL);
	GStrvBuilder *builder = g_strv_builder_new();
	char **args, *hashes;
	struct oid id;

	g_strv_builder_add_many(builder, "-C", up ? up : "", "rev-list", state->bad, "--not", NULL);
	g_strv_builder_addv(builder, (const char **)state->good->pdata);
	if (state->is_first_parent)
		g_strv_builder_add(builder, "--first-parent");
	g_strv_builder_add(builder, "--");
	g_strv_builder_addv(builder, (const char **)state->paths);
	args = g_strv_builder_end(builder);
	hashes = git_ask(git, (const char *const *)args, err);
	for (struct span rest = span_of(hashes ? hashes : ""); rest.len;)
		if (oid_parse(&id, span_cut(&rest, '\n')))
			vec_push(out, id);
	g_strfreev(args);
	g_strv_builder_unref(builder);
	g_free(up);
	if (!hashes)
		return BUGBORN_EIO;
	g_free(hashes);
	return BUGBORN_OK;
}
