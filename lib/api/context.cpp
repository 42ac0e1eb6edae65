// Contexts.
#include <algorithm>

#include "api/entry.hpp"
#include "api/info.hpp"
#include "api/platform.hpp"

namespace tandem {
namespace {

std::vector<cl_context_properties> checked_properties(const cl_context_properties* list) {
  if (!list) return {};
  const cl_context_properties* entry = list;
  for (; entry[0] != 0; entry += 2) {
    for (const cl_context_properties* earlier = list; earlier != entry; earlier += 2) {
      if (*earlier == *entry) fail(CL_INVALID_PROPERTY, "a property is given twice", *entry);
    }
    if (entry[0] == CL_CONTEXT_PLATFORM) {
      checked<Platform>(reinterpret_cast<cl_platform_id>(entry[1]));
    } else if (entry[0] == CL_CONTEXT_INTEROP_USER_SYNC) {
      require(entry[1] == CL_TRUE || entry[1] == CL_FALSE, CL_INVALID_PROPERTY,
              "CL_CONTEXT_INTEROP_USER_SYNC is neither CL_TRUE nor CL_FALSE");
    } else {
      fail(CL_INVALID_PROPERTY, "unknown context property", entry[0]);
    }
  }
  return {list, entry + 1};
}

void check_callback(Context::Notify notify, const void* user_data) {
  require(notify || !user_data, CL_INVALID_VALUE, "user_data is given without a callback");
}

std::vector<cl_device_id> device_handles(const Context& context) {
  std::vector<cl_device_id> handles;
  for (const Ref<Device>& device : context.devices()) handles.push_back(device->handle());
  return handles;
}

Info describe(const Context& context, cl_context_info name) {
  switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT: return Info::of<cl_uint>(context.user_references());
    case CL_CONTEXT_NUM_DEVICES: return Info::of<cl_uint>(context.devices().size());
    case CL_CONTEXT_DEVICES: return Info::array<cl_device_id>(device_handles(context));
    case CL_CONTEXT_PROPERTIES: return Info::array<cl_context_properties>(context.properties());
    default: fail(CL_INVALID_VALUE, "unknown context query", name);
  }
}

}  // namespace
}  // namespace tandem

using namespace tandem;

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* handles, Context::Notify notify, void* user_data,
                           cl_int* error) {
  return guarded(error, [&] {
    auto property_list = checked_properties(properties);
    require(handles && count > 0, CL_INVALID_VALUE, "the list of devices is empty");
    check_callback(notify, user_data);
    std::vector<Ref<Device>> devices;
    for (cl_device_id handle : std::span(handles, count)) {
      const Ref<Device> device = checked<Device>(handle);
      if (std::ranges::find(devices, device) == devices.end()) devices.push_back(device);
    }
    return hand_over(make<Context>(std::move(devices), std::move(property_list), notify, user_data));
  });
}

cl_context clCreateContextFromType(const cl_context_properties* properties, cl_device_type type,
                                   Context::Notify notify, void* user_data, cl_int* error) {
  return guarded(error, [&] {
    auto property_list = checked_properties(properties);
    check_callback(notify, user_data);
    auto devices = devices_of_type(Platform::instance(), type);
    return hand_over(make<Context>(std::move(devices), std::move(property_list), notify, user_data));
  });
}

cl_int clRetainContext(cl_context context) { return retain_handle<Context>(context); }
cl_int clReleaseContext(cl_context context) { return release_handle<Context>(context); }

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t capacity, void* value,
                        size_t* size) {
  return guarded([&] { describe(checked<Context>(context), name).deliver(capacity, value, size); });
}

cl_int clSetContextDestructorCallback(cl_context handle, void(CL_CALLBACK* notify)(cl_context, void*),
                                      void* user_data) {
  return guarded([&] {
    auto& context = checked<Context>(handle);
    require(notify != nullptr, CL_INVALID_VALUE, "the callback is null");
    context.on_destruction([=] { notify(handle, user_data); });
  });
}
