// Creating images and samplers, and asking about them.
#include "images/image_test.hpp"

namespace tandem::test {
namespace {

class ImageObjects : public ImageTest {
 protected:
  cl_int refusal(const cl_image_format& format, const cl_image_desc& description, cl_mem_flags flags = 0,
                 void* pixels = nullptr) {
    return creation_error(clCreateImage, context, flags, &format, &description, pixels);
  }

  static cl_image_desc view_of(cl_mem parent, cl_mem_object_type type, const Box& size,
                               size_t row_pitch = 0) {
    cl_image_desc description = describe(type, size, row_pitch);
    description.mem_object = parent;
    return description;
  }
};

TEST_F(ImageObjects, EachTypeReportsOnlyTheSizesThatItHas) {
  using Answers = std::vector<size_t>;
  const auto answers = [&](cl_mem_object_type type) {
    const Image image = make_image(rgba8, {type, 5, 6, 7, 8});
    Answers values;
    for (const cl_image_info name : {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE,
                                     CL_IMAGE_ROW_PITCH, CL_IMAGE_SLICE_PITCH}) {
      values.push_back(info<size_t>(clGetImageInfo, image, name));
    }
    return values;
  };
  EXPECT_EQ(answers(CL_MEM_OBJECT_IMAGE1D), (Answers{5, 0, 0, 0, 20, 0}));
  EXPECT_EQ(answers(CL_MEM_OBJECT_IMAGE1D_ARRAY), (Answers{5, 0, 0, 8, 20, 20}));
  EXPECT_EQ(answers(CL_MEM_OBJECT_IMAGE2D), (Answers{5, 6, 0, 0, 20, 0}));
  EXPECT_EQ(answers(CL_MEM_OBJECT_IMAGE2D_ARRAY), (Answers{5, 6, 0, 8, 20, 120}));
  EXPECT_EQ(answers(CL_MEM_OBJECT_IMAGE3D), (Answers{5, 6, 7, 0, 20, 120}));
}

TEST_F(ImageObjects, BadFormatsAreToldFromUnsupportedOnes) {
  const cl_image_desc plane = describe(CL_MEM_OBJECT_IMAGE2D, {4, 4, 1});
  EXPECT_EQ(creation_error(clCreateImage, context, 0, nullptr, &plane, nullptr),
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(refusal({CL_FLOAT, CL_RGBA}, plane), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(refusal({CL_RGBA, CL_UNORM_SHORT_565}, plane), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(refusal({CL_RGx, CL_UNORM_INT8}, plane), CL_IMAGE_FORMAT_NOT_SUPPORTED);
  EXPECT_EQ(refusal({CL_DEPTH, CL_FLOAT}, describe(CL_MEM_OBJECT_IMAGE3D, {4, 4, 4})),
            CL_IMAGE_FORMAT_NOT_SUPPORTED);
}

TEST_F(ImageObjects, BadSizesAndPitchesAreRefused) {
  const auto widest = info<size_t>(clGetDeviceInfo, device, CL_DEVICE_IMAGE2D_MAX_WIDTH);
  Bytes pixels(1024);
  const auto with_pitches = [&](size_t row, size_t slice) {
    return refusal(rgba8, describe(CL_MEM_OBJECT_IMAGE3D, {4, 4, 4}, row, slice), CL_MEM_COPY_HOST_PTR,
                   pixels.data());
  };
  EXPECT_EQ(refusal(rgba8, describe(CL_MEM_OBJECT_BUFFER, {4, 4, 1})), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(refusal(rgba8, describe(CL_MEM_OBJECT_IMAGE2D, {4, 0, 1})), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(refusal(rgba8, describe(CL_MEM_OBJECT_IMAGE2D, {widest + 1, 1, 1})), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(refusal(rgba8, describe(CL_MEM_OBJECT_IMAGE2D, {4, 4, 1}, 32)), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(refusal(rgba8, describe(CL_MEM_OBJECT_IMAGE2D, {4, 4, 1}), CL_MEM_USE_HOST_PTR),
            CL_INVALID_HOST_PTR);
  EXPECT_EQ(with_pitches(12, 0), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(with_pitches(18, 0), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(with_pitches(16, 48), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(with_pitches(SIZE_MAX / 2 + 1, 0), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(creation_error(clCreateImage2D, context, CL_MEM_COPY_HOST_PTR, &rgba8, 4, 4, 12, pixels.data()),
            CL_INVALID_IMAGE_SIZE);
}

TEST_F(ImageObjects, PaddedHostPixelsAreCopiedWithoutThePadding) {
  const Bytes pixels = counting_bytes(14);  // ends with the last pixel
  const Image image = make_image(r_byte, describe(CL_MEM_OBJECT_IMAGE3D, {2, 2, 2}, 3, 9), pixels.data());
  EXPECT_EQ(read_image(image, {2, 2, 2}), (Bytes{0, 1, 3, 4, 9, 10, 12, 13}));
}

TEST_F(ImageObjects, AnImageSharesAndOutlivesItsBuffer) {
  Buffer buffer = make_buffer(12, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, counting_bytes(12).data());
  const Image image = make_image(r_byte, view_of(buffer, CL_MEM_OBJECT_IMAGE2D, {2, 3, 1}, 4));
  EXPECT_EQ(info<cl_mem>(clGetImageInfo, image, CL_IMAGE_BUFFER), buffer.get());
  EXPECT_EQ(info<cl_mem_flags>(clGetMemObjectInfo, image, CL_MEM_FLAGS),
            CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR);
  const uint8_t changed = 99;
  check(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 5, 1, &changed, 0, nullptr, nullptr));
  buffer = Buffer();
  EXPECT_EQ(read_image(image, {2, 3, 1}), (Bytes{0, 1, 4, 99, 8, 9}));
}

TEST_F(ImageObjects, AViewMustFitItsParent) {
  const Buffer buffer = make_buffer(64, CL_MEM_READ_ONLY);
  const Image plane = make_plane(rgba8, 4, 4);
  EXPECT_EQ(refusal(rgba8, view_of(buffer, CL_MEM_OBJECT_IMAGE1D_BUFFER, {17, 1, 1})), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(refusal(rgba8, view_of(buffer, CL_MEM_OBJECT_IMAGE2D, {4, 4, 1}, 20)), CL_INVALID_IMAGE_SIZE);
  EXPECT_EQ(refusal(rgba8, view_of(buffer, CL_MEM_OBJECT_IMAGE2D, {4, 4, 1}), CL_MEM_READ_WRITE),
            CL_INVALID_VALUE);
  EXPECT_EQ(refusal(rgba8, view_of(buffer, CL_MEM_OBJECT_IMAGE3D, {2, 2, 2})), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(refusal(rgba8, view_of(nullptr, CL_MEM_OBJECT_IMAGE1D_BUFFER, {4, 1, 1})),
            CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(refusal(rgba8, view_of(plane, CL_MEM_OBJECT_IMAGE2D, {4, 2, 1})), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_EQ(refusal(r_float, view_of(plane, CL_MEM_OBJECT_IMAGE2D, {4, 4, 1})),
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
}

TEST_F(ImageObjects, AnSrgbViewSharesTheBytesOfALinearImage) {
  const Image linear = make_plane(rgba8, 1, 1);
  const Image view = make_image({CL_sRGBA, CL_UNORM_INT8}, view_of(linear, CL_MEM_OBJECT_IMAGE2D, {1, 1, 1}));
  const float colour[] = {0, 0.5F, 1, 0.2F};
  check(clEnqueueFillImage(queue, view, colour, Box{}.data(), Box{1, 1, 1}.data(), 0, nullptr, nullptr));
  EXPECT_EQ(read_image(linear, {1, 1, 1}), (Bytes{0, 188, 255, 51}));
}

TEST_F(ImageObjects, ABufferIsNoImageAndTheReverse) {
  size_t value = 0;
  EXPECT_EQ(clGetImageInfo(make_buffer(16), CL_IMAGE_WIDTH, sizeof value, &value, nullptr),
            CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clEnqueueReadBuffer(queue, make_plane(rgba8, 2, 2), CL_TRUE, 0, 1, &value, 0, nullptr, nullptr),
            CL_INVALID_MEM_OBJECT);
}

TEST_F(ImageObjects, ASamplerKeepsItsPropertiesAndDefaults) {
  using Properties = std::array<cl_sampler_properties, 3>;
  const Properties given{CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
  const Sampler sampler = create(clCreateSamplerWithProperties, context, given.data());
  EXPECT_EQ(info<Properties>(clGetSamplerInfo, sampler, CL_SAMPLER_PROPERTIES), given);
  EXPECT_EQ(info<cl_filter_mode>(clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE), CL_FILTER_LINEAR);
  EXPECT_EQ(info<cl_addressing_mode>(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE),
            CL_ADDRESS_CLAMP);
  EXPECT_EQ(info<cl_bool>(clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE);
}

TEST_F(ImageObjects, BadSamplersAreRefused) {
  const cl_sampler_properties twice[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, CL_SAMPLER_FILTER_MODE,
                                         CL_FILTER_LINEAR, 0};
  EXPECT_EQ(creation_error(clCreateSamplerWithProperties, context, twice), CL_INVALID_VALUE);
  EXPECT_EQ(creation_error(clCreateSampler, context, CL_TRUE, CL_FILTER_LINEAR, CL_FILTER_LINEAR),
            CL_INVALID_VALUE);
  EXPECT_EQ(creation_error(clCreateSampler, context, CL_TRUE, CL_ADDRESS_NONE, CL_ADDRESS_NONE),
            CL_INVALID_VALUE);
}

}  // namespace
}  // namespace tandem::test
