#include "runtime/helpers.hpp"

namespace tandem::test {
namespace {

using SvmTest = OpenClTest;

TEST_F(SvmTest, CommandsAndKernelsWorkOnAnAllocation) {
  auto* words = static_cast<int*>(clSVMAlloc(context, CL_MEM_READ_WRITE, 16, 4096));
  ASSERT_NE(words, nullptr);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(words) % 4096, 0U);
  const int seven = 7;
  check(clEnqueueSVMMemFill(queue, words, &seven, sizeof seven, 16, 0, nullptr, nullptr));
  const Kernel kernel = build_kernel(increment_source);
  check(clSetKernelArgSVMPointer(kernel, 0, words + 1));
  enqueue(kernel, {{2}});
  std::vector<int> result(4);
  check(clEnqueueSVMMemcpy(queue, CL_TRUE, result.data(), words, 16, 0, nullptr, nullptr));
  EXPECT_EQ(result, (std::vector{7, 8, 8, 7}));

  EXPECT_EQ(clEnqueueSVMMemFill(queue, words, &seven, sizeof seven, 20, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueSVMMemcpy(queue, CL_TRUE, words, words + 1, 8, 0, nullptr, nullptr),
            CL_MEM_COPY_OVERLAP);
  void* list[] = {words};
  check(clEnqueueSVMFree(queue, 1, list, nullptr, nullptr, 0, nullptr, nullptr));
  check(clFinish(queue));
}

TEST_F(SvmTest, KernelsFollowPointersInOrdinaryMemory) {
  struct Node {
    Node* next;
    int value;
  };
  Node last{nullptr, 5};
  Node first{&last, 3};
  const Kernel kernel = build_kernel(R"(
      typedef struct Node { global struct Node* next; int value; } Node;
      kernel void k(global Node* node) { for (; node; node = node->next) node->value *= 2; })",
                                     "-cl-std=CL3.0");
  check(clSetKernelArgSVMPointer(kernel, 0, &first));
  run(kernel, {{1}});
  EXPECT_EQ(first.value, 6);
  EXPECT_EQ(last.value, 10);
}

TEST_F(SvmTest, ALoadedPointerMayAliasAnArgument) {
  auto** cells = static_cast<int**>(clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof(int*), 0));
  auto* words = static_cast<int*>(clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 8, 0));
  cells[0] = words;
  const Kernel kernel = build_kernel(R"(
      typedef struct { global int* target; } Cell;
      kernel void k(global int* a, global Cell* cell) { a[0] = 1; *cell->target = 2; a[1] = a[0]; })",
                                     "-cl-std=CL3.0");
  check(clSetKernelArgSVMPointer(kernel, 0, words));
  check(clSetKernelArgSVMPointer(kernel, 1, static_cast<void*>(cells)));
  run(kernel, {{1}});
  EXPECT_EQ(words[1], 2);
  clSVMFree(context, words);
  clSVMFree(context, static_cast<void*>(cells));
}

TEST_F(SvmTest, RefusesBadAllocations) {
  EXPECT_EQ(clSVMAlloc(context, 0, 0, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(context, 0, 16, 3), nullptr);
  EXPECT_EQ(clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 16, 0), nullptr);
}

}  // namespace
}  // namespace tandem::test
