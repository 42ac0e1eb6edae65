// What every entry point needs: the boundary for exceptions, and the way from handles to objects and back.
#pragma once

#include "core/context.hpp"
#include "core/error.hpp"
#include "core/object.hpp"

namespace tandem {

// Runs the body of an entry point that returns an error code.
template <class Body>
cl_int guarded(Body body, const char* entry_point = __builtin_FUNCTION()) noexcept {
  try {
    body();
    return CL_SUCCESS;
  } catch (...) {
    return report_current_exception(entry_point);
  }
}

// Runs the body of an entry point that returns a handle or a pointer, which is null on failure.
template <class Body>
auto guarded(cl_int* error, Body body, const char* entry_point = __builtin_FUNCTION()) noexcept {
  decltype(body()) result{};
  const cl_int code = guarded([&] { result = body(); }, entry_point);
  if (error) *error = code;
  return result;
}

// Null unless the handle is a live object of ours, of that kind.
inline Object* find_object(void* handle, Kind kind) {
  auto* header = static_cast<Handle*>(handle);
  const bool valid = header && header->dispatch == dispatch_table && header->kind == kind;
  return valid ? static_cast<Object*>(header) : nullptr;
}

[[noreturn]] void fail_handle(cl_int code, Kind kind);

template <class T>
T& checked(typename T::HandleType handle, cl_int code = T::invalid_handle) {
  Object* object = find_object(handle, T::tag);
  if (!object) fail_handle(code, T::tag);
  return static_cast<T&>(*object);
}

template <class T>
T& checked(typename T::HandleType handle, const Context& context) {
  T& object = checked<T>(handle);
  require(&object.context() == &context, CL_INVALID_CONTEXT, "the objects belong to different contexts");
  return object;
}

// Gives the user a reference.
template <class T>
typename T::HandleType hand_over(const Ref<T>& object) {
  object->retain_for_user();
  return object->handle();
}

// The whole of clRetainX and clReleaseX.
template <class T>
cl_int retain_handle(typename T::HandleType handle, const char* entry_point = __builtin_FUNCTION()) {
  return guarded([&] { checked<T>(handle).retain_for_user(); }, entry_point);
}

template <class T>
cl_int release_handle(typename T::HandleType handle, const char* entry_point = __builtin_FUNCTION()) {
  return guarded(
      [&] { require(checked<T>(handle).release_for_user(), T::invalid_handle, "it was already released"); },
      entry_point);
}

}  // namespace tandem
