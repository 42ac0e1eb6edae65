#include <numeric>

#include "builtins/builtin_test.hpp"

namespace tandem::test {
namespace {

using Atomics = BuiltinTest;

TEST_F(Atomics, OldStyleFunctionsReturnTheOldValue) {
  expect_true(
      "local int x; local uint u; local long l; local float f; x = u = l = f = zero + 5;",
      {"atomic_add(&x, 3) == 5 && atomic_sub(&x, 2) == 8 && atomic_inc(&x) == 6 && atomic_dec(&x) == 7",
       "atomic_and(&x, 3) == 6 && atomic_or(&x, 6) == 2 && atomic_xor(&x, 3) == 6 && x == 5",
       "atomic_min(&x, -1) == 5 && atomic_max(&x, 2) == -1 && x == 2",
       "atomic_min(&u, ~0u) == 5 && atomic_max(&u, ~0u) == 5 && u == ~0u",
       "atomic_cmpxchg(&x, 1, 9) == 2 && atomic_cmpxchg(&x, 2, 9) == 2 && atomic_xchg(&x, 0) == 9",
       "atomic_xchg(&f, 0.5f) == 5 && f == 0.5f",
       "atom_add(&l, 1L << 40) == 5 && atom_inc(&l) == (1L << 40) + 5 && atom_min(&l, -1L) > 0 && l == -1"});
}

TEST_F(Atomics, C11FunctionsTakeEveryOrder) {
  expect_true(R"(
      local atomic_int x; local atomic_double d; local atomic_flag flag;
      atomic_init(&x, 5); atomic_store(&d, 0.5); atomic_flag_clear(&flag);
      int expected = 0; double real = 0.5;
      memory_order unknown = (memory_order)(memory_order_acq_rel + zero);
      atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, unknown, memory_scope_work_group);)",
              {"atomic_fetch_add(&x, 3) == 5 && atomic_fetch_sub_explicit(&x, 1, memory_order_relaxed) == 8",
               "atomic_fetch_min_explicit(&x, -2, unknown, memory_scope_work_group) == 7",
               "atomic_load_explicit(&x, memory_order_acquire) == -2",
               "!atomic_compare_exchange_strong(&x, &expected, 1) && expected == -2",
               "atomic_compare_exchange_strong_explicit(&x, &expected, 1, unknown, memory_order_relaxed)",
               "(atomic_store_explicit(&x, 4, memory_order_release), atomic_exchange(&x, 0) == 4)",
               "atomic_compare_exchange_strong(&d, &real, 1.5) && atomic_exchange(&d, 2.0) == 1.5",
               "!atomic_flag_test_and_set(&flag) && atomic_flag_test_and_set_explicit(&flag, unknown)"});
}

TEST_F(Atomics, FloatingTypesHaveArithmetic) {
  for (const std::string type : {"half", "float", "double"}) {
    SCOPED_TRACE(type);
    expect_true(
        "typedef " + type + " T; local atomic_" + type + " x; atomic_store(&x, (T)(zero + 1.5f));",
        {"atomic_fetch_add(&x, (T)2) == 1.5f && atomic_fetch_sub(&x, (T)0.25f) == 3.5f",
         "atomic_fetch_min(&x, (T)-1) == 3.25f && atomic_fetch_min(&x, (T)-2) == -1",
         "atomic_fetch_max_explicit(&x, (T)NAN, memory_order_relaxed) == -2",
         "atomic_exchange(&x, (T)NAN) == -2 && isnan(atomic_fetch_max(&x, (T)7)) && atomic_load(&x) == 7"});
  }
}

// Each addition of 1 to the second sum is rounded away, in whichever order they come.
TEST_F(Atomics, FloatingAdditionsHappenOneByOne) {
  constexpr size_t items = 1 << 15;
  const Kernel kernel = build_kernel(R"(
      kernel void add(global float* tickets, global atomic_float* x, global atomic_double* d) {
        int i = get_global_id(0);
        tickets[i] = atomic_fetch_add_explicit(x, 1.0f, memory_order_relaxed);
        atomic_fetch_add_explicit(x + 1, 1.0f, memory_order_relaxed);
        if (i % 3 == 1) atomic_fetch_max_explicit(x + 2, -(float)i, memory_order_relaxed);
        if (i % 2 == 1) atomic_fetch_sub_explicit(d, 0.5, memory_order_relaxed);
        atomic_fetch_add(d + 1 + i % 2, (double)i);
      })",
                                     "-cl-std=CL3.0");
  const Buffer tickets = make_buffer(items * sizeof(float));
  const Buffer floats = upload(std::vector<float>{0, 0x1p24f, NAN});
  const Buffer doubles = upload(std::vector<double>(3));
  run(kernel, {{items}}, tickets, floats, doubles);

  std::vector<float> taken = download<float>(tickets);
  std::sort(taken.begin(), taken.end());
  std::vector<float> all(items);
  std::iota(all.begin(), all.end(), 0);
  EXPECT_TRUE(taken == all);
  EXPECT_EQ(download<float>(floats), (std::vector<float>{items, 0x1p24f, -1}));
  constexpr double pairs = items / 2.0;
  EXPECT_EQ(download<double>(doubles), (std::vector<double>{-pairs / 2, pairs * (pairs - 1), pairs * pairs}));
}

TEST_F(Atomics, WorkItemsGetDistinctTickets) {
  constexpr size_t items = 1 << 15;
  const Kernel kernel = build_kernel(R"(
      kernel void take(global uint* tickets, global uint* next, global atomic_ulong* sum) {
        tickets[get_global_id(0)] = atomic_inc(next);
        ulong seen = atomic_load(sum);
        while (!atomic_compare_exchange_weak(sum, &seen, seen + get_global_id(0))) {}
      })",
                                     "-cl-std=CL3.0");
  const Buffer tickets = make_buffer(items * sizeof(cl_uint));
  const Buffer sum = upload(std::vector<cl_ulong>{0});
  run(kernel, {{items}, {64}}, tickets, upload(std::vector<cl_uint>{0}), sum);

  std::vector<cl_uint> taken = download<cl_uint>(tickets);
  std::sort(taken.begin(), taken.end());
  std::vector<cl_uint> all(items);
  std::iota(all.begin(), all.end(), 0);
  EXPECT_TRUE(taken == all);
  EXPECT_EQ(download<cl_ulong>(sum)[0], items * (items - 1) / 2);
}

}  // namespace
}  // namespace tandem::test
