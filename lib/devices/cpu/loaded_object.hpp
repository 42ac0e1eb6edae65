// Puts a relocatable ELF object into memory, with no linker, no file and no dlopen.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tandem::cpu {

class LoadedObject {
 public:
  // The address of a symbol that the object needs, or null.
  using Resolver = std::function<const void*(std::string_view name)>;

  // Trusts no offset or size in the object. Throws std::runtime_error with a reason.
  LoadedObject(std::string_view object, const Resolver& resolve);

  // Null unless the object defines and exports it.
  void* symbol(std::string_view name) const;
  // By ELF section index. Null for what stays behind: debugging information and unwinding tables.
  std::span<void* const> section_addresses() const { return sections_; }

 private:
  struct Unmap {
    size_t bytes;
    void operator()(std::byte* memory) const;
  };

  std::unique_ptr<std::byte, Unmap> memory_;
  std::vector<std::pair<std::string, void*>> exports_;
  std::vector<void*> sections_;
};

}  // namespace tandem::cpu
