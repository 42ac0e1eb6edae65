// The builtins that logic has its own forms of, to be compared with the kernel library's.

#define INTEGER_BUILTINS(T)                                                                                \
  kernel void on_##T(global const T* in, global T* out) {                                                  \
    size_t i = get_global_id(0);                                                                           \
    T a = in[i], b = in[i + 1], c = in[i + 2];                                                             \
    out[i] = abs(a) ^ abs_diff(a, b) ^ add_sat(a, b) ^ sub_sat(a, b) ^ hadd(a, b) ^ rhadd(a, c) ^ clz(a) ^ \
             popcount(b) ^ rotate(a, b) ^ mul_hi(a, b) ^ mad_hi(a, c, b) ^ mad_sat(a, b, c) ^              \
             clamp(a, min(b, c), max(b, c)) ^ bitselect(a, b, c) ^ select(a, b, c) ^ convert_char_sat(a) ^ \
             convert_uint_sat(b);                                                                          \
  }

INTEGER_BUILTINS(uchar)
INTEGER_BUILTINS(short)
INTEGER_BUILTINS(int)
INTEGER_BUILTINS(uint)
INTEGER_BUILTINS(long)
INTEGER_BUILTINS(ulong)

kernel void on_24_bits(global int* data, int a, int b) {
  size_t i = get_global_id(0);
  data[i] = mad24(data[i] >> 17, a >> 18, mul24(data[i] >> 18, b >> 18));
}

kernel void on_float(global const float* in, global float16* out) {
  size_t i = get_global_id(0);
  float a = in[i], b = in[i + 1], c = in[i + 2];
  out[i] = (float16)(fmin(a, b), fmax(a, b), min(a, b), max(a, b), clamp(a, -1.0f, 2.0f), fabs(a),
                     copysign(a, b), floor(a), ceil(a), trunc(a), rint(a), round(a), mad(a, b, c), sqrt(a),
                     -a, a / b);
}

kernel void relations(global const float2* in, global uint* out) {
  float2 a = in[get_global_id(0)], b = a.yx;
  int2 tests = isequal(a, b) & 1 | isnotequal(a, b) & 2 | isgreater(a, b) & 4 | isgreaterequal(a, b) & 8 |
               isless(a, b) & 16 | islessequal(a, b) & 32 | isordered(a, b) & 64 | isunordered(a, b) & 128;
  out[get_global_id(0)] = tests.x + 256 * tests.y ^ as_uint(select(a, b, as_int2(a)).x) ^
                          as_uint(bitselect(a.x, a.y, 1.5f));
}

kernel void conversions(global const float* in, global const long* whole, global int8* out) {
  size_t i = get_global_id(0);
  out[i] = (int8)(convert_int_sat(in[i]), convert_uchar_sat_rte(in[i]), convert_short_sat_rtn(in[i]),
                  convert_long_sat_rtp(in[i]), as_int(convert_float(whole[i])),
                  as_int(convert_float_rtz(whole[i])), as_int(convert_float_rtp((int)whole[i])),
                  as_int(convert_float_rtn((uint)whole[i])));
}
