// cl_khr_unified_svm, revision 0.9.0.
#include <bit>

#include "api/extension_functions.hpp"
#include "api/info.hpp"
#include "api/newer_names.hpp"
#include "api/property_list.hpp"
#include "api/unified_memory.hpp"

namespace tandem {
namespace {

enum Capability : uint16_t {
  single_address_space = 1 << 0,
  system_allocated = 1 << 1,
  device_owned = 1 << 2,
  device_unassociated = 1 << 3,
  context_access = 1 << 4,
  host_owned = 1 << 5,
  host_read_and_write = 3 << 6,
  host_map = 1 << 8,
  device_read_write_and_atomics = 7 << 9,
  concurrent_access_and_atomics = 3 << 12,
  indirect_access = 1 << 14,
};

// The host reaches the two other kinds only through commands, so that their lost bytes can be tracked.
constexpr cl_bitfield of_all =
    single_address_space | context_access | host_map | device_read_write_and_atomics | indirect_access;
constexpr cl_bitfield fine =
    of_all | device_unassociated | host_read_and_write | concurrent_access_and_atomics;
constexpr cl_bitfield types[] = {
    of_all | device_unassociated, fine, of_all | device_owned, fine | host_owned, fine,
    fine | system_allocated};

constexpr cl_bitfield access_flags = 0x303;  // the host or the device will not read or write

struct Request {
  SvmOrigin origin;
  size_t alignment;

  bool suits(cl_bitfield type) const { return origin.device || (type & device_unassociated); }
};

Request checked_request(const Context& context, const cl_properties* list) {
  const PropertyList given(
      list,
      {CL_SVM_ALLOC_ASSOCIATED_DEVICE_HANDLE_KHR, CL_SVM_ALLOC_ACCESS_FLAGS_KHR, CL_SVM_ALLOC_ALIGNMENT_KHR},
      CL_INVALID_PROPERTY);
  const cl_properties alignment = given.find(CL_SVM_ALLOC_ALIGNMENT_KHR).value_or(0);
  check_alignment(alignment, CL_INVALID_PROPERTY);
  const uintptr_t device = given.find(CL_SVM_ALLOC_ASSOCIATED_DEVICE_HANDLE_KHR).value_or(0);
  SvmOrigin origin{
      .device = associated_device(context, std::bit_cast<cl_device_id>(device), unified_svm_extension,
                                  CL_INVALID_PROPERTY),
      .access_flags = given.flags(CL_SVM_ALLOC_ACCESS_FLAGS_KHR, access_flags, CL_INVALID_PROPERTY),
      .property_count = given.words().size()};
  std::ranges::copy(given.words(), origin.properties.begin());
  return {origin, static_cast<size_t>(alignment)};
}

Info describe(const SvmHeap::Allocation& allocation, bool is_usable, cl_uint name) {
  const SvmOrigin& origin = allocation.origin;
  const auto index = static_cast<cl_uint>(origin.kind);
  switch (name) {
    case CL_SVM_INFO_TYPE_INDEX_KHR: return Info::of<cl_uint>(allocation.start ? index : CL_UINT_MAX);
    case CL_SVM_INFO_CAPABILITIES_KHR:
      return Info::of<cl_bitfield>(allocation.start && is_usable ? types[index] : 0);
    case CL_SVM_INFO_PROPERTIES_KHR:
      return Info::array<cl_properties>({origin.properties.data(), origin.property_count});
    case CL_SVM_INFO_ACCESS_FLAGS_KHR: return Info::of<cl_bitfield>(origin.access_flags);
    case CL_SVM_INFO_BASE_PTR_KHR: return Info::of<void*>(allocation.start);
    case CL_SVM_INFO_SIZE_KHR: return Info::of<size_t>(allocation.size);
    case CL_SVM_INFO_ASSOCIATED_DEVICE_HANDLE_KHR: return Info::of<cl_device_id>(origin.device);
    default: fail(CL_INVALID_VALUE, "unknown pointer query", name);
  }
}

void* clSVMAllocWithPropertiesKHR(cl_context handle, const cl_properties* properties, cl_uint type,
                                  size_t size, cl_int* error) {
  return guarded(error, [&]() -> void* {
    auto& context = checked<Context>(handle);
    Request request = checked_request(context, properties);
    require(type < std::size(types), CL_INVALID_VALUE,
            "the platform has fewer types of shared virtual memory");
    require_unified_memory(context, unified_svm_extension);
    require(request.suits(types[type]), CL_INVALID_PROPERTY,
            "this type needs CL_SVM_ALLOC_ASSOCIATED_DEVICE_HANDLE_KHR");
    request.origin.kind = static_cast<SvmKind>(type);
    return size == 0 ? nullptr : context.svm().allocate(size, request.alignment, request.origin);
  });
}

cl_int clSVMFreeWithPropertiesKHR(cl_context handle, const cl_properties* properties, cl_bitfield flags,
                                  void* pointer) {
  return guarded([&] {
    SvmHeap& heap = checked<Context>(handle).svm();
    require(!properties || *properties == 0, CL_INVALID_PROPERTY, "a free has no properties");
    require(flags == 0, CL_INVALID_VALUE, "a free has no flags");
    require(heap.find(pointer).value_or(SvmHeap::Allocation{}).start == pointer, CL_INVALID_VALUE,
            "the pointer is not the start of an allocation of this context");
    heap.free(pointer);
  });
}

cl_int clGetSVMPointerInfoKHR(cl_context handle, cl_device_id device, const void* pointer, cl_uint name,
                              size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    auto& context = checked<Context>(handle);
    require(!device || context.contains(checked<Device>(device)), CL_INVALID_DEVICE,
            "the device is not in the context");
    const bool is_usable = !device || checked<Device>(device).extensions().has(unified_svm_extension);
    describe(context.svm().find(pointer).value_or(SvmHeap::Allocation{}), is_usable, name)
        .deliver(capacity, value, size);
  });
}

// All types are equally fast, so the first with most of the desired capabilities wins. One that needs a
// device where none is named is the last resort.
cl_int clGetSVMSuggestedTypeIndexKHR(cl_context handle, cl_bitfield required, cl_bitfield desired,
                                     const cl_properties* properties, size_t /*size*/, cl_uint* suggested) {
  return guarded([&] {
    const auto& context = checked<Context>(handle);
    const Request request = checked_request(context, properties);
    require(suggested != nullptr, CL_INVALID_VALUE, "suggested_svm_type_index is null");
    *suggested = CL_UINT_MAX;
    int best = -1;
    for (cl_uint type = 0; context.any_device_has(unified_svm_extension) && type < std::size(types); ++type) {
      const int score = std::popcount(types[type] & desired) + (request.suits(types[type]) ? 64 : 0);
      if ((required & ~types[type]) || score <= best) continue;
      best = score;
      *suggested = type;
    }
  });
}

}  // namespace

std::span<const cl_bitfield> svm_types() { return types; }

NamedFunctions unified_svm_functions() {
  static const NamedFunction functions[] = {
      TANDEM_NAMED(clSVMAllocWithPropertiesKHR), TANDEM_NAMED(clSVMFreeWithPropertiesKHR),
      TANDEM_NAMED(clGetSVMPointerInfoKHR), TANDEM_NAMED(clGetSVMSuggestedTypeIndexKHR)};
  return functions;
}

}  // namespace tandem
