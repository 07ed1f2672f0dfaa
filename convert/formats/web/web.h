/* What the parts of the web page reader share. */
#pragma once

#include "convert/job.h"

#include <glib.h>

typedef struct {
    const Job *job;
    GBytes *largest; /* picture so far, or NULL */
    uint64_t pixels; /* that a picture must exceed to take its place */
} WebSearch;

void web_offer(WebSearch *search, Span picture);

/* Base64 anywhere in text: data: addresses, a script's strings, the parts of an MHTML file. */
void web_search_text(WebSearch *search, Span text);

/* MHTML, whose parts may also be binary. False if it is cut short. */
bool web_search_mime(WebSearch *search, Span file);

/* Safari's web archive, a binary property list. False if it is cut short. */
bool web_search_property_list(WebSearch *search, Span file);
