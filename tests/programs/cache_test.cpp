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

TEST_F(KernelCache, NorDoesOneFromSpirv) {
  write_kernel("k.cl", "", "43");
  ASSERT_EQ(make_spirv("k"), "");
  EXPECT_EQ(run_program("k.spv ''"), "answer 43\ncompiled\n");
  EXPECT_EQ(run_program("k.spv ''"), "answer 43\nno compiler\n");
}

TEST_F(KernelCache, DumpingTheIrNeitherReadsNorWritesIt) {
  write_kernel("k.cl", "", "44");
  EXPECT_EQ(run_program("k.cl ''", "TANDEM_DUMP_IR=."), "answer 44\ncompiled\n");
  EXPECT_EQ(run_program("k.cl ''"), "answer 44\ncompiled\n");
  EXPECT_EQ(run_program("k.cl ''", "TANDEM_DUMP_IR=."), "answer 44\ncompiled\n");
}

TEST_F(KernelCache, HoldsTheSourceForADebugger) {
  write_kernel("k.cl", "#warning here", "1");
  const std::string output = run_program("k.cl -g");
  EXPECT_EQ(read_file(output.substr(0, output.find(':'))), read_file(scratch / "k.cl")) << output;
  EXPECT_TRUE(run_program("k.cl -g", "POCL_KERNEL_CACHE=0").starts_with("<source>:1:"));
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

TEST_F(KernelCache, AFullDiskLeavesNoHalfEntries) {
  write_kernel("k.cl", "", "8");
  for (const char* fault : {"DISK_FAULT=full=0", "DISK_FAULT=full=1000", "ulimit -f 1 &&"}) {
    EXPECT_EQ(run_program("k.cl ''", fault), "answer 8\ncompiled\n") << fault;
    EXPECT_EQ(shell("ls cache/tandem"), "") << fault;
  }
  EXPECT_EQ(run_program("k.cl ''"), "answer 8\ncompiled\n");
  EXPECT_EQ(run_program("k.cl ''", "DISK_FAULT=full=0"), "answer 8\nno compiler\n");
}

TEST_F(KernelCache, AReadOnlyDiskStillServesWhatItHolds) {
  write_kernel("k.cl", "", "N");
  EXPECT_EQ(run_program("k.cl -DN=1", "DISK_FAULT=read-only"), "answer 1\ncompiled\n");
  EXPECT_FALSE(fs::exists(scratch / "cache"));
  run_program("k.cl -DN=1");
  EXPECT_EQ(run_program("k.cl -DN=1", "DISK_FAULT=read-only"), "answer 1\nno compiler\n");
  for (int run = 0; run < 2; ++run)
    EXPECT_EQ(run_program("k.cl -DN=2", "DISK_FAULT=read-only"), "answer 2\ncompiled\n");
}

TEST_F(KernelCache, SurvivesAProcessKilledAtAnyWrite) {
  write_kernel("k.cl", "", "9");
  int write = 1;
  for (; count(run_program("k.cl ''", "DISK_FAULT=kill=" + std::to_string(write)), "failed") && write < 50;
       ++write) {
    EXPECT_TRUE(run_program("k.cl ''").starts_with("answer 9\n")) << write;
    EXPECT_EQ(run_program("k.cl ''"), "answer 9\nno compiler\n") << write;
    fs::remove_all(scratch / "cache");
  }
  EXPECT_GT(write, 4);  // the build and the code, each with its checksum
  EXPECT_LT(write, 50);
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
