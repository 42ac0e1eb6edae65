// Collectives, asynchronous copies, linear ids and address space queries.

#include <numeric>

#include "builtins/builtin_test.hpp"

namespace tandem::test {
namespace {

using WorkGroup = BuiltinTest;

TEST_F(WorkGroup, CollectivesFollowOneAnotherInGroupsOfAnySize) {
  constexpr size_t items = 100;
  constexpr size_t group = 37;  // the last group is smaller
  const Kernel kernel = build_kernel(R"(
      kernel void collect(global long* out, global const int* in) {
        int x = in[get_global_id(0)];
        out += 8 * get_global_id(0);
        out[0] = work_group_scan_inclusive_add(x);
        out[1] = work_group_scan_exclusive_min((long)x);
        out[2] = work_group_scan_inclusive_max((float)x);
        out[3] = work_group_reduce_add((double)x);
        out[4] = work_group_reduce_max((uint)x);
        out[5] = work_group_broadcast(x, 20);
        out[6] = work_group_any(x == 2);
        out[7] = work_group_all(x != 2);
      })",
                                     "-cl-std=CL3.0");
  std::vector<cl_int> in(items);
  for (size_t i = 0; i < items; ++i) in[i] = static_cast<int>(i * 41 % 101) - 50;

  std::vector<cl_long> expected;
  for (size_t i = 0; i < items; ++i) {
    const auto first = in.begin() + i / group * group;
    const auto last = std::min(first + group, in.end());
    const auto own = in.begin() + i;
    const bool has_two = std::find(first, last, 2) != last;
    expected.insert(
        expected.end(),
        {std::accumulate(first, own + 1, 0), own == first ? CL_LONG_MAX : *std::min_element(first, own),
         *std::max_element(first, own + 1), std::accumulate(first, last, 0),
         static_cast<cl_uint>(*std::max_element(first, last, [](cl_uint a, cl_uint b) { return a < b; })),
         first[20], has_two, !has_two});
  }
  const Buffer out = make_buffer(expected.size() * sizeof(cl_long));
  run(kernel, {{items}, {group}}, out, upload(in));
  EXPECT_EQ(download<cl_long>(out), expected);
}

TEST_F(WorkGroup, AReductionCountsEachItemOnce) {
  const Kernel kernel = build_kernel(R"(
      kernel void sum(global uint* out) {
        uint id = get_local_id(0);
        out[id] = work_group_reduce_add(id * id * id + 1);
      })",
                                     "-cl-std=CL3.0");
  for (const size_t group : {1, 15, 16, 17, 63, 64, 65, 127, 128, 211, 256}) {
    const size_t triangle = group * (group - 1) / 2;
    const Buffer out = make_buffer(group * sizeof(cl_uint));
    run(kernel, {{group}, {group}}, out);
    EXPECT_EQ(download<cl_uint>(out), std::vector<cl_uint>(group, triangle * triangle + group)) << group;
  }
}

TEST_F(WorkGroup, LinearIdsIgnoreTheOffset) {
  const Kernel kernel = build_kernel(R"(
      kernel void number(global int* out) {
        int id = get_local_linear_id();
        out[get_global_linear_id()] = 100 * work_group_broadcast(id, 1, 0, 1) + id;
      })",
                                     "-cl-std=CL3.0");
  const Buffer out = make_buffer(16 * sizeof(cl_int));
  run(kernel, {{4, 2, 2}, {2, 2, 2}, {5, 6, 7}}, out);
  EXPECT_EQ(download<cl_int>(out), (std::vector<cl_int>{500, 501, 500, 501, 502, 503, 502, 503, 504, 505, 504,
                                                        505, 506, 507, 506, 507}));
}

TEST_F(WorkGroup, AsynchronousCopiesGatherAndScatter) {
  const Kernel kernel = build_kernel(R"(
      kernel void reverse(global int3* out, global const int3* in) {
        local int3 tile[8], reversed[8];
        size_t group = get_group_id(0), i = get_local_id(0);
        prefetch(in, 16);
        event_t event = async_work_group_copy(tile, in + 8 * group, 8, 0);
        wait_group_events(1, &event);
        reversed[i] = tile[7 - i];
        barrier(CLK_LOCAL_MEM_FENCE);
        event = async_work_group_strided_copy(out + group, reversed, 8, 2, 0);
        wait_group_events(1, &event);
        event = async_work_group_strided_copy(tile, out + group, 4, 4, 0);
        event = async_work_group_copy(tile + 4, in, 4, event);
        wait_group_events(1, &event);
        out[2 * i + group].y = tile[i].x;
      })");
  std::vector<cl_int> in(64);
  std::iota(in.begin(), in.end(), 0);
  const Buffer out = make_buffer(in.size() * sizeof(cl_int));
  run(kernel, {{16}, {8}}, out, upload(in));

  const std::vector<cl_int> result = download<cl_int>(out);
  for (int group = 0; group < 2; ++group) {
    for (int i = 0; i < 8; ++i) {
      const cl_int* element = &result[4 * (2 * i + group)];
      EXPECT_EQ(element[2], 4 * (8 * group + 7 - i) + 2);
      EXPECT_EQ(element[1], i < 4 ? 4 * (8 * group + 7 - 2 * i) : 4 * (i - 4));
    }
  }
}

TEST_F(WorkGroup, GenericPointersKnowTheirAddressSpace) {
  expect_true(
      "local int shared; int own; int* all[] = {out, &shared, &own}; global int* first = out;",
      {"to_global(all[zero]) == first && !to_local(all[zero]) && !to_private(all[zero])",
       "!to_global(all[zero + 1]) && to_local(all[zero + 1]) == &shared && !to_private(all[zero + 1])",
       "!to_global(all[zero + 2]) && !to_local(all[zero + 2]) && to_private(all[zero + 2]) == &own",
       "get_fence(all[zero]) == CLK_GLOBAL_MEM_FENCE && get_fence(all[zero + 1]) == CLK_LOCAL_MEM_FENCE"});
}

}  // namespace
}  // namespace tandem::test
