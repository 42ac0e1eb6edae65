// What the image tests share.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "support/opencl_test.hpp"

namespace tandem::test {

using Image = Buffer;
using Box = std::array<size_t, 3>;
using Bytes = std::vector<uint8_t>;

inline constexpr cl_image_format rgba8{CL_RGBA, CL_UNORM_INT8};
inline constexpr cl_image_format r_byte{CL_R, CL_UNSIGNED_INT8};
inline constexpr cl_image_format r_float{CL_R, CL_FLOAT};

// `size` is in the API's coordinates, in which the layers of a 1D array are rows.
cl_image_desc describe(cl_mem_object_type type, const Box& size, size_t row_pitch = 0,
                       size_t slice_pitch = 0);

Bytes counting_bytes(size_t count);

class ImageTest : public OpenClTest {
 protected:
  // Copies the pixels, if there are any.
  Image make_image(const cl_image_format& format, const cl_image_desc& description,
                   const void* pixels = nullptr, cl_mem_flags flags = 0);
  Image make_plane(const cl_image_format& format, size_t width, size_t height, const void* pixels = nullptr);
  Sampler make_sampler(bool normalized, cl_addressing_mode addressing, cl_filter_mode filter);

  template <class T = uint8_t>
  std::vector<T> read_image(cl_mem image, const Box& region, const Box& origin = {}) {
    const auto pixel = info<size_t>(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
    std::vector<T> values(region[0] * region[1] * region[2] * pixel / sizeof(T));
    check(clEnqueueReadImage(queue, image, CL_TRUE, origin.data(), region.data(), 0, 0, values.data(), 0,
                             nullptr, nullptr));
    return values;
  }
};

}  // namespace tandem::test
