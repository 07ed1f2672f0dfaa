/* What the journal knows of each file. A step is recorded before it is taken, and again after. */
#pragma once

#include "watcher/delivery/publish.h"
#include "watcher/journal/database.h"

typedef enum {
    RECORD_STAGED,    /* its outputs are on disk, and are being renamed into place */
    RECORD_UNPACKING, /* a zip, some of whose members are not done */
    RECORD_PUBLISHED, /* its source is still in the inbox */
    RECORD_MOVING,    /* its source is on the way to `destination` */
    RECORD_DONE,
} RecordState;

typedef enum { KIND_FILE, KIND_ZIP, KIND_SIDECAR } RecordKind;

typedef struct {
    int64_t id; /* 0 until it is saved */
    RecordState state;
    RecordKind kind;
    char *path;     /* in the inbox, as the bytes on disk; or in its zip */
    char *filed_as; /* the clean path, under its order's label, that its names are made from */
    int64_t order;
    int64_t zip; /* for a member: its zip's record, and its place in it */
    uint32_t member;
    Stamp stamp; /* of the source, wherever it was last seen */
    uint64_t digest;

    char *outbox, *staging;
    GArray *placements;
    char *root, *destination; /* originals or quarantine, and the source's path under it */
    int64_t kept_since;       /* not 0 while it lies in originals */
    Outcome *outcome;
} Record;

Record *record_new(const char *source, const char *name);
void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)

/* An empty array that frees its Records. */
GPtrArray *records_new(void);

/* Their Outcomes, which stay the records' own. */
GPtrArray *records_outcomes(const GPtrArray *records);

bool record_is_refusal(const Record *record);

void records_save(Database *journal, Record *record);
void records_save_outputs(Database *journal, const Record *record);
void records_delete(Database *journal, int64_t id);

/* Its source has left the inbox by someone else's hand, or is no longer the same. */
void records_let_go(Database *journal, int64_t id);

/* Makes a zip PUBLISHED, if that many of its members are done. */
void records_finish_zip(Database *journal, int64_t zip, uint32_t members);

bool records_have_member(Database *journal, int64_t zip, uint32_t member);
bool records_have_picture_for(Database *journal, const char *sidecar, int64_t order);

/* NULL if there is none. */
Record *records_get(Database *journal, int64_t id);

void records_each_in_inbox(Database *journal, void (*visit)(const Record *, void *), void *context);

/* These give arrays of Record; the last two, a few hundred at a time. */
GPtrArray *records_interrupted(Database *journal);
GPtrArray *records_of_order(Database *journal, int64_t order, uint32_t most);
GPtrArray *records_recent_pictures(Database *journal, uint32_t most);
GPtrArray *records_recent_refusals(Database *journal, uint32_t most);
GPtrArray *records_refused_of_size(Database *journal, uint64_t size);
GPtrArray *records_kept_before(Database *journal, const char *root, int64_t time);

/* Those that nothing needs, and that ended before `time` or are not among the `newest`. */
GPtrArray *records_stale(Database *journal, int64_t time, uint32_t newest, bool spare_kept);
