// Making buffers, and what all memory objects share.
#include "api/info.hpp"
#include "api/memory_rules.hpp"
#include "api/newer_names.hpp"

namespace tandem {
namespace {

std::vector<cl_mem_properties> buffer_properties(const Context& context, const cl_mem_properties* list) {
  if (!is_full_build || !list || list[0] != CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT) return memory_properties(list);
  require(list[1] <= CL_TRUE && list[2] == 0, CL_INVALID_PROPERTY,
          "a property is unknown, given twice or not a cl_bool");
  require(context.any_device_has("cl_ext_buffer_device_address"), CL_INVALID_OPERATION,
          "no device of the context has device addresses");
  return {list, list + 3};
}

Ref<Memory> make_buffer(cl_context handle, const cl_mem_properties* properties, cl_mem_flags flags,
                        size_t size, void* host_pointer) {
  auto& context = checked<Context>(handle);
  auto property_list = buffer_properties(context, properties);
  check_memory_flags(flags, host_pointer);
  require(size > 0, CL_INVALID_BUFFER_SIZE, "size is zero");
  require(size <= context.max_allocation_bytes(), CL_INVALID_BUFFER_SIZE,
          "size is above CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  if (const auto svm = flags & CL_MEM_USE_HOST_PTR ? context.svm().find(host_pointer) : std::nullopt) {
    require(size <= static_cast<size_t>(svm->start + svm->size - static_cast<std::byte*>(host_pointer)),
            CL_INVALID_BUFFER_SIZE, "the buffer reaches past the end of its shared virtual memory");
#ifndef TANDEM_SMALL
    require(!svm->home, CL_INVALID_HOST_PTR, "host_ptr points into a device's own memory");
#endif
  }
  auto buffer = make<Memory>(context, CL_MEM_OBJECT_BUFFER, flags ? flags : CL_MEM_READ_WRITE, size,
                             host_pointer, std::move(property_list));
  if (flags & CL_MEM_COPY_HOST_PTR) buffer->take_contents(static_cast<std::byte*>(host_pointer));
  return buffer;
}

Info describe(Memory& memory, cl_mem_info name) {
  void* user_pointer = memory.flags() & CL_MEM_USE_HOST_PTR ? memory.host() : nullptr;
  switch (name) {
    case CL_MEM_TYPE: return Info::of<cl_mem_object_type>(memory.type());
    case CL_MEM_FLAGS: return Info::of<cl_mem_flags>(memory.flags());
    case CL_MEM_SIZE: return Info::of<size_t>(memory.size());
    case CL_MEM_HOST_PTR: return Info::of<void*>(user_pointer);
    case CL_MEM_MAP_COUNT: return Info::of<cl_uint>(memory.map_count());
    case CL_MEM_REFERENCE_COUNT: return Info::of<cl_uint>(memory.user_references());
    case CL_MEM_CONTEXT: return Info::of<cl_context>(memory.context().handle());
    case CL_MEM_ASSOCIATED_MEMOBJECT:
      return Info::of<cl_mem>(memory.parent() ? memory.parent()->handle() : nullptr);
    case CL_MEM_OFFSET: return Info::of<size_t>(memory.offset_in_parent());
    case CL_MEM_USES_SVM_POINTER:
      return Info::of<cl_bool>(memory.context().svm().find(user_pointer).has_value());
    case CL_MEM_PROPERTIES: return Info::array<cl_mem_properties>(memory.properties());
#ifndef TANDEM_SMALL
    case CL_MEM_DEVICE_ADDRESS_EXT:
      require(memory.is_buffer() && memory.has_device_address(), CL_INVALID_OPERATION,
              "the buffer was created without CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
      return Info::array<cl_ulong>(std::vector<cl_ulong>(memory.context().devices().size(),
                                                         reinterpret_cast<uintptr_t>(memory.host())));
#endif
    default: fail(CL_INVALID_VALUE, "unknown memory object query", name);
  }
}

}  // namespace
}  // namespace tandem

using namespace tandem;

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_pointer,
                      cl_int* error) {
  return guarded(error, [&] { return hand_over(make_buffer(context, nullptr, flags, size, host_pointer)); });
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, size_t size, void* host_pointer, cl_int* error) {
  return guarded(error,
                 [&] { return hand_over(make_buffer(context, properties, flags, size, host_pointer)); });
}

cl_mem clCreateSubBuffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type, const void* where,
                         cl_int* error) {
  return guarded(error, [&] {
    auto& parent = checked<Memory>(handle);
    require(parent.is_buffer() && !parent.parent(), CL_INVALID_MEM_OBJECT,
            "the parent is an image or itself a sub-buffer");
    flags = inherit_memory_flags(flags, parent);
    require(type == CL_BUFFER_CREATE_TYPE_REGION && where, CL_INVALID_VALUE, "no cl_buffer_region is given");
    const auto [origin, size] = *static_cast<const cl_buffer_region*>(where);
    require(size > 0, CL_INVALID_BUFFER_SIZE, "the region is empty");
    require(origin <= parent.size() && size <= parent.size() - origin, CL_INVALID_VALUE,
            "the region reaches past the end of the buffer");
    require(origin % buffer_alignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
            "the origin is not a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN");
    return hand_over(make<Memory>(parent, CL_MEM_OBJECT_BUFFER, flags, origin, size));
  });
}

cl_int clRetainMemObject(cl_mem memory) { return retain_handle<Memory>(memory); }
cl_int clReleaseMemObject(cl_mem memory) { return release_handle<Memory>(memory); }

cl_int clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t capacity, void* value, size_t* size) {
  return guarded([&] { describe(checked<Memory>(memory), name).deliver(capacity, value, size); });
}

cl_int clSetMemObjectDestructorCallback(cl_mem handle, void(CL_CALLBACK* notify)(cl_mem, void*),
                                        void* user_data) {
  return guarded([&] {
    auto& memory = checked<Memory>(handle);
    require(notify != nullptr, CL_INVALID_VALUE, "the callback is null");
    memory.on_destruction([=] { notify(handle, user_data); });
  });
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue_handle, cl_mem handle, void* pointer,
                               cl_uint wait_count, const cl_event* waits, cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(queue_handle);
    auto& memory = checked<Memory>(handle, queue.context());
    const auto mapping = memory.take_mapping(pointer);
    require(mapping.has_value(), CL_INVALID_VALUE, "the pointer is not from a map of this object");
    try {
      const size_t written = mapping->writable ? mapping->size : 0;
      Sync unmap{{memory.span(mapping->offset, written, Access::overwrite)}, true};
      // After a map that failed, the host's bytes must not pass for the contents.
      auto* map = static_cast<Event*>(mapping->event.get());
      submit(queue, CL_COMMAND_UNMAP_MEM_OBJECT, std::move(unmap), {wait_count, waits, done, map});
    } catch (...) {
      memory.add_mapping(*mapping);
      throw;
    }
  });
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue handle, cl_uint count, const cl_mem* objects,
                                  cl_mem_migration_flags flags, cl_uint wait_count, const cl_event* waits,
                                  cl_event* done) {
  return guarded([&] {
    auto& queue = checked<Queue>(handle);
    require(objects && count > 0, CL_INVALID_VALUE, "the list of memory objects is empty");
    check_migration_flags(flags);
    const Access access = flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED ? Access::overwrite : Access::read;
    Sync migration{.on_host = (flags & CL_MIGRATE_MEM_OBJECT_HOST) != 0};
    for (cl_mem object : std::span(objects, count)) {
      auto& memory = checked<Memory>(object, queue.context());
      migration.memory.push_back(memory.span(0, memory.size(), access));
    }
    submit(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, std::move(migration), {wait_count, waits, done});
  });
}
