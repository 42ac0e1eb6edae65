#include <array>
#include <cstring>

#include "runtime/helpers.hpp"

namespace tandem::test {
namespace {

using BufferTest = OpenClTest;
using Bytes = std::vector<unsigned char>;
using Size3 = std::array<size_t, 3>;

Bytes noise(size_t size) {
  Bytes bytes(size);
  for (size_t i = 0; i < size; ++i) bytes[i] = (i * 2654435761U) >> 13;
  return bytes;
}

TEST_F(BufferTest, RefusesBadFlagsAndSizes) {
  int word = 0;
  EXPECT_EQ(creation_error(clCreateBuffer, context, 0, 0, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(creation_error(clCreateBuffer, context, 0, SIZE_MAX, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(creation_error(clCreateBuffer, context, 0, 4, &word), CL_INVALID_HOST_PTR);
  EXPECT_EQ(creation_error(clCreateBuffer, context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr),
            CL_INVALID_VALUE);

  const Buffer buffer = make_buffer(16, CL_MEM_HOST_READ_ONLY);
  EXPECT_EQ(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 13, 4, &word, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueReadBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 4, &word, 0, nullptr, nullptr),
            CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, &word, 0, nullptr, nullptr),
            CL_INVALID_OPERATION);
  EXPECT_EQ(clEnqueueUnmapMemObject(queue, buffer, &word, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_F(BufferTest, StartsAsZerosEvenInReusedMemory) {
  for (const size_t size : {5000, 300'000, 2'500'000}) {
    for (size_t round = 0; round < 20; ++round) {
      const Bytes ones(size + round, 0xff);
      ASSERT_TRUE(download<uint8_t>(upload(ones)) == ones);
      const Buffer fresh = make_buffer(ones.size());
      upload(ones);
      ASSERT_TRUE(download<uint8_t>(fresh) == Bytes(ones.size())) << ones.size();
    }
  }
}

TEST_F(BufferTest, CopiesAtOddOffsetsSmallAndLarge) {
  for (const size_t size : {size_t{1}, size_t{4099}, size_t{(3 << 20) + 77}}) {
    const Bytes source = noise(size + 16);
    Bytes expected(size + 16, 0xEE);
    const Buffer to = upload(expected);
    check(clEnqueueCopyBuffer(queue, upload(source), to, 3, 7, size, 0, nullptr, nullptr));
    std::memcpy(&expected[7], &source[3], size);
    EXPECT_TRUE(download<unsigned char>(to) == expected) << size;
  }
}

TEST_F(BufferTest, FillsWithEveryPatternSize) {
  const Bytes pattern = noise(128);
  for (size_t width = 1; width <= 128; width *= 2) {
    const size_t size = width * (600'001 / width);
    Bytes expected(size + 2 * width, 0xEE);
    const Buffer buffer = upload(expected);
    check(clEnqueueFillBuffer(queue, buffer, pattern.data(), width, width, size, 0, nullptr, nullptr));
    for (size_t i = 0; i < size; ++i) expected[width + i] = pattern[i % width];
    EXPECT_TRUE(download<unsigned char>(buffer) == expected) << width;
  }
}

TEST_F(BufferTest, WritesRectanglesAndLeavesTheirGaps) {
  for (const Size3& region : {Size3{5, 3, 2}, Size3{300, 700, 3}, Size3{150'001, 3, 2}}) {
    const size_t row = region[0] + 9;
    const size_t slice = row * (region[1] + 2);
    const Size3 origin{4, 1, 1};
    const Size3 zero{};
    const Bytes source = noise(region[0] * region[1] * region[2]);
    Bytes expected(slice * (region[2] + 1), 0xEE);
    const Buffer buffer = upload(expected);
    check(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, origin.data(), zero.data(), region.data(), row,
                                   slice, 0, 0, source.data(), 0, nullptr, nullptr));
    for (size_t i = 0; i < region[1] * region[2]; ++i) {
      const size_t at = (i / region[1] + 1) * slice + (i % region[1] + 1) * row + 4;
      std::memcpy(&expected[at], &source[i * region[0]], region[0]);
    }
    EXPECT_TRUE(download<unsigned char>(buffer) == expected) << region[0];
  }
}

TEST_F(BufferTest, TellsOverlapFromInterleaving) {
  const Buffer buffer = make_buffer(1024);
  const auto copy_to = [&](const Size3& to) {
    const Size3 from{};
    const Size3 region{8, 4, 1};
    return clEnqueueCopyBufferRect(queue, buffer, buffer, from.data(), to.data(), region.data(), 16, 0, 16, 0,
                                   0, nullptr, nullptr);
  };
  EXPECT_EQ(copy_to({8, 0, 0}), CL_SUCCESS);
  EXPECT_EQ(copy_to({7, 3, 0}), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(copy_to({0, SIZE_MAX, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueCopyBuffer(queue, sub_buffer(buffer, 0, 256), sub_buffer(buffer, 128, 256), 100, 0, 29,
                                0, nullptr, nullptr),
            CL_MEM_COPY_OVERLAP);
}

TEST_F(BufferTest, SubBuffersShareBytesAndInheritFlags) {
  std::vector<int> host(128);
  const Buffer parent = make_buffer(512, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, host.data());
  const Buffer part = sub_buffer(parent, 128, 8);
  EXPECT_EQ(info<cl_mem_flags>(clGetMemObjectInfo, part, CL_MEM_FLAGS),
            CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY);
  EXPECT_EQ(info<void*>(clGetMemObjectInfo, part, CL_MEM_HOST_PTR), &host[32]);
  fill(queue, part, 9, 1, 1);
  EXPECT_EQ(download<int>(parent)[33], 9);

  const cl_buffer_region misaligned{4, 8};
  EXPECT_EQ(creation_error(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &misaligned),
            CL_MISALIGNED_SUB_BUFFER_OFFSET);
  const cl_buffer_region aligned{0, 8};
  EXPECT_EQ(
      creation_error(clCreateSubBuffer, parent, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &aligned),
      CL_INVALID_VALUE);
}

TEST_F(BufferTest, MapsShowAndTakeContents) {
  const Buffer buffer = upload(ascending(8));
  auto* mapped = static_cast<int*>(create(clEnqueueMapBuffer, queue, buffer, CL_TRUE,
                                          CL_MAP_READ | CL_MAP_WRITE, 8, 8, 0, nullptr, nullptr));
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1U);
  mapped[1] += mapped[0];
  check(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
  EXPECT_EQ(download<int>(buffer), (std::vector{0, 1, 2, 5, 4, 5, 6, 7}));
}

TEST_F(BufferTest, NativeKernelsGetAddressesForTheirBuffers) {
  const Buffer buffer = upload(ascending(2));
  struct Arguments {
    int addend;
    int* words;
  } arguments{40, nullptr};
  const void* place = static_cast<const void*>(&arguments.words);
  cl_mem handle = buffer;
  const auto add = [](void* block) {
    const auto& given = *static_cast<Arguments*>(block);
    given.words[1] += given.addend;
  };
  check(clEnqueueNativeKernel(queue, add, &arguments, sizeof arguments, 1, &handle, &place, 0, nullptr,
                              nullptr));
  EXPECT_EQ(download<int>(buffer), (std::vector{0, 41}));
}

}  // namespace
}  // namespace tandem::test
