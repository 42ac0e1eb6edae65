#include "binary/variants.hpp"

#include <gtest/gtest.h>

namespace tandem::cpu {
namespace {

Specialisation made(const Variant& offered, const Variant& assumes) {
  return {offered, {.assumes = assumes}};
}

TEST(Variants, CodeNeverRunsALaunchThatBreaksItsAssumptions) {
  const Variant all{true, true, {8, 2, 1}, {{16, 5}}};
  const Specialisation code = made(all, all);
  EXPECT_TRUE(code.serves(all));
  EXPECT_FALSE(code.serves({false, true, {8, 2, 1}, {{16, 5}}}));
  EXPECT_FALSE(code.serves({true, false, {8, 2, 1}, {{16, 5}}}));
  EXPECT_FALSE(code.serves({true, true, {8, 1, 2}, {{16, 5}}}));
  EXPECT_FALSE(code.serves({true, true, {}, {{16, 5}}}));
  EXPECT_FALSE(code.serves({true, true, {8, 2, 1}, {{16, 6}}}));
}

TEST(Variants, ANewKindOfFactIsWorthNewCode) {
  const Specialisation general = made({}, {});
  EXPECT_FALSE(general.serves({.compact = true}));
  EXPECT_FALSE(general.serves({.group_size = {4, 1, 1}}));
  EXPECT_FALSE(general.serves({.known_words = {{0, 1}}}));
}

TEST(Variants, AFactThatTheCompilerDeclinedIsNot) {
  const Specialisation code = made({true, true, {8, 1, 1}, {}}, {.compact = true});
  EXPECT_TRUE(code.serves({true, false, {64, 1, 1}, {}}));

  Specialisation any_group = made({}, {});
  any_group.code.ignores_groups = true;
  EXPECT_TRUE(any_group.serves({.group_size = {4, 1, 1}}));
}

}  // namespace
}  // namespace tandem::cpu
