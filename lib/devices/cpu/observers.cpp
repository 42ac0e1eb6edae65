#include "devices/cpu/observers.hpp"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "core/fork.hpp"
#include "core/log.hpp"

// GDB finds these by name, and stops in the function to read the list. They are protected, so that an LLVM in
// the process keeps its own. NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
struct JitDescriptor {
  enum Action : uint32_t { none, added, removed };
  uint32_t version = 1;
  Action action = none;
  tandem::cpu::DebuggerEntry::Link* changed = nullptr;
  tandem::cpu::DebuggerEntry::Link* first = nullptr;
};
[[gnu::visibility("protected")]] constinit JitDescriptor __jit_debug_descriptor;
[[gnu::visibility("protected"), gnu::noinline]] void __jit_debug_register_code() {
  __asm__ volatile("" ::: "memory");
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace tandem::cpu {
namespace {

using Section = ElfW(Shdr);

Mutex list_mutex;

void announce(JitDescriptor::Action action, DebuggerEntry::Link& link) {
  __jit_debug_descriptor.action = action;
  __jit_debug_descriptor.changed = &link;
  __jit_debug_register_code();
}

// Writes the addresses into the headers of the loaded sections, which the loader has checked, and gives
// those.
std::vector<Section> place_sections(std::string& object, const LoadedObject& loaded) {
  ElfW(Ehdr) header;
  std::memcpy(&header, object.data(), sizeof header);
  std::vector<Section> placed;
  char* stored = object.data() + header.e_shoff;
  for (const void* address : loaded.section_addresses()) {
    if (address) {
      Section& section = placed.emplace_back();
      std::memcpy(&section, stored, sizeof section);
      section.sh_addr = reinterpret_cast<uintptr_t>(address);
      std::memcpy(stored, &section, sizeof section);
    }
    stored += sizeof(Section);
  }
  return placed;
}

}  // namespace

DebuggerEntry::DebuggerEntry(std::string object, const LoadedObject& loaded) : object_(std::move(object)) {
  place_sections(object_, loaded);
  const std::lock_guard lock(list_mutex);
  link_ = {.next = __jit_debug_descriptor.first, .object = object_.data(), .size = object_.size()};
  if (link_.next) link_.next->previous = &link_;
  __jit_debug_descriptor.first = &link_;
  announce(JitDescriptor::added, link_);
}

DebuggerEntry::~DebuggerEntry() {
  const std::lock_guard lock(list_mutex);
  (link_.previous ? link_.previous->next : __jit_debug_descriptor.first) = link_.next;
  if (link_.next) link_.next->previous = link_.previous;
  announce(JitDescriptor::removed, link_);
}

void add_to_perf_map(const std::string& kernel, std::string object, const LoadedObject& loaded) {
  const std::string path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  const std::vector<Section> sections = place_sections(object, loaded);
  // Anyone can make a link or a pipe of that name.
  const int file =
      open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
  if (file < 0) return log(Topic::warning, "cannot write %s: %s", path.c_str(), std::strerror(errno));
  for (const Section& section : sections) {
    if (section.sh_flags & SHF_EXECINSTR)
      dprintf(file, "%zx %zx %s\n", size_t{section.sh_addr}, size_t{section.sh_size}, kernel.c_str());
  }
  close(file);
}

}  // namespace tandem::cpu
