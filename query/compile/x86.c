#include "query/compile/x86.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LEGACY, VEX, EVEX, MASKS };

enum {
    PLAIN,
    STORES,       /* r/m is written first in assembly */
    QUADS,        /* EVEX.W is 1 */
    ALWAYS_QUADS, /* and so is VEX.W */
    DIGIT,        /* plus the number that ModRM.reg holds */
};

typedef struct Encoding {
    const char *name;
    uint8_t encoding, prefix, map, byte, form;
} Encoding;

#define ENCODING(name, ...) {#name, __VA_ARGS__},
static const Encoding encodings[] = {X86_OPCODES(ENCODING)};

enum { LONGEST_SEQUENCE = 32, LINE_SIZE = 160 };

/* Where the next instruction goes. Once the buffer is full, each is written over the last. */
static uint8_t *make_room(Assembler *assembler) {
    if (assembler->size > assembler->capacity - LONGEST_SEQUENCE) {
        assembler->is_full = true;
        assembler->size = assembler->capacity - LONGEST_SEQUENCE;
    }
    return assembler->bytes + assembler->size;
}

static void describe(char *line, Operand operand) {
    static const char *const gprs[] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di",
                                       "8",  "9",  "10", "11", "12", "13", "14", "15"};
    if (operand.kind == ABSENT) return;
    char *at = line + strlen(line);
    const char *end = line + LINE_SIZE;
#define ADD_TEXT(...) at += snprintf(at, (size_t)(end - at), __VA_ARGS__)
    ADD_TEXT(at[-1] == ' ' ? "" : ", ");
    int number = operand.number;
    if (operand.kind == MEMORY) {
        ADD_TEXT("[r%s", gprs[number]);
        if (operand.scale) ADD_TEXT("+r%s*%d", gprs[operand.index], operand.scale);
        ADD_TEXT("%+d]%s", operand.displacement, operand.broadcasts ? "{1to16}" : "");
    } else if (operand.kind == GPR32 || operand.kind == GPR64) {
        ADD_TEXT(operand.kind == GPR64 ? "r%s" : number < R8 ? "e%s" : "r%sd", gprs[number]);
    } else if (operand.kind == MASK) {
        ADD_TEXT("k%d", number);
    } else {
        ADD_TEXT("%cmm%d", "xyz"[operand.kind - XMM], number);
    }
    if (operand.mask) ADD_TEXT("{k%d}%s", operand.mask, operand.zeroes ? "{z}" : "");
#undef ADD_TEXT
}

static void list(const Assembler *assembler, const Encoding *encoding, Operand reg, Operand second,
                 Operand rm, int immediate) {
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "%04x  %.*s ", assembler->size, (int)strcspn(encoding->name, "_"),
             encoding->name);
    for (char *at = line; *at; at++) *at = (char)tolower(*at);
    describe(line, encoding->form == STORES ? rm : reg);
    describe(line, second);
    describe(line, encoding->form == STORES ? reg : rm);
    if (encoding == &encodings[VBLENDVPS])
        describe(line, x86_register(YMM, immediate >> 4));
    else if (immediate != NO_IMMEDIATE)
        snprintf(line + strlen(line), sizeof line - strlen(line), ", %d", immediate);
    assembler->list(assembler->user, line);
}

/* ModRM, SIB and the displacement. EVEX counts a displacement of one byte in units of the operand's size. */
static inline uint8_t *encode_address(uint8_t *at, unsigned reg, Operand rm, int unit_shift) {
    unsigned base = rm.number & 7;
    if (rm.kind != MEMORY) {
        *at++ = (uint8_t)(0xC0 | (reg & 7) << 3 | base);
        return at;
    }
    int32_t displacement = rm.displacement, units = displacement >> unit_shift;
    bool is_short = !(displacement & ((1 << unit_shift) - 1)) && units == (int8_t)units;
    unsigned mode = !displacement && base != RBP ? 0 : is_short ? 1 : 2;
    bool has_sib = rm.scale || base == RSP;
    *at++ = (uint8_t)(mode << 6 | (reg & 7) << 3 | (has_sib ? RSP : base));
    if (has_sib)
        *at++ = (uint8_t)((rm.scale ? __builtin_ctz(rm.scale) << 6 | (rm.index & 7) << 3 : RSP << 3) | base);
    memcpy(at, mode == 1 ? &units : &displacement, sizeof displacement);
    return at + (mode == 2 ? sizeof displacement : mode);
}

void x86_encode(Assembler *assembler, Opcode opcode, Operand reg, Operand second, Operand rm, int immediate) {
    const Encoding *encoding = &encodings[opcode];
    uint8_t *at = make_room(assembler);
    if (assembler->list) list(assembler, encoding, reg, second, rm, immediate);
    unsigned r = encoding->form >= DIGIT ? encoding->form - (unsigned)DIGIT : reg.number, v = second.number;
    unsigned x = rm.kind == MEMORY ? rm.index >> 3 : rm.number >> 4, b = rm.number >> 3 & 1;
    unsigned rxb = (r >> 3 & 1) << 2 | x << 1 | b, map = encoding->map;
    unsigned widest = reg.kind > rm.kind ? reg.kind : rm.kind, mask = reg.mask | second.mask | rm.mask;
    if (second.kind > widest) widest = second.kind;
    unsigned length = encoding->encoding == MASKS ? second.kind != ABSENT : widest > XMM ? widest - XMM : 0;
    unsigned prefix = encoding->prefix == 0x66 ? 1 : encoding->prefix == 0xF3 ? 2 : 0;
    int unit_shift = 0;
    if (encoding->encoding == LEGACY) {
        unsigned rex = (reg.kind == GPR64 || rm.kind == GPR64) << 3 | rxb;
        if (prefix) *at++ = encoding->prefix;
        if (rex) *at++ = (uint8_t)(0x40 | rex);
        if (map) *at++ = 0x0F;
    } else if (encoding->encoding == EVEX || widest == ZMM || (r | v | rm.number) >= 16) {
        *at++ = 0x62;
        *at++ = (uint8_t)((~rxb & 7) << 5 | (~r & 16) | map);
        *at++ = (uint8_t)((encoding->form == QUADS) << 7 | (~v & 15) << 3 | 4 | prefix);
        *at++ = (uint8_t)((reg.zeroes | rm.zeroes) << 7 | length << 5 | rm.broadcasts << 4 | (~v & 16) >> 1 |
                          mask);
        unit_shift = rm.is_word ? 2 : 4 + (int)length;
    } else {
        assert(!mask && !rm.broadcasts);
        unsigned w = encoding->form == ALWAYS_QUADS || rm.kind == GPR64;
        unsigned last = (~v & 15) << 3 | length << 2 | prefix;
        bool is_short = map == 1 && !x && !b && !w;
        *at++ = is_short ? 0xC5 : 0xC4;
        if (!is_short) *at++ = (uint8_t)((~rxb & 7) << 5 | map);
        *at++ = (uint8_t)((is_short ? ~r >> 3 & 1 : w) << 7 | last);
    }
    *at++ = encoding->byte;
    at = encode_address(at, r, rm, unit_shift);
    if (immediate != NO_IMMEDIATE) *at++ = (uint8_t)immediate;
    assembler->size = (int32_t)(at - assembler->bytes);
}

static void add_bytes(Assembler *assembler, const void *bytes, size_t size, const char *text) {
    memcpy(make_room(assembler), bytes, size);
    if (assembler->list) {
        char line[LINE_SIZE];
        snprintf(line, sizeof line, "%04x  %s", assembler->size, text);
        assembler->list(assembler->user, line);
    }
    assembler->size += (int32_t)size;
}

void x86_fixed(Assembler *assembler, Fixed sequence) {
    static const char *const sequences[][2] = {
        [ENTER_FRAME] = {"\x55\x48\x89\xE5\x53\x41\x54\x41\x55\x41\x56\x41\x57",
                         "push rbp; mov rbp, rsp; push rbx; push r12; push r13; push r14; push r15"},
        [LEAVE_FRAME] =
            {"\xC5\xF8\x77\x48\x8D\x65\xD8\x41\x5F\x41\x5E\x41\x5D\x41\x5C\x5B\x5D\xC3",
             "vzeroupper; lea rsp, [rbp-40]; pop r15; pop r14; pop r13; pop r12; pop rbx; pop rbp; ret"},
        [RETURN] = {"\xC3", "ret"},
    };
    add_bytes(assembler, sequences[sequence][0], strlen(sequences[sequence][0]), sequences[sequence][1]);
}

int32_t x86_jump(Assembler *assembler, Jump jump, int32_t target) {
    static const char *const names[] = {[JAE] = "jae", [JE] = "je", [JNE] = "jne", [JL] = "jl",
                                        [JLE] = "jle", [JG] = "jg", [JMP] = "jmp", [CALL] = "call"};
    uint8_t bytes[6] = {jump == JMP ? 0xE9 : jump == CALL ? 0xE8 : 0x0F, (uint8_t)(0x80 | jump)};
    int32_t size = jump >= JMP ? 5 : 6, distance = target - (assembler->size + size);
    memcpy(bytes + size - sizeof distance, &distance, sizeof distance);
    char text[32];
    if (assembler->list && target == LATER)
        snprintf(text, sizeof text, "%s L%04x", names[jump], assembler->size + size);
    else if (assembler->list)
        snprintf(text, sizeof text, "%s %04x", names[jump], target);
    add_bytes(assembler, bytes, (size_t)size, text);
    return assembler->size;
}

void x86_land(Assembler *assembler, int32_t jump) {
    if (!jump) return;
    int32_t distance = assembler->size - jump;
    memcpy(assembler->bytes + jump - sizeof distance, &distance, sizeof distance);
    if (!assembler->list) return;
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "L%04x:", jump);
    assembler->list(assembler->user, line);
}
