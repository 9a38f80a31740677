#include "history/index_files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/hash.h"
#include "history/index_sharing.h"
#include "history/stored_file.h"

enum {
	CHECK_SECONDS = 24 * 60 * 60,
	LOCK_TRIES = 1000,
	LOCK_WAIT_MICROSECONDS = 5000,
};

struct manifest {
	uint64_t token;	 /* A new random one at every save. */
	int64_t checked; /* When every file's checksum was last known to hold. */
	uint64_t commit_count, segment_count;
	struct file_record pools[POOLS], segments[MAX_SEGMENTS];
	uint64_t segment_ends[MAX_SEGMENTS];
	uint64_t checksum; /* Of the rest. */
};

struct index_files {
	char *path;
	uint64_t token; /* Of the manifest that was last loaded or saved. */
	bool is_discarded;
	size_t sound_segments; /* How many of that manifest's could be used. */
};

struct index_files *index_files_new(char *path)
{
	struct index_files *files = g_new0(struct index_files, 1);

	files->path = path;
	return files;
}

void index_files_free(struct index_files *files)
{
	if (files)
		g_free(files->path);
	g_free(files);
}

void index_files_discard(struct index_files *files)
{
	files->is_discarded = true;
}

static char *part_path(const struct index_files *files, const char *kind, size_t number)
{
	return g_strdup_printf("%s.%s-%zu", files->path, kind, number);
}

/* The wait is bounded, since the holder may be a stopped process. Closing the file unlocks it. */
static bool lock(int fd, int kind)
{
	for (int tries = 1; flock(fd, kind | LOCK_NB) != 0; tries++) {
		if (errno != EWOULDBLOCK || tries == LOCK_TRIES)
			return false;
		g_usleep(LOCK_WAIT_MICROSECONDS);
	}
	return true;
}

static uint64_t manifest_checksum(const struct manifest *manifest)
{
	return hash_bytes(manifest, offsetof(struct manifest, checksum));
}

/* One that is absent or damaged records an empty index. */
static void manifest_read(struct manifest *out, int fd)
{
	if (pread(fd, out, sizeof(*out), 0) != sizeof(*out) ||
	    out->checksum != manifest_checksum(out) || out->segment_count > MAX_SEGMENTS)
		*out = (struct manifest){ 0 };
}

static bool manifest_write(struct manifest *manifest, int fd)
{
	manifest->checksum = manifest_checksum(manifest);
	errno = ENOSPC; /* A short write sets none. */
	return pwrite(fd, manifest, sizeof(*manifest), 0) == sizeof(*manifest);
}

/* Loading */

/* Stamps show neither a disk's decay nor the writes that a crash of the machine lost. */
static bool is_check_due(const struct manifest *manifest)
{
	int64_t age = time(NULL) - manifest->checked;
	int64_t uptime = g_get_monotonic_time() / G_USEC_PER_SEC;

	return age < 0 || age >= MIN(uptime, CHECK_SECONDS);
}

static GBytes *map_part(const struct index_files *files, const char *kind, size_t number,
			struct file_record *record, bool must_check)
{
	char *path = part_path(files, kind, number);
	GBytes *bytes = stored_file_map(record, path, must_check);

	g_free(path);
	return bytes;
}

static bool load_pools(const struct index_files *files, struct index *index,
		       struct manifest *manifest, bool must_check)
{
	GBytes *parts[POOLS];
	size_t count = 0;

	while (count < POOLS &&
	       (parts[count] = map_part(files, "pool", count, &manifest->pools[count], must_check)))
		count++;
	for (size_t i = 0; i < count; i++) {
		if (count == POOLS)
			pool_adopt(index->pools[i], parts[i]);
		g_bytes_unref(parts[i]);
	}
	return count == POOLS;
}

static void load_segments(const struct index_files *files, struct segments *segments,
			  struct manifest *manifest, bool must_check)
{
	for (size_t i = 0; i < manifest->segment_count; segments->len = ++i) {
		segments->at[i] = map_part(files, "segment", i, &manifest->segments[i], must_check);
		if (!segments->at[i])
			break;
	}
}

static void load(struct index_files *files, struct index *index, int fd, bool may_write)
{
	struct manifest manifest;
	bool must_check;

	manifest_read(&manifest, fd);
	must_check = is_check_due(&manifest);
	files->token = manifest.token;
	files->is_discarded = !load_pools(files, index, &manifest, must_check);
	if (files->is_discarded)
		return;
	load_segments(files, &index->segments, &manifest, must_check);
	files->sound_segments = index->segments.len;
	if (must_check && files->sound_segments == manifest.segment_count)
		manifest.checked = time(NULL);
	if (may_write && manifest.checksum != manifest_checksum(&manifest))
		manifest_write(&manifest, fd);
}

void index_files_load(struct index_files *files, struct index *index)
{
	int fd = open(files->path, O_RDWR | O_CLOEXEC);
	bool may_write = fd >= 0;

	if (!may_write)
		fd = open(files->path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return;
	futimens(fd, NULL); /* It is in use, so not to be trimmed. */

	/* Without the lock it is still safe to read: what is half written fails its checksum. */
	may_write &= lock(fd, may_write ? LOCK_EX : LOCK_SH);
	load(files, index, fd, may_write);
	close(fd);
}

/* Saving */

static struct span bytes_of_pool(const void *pool, uint64_t offset)
{
	return pool_bytes_from(pool, offset);
}

static struct span bytes_of_segment(const void *segment, uint64_t offset)
{
	struct span bytes = span_of_bytes((GBytes *)segment);

	return (struct span){ bytes.at + offset, bytes.len - offset };
}

static bool append_part(const struct index_files *files, const char *kind, size_t number,
			struct file_record *record, stored_file_source *source, const void *payload)
{
	char *path = part_path(files, kind, number);
	bool is_written = stored_file_append(record, path, source, payload);

	g_free(path);
	return is_written;
}

static bool save_pools(const struct index_files *files, const struct index *index,
		       struct manifest *manifest)
{
	for (size_t i = 0; i < POOLS; i++)
		if (!append_part(files, "pool", i, &manifest->pools[i], bytes_of_pool,
				 index->pools[i]))
			return false;
	return true;
}

static bool save_segments(const struct index_files *files, const struct segments *segments,
			  struct manifest *manifest)
{
	for (size_t i = 0; i < segments->len; i++) {
		if (i < manifest->segment_count &&
		    manifest->segment_ends[i] == segment_end(segments->at[i]))
			continue;
		manifest->segments[i] = (struct file_record){ 0 };
		manifest->segment_ends[i] = segment_end(segments->at[i]);
		if (!append_part(files, "segment", i, &manifest->segments[i], bytes_of_segment,
				 segments->at[i]))
			return false;
	}
	manifest->segment_count = segments->len;
	return true;
}

static void remove_segments(const struct index_files *files, size_t first, size_t end)
{
	for (size_t i = first; i < end; i++) {
		char *path = part_path(files, "segment", i);

		unlink(path);
		g_free(path);
	}
}

static bool save(struct index_files *files, const struct index *index, int fd)
{
	uint64_t commit_count = index->pools[POOL_OF_COMMITS]->count;
	struct manifest manifest;
	bool is_ours;

	manifest_read(&manifest, fd);
	is_ours = manifest.token && manifest.token == files->token;
	if (!is_ours && commit_count <= manifest.commit_count + manifest.commit_count / 4)
		return true;
	remove_segments(files, index->segments.len, manifest.segment_count);
	if (!is_ours || files->is_discarded)
		manifest = (struct manifest){ .checked = time(NULL) };

	manifest.token = (uint64_t)g_random_int() << 32 | g_random_int() | 1;
	manifest.commit_count = commit_count;
	manifest.segment_count = MIN(manifest.segment_count, files->sound_segments);
	if (!save_pools(files, index, &manifest) ||
	    !save_segments(files, &index->segments, &manifest) || !manifest_write(&manifest, fd))
		return false;
	*files = (struct index_files){ files->path, manifest.token, false, index->segments.len };
	if (commit_count && !index->unread.count)
		index_offer(files->path, &((const struct history_commit *)pool_at(
						   index->pools[POOL_OF_COMMITS], 0))
						  ->id);
	return true;
}

bugborn_status index_files_save(struct index_files *files, const struct index *index,
				bugborn_error *err)
{
	int fd = open(files->path, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
	bugborn_status status = BUGBORN_OK;

	if (fd < 0 || !lock(fd, LOCK_EX) || !save(files, index, fd)) {
		status = error_fail(err, BUGBORN_EIO, "cannot save the index as '%s': %s",
				    files->path, g_strerror(errno));
		error_hint(err, "each run will do this work again; set XDG_CACHE_HOME to a folder "
				"that can be written");
	}
	if (fd >= 0)
		close(fd);
	return status;
}
