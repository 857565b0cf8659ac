/* A map's BSP tree, in Doom's own format, in DeePBSP's, or in ZDoom's extended one, which may be compressed.
 */
#include "game/wad/map.h"

#include <stdlib.h>

#include <zlib.h>

enum {
    SEG_SIZE = 12,
    SUBSECTOR_SIZE = 4,
    NODE_SIZE = 28,
    NODE_CHILDREN = 24, /* their offset, past the line and two boxes */
    EXTENDED_VERTEX_SIZE = 8,
    EXTENDED_SEG_SIZE = 11,
    EXTENDED_NODE_SIZE = 32,
    SIGNATURE_SIZE = 4,
    DEEP_SIGNATURE_SIZE = 8,
    DEEP_SEG_SIZE = 16,
    DEEP_SUBSECTOR_SIZE = 6,
    RECORD_LIMIT = 1 << 19,
    INFLATED_LIMIT = 1 << 25,
    DEPTH_LIMIT = 4096,
};

typedef struct Tree {
    MapReader *map;
    Batch segs, subsectors, nodes;
} Tree;

typedef struct Seg {
    uint32_t v1, v2, line;
    bool is_back;
    int32_t angle, offset;
} Seg;

static bool add_seg(Tree *tree, Seg seg) {
    MapReader *map = tree->map;
    uint32_t last = seg.v1 > seg.v2 ? seg.v1 : seg.v2;
    if (last >= (uint32_t)map->vertexes.count)
        return map_fail(map, "seg %d refers to vertex %u, but there are only %d", tree->segs.count, last,
                        map->vertexes.count);
    if (seg.line >= (uint32_t)map->line_count)
        return map_fail(map, "seg %d refers to linedef %u, but there are only %d", tree->segs.count, seg.line,
                        map->line_count);
    int32_t side = map_side(map, seg.line, seg.is_back);
    if (side == BATCH_NULL) {
        side = map_side(map, seg.line, false);
        map->mended++;
    }
    batch_add(&tree->segs, (Cell[]){{(int32_t)seg.v1},
                                    {(int32_t)seg.v2},
                                    {(int32_t)seg.line},
                                    {seg.is_back},
                                    {side},
                                    {seg.angle},
                                    {seg.offset}});
    return true;
}

static bool add_subsector(Tree *tree, uint32_t first, uint32_t count, size_t seg_count) {
    if (count == 0 || (uint64_t)first + count > seg_count)
        return map_fail(tree->map, "subsector %d has no segs of its own\nhint: Rebuild the map's nodes.",
                        tree->subsectors.count);
    batch_add(&tree->subsectors, (Cell[]){{(int32_t)first}, {(int32_t)count}});
    return true;
}

static int32_t child_of(uint32_t stated, uint32_t leaf_bit) {
    int32_t number = (int32_t)(stated & (leaf_bit - 1));
    return stated & leaf_bit ? -1 - number : number;
}

static void add_node(Tree *tree, const uint8_t *at, int32_t right, int32_t left) {
    batch_add(
        &tree->nodes,
        (Cell[]){
            {read_i16(at)}, {read_i16(at + 2)}, {read_i16(at + 4)}, {read_i16(at + 6)}, {right}, {left}});
}

static void add_wide_node(Tree *tree, const uint8_t *at) {
    add_node(tree, at, child_of(read_u32(at + NODE_CHILDREN), 1U << 31),
             child_of(read_u32(at + NODE_CHILDREN + 4), 1U << 31));
}

static uint32_t read_index(const uint8_t *at, bool is_deep) {
    return is_deep ? read_u32(at) : (uint32_t)read_u16(at);
}

static Seg read_seg(const uint8_t *at, bool is_deep) {
    const uint8_t *rest = at + (is_deep ? 8 : 4);
    return (Seg){read_index(at, is_deep),
                 read_index(at + (is_deep ? 4 : 2), is_deep),
                 (uint32_t)read_u16(rest + 2),
                 read_u16(rest + 4) != 0,
                 read_u16(rest),
                 read_i16(rest + 6)};
}

/* Segs are listed subsector by subsector, in whatever order the lump has them. */
static bool read_subsectors(Tree *tree, bool is_deep) {
    Bytes segs = map_part(tree->map, "SEGS"), leaves = map_part(tree->map, "SSECTORS");
    size_t seg_size = is_deep ? DEEP_SEG_SIZE : SEG_SIZE,
           leaf_size = is_deep ? DEEP_SUBSECTOR_SIZE : SUBSECTOR_SIZE;
    for (size_t at = 0; at + leaf_size <= leaves.size; at += leaf_size) {
        size_t count = (size_t)read_u16(leaves.data + at), first = read_index(leaves.data + at + 2, is_deep);
        uint32_t listed = (uint32_t)tree->segs.count;
        if (listed + count > RECORD_LIMIT) return map_fail(tree->map, "it has over %d segs", RECORD_LIMIT);
        for (size_t i = first; i < first + count && i < segs.size / seg_size; i++)
            if (!add_seg(tree, read_seg(segs.data + i * seg_size, is_deep))) return false;
        if (!add_subsector(tree, listed, (uint32_t)count, (size_t)tree->segs.count)) return false;
    }
    return true;
}

/* DeePBSP's lumps are Doom's with 32 bits for each index of a vertex, seg or child. */
static bool read_classic(Tree *tree, bool is_deep) {
    Bytes nodes = map_part(tree->map, "NODES");
    size_t size = is_deep ? EXTENDED_NODE_SIZE : NODE_SIZE;
    if (nodes.size / size > RECORD_LIMIT) return map_fail(tree->map, "it has over %d nodes", RECORD_LIMIT);
    for (size_t start = is_deep ? DEEP_SIGNATURE_SIZE : 0; start + size <= nodes.size; start += size) {
        const uint8_t *at = nodes.data + start, *children = at + NODE_CHILDREN;
        if (is_deep)
            add_wide_node(tree, at);
        else
            add_node(tree, at, child_of((uint32_t)read_u16(children), 0x8000),
                     child_of((uint32_t)read_u16(children + 2), 0x8000));
    }
    return read_subsectors(tree, is_deep);
}

typedef struct Records {
    const uint8_t *data;
    size_t count;
} Records;

/* Takes a count, and that many records, from the front of `rest`. */
static bool take_records(Bytes *rest, size_t size, Records *records) {
    if (rest->size < 4) return false;
    *records = (Records){rest->data + 4, read_u32(rest->data)};
    if (records->count > RECORD_LIMIT || !bytes_hold(*rest, 4, records->count * size)) return false;
    *rest = (Bytes){records->data + records->count * size, rest->size - 4 - records->count * size};
    return true;
}

static bool read_extended(Tree *tree, Bytes data) {
    MapReader *map = tree->map;
    Records vertexes, leaves, segs, nodes;
    Bytes rest = data.size < 4 ? data : (Bytes){data.data + 4, data.size - 4};
    if (!take_records(&rest, EXTENDED_VERTEX_SIZE, &vertexes) ||
        !take_records(&rest, SUBSECTOR_SIZE, &leaves) || !take_records(&rest, EXTENDED_SEG_SIZE, &segs) ||
        !take_records(&rest, EXTENDED_NODE_SIZE, &nodes))
        return map_fail(map, "its extended nodes are cut short, or have over %d records of a kind",
                        RECORD_LIMIT);
    if (read_u32(data.data) > (uint32_t)map->vertexes.count)
        return map_fail(map, "its extended nodes expect more vertexes than the %d that it has",
                        map->vertexes.count);
    map->vertexes.count = (int)read_u32(data.data);
    for (const uint8_t *at = vertexes.data; vertexes.count-- > 0; at += EXTENDED_VERTEX_SIZE)
        batch_add(&map->vertexes, (Cell[]){{(int32_t)read_u32(at)}, {(int32_t)read_u32(at + 4)}});
    for (const uint8_t *at = segs.data; segs.count-- > 0; at += EXTENDED_SEG_SIZE)
        if (!add_seg(tree, (Seg){read_u32(at), read_u32(at + 4), (uint32_t)read_u16(at + 8), at[10] != 0,
                                 BATCH_NULL, BATCH_NULL}))
            return false;
    uint32_t free_seg = 0;
    for (const uint8_t *at = leaves.data; leaves.count-- > 0; free_seg += read_u32(at), at += SUBSECTOR_SIZE)
        if (!add_subsector(tree, free_seg, read_u32(at), (size_t)tree->segs.count)) return false;
    for (const uint8_t *at = nodes.data; nodes.count-- > 0; at += EXTENDED_NODE_SIZE) add_wide_node(tree, at);
    return true;
}

static bool read_compressed(Tree *tree, Bytes data) {
    uint8_t *inflated = malloc(INFLATED_LIMIT);
    if (!inflated) return game_fail_memory(tree->map->import->error);
    uLongf size = INFLATED_LIMIT;
    bool ok = uncompress(inflated, &size, data.data, data.size) == Z_OK
                  ? read_extended(tree, (Bytes){inflated, size})
                  : map_fail(tree->map, "its compressed nodes are damaged, or unpack to over 32 MB");
    free(inflated);
    return ok;
}

static bool read_tree(Tree *tree) {
    static const char hint[] = "hint: Rebuild the map's nodes, with zdbsp for example.";
    Bytes nodes = map_part(tree->map, "NODES"), leaves = map_part(tree->map, "SSECTORS");
    bool is_compressed = bytes_start_with(nodes, "ZNOD");
    if (is_compressed || bytes_start_with(nodes, "XNOD")) {
        Bytes data = {nodes.data + SIGNATURE_SIZE, nodes.size - SIGNATURE_SIZE};
        return is_compressed ? read_compressed(tree, data) : read_extended(tree, data);
    }
    if (bytes_start_with(nodes, "xNd4")) return read_classic(tree, true);
    if (nodes.size == 0 && (bytes_start_with(leaves, "XGL") || bytes_start_with(leaves, "ZGL")))
        return map_fail(tree->map, "it has only GL nodes\n%s", hint);
    if (nodes.size < NODE_SIZE && leaves.size / SUBSECTOR_SIZE != 1)
        return map_fail(tree->map, "it has no nodes\n%s", hint);
    return read_classic(tree, false);
}

/* `is_reached` is indexed by child, and so reaches below 0 for the subsectors. */
static bool check_subtree(const Tree *tree, int32_t child, int depth, bool *is_reached) {
    const char *kind = child < 0 ? "subsector" : "node";
    int number = child < 0 ? -1 - child : child;
    if (number >= (child < 0 ? tree->subsectors.count : tree->nodes.count))
        return map_fail(tree->map, "its nodes lead to %s %d, which it lacks", kind, number);
    if (is_reached[child])
        return map_fail(tree->map, "its nodes are not a tree: %s %d is reached twice", kind, number);
    if (depth > DEPTH_LIMIT) return map_fail(tree->map, "its nodes are over %d deep", DEPTH_LIMIT);
    is_reached[child] = true;
    const int32_t *right = tree->nodes.columns[5], *left = tree->nodes.columns[6];
    return child < 0 || (check_subtree(tree, right[child], depth + 1, is_reached) &&
                         check_subtree(tree, left[child], depth + 1, is_reached));
}

static bool check_tree(const Tree *tree) {
    bool *is_reached =
        calloc((size_t)tree->subsectors.count + (size_t)tree->nodes.count + 1, sizeof *is_reached);
    bool ok = is_reached && !tree->nodes.has_failed && !tree->subsectors.has_failed
                  ? check_subtree(tree, tree->nodes.count - 1, 0, is_reached + tree->subsectors.count)
                  : game_fail_memory(tree->map->import->error);
    free(is_reached);
    return ok;
}

bool nodes_import(MapReader *map) {
    Tree tree = {
        map,
        {"wad.segs",
         {{"id"},
          {"v1"},
          {"v2"},
          {"linedef"},
          {"is_back", FIELD_BOOLEAN},
          {"side"},
          {"angle", FIELD_OPTIONAL},
          {"x_offset", FIELD_OPTIONAL}}},
        {"wad.subsectors", {{"id"}, {"first_seg"}, {"seg_count"}}},
        {"wad.nodes", {{"id"}, {"x"}, {"y"}, {"dx"}, {"dy"}, {"right_child"}, {"left_child"}}},
    };
    bool ok = read_tree(&tree) && check_tree(&tree) && batch_finish(&tree.segs, map->import) &&
              batch_finish(&tree.subsectors, map->import) && batch_finish(&tree.nodes, map->import);
    batch_discard(&tree.segs);
    batch_discard(&tree.subsectors);
    batch_discard(&tree.nodes);
    return ok;
}
