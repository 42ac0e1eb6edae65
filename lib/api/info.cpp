#include "api/info.hpp"

#include "core/error.hpp"

namespace tandem {

Info::Info(const void* data, size_t size) {
  if (size > 0) bytes_.assign(static_cast<const char*>(data), size);
}

Info Info::text(std::string_view text) {
  Info info(text.data(), text.size());
  info.bytes_.push_back('\0');
  return info;
}

void Info::deliver(size_t capacity, void* value, size_t* size) const {
  if (value) {
    if (capacity < bytes_.size()) {
      fail(CL_INVALID_VALUE, "the answer has " + std::to_string(bytes_.size()) +
                                 " bytes, and param_value_size is " + std::to_string(capacity));
    }
    bytes_.copy(static_cast<char*>(value), bytes_.size());
  }
  if (size) *size = bytes_.size();
}

}  // namespace tandem
