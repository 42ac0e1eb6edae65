// Reading, writing, copying, filling and mapping images. A pixel is one byte.
#include "images/image_test.hpp"

namespace tandem::test {
namespace {

class ImageCommands : public ImageTest {
 protected:
  Image counting(cl_mem_object_type type, const Box& size, cl_mem_flags flags = 0) {
    return make_image(r_byte, describe(type, size), counting_bytes(size[0] * size[1] * size[2]).data(),
                      flags);
  }

  cl_int read(cl_mem image, const Box& origin, const Box& region, size_t row_pitch = 0,
              size_t slice_pitch = 0) {
    return clEnqueueReadImage(queue, image, CL_TRUE, origin.data(), region.data(), row_pitch, slice_pitch,
                              host.data(), 0, nullptr, nullptr);
  }

  cl_int copy(cl_mem from, cl_mem to, const Box& from_origin, const Box& to_origin, const Box& region) {
    return clEnqueueCopyImage(queue, from, to, from_origin.data(), to_origin.data(), region.data(), 0,
                              nullptr, nullptr);
  }

  Bytes host = Bytes(10, 255);
};

TEST_F(ImageCommands, AReadLeavesTheHostsPaddingAlone) {
  check(read(counting(CL_MEM_OBJECT_IMAGE3D, {4, 3, 3}), {1, 1, 1}, {1, 2, 2}, 2, 6));
  EXPECT_EQ(host, (Bytes{17, 255, 21, 255, 255, 255, 29, 255, 33, 255}));
}

TEST_F(ImageCommands, TheLayersOfALineArrayAreASlicePitchApart) {
  const Image array = counting(CL_MEM_OBJECT_IMAGE1D_ARRAY, {4, 3, 1});
  check(read(array, {2, 1, 0}, {2, 2, 1}, 3, 6));
  EXPECT_EQ(host, (Bytes{6, 7, 255, 255, 255, 255, 10, 11, 255, 255}));
}

TEST_F(ImageCommands, AWriteChangesOnlyItsRegion) {
  const Image image = counting(CL_MEM_OBJECT_IMAGE2D, {3, 3, 1});
  const Bytes pixels{50, 51, 0, 52, 53};
  check(clEnqueueWriteImage(queue, image, CL_FALSE, Box{1, 1, 0}.data(), Box{2, 2, 1}.data(), 3, 0,
                            pixels.data(), 0, nullptr, nullptr));
  EXPECT_EQ(read_image(image, {3, 3, 1}), (Bytes{0, 1, 2, 3, 50, 51, 6, 52, 53}));
}

TEST_F(ImageCommands, CopiesCrossBetweenTypesOfImage) {
  const Image volume = counting(CL_MEM_OBJECT_IMAGE3D, {3, 2, 2});
  const Image array = counting(CL_MEM_OBJECT_IMAGE1D_ARRAY, {2, 3, 1});
  check(copy(volume, array, {1, 0, 1}, {0, 1, 0}, {2, 2, 1}));
  EXPECT_EQ(read_image(array, {2, 3, 1}), (Bytes{0, 1, 7, 8, 10, 11}));
}

TEST_F(ImageCommands, ACopyWithinAnImageMayInterleaveButNotOverlap) {
  const Image image = counting(CL_MEM_OBJECT_IMAGE2D, {4, 2, 1});
  EXPECT_EQ(copy(image, image, {0, 0, 0}, {1, 0, 0}, {2, 2, 1}), CL_MEM_COPY_OVERLAP);
  check(copy(image, image, {0, 0, 0}, {2, 0, 0}, {2, 2, 1}));
  EXPECT_EQ(read_image(image, {4, 2, 1}), (Bytes{0, 1, 0, 1, 4, 5, 4, 5}));
  EXPECT_EQ(copy(image, make_plane(rgba8, 4, 2), {}, {}, {1, 1, 1}), CL_IMAGE_FORMAT_MISMATCH);
}

TEST_F(ImageCommands, ABufferHoldsARegionPacked) {
  const Image image = counting(CL_MEM_OBJECT_IMAGE2D_ARRAY, {2, 2, 2});
  const Buffer buffer = upload(Bytes(5, 255));
  const Box column{1, 2, 2};
  const auto to_buffer = [&](size_t offset) {
    return clEnqueueCopyImageToBuffer(queue, image, buffer, Box{1, 0, 0}.data(), column.data(), offset, 0,
                                      nullptr, nullptr);
  };
  EXPECT_EQ(to_buffer(2), CL_INVALID_VALUE);
  check(to_buffer(1));
  EXPECT_EQ(download<uint8_t>(buffer), (Bytes{255, 1, 3, 5, 7}));
  check(
      clEnqueueCopyBufferToImage(queue, buffer, image, 0, Box{}.data(), column.data(), 0, nullptr, nullptr));
  EXPECT_EQ(read_image(image, {2, 2, 2}), (Bytes{255, 1, 1, 3, 3, 5, 5, 7}));
}

TEST_F(ImageCommands, AFillChangesOnlyItsRegion) {
  const Image image = counting(CL_MEM_OBJECT_IMAGE3D, {2, 2, 2});
  const cl_uint colour[] = {1000, 0, 0, 0};
  check(clEnqueueFillImage(queue, image, colour, Box{0, 1, 0}.data(), Box{2, 1, 2}.data(), 0, nullptr,
                           nullptr));
  EXPECT_EQ(read_image(image, {2, 2, 2}), (Bytes{0, 1, 255, 255, 4, 5, 255, 255}));
}

TEST_F(ImageCommands, AMapPointsIntoTheUsersPixels) {
  Bytes pixels = counting_bytes(24);
  const Image image = make_image(r_byte, describe(CL_MEM_OBJECT_IMAGE3D, {2, 2, 2}, 4, 12), pixels.data(),
                                 CL_MEM_USE_HOST_PTR);
  size_t row_pitch = 0;
  size_t slice_pitch = 0;
  const Box one{1, 1, 1};
  auto* mapped =
      static_cast<uint8_t*>(create(clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_WRITE, one.data(),
                                   one.data(), &row_pitch, &slice_pitch, 0, nullptr, nullptr));
  EXPECT_EQ(mapped, &pixels[1 + 4 + 12]);
  EXPECT_EQ(row_pitch, 4);
  EXPECT_EQ(slice_pitch, 12);
  *mapped = 77;
  check(clEnqueueUnmapMemObject(queue, image, mapped, 0, nullptr, nullptr));
  EXPECT_EQ(read_image(image, {2, 1, 1}, {0, 1, 1}), (Bytes{16, 77}));
}

TEST_F(ImageCommands, BadRegionsAreRefusedAndTouchNothing) {
  const Image image = counting(CL_MEM_OBJECT_IMAGE2D, {3, 3, 1});
  EXPECT_EQ(read(image, {2, 0, 0}, {2, 1, 1}), CL_INVALID_VALUE);
  EXPECT_EQ(read(image, {0, 0, 1}, {1, 1, 1}), CL_INVALID_VALUE);
  EXPECT_EQ(read(image, {0, 0, 0}, {1, 1, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(read(image, {1, 0, 0}, {SIZE_MAX, 1, 1}), CL_INVALID_VALUE);
  EXPECT_EQ(read(image, {0, 0, 0}, {3, 2, 1}, 2), CL_INVALID_VALUE);
  EXPECT_EQ(read(counting(CL_MEM_OBJECT_IMAGE1D, {3, 1, 1}, CL_MEM_HOST_NO_ACCESS), {}, {1, 1, 1}),
            CL_INVALID_OPERATION);
  EXPECT_EQ(host, Bytes(10, 255));
}

}  // namespace
}  // namespace tandem::test
