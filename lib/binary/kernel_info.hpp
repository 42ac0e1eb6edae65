// What the runtime knows about a kernel without looking at its code.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace tandem {

enum class ArgumentKind : uint8_t { value, global_pointer, constant_pointer, local_pointer, image, sampler };

enum class ImageAccess : uint8_t { none, read_only, write_only, read_write };

struct ArgumentInfo {
  ArgumentKind kind = ArgumentKind::value;
  uint32_t size = 0;  // in bytes, for a value
  std::string name;
  std::string type_name;
  ImageAccess access = ImageAccess::none;
  bool is_const = false;
  bool is_restrict = false;
  bool is_volatile = false;
};

struct KernelInfo {
  std::string name;
  std::vector<ArgumentInfo> arguments;
  std::string attributes;                         // as CL_KERNEL_ATTRIBUTES spells them
  std::array<uint32_t, 3> required_group_size{};  // zeros when any size will do
  bool needs_uniform_groups = true;
  uint64_t local_bytes = 0;    // of the local variables that it declares
  uint64_t private_bytes = 0;  // per work-item
};

}  // namespace tandem
