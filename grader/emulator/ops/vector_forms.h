/* The table behind vector.c: handler, mnemonics, the cell types of the result and of the inputs A,
 * B and C, and the result. A form with .rn also stands for the roundings that have no row. */
#ifndef CUGRADE_EMULATOR_VECTOR_FORMS_H
#define CUGRADE_EMULATOR_VECTOR_FORMS_H

/* clang-format off */
#define ORDERINGS(X, type)                                                                         \
    X(below_##type, "setp.lt." #type, u32, type, type, u32, truth(A < B))                          \
    X(at_most_##type, "setp.le." #type, u32, type, type, u32, truth(A <= B))                       \
    X(above_##type, "setp.gt." #type, u32, type, type, u32, truth(A > B))                          \
    X(at_least_##type, "setp.ge." #type, u32, type, type, u32, truth(A >= B))

#define VECTOR_FORMS(X)                                                                            \
    X(move_32, "mov.b32 mov.pred", u32, u32, u32, u32, A)                                          \
    X(move_64, "mov.b64", u64, u64, u32, u32, A)                                                   \
    X(narrow, "cvt.u32.u64 cvt.s32.s64", u32, u64, u32, u32, A)                                    \
    X(widen_u, "cvt.u64.u32", u64, u32, u32, u32, A)                                               \
    X(widen_s, "cvt.s64.s32", u64, s32, u32, u32, (s64)A)                                          \
    X(low_16, "cvt.u32.u16 cvt.u16.u32", u32, u32, u32, u32, A & 0xffff)                           \
    X(add_32, "add.s32 add.u32 add.s16 add.u16", u32, u32, u32, u32, A + B)                        \
    X(add_64, "add.s64 add.u64", u64, u64, u64, u32, A + B)                                        \
    X(subtract_32, "sub.s32 sub.u32 sub.s16", u32, u32, u32, u32, A - B)                           \
    X(subtract_64, "sub.s64 sub.u64", u64, u64, u64, u32, A - B)                                   \
    X(negate_32, "neg.s32", u32, u32, u32, u32, -A)                                                \
    X(negate_64, "neg.s64", u64, u64, u32, u32, -A)                                                \
    X(absolute_32, "abs.s32", u32, s32, u32, u32, magnitude(A))                                    \
    X(multiply_32, "mul.lo.s32 mul.lo.u32 mul.lo.s16", u32, u32, u32, u32, A * B)                  \
    X(multiply_64, "mul.lo.s64 mul.lo.u64", u64, u64, u64, u32, A * B)                             \
    X(multiply_wide_u, "mul.wide.u32", u64, u32, u32, u32, (u64)A * B)                             \
    X(multiply_wide_s, "mul.wide.s32", u64, s32, s32, u32, (s64)A * B)                             \
    X(multiply_high_u, "mul.hi.u32", u32, u32, u32, u32, (u64)A * B >> 32)                         \
    X(multiply_high_s, "mul.hi.s32", u32, s32, s32, u32, (s64)A * B >> 32)                         \
    X(multiply_add_32, "mad.lo.s32 mad.lo.u32", u32, u32, u32, u32, A * B + C)                     \
    X(multiply_add_64, "mad.lo.s64 mad.lo.u64", u64, u64, u64, u64, A * B + C)                     \
    X(divide_u, "div.u32", u32, u32, u32, u32, unsigned_quotient(A, B))                            \
    X(divide_s, "div.s32", u32, s32, s32, u32, signed_quotient(A, B))                              \
    X(remainder_u, "rem.u32", u32, u32, u32, u32, (A - unsigned_quotient(A, B) * B) | truth(!B))   \
    X(remainder_s, "rem.s32", u32, u32, u32, u32, (A - signed_quotient(A, B) * B) | truth(!B))     \
    X(minimum_u, "min.u32", u32, u32, u32, u32, choose(A < B, A, B))                               \
    X(minimum_s, "min.s32", u32, s32, s32, u32, choose(A < B, A, B))                               \
    X(maximum_u, "max.u32", u32, u32, u32, u32, choose(A > B, A, B))                               \
    X(maximum_s, "max.s32", u32, s32, s32, u32, choose(A > B, A, B))                               \
    X(and_32, "and.b32 and.b16 and.pred", u32, u32, u32, u32, A & B)                               \
    X(and_64, "and.b64", u64, u64, u64, u32, A & B)                                                \
    X(or_32, "or.b32 or.b16 or.pred", u32, u32, u32, u32, A | B)                                   \
    X(or_64, "or.b64", u64, u64, u64, u32, A | B)                                                  \
    X(xor_32, "xor.b32 xor.b16 xor.pred", u32, u32, u32, u32, A ^ B)                               \
    X(xor_64, "xor.b64", u64, u64, u64, u32, A ^ B)                                                \
    X(not_32, "not.b32 not.b16 not.pred", u32, u32, u32, u32, ~A)                                  \
    X(not_64, "not.b64", u64, u64, u32, u32, ~A)                                                   \
    X(left_32, "shl.b32 shl.b16", u32, u32, u32, u32, A << (B & 31) & truth(B < 32))               \
    X(left_64, "shl.b64", u64, u64, u32, u32, A << ((u64)B & 63) & -(u64)(B < 64))                 \
    X(right_u32, "shr.u32 shr.b32", u32, u32, u32, u32, A >> (B & 31) & truth(B < 32))             \
    X(right_u64, "shr.u64 shr.b64", u64, u64, u32, u32, A >> ((u64)B & 63) & -(u64)(B < 64))       \
    X(right_s32, "shr.s32", u32, s32, u32, u32, A >> choose(B < 31, B, 31))                        \
    X(right_s64, "shr.s64", u64, s64, u32, u32, A >> choose(B < 63, B, 63))                        \
    X(count_ones, "popc.b32", u32, u32, u32, u32, ones_in(A))                                      \
    X(select_32, "selp.b32 selp.u32 selp.s32 selp.f32 selp.b16 selp.u16", u32, u32, u32, u32,      \
      B ^ ((A ^ B) & C))                                                                           \
    X(select_64, "selp.b64 selp.u64 selp.s64 selp.f64", u64, u64, u64, s32,                        \
      B ^ ((A ^ B) & (s64)C))                                                                      \
    X(equal_16, "setp.eq.s16 setp.eq.u16 setp.eq.b16", u32, u32, u32, u32,                         \
      truth(!((A ^ B) << 16)))                                                                     \
    X(unequal_16, "setp.ne.s16 setp.ne.u16 setp.ne.b16", u32, u32, u32, u32,                       \
      truth((A ^ B) << 16 != 0))                                                                   \
    X(equal_32, "setp.eq.s32 setp.eq.u32 setp.eq.b32", u32, u32, u32, u32, truth(A == B))          \
    X(unequal_32, "setp.ne.s32 setp.ne.u32 setp.ne.b32", u32, u32, u32, u32, truth(A != B))        \
    X(equal_64, "setp.eq.s64 setp.eq.u64 setp.eq.b64", u32, u64, u64, u32, truth(A == B))          \
    X(unequal_64, "setp.ne.s64 setp.ne.u64 setp.ne.b64", u32, u64, u64, u32, truth(A != B))        \
    X(equal_f32, "setp.eq.f32", u32, f32, f32, u32, truth(A == B))                                 \
    X(unequal_f32, "setp.neu.f32", u32, f32, f32, u32, truth(A != B))                              \
    X(below_or_nan, "setp.ltu.f32", u32, f32, f32, u32, ~truth(A >= B))                            \
    X(at_most_or_nan, "setp.leu.f32", u32, f32, f32, u32, ~truth(A > B))                           \
    X(above_or_nan, "setp.gtu.f32", u32, f32, f32, u32, ~truth(A <= B))                            \
    X(at_least_or_nan, "setp.geu.f32", u32, f32, f32, u32, ~truth(A < B))                          \
    X(add_f32, "add.f32 add.rn.f32", u32, f32, f32, u32, single(A + B))                            \
    X(subtract_f32, "sub.f32 sub.rn.f32", u32, f32, f32, u32, single(A - B))                       \
    X(multiply_f32, "mul.f32 mul.rn.f32", u32, f32, f32, u32, single(A * B))                       \
    X(fused_f32, "fma.rn.f32", u32, f32, f32, f32, single(fmaf(A, B, C)))                          \
    X(fused_down_f32, "fma.rm.f32", u32, f32, f32, f32, fused_down(A, B, C))                       \
    X(divide_f32, "div.rn.f32 div.full.f32", u32, f32, f32, u32, single(A / B))                    \
    X(reciprocal_f32, "rcp.rn.f32 rcp.approx.f32", u32, f32, u32, u32, single(1 / A))              \
    X(root_f32, "sqrt.rn.f32 sqrt.approx.f32", u32, f32, u32, u32, single(sqrtf(A)))               \
    X(reciprocal_root_f32, "rsqrt.approx.f32", u32, f32, u32, u32, single((f32)(1 / sqrt(A))))     \
    X(negate_f32, "neg.f32", u32, f32, u32, u32, single(-A))                                       \
    X(absolute_f32, "abs.f32", u32, f32, u32, u32, single(fabsf(A)))                               \
    X(minimum_f32, "min.f32", u32, f32, f32, u32, smaller(A, B))                                   \
    X(maximum_f32, "max.f32", u32, f32, f32, u32, larger(A, B))                                    \
    X(power_f32, "ex2.approx.f32", u32, f32, u32, u32, power_of_two(A, false))                     \
    X(power_ftz_f32, "ex2.approx.ftz.f32", u32, f32, u32, u32, power_of_two(A, true))              \
    X(saturate_f32, "cvt.sat.f32.f32", u32, f32, u32, u32, bits_of_float(clamped(A, 0, 1)))        \
    X(f32_of_s32, "cvt.rn.f32.s32", u32, s32, u32, u32, bits_of_float((f32)A))                     \
    X(f32_of_f64, "cvt.rn.f32.f64", u32, f64, u32, u32, single((f32)A))                            \
    X(f64_of_f32, "cvt.f64.f32", u64, f32, u32, u32, bits_of_double(A))                            \
    X(add_f64, "add.f64 add.rn.f64", u64, f64, f64, u32, bits_of_double(A + B))                    \
    X(subtract_f64, "sub.f64 sub.rn.f64", u64, f64, f64, u32, bits_of_double(A - B))               \
    X(multiply_f64, "mul.f64 mul.rn.f64", u64, f64, f64, u32, bits_of_double(A * B))               \
    X(fused_f64, "fma.rn.f64", u64, f64, f64, f64, bits_of_double(fma(A, B, C)))                   \
    X(divide_f64, "div.rn.f64", u64, f64, f64, u32, bits_of_double(A / B))                         \
    ORDERINGS(X, u32) ORDERINGS(X, s32) ORDERINGS(X, f32)                                          \
    ORDERINGS(X, u64) ORDERINGS(X, s64) ORDERINGS(X, f64)
/* clang-format on */

#endif
