#include "programs/offline_test.hpp"

namespace tandem::test {
namespace {

namespace fs = std::filesystem;

class TandemCc : public OfflineTest {
 protected:
  TandemCc() {
    scratch.write("src/step size.h", "#define STEP 3");
    write_kernel("src/main.cl", "#include \"step size.h\"\nint next(int);", "next(STEP * N)");
    scratch.write(
        "next.cl",
        "global int total = 1; int next(int step) { return get_global_id(0) ? total : total + step; }");
  }

  std::string build(const std::string& arguments) const {
    return cc("-b '-cl-std=CL3.0 -DN=2' " + arguments + " src/main.cl next.cl -o out.bin");
  }
};

TEST_F(TandemCc, ItsBinaryRunsWithoutTheCompiler) {
  ASSERT_EQ(build("--target cortex-a9 --target native"), "");
  const std::string bare = without_compiler();
  EXPECT_EQ(run_program("out.bin '' 1", bare), "answer 7\nno compiler\n");
  EXPECT_EQ(count(run_program("src/main.cl ''", bare), "OpenCL error -3\n"), 1);
}

TEST_F(TandemCc, PrintsTheVectorizersReportForEachTarget) {
  scratch.write("k.cl",
                "kernel void answer(global int* x) {\n int i = get_global_id(0);\n x[i] = x[i * i] + 1; }");
  const std::string targets = "-t x86-64-v4 -t cortex-a9 -t native k.cl -o ";
  const std::string report = shell("TANDEM_VECTORIZER_REPORT=1 '" TANDEM_CC "' " + targets + "reported.bin");
  EXPECT_TRUE(report.starts_with("target x86-64-v4:\nkernel answer:\n")) << report;
  EXPECT_EQ(count(report, "\ntarget cortex-a9:\nkernel answer:\n"), 1) << report;
  EXPECT_EQ(count(report, "gather"), 3) << report;
  EXPECT_EQ(cc(targets + "plain.bin"), "");
  EXPECT_EQ(read_file(scratch / "reported.bin"), read_file(scratch / "plain.bin"));
}

TEST_F(TandemCc, OnlyTheCompilerThatMadeMachineCodeKeepsIt) {
  ASSERT_EQ(build(""), "");
  EXPECT_EQ(count(cc("--describe out.bin"), "made by this compiler"), 1);
  EXPECT_EQ(run_program("out.bin ''"), "answer 7\nno compiler\n");
#if defined(__x86_64__)
  const std::string bare = without_compiler();
  for (const std::string version : {"1", "2"}) {
    const std::string sample = "'" SAMPLES "/version_" + version + ".bin'";
    EXPECT_EQ(count(cc("--describe " + sample), "made by another compiler"), 2);
    EXPECT_EQ(run_program(sample + " '' 1 1", "POCL_KERNEL_CACHE=0"), "answer 115\nanswer 116\ncompiled\n");
    EXPECT_EQ(run_program(sample + " '' 1 1", bare), "answer 115\nanswer 116\nno compiler\n");
  }
  EXPECT_EQ(run_program("'" SAMPLES "/sample.cl' -cl-std=CL3.0", bare + " TANDEM_PROGRAM_PATH='" SAMPLES "'"),
            "answer 115\nno compiler\n");
#endif
}

TEST_F(TandemCc, LinksSpirvWithSource) {
  scratch.write("twice.cl", "int next(int step) { return 2 * step; }");
  ASSERT_EQ(make_spirv("twice"), "");
  ASSERT_EQ(cc("-b -DN=2 src/main.cl twice.spv -o out.bin"), "");
  EXPECT_EQ(run_program("out.bin ''", without_compiler()), "answer 12\nno compiler\n");

  const std::string for_arm = "-b -DN=2 --target cortex-a9 src/main.cl twice.spv -o out.bin";
  EXPECT_EQ(count(cc(for_arm), "the module has 64-bit addresses"), 1);
  ASSERT_EQ(make_spirv("twice", "spirv32"), "");
  EXPECT_EQ(cc(for_arm), "");
}

TEST_F(TandemCc, Makes32BitCodeOf32BitSpirv) {
  write_kernel("k.cl", "", "get_global_size(0) + out[get_global_id(1) + 1]");
  ASSERT_EQ(make_spirv("k", "spirv32"), "");
  ASSERT_EQ(cc("--target cortex-a9 k.spv -o out.bin"), "");
  const std::string description = cc("--describe out.bin");
  EXPECT_EQ(count(description, "32-bit"), 1) << description;
}

TEST_F(TandemCc, MakesTheSameLogicOfSpirvAsOfItsSource) {
  scratch.write("k.cl",
                "kernel void scale(global const int* in, global int* out) { out[get_global_id(0)] = 3 * "
                "in[get_global_id(0)]; }");
  ASSERT_EQ(make_spirv("k"), "");
  for (const std::string kind : {"cl", "spv"}) {
    const std::string output = cc("--target xillybus --sizing estimate k." + kind + " -o " + kind);
    ASSERT_EQ(count(output, "failed"), 0) << output;
  }
  const auto hashes = [&](const std::string& folder) {
    return shell("grep -rhoE 'hash=\"[0-9a-f]+' " + folder);
  };
  EXPECT_EQ(count(hashes("cl"), "hash="), 1);
  EXPECT_EQ(hashes("spv"), hashes("cl"));
}

TEST_F(TandemCc, CodeForAnotherProcessorNeedsTheCompiler) {
  const bool on_x86 = count(shell("uname -m"), "x86_64") == 1;
  ASSERT_EQ(build(on_x86 ? "--target cortex-a72" : "--target x86-64"), "");
  const std::string refusal = run_program("out.bin ''", without_compiler() + " POCL_DEBUG=err");
  EXPECT_EQ(count(refusal, "OpenCL error -42\n"), 1) << refusal;
  EXPECT_EQ(count(refusal, "no machine code for this processor"), 1) << refusal;
  EXPECT_EQ(run_program("out.bin ''"), "answer 7\ncompiled\n");
}

#if defined(__x86_64__)
TEST_F(TandemCc, CodeThatNeedsMoreFeaturesIsPassedOver) {
  const std::string limited = without_compiler() + " TANDEM_CPU_LEVEL=sse";
  ASSERT_EQ(build("--target x86-64-v4"), "");
  EXPECT_EQ(run_program("out.bin ''", limited), "OpenCL error -42\nfailed\n");
  ASSERT_EQ(build("--target x86-64-v4 --target x86-64"), "");
  EXPECT_EQ(run_program("out.bin ''", limited), "answer 7\nno compiler\n");
}
#endif

TEST_F(TandemCc, DescribesABinaryAndItsDependencies) {
  ASSERT_EQ(build("--target cortex-a9 --target x86-64-v3 --depfile out.d"), "");
  EXPECT_EQ(read_file(scratch / "out.d"), "out.bin: next.cl src/main.cl src/step\\ size.h\n");
  const std::string description = cc("--describe out.bin");
  for (const char* part :
       {"32-bit addresses", "64-bit addresses", "machine code for cortex-a9", "for x86-64-v3"}) {
    EXPECT_EQ(count(description, part), 1) << description;
  }
  EXPECT_EQ(count(description, "kernel answer(global int* out)"), 2) << description;
  EXPECT_EQ(count(cc("--list-targets"), "\ncortex-a9 "), 1);
}

// LLVM's ARM back end has no way to select this operation.
TEST_F(TandemCc, AFatalErrorInLlvmIsAnOrdinaryOne) {
  write_kernel("fatal.cl", "", "__builtin_elementwise_maximum((double)out[0], out[1] / 3.0)");
  const std::string errors = cc("--target cortex-a9 fatal.cl -o out.bin");
  EXPECT_TRUE(errors.starts_with("tandem-cc: error: LLVM gave up: ")) << errors;
}

TEST_F(TandemCc, ReportsErrorsAsACompilerDoes) {
  scratch.write("bad.cl", "\nkernel void k() { oops; }");
  const std::string errors = cc("bad.cl -o out.bin");
  EXPECT_TRUE(errors.starts_with("bad.cl:2:19: error: ") && errors.ends_with("failed\n")) << errors;
  EXPECT_FALSE(fs::exists(scratch / "out.bin"));
  EXPECT_EQ(build("--target z80"), "tandem-cc: error: unknown target 'z80': see --list-targets\nfailed\n");
  EXPECT_EQ(cc("next.cl -o ./next.cl"),
            "tandem-cc: error: the output would overwrite the source next.cl\nfailed\n");
  EXPECT_EQ(cc("--describe next.cl"), "tandem-cc: error: this is not a Tandem program binary\nfailed\n");
}

}  // namespace
}  // namespace tandem::test
