#include "programs/program_test.hpp"
#include "support/scratch_folder.hpp"

namespace tandem::test {
namespace {

using Options = ProgramTest;

TEST_F(Options, MacrosAreQuotedAsInAShell) {
  EXPECT_EQ(answer(build(answering("A + B + C"), "\t-D A=1 -DB=\"2 * 3\"\n-D C")), 8);
  EXPECT_EQ(answer(build(answering("sizeof(TEXT)"), R"(-DTEXT=\"four\")")), 5);
  EXPECT_EQ(answer(build(answering("SPACE"), "-DSPACE=' '")), 32);
  EXPECT_EQ(answer(build(answering("sizeof(NAME(abc))"), "-D NAME(x)=#x")), 4);
}

TEST_F(Options, IncludeFoldersMayHoldSpaces) {
  const ScratchFolder scratch;
  scratch.write("my kernels -g/value.h", "#define VALUE 7\n");
  const std::string folder = scratch / "my kernels -g";
  for (const std::string& options : {"-I \"" + folder + "\"", "-I'" + folder + "'", "\"-I" + folder + "\""}) {
    EXPECT_EQ(answer(build("#include <value.h>\n" + answering("VALUE"), options)), 7) << options;
  }
}

TEST_F(Options, EveryStandardOptionIsTaken) {
  EXPECT_EQ(
      answer(build(answering("__FAST_RELAXED_MATH__ + sizeof(1.0)"),
                   "-cl-single-precision-constant -cl-denorms-are-zero -cl-opt-disable -cl-mad-enable "
                   "-cl-fp32-correctly-rounded-divide-sqrt -cl-strict-aliasing -cl-no-signed-zeros -g -w "
                   "-cl-uniform-work-group-size -cl-no-subgroup-ifp -cl-unsafe-math-optimizations "
                   "-cl-finite-math-only -cl-fast-relaxed-math -cl-kernel-arg-info -Werror")),
      5);
}

TEST_F(Options, DenormalsAreFlushedOnlyOnRequest) {
  if (!(info<cl_device_fp_config>(clGetDeviceInfo, device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM))
    GTEST_SKIP();
  const std::string source = answering("as_int(as_float(*out & 0xff) * 3.0f) / (*out & 0xff)");
  EXPECT_EQ(answer(build(source)), 3);
  EXPECT_EQ(answer(build(source, "-cl-denorms-are-zero")), 0);
  EXPECT_EQ(answer(linked({compiled(source)}, "-cl-denorms-are-zero")), 0);
  EXPECT_EQ(answer(linked({compiled(source, "-cl-denorms-are-zero"), compiled("void other(void) {}")})), 3);
  EXPECT_EQ(answer(linked({linked({compiled(source)}, "-create-library")}, "-cl-denorms-are-zero")), 3);
}

TEST_F(Options, BadOnesAreNamed) {
  const std::string source = answering("1");
  EXPECT_TRUE(contains(failure(source, "-cl-turbo", CL_INVALID_BUILD_OPTIONS), "-cl-turbo"));
  EXPECT_TRUE(contains(failure(source, "-cl-std=CL1.5", CL_INVALID_BUILD_OPTIONS), "CL1.5"));
  EXPECT_TRUE(contains(failure(source, "-I \"open", CL_INVALID_BUILD_OPTIONS), "quote"));
  EXPECT_TRUE(contains(failure(source, "-D", CL_INVALID_BUILD_OPTIONS), "needs a value"));
  EXPECT_TRUE(contains(failure(source, "-create-library", CL_INVALID_BUILD_OPTIONS), "linker"));
  EXPECT_EQ(clCompileProgram(from_source(source), 0, nullptr, "-x", 0, nullptr, nullptr, nullptr, nullptr),
            CL_INVALID_COMPILER_OPTIONS);
}

TEST_F(Options, WarningsCanBeSilencedOrMadeErrors) {
  const std::string source = "kernel void k(global int* p) { global float* q = p; *q = 0; }";
  EXPECT_TRUE(contains(log_of(build(source)), "warning: incompatible pointer types"));
  EXPECT_EQ(log_of(build(source, "-w")), "");
  EXPECT_TRUE(contains(failure(source, "-Werror"), "error: incompatible pointer types"));
}

TEST_F(Options, EachLanguageVersionIsOffered) {
  EXPECT_EQ(answer(build(answering("__OPENCL_C_VERSION__"))), 120);
  for (const auto& [name, version] :
       {std::pair{"1.0", 100}, {"1.1", 110}, {"1.2", 120}, {"2.0", 200}, {"3.0", 300}, {"3.1", 310}}) {
    const Program program = build(answering("__OPENCL_C_VERSION__ + __OPENCL_VERSION__"),
                                  std::string("-Werror -cl-std=CL") + name);
    EXPECT_EQ(answer(program), version + 310);
  }
}

TEST_F(Options, MacrosFollowTheDevice) {
  const char* const source = R"(
    #if !defined(cl_khr_fp64) || !defined(__ENDIAN_LITTLE__) || !defined(__IMAGE_SUPPORT__)
    #error an offer is missing
    #endif
    #if defined(cl_amd_media_ops) || defined(__SPIR__)
    #error too much is offered
    #endif
    #if defined(__opencl_c_generic_address_space) != (__OPENCL_C_VERSION__ >= 200)
    #error features belong to the later versions
    #endif)";
  EXPECT_EQ(log_of(build(source)), "");
  EXPECT_EQ(log_of(build(source, "-cl-std=CL3.0")), "");
}

}  // namespace
}  // namespace tandem::test
