#include "core/trace/format.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <iterator>

#include "core/driver.hpp"
#include "core/settings.hpp"

namespace tandem {

const char* command_name(cl_command_type type) {
  // In the order of their values.
  static constexpr const char* names[] = {"ndrange_kernel",
                                          "task_kernel",
                                          "native_kernel",
                                          "read_buffer",
                                          "write_buffer",
                                          "copy_buffer",
                                          "read_image",
                                          "write_image",
                                          "copy_image",
                                          "copy_image_to_buffer",
                                          "copy_buffer_to_image",
                                          "map_buffer",
                                          "map_image",
                                          "unmap_mem_object",
                                          "marker",
                                          "acquire_gl_objects",
                                          "release_gl_objects",
                                          "read_buffer_rect",
                                          "write_buffer_rect",
                                          "copy_buffer_rect",
                                          "user",
                                          "barrier",
                                          "migrate_mem_objects",
                                          "fill_buffer",
                                          "fill_image",
                                          "svm_free",
                                          "svm_memcpy",
                                          "svm_memfill",
                                          "svm_map",
                                          "svm_unmap",
                                          "svm_migrate_mem"};
  static_assert(std::size(names) == CL_COMMAND_SVM_MIGRATE_MEM - CL_COMMAND_NDRANGE_KERNEL + 1);
  const size_t index = type - CL_COMMAND_NDRANGE_KERNEL;
  return index < std::size(names) ? names[index] : "unknown";
}

const std::string* kernel_name(const Command& command) {
  const auto* launch = std::get_if<Launch>(&command);
  return launch ? &launch->executable->kernels()[launch->kernel].name : nullptr;
}

uint64_t bytes_touched(const Command& command) {
  const auto volume = [](const Size3& extent) { return uint64_t{extent[0]} * extent[1] * extent[2]; };
  if (const auto* copy = std::get_if<Copy>(&command)) return volume(copy->extent);
  if (const auto* fill = std::get_if<Fill>(&command)) return volume(fill->extent);
  uint64_t bytes = 0;
  if (const auto* sync = std::get_if<Sync>(&command)) {
    for (const Span& span : sync->memory) bytes += span.size;
  }
  return bytes;
}

TraceFile::TraceFile(const char* usual_path, int extra_flags)
    : path_(settings().trace_path.empty() ? usual_path : settings().trace_path),
      descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | extra_flags, 0666)) {
  if (descriptor_ < 0) give_up();
}

TraceFile::~TraceFile() { close(descriptor_); }

void TraceFile::write(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    if (written < 0 && errno != EINTR) give_up();
    if (written > 0) text.remove_prefix(written);
  }
}

void TraceFile::step_back(size_t bytes) {
  if (lseek(descriptor_, -static_cast<off_t>(bytes), SEEK_CUR) < 0) give_up();
}

void TraceFile::give_up() const {
  const char* reason = std::strerror(errno);
  fail(CL_OUT_OF_RESOURCES, "cannot write " + path_ + ": " + reason);
}

}  // namespace tandem
