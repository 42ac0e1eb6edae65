// The checks that the entry points for images and samplers share.
#pragma once

#include "api/entry.hpp"
#include "core/image.hpp"

namespace tandem {

inline bool supports_images(const Context& context) {
  return context.any_device([](const DeviceTraits& traits) { return traits.images; });
}

inline Context& checked_image_context(cl_context handle) {
  auto& context = checked<Context>(handle);
  require(supports_images(context), CL_INVALID_OPERATION, "no device of the context supports images");
  return context;
}

inline Image& as_image(Memory& memory) {
  require(memory.is_image(), CL_INVALID_MEM_OBJECT, "the memory object is not an image");
  return static_cast<Image&>(memory);
}

}  // namespace tandem
