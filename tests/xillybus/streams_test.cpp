// The kernels of streams.cl in generated logic, against the CPU, with each buffer on the chip and off it.
#include <fstream>
#include <iterator>

#include "xillybus/fixture.hpp"

namespace tandem::test {
namespace {

struct Shape {
  const char* kernel;
  std::vector<size_t> item_bytes;  // of each buffer
  bool takes_count = false;
  size_t link_bytes = 0;  // per item, in the busier direction
};

std::vector<Shape> shapes() {
  return {
      {"invert", {1, 1}, false, 1}, {"grey", {3, 1}, false, 3},    {"window", {2, 4}, true, 4},
      {"rows", {1, 1, 1}, true, 2}, {"from_end", {1, 1}, true, 1}, {"sort_out", {4, 8, 1}, false, 9},
      {"wide", {64, 1}, false, 65}, {"number", {2, 4}, false, 2},  {"total", {4, 8}, false, 4},
  };
}

class Streams : public BoardTest {
 protected:
  Streams() {
    std::ifstream file(TANDEM_STREAMS_SOURCE);
    program = build({std::istreambuf_iterator<char>(file), {}});
  }

  // Each argument is a part of a buffer, whose other bytes must not change. Bit n of `large` keeps buffer n
  // off the chip. Returns the buffers' contents.
  std::vector<Bytes> outcome(const Shape& shape, cl_device_id on, size_t offset, size_t items,
                             unsigned large) {
    const cl_int count = offset + items;
    const Kernel kernel = make_kernel(program, shape.kernel);
    const Queue own = make_queue(0, on);
    std::vector<Buffer> wholes;
    std::vector<Buffer> parts;
    std::vector<Bytes> contents;
    for (unsigned i = 0; i < shape.item_bytes.size(); ++i) {
      const size_t bytes = count * shape.item_bytes[i];
      contents.push_back(random_values<uint8_t>(bytes + 256, i));
      wholes.push_back(make_buffer(bytes + 256 + (large >> i & 1) * chip_bytes));
      check(clEnqueueWriteBuffer(own, wholes[i], CL_TRUE, 0, bytes + 256, contents[i].data(), 0, nullptr,
                                 nullptr));
      parts.push_back(part_of(wholes[i], 128, bytes));
      check(clSetKernelArg(kernel, i, sizeof(cl_mem), parts[i].address()));
    }
    if (shape.takes_count) check(clSetKernelArg(kernel, parts.size(), sizeof count, &count));
    last_launch = enqueue(kernel, {.global = {items}, .offset = {offset}}, {}, own);
    for (size_t i = 0; i < wholes.size(); ++i) {
      check(clEnqueueReadBuffer(own, wholes[i], CL_TRUE, 0, contents[i].size(), contents[i].data(), 0,
                                nullptr, nullptr));
    }
    return contents;
  }

  Program program;
  Event last_launch;
};

TEST_F(Streams, GiveTheCpusBytesWhereverTheBuffersLie) {
  for (const Shape& shape : shapes()) {
    for (const auto& [offset, items] : {std::pair{0U, 1U}, {5, 62}, {2, 1027}}) {
      const std::vector<Bytes> expected = outcome(shape, devices[1], offset, items, 0);
      for (unsigned large = 0; large < 1U << shape.item_bytes.size(); ++large) {
        EXPECT_TRUE(outcome(shape, device, offset, items, large) == expected)
            << shape.kernel << " over " << items << " with placement " << large;
      }
    }
  }
}

TEST_F(Streams, FillTheLink) {
  for (const Shape& shape : shapes()) {
    const size_t items = (size_t{160} << 10) / shape.link_bytes;
    const std::vector<Bytes> expected = outcome(shape, devices[1], 0, items, 0);
    EXPECT_TRUE(outcome(shape, device, 0, items, ~0U) == expected) << shape.kernel;
    const double share = items * shape.link_bytes / 4.0 / cycles_of(last_launch);
    RecordProperty(shape.kernel, std::to_string(share));
    // Data-dependent guards add a bitmap of an eighth to what is sent.
    EXPECT_GE(share * (std::string(shape.kernel) == "sort_out" ? 1.125 : 1), 0.9) << shape.kernel;
  }
}

TEST_F(Streams, ArgumentsShareABufferOnlyWhereThatChangesNothing) {
  const Kernel kernel = make_kernel(program, "store_then_load");
  const Buffer shared = upload(Words(64, 5));
  const Buffer other = upload(Words(64, 6));
  set_arguments(kernel, shared, shared, other);
  EXPECT_EQ(launch_status(kernel, {{64}}), CL_INVALID_KERNEL_ARGS);
  run(kernel, {{32}}, part_of(shared, 0, 128), part_of(shared, 128, 128), other);
  EXPECT_EQ(download<cl_uint>(other)[31], 5);
  run(kernel, {{64}}, other, shared, shared);
  EXPECT_EQ(download<cl_uint>(other), Words(64, 1));
}

TEST_F(Streams, EveryKernelIsBuiltInToo) {
  const Buffer bytes = upload(Bytes{1, 2, 3});
  run(builtin("invert"), {{3}}, bytes, bytes);
  EXPECT_EQ(download<uint8_t>(bytes), (Bytes{254, 253, 252}));
}

}  // namespace
}  // namespace tandem::test
