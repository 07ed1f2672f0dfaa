/* All that one hot folder's thread knows. No other thread touches any of it. */
#pragma once

#include "watcher/delivery/staging.h"
#include "watcher/folder/alarm.h"
#include "watcher/folder/hooks.h"
#include "watcher/folder/intake/settle.h"
#include "watcher/journal/journal.h"
#include "watcher/journal/records.h"
#include "watcher/work/queue.h"

#include <glib.h>

typedef struct Archive Archive;
typedef struct Directory Directory;
typedef struct Receipt Receipt;
typedef struct Subfolder Subfolder;
typedef struct Trouble Trouble;

/* A file in the inbox, or a member of a zip that is. */
typedef struct {
    char *path;           /* in the inbox, as the bytes on disk; or in its zip */
    Directory *directory; /* NULL for a member */
    Archive *archive;     /* NULL for any other */
    uint32_t member;
    uint32_t last_scan;
    bool is_sidecar; /* by its name, until it proves to have no picture beside it */
    int64_t arrived; /* Unix time */

    Settle settle;
    Alarm alarm;
    GQueue *line;     /* the one that it stands in, if any */
    Task *task;       /* while the workers have it */
    Verdict *refusal; /* once it is refused */
    uint32_t ms;      /* that its last task took */
    Receipt *receipt; /* once the journal has it */
    Trouble *trouble;
    GList in_folder, in_line, in_trouble;
} Entry;

struct Directory {
    char *path;
    Directory *parent;
    Subfolder *subfolder;         /* the top-level one that it is in; NULL for the inbox itself */
    GHashTable *files, *children; /* name -> Entry; name -> Directory */
    bool is_known;                /* it has been opened, so `stamp` and `filesystem` hold */
    Stamp stamp;
    Filesystem filesystem;
    int watch; /* -1 for none */
    uint32_t scans, last_scan;
    Alarm poll;
    Trouble *trouble;
};

typedef enum {
    CHORE_MAKE_FOLDERS,
    CHORE_RECOVER,
    CHORE_RESCAN,
    CHORE_CLOSE_ORDERS,
    CHORE_TIDY,
    CHORE_COUNT,
} Chore;

struct Folder {
    Config *config;
    const FolderConfig *settings;
    const char *key; /* the inbox's, in the names of what is ours */
    bool is_once, is_ending;

    Database *journal;
    Mounts *mounts;
    Shelves *shelves;
    Stagings *stagings;
    Hooks *hooks;
    Lane *lane;
    GSequence *alarms;
    Alarm chores[CHORE_COUNT];
    Trouble *chore_troubles[CHORE_COUNT];
    GHashTable *troubles; /* its text -> Trouble */

    int inbox; /* open for this turn only, so that an idle share can be unmounted; else -1 */
    int inotify;
    GHashTable *watches; /* descriptor -> Directory */
    Directory *root;

    bool inbox_is_there, was_ever_scanned, has_lacked_watches;

    GQueue entries;
    GQueue ready, leaving; /* for the workers; for originals or quarantine */
    GQueue blocked;        /* until a zip's members, or a recovery, are done */
    GHashTable *pictures;  /* a tally of the entries, by sidecar key */
    GHashTable *parked;    /* the Receipts that no entry holds */
    GHashTable *parked_by_path, *parked_by_inode;
    GHashTable *archives;    /* a tally of the records of the zips that lie unpacked */
    GHashTable *held_orders; /* a tally of what keeps each order open */
    GPtrArray *evidence;     /* the Stagings that recovery has yet to read */
    uint32_t ended_since_tidying;

    bool has_news; /* for the status */
    bool has_refused;
};

/* The inbox's descriptor, until the end of the turn; or -1 with errno. */
int folder_inbox(Folder *folder);

/* Opens the directory that holds a path in the inbox; -1 with errno. */
int folder_open_parent(Folder *folder, const char *path);

/* Records errno against a path in the inbox, and returns false. */
bool folder_fault(const Folder *folder, const char *path, Fault *fault);

/* A path in the inbox, as NFC UTF-8. */
char *folder_decode(const Folder *folder, const char *path);

void folder_ask(Folder *folder, Chore chore, int64_t delay);

/* With a fault, has the chore tried again; with none, ends its trouble. */
void folder_end_chore(Folder *folder, Chore chore, const Fault *fault);

/* Adds `step` to a count in a table, which keeps no zeros. */
void tally(GHashTable *table, uint64_t key, int step);
bool is_tallied(GHashTable *table, uint64_t key);
