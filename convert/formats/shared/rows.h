/* Renders a page for a reader that makes one row at a time. */
#pragma once

#include "convert/colour/colour.h"
#include "convert/page.h"

/* Writes row `y`. Called from the top down, for each row once. */
typedef bool (*RowMaker)(Job *job, void *state, uint32_t y, uint8_t *row);

bool rows_render(Job *job, Page page, RowMaker make_row, void *state);

/* The same for samples that are all in memory, with no gaps between the rows. */
bool rows_render_packed(Job *job, Page page, const void *samples);

size_t rows_size(const Page *page);
