// The common, geometric and relational functions, shuffles, and vector loads and stores.

#include "builtins/builtin_test.hpp"

namespace tandem::test {
namespace {

using Vectors = BuiltinTest;

TEST_F(Vectors, CommonFunctions) {
  expect_true("float4 v = (float4)(-2, 0.25f, 3, NAN) + zero; double one = zero + 1;",
              {"all(clamp(v, 0.0f, 1.0f) == (float4)(0, 0.25f, 1, 0))",
               "all(min(v.xyz, 1.0f) == (float3)(-2, 0.25f, 1)) && max(one, 2.0) == 2",
               "all(mix(v.xy, (float2)(2, 1.25f), 0.25f) == (float2)(-1, 0.5f))",
               "all(step(0.25f, v.xyz) == (float3)(0, 1, 1))",
               "all(smoothstep(0.0f, 1.0f, v.xyz) == (float3)(0, 0.15625f, 1))",
               "all(sign(v) == (float4)(-1, 1, 1, 0)) && signbit(sign(-(one - 1)))",
               "fabs(degrees(one * M_PI) - 180) < 1e-13 && fabs(radians(one * 180) - M_PI) < 1e-15"});
}

TEST_F(Vectors, GeometricFunctions) {
  expect_true(
      "float3 v = (float3)(2, -3, 6) + zero; double2 d = (double2)(3, 4) + zero;",
      {"dot(v, (float3)(1, 2, 3)) == 14 && length(v) == 7 && fast_length(v) == 7 && length(v.y) == 3",
       "distance(v, 2 * v) == 7 && fast_distance(v, 2 * v) == 7",
       "all(cross(v, (float3)(1, 0, 2)) == (float3)(-6, 2, 3))",
       "all(cross((float4)(v / 7, 1), (float4)(v / 7, 2)) == 0)",
       "length(v * 0x1p120f) == 0x7p120f && length(v * 0x1p-149f) == 0x7p-149f",
       "length(d * 0x1p1000) == 0x5p1000 && length(d * 0x1p-1074) == 0x5p-1074",
       "distance(normalize(v), v / 7) < 2e-7f && distance(fast_normalize(v), v / 7) < 2e-7f",
       "all(normalize(v * 0x1p120f) == normalize(v)) && all(normalize(v * 0x1p-140f) == normalize(v))",
       "normalize((float2)(0x1p70f, v.y * 0x1p-60f)).y == -0x3p-130f",
       "all(normalize(v * 0) == 0) && all(fast_normalize(v * 0) == 0)",
       "all(normalize((float2)(-INFINITY, v.x)) == (float2)(-1, 0))",
       "all(isnan(normalize((float3)(INFINITY, NAN, v.x))))"});
}

TEST_F(Vectors, RelationsAreOneInScalarsAndAllOnesInVectors) {
  expect_true(
      "float4 v = (float4)(-1, 0x1p-140f, INFINITY, NAN) * (zero + 1); double2 d = convert_double2(v.xw);",
      {"isless(v.x, 0.0f) == 1 && isnan(d.y) == 1 && signbit(v.x) == 1",
       "all(isfinite(v) == (int4)(-1, -1, 0, 0)) && all(isinf(v) == (int4)(0, 0, -1, 0))",
       "all(isnormal(v) == (int4)(-1, 0, 0, 0)) && all(isnan(d) == (long2)(0, -1))",
       "all(isequal(v, v) == (int4)(-1, -1, -1, 0)) && all(isnotequal(v, v) == (int4)(0, 0, 0, -1))",
       "all(isgreater(v, (float4)-1) == (int4)(0, -1, -1, 0))",
       "all(isgreaterequal(v, (float4)-1) == (int4)(-1, -1, -1, 0))",
       "all(islessequal(v, (float4)-1) == (int4)(-1, 0, 0, 0))",
       "all(islessgreater(v, (float4)-1) == (int4)(0, -1, -1, 0))",
       "all(isordered(d, d) == (long2)(-1, 0)) && all(isunordered(d, d) == (long2)(0, -1))",
       "any((char3)(1, zero, -1)) && !any((char3)(1, zero, 2)) && !all((long2)(-1, zero))",
       "!any(zero + 1)"});
}

TEST_F(Vectors, SelectionsAndShuffles) {
  expect_true(
      "int4 v = (int4)(10, 11, 12, 13) + zero;",
      {"select(1.0f, 2.0f, zero + 1) == 2 && select(1, 2, zero) == 1",
       "all(select(v, -v, (uint4)(0, 1, 1u << 31, ~0u)) == (int4)(10, 11, -12, -13))",
       "bitselect(2.0f, -3.0f, as_float(zero + INT_MIN)) == -2",
       "all(shuffle(v, (uint2)(3, 5) + zero) == (int2)(13, 11))",
       "all(shuffle2(v.lo, -v.hi, (uint8)(0, 1, 2, 3, 7, 6, 5, 4) + zero).odd == (int4)(11, -13, -12, 10))"});
}

TEST_F(Vectors, LoadsAndStoresTouchOnlyTheirElements) {
  expect_true(R"(
      constant short table[] = {0, 1, 2, 3, 4, 5, 6, 7};
      local short shared[8];
      ushort own[12] = {0};
      vstore8(vload8(zero, table), zero, shared);
      vstore3((short3)-1, zero + 1, shared + 1);
      vstorea_half3((float3)(1, 2, 1e9f), zero + 1, (private half*)own);
      vstore_half3_rtz((double3)(-1, 1e9, 0), zero + 3, (private half*)own);)",
              {"all(vload3(zero + 1, table + 1) == (short3)(4, 5, 6))",
               "all(vload8(zero, (generic short*)shared) == (short8)(0, 1, 2, 3, -1, -1, -1, 7))",
               "all(vload8(zero, own + 4) == (ushort8)(0x3c00, 0x4000, 0x7c00, 0, 0, 0xbc00, 0x7bff, 0))",
               "all(vloada_half3(zero + 1, (private half*)own) == (float3)(1, 2, INFINITY))",
               "all(vload_half3(zero + 3, (private half*)own) == (float3)(-1, 65504, 0))"});
}

using Printf = BuiltinTest;

TEST_F(Printf, TakesHalvesAndWordSizedIntegers) {
  const Kernel kernel = build_kernel(R"(
      #pragma OPENCL EXTENSION cl_khr_fp16 : enable
      kernel void k(global int* p) {
        printf("%g %v2hg %zu %td %zx", 0.1h, (half2)(1.5h, HALF_MAX), sizeof(int), p - (p + 3), (size_t)-1);
      })");
  ::testing::internal::CaptureStdout();
  run(kernel, {{1}}, make_buffer(16));
  EXPECT_EQ(::testing::internal::GetCapturedStdout(),
            "0.0999756 1.5,65504 4 -3 " + std::string(2 * sizeof(size_t), 'f'));
}

}  // namespace
}  // namespace tandem::test
