/*
 * Tell ThreadSanitizer of the order that GLib keeps between threads.
 *
 * GLib is not instrumented, and its mutexes and reference counts are bare futexes and atomics. So
 * the sanitizer would call all that they guard a race. The linker's --wrap sends our calls of
 * NAME to __wrap_NAME here; no report is suppressed.
 */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name

WRAP(g_mutex_lock);
WRAP(g_mutex_unlock);
WRAP(g_cond_wait);
WRAP(g_cond_wait_until);
WRAP(g_bytes_unref);
WRAP(g_atomic_rc_box_release_full);

void __wrap_g_mutex_lock(GMutex *mutex)
{
	__real_g_mutex_lock(mutex);
	__tsan_acquire(mutex);
}

void __wrap_g_mutex_unlock(GMutex *mutex)
{
	__tsan_release(mutex);
	__real_g_mutex_unlock(mutex);
}

void __wrap_g_cond_wait(GCond *cond, GMutex *mutex)
{
	__tsan_release(mutex);
	__real_g_cond_wait(cond, mutex);
	__tsan_acquire(mutex);
}

gboolean __wrap_g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end)
{
	gboolean is_signalled;

	__tsan_release(mutex);
	is_signalled = __real_g_cond_wait_until(cond, mutex, end);
	__tsan_acquire(mutex);
	return is_signalled;
}

/*
 * Whoever drops the last reference frees the object, after all others have dropped theirs. The
 * lock, which the sanitizer does not see, keeps its idea of who is last the same as GLib's.
 */
static void begin_drop(GMutex *lock, void *object)
{
	__real_g_mutex_lock(lock);
	if (object) {
		__tsan_acquire(object);
		__tsan_release(object);
	}
}

void __wrap_g_bytes_unref(GBytes *bytes)
{
	static GMutex lock;

	begin_drop(&lock, bytes);
	__real_g_bytes_unref(bytes);
	__real_g_mutex_unlock(&lock);
}

void __wrap_g_atomic_rc_box_release_full(void *box, GDestroyNotify clear)
{
	static GMutex lock;

	begin_drop(&lock, box);
	__real_g_atomic_rc_box_release_full(box, clear);
	__real_g_mutex_unlock(&lock);
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
