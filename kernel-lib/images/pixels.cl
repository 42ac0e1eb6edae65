// Reads and writes one pixel: bytes in memory, channels as unsigned fields, and a colour.
#define SPACE TYPE
#include "image.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// The user's memory may have any alignment.
#ifndef LOOSE
#define LOOSE __attribute__((aligned(1)))
#endif
typedef ushort LOOSE loose_ushort;
typedef uint LOOSE loose_uint;
typedef ulong LOOSE loose_ulong;
typedef uint4 LOOSE loose_uint4;

static bool is_inside(Image image, int3 at) {
  return ((uint)at.x < (uint)image->width) & ((uint)at.y < (uint)image->height) &
         ((uint)at.z < (uint)image->slices);
}

static global uchar* address_of(Image image, int3 at) {
  return image->pixels + at.z * image->slice_pitch + at.y * image->row_pitch + at.x * (size_t)image->pixel_bytes;
}

// A whole pixel is one access, so that neighbouring work-items make one vector access.
static uint4 load_channels(Image image, int3 at, bool may_be_outside) {
  uint4 words = 0;
  if (!may_be_outside || is_inside(image, at)) {
    global const uchar* pixel = address_of(image, at);
    switch (image->pixel_bytes) {
      case 1: words.x = *pixel; break;
      case 2: words.x = *(global const loose_ushort*)pixel; break;
      case 4: words.x = *(global const loose_uint*)pixel; break;
      case 8: {
        ulong both = *(global const loose_ulong*)pixel;
        words.xy = (uint2)((uint)both, (uint)(both >> 32));
        break;
      }
      default: words = *(global const loose_uint4*)pixel;
    }
  }
  switch (image->channel_bytes) {
    case 1: return (words.xxxx >> (uint4)(0, 8, 16, 24)) & 0xff;
    case 2: return (words.xxyy >> (uint4)(0, 16, 0, 16)) & 0xffff;
    default: return words;
  }
}

static void store_channels(Image image, int3 at, uint4 channels) {
  uint4 words = channels;
  if (image->channel_bytes == 1) {
    uint4 placed = (channels & 0xff) << (uint4)(0, 8, 16, 24);
    words.x = placed.x | placed.y | placed.z | placed.w;
  } else if (image->channel_bytes == 2) {
    words.xy = (channels.xz & 0xffff) | channels.yw << 16;
  }
  if (!is_inside(image, at)) return;
  global uchar* pixel = address_of(image, at);
  switch (image->pixel_bytes) {
    case 1: *pixel = words.x; break;
    case 2: *(global loose_ushort*)pixel = words.x; break;
    case 4: *(global loose_uint*)pixel = words.x; break;
    case 8: *(global loose_ulong*)pixel = words.x | (ulong)words.y << 32; break;
    default: *(global loose_uint4*)pixel = words;
  }
}

// Channels of zeros give the border colour of each order.
static uint4 to_rgba(Image image, uint4 c, uint one) {
  switch (image->channel_order) {
    case CLK_R:
    case CLK_DEPTH: return (uint4)(c.x, 0, 0, one);
    case CLK_A: return (uint4)(0, 0, 0, c.x);
    case CLK_RG: return (uint4)(c.xy, 0, one);
    case CLK_RA: return (uint4)(c.x, 0, 0, c.y);
    case CLK_BGRA:
    case CLK_sBGRA: return c.zyxw;
    case CLK_ARGB: return c.yzwx;
    case CLK_ABGR: return c.wzyx;
    case CLK_INTENSITY: return c.xxxx;
    case CLK_LUMINANCE: return (uint4)(c.xxx, one);
    default: return c;
  }
}

static uint4 from_rgba(Image image, uint4 c) {
  switch (image->channel_order) {
    case CLK_A:
    case CLK_ABGR: return c.wzyx;
    case CLK_RA: return c.xwzy;
    case CLK_BGRA:
    case CLK_sBGRA: return c.zyxw;
    case CLK_ARGB: return c.wxyz;
    default: return c;
  }
}

static bool is_srgb(Image image) { return image->channel_order == CLK_sRGBA || image->channel_order == CLK_sBGRA; }

static uint unused_bits(Image image) { return 32 - 8 * image->channel_bytes; }
static uint largest_unsigned(Image image) { return UINT_MAX >> unused_bits(image); }
static int largest_signed(Image image) { return INT_MAX >> unused_bits(image); }

static int4 sign_extend(Image image, uint4 channels) {
  return as_int4(channels << unused_bits(image)) >> unused_bits(image);
}

static int4 saturate_signed(Image image, int4 values) {
  return clamp(values, -largest_signed(image) - 1, largest_signed(image));
}

static float3 look_up(global const float* table, uint3 codes) {
  return (float3)(table[codes.x], table[codes.y], table[codes.z]);
}

static uint3 encode_srgb(Image image, float3 linear) {
  uint3 codes = 0;
#pragma nounroll
  for (uint step = 128; step > 0; step /= 2) {
    codes += as_uint3(linear >= look_up(image->srgb->threshold, codes + step)) & step;
  }
  return codes;
}

// A packed format's fields, from red to alpha. Zeros for any other format.
static uint4 packed_bits(Image image) {
  const uint type = image->channel_type;
  const bool is_short = type == CLK_UNORM_SHORT_565 || type == CLK_UNORM_SHORT_555;
  const uint red = is_short ? 5 : type == CLK_UNORM_INT_101010 || type == CLK_UNORM_INT_101010_2 ? 10 : 0;
  return (uint4)(red, red + (type == CLK_UNORM_SHORT_565), red, type == CLK_UNORM_INT_101010_2 ? 2 : 0);
}

static uint4 packed_places(uint4 bits) { return (uint4)(bits.y + bits.z, bits.z, 0, -bits.w) + bits.w; }

static float4 unpack(Image image, uint word) {
  const uint4 bits = packed_bits(image);
  const uint4 most = ((uint4)1 << bits) - 1;
  const int4 codes = as_int4((uint4)word >> packed_places(bits) & most);
  float4 colour = convert_float4(codes) / convert_float4(as_int4(max(most, 1u)));
  if (bits.w == 0) colour.w = 1;
  return colour;
}

static float4 within_unit(float4 colour) {
  const float4 level = colour > 0.0f ? colour : 0.0f;  // NaN gives 0 too
  return level < 1.0f ? level : 1.0f;
}

static uint pack(Image image, float4 colour) {
  const uint4 bits = packed_bits(image);
  const float4 most = convert_float4(as_int4(((uint4)1 << bits) - 1));
  const uint4 fields = as_uint4(convert_int4_rte(within_unit(colour) * most)) << packed_places(bits);
  return fields.x | fields.y | fields.z | fields.w;
}

// The products with the reciprocals are within 1.5 ulp, and exactly 1 for the largest code.
SHARED float4 __tandem_image_read_float(Image image, int3 at, bool may_be_outside) {
  uint4 channels = load_channels(image, at, may_be_outside);
  if (packed_bits(image).x) return unpack(image, channels.x);
  float4 values = as_float4(channels);
  switch (image->channel_type) {
    case CLK_UNORM_INT8:
    case CLK_UNORM_INT16:
      values = convert_float4(as_int4(channels)) * (1.0f / largest_unsigned(image));
      if (is_srgb(image)) values.xyz = look_up(image->srgb->linear, channels.xyz);
      break;
    case CLK_SNORM_INT8:
    case CLK_SNORM_INT16:
      values = convert_float4(max(sign_extend(image, channels), -largest_signed(image))) *
               (1.0f / largest_signed(image));
      break;
    case CLK_HALF_FLOAT: values = __builtin_convertvector(as_half4(convert_ushort4(channels)), float4); break;
  }
  return as_float4(to_rgba(image, as_uint4(values), as_uint(1.0f)));
}

SHARED int4 __tandem_image_read_int(Image image, int3 at, bool may_be_outside) {
  int4 values = sign_extend(image, load_channels(image, at, may_be_outside));
  return as_int4(to_rgba(image, as_uint4(values), 1));
}

SHARED uint4 __tandem_image_read_uint(Image image, int3 at, bool may_be_outside) {
  return to_rgba(image, load_channels(image, at, may_be_outside), 1);
}

SHARED void __tandem_image_write_float(Image image, int3 at, float4 colour) {
  uint4 codes = packed_bits(image).x ? (uint4)(pack(image, colour), 0, 0, 0) : as_uint4(colour);
  switch (image->channel_type) {
    case CLK_UNORM_INT8:
    case CLK_UNORM_INT16:
      codes = as_uint4(convert_int4_rte(within_unit(colour) * (float)largest_unsigned(image)));
      if (is_srgb(image)) codes.xyz = encode_srgb(image, colour.xyz);
      break;
    case CLK_SNORM_INT8:
    case CLK_SNORM_INT16:
      codes = as_uint4(saturate_signed(image, convert_int4_sat_rte(colour * (float)largest_signed(image))));
      break;
    case CLK_HALF_FLOAT: codes = convert_uint4(as_ushort4(__builtin_convertvector(colour, half4))); break;
  }
  store_channels(image, at, from_rgba(image, codes));
}

SHARED void __tandem_image_write_int(Image image, int3 at, int4 colour) {
  store_channels(image, at, from_rgba(image, as_uint4(saturate_signed(image, colour))));
}

SHARED void __tandem_image_write_uint(Image image, int3 at, uint4 colour) {
  store_channels(image, at, from_rgba(image, min(colour, largest_unsigned(image))));
}
