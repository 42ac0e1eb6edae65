#include "devices/cpu/faults.hpp"

#include <cstdio>

#include "core/error.hpp"

namespace tandem::cpu {

Faults::Faults(const KernelInfo& kernel, const Launch& launch) : kernel_(kernel) {
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    const Argument& argument = launch.arguments[i];
    const bool is_unbounded = argument.memory.host && argument.memory.size == 0;
    argument_bytes_.push_back(kernel.arguments[i].kind == ArgumentKind::local_pointer ? argument.size
                              : is_unbounded                                          ? unknown_bytes
                                                                                      : argument.memory.size);
  }
}

void Faults::report(void* receiver, FaultKind kind, const char* place, const char* object, ptrdiff_t offset,
                    size_t amount, size_t limit, size_t x, size_t y, size_t z) {
  auto& faults = *static_cast<Faults*>(receiver);
  const std::lock_guard lock(faults.mutex_);
  if (faults.first_[0] != 0) return;
  char deed[400];
  if (kind == FaultKind::barrier) {
    std::snprintf(deed, sizeof deed, "waits at a barrier that only %zu of its group's %zu work-items reach",
                  amount, limit);
  } else {
    std::snprintf(deed, sizeof deed, "%s %zu byte%s at offset %td of %.200s, which has %zu",
                  kind == FaultKind::read ? "reads" : "writes", amount, amount == 1 ? "" : "s", offset,
                  object, limit);
  }
  std::snprintf(faults.first_.data(), faults.first_.size(),
                "kernel %.200s at %.300s: work-item (%zu, %zu, %zu) %s", faults.kernel_.name.c_str(), place,
                x, y, z, deed);
  // At once, since other work-items may wait for this one for ever.
  std::fprintf(stderr, "tandem: %s\n", faults.first_.data());
}

void Faults::require_none() {
  const std::lock_guard lock(mutex_);
  require(first_[0] == 0, CL_OUT_OF_RESOURCES, first_.data());
}

}  // namespace tandem::cpu
