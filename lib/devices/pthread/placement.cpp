#include "devices/pthread/placement.hpp"

#include <dlfcn.h>
#include <hwloc.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "core/error.hpp"
#include "core/fork.hpp"
#include "core/log.hpp"
#include "core/settings.hpp"
#include "devices/cpu/machine.hpp"

namespace tandem::pthread {
namespace {

constexpr uint64_t max_units = 4096;

void* hwloc_symbol(const char* name) {
  static void* const library = dlopen("libhwloc.so.15", RTLD_NOW | RTLD_LOCAL);
  void* symbol = library ? dlsym(library, name) : nullptr;
  require(symbol != nullptr, CL_OUT_OF_RESOURCES, "libhwloc.so.15 cannot be loaded");
  return symbol;
}

#define HWLOC(function) reinterpret_cast<decltype(&hwloc_##function)>(hwloc_symbol("hwloc_" #function))

std::vector<hwloc_obj_t> objects_of(hwloc_topology_t topology, hwloc_obj_type_t type) {
  std::vector<hwloc_obj_t> objects;
  const int depth = HWLOC(get_type_depth)(topology, type);
  hwloc_obj_t object = HWLOC(get_obj_by_depth)(topology, depth, 0);
  for (; object; object = object->next_cousin) objects.push_back(object);
  return objects;
}

bool has_several_nodes() {
  return settings().has_synthetic_topology || access("/sys/devices/system/node/node1", F_OK) == 0;
}

}  // namespace

Placement::Placement() : allowed_(cpu::allowed_cpus()) {
  uint64_t units = settings().compute_units;
  if (units == 0)
    units = std::min<uint64_t>(allowed_.size(), cpu::ControlGroups().cpus().value_or(max_units));
  units_ = std::min(units, max_units);
}

std::vector<Placement::Cpu> Placement::read_topology(const std::vector<unsigned>& allowed) {
  hwloc_topology_t topology = nullptr;
  require(HWLOC(topology_init)(&topology) == 0, CL_OUT_OF_RESOURCES, "hwloc cannot start");
  const std::unique_ptr<hwloc_topology, decltype(&hwloc_topology_destroy)> owner(topology,
                                                                                 HWLOC(topology_destroy));
  // Otherwise hwloc would move the calling thread from processor to processor, outside its mask too.
  HWLOC(topology_set_flags)(topology, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
  require(HWLOC(topology_load)(topology) == 0, CL_OUT_OF_RESOURCES, "hwloc cannot read the topology");

  std::vector<Cpu> cpus;
  for (hwloc_obj_t processor : objects_of(topology, HWLOC_OBJ_PU)) {
    if (std::ranges::binary_search(allowed, processor->os_index)) {
      cpus.push_back({processor->os_index, {-1, -1, -1, -1, -1}});
    }
  }
  require(!cpus.empty(), CL_OUT_OF_RESOURCES, "hwloc knows none of the allowed processors");

  constexpr hwloc_obj_type_t types[domain_kinds] = {HWLOC_OBJ_NUMANODE, HWLOC_OBJ_L4CACHE, HWLOC_OBJ_L3CACHE,
                                                    HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L1CACHE};
  const auto contains = HWLOC(bitmap_isset);
  for (size_t kind = 0; kind < domain_kinds; ++kind) {
    for (hwloc_obj_t domain : objects_of(topology, types[kind])) {
      for (Cpu& cpu : cpus) {
        if (cpu.domain[kind] < 0 && contains(domain->cpuset, cpu.id))
          cpu.domain[kind] = domain->logical_index;
      }
    }
  }
  return cpus;
}

const std::vector<Placement::Cpu>& Placement::topology() {
  std::call_once(read_, [this] {
    const ForkDelay delay;
    try {
      topology_ = read_topology(allowed_);
    } catch (const Error& error) {
      log(Topic::warning, "%s, so processors are taken in order of number", error.what());
      for (const unsigned id : allowed_) topology_.push_back({id, {-1, -1, -1, -1, -1}});
    }
  });
  return topology_;
}

// Units share the processors evenly, so that fewer units than processors still get a core each.
std::span<const Placement::Cpu> Placement::cpus_of(unsigned unit) {
  const std::span<const Cpu> cpus = topology();
  const size_t first = cpus.size() * unit / units_;
  return cpus.subspan(first, std::max<size_t>(cpus.size() * (unit + 1) / units_ - first, 1));
}

std::vector<unsigned> Placement::cpus_for(unsigned unit, std::span<const unsigned> device_units) {
  if (settings().pin_workers) return {cpus_of(unit).front().id};
  if (device_units.size() == units_ && !has_several_nodes()) return allowed_;

  // The system may move a worker among the device's processors, but not away from the memory it has touched.
  const int node = cpus_of(unit).front().domain[0];
  std::vector<unsigned> ids;
  for (const unsigned each : device_units) {
    for (const Cpu& cpu : cpus_of(each)) {
      if (cpu.domain[0] == node) ids.push_back(cpu.id);
    }
  }
  return ids;
}

std::vector<std::vector<unsigned>> Placement::domains(std::span<const unsigned> units,
                                                      cl_device_affinity_domain kind) {
  std::vector<int> seen;
  std::vector<std::vector<unsigned>> groups;
  for (unsigned i = 0; i < units.size(); ++i) {
    const int domain = cpus_of(units[i]).front().domain[std::countr_zero(kind)];
    if (domain < 0) return {};
    const size_t group = std::ranges::find(seen, domain) - seen.begin();
    if (group == seen.size()) {
      seen.push_back(domain);
      groups.emplace_back();
    }
    groups[group].push_back(i);
  }
  return groups;
}

}  // namespace tandem::pthread
