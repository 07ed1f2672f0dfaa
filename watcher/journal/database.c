/* The only file that calls SQLite. */
#include "watcher/journal/database.h"

#include <errno.h>
#include <sqlite3.h>

enum { BUSY_TIMEOUT_MS = 10000 };

struct Database {
    sqlite3 *connection;
    char *path;
    GHashTable *statements; /* by the address of their SQL */
    int error;
};

static int errno_of(const Database *database, int result)
{
    switch (result) {
    case SQLITE_FULL:
        return ENOSPC;
    case SQLITE_READONLY:
        return EROFS;
    case SQLITE_BUSY:
        return EBUSY;
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return EUCLEAN;
    default:
        return sqlite3_system_errno(database->connection) ?: EIO;
    }
}

static bool succeeded(Database *database, int result)
{
    if (database->error == 0 && result != SQLITE_OK && result != SQLITE_ROW &&
        result != SQLITE_DONE) {
        database->error = errno_of(database, result);
    }
    return database->error == 0;
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

Database *database_open(const char *path, bool writable, Fault *fault)
{
    g_autoptr(Database) database = g_new0(Database, 1);
    database->path = g_strdup(path);
    database->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
    int mode = writable ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    if (succeeded(database,
                  sqlite3_open_v2(path, &database->connection, mode | SQLITE_OPEN_NOMUTEX, NULL))) {
        sqlite3_busy_timeout(database->connection, BUSY_TIMEOUT_MS);
    }
    return database_is_well(database, fault) ? g_steal_pointer(&database) : NULL;
}

void database_close(Database *database)
{
    g_hash_table_unref(database->statements);
    sqlite3_close(database->connection);
    g_free(database->path);
    g_free(database);
}

void database_script(Database *database, const char *sql)
{
    if (database->error == 0) {
        succeeded(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
    }
}

void database_begin(Database *database, Durability durability)
{
    database_script(database, durability == OUTLASTS_POWER_CUT
                                  ? "PRAGMA synchronous = FULL; BEGIN IMMEDIATE"
                                  : "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE");
}

bool database_commit(Database *database, Fault *fault)
{
    RUN(database, "COMMIT");
    if (!sqlite3_get_autocommit(database->connection)) {
        sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    }
    return database_is_well(database, fault);
}

bool database_is_well(Database *database, Fault *fault)
{
    errno = database->error;
    database->error = 0;
    return errno == 0 || fault_set(fault, database->path);
}

Rows rows_open(Database *database, const char *sql, const Value *values, int count)
{
    sqlite3_stmt *statement = g_hash_table_lookup(database->statements, sql);
    if (statement == NULL && database->error == 0 &&
        succeeded(database, sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL))) {
        g_hash_table_insert(database->statements, (void *)sql, statement);
    }
    g_assert(statement == NULL || sqlite3_bind_parameter_count(statement) == count - 1);
    for (int i = 1; statement != NULL && i < count; i++) {
        const Value *value = &values[i];
        succeeded(database, value->is_text
                                ? sqlite3_bind_text(statement, i, value->text, -1, SQLITE_TRANSIENT)
                                : sqlite3_bind_int64(statement, i, value->number));
    }
    return (Rows){database, statement, 0};
}

void rows_close(Rows *rows)
{
    sqlite3_reset(rows->statement);
}

bool rows_next(Rows *rows)
{
    int result = rows->database->error == 0 ? sqlite3_step(rows->statement) : SQLITE_DONE;
    rows->column = 0;
    return succeeded(rows->database, result) && result == SQLITE_ROW;
}

int64_t rows_number(Rows *rows)
{
    return sqlite3_column_int64(rows->statement, rows->column++);
}

const char *rows_text(Rows *rows)
{
    return (const char *)sqlite3_column_text(rows->statement, rows->column++);
}

int64_t rows_only_number(Rows rows)
{
    int64_t number = rows_next(&rows) ? rows_number(&rows) : 0;
    rows_close(&rows);
    return number;
}
