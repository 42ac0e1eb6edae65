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

// A sub-group is a run of consecutive linear local ids. Its size is the same on every processor.
inline constexpr std::array<uint32_t, 7> sub_group_sizes{1, 2, 4, 8, 16, 32, 64};
inline constexpr uint32_t default_sub_group_size = 16;

struct KernelInfo {
  std::string name;
  std::vector<ArgumentInfo> arguments;
  std::string attributes;                         // as CL_KERNEL_ATTRIBUTES spells them
  std::array<uint32_t, 3> required_group_size{};  // zeros when any size will do
  bool needs_uniform_groups = true;
  uint64_t local_bytes = 0;    // of the local variables that it declares
  uint64_t private_bytes = 0;  // per work-item
  uint32_t required_sub_group_size = 0;

  uint32_t sub_group_size() const {
    return required_sub_group_size ? required_sub_group_size : default_sub_group_size;
  }
};

}  // namespace tandem
