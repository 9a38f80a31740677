/* What the fuzz targets share. scripts/fuzz runs them; `make test` replays their seeds. */
#ifndef BUGBORN_TESTS_FUZZ_H
#define BUGBORN_TESTS_FUZZ_H

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/span.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define FUZZ_TARGET(input)                                           \
	static void fuzz(struct span);                               \
	int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) \
	{                                                            \
		fuzz((struct span){ (const char *)data, size });     \
		return 0;                                            \
	}                                                            \
	static void fuzz(struct span input) /* NOLINT: a declaration */

static inline void require(bool condition)
{
	if (!condition)
		abort();
}

/* For readers that take a path. The caller closes `fd`. */
struct memory_file {
	int fd;
	char path[32];
};

static inline struct memory_file memory_file_of(struct span content)
{
	struct memory_file file = { memfd_create("input", 0) };

	require(write(file.fd, content.at, content.len) == (ssize_t)content.len);
	g_snprintf(file.path, sizeof(file.path), "/proc/self/fd/%d", file.fd);
	return file;
}

#endif
