// An image is a memory object with a format and a shape. Its pixels lie row by row, as the host sees them.
#pragma once

#include "core/image_format.hpp"
#include "core/memory.hpp"

namespace tandem {

// The layers of both kinds of array are slices. A dimension that the image lacks has size 1.
struct ImageLayout {
  cl_mem_object_type type;
  cl_image_format format;
  Size3 size;  // in pixels, rows and slices
  Pitch pitch;
  cl_uint levels = 0;  // as the user gave them

  bool has_mipmaps() const { return is_full_build && levels > 1; }
  // The next smaller level, as an image of its own.
  ImageLayout halved() const;
  bool has_rows() const;
  bool has_slices() const { return is_array() || type == CL_MEM_OBJECT_IMAGE3D; }
  bool is_array() const { return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY; }
  size_t row_bytes() const { return size[0] * pixel_bytes(format); }
  size_t level_bytes() const { return size[2] * pitch.slice; }
  size_t bytes() const { return level_bytes() + (has_mipmaps() ? halved().bytes() : 0); }
};

// A box of pixels, as bytes of the memory object.
struct ImageRegion {
  size_t offset;
  Size3 extent;
  Pitch pitch;

  size_t pixel_data_bytes() const { return extent[0] * extent[1] * extent[2]; }
  size_t spanned_bytes() const { return bytes_spanned(extent, pitch); }
  bool has_gaps() const { return spanned_bytes() != pixel_data_bytes(); }
};

class Image : public Memory {
 public:
  // Uses or copies the pixels at `host_pointer`, as the flags say.
  Image(Context& context, const ImageLayout& layout, cl_mem_flags flags, void* host_pointer,
        std::vector<cl_mem_properties> properties);
  // Shares the bytes of a buffer or of another image.
  Image(Memory& parent, const ImageLayout& layout, cl_mem_flags flags,
        std::vector<cl_mem_properties> properties);

  const ImageLayout& layout() const { return layout_; }
  std::span<const std::byte> descriptor() const override { return std::as_bytes(std::span(&descriptor_, 1)); }

  // Takes the API's coordinates, in which the layers of a 1D array are rows and a mipmap's level comes last.
  // Fails with CL_INVALID_VALUE unless they give a box within the image.
  ImageRegion locate(const size_t* origin, const size_t* region) const;

  // The level that such an origin names, and where it starts. Fails with CL_INVALID_MIP_LEVEL.
  std::pair<ImageLayout, size_t> level_at(const size_t* origin) const;

  Span source(const ImageRegion& region) { return span(region.offset, region.spanned_bytes(), Access::read); }
  Span destination(const ImageRegion& region) {
    return span(region.offset, region.spanned_bytes(),
                region.has_gaps() ? Access::update : Access::overwrite);
  }

 private:
  ImageLayout layout_;
  cpu::ImageDescriptor descriptor_;
};

}  // namespace tandem
