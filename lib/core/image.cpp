#include "core/image.hpp"

#include <algorithm>

#include "binary/cpu_abi.hpp"
#include "core/error.hpp"

namespace tandem {
namespace {

static_assert(sizeof(cpu::ImageDescriptor) <= cpu::image_descriptor_bytes);

size_t coordinates_of(const ImageLayout& layout) { return 1 + layout.has_rows() + layout.has_slices(); }

cpu::ImageDescriptor describe(const ImageLayout& layout, std::byte* pixels) {
  cpu::ImageDescriptor descriptor{.channel_order = layout.format.image_channel_order,
                                  .channel_type = layout.format.image_channel_data_type,
                                  .channel_bytes = static_cast<unsigned>(channel_bytes(layout.format)),
                                  .pixel_bytes = static_cast<unsigned>(pixel_bytes(layout.format)),
                                  .width = static_cast<int>(layout.size[0]),
                                  .height = static_cast<int>(layout.size[1]),
                                  .slices = static_cast<int>(layout.size[2]),
                                  .row_pitch = layout.pitch.row,
                                  .slice_pitch = layout.pitch.slice,
                                  .pixels = reinterpret_cast<unsigned char*>(pixels),
                                  .srgb = srgb_tables(layout.format)};
  descriptor.levels = layout.has_mipmaps() ? static_cast<int>(layout.levels) : 1;
  return descriptor;
}

}  // namespace

bool ImageLayout::has_rows() const {
  return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
         type == CL_MEM_OBJECT_IMAGE3D;
}

ImageLayout ImageLayout::halved() const {
  const auto half = [](size_t length) { return std::max<size_t>(length / 2, 1); };
  ImageLayout next{
      type, format, {half(size[0]), half(size[1]), is_array() ? size[2] : half(size[2])}, {}, levels - 1};
  next.pitch = {next.row_bytes(), next.row_bytes() * next.size[1]};
  return next;
}

Image::Image(Context& context, const ImageLayout& layout, cl_mem_flags flags, void* host_pointer,
             std::vector<cl_mem_properties> properties)
    : Memory(context, layout.type, flags, layout.bytes(), host_pointer, std::move(properties)),
      layout_(layout),
      descriptor_(describe(layout, host())) {
  if (!(flags & CL_MEM_COPY_HOST_PTR)) return;
  // Row by row, since the padding after the last row may lie outside the user's allocation.
  const Size3 extent{layout.row_bytes(), layout.size[1], layout.size[2]};
  copy_on_host({host_span(host_pointer, size(), Access::read), host_span(host(), size(), Access::update),
                extent, layout.pitch, layout.pitch});
}

Image::Image(Memory& parent, const ImageLayout& layout, cl_mem_flags flags,
             std::vector<cl_mem_properties> properties)
    : Memory(parent, layout.type, flags, 0, layout.bytes(), std::move(properties)),
      layout_(layout),
      descriptor_(describe(layout, host())) {}

std::pair<ImageLayout, size_t> Image::level_at(const size_t* origin) const {
  std::pair<ImageLayout, size_t> found{layout_, 0};
  if (!layout_.has_mipmaps()) return found;
  const size_t level = origin[coordinates_of(layout_)];
  require(level < layout_.levels, CL_INVALID_MIP_LEVEL, "the image has fewer levels");
  for (size_t i = 0; i < level; ++i) found = {found.first.halved(), found.second + found.first.level_bytes()};
  return found;
}

ImageRegion Image::locate(const size_t* origin, const size_t* region) const {
  require(origin && region, CL_INVALID_VALUE, "origin or region is null");
  const auto [level, start] = level_at(origin);
  Size3 corner{origin[0], origin[1], origin[2]};
  if (layout_.has_mipmaps() && coordinates_of(layout_) < corner.size()) corner[coordinates_of(layout_)] = 0;
  Size3 limit = level.size;
  Pitch pitch = level.pitch;
  if (layout_.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    limit = {limit[0], limit[2], 1};
    pitch = {pitch.slice, level.level_bytes()};
  }
  for (size_t axis = 0; axis < limit.size(); ++axis) {
    require(region[axis] != 0, CL_INVALID_VALUE,
            "region has a zero; a dimension that the image lacks takes 1");
    require(corner[axis] < limit[axis] && region[axis] <= limit[axis] - corner[axis], CL_INVALID_VALUE,
            "origin and region reach outside the image");
  }
  const size_t pixel = descriptor_.pixel_bytes;
  return {.offset = start + corner[0] * pixel + corner[1] * pitch.row + corner[2] * pitch.slice,
          .extent = {region[0] * pixel, region[1], region[2]},
          .pitch = pitch};
}

}  // namespace tandem
