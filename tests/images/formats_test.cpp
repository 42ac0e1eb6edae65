// Every supported format, through kernel reads, kernel writes and fills, against the specification's rules.
#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>

#include "images/image_test.hpp"

namespace tandem::test {
namespace {

using Colour = std::array<uint32_t, 4>;  // the bits of floats, ints or uints

struct Order {
  std::string stored;  // the component that each channel holds
  std::string read;    // the stored component, 0 or 1 that a read gives for r, g, b and a
};

const Order& order_of(const cl_image_format& format) {
  static const std::map<cl_channel_order, Order> orders{
      {CL_R, {"r", "r001"}},         {CL_A, {"a", "000a"}},       {CL_RG, {"rg", "rg01"}},
      {CL_RA, {"ra", "r00a"}},       {CL_RGBA, {"rgba", "rgba"}}, {CL_BGRA, {"bgra", "rgba"}},
      {CL_ARGB, {"argb", "rgba"}},   {CL_ABGR, {"abgr", "rgba"}}, {CL_INTENSITY, {"r", "rrrr"}},
      {CL_LUMINANCE, {"r", "rrr1"}}, {CL_DEPTH, {"r", "r001"}},   {CL_sRGBA, {"rgba", "rgba"}},
      {CL_sBGRA, {"bgra", "rgba"}}};
  return orders.at(format.image_channel_order);
}

struct Channel {
  size_t bytes;
  std::string suffix;  // of read_image and write_image
  double least = 0;    // codes; both 0 for floating point
  double most = 0;
  bool srgb = false;

  bool normalized() const { return suffix == "f" && most != 0; }

  double number(uint32_t component) const {
    if (suffix == "f") return std::bit_cast<float>(component);
    return suffix == "i" ? static_cast<double>(static_cast<int32_t>(component)) : component;
  }

  uint32_t encode(uint32_t component) const {
    if (most == 0)
      return bytes == 2 ? cl_half_from_float(std::bit_cast<float>(component), CL_HALF_RTE) : component;
    double value = number(component);
    if (srgb) value = value < 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
    if (normalized()) value = std::isnan(value) ? 0 : std::rint(static_cast<float>(value * most));
    return static_cast<int64_t>(std::clamp(value, least, most));
  }

  double decode(uint32_t code) const {
    if (most == 0) return bytes == 2 ? cl_half_to_float(code) : std::bit_cast<float>(code);
    const double value = code > most ? code - 2 * (most + 1) : code;
    if (!normalized()) return value;
    const double level = std::max(value / most, -1.0);
    if (!srgb) return level;
    return level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4);
  }
};

Channel channel_of(const cl_image_format& format, char component) {
  static const std::map<cl_channel_type, Channel> channels{{CL_UNORM_INT8, {1, "f", 0, 255}},
                                                           {CL_UNORM_INT16, {2, "f", 0, 65535}},
                                                           {CL_SNORM_INT8, {1, "f", -128, 127}},
                                                           {CL_SNORM_INT16, {2, "f", -32768, 32767}},
                                                           {CL_SIGNED_INT8, {1, "i", -128, 127}},
                                                           {CL_SIGNED_INT16, {2, "i", -32768, 32767}},
                                                           {CL_SIGNED_INT32, {4, "i", INT32_MIN, INT32_MAX}},
                                                           {CL_UNSIGNED_INT8, {1, "ui", 0, 255}},
                                                           {CL_UNSIGNED_INT16, {2, "ui", 0, 65535}},
                                                           {CL_UNSIGNED_INT32, {4, "ui", 0, UINT32_MAX}},
                                                           {CL_HALF_FLOAT, {2, "f"}},
                                                           {CL_FLOAT, {4, "f"}}};
  Channel channel = channels.at(format.image_channel_data_type);
  channel.srgb =
      component != 'a' && (format.image_channel_order == CL_sRGBA || format.image_channel_order == CL_sBGRA);
  return channel;
}

// Each value appears in each component, beside different ones.
std::vector<Colour> test_colours(const std::string& suffix) {
  std::vector<uint32_t> values{0, 1, 100, 127, 128, 255, 256, 32767, 32768, 65535, 65536, INT32_MAX};
  for (const int32_t negative : {-1, -128, -129, -32768, -32769, INT32_MIN}) values.push_back(negative);
  if (suffix == "f") {
    values.clear();
    for (const float value : {0.0F, 1.0F, -1.0F, 0.5F, 0.25F, -0.3F, 0.7F, 0.999F, 0.002F, 0.03F, 1e-6F, 1.5F,
                              -1.004F, -2.0F, 1e30F, INFINITY, -INFINITY, NAN}) {
      values.push_back(std::bit_cast<uint32_t>(value));
    }
  }
  std::vector<Colour> colours(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    for (size_t c = 0; c < 4; ++c) colours[i][c] = values[(i + 5 * c) % values.size()];
  }
  return colours;
}

Bytes encode(const cl_image_format& format, const std::vector<Colour>& colours) {
  Bytes bytes;
  for (const Colour& colour : colours) {
    for (const char component : order_of(format).stored) {
      const Channel channel = channel_of(format, component);
      const uint32_t code = channel.encode(colour[std::string("rgba").find(component)]);
      for (size_t i = 0; i < channel.bytes; ++i) bytes.push_back(code >> 8 * i);
    }
  }
  return bytes;
}

void expect_read(const cl_image_format& format, const Bytes& pixels, const std::vector<Colour>& colours) {
  const Order& order = order_of(format);
  for (size_t i = 0; i < colours.size() * 4; ++i) {
    const char source = order.read[i % 4];
    const Channel channel = channel_of(format, source);
    double expected = source == '1' ? 1 : 0;
    if (const size_t position = order.stored.find(source); position != std::string::npos) {
      uint32_t code = 0;
      std::memcpy(&code, &pixels[(i / 4 * order.stored.size() + position) * channel.bytes], channel.bytes);
      expected = channel.decode(code);
    }
    const double actual = channel.number(colours[i / 4][i % 4]);
    if (std::isnan(expected)) {
      ASSERT_TRUE(std::isnan(actual)) << "component " << i;
    } else if (channel.normalized() && std::abs(expected) != 1) {
      ASSERT_NEAR(actual, expected, 0x1p-23 * std::abs(expected)) << "component " << i;
    } else {
      ASSERT_EQ(actual, expected) << "component " << i;
    }
  }
}

constexpr const char* source = R"(
#define CONVERT(suffix, T)                                                                               \
  kernel void convert##suffix(global const T* colours, write_only image2d_t written,                     \
                              read_only image2d_t given, global T* read) {                               \
    int i = get_global_id(0);                                                                            \
    write_image##suffix(written, (int2)(i, 0), colours[i]);                                              \
    read[i] = read_image##suffix(given, (int2)(i, 0));                                                   \
  }
CONVERT(f, float4)
CONVERT(i, int4)
CONVERT(ui, uint4))";

// The bits of r, g, b and a, which lie in that order from the high end.
constexpr std::pair<cl_channel_type, std::array<int, 4>> packed_widths[]{
    {CL_UNORM_SHORT_565, {5, 6, 5, 0}},
    {CL_UNORM_SHORT_555, {5, 5, 5, 0}},
    {CL_UNORM_INT_101010, {10, 10, 10, 0}},
    {CL_UNORM_INT_101010_2, {10, 10, 10, 2}}};

class ImageFormats : public ImageTest {
 protected:
  std::vector<cl_image_format> supported(cl_mem_flags flags) {
    cl_uint count = 0;
    check(clGetSupportedImageFormats(context, flags, CL_MEM_OBJECT_IMAGE2D, 0, nullptr, &count));
    std::vector<cl_image_format> formats(count);
    check(clGetSupportedImageFormats(context, flags, CL_MEM_OBJECT_IMAGE2D, count, formats.data(), nullptr));
    return formats;
  }
};

TEST_F(ImageFormats, TheFullProfilesFormatsAreOffered) {
  std::map<cl_channel_order, int> types;
  for (const cl_image_format& format : supported(CL_MEM_KERNEL_READ_AND_WRITE))
    ++types[format.image_channel_order];
  for (const cl_channel_order order : {CL_R, CL_RG}) EXPECT_EQ(types[order], 12);
  EXPECT_EQ(types[CL_RGBA], 13);
  EXPECT_EQ(types[CL_BGRA], 4);
  EXPECT_EQ(types[CL_DEPTH], 2);
  EXPECT_EQ(types[CL_sRGBA], 1);
}

TEST_F(ImageFormats, EveryFormatIsReadWrittenAndFilledAsSpecified) {
  const Program program = build(source);
  for (const cl_image_format& format : supported(CL_MEM_READ_WRITE)) {
    if (format.image_channel_order == CL_RGB || format.image_channel_data_type == CL_UNORM_INT_101010_2)
      continue;
    SCOPED_TRACE(testing::Message() << std::hex << format.image_channel_order << " "
                                    << format.image_channel_data_type);
    const std::string suffix = channel_of(format, 'r').suffix;
    const std::vector<Colour> colours = test_colours(suffix);
    const size_t width = colours.size();
    const Bytes pixels = encode(format, colours);

    const Image filled = make_plane(format, width, 1);
    for (size_t x = 0; x < width; ++x) {
      check(clEnqueueFillImage(queue, filled, &colours[x], Box{x, 0, 0}.data(), Box{1, 1, 1}.data(), 0,
                               nullptr, nullptr));
    }
    EXPECT_EQ(read_image(filled, {width, 1, 1}), pixels);
    if (format.image_channel_order == CL_DEPTH) continue;  // its kernels take another type

    const Image written = make_plane(format, width, 1);
    const Buffer read = make_buffer(width * sizeof(Colour));
    run(make_kernel(program, "convert" + suffix), {{width}}, upload(colours), written,
        make_plane(format, width, 1, pixels.data()), read);
    EXPECT_EQ(read_image(written, {width, 1, 1}), pixels);
    expect_read(format, pixels, download<Colour>(read));
  }
}

TEST_F(ImageFormats, PackedFormatsAreReadWrittenAndFilled) {
  const Kernel kernel = make_kernel(build(source), "convertf");
  const std::vector<float> colour{0.3F, 2, 0.74F, 0.3F};
  for (const auto& [type, widths] : packed_widths) {
    SCOPED_TRACE(type);
    const cl_image_format format{cl_channel_order(widths[3] ? CL_RGBA : CL_RGB), type};
    uint32_t word = 0;
    std::vector<float> expected;
    for (size_t c = 0; c < 4; ++c) {
      const auto most = static_cast<float>((1 << widths[c]) - 1);
      const float code = std::rint(std::min(colour[c], 1.0F) * most);
      word = word << widths[c] | static_cast<uint32_t>(code);
      expected.push_back(widths[c] ? code / most : 1);
    }
    Bytes pixel(widths[0] == 5 ? 2 : 4);
    std::memcpy(pixel.data(), &word, pixel.size());
    const Image filled = make_plane(format, 1, 1);
    const Image written = make_plane(format, 1, 1);
    const Buffer read = make_buffer(sizeof(Colour));
    check(clEnqueueFillImage(queue, filled, colour.data(), Box{}.data(), Box{1, 1, 1}.data(), 0, nullptr,
                             nullptr));
    run(kernel, {{1}}, upload(colour), written, filled, read);
    EXPECT_EQ(read_image(filled, {1, 1, 1}), pixel);
    EXPECT_EQ(read_image(written, {1, 1, 1}), pixel);
    EXPECT_EQ(download<float>(read), expected);
  }
}

TEST_F(ImageFormats, EveryNormalizedCodeSurvivesAReadAndAWrite) {
  const Kernel kernel = build_kernel(R"(
    kernel void copy(read_only image2d_t from, write_only image2d_t to) {
      int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imagef(to, at, read_imagef(from, at));
    })");
  std::vector<uint16_t> codes(65536);
  for (size_t i = 0; i < codes.size(); ++i) codes[i] = i * 259;
  for (const cl_image_format format : {rgba8, {CL_sBGRA, CL_UNORM_INT8}, {CL_RG, CL_UNORM_INT16}}) {
    const Image to = make_plane(format, 256, 128);
    run(kernel, {{256, 128}}, make_plane(format, 256, 128, codes.data()), to);
    EXPECT_TRUE(read_image<uint16_t>(to, {256, 128, 1}) == codes) << std::hex << format.image_channel_order;
  }
}

}  // namespace
}  // namespace tandem::test
