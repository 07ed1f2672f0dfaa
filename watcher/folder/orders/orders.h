/* A subfolder or a zip at the top of the inbox is one customer's order. */
#pragma once

#include "watcher/folder/state.h"

typedef enum {
    SUBFOLDER_NEW,      /* it has held no file yet */
    SUBFOLDER_STANDING, /* somebody's own, such as a scanner's: it stays, and is only mirrored */
    SUBFOLDER_ORDER,
} SubfolderKind;

struct Subfolder {
    const Directory *directory;
    SubfolderKind kind;
    int64_t order; /* 0 unless one is open */
    char *label;
    size_t files;          /* and directories that cannot be read, which may hold some */
    int64_t stirred_at;    /* when others last changed anything in it */
    int64_t first_arrival; /* of the files that were found in it at the start */
    int64_t resumed_from;  /* when an earlier run last worked on its order */
    Alarm review;
};

/* subfolder.c. Those that take a Subfolder do nothing with NULL. */
Subfolder *subfolder_new(Folder *folder, const Directory *directory);
void subfolder_drop(Folder *folder, Subfolder *subfolder);
void subfolder_add_directory(Folder *folder, const Directory *directory);
void subfolder_count(Folder *folder, Subfolder *subfolder, int files);
void subfolder_stir(Folder *folder, Subfolder *subfolder, int64_t time);
void subfolder_note_arrival(Folder *folder, Subfolder *subfolder, const Settle *settle);

/* False if it is only mirrored. */
bool subfolder_takes_orders(const Folder *folder, const Subfolder *subfolder);

/* Opens one, if it takes them and none is open. */
bool subfolder_open_order(Folder *folder, Subfolder *subfolder, Fault *fault);

/* Weighs each anew: after the first scan, and whenever the settings change. */
void subfolders_resume(Folder *folder);

/* order.c. Opening is part of the caller's transaction; `name` is a clean one. */
int64_t order_open(Folder *folder, const char *name, char **label);

/* An order closes once nothing holds it. 0 is no order. */
void order_hold(Folder *folder, int64_t order);
void order_release(Folder *folder, int64_t order);

/* CHORE_CLOSE_ORDERS */
void orders_close(Folder *folder);

/* label.c: NAME, or "NAME (2)" if an order has had that name. It is taken until released. */
char *label_take(Folder *folder, const char *name);
void label_release(const Folder *folder, const char *label);
