#include <algorithm>

#include "runtime/helpers.hpp"

namespace tandem::test {
namespace {

class PipeTest : public OpenClTest {
 protected:
  Buffer make_pipe(cl_uint packets) {
    return create(clCreatePipe, context, 0, sizeof(int), packets, nullptr);
  }
  Kernel kernel(const char* name) { return make_kernel(program, name); }

  Program program = build(R"(
    kernel void put(write_only pipe int p, global int* refused) {
      int id = get_global_id(0);
      if (write_pipe(p, &id) != 0) atomic_inc(refused);
    }
    kernel void take(read_only pipe int p, global int* x) {
      if (read_pipe(p, x + get_global_id(0)) != 0) x[get_global_id(0)] = -1;
    }
    kernel void put_together(write_only pipe int p) {
      int id = get_global_id(0);
      reserve_id_t room = work_group_reserve_write_pipe(p, get_local_size(0));
      if (!is_valid_reserve_id(room)) return;
      write_pipe(p, room, get_local_id(0), &id);
      work_group_commit_write_pipe(p, room);
    }
    kernel void take_together(read_only pipe int p, global int* x) {
      reserve_id_t room = sub_group_reserve_read_pipe(p, get_sub_group_size());
      read_pipe(p, room, get_sub_group_local_id(), x + get_global_id(0));
      sub_group_commit_read_pipe(p, room);
    }
    kernel void measure(read_only pipe int p, global int* x) {
      x[0] = get_pipe_num_packets(p);
      x[1] = get_pipe_max_packets(p);
    })",
                          "-cl-std=CL2.0");
};

TEST_F(PipeTest, EveryPacketArrivesOnceAroundTheRing) {
  constexpr size_t count = 50'000;
  const Buffer pipe = make_pipe(count);
  const Buffer x = make_buffer(count * sizeof(int));
  for (int round = 0; round < 3; ++round) {
    run(kernel("put"), {{count}}, pipe, x);
    run(kernel("take"), {{count}}, pipe, x);
    std::vector<int> taken = download<int>(x);
    std::ranges::sort(taken);
    EXPECT_TRUE(taken == ascending(count));
  }
}

TEST_F(PipeTest, AFullOrEmptyPipeRefuses) {
  const Buffer pipe = make_pipe(3);
  const Buffer refused = upload<int>({0, 0});
  run(kernel("put"), {{5}}, pipe, refused);
  EXPECT_EQ(download<int>(refused)[0], 2);
  run(kernel("measure"), {{1}}, pipe, refused);
  EXPECT_EQ(download<int>(refused), (std::vector{3, 3}));
  const Buffer x = make_buffer(7 * sizeof(int));
  run(kernel("take"), {{7}}, pipe, x);
  EXPECT_EQ(std::ranges::count(download<int>(x), -1), 4);
}

TEST_F(PipeTest, AReservationKeepsItsPacketsInOrder) {
  const Buffer pipe = make_pipe(1024);
  const Buffer x = make_buffer(1024 * sizeof(int));
  run(kernel("put_together"), {{2048}, {64}}, pipe);
  run(kernel("take_together"), {{1024}, {32}}, pipe, x);
  const std::vector<int> taken = download<int>(x);
  for (size_t i = 0; i < taken.size(); ++i) ASSERT_EQ(taken[i], taken[i / 16 * 16] + i % 16);
}

TEST_F(PipeTest, MisuseHasItsCode) {
  EXPECT_EQ(creation_error(clCreatePipe, context, 0, 0, 4, nullptr), CL_INVALID_PIPE_SIZE);
  EXPECT_EQ(creation_error(clCreatePipe, context, 0, 4, 0, nullptr), CL_INVALID_PIPE_SIZE);
  EXPECT_EQ(creation_error(clCreatePipe, context, CL_MEM_READ_ONLY, 4, 4, nullptr), CL_INVALID_VALUE);
  Buffer pipe = make_pipe(3);
  Buffer buffer = make_buffer(4);
  EXPECT_EQ(info<cl_uint>(clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS), 3U);
  EXPECT_EQ(clGetPipeInfo(buffer, CL_PIPE_MAX_PACKETS, 0, nullptr, nullptr), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetKernelArg(kernel("put"), 0, sizeof buffer, &buffer), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetKernelArg(kernel("put"), 1, sizeof pipe, &pipe), CL_INVALID_MEM_OBJECT);
  int word = 0;
  EXPECT_EQ(clEnqueueReadBuffer(queue, pipe, CL_TRUE, 0, 4, &word, 0, nullptr, nullptr),
            CL_INVALID_MEM_OBJECT);
}

}  // namespace
}  // namespace tandem::test
