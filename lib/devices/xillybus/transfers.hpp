// Moving bytes between spans that may lie on the chip or on the host.
#pragma once

#include "core/command.hpp"
#include "devices/xillybus/shell.hpp"

namespace tandem::xillybus {

// The part of [position, position + size) that lies within a buffer.
struct Clip {
  Clip(const Span& buffer, int64_t position, uint64_t size);

  size_t start = 0;    // in the buffer
  size_t skipped = 0;  // bytes of the range before it
  size_t size = 0;
};

// The shell may be null where no span has storage. Bytes outside the buffer are left out.
void fetch(Shell* shell, const Span& buffer, int64_t position, std::span<std::byte> into);
void store(Shell* shell, const Span& buffer, int64_t position, std::span<const std::byte> bytes);

void run_copy(Shell* shell, const Copy& copy);
void run_fill(Shell* shell, const Fill& fill);

}  // namespace tandem::xillybus
