// Buffers and sub-buffers, and the base of images.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/command.hpp"
#include "core/context.hpp"
#include "core/pinned_memory.hpp"

namespace tandem {

class Residency;

class Memory : public ApiObject<cl_mem, Kind::memory, CL_INVALID_MEM_OBJECT> {
 public:
  // Bytes of its own, or with CL_MEM_USE_HOST_PTR those at `host_pointer`. The caller copies initial contents
  // to host(). `properties` is the list that the user gave.
  Memory(Context& context, cl_mem_object_type type, cl_mem_flags flags, size_t size, void* host_pointer,
         std::vector<cl_mem_properties> properties = {});
  // A view of another object's bytes: a sub-buffer, or an image made from a buffer or an image.
  Memory(Memory& parent, cl_mem_object_type type, cl_mem_flags flags, size_t offset, size_t size,
         std::vector<cl_mem_properties> properties = {});

  Context& context() const { return *context_; }
  cl_mem_object_type type() const { return type_; }
  bool is_buffer() const { return type_ == CL_MEM_OBJECT_BUFFER; }
  bool is_pipe() const { return is_full_build && type_ == CL_MEM_OBJECT_PIPE; }
  bool is_image() const { return !is_buffer() && !is_pipe(); }
  cl_mem_flags flags() const { return flags_; }
  const std::vector<cl_mem_properties>& properties() const { return properties_; }
  size_t size() const { return size_; }
  // Never null, and the same for the object's whole life. Maps point into it.
  std::byte* host() const { return host_; }

  Memory* parent() const { return parent_.get(); }
  size_t offset_in_parent() const { return parent_ ? host_ - parent_->host_ : 0; }
  Memory& root() { return parent_ ? parent_->root() : *this; }

  // By CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, the only property. Kernels may then reach it unannounced, so it
  // never leaves host memory.
  bool has_device_address() {
    return is_full_build && root().properties_.size() > 1 && root().properties_[1];
  }

  // Likewise if it is made of shared virtual memory.
  bool stays_on_host() { return has_device_address() || root().is_shared_; }

  bool host_may_read() const { return !(flags_ & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)); }
  bool host_may_write() const { return !(flags_ & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)); }

  // For a command. Fails with CL_INVALID_VALUE unless the bytes are within the object.
  // Fills a new buffer, of which nobody else knows yet.
  void take_contents(std::byte* source);

  Span span(size_t offset, size_t size, Access access);

  // What a kernel receives for an image: at most cpu::image_descriptor_bytes.
  virtual std::span<const std::byte> descriptor() const { return {}; }

  struct Mapping {
    size_t offset;
    size_t size;
    bool writable;
    Ref<Object> event{};  // of its map, if that was for writing and did not block
  };
  void add_mapping(const Mapping& mapping);
  // These two take one that has no event.
  void remove_mapping(const Mapping& mapping);
  void set_event(const Mapping& mapping, Object& event);
  std::optional<Mapping> take_mapping(const void* pointer);
  cl_uint map_count();

  void on_destruction(std::function<void()> callback);

  // Expires with the object. A kernel must not keep its arguments alive, yet should notice their end.
  std::weak_ptr<const void> lifeline() const { return lifeline_; }

  // Of the whole memory object. It counts while the context tracks contents.
  Residency& residency() { return *root().residency_; }
#ifndef TANDEM_SMALL
  // Pins the host's copy for good, if it is large and ours.
  void pin_host_copy();
#endif

 protected:
  ~Memory() override;
  void expire() override;

 private:
  std::vector<Mapping>::iterator find(const Mapping& mapping);

  Ref<Context> context_;
  Ref<Memory> parent_;
  cl_mem_object_type type_;
  cl_mem_flags flags_;
  std::vector<cl_mem_properties> properties_;
  size_t size_;
  PinnedMemory allocation_;
  bool is_shared_ = false;
  [[maybe_unused]] std::atomic<bool> is_pinned_{false};
  std::byte* host_;
  std::unique_ptr<Residency> residency_;
  std::shared_ptr<const void> lifeline_ = std::make_shared<char>();

  Mutex mutex_;
  std::vector<Mapping> mappings_;
  Farewells farewells_;
};

}  // namespace tandem
