// Tells gdb and perf about machine code that comes from no file.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "devices/cpu/loaded_object.hpp"

namespace tandem::cpu {

// In both, `object` is the ELF object that `loaded` was made from.

// A debugger knows the object while this lives.
class DebuggerEntry {
 public:
  DebuggerEntry(std::string object, const LoadedObject& loaded);
  DebuggerEntry(const DebuggerEntry&) = delete;
  DebuggerEntry& operator=(const DebuggerEntry&) = delete;
  ~DebuggerEntry();

  // As GDB's JIT interface lays it out.
  struct Link {
    Link* next = nullptr;
    Link* previous = nullptr;
    const char* object = nullptr;
    uint64_t size = 0;
  };

 private:
  std::string object_;
  Link link_;
};

// Appends to /tmp/perf-PID.map, where perf looks.
void add_to_perf_map(const std::string& kernel, std::string object, const LoadedObject& loaded);

}  // namespace tandem::cpu
