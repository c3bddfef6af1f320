// GLib builds its locks on futexes, which TSan cannot see. The linker sends our calls through these
// wrappers, which tell TSan the order that each one promises. cmake/ThreadSanitizer.cmake finds
// them.
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define WRAP(result, name, ...)                                                                    \
    __typeof__(name) __real_##name, __wrap_##name;                                                 \
    result __wrap_##name(__VA_ARGS__)

WRAP(void, g_mutex_lock, GMutex *mutex) {
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, GMutex *mutex) {
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAP(void, g_cond_wait, GCond *cond, GMutex *mutex) {
    __tsan_release(mutex);
    __real_g_cond_wait(cond, mutex);
    __tsan_acquire(mutex);
}

static void *taken(void *item) {
    if (item)
        __tsan_acquire(item);
    return item;
}

WRAP(void, g_async_queue_push, GAsyncQueue *queue, void *item) {
    __tsan_release(item);
    __real_g_async_queue_push(queue, item);
}

WRAP(void, g_async_queue_push_front, GAsyncQueue *queue, void *item) {
    __tsan_release(item);
    __real_g_async_queue_push_front(queue, item);
}

WRAP(void *, g_async_queue_try_pop, GAsyncQueue *queue) {
    return taken(__real_g_async_queue_try_pop(queue));
}

WRAP(void *, g_async_queue_timeout_pop, GAsyncQueue *queue, guint64 timeout) {
    return taken(__real_g_async_queue_timeout_pop(queue, timeout));
}

// The last release of a counted box comes after every other thread's use of it.
static _Thread_local GDestroyNotify clear_box;

static void clear_taken_box(void *box) {
    clear_box(taken(box));
}

WRAP(void, g_atomic_rc_box_release_full, void *box, GDestroyNotify clear) {
    __tsan_release(box);
    clear_box = clear;
    __real_g_atomic_rc_box_release_full(box, clear_taken_box);
}

// g_once() itself acquires the status, and calls this only until that is set.
typedef struct {
    GOnce *once;
    GThreadFunc make;
    void *data;
} Once;

static void *make_in_order(void *data) {
    const Once *call = data;
    void *made = call->make(call->data);
    __tsan_release((void *)&call->once->status);
    return made;
}

WRAP(void *, g_once_impl, GOnce *once, GThreadFunc make, void *data) {
    void *made = __real_g_once_impl(once, make_in_order, &(Once){once, make, data});
    __tsan_acquire((void *)&once->status);
    return made;
}

// The project has one pool at a time.
static GFunc pool_work;

static void work_in_order(void *task, void *data) {
    __tsan_acquire(task);
    pool_work(task, data);
    __tsan_release(&pool_work);
}

WRAP(GThreadPool *, g_thread_pool_new, GFunc work, void *data, int threads, gboolean exclusive,
     GError **error) {
    pool_work = work;
    return __real_g_thread_pool_new(work_in_order, data, threads, exclusive, error);
}

WRAP(gboolean, g_thread_pool_push, GThreadPool *pool, void *task, GError **error) {
    __tsan_release(task);
    return __real_g_thread_pool_push(pool, task, error);
}

WRAP(void, g_thread_pool_free, GThreadPool *pool, gboolean immediate, gboolean wait) {
    __real_g_thread_pool_free(pool, immediate, wait);
    __tsan_acquire(&pool_work);
}
