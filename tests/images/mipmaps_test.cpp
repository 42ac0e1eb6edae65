#include "images/image_test.hpp"

namespace tandem::test {
namespace {

class Mipmaps : public ImageTest {
 protected:
  static cl_image_desc with_levels(cl_uint levels) {
    cl_image_desc description = describe(CL_MEM_OBJECT_IMAGE2D, {8, 4, 1});
    description.num_mip_levels = levels;
    return description;
  }

  // Each level holds ten times its number.
  Mipmaps() {
    for (size_t level = 0; level < 4; ++level) {
      const float colour[4] = {10 * static_cast<float>(level)};
      const Box region{size_t{8} >> level, std::max<size_t>(4 >> level, 1), 1};
      check(clEnqueueFillImage(queue, image, colour, Box{0, 0, level}.data(), region.data(), 0, nullptr,
                               nullptr));
    }
  }

  Image image = make_image(r_float, with_levels(4));
};

TEST_F(Mipmaps, AKernelChoosesAndBlendsLevels) {
  const cl_sampler_properties blending[] = {CL_SAMPLER_MIP_FILTER_MODE_KHR, CL_FILTER_LINEAR, 0};
  const Buffer x = make_buffer(6 * sizeof(float));
  run(build_kernel(R"(
    kernel void k(read_only image2d_t image, sampler_t nearest, sampler_t blending, global float* x) {
      x[0] = read_imagef(image, nearest, (float2)0.5f).x;
      x[1] = read_imagef(image, nearest, (float2)0.5f, 1.75f).x;
      x[2] = read_imagef(image, blending, (float2)0.5f, 1.75f).x;
      x[3] = read_imagef(image, blending, (float2)0.5f, 99.0f).x;
      x[4] = read_imagef(image, nearest, (float2)0.5f, (float2)(0.25f, 0), (float2)(0, 0.25f)).x;
      x[5] = get_image_num_mip_levels(image);
    })",
                   "-cl-std=CL3.0"),
      {{1}}, image, make_sampler(true, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST),
      Sampler(create(clCreateSamplerWithProperties, context, blending)), x);
  EXPECT_EQ(download<float>(x), (std::vector<float>{0, 20, 17.5, 30, 10, 4}));
}

TEST_F(Mipmaps, AWriteStaysInItsLevel) {
  run(build_kernel(R"(
    kernel void k(write_only image2d_t image) {
      write_imagef(image, (int2)(1 + get_global_id(0), 0), 2, (float4)5);
      write_imagef(image, (int2)0, 4, (float4)5);
    })",
                   "-cl-std=CL3.0"),
      {{8}}, image);
  EXPECT_EQ(read_image<float>(image, {2, 1, 1}, {0, 0, 2}), (std::vector<float>{20, 5}));
  EXPECT_EQ(read_image<float>(image, {1, 1, 1}, {0, 0, 3}), (std::vector<float>{30}));
}

TEST_F(Mipmaps, MisuseHasItsCode) {
  const cl_image_desc too_many = with_levels(17);
  EXPECT_EQ(creation_error(clCreateImage, context, 0, &r_float, &too_many, nullptr),
            CL_INVALID_IMAGE_DESCRIPTOR);
  const auto read = [&](const Box& origin) {
    float pixel = 0;
    return clEnqueueReadImage(queue, image, CL_TRUE, origin.data(), Box{1, 1, 1}.data(), 0, 0, &pixel, 0,
                              nullptr, nullptr);
  };
  EXPECT_EQ(read({0, 0, 4}), CL_INVALID_MIP_LEVEL);
  EXPECT_EQ(read({2, 0, 2}), CL_INVALID_VALUE);
}

using ImageBlocks = ImageTest;

TEST_F(ImageBlocks, SubGroupsReadAndWriteBlocksOfBytes) {
  const Bytes pixels = counting_bytes(128);
  const Image to = make_plane(r_byte, 64, 2);
  run(build_kernel(R"(
    kernel void k(read_only image2d_t from, write_only image2d_t to) {
      intel_sub_group_block_write2(to, (int2)0, intel_sub_group_block_read2(from, (int2)0).yx);
    })"),
      {{16}, {16}}, make_plane(r_byte, 64, 2, pixels.data()), to);
  EXPECT_EQ(read_image(to, {64, 1, 1}), Bytes(pixels.begin() + 64, pixels.end()));
  EXPECT_EQ(read_image(to, {64, 1, 1}, {0, 1, 0}), Bytes(pixels.begin(), pixels.begin() + 64));
}

}  // namespace
}  // namespace tandem::test
