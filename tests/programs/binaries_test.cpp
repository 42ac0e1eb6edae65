#include "programs/program_test.hpp"
#include "support/scratch_folder.hpp"

namespace tandem::test {
namespace {

using Binaries = ProgramTest;

TEST_F(Binaries, AnExecutableComesBack) {
  const std::string binary = binary_of(build(answering("N"), "-DN=8"));
  const Program program = from_binary(binary);
  EXPECT_EQ(status_of(program), CL_BUILD_NONE);
  EXPECT_EQ(type_of(program), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  check(build_code(program));
  EXPECT_EQ(answer(program), 8);
  EXPECT_EQ(binary_of(program), binary);
}

TEST_F(Binaries, ObjectsAndLibrariesComeBack) {
  const Program object = from_binary(binary_of(compiled("int value(void);" + answering("value()"))));
  const Program library =
      from_binary(binary_of(linked({compiled("int value(void) { return 9; }")}, "-create-library")));
  EXPECT_EQ(type_of(object), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  EXPECT_EQ(type_of(library), CL_PROGRAM_BINARY_TYPE_LIBRARY);
  EXPECT_EQ(build_code(object), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(answer(linked({object, library})), 9);
}

TEST_F(Binaries, AWholeObjectCanBeBuilt) {
  const Program program = from_binary(binary_of(compiled(answering("10"))));
  check(build_code(program));
  EXPECT_EQ(answer(program), 10);
}

TEST_F(Binaries, EachDeviceGetsAStatus) {
  const std::string good = binary_of(build(answering("1")));
  const auto* bytes = reinterpret_cast<const unsigned char*>(good.data());
  const unsigned char* binaries[] = {bytes, bytes};
  const size_t lengths[] = {good.size(), good.size() - 1};
  cl_int statuses[] = {1, 1};
  EXPECT_EQ(
      creation_error(clCreateProgramWithBinary, context, 2, devices.data(), lengths, binaries, statuses),
      CL_INVALID_BINARY);
  EXPECT_EQ(statuses[0], CL_SUCCESS);
  EXPECT_EQ(statuses[1], CL_INVALID_BINARY);
}

// Made once from samples/sample.cl, and never again: users keep such files.
TEST_F(Binaries, EveryVersionStillRuns) {
  for (const char* sample : {SAMPLES "/version_1.bin", SAMPLES "/version_2.bin"}) {
    const Program program = from_binary(binary_of(from_binary(read_file(sample))));
    check(build_code(program));
    EXPECT_EQ(answer(program), 115);
    EXPECT_EQ(answer(program), 116);
  }
}

// Likewise, from samples/habits.cl.
TEST_F(Binaries, AnOldOneLosesItsCompilersFaults) {
  if (sizeof(void*) != 8) GTEST_SKIP() << "the sample has 64-bit addresses";
  constexpr unsigned items = 64;
  const Program program = from_binary(read_file(SAMPLES "/habits_version_1.bin"));
  check(build_code(program));
  const auto expect = [&](const char* name, auto value_of) {
    const Kernel kernel = make_kernel(program, name);
    const Buffer out = upload(std::vector<unsigned>(items, ~0U));
    set_arguments(kernel, out);
    enqueue(kernel, {{items}, {32}});
    const std::vector<unsigned> values = download<unsigned>(out);
    for (unsigned id = 0; id < items; ++id) ASSERT_EQ(values[id], value_of(id)) << name << " at " << id;
  };
  expect("overflow", [](unsigned id) { return (id * 1103515245 + 12345) & 0x7fffffff; });
  expect("component", [](unsigned id) { return id; });
  expect("count_keys", [](unsigned) { return 4U; });
}

}  // namespace
}  // namespace tandem::test
