#include "images/image_test.hpp"

#include <numeric>

namespace tandem::test {

cl_image_desc describe(cl_mem_object_type type, const Box& size, size_t row_pitch, size_t slice_pitch) {
  const size_t layers = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? size[1] : size[2];
  return {type, size[0], size[1], size[2], layers, row_pitch, slice_pitch};
}

Bytes counting_bytes(size_t count) {
  Bytes bytes(count);
  std::iota(bytes.begin(), bytes.end(), 0);
  return bytes;
}

Image ImageTest::make_image(const cl_image_format& format, const cl_image_desc& description,
                            const void* pixels, cl_mem_flags flags) {
  if (pixels && !(flags & CL_MEM_USE_HOST_PTR)) flags |= CL_MEM_COPY_HOST_PTR;
  return create(clCreateImage, context, flags, &format, &description, const_cast<void*>(pixels));
}

Image ImageTest::make_plane(const cl_image_format& format, size_t width, size_t height, const void* pixels) {
  return make_image(format, describe(CL_MEM_OBJECT_IMAGE2D, {width, height, 1}), pixels);
}

Sampler ImageTest::make_sampler(bool normalized, cl_addressing_mode addressing, cl_filter_mode filter) {
  return create(clCreateSampler, context, normalized, addressing, filter);
}

}  // namespace tandem::test
