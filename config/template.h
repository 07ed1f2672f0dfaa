/* Output names, such as "thumbs/{dir}/{stem}.jpg". */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *dir;  /* the source's folder in the inbox; "" at the top */
    const char *stem; /* its name, less the extension */
    const char *ext;  /* without the dot; may be "" */
    const char *date; /* 2027-01-31, the day of the conversion */
    uint32_t page;    /* from 1 */
    uint32_t pages;
    uint32_t copy; /* 1; or 2 and up where the name is taken */
} NameFields;

/* Refuses unknown fields, names that leave the outbox, and names that are not .jpg or .jpeg. */
bool template_check(const char *template, GError **error);

/*
 * A relative path with no empty part. With no {page} in the template, several pages are
 * NAME-001.jpg and so on. A second copy is "NAME (2).jpg", or "NAME (2)-001.jpg".
 */
char *template_expand(const char *template, const NameFields *fields);

/* Whether two checked templates can give one file the same name twice. */
bool templates_collide(const char *one, const char *other);
