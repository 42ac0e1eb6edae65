// What kernels do with images, beyond formats and sampling.
#include "images/image_test.hpp"

namespace tandem::test {
namespace {

using ImageKernels = ImageTest;
using Floats = std::vector<float>;
using Ints = std::vector<int>;

TEST_F(ImageKernels, QueriesGiveSizesAndFormats) {
  const Kernel kernel = build_kernel(R"(
    kernel void ask(read_only image3d_t volume, write_only image1d_array_t lines,
                    read_only image2d_array_t planes, global int* out) {
      vstore4(get_image_dim(volume), 0, out);
      vstore2(get_image_dim(planes), 2, out);
      out[6] = get_image_array_size(planes);
      out[7] = get_image_width(lines);
      out[8] = get_image_array_size(lines);
      out[9] = get_image_channel_order(volume) == CLK_RGBA;
      out[10] = get_image_channel_data_type(lines) == CLK_FLOAT;
    })");
  const Buffer out = make_buffer(11 * sizeof(int));
  run(kernel, {{1}}, make_image(rgba8, describe(CL_MEM_OBJECT_IMAGE3D, {2, 3, 4})),
      make_image(r_float, describe(CL_MEM_OBJECT_IMAGE1D_ARRAY, {8, 9, 1})),
      make_image(r_byte, describe(CL_MEM_OBJECT_IMAGE2D_ARRAY, {5, 6, 7})), out);
  EXPECT_EQ(download<int>(out), (Ints{2, 3, 4, 0, 5, 6, 7, 8, 9, 1, 1}));
}

TEST_F(ImageKernels, ARangeBeyondAVolumeWritesNothingOutsideIt) {
  const Kernel kernel = build_kernel(R"(
    #pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
    kernel void number(write_only image3d_t image) {
      int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0) - 1;
      write_imageui(image, at, at.x + 10 * at.y + 100 * at.z);
    })");
  Bytes memory(1 + 18, 7);
  const Image image =
      make_image(r_byte, describe(CL_MEM_OBJECT_IMAGE3D, {2, 2, 2}, 3, 9), &memory[1], CL_MEM_USE_HOST_PTR);
  run(kernel, {{40, 4, 4}}, image);
  EXPECT_EQ(memory, (Bytes{7, 0, 1, 7, 10, 11, 7, 7, 7, 7, 100, 101, 7, 110, 111, 7, 7, 7, 7}));
}

TEST_F(ImageKernels, HalfColoursAreRoundedFloats) {
  const Kernel kernel = build_kernel(R"(
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
    kernel void copy(read_only image2d_t from, write_only image2d_t to) {
      write_imageh(to, (int2)(0, 0), read_imageh(from, (int2)(0, 0)));
      write_imageh(to, (int2)(1, 0), read_imageh(from, linear, (float2)(1, 0.5f)));
    })");
  const Floats pixels = {2049, 1};
  const Image to = make_plane({CL_RGBA, CL_FLOAT}, 2, 1);
  run(kernel, {{1}}, make_plane(r_float, 2, 1, pixels.data()), to);
  EXPECT_EQ(read_image<float>(to, {2, 1, 1}), (Floats{2048, 0, 0, 1, 1025, 0, 0, 1}));
}

TEST_F(ImageKernels, TheBorderIsOpaqueOnlyWithoutAnAlphaChannel) {
  const Kernel kernel = build_kernel(R"(
    constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    uint4 outside(read_only image2d_t image, sampler_t sampler) {
      return read_imageui(image, sampler, (float2)(-0.5f, 0.5f));
    }
    kernel void look(read_only image2d_t a, read_only image2d_t b, global uint4* out) {
      out[0] = outside(a, border);
      out[1] = outside(b, border);
    })");
  const Bytes pixel{9, 9, 9, 9};
  const Buffer out = make_buffer(8 * sizeof(int));
  run(kernel, {{1}}, make_plane(r_byte, 1, 1, pixel.data()),
      make_plane({CL_BGRA, CL_UNSIGNED_INT8}, 1, 1, pixel.data()), out);
  EXPECT_EQ(download<int>(out), (Ints{0, 0, 0, 1, 0, 0, 0, 0}));
}

TEST_F(ImageKernels, AGroupSeesItsOwnWritesAfterABarrier) {
  const Kernel kernel = build_kernel(R"(
    kernel void reverse(read_write image1d_t image) {
      int x = get_global_id(0);
      write_imagef(image, x, 2 * read_imagef(image, x));
      barrier(CLK_IMAGE_MEM_FENCE);
      float4 opposite = read_imagef(image, get_image_width(image) - 1 - x);
      barrier(CLK_IMAGE_MEM_FENCE);
      write_imagef(image, x, opposite);
      atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
      write_imagef(image, x, read_imagef(image, x) + 1);
    })",
                                     "-cl-std=CL3.0");
  constexpr size_t width = 100;
  Floats pixels(width);
  Floats expected(width);
  for (size_t x = 0; x < width; ++x) {
    pixels[x] = x;
    expected[width - 1 - x] = 2 * x + 1;
  }
  const Image image = make_image(r_float, describe(CL_MEM_OBJECT_IMAGE1D, {width, 1, 1}), pixels.data());
  run(kernel, {{width}, {width}}, image);
  EXPECT_EQ(read_image<float>(image, {width, 1, 1}), expected);
}

TEST_F(ImageKernels, DepthImagesHoldScalars) {
  const Kernel kernel = build_kernel(R"(
    kernel void between(read_only image2d_depth_t in, write_only image2d_array_depth_t out) {
      const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
      int layer = get_global_id(0);
      write_imagef(out, (int4)(0, 0, layer, 0), read_imagef(in, linear, (float2)(layer, 0.5f)));
    })",
                                     "-cl-std=CL3.0");
  const std::vector<uint16_t> depths{65535, 65535};
  const Image out = make_image({CL_DEPTH, CL_FLOAT}, describe(CL_MEM_OBJECT_IMAGE2D_ARRAY, {1, 1, 4}));
  run(kernel, {{4}}, make_plane({CL_DEPTH, CL_UNORM_INT16}, 2, 1, depths.data()), out);
  EXPECT_EQ(read_image<float>(out, {1, 1, 4}), (Floats{0.5, 1, 0.5, 0}));
}

TEST_F(ImageKernels, AnImageBufferWritesThroughToItsBuffer) {
  const Kernel kernel = build_kernel(R"(
    kernel void negate(read_only image1d_buffer_t in, write_only image1d_buffer_t out) {
      int x = get_global_id(0);
      write_imagei(out, x, -read_imagei(in, x).yxzw);
    })");
  const auto pairs_of = [&](cl_mem buffer) {
    cl_image_desc description = describe(CL_MEM_OBJECT_IMAGE1D_BUFFER, {2, 1, 1});
    description.buffer = buffer;
    return make_image({CL_RG, CL_SIGNED_INT32}, description);
  };
  const Buffer out = upload(Ints(5, 9));
  run(kernel, {{2}}, pairs_of(upload(Ints{1, 2, 3, 4})), pairs_of(out));
  EXPECT_EQ(download<int>(out), (Ints{-2, -1, -4, -3, 9}));
}

TEST_F(ImageKernels, UnalignedHostPixelsWork) {
  const Kernel kernel = build_kernel(R"(
    kernel void copy(read_only image1d_t from, write_only image1d_t to) {
      int x = get_global_id(0);
      write_imageui(to, x, read_imageui(from, x));
    })");
  constexpr size_t width = 70;
  const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT32};
  const cl_image_desc line = describe(CL_MEM_OBJECT_IMAGE1D, {width, 1, 1});
  Bytes from = counting_bytes(1 + 16 * width);
  Bytes to(from.size());
  run(kernel, {{width}}, make_image(format, line, &from[1], CL_MEM_USE_HOST_PTR),
      make_image(format, line, &to[1], CL_MEM_USE_HOST_PTR));
  EXPECT_EQ(to, from);
}

}  // namespace
}  // namespace tandem::test
