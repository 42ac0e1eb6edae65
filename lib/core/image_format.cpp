#include "core/image_format.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <string_view>

namespace tandem {
namespace {

enum class Encoding : uint8_t { unorm, snorm, signed_integer, unsigned_integer, floating };

struct ChannelType {
  cl_channel_type name;
  Encoding encoding;
  uint8_t bytes;
};

constexpr ChannelType channel_types[] = {
    {CL_UNORM_INT8, Encoding::unorm, 1},
    {CL_UNORM_INT16, Encoding::unorm, 2},
    {CL_SNORM_INT8, Encoding::snorm, 1},
    {CL_SNORM_INT16, Encoding::snorm, 2},
    {CL_SIGNED_INT8, Encoding::signed_integer, 1},
    {CL_SIGNED_INT16, Encoding::signed_integer, 2},
    {CL_SIGNED_INT32, Encoding::signed_integer, 4},
    {CL_UNSIGNED_INT8, Encoding::unsigned_integer, 1},
    {CL_UNSIGNED_INT16, Encoding::unsigned_integer, 2},
    {CL_UNSIGNED_INT32, Encoding::unsigned_integer, 4},
    {CL_HALF_FLOAT, Encoding::floating, 2},
    {CL_FLOAT, Encoding::floating, 4},
};

bool any(const ChannelType&) { return true; }
bool one_byte(const ChannelType& type) { return type.bytes == 1; }
bool unorm8(const ChannelType& type) { return type.name == CL_UNORM_INT8; }
bool depth(const ChannelType& type) { return type.name == CL_UNORM_INT16 || type.name == CL_FLOAT; }
bool real(const ChannelType& type) {
  return type.encoding != Encoding::signed_integer && type.encoding != Encoding::unsigned_integer;
}

struct ChannelOrder {
  cl_channel_order name;
  std::string_view channels;  // as they lie in memory
  bool (*allows)(const ChannelType&);
};

constexpr ChannelOrder channel_orders[] = {
    {CL_RGBA, "rgba", any},      {CL_R, "r", any},
    {CL_RG, "rg", any},          {CL_A, "a", any},
    {CL_RA, "ra", any},          {CL_BGRA, "bgra", one_byte},
    {CL_ARGB, "argb", one_byte}, {CL_ABGR, "abgr", one_byte},
    {CL_INTENSITY, "r", real},   {CL_LUMINANCE, "r", real},
    {CL_DEPTH, "r", depth},      {CL_sRGBA, "rgba", unorm8},
    {CL_sBGRA, "bgra", unorm8},
};

// One word holds all channels, with red highest.
struct PackedType {
  cl_channel_type name;
  uint8_t bytes;
  uint8_t bits[4];

  bool allows(cl_channel_order order) const { return order == (bits[3] ? CL_RGBA : CL_RGB); }
};

constexpr PackedType packed_types[] = {{CL_UNORM_SHORT_565, 2, {5, 6, 5, 0}},
                                       {CL_UNORM_SHORT_555, 2, {5, 5, 5, 0}},
                                       {CL_UNORM_INT_101010, 4, {10, 10, 10, 0}},
                                       {CL_UNORM_INT_101010_2, 4, {10, 10, 10, 2}}};

template <class Row, size_t Size>
const Row* find(const Row (&table)[Size], cl_uint name) {
  const Row* row = std::find_if(table, table + Size, [&](const Row& row) { return row.name == name; });
  return row != table + Size ? row : nullptr;
}

const ChannelType* type_of(const cl_image_format& format) {
  return find(channel_types, format.image_channel_data_type);
}

const ChannelOrder* order_of(const cl_image_format& format) {
  return find(channel_orders, format.image_channel_order);
}

const PackedType* packing_of(const cl_image_format& format) {
  return is_full_build ? find(packed_types, format.image_channel_data_type) : nullptr;
}

uint32_t pack(const PackedType& type, const void* colour) {
  float components[4];
  std::memcpy(components, colour, sizeof components);
  uint32_t word = 0;
  for (size_t i = 0; i < std::size(components); ++i) {
    const float level = components[i] > 0 ? std::min(components[i], 1.0F) : 0;
    word = word << type.bits[i] | std::lrint(level * static_cast<float>((1 << type.bits[i]) - 1));
  }
  return word;
}

float srgb_to_linear(double code) {
  const double level = code / 255;
  return level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4);
}

uint32_t encode_srgb(const cpu::SrgbTables& tables, float linear) {
  return std::count_if(tables.threshold + 1, std::end(tables.threshold),
                       [&](float threshold) { return linear >= threshold; });
}

uint32_t encode_channel(const ChannelType& type, uint32_t component) {
  const uint32_t most = UINT32_MAX >> (32 - 8 * type.bytes);
  const auto signed_most = static_cast<int32_t>(most / 2);
  const auto value = std::bit_cast<float>(component);
  const auto scaled = [&](float least, float scale) {
    return std::isnan(value) ? 0 : std::lrint(std::clamp(value * scale, least, scale));
  };
  switch (type.encoding) {
    case Encoding::unorm: return scaled(0, most);
    case Encoding::snorm: return scaled(-signed_most - 1, signed_most);
    case Encoding::signed_integer: return std::clamp<int32_t>(component, -signed_most - 1, signed_most);
    case Encoding::unsigned_integer: return std::min(component, most);
    case Encoding::floating: return type.bytes == 2 ? cl_half_from_float(value, CL_HALF_RTE) : component;
  }
  return 0;
}

}  // namespace

bool is_valid_format(const cl_image_format& format) {
  const cl_channel_order order = format.image_channel_order;
  switch (format.image_channel_data_type) {
    case CL_UNORM_SHORT_565:
    case CL_UNORM_SHORT_555:
    case CL_UNORM_INT_101010: return order == CL_RGB || order == CL_RGBx;
    case CL_UNORM_INT_101010_2: return order == CL_RGBA;
    default: return type_of(format) && order >= CL_R && order <= CL_ABGR;
  }
}

bool is_supported_format(const cl_image_format& format, cl_mem_object_type image_type) {
  if (const PackedType* packed = packing_of(format)) return packed->allows(format.image_channel_order);
  const ChannelOrder* order = order_of(format);
  const ChannelType* type = type_of(format);
  const bool flat = image_type == CL_MEM_OBJECT_IMAGE2D || image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  return order && type && order->allows(*type) && (order->name != CL_DEPTH || flat);
}

std::vector<cl_image_format> supported_formats(cl_mem_object_type image_type) {
  std::vector<cl_image_format> formats;
  for (const ChannelOrder& order : channel_orders) {
    for (const ChannelType& type : channel_types) {
      const cl_image_format format{order.name, type.name};
      if (is_supported_format(format, image_type)) formats.push_back(format);
    }
  }
  if constexpr (is_full_build) {
    for (const PackedType& type : packed_types) {
      for (const cl_channel_order order : {CL_RGB, CL_RGBA}) {
        if (type.allows(order)) formats.push_back({order, type.name});
      }
    }
  }
  return formats;
}

size_t channel_bytes(const cl_image_format& format) {
  return packing_of(format) ? packing_of(format)->bytes : type_of(format)->bytes;
}

size_t pixel_bytes(const cl_image_format& format) {
  return (packing_of(format) ? 1 : order_of(format)->channels.size()) * channel_bytes(format);
}

const cpu::SrgbTables* srgb_tables(const cl_image_format& format) {
  if (format.image_channel_order != CL_sRGBA && format.image_channel_order != CL_sBGRA) return nullptr;
  static cpu::SrgbTables tables;
  static std::once_flag filled;
  std::call_once(filled, [] {
    for (int code = 1; code < 256; ++code) {
      tables.linear[code] = srgb_to_linear(code);
      tables.threshold[code] = srgb_to_linear(code - 0.5);
    }
  });
  return &tables;
}

void encode_pixel(const cl_image_format& format, const void* colour, std::span<std::byte> pixel) {
  static_assert(std::endian::native == std::endian::little);
  if (const PackedType* packed = packing_of(format)) {
    const uint32_t word = pack(*packed, colour);
    std::memcpy(pixel.data(), &word, packed->bytes);
    return;
  }
  const ChannelType& type = *type_of(format);
  const cpu::SrgbTables* srgb = srgb_tables(format);
  for (const char channel : order_of(format)->channels) {
    // A depth is a single float, so only the components that are stored may be read.
    uint32_t component = 0;
    const size_t index = std::string_view("rgba").find(channel);
    std::memcpy(&component, static_cast<const std::byte*>(colour) + index * sizeof component,
                sizeof component);
    const uint32_t code = srgb && channel != 'a' ? encode_srgb(*srgb, std::bit_cast<float>(component))
                                                 : encode_channel(type, component);
    std::memcpy(pixel.data(), &code, type.bytes);
    pixel = pixel.subspan(type.bytes);
  }
}

}  // namespace tandem
