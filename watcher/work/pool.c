/* What a worker does with each task, and the starting and ending of workers. */
#include "watcher/work/pool.h"

#include "watcher/converter/protocol.h"
#include "watcher/files/beneath.h"
#include "watcher/lock.h"
#include "watcher/work/machine.h"
#include "watcher/work/session.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

struct Pool {
    const Workspace *workspace;
    Queue *queue;
    Admission *admission;
    GPtrArray *workers; /* never shrinks: the queue gives the surplus nothing */
    uint32_t active;
};

typedef struct {
    Pool *pool;
    uint32_t number;
    pthread_t thread;
    Converter converter;
} Worker;

static int open_named(const char *path)
{
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        return -1;
    }
    errno = S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
    return S_ISREG(status.st_mode) ? g_steal_fd(&fd) : -1;
}

static int open_source(const Task *task)
{
    if (task->root == NULL) {
        return open_named(task->path);
    }
    AUTO_CLOSE int root = open_root(task->root);
    return root < 0 ? -1 : open_file_beneath(root, task->path);
}

static bool is_as_found(const Task *task, int source)
{
    Stamp stamp;
    return source >= 0 && stamp_take(source, "", &stamp) && stamp_equal(&stamp, &task->stamp) &&
           probe_writer(source) != WRITER_PRESENT;
}

static void fail(Task *task, const char *where)
{
    fault_set(&task->fault, where);
    task->end = TASK_FAULT;
}

/* Kept between jobs, so that reading it is no cost to those that go well. */
static _Atomic uint64_t oom_kills_seen;

static bool runs_out_of_memory(Session *session)
{
    uint64_t before = oom_kills_seen;
    session_run(session);
    const Task *task = session->task;
    if (task->end != TASK_JUDGED || task->verdict.cause != CAUSE_CRASHED) {
        return false;
    }
    uint64_t after = machine_oom_kills();
    oom_kills_seen = after;
    return after != before;
}

static void convert(Session *session)
{
    if (!runs_out_of_memory(session)) {
        return;
    }
    task_discard_files(session->task);
    session->memory_at_start = UINT64_MAX;
    if (runs_out_of_memory(session)) {
        session->task->verdict = (Verdict){CAUSE_TOO_MUCH_MEMORY,
                                           .detail = "the machine ran out of memory for it alone"};
    }
}

static void run_task(Worker *worker, Task *task, uint32_t cores)
{
    AUTO_CLOSE int source = open_source(task);
    if (task->cancelled || (task->is_settled && !is_as_found(task, source))) {
        return;
    }
    if (source < 0) {
        fail(task, task->path);
        return;
    }
    const char *profile_path = task->treatment->cmyk_profile;
    AUTO_CLOSE int profile = profile_path != NULL ? open_named(profile_path) : -1;
    if (profile_path != NULL && profile < 0) {
        fail(task, profile_path);
        return;
    }
    task->recipe.postpone |= task->is_member ? TRAIT_ARCHIVE : 0;
    convert(&(Session){&worker->converter, worker->pool->admission, task, source, profile, cores,
                       MEMORY_WITHOUT_ASKING});

    Verdict *verdict = &task->verdict;
    if (task->end != TASK_JUDGED || verdict->cause != CAUSE_NONE) {
        task_discard_files(task);
    } else if (task->is_member && (verdict->traits & TRAIT_ARCHIVE) != 0) {
        verdict->cause = CAUSE_NESTED_ZIP;
        g_strlcpy(verdict->detail, "a zip inside a zip", sizeof verdict->detail);
    } else if (task->is_settled && task->staged->len + task->unpacked->len > 0 &&
               !digest_take(source, &task->digest)) {
        fail(task, task->path);
    }
}

static void *work(void *data)
{
    Worker *worker = data;
    Lane *lane;
    uint32_t cores;
    for (Task *task; (task = queue_pop(worker->pool->queue, worker->number, &lane, &cores));) {
        int64_t began = g_get_monotonic_time();
        task->workspace = worker->pool->workspace;
        run_task(worker, task, cores);
        task->ms = (uint32_t)((g_get_monotonic_time() - began) / 1000);
        queue_finish(lane, task);
    }
    converter_stop(&worker->converter);
    return NULL;
}

static void grow(Pool *pool, uint32_t workers, uint32_t capacity, bool may_fork)
{
    pool->active = workers != 0 ? workers : machine_cpus();
    guint first_new = pool->workers->len;
    while (pool->workers->len < pool->active) {
        Worker *worker = g_new0(Worker, 1);
        worker->pool = pool;
        worker->number = pool->workers->len;
        worker->converter.workspace = pool->workspace;
        worker->converter.scratch = g_strdup_printf("scratch-%u", worker->number);
        /* Otherwise, or if this fails, its first task starts one. */
        if (may_fork) {
            converter_start(&worker->converter, START_BY_FORK);
        }
        g_ptr_array_add(pool->workers, worker);
    }
    queue_resize(pool->queue, capacity, pool->active);
    for (guint i = first_new; i < pool->workers->len; i++) {
        Worker *worker = pool->workers->pdata[i];
        worker->thread = thread_start(work, worker);
    }
}

Pool *pool_new(const Workspace *workspace, uint32_t workers, uint32_t capacity)
{
    oom_kills_seen = machine_oom_kills();
    Pool *pool = g_new(Pool, 1);
    /* A quarter of the memory is left for whatever else the machine does. */
    *pool = (Pool){workspace, queue_new(capacity), admission_new(machine_memory() / 4 * 3),
                   g_ptr_array_new_with_free_func(g_free), 0};
    grow(pool, workers, capacity, true);
    return pool;
}

void pool_resize(Pool *pool, uint32_t workers, uint32_t capacity)
{
    grow(pool, workers, capacity, false);
}

void pool_free(Pool *pool)
{
    queue_close(pool->queue);
    for (guint i = 0; i < pool->workers->len; i++) {
        Worker *worker = pool->workers->pdata[i];
        pthread_join(worker->thread, NULL);
        g_free(worker->converter.scratch);
    }
    g_ptr_array_unref(pool->workers);
    admission_free(pool->admission);
    queue_free(pool->queue);
    g_free(pool);
}

Queue *pool_queue(const Pool *pool)
{
    return pool->queue;
}

uint32_t pool_workers(const Pool *pool)
{
    return pool->active;
}
