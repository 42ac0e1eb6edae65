#include "programs/process_test.hpp"

namespace tandem::test {
namespace {

namespace fs = std::filesystem;
using KernelCache = ProcessTest;

TEST_F(KernelCache, AWarmRunNeverLoadsTheCompiler) {
  write_kernel("k.cl", "global int base = 40;", "base + N");
  EXPECT_EQ(run_program("k.cl '-cl-std=CL3.0 -DN=1'"), "answer 41\ncompiled\n");
  EXPECT_EQ(run_program("k.cl '-cl-std=CL3.0 -DN=1'"), "answer 41\nno compiler\n");
  EXPECT_EQ(run_program("k.cl '-cl-std=CL3.0 -DN=1' 8"), "answer 41\nno compiler\n");
  EXPECT_EQ(run_program("k.cl -cl-std=CL3.0", "POCL_EXTRA_BUILD_FLAGS=-DN=2"), "answer 42\ncompiled\n");
}

TEST_F(KernelCache, WarningsAreKeptToo) {
  write_kernel("k.cl", "#warning take care", "1");
  run_program("k.cl ''");
  const std::string warm = run_program("k.cl ''");
  EXPECT_EQ(count(warm, "warning: take care"), 1) << warm;
  EXPECT_EQ(count(warm, "no compiler"), 1) << warm;
}

TEST_F(KernelCache, NoticesHeadersThatChangeOrAppear) {
  write_kernel("k.cl", "#include \"value.h\"", "VALUE");
  const std::string arguments = "k.cl '-I first -I second'";
  scratch.write("value.h", "#define VALUE 1");
  EXPECT_EQ(run_program(arguments), "answer 1\ncompiled\n");
  scratch.write("second/value.h", "#define VALUE 2");
  EXPECT_EQ(run_program(arguments), "answer 2\ncompiled\n");
  scratch.write("second/value.h", "#define VALUE 3");
  EXPECT_EQ(run_program(arguments), "answer 3\ncompiled\n");
  scratch.write("first/other.h", "");
  EXPECT_EQ(count(run_program(arguments), "answer 3"), 1);
  EXPECT_EQ(run_program(arguments), "answer 3\nno compiler\n");
  scratch.write("first/value.h", "#define VALUE 4");
  EXPECT_EQ(run_program(arguments), "answer 4\ncompiled\n");
}

TEST_F(KernelCache, ASourceThatReadsTheClockIsCompiledEachTime) {
  write_kernel("k.cl", "", "sizeof(__DATE__)");
  run_program("k.cl ''");
  EXPECT_EQ(run_program("k.cl ''"), "answer 12\ncompiled\n");
}

TEST_F(KernelCache, DamagedEntriesAreMadeAgain) {
  write_kernel("k.cl", "", "5");
  run_program("k.cl ''");
  for (const fs::directory_entry& file : fs::directory_iterator(scratch / "cache/tandem")) {
    fs::resize_file(file, file.file_size() / 2);
  }
  EXPECT_EQ(run_program("k.cl ''"), "answer 5\ncompiled\n");
  EXPECT_EQ(run_program("k.cl ''"), "answer 5\nno compiler\n");
}

TEST_F(KernelCache, CanBeSwitchedOffOrBeImpossible) {
  write_kernel("k.cl", "", "6");
  EXPECT_EQ(run_program("k.cl ''", "POCL_KERNEL_CACHE=0"), "answer 6\ncompiled\n");
  EXPECT_FALSE(fs::exists(scratch / "cache"));
  EXPECT_EQ(run_program("k.cl ''", "POCL_CACHE_DIR=k.cl/cache"), "answer 6\ncompiled\n");
}

TEST_F(KernelCache, SettingsThatChangeTheCodeChangeTheKey) {
  write_kernel("k.cl", "", "7");
  run_program("k.cl ''");
  EXPECT_EQ(run_program("k.cl ''", "TANDEM_VECTORIZE=0"), "answer 7\ncompiled\n");
  const std::string report = run_program("k.cl ''", "TANDEM_VECTORIZER_REPORT=1");
  EXPECT_TRUE(report.starts_with("kernel answer:\n")) << report;
}

TEST_F(KernelCache, AKernelGetsOnlyAFewGroupSizes) {
  scratch.write("k.cl", R"(
    kernel void answer(global int* out) {
      local int last;
      if (get_local_id(0) == get_local_size(0) - 1) last = get_local_id(0);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (get_local_id(0) == 0) *out = last;
    })");
  const std::string output = run_program("k.cl '' 1 2 3 4 5 6 7 8 9 10 3", "POCL_DEBUG=llvm");
  EXPECT_EQ(count(output, "answer 9"), 1) << output;
  EXPECT_GE(count(output, "loaded kernel"), 1) << output;
  EXPECT_LE(count(output, "loaded kernel"), 5) << output;
}

}  // namespace
}  // namespace tandem::test
