// The patterns that the vectorizer must see, by its report.
#include "programs/process_test.hpp"

namespace tandem::test {
namespace {

using OptimisedSpirv = ProcessTest;
using Strides = ProcessTest;

// What Clang's optimiser does to indices must not change how a kernel is vectorized.
TEST_F(OptimisedSpirv, KeepsItsStrides) {
  scratch.write("k.cl", R"(
    kernel void answer(global int* out) {
      int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
      if (i < 1 - (int)get_global_size(0)) out[i] = out[i + 1] * 3;
    })");
  ASSERT_EQ(make_spirv("k"), "");
  const std::string report = run_program("k.spv ''", "TANDEM_VECTORIZER_REPORT=1");
  EXPECT_EQ(count(report, "lanes along dimension 0"), 1) << report;
  EXPECT_EQ(count(report, "gather") + count(report, "scatter") + count(report, "checked"), 0) << report;
}

TEST_F(Strides, AMirroredIndexIsTriedAsConsecutive) {
  scratch.write("k.cl", R"(
    kernel void answer(global int* out) { *out = 7; }
    kernel void mirror(global const float* in, global float* out, int n) {
      int x = get_global_id(0) - 3;
      do x = x < 0 ? -x : 2 * n - 2 - x; while (x < 0 || x >= n);
      out[get_global_id(0)] = in[x];
    })");
  const std::string report = run_program("k.cl ''", "TANDEM_VECTORIZER_REPORT=1");
  EXPECT_EQ(count(report, "gather"), 0) << report;
  EXPECT_EQ(count(report, "checked"), 1) << report;
}

TEST_F(Strides, LanesDoNotLieAcrossGroupsThatAreLikelyFlat) {
  scratch.write("k.cl", R"(
    kernel void answer(global int* out) { *out = 7; }
    kernel void rows(global const int* in, global int* out) {
      local int row[256];
      row[get_local_id(0)] = in[in[get_local_id(0)]];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(1) * 256 + get_local_id(0)] = row[255 - get_local_id(0)];
    })");
  const std::string report = run_program("k.cl ''", "TANDEM_VECTORIZER_REPORT=1");
  EXPECT_GE(count(report, "lanes along dimension 0"), 1) << report;
  EXPECT_EQ(count(report, "along dimension 1"), 0) << report;
}

}  // namespace
}  // namespace tandem::test
