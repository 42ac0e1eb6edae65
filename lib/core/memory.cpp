#include "core/memory.hpp"

#include <cstring>

#include <algorithm>

#include "core/error.hpp"
#include "core/migrator.hpp"
#include "core/residency.hpp"
#include "core/transfer.hpp"

namespace tandem {
namespace {

bool seldom_uses_host(Context& context) {
  return context.migrator() && !context.any_device([](const DeviceTraits& traits) { return !traits.evicts; });
}

}  // namespace

Memory::Memory(Context& context, cl_mem_object_type type, cl_mem_flags flags, size_t size, void* host_pointer,
               std::vector<cl_mem_properties> properties)
    : context_(context),
      type_(type),
      flags_(flags),
      properties_(std::move(properties)),
      size_(size),
      host_(static_cast<std::byte*>(host_pointer)) {
  if (flags & CL_MEM_USE_HOST_PTR) {
    is_shared_ = context.svm().find(host_pointer).has_value();
  } else {
    if (flags & CL_MEM_ALLOC_HOST_PTR) {
      allocation_ = allocate_pinned(context.devices(), size);
    } else {
      allocation_.memory = flags & CL_MEM_COPY_HOST_PTR                 ? allocate_for_overwrite(size)
                           : is_full_build && seldom_uses_host(context) ? allocate_untouched(size)
                                                                        : allocate_host_memory(size);
    }
    host_ = allocation_.memory.get();
    require(host_ != nullptr, CL_MEM_OBJECT_ALLOCATION_FAILURE, "no room for the memory object");
  }
  residency_ = std::make_unique<Residency>(host_, size, flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR));
#ifndef TANDEM_SMALL
  if (context.migrator()) context.migrator()->add_evictable(*this);
#endif
}

Memory::Memory(Memory& parent, cl_mem_object_type type, cl_mem_flags flags, size_t offset, size_t size,
               std::vector<cl_mem_properties> properties)
    : context_(parent.context_),
      parent_(parent),
      type_(type),
      flags_(flags),
      properties_(std::move(properties)),
      size_(size),
      host_(parent.host_ + offset) {}

void Memory::take_contents(std::byte* source) {
#ifndef TANDEM_SMALL
  constexpr size_t least_shared_bytes = size_t{2} << 20;
  if (size_ >= least_shared_bytes) {
    Transfer copy(Copy{{source, size_}, {host_, size_, Access::overwrite}, {size_, 1, 1}});
    for (const auto& device : context_->devices())
      if (copy.run_if_idle(device->driver())) return;
  }
#endif
  std::memcpy(host_, source, size_);
}

#ifndef TANDEM_SMALL
void Memory::pin_host_copy() {
  const bool has_own_pages = allocation_.memory.get_deleter().mapped_bytes != 0;
  if (has_own_pages && !(flags_ & CL_MEM_ALLOC_HOST_PTR) && !is_pinned_.exchange(true))
    pin(allocation_, size_, context_->devices());
}
#endif

Memory::~Memory() {
#ifndef TANDEM_SMALL
  if (!parent_ && context_->migrator()) context_->migrator()->remove_evictable(*this);
#endif
  farewells_.call();
}

void Memory::expire() {
  if (!farewells_.delete_aside()) delete this;
}

Span Memory::span(size_t offset, size_t size, Access access) {
  if (offset > size_ || size > size_ - offset) {
    fail(CL_INVALID_VALUE, std::to_string(size) + " bytes at offset " + std::to_string(offset) +
                               " do not fit in an object of " + std::to_string(size_));
  }
  std::byte* first = host_ + offset;
  return {first, size, access, nullptr, static_cast<size_t>(first - root().host_), this};
}

void Memory::add_mapping(const Mapping& mapping) {
  const std::lock_guard lock(mutex_);
  mappings_.push_back(mapping);
}

std::vector<Memory::Mapping>::iterator Memory::find(const Mapping& mapping) {
  return std::ranges::find_if(mappings_, [&](const Mapping& each) {
    return each.offset == mapping.offset && each.size == mapping.size && each.writable == mapping.writable &&
           !each.event;
  });
}

void Memory::remove_mapping(const Mapping& mapping) {
  const std::lock_guard lock(mutex_);
  if (const auto found = find(mapping); found != mappings_.end()) mappings_.erase(found);
}

void Memory::set_event(const Mapping& mapping, Object& event) {
  const std::lock_guard lock(mutex_);
  if (const auto found = find(mapping); found != mappings_.end()) found->event = event;
}

std::optional<Memory::Mapping> Memory::take_mapping(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(
      mappings_, [&](const Mapping& mapping) { return host_ + mapping.offset == pointer; });
  if (found == mappings_.end()) return std::nullopt;
  Mapping mapping = std::move(*found);
  mappings_.erase(found);
  return mapping;
}

cl_uint Memory::map_count() {
  const std::lock_guard lock(mutex_);
  return mappings_.size();
}

void Memory::on_destruction(std::function<void()> callback) {
  farewells_.add(std::move(callback), [this] { delete this; });
}

}  // namespace tandem
