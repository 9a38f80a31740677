/* In place of libFuzzer: give a target each file of a folder, and each prefix of short ones. */
#include "fuzz.h"

enum {
	SHORT = 600
};

int main(int argc, char **argv)
{
	GDir *dir = argc == 2 ? g_dir_open(argv[1], 0, NULL) : NULL;
	int files = 0;

	for (const char *name; dir && (name = g_dir_read_name(dir)); files++) {
		char *path = g_build_filename(argv[1], name, NULL), *content;
		size_t size;

		require(g_file_get_contents(path, &content, &size, NULL));
		for (size_t len = size < SHORT ? 1 : size; len <= size; len++) {
			uint8_t *exact = g_memdup2(content, len);

			LLVMFuzzerTestOneInput(exact, len);
			g_free(exact);
		}
		g_free(content);
		g_free(path);
	}
	g_clear_pointer(&dir, g_dir_close);
	return files == 0;
}
