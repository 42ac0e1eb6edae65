// Runs LLVM as a guest: on a stack of its own, with nothing printed and no error fatal to the process.
#pragma once

#include <functional>
#include <string>

namespace llvm {
class LLVMContext;
}

namespace tandem::compiler {

// Clang and LLVM recurse over expressions, and the caller's stack may be small. Only the used part costs
// memory, but all of it counts against a limit on addresses. Near such a limit sessions take turns, and one
// that would still get over half of what is left makes do with a part.
inline constexpr size_t session_stack_bytes = size_t{sizeof(void*) == 8 ? 256 : 32} << 20;

struct Session {
  llvm::LLVMContext& context;
  std::string errors;  // that LLVM has reported through the context, one a line
  size_t stack_bytes;
};

// Passes on what `work` throws. An error left in the session, or a fatal one, becomes std::runtime_error.
void run_isolated(const std::function<void(Session&)>& work);

// That of the calling thread.
Session& current_session();

// Ends the work under way with std::bad_alloc, from within code that cannot be unwound, such as Clang's. The
// memory that the work holds is lost. Outside a session it simply throws.
[[noreturn]] void run_out_of_memory();
// For work that can wind itself down, and so loses nothing: once it returns, std::bad_alloc is its outcome.
void note_lack_of_memory();

template <class Work>
auto isolated(Work work) {
  decltype(work(std::declval<Session&>())) result;
  run_isolated([&](Session& session) { result = work(session); });
  return result;
}

}  // namespace tandem::compiler
