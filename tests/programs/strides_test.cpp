// What Clang's optimiser does to indices must not change how a kernel is vectorized.
#include "programs/process_test.hpp"

namespace tandem::test {
namespace {

using OptimisedSpirv = ProcessTest;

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

}  // namespace
}  // namespace tandem::test
