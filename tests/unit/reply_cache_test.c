#include "unit.h"

#include <glib/gstdio.h>

#include "llm/cache.h"
#include "llm/prompt.h"
#include "llm/schema.h"

static bool read_stored(struct reply *out, const char *stored)
{
	char *path;
	bool valid;

	g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
	assert_true(g_file_set_contents(path, stored, -1, NULL));
	valid = reply_cache_read(out, path);
	g_unlink(path);
	g_free(path);
	return valid;
}

TEST(version_1_is_read)
{
	struct reply reply;

	assert_true(read_stored(
		&reply,
		"{\"version\":1,\"text\":\"{}\",\"cut_off\":true,\"input_tokens\":12,\"output_tokens\":3,\"estimated\":false}"));
	assert_string_equal(reply.text, "{}");
	assert_true(reply.cut_off);
	assert_int_equal(reply.input_tokens, 12);
	assert_int_equal(reply.output_tokens, 3);
	g_free(reply.text);
}

TEST(damage_and_later_versions_are_misses)
{
	struct reply reply;

	assert_false(read_stored(&reply, ""));
	assert_false(read_stored(&reply, "{\"version\":1,\"text\":\"{"));
	assert_false(read_stored(
		&reply,
		"{\"version\":2,\"text\":\"{}\",\"cut_off\":true,\"input_tokens\":12,\"output_tokens\":3,\"estimated\":false}"));
}

TEST(version_1_is_found_where_it_was_left)
{
	struct server server = { .model = "m", .label = "http://127.0.0.1/v1/chat/completions" };
	struct request request = { "step", messages_new("hello"), schema_boolean(), 100 };
	char *path;

	g_setenv("XDG_STATE_HOME", "/state", TRUE);
	path = reply_cache_path(&server, &request);
	assert_string_equal(
		path,
		"/state/bugborn/replies/bc/21dcbb6e6549d2745e7c822142b82ee171124a2a912c8071d9bdb026649269.json");
	g_free(path);
	json_decref(request.messages);
	json_decref(request.schema);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(version_1_is_read),
		cmocka_unit_test(damage_and_later_versions_are_misses),
		cmocka_unit_test(version_1_is_found_where_it_was_left),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
