// Which processors stand behind each compute unit. hwloc is loaded only when the answer depends on it.
#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "core/opencl.hpp"

namespace tandem::pthread {

class Placement {
 public:
  // As many units as the settings ask for, or else as the affinity mask and the control groups allow.
  Placement();

  unsigned units() const { return units_; }

  // Where the worker of `unit` may run, in a device made of `device_units`.
  std::vector<unsigned> cpus_for(unsigned unit, std::span<const unsigned> device_units);

  // Groups of indices into `units`, one per domain of that kind. None if the machine has no such domains.
  std::vector<std::vector<unsigned>> domains(std::span<const unsigned> units, cl_device_affinity_domain kind);

 private:
  // A NUMA node, then cache levels 4 to 1, as OpenCL's bits for them go.
  static constexpr size_t domain_kinds = 5;
  struct Cpu {
    unsigned id;
    int domain[domain_kinds];  // negative if it is in none
  };

  // The allowed processors, neighbours next to each other.
  const std::vector<Cpu>& topology();
  static std::vector<Cpu> read_topology(const std::vector<unsigned>& allowed);
  std::span<const Cpu> cpus_of(unsigned unit);

  std::vector<unsigned> allowed_;
  unsigned units_;
  std::once_flag read_;
  std::vector<Cpu> topology_;
};

}  // namespace tandem::pthread
