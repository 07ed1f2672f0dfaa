/* Takes a picture in bands: turns each upright, transforms it, codes it, and writes it in turn. */
#include "convert/render/scan.h"

#include "convert/parallel.h"
#include "convert/render/entropy.h"

#include <pthread.h>
#include <stdatomic.h>

/* Turning reads columns, for which a tall band uses the whole of each cache line. */
enum { BAND_ROWS = 64, LEAST_BANDS_A_THREAD = 4, SPECTRA_WIDTH = SPECTRA_BLOCKS * DCTSIZE };

typedef struct {
    float scales[DCTSIZE2];
    Codes codes;
} Tables;

typedef struct {
    const Picture *picture;
    Turn turn;
    uint32_t side;          /* of a coded unit, in blocks of luma */
    uint32_t columns, rows; /* of units */
    Tables luma, chroma;

    atomic_uint next_row;
    pthread_mutex_t lock;
    pthread_cond_t advanced;
    uint32_t rows_written;
    Sink *sink;
} Scan;

static void arrange(Tables *tables, const struct jpeg_compress_struct *frame, int index)
{
    for (int i = 0; i < DCTSIZE2; i++) {
        double step = frame->quant_tbl_ptrs[index]->quantval[i];
        tables->scales[i] = (float)(1 / (DCTSIZE * step * spectrum_gain(i)));
    }
    codes_arrange(&tables->codes, frame->dc_huff_tbl_ptrs[index], frame->ac_huff_tbl_ptrs[index]);
}

/* The units of one row of a band, from `column` on, as many as a Spectra has blocks. */
static void code_units(const Scan *scan, const Plane band[3], size_t row, size_t column,
                       int32_t means[3], BitWriter *writer)
{
    const Kernels *kernels = best_kernels();
    size_t side = scan->side;
    Spectra luma[2][2];
    Spectra chroma[2];
    for (size_t y = 0; y < side; y++) {
        const uint8_t *top = plane_row(band, (row * side + y) * DCTSIZE) + column * side * DCTSIZE;
        for (size_t x = 0; x < side; x++) {
            kernels->transform_blocks(top + x * SPECTRA_WIDTH, band->stride, scan->luma.scales,
                                      &luma[y][x]);
        }
    }
    for (int c = 1; c < 3; c++) {
        kernels->transform_blocks(plane_row(&band[c], row * DCTSIZE) + column * DCTSIZE,
                                  band[c].stride, scan->chroma.scales, &chroma[c - 1]);
    }
    for (size_t unit = 0; unit < MIN(SPECTRA_BLOCKS, scan->columns - column); unit++) {
        for (size_t y = 0; y < side; y++) {
            for (size_t x = unit * side; x < (unit + 1) * side; x++) {
                entropy_put_block(writer, &scan->luma.codes, &luma[y][x / SPECTRA_BLOCKS],
                                  x % SPECTRA_BLOCKS, &means[0]);
            }
        }
        for (int c = 1; c < 3; c++) {
            entropy_put_block(writer, &scan->chroma.codes, &chroma[c - 1], unit, &means[c]);
        }
    }
}

static void write_in_turn(Scan *scan, uint32_t first, uint32_t end, Span bytes)
{
    pthread_mutex_lock(&scan->lock);
    while (scan->rows_written != first) {
        pthread_cond_wait(&scan->advanced, &scan->lock);
    }
    sink_write(scan->sink, bytes);
    scan->rows_written = end;
    pthread_cond_broadcast(&scan->advanced);
    pthread_mutex_unlock(&scan->lock);
}

static void *code_bands(void *shared)
{
    Scan *scan = shared;
    uint32_t together = BAND_ROWS / DCTSIZE / scan->side;
    uint32_t width = (uint32_t)round_up(scan->columns, SPECTRA_BLOCKS) * DCTSIZE;
    size_t plane_size = plane_stride(width * scan->side) * BAND_ROWS;
    size_t row_size =
        (size_t)(scan->columns + 1) * (scan->side * scan->side + 2) * MOST_BLOCK_BYTES;
    g_autofree uint8_t *planes = g_malloc(3 * plane_size);
    g_autofree uint8_t *unstuffed = g_malloc(row_size);
    g_autofree uint8_t *coded = g_malloc(2 * row_size * together);

    for (uint32_t first; (first = atomic_fetch_add(&scan->next_row, together)) < scan->rows;) {
        uint32_t end = MIN(first + together, scan->rows);
        Plane band[3];
        for (size_t c = 0; c < 3; c++) {
            uint32_t side = c == 0 ? scan->side : 1;
            band[c] = (Plane){planes + c * plane_size, plane_stride(width * side), width * side,
                              (end - first) * side * DCTSIZE};
            plane_copy_turned(&scan->picture->planes[c], scan->turn, first * side * DCTSIZE,
                              &band[c]);
        }
        uint8_t *next = coded;
        for (uint32_t row = first; row < end; row++) {
            BitWriter writer = {.next = unstuffed};
            int32_t means[3] = {0};
            for (size_t column = 0; column < scan->columns; column += SPECTRA_BLOCKS) {
                code_units(scan, band, row - first, column, means, &writer);
            }
            next = entropy_finish(&writer, unstuffed, next);
            *next++ = 0xff;
            *next++ = row + 1 < scan->rows ? JPEG_RST0 + row % 8 : JPEG_EOI;
        }
        write_in_turn(scan, first, end, (Span){coded, (size_t)(next - coded)});
    }
    return NULL;
}

void scan_write(const Job *job, const struct jpeg_compress_struct *frame, const Picture *picture,
                Turn turn, Sink *sink)
{
    Scan scan = {.picture = picture,
                 .turn = turn,
                 .side = picture->half_chroma ? 2 : 1,
                 .columns = frame->comp_info[1].width_in_blocks,
                 .rows = frame->comp_info[1].height_in_blocks,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .advanced = PTHREAD_COND_INITIALIZER,
                 .sink = sink};
    arrange(&scan.luma, frame, 0);
    arrange(&scan.chroma, frame, 1);
    parallel_run(job, frame->image_height / BAND_ROWS / LEAST_BANDS_A_THREAD, code_bands, &scan);
}
