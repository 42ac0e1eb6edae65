// The CPU drivers' choices, which no result shows.
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "devices/common/variant.hpp"
#include "devices/cpu/history.hpp"
#include "devices/cpu/machine.hpp"
#include "devices/cpu/tiling.hpp"

namespace tandem::cpu {
namespace {

TEST(GroupSize, IsWideAndInWholeVectors) {
  EXPECT_EQ(choose_group_size({1 << 20, 1, 1}, 4096, 2, true), (Size3{256, 1, 1}));
  EXPECT_EQ(choose_group_size({1920, 1080, 1}, 4096, 2, true), (Size3{240, 1, 1}));
  EXPECT_EQ(choose_group_size({32, 1024, 1}, 4096, 2, true), (Size3{32, 8, 1}));
  EXPECT_EQ(choose_group_size({1 << 20, 1, 1}, 40, 2, true), (Size3{32, 1, 1}));
}

TEST(GroupSize, LeavesARemainderOnlyWhereThatIsAllowed) {
  EXPECT_EQ(choose_group_size({100'003, 1, 1}, 4096, 2, true), (Size3{1, 1, 1}));
  EXPECT_EQ(choose_group_size({100'003, 1, 1}, 4096, 2, false), (Size3{256, 1, 1}));
}

TEST(GroupSize, SpreadsAFewItemsOverTheThreads) {
  EXPECT_EQ(choose_group_size({8, 1, 1}, 4096, 8, true), (Size3{1, 1, 1}));
}

TEST(GroupSize, HoldsWholeSubGroupsOfARequiredSize) {
  EXPECT_EQ(choose_group_size({1920, 1080, 1}, 4096, 2, true, 64), (Size3{192, 1, 1}));
  EXPECT_EQ(choose_group_size({64, 1, 1}, 4096, 8, true, 32), (Size3{32, 1, 1}));
}

TEST(Boxes, AreMultiplesOfTheStepUnlessThreadsWouldIdle) {
  EXPECT_EQ(tile_into_boxes({10'000, 1, 1}, {64, 1, 1}, 512, 4).tile, (Size3{64, 1, 1}));
  const Tiling plane = tile_into_boxes({1000, 1000, 1}, {48, 4, 1}, 512, 4);
  EXPECT_EQ(plane.tile, (Size3{528, 4, 1}));
  EXPECT_EQ(plane.position_of(251), (Size3{1, 1, 0}));
  EXPECT_EQ(tile_into_boxes({4, 1, 1}, {64, 1, 1}, 512, 4).units(), 4U);
}

TEST(Cost, IsTrustedForNewArgumentsOnlyOnceTheyHaveProvedHarmless) {
  CostModel model;
  EXPECT_FALSE(model.predict(100, 1));
  model.record(100, 1, 800);
  EXPECT_EQ(model.predict(200, 1), 1600U);
  EXPECT_FALSE(model.predict(100, 2));
  for (const uint64_t values : {2, 3, 4}) model.record(100, values, 800);
  EXPECT_EQ(model.predict(100, 5), 800U);
  model.record(100, 5, 1'000'000);
  EXPECT_FALSE(model.predict(100, 6));
}

TEST(Strips, SettleOnTheFastestWidthDespiteAColdStart) {
  const Size3 global{1024, 1024, 1};
  for (size_t fastest = 0; fastest < StripTuner::widths.size(); ++fastest) {
    StripTuner tuner;
    for (int launch = 0; launch < 10; ++launch) {
      const size_t choice = tuner.choose(global);
      tuner.record(global, choice, launch == 0 ? 9000 : choice == fastest ? 1000 : 2000);
    }
    EXPECT_EQ(tuner.choose(global), fastest);
  }
}

TEST(Variants, ClaimOnlyWhatIsTrue) {
  const KernelInfo kernel{.arguments = {{ArgumentKind::global_pointer}, {ArgumentKind::global_pointer}}};
  std::byte memory[64];
  const auto variant = [&](size_t second_at, size_t second_size, size_t offset, size_t group) {
    Launch launch{.range = {.offset = {offset, 0, 0}, .global = {32, 1, 1}}};
    launch.arguments = {{{memory, 32}}, {{memory + second_at, second_size}}};
    return variant_of(kernel, argument_offsets(kernel.arguments), launch, {group, 1, 1});
  };
  EXPECT_EQ(variant(32, 32, 0, 16), (Variant{true, true, {16, 1, 1}}));
  EXPECT_EQ(variant(31, 32, 0, 5), (Variant{true, false}));
  EXPECT_EQ(variant(32, 32, compact_limit - 32, 0), (Variant{false, true}));
  EXPECT_EQ(variant(32, compact_limit, 0, 0), (Variant{false, true}));
  EXPECT_EQ(variant(32, 0, 0, 0), Variant{});
}

class ControlGroupTest : public testing::Test {
 protected:
  ~ControlGroupTest() override { std::filesystem::remove_all(root_); }

  void write(const std::string& name, const char* text) {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }
  ControlGroups groups() { return ControlGroups((root_ / "membership").c_str(), root_); }

 private:
  std::filesystem::path root_ = testing::TempDir() + "cgroup-" + std::to_string(getpid());
};

TEST_F(ControlGroupTest, TakesTheTightestAncestorInVersion2) {
  write("membership", "0::/a/b\n");
  write("a/b/cpu.max", "max 100000\n");
  EXPECT_FALSE(groups().cpus());
  write("a/cpu.max", "250000 100000\n");
  write("a/memory.max", "9000\n");
  write("a/b/memory.max", "4096\n");
  EXPECT_EQ(groups().cpus(), 3U);
  EXPECT_EQ(groups().memory_bytes(), 4096U);
}

TEST_F(ControlGroupTest, FindsAContainersLimitInVersion1) {
  write("membership", "5:cpuset:/other\n4:cpu,cpuacct:/docker/123\n0::/\n");
  write("cpu/cpu.cfs_quota_us", "50000\n");
  write("cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(groups().cpus(), 1U);
}

}  // namespace
}  // namespace tandem::cpu
