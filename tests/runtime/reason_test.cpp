// POCL_DEBUG=err.
#include <unistd.h>

#include <algorithm>

#include "runtime/helpers.hpp"

namespace tandem::test {
namespace {

using ReasonTest = OpenClTest;
using testing::ExitedWithCode;

TEST_F(ReasonTest, IsGivenOnlyWhenAsked) {
  const auto misuse = [&] {
    creation_error(clCreateBuffer, context, 0, 0, nullptr);
    _exit(0);
  };
  for (const auto& [topics, output] :
       {std::pair{"cache", "^$"}, {"errors", "^tandem: clCreateBuffer: size is zero \\(-61\\)\n$"}}) {
    const Setting debug("POCL_DEBUG", topics);
    EXPECT_EXIT(misuse(), ExitedWithCode(0), output);
  }
}

void call_with_zeros(void* function) {
  using Word = uintptr_t;
  using Widest = void(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);
  reinterpret_cast<Widest*>(function)(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
}

TEST_F(ReasonTest, EveryEntryPointGivesOne) {
  constexpr size_t slots = 150;
  // Seven for Direct3D that only return null, the two that look up functions, and clUnloadCompiler.
  constexpr size_t without_a_code = 10;
  const auto misuse_all = [&] {
    const auto* table = *reinterpret_cast<void* const* const*>(platform);
    std::for_each_n(table, slots, call_with_zeros);
    _exit(0);
  };
  const Setting debug("POCL_DEBUG", "err");
  EXPECT_EXIT(
      misuse_all(), ExitedWithCode(0),
      "^(tandem: [A-Za-z0-9 ]+: [^\n]+ \\(-[0-9]+\\)\n){" + std::to_string(slots - without_a_code) + "}$");
}

TEST_F(ReasonTest, FailedBuildsAndCommandsGiveOne) {
  const auto fail_twice = [&] {
    EXPECT_ANY_THROW(build("kernel void k() { undeclared = 1; }"));
    const Event gate = create(clCreateUserEvent, context);
    fill(queue, make_buffer(4), 0, 0, 1, {gate});
    clSetUserEventStatus(gate, -1);
    _exit(0);
  };
  const Setting debug("POCL_DEBUG", "err");
  EXPECT_EXIT(fail_twice(), ExitedWithCode(0), "undeclared.*an event that it waits for failed \\(-14\\)");
}

}  // namespace
}  // namespace tandem::test
