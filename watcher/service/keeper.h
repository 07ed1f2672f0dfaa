/*
 * The thread that serves one hot folder, as the main thread sees it. Each folder has its own, so
 * that a share that hangs holds up no other.
 */
#pragma once

#include "config/config.h"
#include "watcher/journal/database.h"
#include "watcher/status.h"
#include "watcher/work/queue.h"

typedef struct Keeper Keeper;

typedef struct {
    const char *state;
    Queue *queue;
    int bell; /* an eventfd, rung when a keeper's phase or status changes */
    bool is_once;
} Post;

typedef enum { KEEPER_STARTING, KEEPER_SERVING, KEEPER_ENDED } KeeperPhase;

/* Takes the inbox's lock and opens its journal. NULL, having said why not. */
Keeper *keeper_new(const Post *post, const char *inbox);

/* Stops it, if need be, and waits for that. */
void keeper_free(Keeper *keeper);

bool keeper_serves(const Keeper *keeper, const char *inbox);

/* Starts it with these settings, or has it go on with them. */
void keeper_assign(Keeper *keeper, Config *config, const FolderConfig *settings);
void keeper_stop(Keeper *keeper);

KeeperPhase keeper_phase(Keeper *keeper);
FolderStatus *keeper_status(Keeper *keeper);

/* A connection of the main thread's own. */
Database *keeper_journal(const Keeper *keeper);

/* Once it has ended: whether it refused no file, and left none to a fault. */
bool keeper_went_well(Keeper *keeper);
