// Every addressing and filter mode on every type of image, against a model that tiles the plane.
#include <algorithm>
#include <cmath>

#include "images/image_test.hpp"

namespace tandem::test {
namespace {

using Point = std::array<float, 4>;

struct Shape {
  const char* name;
  cl_mem_object_type type;
  Box size;
  int filtered_axes;  // an array's layer is the next coordinate
  const char* coordinates;
};

// Sizes are powers of two, so that normalized coordinates are exact.
constexpr Shape shapes[] = {
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D, {8, 1, 1}, 1, ".x"},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, {8, 3, 1}, 1, ".xy"},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D, {8, 4, 1}, 2, ".xy"},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, {8, 4, 3}, 2, ""},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D, {8, 4, 2}, 3, ""},
};

struct Mode {
  bool normalized;
  cl_addressing_mode addressing;
  cl_filter_mode filter;
};

float pixel_value(size_t index) { return 1 + index * 37 % 101; }

// The pixel that stands at `i` on an endless axis, or -1 for the border.
int tile(int i, int size, cl_addressing_mode addressing) {
  const int in_pair = (i % (2 * size) + 2 * size) % (2 * size);
  switch (addressing) {
    case CL_ADDRESS_CLAMP: return i >= 0 && i < size ? i : -1;
    case CL_ADDRESS_REPEAT: return in_pair % size;
    case CL_ADDRESS_MIRRORED_REPEAT: return std::min(in_pair, 2 * size - 1 - in_pair);
    default: return std::clamp(i, 0, size - 1);
  }
}

// `at` is in pixels. The axes above `axis` have chosen the pixels that start at `index`.
double sample(const Shape& shape, const Mode& mode, const Point& at, int axis = 2, size_t index = 0) {
  if (axis < 0) return pixel_value(index);
  const int size = shape.size[axis];
  const auto along = [&](int i) { return i < 0 ? 0 : sample(shape, mode, at, axis - 1, index * size + i); };
  if (axis >= shape.filtered_axes) return along(std::clamp<int>(std::rint(at[axis]), 0, size - 1));
  if (mode.filter == CL_FILTER_NEAREST) return along(tile(std::floor(at[axis]), size, mode.addressing));
  const int first = std::floor(at[axis] - 0.5);
  const double weight = at[axis] - 0.5 - first;
  return (1 - weight) * along(tile(first, size, mode.addressing)) +
         weight * along(tile(first + 1, size, mode.addressing));
}

// Within `reach` image sizes of the image, and never on the line between two pixels.
std::vector<Point> scatter(const Shape& shape, int reach) {
  std::vector<Point> points(301);
  uint32_t state = 1;
  for (Point& point : points) {
    for (int axis = 0; axis < 3; ++axis) {
      state = state * 1664525 + 1013904223;
      const int size = shape.size[axis];
      point[axis] = (state >> 16) % (4 * size * (2 * reach + 1)) / 4.0F + 0.125F - reach * size;
    }
  }
  return points;
}

class ImageSampling : public ImageTest, public testing::WithParamInterface<Shape> {
 protected:
  ImageSampling() {
    std::vector<float> pixels(shape.size[0] * shape.size[1] * shape.size[2]);
    for (size_t i = 0; i < pixels.size(); ++i) pixels[i] = pixel_value(i);
    image = make_image(r_float, describe(shape.type, shape.size), pixels.data());
    program = build(R"(
      kernel void at_float(read_only IMAGE image, sampler_t sampler, global const float4* at, global float* out) {
        out[get_global_id(0)] = read_imagef(image, sampler, at[get_global_id(0)] PART).x;
      }
      kernel void at_int(read_only IMAGE image, sampler_t sampler, global const float4* at, global float* out) {
        out[get_global_id(0)] = read_imagef(image, sampler, convert_int4_rtn(at[get_global_id(0)]) PART).x;
      })",
                    std::string("-DIMAGE=") + shape.name + " -DPART=" + shape.coordinates);
  }

  std::vector<float> read_at(const char* kernel, const Mode& mode, std::vector<Point> points) {
    for (Point& point : points) {
      for (int axis = 0; mode.normalized && axis < shape.filtered_axes; ++axis)
        point[axis] /= shape.size[axis];
    }
    const Buffer out = make_buffer(points.size() * sizeof(float));
    run(make_kernel(program, kernel), {{points.size()}}, image,
        make_sampler(mode.normalized, mode.addressing, mode.filter), upload(points), out);
    return download<float>(out);
  }

  void expect_samples(const char* kernel, const Mode& mode, const std::vector<Point>& points) {
    const std::vector<float> values = read_at(kernel, mode, points);
    for (size_t i = 0; i < points.size(); ++i) {
      ASSERT_EQ(values[i], sample(shape, mode, points[i]))
          << std::hex << mode.normalized << " " << mode.addressing << " " << mode.filter << " at "
          << testing::PrintToString(points[i]);
    }
  }

  const Shape shape = GetParam();
  Image image;
  Program program;
};

TEST_P(ImageSampling, FloatCoordinatesFollowEveryMode) {
  for (const cl_filter_mode filter : {CL_FILTER_NEAREST, CL_FILTER_LINEAR}) {
    expect_samples("at_float", {false, CL_ADDRESS_NONE, filter}, scatter(shape, 0));
    expect_samples("at_float", {false, CL_ADDRESS_CLAMP, filter}, scatter(shape, 1));
    expect_samples("at_float", {true, CL_ADDRESS_CLAMP_TO_EDGE, filter}, scatter(shape, 1));
    expect_samples("at_float", {true, CL_ADDRESS_REPEAT, filter}, scatter(shape, 3));
    expect_samples("at_float", {true, CL_ADDRESS_MIRRORED_REPEAT, filter}, scatter(shape, 3));
  }
}

TEST_P(ImageSampling, IntegerCoordinatesFollowEveryMode) {
  for (const cl_addressing_mode addressing : {CL_ADDRESS_NONE, CL_ADDRESS_CLAMP, CL_ADDRESS_CLAMP_TO_EDGE}) {
    std::vector<Point> points = scatter(shape, addressing == CL_ADDRESS_NONE ? 0 : 1);
    for (Point& point : points) {
      for (float& coordinate : point) coordinate = std::floor(coordinate);
    }
    expect_samples("at_int", {false, addressing, CL_FILTER_NEAREST}, points);
  }
}

TEST_P(ImageSampling, WildCoordinatesStayInTheImage) {
  std::vector<Point> points;
  for (const float wild : {NAN, INFINITY, -INFINITY, 3e38F, -3e9F, -1e-30F})
    points.push_back({wild, wild, wild});
  for (const cl_filter_mode filter : {CL_FILTER_NEAREST, CL_FILTER_LINEAR}) {
    for (const cl_addressing_mode addressing :
         {CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT}) {
      for (const float value : read_at("at_float", {true, addressing, filter}, points)) {
        EXPECT_TRUE(value >= 1 && value <= 101) << value;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, ImageSampling, testing::ValuesIn(shapes),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace tandem::test
