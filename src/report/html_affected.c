/* The page for affected releases: a row for each line of releases, and the grounds. */
#include "report/html.h"

#include "affected/affected.h"
#include "release/version.h"
#include "report/outcomes.h"
#include "report/page.h"

struct look {
	const char *class, *sign;
};

static struct look look_of(const bugborn_verdict *ref)
{
	if (ref->affected)
		return (struct look){ "bad", "✗ " };
	if (ref->outcome == BUGBORN_POSSIBLY_AFFECTED)
		return (struct look){ "unsure", "? " };
	return ref->fixed ? (struct look){ "good", "✓ " } : (struct look){ "faint", "" };
}

static void write_ref(const struct page *page, const bugborn_affected *affected,
		      const bugborn_verdict *ref)
{
	struct look look = look_of(ref);
	bool is_doubtful = ref->doubtful && ref->outcome != BUGBORN_POSSIBLY_AFFECTED;
	char *odds =
		ref->outcome == BUGBORN_CLEARED ? g_strdup("") : outcome_odds(affected, ref, ref);

	page_write(page, "<li class=\"ref %s%s\" title=\"%s\">%s%s%s%s%s</li>\n", look.class,
		   ref->doubtful ? " doubtful" : "", ref->text, look.sign, ref->name,
		   *odds ? " " : "", odds, is_doubtful ? " (doubtful)" : "");
	g_free(odds);
}

/*
 * A line of several releases has a row to itself. Lines of one release share theirs, or a project
 * that seldom makes a patch release would fill the page with short rows.
 */
static bool starts_row(const verdict_vec *tags, size_t i)
{
	const char *name = tags->at[i].name, *previous = tags->at[i - 1].name;
	const char *next = i + 1 < tags->len ? tags->at[i + 1].name : "";
	const char *earlier = i > 1 ? tags->at[i - 2].name : "";

	if (version_same_line(previous, name))
		return false;
	return version_same_line(name, next) || version_same_line(earlier, previous) ||
	       (version_same_family(previous, previous) && !version_same_family(previous, name));
}

static void write_rows(const struct page *page, const bugborn_affected *affected, size_t first,
		       size_t end)
{
	for (size_t i = first; i < end; i++) {
		if (i == first || starts_row(&affected->tags, i))
			page_write(page, "%s<ul class=\"refs\">", i == first ? "" : "</ul>\n");
		write_ref(page, affected, &affected->tags.at[i]);
	}
	page_write(page, "</ul>\n");
}

/* The end of the whole rows from `first` on that have no tag to worry about. */
static size_t end_of_calm(const bugborn_affected *affected, size_t first)
{
	const verdict_vec *tags = &affected->tags;
	size_t end = first;

	for (size_t i = first; i < tags->len; i++) {
		const bugborn_verdict *tag = &tags->at[i];

		if (tag->affected || tag->doubtful || (i && tag[-1].affected))
			return end;
		if (i + 1 == tags->len || starts_row(tags, i + 1))
			end = i + 1;
	}
	return end;
}

/* Long stretches of such rows are folded. */
static void write_releases(const struct page *page, const bugborn_affected *affected)
{
	const size_t worth_folding = 20;
	const verdict_vec *tags = &affected->tags;

	for (size_t first = 0, end; first < tags->len; first = end) {
		end = end_of_calm(affected, first);
		if (end - first < worth_folding) {
			for (end = first + 1; end < tags->len && !starts_row(tags, end);)
				end++;
			write_rows(page, affected, first, end);
			continue;
		}
		page_write(
			page,
			"<details><summary class=\"faint\">%zu tags that are cleared, %s to %s</summary>",
			end - first, tags->at[first].name, tags->at[end - 1].name);
		write_rows(page, affected, first, end);
		page_write(page, "</details>\n");
	}
}

static void write_heading(const struct page *page, const char *noun, const verdict_vec *refs)
{
	size_t possible = outcome_count(refs, BUGBORN_POSSIBLY_AFFECTED);

	page_write(page, "<h2>%s: %zu of %zu affected", noun, outcome_count(refs, BUGBORN_AFFECTED),
		   refs->len);
	if (possible)
		page_write(page, ", and %zu possibly", possible);
	page_write(page, "</h2>\n");
}

static void write_table(const struct page *page, const bugborn_affected *affected,
			const verdict_vec *refs)
{
	page_write(page, "<table>\n");
	vec_each (ref, refs) {
		char *odds =
			ref->probability == 0 ? g_strdup("") : outcome_odds(affected, ref, ref);

		page_write(
			page,
			"<tr><th scope=\"row\" class=\"%s\">%s</th><td>%s</td><td>%s</td><td>%s</td></tr>\n",
			look_of(ref).class, ref->name, outcome_words(ref->outcome), odds,
			ref->text);
		g_free(odds);
	}
	page_write(page, "</table>\n");
}

static void write_reasons(const struct page *page, const bugborn_affected *affected,
			  const verdict_vec *refs)
{
	if (!refs->len)
		return;
	page_write(page, "<details><summary>The reason for each</summary>");
	write_table(page, affected, refs);
	page_write(page, "</details>\n");
}

static void write_question(const struct page *page, const bugborn_affected *affected)
{
	GString *words;

	if (!affected->question.commit.commit)
		return;
	words = g_string_new("");
	question_append(words, affected);
	page_write(page, "<h2>To settle the possibly affected tags</h2>\n<p class=\"card\">");
	page_commit(page, &affected->question.commit);
	page_probability(page, affected->question.commit.probability);
	page_write(page, "</p>\n<pre>%s</pre>\n", words->str);
	g_string_free(words, TRUE);
}

static void write_copies(const struct page *page, const bugborn_affected *affected)
{
	if (affected->copies.len)
		page_write(page, "<h2>Backports and reverts</h2>\n");
	vec_each (copy, &affected->copies) {
		page_write(page, "<p class=\"card%s\">", copy->doubtful ? " warning" : "");
		page_commit(page,
			    &(bugborn_candidate){ copy->commit, copy->subject, copy->time, -1 });
		page_write(
			page,
			"<br><span class=\"faint\">A %s%s of the %s, recognised by: %s</span></p>\n",
			copy->doubtful ? "partial " : "", copy->reverts ? "revert" : "copy",
			copy->of_fix ? "fix" : "bug", copy->how);
	}
}

static void write_change(const struct page *page, const bugborn_affected *affected,
			 const char *outcome, const u32_vec *tags)
{
	if (!tags->len)
		return;
	page_write(page, "<details><summary>Tags that would %s: %zu</summary><ul class=\"refs\">",
		   outcome, tags->len);
	vec_each (tag, tags)
		page_write(page, "<li class=\"ref\">%s</li>", affected->tags.at[*tag].name);
	page_write(page, "</ul></details>\n");
}

static void write_scenarios(const struct page *page, const bugborn_affected *affected)
{
	if (affected->scenarios.len)
		page_write(page, "<h2>If the bug came from another commit</h2>\n");
	vec_each (scenario, &affected->scenarios) {
		page_write(page, "<div class=\"card\"><p>");
		page_commit(page, scenario->commit);
		page_probability(page, scenario->commit->probability);
		page_write(page, "</p>\n");
		write_change(page, affected, "be affected too", &scenario->gained);
		write_change(page, affected, "not be affected", &scenario->lost);
		if (!scenario->gained.len && !scenario->lost.len)
			page_write(page, "<p class=\"faint\">The same tags would be affected.</p>");
		page_write(page, "</div>\n");
	}
}

void report_affected_html(GString *out, const bugborn_affected *affected, const char *forge)
{
	const struct page page = { out, forge };

	page_begin(&page, "affected", page_title(affected->answer));
	page_summary(&page, affected->answer);

	if (affected->trees.len) {
		write_heading(&page, "Folders", &affected->trees);
		write_table(&page, affected, &affected->trees);
	}
	write_heading(&page, "Tags", &affected->tags);
	page_write(&page,
		   "<p class=\"faint\">By line of releases. <b class=\"bad\">✗</b> has the bug, "
		   "<b class=\"unsure\">?</b> cannot be cleared, <b class=\"good\">✓</b> is fixed, "
		   "and one without a mark is cleared.</p>\n");
	write_releases(&page, affected);
	write_reasons(&page, affected, &affected->tags);

	write_heading(&page, "Branches", &affected->branches);
	page_write(&page, "<ul class=\"refs\">");
	vec_each (branch, &affected->branches)
		write_ref(&page, affected, branch);
	page_write(&page, "</ul>\n");
	write_reasons(&page, affected, &affected->branches);

	write_question(&page, affected);
	write_copies(&page, affected);
	write_scenarios(&page, affected);
	page_end(&page);
}
