/* Renders a page for a reader that makes one row at a time. */
#include "convert/formats/shared/rows.h"

typedef struct {
    RowMaker make_row;
    void *state;
    uint32_t next;
} Rows;

typedef struct {
    const uint8_t *samples;
    size_t row_size;
} Packed;

size_t rows_size(const Page *page)
{
    return page_sample_size(page) * page_channels(page) * page->width;
}

static bool read_rows(Job *job, Page *page, uint8_t *into, size_t stride, uint32_t count)
{
    Rows *rows = page->reader;
    for (uint32_t i = 0; i < count; i++) {
        if (!rows->make_row(job, rows->state, rows->next++, into + i * stride)) {
            return false;
        }
    }
    return true;
}

bool rows_render(Job *job, Page page, RowMaker make_row, void *state)
{
    Rows rows = {.make_row = make_row, .state = state};
    page.read_rows = read_rows;
    page.reader = &rows;
    return page_render(job, &page);
}

static bool copy_row(Job *job, void *state, uint32_t y, uint8_t *row)
{
    (void)job;
    const Packed *packed = state;
    memcpy(row, packed->samples + y * packed->row_size, packed->row_size);
    return true;
}

bool rows_render_packed(Job *job, Page page, const void *samples)
{
    Packed packed = {samples, rows_size(&page)};
    return rows_render(job, page, copy_row, &packed);
}
