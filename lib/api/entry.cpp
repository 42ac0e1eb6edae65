#include "api/entry.hpp"

namespace tandem {
namespace {

const char* name_of(Kind kind) {
  switch (kind) {
    case Kind::platform: return "platform";
    case Kind::device: return "device";
    case Kind::context: return "context";
    case Kind::queue: return "command queue";
    case Kind::memory: return "memory object";
    case Kind::sampler: return "sampler";
    case Kind::program: return "program";
    case Kind::kernel: return "kernel";
    case Kind::event: return "event";
    case Kind::command_buffer: return "command buffer";
    default: return "object";
  }
}

}  // namespace

void fail_handle(cl_int code, Kind kind) {
  fail(code, std::string("the handle is not a live ") + name_of(kind) + " of this platform");
}

}  // namespace tandem
