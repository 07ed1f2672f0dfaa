/*
 * What a worker and its converter say to each other. Each message is one fixed-size packet, so
 * there is no length to trust.
 *
 *   worker -> warm process   Start, with the job's own socket, the source and perhaps a profile
 *   child  -> worker         Requests, each answered with an errno and perhaps a descriptor
 *   warm process -> worker   the child's wait status, once nothing that it started is left
 */
#pragma once

#include "convert/recipe.h"
#include "convert/verdict.h"

#include <stddef.h>

/* Every job may take this much memory without asking. */
#define MEMORY_WITHOUT_ASKING ((uint64_t)64 << 20)

enum { CONTROL_FD = 3 };
enum { FD_CHANNEL, FD_SOURCE, FD_PROFILE, MOST_FDS };

typedef struct {
    Recipe recipe;
    uint32_t threads;
} Start;

typedef enum { ASK_MEMORY, ASK_OUTPUT, ASK_MEMBER, TELL_MEMBER_REFUSED, TELL_VERDICT } RequestKind;

typedef struct {
    uint32_t kind;
    union {
        uint64_t bytes;
        struct {
            uint32_t page, output, width, height;
        } output;
        char member[2048];
        Verdict verdict;
    };
} Request;

/* Sends the descriptors up to the first that is -1. */
bool packet_send(int socket, const void *packet, size_t size, const int *fds, size_t fd_count);

/* False unless exactly `size` bytes came. Descriptors that did not come are -1. */
bool packet_receive(int socket, void *packet, size_t size, int *fds, size_t fd_count);
