// Sub-devices, and the devices' timers.
#include <numeric>

#include "api/entry.hpp"
#include "core/platform.hpp"

namespace tandem {
namespace {

using Property = cl_device_partition_property;

struct Partition {
  std::vector<Property> properties;  // as CL_DEVICE_PARTITION_TYPE gives them back
  std::vector<std::vector<unsigned>> parts;

  void add_next_units(size_t count) {
    const unsigned first = parts.empty() ? 0 : parts.back().back() + 1;
    std::vector<unsigned>& units = parts.emplace_back(count);
    std::iota(units.begin(), units.end(), first);
  }
};

Partition equal_parts(const Device& device, Property size) {
  require(size > 0, CL_INVALID_VALUE, "a sub-device needs at least one compute unit");
  const auto units = static_cast<Property>(device.traits().compute_units);
  require(size <= units, CL_INVALID_DEVICE_PARTITION_COUNT, "the device has fewer compute units than that");
  require(size < units, CL_DEVICE_PARTITION_FAILED, "a part of that size is the whole device");
  const size_t count = units / size;
  Partition partition{{CL_DEVICE_PARTITION_EQUALLY, size, 0}};
  while (partition.parts.size() < count) partition.add_next_units(size);
  return partition;
}

Partition counted_parts(const Device& device, const Property* counts) {
  Partition partition{{CL_DEVICE_PARTITION_BY_COUNTS}};
  auto left = static_cast<Property>(device.traits().compute_units);
  for (; *counts != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; ++counts) {
    require(*counts > 0 && *counts <= left, CL_INVALID_DEVICE_PARTITION_COUNT,
            "the counts must be positive, and add up to at most the device's compute units");
    left -= *counts;
    partition.add_next_units(*counts);
    partition.properties.push_back(*counts);
  }
  require(!partition.parts.empty(), CL_INVALID_DEVICE_PARTITION_COUNT, "the list of counts is empty");
  partition.properties.insert(partition.properties.end(), {CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0});
  return partition;
}

Partition domain_parts(const Device& device, Property wanted) {
  constexpr Property any = CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
  for (Property domain = CL_DEVICE_AFFINITY_DOMAIN_NUMA; domain < any; domain <<= 1) {
    if (wanted != domain && wanted != any) continue;
    auto parts = device.driver().affinity_domains(domain);
    if (parts.size() > 1) return {{CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, domain, 0}, std::move(parts)};
  }
  fail(CL_INVALID_VALUE, "the device does not span several domains of that kind", wanted);
}

Partition partition_of(const Device& device, const Property* properties) {
  require(properties != nullptr, CL_INVALID_VALUE, "properties is null");
  require(device.traits().partitions, CL_INVALID_VALUE, "the device cannot be partitioned");
  switch (properties[0]) {
    case CL_DEVICE_PARTITION_EQUALLY: return equal_parts(device, properties[1]);
    case CL_DEVICE_PARTITION_BY_COUNTS: return counted_parts(device, properties + 1);
    case CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN: return domain_parts(device, properties[1]);
    default: fail(CL_INVALID_VALUE, "unknown kind of partition", properties[0]);
  }
}

}  // namespace
}  // namespace tandem

using namespace tandem;

cl_int clCreateSubDevices(cl_device_id handle, const cl_device_partition_property* properties,
                          cl_uint capacity, cl_device_id* devices, cl_uint* count) {
  return guarded([&] {
    auto& device = checked<Device>(handle);
    const Partition partition = partition_of(device, properties);
    if (devices) {
      require(capacity >= partition.parts.size(), CL_INVALID_VALUE,
              "there is no room for all the sub-devices");
      std::vector<Ref<Device>> made;
      made.reserve(partition.parts.size());
      for (const std::vector<unsigned>& units : partition.parts) {
        made.push_back(make<Device>(device.driver().sub_device(units), device, partition.properties));
      }
      for (const Ref<Device>& part : made) *devices++ = hand_over(part);
    }
    if (count) *count = partition.parts.size();
  });
}

cl_int clRetainDevice(cl_device_id handle) {
  return guarded([&] {
    auto& device = checked<Device>(handle);
    if (device.parent()) device.retain_for_user();
  });
}

cl_int clReleaseDevice(cl_device_id handle) {
  return guarded([&] {
    auto& device = checked<Device>(handle);
    require(!device.parent() || device.release_for_user(), CL_INVALID_DEVICE, "it was already released");
  });
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong* device_time, cl_ulong* host_time) {
  return guarded([&] {
    checked<Device>(device);
    require(device_time && host_time, CL_INVALID_VALUE, "a pointer for the answer is null");
    *device_time = *host_time = now();
  });
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong* host_time) {
  return guarded([&] {
    checked<Device>(device);
    require(host_time != nullptr, CL_INVALID_VALUE, "host_timestamp is null");
    *host_time = now();
  });
}
