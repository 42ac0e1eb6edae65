// The CPU drivers' choices, which no result shows.
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <future>
#include <set>
#include <thread>

#include "devices/common/variant.hpp"
#include "devices/cpu/driver.hpp"
#include "devices/cpu/history.hpp"
#include "devices/cpu/machine.hpp"
#include "devices/cpu/tiling.hpp"

namespace tandem::cpu {
namespace {

struct UnattendedTask final : Task {
  Command call = HostCall{[] {}};
  std::promise<bool> outcome;

  Command& command() override { return call; }
  void begin() override {}
  void finish() override { outcome.set_value(true); }
  void fail(const Error&) override { outcome.set_value(false); }
  void fail(const std::exception_ptr&) override { outcome.set_value(false); }
  void publish(cl_event_info, cl_ulong) override {}
  bool blocks_caller() const override { return false; }
};

TEST(Pool, AWorkerThatCannotBePlacedStillWorks) {
  static UnattendedTask task;  // the worker may still be in it when the test ends
  std::future<bool> outcome = task.outcome.get_future();
  CpuDriver driver({}, [](unsigned) { throw std::bad_alloc(); });
  driver.start(task);
  ASSERT_EQ(outcome.wait_for(std::chrono::minutes(1)), std::future_status::ready);
  EXPECT_TRUE(outcome.get());
}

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
  EXPECT_EQ(tile_into_boxes({10'000, 1, 1}, {64, 1, 1}, 0, 512, 4).tile, (Size3{64, 1, 1}));
  EXPECT_EQ(tile_into_boxes({1000, 1000, 1}, {32, 4, 1}, 0, 512, 4).tile, (Size3{512, 4, 1}));
  EXPECT_EQ(tile_into_boxes({4, 1, 1}, {64, 1, 1}, 0, 512, 4).units(), 4U);
}

TEST(Boxes, GiveEachThreadWholeRowsOfMemory) {
  const Tiling along_x = tile_into_boxes({1024, 100, 1}, {32, 1, 1}, 0, 512, 2);
  EXPECT_EQ(along_x.run_from(50).start, (Size3{1, 0, 0}));
  EXPECT_EQ(along_x.run_from(100).start, (Size3{0, 50, 0}));
  const Step step{1, 32, 1};
  const Tiling along_y = tile_into_boxes({100, 1024, 1}, step, lane_dimension(step), 512, 2);
  EXPECT_EQ(along_y.run_from(100).start, (Size3{50, 0, 0}));
}

TEST(Boxes, CoverTheRangeOnce) {
  for (const Size3 global : {Size3{700, 37, 5}, {1, 9, 300}, {3000, 1, 3}, {130, 2, 1}}) {
    for (unsigned threads = 1; threads < 8; ++threads) {
      const Tiling tiling = tile_into_boxes(global, {8, 2, 1}, threads % 3, 64, threads);
      std::set<Size3> seen;
      for (uint64_t unit = 0; unit < tiling.units();) {
        auto [position, length] = tiling.run_from(unit);
        for (; length > 0; --length, ++unit, ++position[tiling.order[0]]) {
          ASSERT_TRUE(std::ranges::equal(position, tiling.count, std::less()));
          ASSERT_EQ(tiling.run_from(unit).start, position);
          seen.insert(position);
        }
      }
      EXPECT_EQ(seen.size(), tiling.units());
    }
  }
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

TEST(Variants, KeepTheFactsOfEachArgument) {
  std::byte memory[256];
  const auto facts = [&](std::vector<Argument> arguments) {
    const KernelInfo kernel{.arguments =
                                std::vector(arguments.size(), ArgumentInfo{ArgumentKind::global_pointer})};
    const Launch launch{.arguments = std::move(arguments)};
    Variant variant = variant_of(kernel, argument_offsets(kernel.arguments), launch, {});
    add_partial_facts(variant, launch);
    return variant;
  };
  const Argument buffer{{memory, 64}};
  const Argument inside{.memory = {memory + 80}, .allocation = {memory + 64, 64}};
  const Argument beside{.memory = {memory + 120}, .allocation = inside.allocation};
  const Argument unknown{{memory + 200}};
  EXPECT_EQ(facts({buffer, inside}), (Variant{true, true}));
  EXPECT_EQ(facts({inside, buffer, beside}), (Variant{true, false, {}, {distinct_argument(1)}}));
  EXPECT_EQ(
      facts({buffer, unknown, inside}),
      (Variant{false, false, {}, {small_ids, small_argument(0), small_argument(2), distinct_argument(2)}}));
}

TEST(Affinity, LeavesOutOneProcessorAtATime) {
  const auto count = [] {
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    return CPU_COUNT(&mask);
  };
  std::thread([&] {
    const int all = count();
    Affinity affinity;
    for (int round = 0; round < 3; ++round) {
      const int cpu = sched_getcpu();
      affinity.avoid(cpu);
      EXPECT_EQ(count(), std::max(all - 1, 1));
      EXPECT_EQ(sched_getcpu() == cpu, all == 1);
    }
    affinity.avoid(-1);
    EXPECT_EQ(count(), all);
  }).join();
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
