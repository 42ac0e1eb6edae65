// The answer to a clGet...Info query, and the size-and-copy protocol that all of them share.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/opencl.hpp"

namespace tandem {

class Info {
 public:
  // The type is always spelled out, as the specification gives it.
  template <class T>
  static Info of(const std::type_identity_t<T>& value) {
    return {&value, sizeof(T)};  // NOLINT(bugprone-sizeof-expression): handles are pointers
  }
  template <class T>
  static Info array(std::span<const std::type_identity_t<T>> values) {
    return {values.data(), values.size_bytes()};
  }
  static Info text(std::string_view text);

  void deliver(size_t capacity, void* value, size_t* size) const;

 private:
  Info(const void* data, size_t size);

  std::string bytes_;
};

}  // namespace tandem
