// cl_khr_command_buffer_mutable_dispatch at revision 0.9.5.
#include "runtime/command_buffers.hpp"

namespace tandem::test {
namespace {

struct Change {
  cl_mutable_command_khr command = nullptr;
  cl_uint argument_count = 0;
  cl_uint pointer_count = 0;
  cl_uint exec_info_count = 0;
  cl_uint dimensions = 0;
  const cl_mutable_dispatch_arg_khr* arguments = nullptr;
  const void* pointers = nullptr;
  const void* exec_infos = nullptr;
  const size_t* offset = nullptr;
  const size_t* global = nullptr;
  const size_t* local = nullptr;
};

class MutableCommandTest : public OpenClTest {
 protected:
  MutableCommandTest() {
    set_arguments(kernel, x, 1);
    check(commands.launch(kernel, 2, &command));
    check(commands.finalize());
  }

  cl_int update(const std::vector<Change>& changes) {
    const std::vector<cl_uint> types(changes.size());
    std::vector<const void*> pointers;
    pointers.reserve(changes.size());
    for (const Change& change : changes) pointers.push_back(&change);
    return extension_function<cl_int(CommandBuffer::Handle, cl_uint, const cl_uint*, const void**)>(
        "clUpdateMutableCommandsKHR")(commands.handle(), changes.size(), types.data(), pointers.data());
  }

  static constexpr cl_properties is_mutable[] = {
      CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR | CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR, 0};
  static constexpr int ten = 10;
  static constexpr size_t three = 3;
  static constexpr cl_mutable_dispatch_arg_khr add_ten{1, sizeof ten, &ten};

  Kernel kernel = build_kernel("kernel void add(global int* x, int n) { x[get_global_id(0)] += n; }");
  Buffer x = upload<int>({0, 0, 0});
  CommandBuffer commands{queue, is_mutable};
  cl_mutable_command_khr command = nullptr;
};

TEST_F(MutableCommandTest, AChangeLeavesEarlierReplaysAndTheKernelAlone) {
  const Event gate = create(clCreateUserEvent, context);
  check(commands.replay(nullptr, gate));
  check(update({{.command = command, .argument_count = 1, .arguments = &add_ten, .global = &three}}));
  check(commands.replay());
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  enqueue(kernel, {{1}});
  EXPECT_EQ(download<int>(x), (std::vector{12, 11, 10}));
}

TEST_F(MutableCommandTest, ARefusedUpdateChangesNothing) {
  const Change good{.command = command, .argument_count = 1, .arguments = &add_ten};
  const cl_mutable_dispatch_arg_khr beyond{2, sizeof ten, &ten};
  EXPECT_EQ(update({good, {.command = command, .argument_count = 1, .arguments = &beyond}}),
            CL_INVALID_ARG_INDEX);
  EXPECT_EQ(update({good, {.command = command, .dimensions = 2}}), CL_INVALID_OPERATION);
  EXPECT_EQ(update({good, {}}), CL_INVALID_MUTABLE_COMMAND_KHR);
  check(commands.replay());
  EXPECT_EQ(download<int>(x), (std::vector{1, 1, 0}));
}

}  // namespace
}  // namespace tandem::test
