#include "storage/texts.h"

#include "storage/base/poison.h"

#include <assert.h>
#include <string.h>

enum { CLASS_STEP = 16, SLAB_BYTES = 8192, LEAST_DEBT = 1 << 20 };

/* A cell in use holds its mark and then a Text. In a free cell, the link takes the place of the Text. */
typedef struct TextCell {
    int32_t is_marked;
    struct TextCell *next_free;
} TextCell;

/* Cells of one size. A text too large for any class has a slab to itself. */
typedef struct TextSlab {
    struct TextSlab *next;
    size_t cell_size, cell_count;
    char cells[];
} TextSlab;

static TextCell *cell_at(TextSlab *slab, size_t i) { return (TextCell *)(slab->cells + i * slab->cell_size); }
static size_t class_of(size_t cell_size) { return cell_size / CLASS_STEP - 1; }

static TextSlab *add_slab(TextHeap *heap, size_t cell_size, size_t cell_count) {
    TextSlab *slab = memory_alloc(heap->memory, sizeof *slab + cell_size * cell_count);
    if (!slab) return NULL;
    *slab = (TextSlab){heap->slabs, cell_size, cell_count};
    heap->bytes += memory_size(slab);
    return heap->slabs = slab;
}

static void free_cell(TextHeap *heap, TextCell *cell, size_t cell_size) {
    TextCell **list = &heap->free_cells[class_of(cell_size)];
    *cell = (TextCell){.next_free = *list};
    *list = cell;
    poison(cell + 1, cell_size - sizeof *cell);
}

static TextCell *take_cell(TextHeap *heap, size_t size) {
    if (class_of(size) >= TEXT_CLASS_COUNT) {
        TextSlab *slab = add_slab(heap, size, 1);
        return slab ? cell_at(slab, 0) : NULL;
    }
    TextCell **list = &heap->free_cells[class_of(size)];
    if (!*list) {
        TextSlab *slab = add_slab(heap, size, SLAB_BYTES / size);
        if (!slab) return NULL;
        for (size_t i = slab->cell_count; i-- > 0;) free_cell(heap, cell_at(slab, i), size);
    }
    TextCell *cell = *list;
    *list = cell->next_free;
    unpoison(cell, size);
    return cell;
}

const Text *texts_copy(TextHeap *heap, const Text *text) {
    assert(text->length > 0);
    size_t size = (sizeof(int32_t) + text_size(text) + CLASS_STEP - 1) / CLASS_STEP * CLASS_STEP;
    TextCell *cell = take_cell(heap, size);
    if (!cell) return NULL;
    heap->debt += size;
    cell->is_marked = false;
    return memcpy((char *)cell + sizeof(int32_t), text, text_size(text));
}

bool texts_want_sweep(const TextHeap *heap) { return heap->debt > LEAST_DEBT + heap->sweep_cost; }

void texts_mark(TextHeap *heap, const void *texts, size_t count) {
    if (heap->debt) heap->debt = heap->sweep_cost = 0; /* the first call of a collection */
    heap->sweep_cost += count * sizeof(Text *);
    int32_t *const *pointers = texts;
    for (size_t i = 0; i < count; i++)
        if (pointers[i]) pointers[i][-1] = true; /* the mark of its cell */
}

/* False if no text in it lives. */
static bool sweep_slab(TextHeap *heap, TextSlab *slab) {
    size_t live = 0;
    for (size_t i = 0; i < slab->cell_count; i++) live += (size_t)cell_at(slab, i)->is_marked;
    if (!live) return false;
    heap->sweep_cost += slab->cell_count * CLASS_STEP;
    for (size_t i = slab->cell_count; i-- > 0;) {
        TextCell *cell = cell_at(slab, i);
        if (cell->is_marked)
            cell->is_marked = false;
        else
            free_cell(heap, cell, slab->cell_size);
    }
    return true;
}

void texts_sweep(TextHeap *heap) {
    texts_mark(heap, NULL, 0);
    memset(heap->free_cells, 0, sizeof heap->free_cells);
    for (TextSlab **link = &heap->slabs; *link;) {
        TextSlab *slab = *link;
        if (sweep_slab(heap, slab)) {
            link = &slab->next;
            continue;
        }
        *link = slab->next;
        heap->bytes -= memory_size(slab);
        memory_free(heap->memory, slab);
    }
}
