#include "programs/program_test.hpp"
#include "support/scratch_folder.hpp"

namespace tandem::test {
namespace {

class Link : public ProgramTest {
 protected:
  std::string link_failure(const std::vector<cl_program>& inputs) {
    cl_int code = CL_SUCCESS;
    const Program program =
        clLinkProgram(context, 0, nullptr, "", inputs.size(), inputs.data(), nullptr, nullptr, &code);
    EXPECT_EQ(code, CL_LINK_PROGRAM_FAILURE);
    EXPECT_EQ(status_of(program), CL_BUILD_ERROR);
    return log_of(program);
  }

  cl_int link_refusal(cl_program input, const char* options) {
    return creation_error(clLinkProgram, context, 0, nullptr, options, 1, &input, nullptr, nullptr);
  }

  Program caller = compiled("int value(int);" + answering("value(2)"));
};

TEST_F(Link, ObjectsAndLibrariesMakeAnExecutable) {
  const Program outer = compiled(
      "int inner(void); static int own(void) { return 1; } int value(int x) { return x * inner() + own(); }");
  const Program inner = compiled("static int own(void) { return 20; } int inner(void) { return own(); }");
  const Program library = linked({outer, inner}, "-create-library -enable-link-options");
  const Program program = linked({caller, library}, "-cl-fast-relaxed-math");
  EXPECT_EQ(type_of(caller), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  EXPECT_EQ(type_of(library), CL_PROGRAM_BINARY_TYPE_LIBRARY);
  EXPECT_EQ(type_of(program), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  EXPECT_EQ(answer(program), 41);
  EXPECT_EQ(creation_error(clCreateKernel, caller, "answer"), CL_INVALID_PROGRAM_EXECUTABLE);
}

TEST_F(Link, AKernelCallsOneInAnotherObject) {
  const Program first =
      compiled("kernel void set(global int*); kernel void answer(global int* out) { set(out); ++*out; }");
  EXPECT_EQ(answer(linked({first, compiled("kernel void set(global int* out) { *out = 6; }")})), 7);
}

TEST_F(Link, AnInlineFunctionMayBeInEveryObject) {
  const std::string header = "inline int twice(int x) { return 2 * x; }\n";
  const Program first =
      compiled(header + "int value(int x);" + answering("twice(value(3))"), "-cl-opt-disable");
  EXPECT_EQ(answer(linked({first, compiled(header + "int value(int x) { return twice(x); }")})), 12);
}

TEST_F(Link, FailuresLeaveALog) {
  const Program definition = compiled("int value(int x) { return x; }");
  EXPECT_TRUE(contains(link_failure({caller}), "undefined function 'value'"));
  EXPECT_TRUE(contains(link_failure({caller, definition, definition}), "'value': symbol multiply defined"));
  EXPECT_TRUE(
      contains(link_failure({caller, compiled("float value(float x) { return x; }")}), "does not match"));
}

TEST_F(Link, BadRequestsAreRefused) {
  EXPECT_EQ(link_refusal(caller, "-bogus"), CL_INVALID_LINKER_OPTIONS);
  EXPECT_EQ(link_refusal(caller, "-enable-link-options"), CL_INVALID_LINKER_OPTIONS);
  EXPECT_EQ(link_refusal(from_source("int x(void);"), ""), CL_INVALID_OPERATION);
  EXPECT_EQ(link_refusal(build(answering("1")), ""), CL_INVALID_OPERATION);
}

TEST_F(Link, EmbeddedHeadersComeBeforeTheDisk) {
  const ScratchFolder scratch;
  scratch.write("lib/a.h", "#error the one on disk");
  scratch.write("c.h", "#define C 100");
  const Program a = from_source("#include \"b.h\"\n#define A 1");
  const Program b = from_source("#include <c.h>\n#define B 10");
  const Program second_a = from_source("#error the second of its name");
  const cl_program headers[] = {a, b, second_a};
  const char* names[] = {"lib/a.h", "lib/b.h", "lib/a.h"};
  const Program program = from_source("#include <lib/a.h>\n" + answering("A + B + C"));
  check(clCompileProgram(program, 0, nullptr, ("-I " + scratch.path()).c_str(), 3, headers, names, nullptr,
                         nullptr));
  EXPECT_EQ(answer(linked({program})), 111);
}

}  // namespace
}  // namespace tandem::test
