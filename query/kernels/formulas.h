/* What each kernel computes for one row, from its operands a, b and c.
 *
 * X(id, arity, loop, result type, three operand types, value, fault). A PADDED loop runs on to a whole SIMD
 * register so that it needs no scalar tail; an EXACT one is too slow, or unsafe, on leftover values. */
#pragma once

// clang-format off
#define FORMULAS(X) \
    X(ADD32, 2, PADDED, U32, U32, U32, U32, a + b, 0) \
    X(SUB32, 2, PADDED, U32, U32, U32, U32, a - b, 0) \
    X(MUL32, 2, PADDED, U32, U32, U32, U32, (a * b), 0) \
    X(AND32, 2, PADDED, U32, U32, U32, U32, (a & b), 0) \
    X(OR32, 2, PADDED, U32, U32, U32, U32, a | b, 0) \
    X(XOR32, 2, PADDED, U32, U32, U32, U32, a ^ b, 0) \
    X(SHL32, 2, PADDED, U32, U32, U32, U32, a << (b & 31), 0) \
    X(SHR32, 2, PADDED, U32, U32, U32, U32, a >> (b & 31), 0) \
    X(SAR32, 2, PADDED, I32, I32, I32, I32, a >> (b & 31), 0) \
    X(MIN32, 2, PADDED, I32, I32, I32, I32, a < b ? a : b, 0) \
    X(MAX32, 2, PADDED, I32, I32, I32, I32, a > b ? a : b, 0) \
    X(ABS32, 1, PADDED, U32, I32, I32, I32, a < 0 ? 0U - (U32)a : (U32)a, 0) \
    X(MUL_ADD32, 3, PADDED, U32, U32, U32, U32, (a * b) + c, 0) \
    X(SAR_AND32, 3, PADDED, I32, I32, I32, I32, (a >> (b & 31)) & c, 0) \
    X(SAR_ADD32, 3, PADDED, U32, I32, I32, U32, (U32)(a >> (b & 31)) + c, 0) \
    X(AND_ADD32, 3, PADDED, U32, U32, U32, U32, (a & b) + c, 0) \
    X(ADD32_CHECKED, 2, PADDED, U32, U32, U32, U32, a + b, (((a + b) ^ a) & ((a + b) ^ b)) >> 31 ? FAULT_INTEGER : 0) \
    X(SUB32_CHECKED, 2, PADDED, U32, U32, U32, U32, a - b, (((a - b) ^ a) & (a ^ b)) >> 31 ? FAULT_INTEGER : 0) \
    X(MUL_SHIFT32, 3, PADDED, I32, I32, I32, I32, (I32)(((I64)a * b) >> (c & 31)), 0) \
    X(MUL_SHIFT32_CHECKED, 3, PADDED, I32, I32, I32, I32, (I32)(((I64)a * b) >> (c & 31)), \
      fits32(((I64)a * b) >> (c & 31)) ? 0 : FAULT_INTEGER) \
    X(DIV32, 2, EXACT, I32, I32, I32, I32, b == 0 || b == -1 ? (I32)(0U - (U32)a) : a / b, \
      b == 0 ? FAULT_DIVISION : b == -1 && a == INT32_MIN ? FAULT_INTEGER : 0) \
    X(MOD32, 2, EXACT, I32, I32, I32, I32, b == 0 || b == -1 ? 0 : a % b, b == 0 ? FAULT_DIVISION : 0) \
    X(EQ32, 2, PADDED, I32, I32, I32, I32, a == b, 0) \
    X(NE32, 2, PADDED, I32, I32, I32, I32, a != b, 0) \
    X(LT32, 2, PADDED, I32, I32, I32, I32, a < b, 0) \
    X(LE32, 2, PADDED, I32, I32, I32, I32, a <= b, 0) \
    X(BELOW32, 2, PADDED, I32, U32, U32, U32, a < b, 0) \
    X(BOTH, 2, PADDED, I32, I32, I32, I32, (a & b), 0) \
    X(EITHER, 2, PADDED, I32, I32, I32, I32, a | b, 0) \
    X(UNLESS, 2, PADDED, I32, I32, I32, I32, a & (b ^ 1), 0) \
    X(NOT, 1, PADDED, I32, I32, I32, I32, a ^ 1, 0) \
    X(SELECT32, 3, PADDED, I32, I32, I32, I32, a ? b : c, 0) \
    X(SELECT64, 3, PADDED, I64, I32, I64, I64, a ? b : c, 0) \
    X(ADD64, 2, PADDED, U64, U64, U64, U64, a + b, 0) \
    X(SUB64, 2, PADDED, U64, U64, U64, U64, a - b, 0) \
    X(MUL64, 2, PADDED, U64, U64, U64, U64, (a * b), 0) \
    X(MUL_WIDE, 2, PADDED, I64, I32, I32, I32, ((I64)a * b), 0) \
    X(AND64, 2, PADDED, U64, U64, U64, U64, (a & b), 0) \
    X(OR64, 2, PADDED, U64, U64, U64, U64, a | b, 0) \
    X(XOR64, 2, PADDED, U64, U64, U64, U64, a ^ b, 0) \
    X(SHL64, 2, PADDED, U64, U64, U64, U64, a << (b & 63), 0) \
    X(SAR64, 2, PADDED, I64, I64, I64, I64, a >> (b & 63), 0) \
    X(MIN64, 2, PADDED, I64, I64, I64, I64, a < b ? a : b, 0) \
    X(MAX64, 2, PADDED, I64, I64, I64, I64, a > b ? a : b, 0) \
    X(ABS64, 1, PADDED, U64, I64, I64, I64, a < 0 ? 0U - (U64)a : (U64)a, a == INT64_MIN ? FAULT_BIGINT : 0) \
    X(ADD64_CHECKED, 2, PADDED, U64, U64, U64, U64, a + b, (((a + b) ^ a) & ((a + b) ^ b)) >> 63 ? FAULT_BIGINT : 0) \
    X(SUB64_CHECKED, 2, PADDED, U64, U64, U64, U64, a - b, (((a - b) ^ a) & (a ^ b)) >> 63 ? FAULT_BIGINT : 0) \
    X(MUL64_CHECKED, 2, EXACT, U64, I64, I64, I64, ((U64)a * (U64)b), product_overflows(a, b) ? FAULT_BIGINT : 0) \
    X(DIV64, 2, EXACT, I64, I64, I64, I64, quotient64(a, b), \
      b == 0 ? FAULT_DIVISION : b == -1 && a == INT64_MIN ? FAULT_BIGINT : 0) \
    X(MOD64, 2, EXACT, U64, I64, I64, I64, (U64)a - (U64)quotient64(a, b) * (U64)b, b == 0 ? FAULT_DIVISION : 0) \
    X(EQ64, 2, PADDED, I32, I64, I64, I64, a == b, 0) \
    X(NE64, 2, PADDED, I32, I64, I64, I64, a != b, 0) \
    X(LT64, 2, PADDED, I32, I64, I64, I64, a < b, 0) \
    X(LE64, 2, PADDED, I32, I64, I64, I64, a <= b, 0) \
    X(WIDEN, 1, PADDED, I64, I32, I32, I32, a, 0) \
    X(WIDEN_UNSIGNED, 1, PADDED, I64, U32, U32, U32, a, 0) \
    X(NARROW, 1, PADDED, U32, U64, U64, U64, (U32)a, 0) \
    X(SHIFT_NARROW, 2, PADDED, U32, U64, U64, U64, (U32)(a >> (b & 63)), 0) \
    X(NARROW_CHECKED, 1, PADDED, U32, I64, I64, I64, (U32)a, fits32(a) ? 0 : FAULT_INTEGER) \
    X(CHECK_SMALLINT, 1, PADDED, I32, I32, I32, I32, a, (U32)a + 32768U > 65535U ? FAULT_SMALLINT : 0) \
    X(CHECK_ONE_ROW, 2, EXACT, I32, I64, I32, I32, b, a > 1 ? FAULT_MANY_ROWS : 0) \
    X(SERIES_LENGTH32, 2, PADDED, U32, I32, I32, I32, b < a ? 0 : (U32)b - (U32)a + 1, \
      ((b >= a) & ((U32)b - (U32)a >= INT32_MAX)) ? FAULT_SERIES_LENGTH : 0) \
    X(SERIES_LENGTH64, 3, EXACT, U32, I64, I64, I64, (U32)series_length(a, b, c), \
      c == 0 ? FAULT_SERIES_STEP : series_length(a, b, c) > INT32_MAX ? FAULT_SERIES_LENGTH : 0) \
    X(ADD_FLOAT, 2, EXACT, F64, F64, F64, F64, a + b, float_fault(a + b, a, b)) \
    X(SUB_FLOAT, 2, EXACT, F64, F64, F64, F64, a - b, float_fault(a - b, a, b)) \
    X(MUL_FLOAT, 2, EXACT, F64, F64, F64, F64, (a * b), float_fault((a * b), a, b)) \
    X(DIV_FLOAT, 2, EXACT, F64, F64, F64, F64, b == 0 ? a : a / b, \
      b == 0 ? (isnan(a) ? 0 : FAULT_DIVISION) : float_fault(a / b, a, b)) \
    X(NEGATE_FLOAT, 1, PADDED, F64, F64, F64, F64, -a, 0) \
    X(ABS_FLOAT, 1, PADDED, F64, F64, F64, F64, fabs(a), 0) \
    X(COMPARE_FLOAT, 2, EXACT, I32, F64, F64, F64, (a > b) - (a < b) + !!isnan(a) - !!isnan(b), 0) \
    X(ROUND_TO_REAL, 1, EXACT, F64, F64, F64, F64, (F64)(float)a, float_fault((F64)(float)a, a, a)) \
    X(FLOAT_FROM32, 1, PADDED, F64, I32, I32, I32, a, 0) \
    X(FLOAT_FROM64, 1, EXACT, F64, I64, I64, I64, (F64)a, 0) \
    X(FLOAT_TO64, 1, EXACT, I64, F64, F64, F64, float_fits64(a) ? (I64)rint(a) : 0, float_fits64(a) ? 0 : FAULT_BIGINT) \
    X(COMPARE_TEXT, 2, EXACT, I32, TEXT, TEXT, TEXT, a == b ? 0 : text_compare(a, b), 0) \
    X(GET_BYTE, 2, EXACT, I32, TEXT, U32, U32, b < (U32)text_length(a) ? (uint8_t)a->bytes[b] : 0, \
      b < (U32)text_length(a) ? 0 : FAULT_BYTE_INDEX)
// clang-format on
