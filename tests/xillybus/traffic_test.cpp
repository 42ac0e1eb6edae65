// What crosses the link, and how full it keeps it. The devices are two boards and the CPU.
#include "xillybus/fixture.hpp"

namespace tandem::test {
namespace {

class Traffic : public BoardTest {};

// At most one word moves each way in a cycle.
void expect_link_full(cl_event event, size_t words) {
  EXPECT_GE(cycles_of(event), words);
  EXPECT_LE(cycles_of(event) * 9, words * 10);
}

TEST_F(Traffic, WritesAndReadsFillTheLink) {
  for (const size_t words : {size_t{1024}, chip_words}) {
    const Buffer buffer = make_buffer(4 * words);
    Words back(words);
    expect_link_full(write(buffer, random_values(words, 1)), words);
    expect_link_full(read(buffer, back), words);
    EXPECT_EQ(back, random_values(words, 1));
    check(clFinish(queue));
  }
}

TEST_F(Traffic, SixtyFourMebibytesStreamBothWaysAtOnce) {
  const size_t words = size_t{16} << 20;
  Words values(words);
  for (size_t i = 0; i < words; ++i) values[i] = i * 2654435761U;
  const Buffer in = upload(values);
  const Buffer out = make_buffer(4 * words);
  const Kernel kernel = builtin("double_u32");
  set_arguments(kernel, in, out);
  expect_link_full(enqueue(kernel, {{words}}), words);
  EXPECT_TRUE(download<cl_uint>(out) == doubled(values));
}

TEST_F(Traffic, ChainedKernelsKeepTheirDataOnChip) {
  const size_t words = 4096;
  const Buffer first = upload(random_values(words, 1));
  Words host(words, 0);
  const Buffer second = make_buffer(4 * words, CL_MEM_USE_HOST_PTR, host.data());
  const Buffer third = make_buffer(4 * words);
  const Kernel kernel = builtin("double_u32");
  run(kernel, {{words}}, first, second);
  run(kernel, {{words}}, second, third);
  EXPECT_EQ(download<cl_uint>(third), doubled(doubled(random_values(words, 1))));
  EXPECT_EQ(host, Words(words, 0)) << "the middle buffer came back to the host";
}

TEST_F(Traffic, ANewBufferHoldsZerosWhereAReleasedOneLay) {
  const size_t words = 1024;
  const Kernel kernel = builtin("double_u32");
  {
    const Buffer old = make_buffer(chip_bytes);
    write(old, Words(chip_words, 7));
  }
  const Buffer unwritten = make_buffer(4 * words);
  const Buffer half_written = make_buffer(4 * words);
  run(kernel, {{words / 2}}, unwritten, half_written);
  EXPECT_EQ(download<cl_uint>(half_written), Words(words));
  EXPECT_EQ(download<cl_uint>(unwritten), Words(words));
  EXPECT_EQ(download<cl_uint>(make_buffer(4 * words)), Words(words));
}

TEST_F(Traffic, DataFollowsTheKernelsAcrossTwoBoardsAndTheCpu) {
  ASSERT_EQ(devices.size(), 3);
  const size_t words = 3000;
  Words expected = random_values(words, 1);
  const Buffer buffer = upload(expected);
  for (const size_t turn : {0, 1, 2, 1, 0, 2, 0}) {
    const Queue own = make_queue(0, devices[turn]);
    const Kernel kernel = builtin("double_u32", devices[turn]);
    set_arguments(kernel, buffer, buffer);
    check(clWaitForEvents(1, enqueue(kernel, {{words}}, {}, own).address()));
    expected = doubled(expected);
  }
  EXPECT_EQ(download<cl_uint>(buffer, make_queue(0, devices[1])), expected);
}

}  // namespace
}  // namespace tandem::test
