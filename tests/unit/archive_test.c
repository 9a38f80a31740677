#include "unit.h"

#include <glib/gstdio.h>

#include "learn/archive.h"

/* {"a":1}, and the values 1.5 and -2. Users keep such files: this must always open. */
static const char version_1[] = "bugbornW\1\0\0\0\2\0\0\0\7\0\0\0\0\0\0\0{\"a\":1}\xc0\x3f\x00\xc0"
				"\xa8\x78\x1d\x39\x69\xca\x55\x4a";

enum {
	SIZE = sizeof(version_1) - 1
};

TEST(version_1_opens)
{
	struct archive archive;

	assert_int_equal(archive_decode(&archive, (struct span){ version_1, SIZE }, "m", NULL),
			 BUGBORN_OK);
	assert_int_equal(json_integer_value(json_object_get(archive.header, "a")), 1);
	assert_int_equal(archive.count, 2);
	assert_true(archive.values[0] == 1.5f && archive.values[1] == -2);
	archive_release(&archive);
}

TEST(every_cut_and_every_changed_byte_is_refused)
{
	struct archive archive;
	bugborn_error err;

	for (size_t i = 0; i < SIZE; i++) {
		char *bytes = g_memdup2(version_1, SIZE);

		assert_int_equal(archive_decode(&archive, (struct span){ bytes, i }, "m", NULL),
				 BUGBORN_EINVALID);
		bytes[i] ^= 2;
		assert_int_equal(archive_decode(&archive, (struct span){ bytes, SIZE }, "m", &err),
				 BUGBORN_EINVALID);
		assert_contains(err.message, i < 8    ? "is not a file"
					     : i < 12 ? "format version"
						      : "is damaged");
		g_free(bytes);
	}
}

static float after_saving(float value, enum archive_precision precision)
{
	struct archive written = { json_object(), &value, 1 }, read;
	char *path;

	g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
	assert_int_equal(archive_write(&written, precision, path, NULL), BUGBORN_OK);
	assert_int_equal(archive_read(&read, path, NULL), BUGBORN_OK);
	value = read.values[0];
	archive_release(&read);
	json_decref(written.header);
	g_unlink(path);
	g_free(path);
	return value;
}

TEST(compact_values_round_to_the_nearest)
{
	assert_true(after_saving(0.1f, ARCHIVE_EXACT) == 0.1f);
	assert_true(after_saving(0.1f, ARCHIVE_COMPACT) == 0.10009765625f);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(version_1_opens),
		cmocka_unit_test(every_cut_and_every_changed_byte_is_refused),
		cmocka_unit_test(compact_values_round_to_the_nearest),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
