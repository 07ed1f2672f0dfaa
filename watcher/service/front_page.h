/* Keeps index.html, in the reports folder, up to date. */
#pragma once

#include "config/config.h"

typedef struct FrontPage FrontPage;

FrontPage *front_page_new(void);
void front_page_free(FrontPage *page);

/* `keepers` is an array of Keeper. The cost does not grow with the number of files done. */
void front_page_write(FrontPage *page, const Config *config, const GPtrArray *keepers,
                      bool running);
