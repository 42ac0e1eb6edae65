// Runs LLVM as a guest: on a stack of its own, with nothing printed and no error fatal to the process.
#pragma once

#include <functional>
#include <string>

namespace llvm {
class LLVMContext;
}

namespace tandem::compiler {

// Clang and LLVM recurse over expressions, and the caller's stack may be small. Only the used part costs.
inline constexpr size_t session_stack_bytes = size_t{sizeof(void*) == 8 ? 256 : 32} << 20;

struct Session {
  llvm::LLVMContext& context;
  std::string errors;  // that LLVM has reported through the context, one a line
};

// Passes on what `work` throws. An error left in the session, or a fatal one, becomes std::runtime_error.
void run_isolated(const std::function<void(Session&)>& work);

// Ends the work under way with that std::runtime_error, from within code that cannot be unwound, such as
// Clang's. The memory that the work holds is lost.
[[noreturn]] void abandon(const std::string& reason);
// Likewise, with std::bad_alloc. Outside a session it simply throws that.
[[noreturn]] void run_out_of_memory();

template <class Work>
auto isolated(Work work) {
  decltype(work(std::declval<Session&>())) result;
  run_isolated([&](Session& session) { result = work(session); });
  return result;
}

}  // namespace tandem::compiler
