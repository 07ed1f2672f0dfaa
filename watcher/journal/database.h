/*
 * SQLite, with statements prepared once and one place to look for errors: the first one sticks
 * until database_commit() or database_is_well() reports it. A connection is for one thread.
 */
#pragma once

#include "watcher/fault.h"

#include <stdint.h>

typedef struct Database Database;

Database *database_open(const char *path, bool writable, Fault *fault);
void database_close(Database *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_close)

typedef enum {
    OUTLASTS_CRASH,     /* of this process */
    OUTLASTS_POWER_CUT, /* which costs a wait for the disk */
} Durability;

void database_begin(Database *database, Durability durability);

/* On false, nothing since database_begin() has happened. */
bool database_commit(Database *database, Fault *fault);

bool database_is_well(Database *database, Fault *fault);

/* Several statements, with no values. */
void database_script(Database *database, const char *sql);

typedef struct {
    bool is_text;
    int64_t number;
    const char *text; /* NULL is SQL's NULL */
} Value;

#define NUMBER(value) ((Value){.number = (int64_t)(value)})
#define TEXT(value) ((Value){.is_text = true, .text = (value)})

typedef struct {
    Database *database;
    struct sqlite3_stmt *statement;
    int column;
} Rows;

/* `sql` is a literal, with a NUMBER() or TEXT() for each of its parameters. */
#define QUERY(database, sql, ...)                                                                  \
    rows_open(database, "" sql, VALUES(__VA_ARGS__), G_N_ELEMENTS(VALUES(__VA_ARGS__)))

/* SQLite counts its parameters from 1. */
#define VALUES(...) ((const Value[]){{0}, __VA_ARGS__})

/* For no rows, or for one number: 0 if there is none. */
#define RUN(...) rows_only_number(QUERY(__VA_ARGS__))

Rows rows_open(Database *database, const char *sql, const Value *values, int count);
void rows_close(Rows *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, rows_close)

bool rows_next(Rows *rows);

/* Each takes the row's next column. The text may be NULL, and lasts until the next row. */
int64_t rows_number(Rows *rows);
const char *rows_text(Rows *rows);

int64_t rows_only_number(Rows rows);
