// The seam between drivers and back ends, as a driver sees it.
#include "core/back_ends.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/cpu/requests.hpp"
#include "compiler/requests.hpp"
#include "compiler/rtl/requests.hpp"
#include "core/compiler.hpp"
#include "core/fork.hpp"
#include "support/scratch_folder.hpp"

namespace tandem {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;

Module build(const std::string& source) {
  const Dialect dialect{.extensions = {"__opencl_c_int64", "__opencl_c_program_scope_global_variables"},
                        .max_variable_bytes = 1024};
  const BuildResult result = shared_compiler().compile({{"k.cl", source}, {}, "-cl-std=CL3.0", dialect});
  EXPECT_EQ(result.status, BuildStatus::success) << result.log;
  return result.module;
}

constexpr const char* difference = R"(kernel void k(global int* out, global const int* in) {
  size_t i = get_global_id(0); out[i] = in[i] - in[i - 2]; })";

struct OwnRequest {
  static constexpr const char* name = "test.own";
  using Reply = uint32_t;

  uint32_t level = 0;
  friend void fields(Archive& archive, OwnRequest& request) { archive(request.level); }
};

TEST(BackEnds, ThePreparedFormIsBitcodeOfAKnownVersion) {
  const Module program = build("global int total; kernel void k(global int* out) { *out = ++total; }");
  EXPECT_THAT(generate(program, prepared::KernelRequest{"k"}), StartsWith("BC\xC0\xDE"));
  EXPECT_THAT(generate(program, prepared::DataRequest{}), HasSubstr("tandem.variable.total"));
  const auto later = [&] { generate(program, prepared::KernelRequest{.kernel = "k", .form = 99}); };
  EXPECT_THAT(later, ThrowsMessage<std::runtime_error>(HasSubstr("takes version 99")));
}

TEST(BackEnds, ThePreparedFormLeavesNothingUndefinedToExploit) {
  const Module program = build(R"(kernel void k(global int4* out, int n) {
      int i = get_global_id(0); out[i / 4][i % 4] = max(i * n + 1, 0); })");
  const test::ScratchFolder scratch;
  scratch.write("k.bc", generate(program, prepared::KernelRequest{"k"}));
  const std::string command =
      "opt-22 -S -passes=verify '" + scratch / "k.bc" + "' -o '" + scratch / "k.ll" + "'";
  ASSERT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor)
  const std::string text = test::read_file(scratch / "k.ll");
  EXPECT_THAT(text, HasSubstr("define dso_local void @k(ptr addrspace(1)"));
  for (const char* claim : {" nsw ", " inbounds ", "noundef", "store <4 x i32>"})
    EXPECT_THAT(text, Not(HasSubstr(claim)));
}

TEST(BackEnds, WhatTheCompilerLacksIsRefusedByName) {
  const Module program = build(difference);
  EXPECT_THAT([&] { ask_compiler(program, OwnRequest{}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("test.own")));
  EXPECT_THAT([&] { ask_compiler(program, prepared::KernelRequest{"absent"}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("no kernel absent")));
}

TEST(BackEnds, TheCompilersOwnAreNamedWithTheirTypes) {
  const Module program = build(difference);
  const KernelInfo& kernel = program.kernels.front();
  const std::vector<cpu::Target> targets = generate({}, cpu::TargetsRequest{});
  const auto target = std::ranges::find(targets, "cortex-a53", &cpu::Target::cpu);
  ASSERT_NE(target, targets.end());
  EXPECT_THAT(generate(program, cpu::KernelRequest{kernel, *target}).object, StartsWith("\177ELF"));

  const LogicPipeline pipeline = generate(program, rtl::PipelineRequest{kernel, "differ"});
  EXPECT_THAT(generate(program, rtl::HashRequest{kernel}), StartsWith(pipeline.hash + " 2:"));
  EXPECT_THAT(pipeline.verilog, HasSubstr("module differ"));
  EXPECT_THAT(pipeline.ports.inputs, testing::Contains(testing::Field(&LogicStream::offset, -8)));
  EXPECT_GT(pipeline.longest_stage_ns, 0);
}

TEST(BackEnds, AReplyIsKeptForItsProgramAndRequest) {
  // The cache outlasts the test, so the program is one that it has not seen.
  Module program{.bitcode = std::to_string(getpid()) + " " + std::to_string(time(nullptr))};
  uint32_t made = 0;
  const auto make = [&] { return ++made; };
  EXPECT_EQ(cached(program, OwnRequest{1}, make), 1U);
  EXPECT_EQ(cached(program, OwnRequest{2}, make), 2U);
  EXPECT_EQ(cached(program, OwnRequest{1}, make), 1U);
  program.bitcode += " changed";
  EXPECT_EQ(cached(program, OwnRequest{1}, make), 3U);
}

TEST(BackEnds, OneMayRunAProgramDuringABuild) {
  const Module program = build(difference);
  const ForkDelay as_in_a_build;
  EXPECT_FALSE(ask_compiler(program, prepared::KernelRequest{"k"}).empty());
  const pid_t child = fork();
  if (child == 0) _exit(7);
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(WEXITSTATUS(status), 7);
}

}  // namespace
}  // namespace tandem
