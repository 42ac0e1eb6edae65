// The default bitstream: memory commands and double_u32. Also runs with stalls and short transfers.
#include <algorithm>

#include "xillybus/fixture.hpp"

namespace tandem::test {
namespace {

class Transfers : public BoardTest {};

TEST_F(Transfers, TheDeviceIsASimulatedAccelerator) {
  EXPECT_EQ(info<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE), CL_DEVICE_TYPE_ACCELERATOR);
  EXPECT_EQ(info_text(clGetDeviceInfo, device, CL_DEVICE_NAME), "xillybus-simulated-shell-256KiB");
  EXPECT_EQ(info_text(clGetDeviceInfo, device, CL_DEVICE_BUILT_IN_KERNELS), "double_u32;add_f32");
}

TEST_F(Transfers, AnyOffsetAndLength) {
  const Buffer odd = make_buffer(3);
  write(odd, Bytes{7, 8, 9});
  Bytes expected = random_values<uint8_t>(40, 0);
  const Buffer buffer = make_buffer(expected.size());
  write(buffer, expected);
  for (size_t offset = 0; offset < 5; ++offset) {
    for (size_t length = 1; length < 10; ++length) {
      const Bytes part = random_values<uint8_t>(length, offset * 10 + length);
      EXPECT_GT(cycles_of(write(buffer, part, offset)), 0);
      std::ranges::copy(part, expected.begin() + offset);
      Bytes back(length);
      EXPECT_GT(cycles_of(read(buffer, back, offset)), 0);
      EXPECT_EQ(back, part);
      ASSERT_EQ(download<uint8_t>(buffer), expected);
    }
  }
  EXPECT_EQ(download<uint8_t>(odd), (Bytes{7, 8, 9}));
}

TEST_F(Transfers, FreedMemoryJoinsUpToTheWholeChip) {
  {
    std::vector<Buffer> quarters;
    for (unsigned i = 0; i < 4; ++i) {
      quarters.push_back(make_buffer(chip_bytes / 4));
      EXPECT_GT(cycles_of(write(quarters.back(), random_values(chip_words / 4, i))), 0);
    }
    const Buffer fifth = make_buffer(4);
    EXPECT_EQ(cycles_of(write(fifth, Words{5})), 0);
    EXPECT_EQ(download<cl_uint>(fifth), Words{5});
    for (unsigned i = 0; i < 4; ++i)
      EXPECT_EQ(download<cl_uint>(quarters[i]), random_values(chip_words / 4, i));
    check(clFinish(queue));
  }
  const Buffer whole = make_buffer(chip_bytes);
  EXPECT_GT(cycles_of(write(whole, random_values(chip_words, 9))), chip_words);
  EXPECT_EQ(download<cl_uint>(whole), random_values(chip_words, 9));
}

TEST_F(Transfers, CopyFillRectangleAndMap) {
  Bytes expected = random_values<uint8_t>(256, 1);
  const Bytes other = random_values<uint8_t>(256, 2);
  const Buffer buffer = make_buffer(256);
  const Buffer source = make_buffer(256);
  write(buffer, expected);
  write(source, other);

  check(clEnqueueCopyBuffer(queue, source, buffer, 3, 10, 21, 0, nullptr, nullptr));
  std::copy_n(other.begin() + 3, 21, expected.begin() + 10);
  const uint16_t pattern = 0xABAB;
  check(clEnqueueFillBuffer(queue, buffer, &pattern, 2, 42, 6, 0, nullptr, nullptr));
  std::fill_n(expected.begin() + 42, 6, 0xAB);
  const size_t origin[] = {1, 4, 0};
  const size_t zero[] = {0, 0, 0};
  const size_t region[] = {5, 3, 1};
  check(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, origin, zero, region, 16, 0, 0, 0, other.data(), 0,
                                 nullptr, nullptr));
  for (size_t row = 0; row < 3; ++row)
    std::copy_n(other.begin() + 5 * row, 5, expected.begin() + 65 + 16 * row);
  Bytes rectangle(15);
  check(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, zero, region, 16, 0, 0, 0, rectangle.data(),
                                0, nullptr, nullptr));
  EXPECT_EQ(rectangle, Bytes(other.begin(), other.begin() + 15));

  auto* mapped = static_cast<uint8_t*>(create(clEnqueueMapBuffer, queue, buffer, CL_TRUE,
                                              CL_MAP_READ | CL_MAP_WRITE, 0, 256, 0, nullptr, nullptr));
  EXPECT_EQ(Bytes(mapped, mapped + 256), expected);
  mapped[200] = expected[200] = ~expected[200];
  check(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
  EXPECT_EQ(download<uint8_t>(buffer), expected);
}

TEST_F(Transfers, DoublesOnlyTheRangeWhereverTheBuffersLie) {
  const Kernel kernel = builtin("double_u32");
  for (const size_t in_words : {size_t{1200}, chip_words + 1}) {
    for (const size_t out_words : {size_t{1200}, chip_words + 1}) {
      const Words input = random_values(in_words, 1);
      const Buffer in = upload(input);
      for (const auto& [offset, count] :
           {std::pair{0U, 1U}, {3, 2}, {1, 255}, {0, 256}, {7, 257}, {99, 1101}}) {
        Words expected = random_values(out_words, count);
        const Buffer out = upload(expected);
        run(kernel, {.global = {count}, .offset = {offset}}, in, out);
        for (size_t i = offset; i < offset + count; ++i) expected[i] = 2 * input[i];
        ASSERT_EQ(download<cl_uint>(out), expected) << in_words << " " << out_words << " " << count;
      }
    }
  }
}

TEST_F(Transfers, AddsFloats) {
  const Buffer out = make_buffer(3 * sizeof(float));
  run(builtin("add_f32"), {{3}}, out, upload<float>({1.5F, -2, 0x1p-149F}),
      upload<float>({2, 0.25F, 0x1p-149F}));
  EXPECT_EQ(download<float>(out), (std::vector<float>{3.5F, -1.75F, 0x1p-148F}));
}

TEST_F(Transfers, DoublesInPlace) {
  for (const size_t words : {size_t{1000}, chip_words + 1001}) {
    const Buffer buffer = upload(random_values(words, 3));
    run(builtin("double_u32"), {{words}}, buffer, buffer);
    EXPECT_EQ(download<cl_uint>(buffer), doubled(random_values(words, 3)));
  }
}

TEST_F(Transfers, ARangePastTheBufferHarmsNoOtherBytes) {
  for (const size_t words : {size_t{1000}, chip_words + 1}) {
    const Words input = random_values(1000, 1);
    Words expected = random_values(words, 2);
    const Buffer whole = upload(expected);
    run(builtin("double_u32"), {{500}}, upload(input), part_of(whole, 128, 42));
    std::copy_n(reinterpret_cast<const uint8_t*>(doubled(input).data()), 42,
                reinterpret_cast<uint8_t*>(expected.data()) + 128);
    EXPECT_EQ(download<cl_uint>(whole), expected);
  }
}

TEST_F(Transfers, RangesThatTheLogicCannotRunAreRefused) {
  const Kernel kernel = builtin("double_u32");
  const Buffer buffer = upload(Words(16, 1));
  set_arguments(kernel, buffer, buffer);
  EXPECT_EQ(launch_status(kernel, {.global = {4}, .offset = {size_t{1} << 31}}), CL_INVALID_GLOBAL_WORK_SIZE);
  EXPECT_EQ(launch_status(kernel, {{16, 1}}), CL_COMPLETE);
  EXPECT_EQ(download<cl_uint>(buffer), Words(16, 2));
}

TEST_F(Transfers, RowsRunOneByOneUnlessTheLogicIsOfVersion1) {
  const bool is_version1 = std::getenv("LOGIC_IS_OF_VERSION_1") != nullptr;
  const Kernel kernel = builtin("double_u32");
  const Buffer buffer = upload(Words(4, 1));
  set_arguments(kernel, buffer, buffer);
  EXPECT_EQ(launch_status(kernel, {{4, 3}}), is_version1 ? CL_INVALID_WORK_DIMENSION : CL_COMPLETE);
  EXPECT_EQ(download<cl_uint>(buffer), Words(4, is_version1 ? 1 : 8));
}

}  // namespace
}  // namespace tandem::test
