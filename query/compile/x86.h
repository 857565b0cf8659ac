/* An encoder for the few x86-64 instructions that loops are made of. It can also list what it encodes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* X(name, encoding, prefix, map, byte, form). The map is 0, or 1 to 3 for 0F, 0F 38 and 0F 3A. An instruction
 * that has a VEX encoding gets its EVEX one where the operands need that. */
// clang-format off
#define X86_OPCODES(X) \
    X(MOV, LEGACY, 0, 0, 0x8B, PLAIN)            X(MOVZX, LEGACY, 0, 1, 0xB6, PLAIN) \
    X(LEA, LEGACY, 0, 0, 0x8D, PLAIN)            X(ADD, LEGACY, 0, 0, 0x03, PLAIN) \
    X(XOR, LEGACY, 0, 0, 0x33, PLAIN)            X(CMP, LEGACY, 0, 0, 0x3B, PLAIN) \
    X(TEST, LEGACY, 0, 0, 0x85, STORES)          X(POPCNT, LEGACY, 0xF3, 1, 0xB8, PLAIN) \
    X(CMOVL, LEGACY, 0, 1, 0x4C, PLAIN)          X(CMOVLE, LEGACY, 0, 1, 0x4E, PLAIN) \
    X(CMOVNE, LEGACY, 0, 1, 0x45, PLAIN)         X(OR, LEGACY, 0, 0, 0x0B, PLAIN) \
    X(ADD_BYTE, LEGACY, 0, 0, 0x83, DIGIT + 0)   X(AND_BYTE, LEGACY, 0, 0, 0x83, DIGIT + 4) \
    X(OR_BYTE, LEGACY, 0, 0, 0x83, DIGIT + 1)    X(SUB_BYTE, LEGACY, 0, 0, 0x83, DIGIT + 5) \
    X(CMP_BYTE, LEGACY, 0, 0, 0x83, DIGIT + 7)   X(SAR_BYTE, LEGACY, 0, 0, 0xC1, DIGIT + 7) \
    X(SHR_BYTE, LEGACY, 0, 0, 0xC1, DIGIT + 5)   X(SUB, LEGACY, 0, 0, 0x2B, PLAIN) \
    X(MOV_TO, LEGACY, 0, 0, 0x89, STORES)        X(VPTERNLOGD, EVEX, 0x66, 3, 0x25, PLAIN) \
    X(VMOVUPS, VEX, 0, 1, 0x10, PLAIN)           X(VMOVUPS_TO, VEX, 0, 1, 0x11, STORES) \
    X(VMOVD, VEX, 0x66, 1, 0x6E, PLAIN)          X(VMOVD_TO, VEX, 0x66, 1, 0x7E, STORES) \
    X(VPBROADCASTD, VEX, 0x66, 2, 0x58, PLAIN)   X(VPBROADCASTD_GPR, EVEX, 0x66, 2, 0x7C, PLAIN) \
    X(VPADDD, VEX, 0x66, 1, 0xFE, PLAIN)         X(VPSUBD, VEX, 0x66, 1, 0xFA, PLAIN) \
    X(VPMULLD, VEX, 0x66, 2, 0x40, PLAIN)        X(VPABSD, VEX, 0x66, 2, 0x1E, PLAIN) \
    X(VPMULDQ, VEX, 0x66, 2, 0x28, QUADS)        X(VPMULUDQ, VEX, 0x66, 1, 0xF4, QUADS) \
    X(VPAND, VEX, 0x66, 1, 0xDB, PLAIN)          X(VPANDN, VEX, 0x66, 1, 0xDF, PLAIN) \
    X(VPOR, VEX, 0x66, 1, 0xEB, PLAIN)           X(VPXOR, VEX, 0x66, 1, 0xEF, PLAIN) \
    X(VPSLLVD, VEX, 0x66, 2, 0x47, PLAIN)        X(VPSRLVD, VEX, 0x66, 2, 0x45, PLAIN) \
    X(VPSRAVD, VEX, 0x66, 2, 0x46, PLAIN)        X(VPMAXUD, VEX, 0x66, 2, 0x3F, PLAIN) \
    X(VPSLLD, VEX, 0x66, 1, 0x72, DIGIT + 6)     X(VPSRLD, VEX, 0x66, 1, 0x72, DIGIT + 2) \
    X(VPMINSD, VEX, 0x66, 2, 0x39, PLAIN)        X(VPMAXSD, VEX, 0x66, 2, 0x3D, PLAIN) \
    X(VPCMPEQD, VEX, 0x66, 1, 0x76, PLAIN)       X(VPCMPGTD, VEX, 0x66, 1, 0x66, PLAIN) \
    X(VPCMPD, EVEX, 0x66, 3, 0x1F, PLAIN)        X(VPCMPUD, EVEX, 0x66, 3, 0x1E, PLAIN) \
    X(VPTEST, VEX, 0x66, 2, 0x17, PLAIN)         X(VPTESTMD, EVEX, 0x66, 2, 0x27, PLAIN) \
    X(VPBLENDD, VEX, 0x66, 3, 0x02, PLAIN)       X(VBLENDVPS, VEX, 0x66, 3, 0x4A, PLAIN) \
    X(VPBLENDMD, EVEX, 0x66, 2, 0x64, PLAIN)     X(VPCOMPRESSD, EVEX, 0x66, 2, 0x8B, STORES) \
    X(VPSHUFD, VEX, 0x66, 1, 0x70, PLAIN)        X(VSHUFPS, VEX, 0, 1, 0xC6, PLAIN) \
    X(VPERMD, VEX, 0x66, 2, 0x36, PLAIN)         X(VPERMQ, VEX, 0x66, 3, 0x00, ALWAYS_QUADS) \
    X(VPERMT2D, EVEX, 0x66, 2, 0x7E, PLAIN)      X(VPERMI2D, EVEX, 0x66, 2, 0x76, PLAIN) \
    X(VUNPCKLPS, VEX, 0, 1, 0x14, PLAIN)         X(VUNPCKHPS, VEX, 0, 1, 0x15, PLAIN) \
    X(VPERM2I128, VEX, 0x66, 3, 0x46, PLAIN)     X(VMOVMSKPS, VEX, 0, 1, 0x50, PLAIN) \
    X(VINSERTI128, VEX, 0x66, 3, 0x38, PLAIN)    X(VEXTRACTI128, VEX, 0x66, 3, 0x39, STORES) \
    X(VINSERTI32X8, EVEX, 0x66, 3, 0x3A, PLAIN)  X(VEXTRACTI32X8, EVEX, 0x66, 3, 0x3B, STORES) \
    X(VCVTDQ2PD, VEX, 0xF3, 1, 0xE6, PLAIN)      X(VCVTTPD2DQ, VEX, 0x66, 1, 0xE6, QUADS) \
    X(VDIVPD, VEX, 0x66, 1, 0x5E, QUADS)         X(KNOTW, MASKS, 0, 1, 0x44, PLAIN) \
    X(KANDW, MASKS, 0, 1, 0x41, PLAIN)           X(KANDNW, MASKS, 0, 1, 0x42, PLAIN) \
    X(KORW, MASKS, 0, 1, 0x45, PLAIN)            X(KORTESTW, MASKS, 0, 1, 0x98, PLAIN) \
    X(KMOVW, MASKS, 0, 1, 0x90, PLAIN)           X(KMOVW_TO, MASKS, 0, 1, 0x91, STORES) \
    X(KMOVW_GPR, MASKS, 0, 1, 0x93, PLAIN)       X(VPRORVD, EVEX, 0x66, 2, 0x14, PLAIN) \
    X(VMOVQ_TO, VEX, 0x66, 1, 0x7E, STORES)      X(VPEXTRQ, VEX, 0x66, 3, 0x16, STORES)
// clang-format on

typedef enum Opcode {
#define OPCODE(name, ...) name,
    X86_OPCODES(OPCODE)
#undef OPCODE
} Opcode;

typedef enum Gpr { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 } Gpr;

typedef enum OperandKind { ABSENT, GPR32, GPR64, MASK, MEMORY, XMM, YMM, ZMM } OperandKind;

/* Eight bytes, so that it is passed in a register. */
typedef struct Operand {
    uint32_t kind : 4;
    uint32_t number : 5;     /* of the register, or of memory's base */
    uint32_t index : 4;      /* memory: a Gpr that is multiplied by `scale`, unless that is 0 */
    uint32_t scale : 4;      /* 1, 2, 4 or 8 */
    uint32_t is_word : 1;    /* memory: four bytes and not a vector */
    uint32_t broadcasts : 1; /* memory: that word in every lane */
    uint32_t mask : 3;       /* a destination: only these lanes are written */
    uint32_t zeroes : 1;     /* and the others are cleared */
    int32_t displacement;
} Operand;

#define NO_OPERAND ((Operand){ABSENT})

static inline Operand x86_register(OperandKind kind, int number) { return (Operand){kind, (uint32_t)number}; }
static inline Operand r32(Gpr gpr) { return x86_register(GPR32, gpr); }
static inline Operand r64(Gpr gpr) { return x86_register(GPR64, gpr); }
static inline Operand x86_at(Gpr base, int32_t displacement) {
    return (Operand){MEMORY, base, .displacement = displacement};
}
static inline Operand x86_indexed(Operand memory, Gpr index, int scale) {
    memory.index = index;
    memory.scale = (uint32_t)scale;
    return memory;
}
static inline Operand x86_masked(Operand destination, Operand mask, bool zeroes) {
    destination.mask = mask.number;
    destination.zeroes = zeroes;
    return destination;
}

typedef struct Assembler {
    uint8_t *bytes;
    int32_t size, capacity;
    bool is_full;                               /* then the bytes are not to be run */
    void (*list)(void *user, const char *line); /* may be NULL */
    void *user;
} Assembler;

enum { NO_IMMEDIATE = -1000 };

/* The operands are those of the fields ModRM.reg, VEX.vvvv and ModRM.r/m. An immediate is one byte. */
void x86_encode(Assembler *assembler, Opcode opcode, Operand reg, Operand second, Operand rm, int immediate);

typedef enum Fixed { ENTER_FRAME, LEAVE_FRAME, RETURN } Fixed;
/* A frame saves RBP, RBX and R12 to R15. Leaving it also clears the upper halves of the vector registers. */
void x86_fixed(Assembler *assembler, Fixed sequence);

typedef enum Jump { JAE = 3, JE, JNE, JL = 12, JLE = 14, JG, JMP, CALL } Jump;
enum { LATER = -1 };
/* Jumps to an offset in the code. If that is LATER, give the result to `x86_land` there, which ignores 0. */
int32_t x86_jump(Assembler *assembler, Jump jump, int32_t target);
void x86_land(Assembler *assembler, int32_t jump);
