// What linking LLVM statically into a library for other people's processes calls for.
#include <llvm/Plugins/PassPlugin.h>

#include "compiler/session.hpp"

// Debian's archives ask for Polly, which it does not ship as an archive.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "absent", [](llvm::PassBuilder&) {}};
}

// The linker sends the registration of static destructors here. They never run, because a thread may be
// compiling while the process exits, and the library is never unloaded.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }

// Clang takes its stack to be 8 MiB, and near that depth would move to a new thread that has no more than
// that. NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" bool __wrap__ZN5clang22isStackNearlyExhaustedEv() { return false; }

// An exception would leave LLVM's objects half changed, and we would then destroy them.
void* wrapped_new(size_t bytes) __asm__("__wrap__Znw" TANDEM_SIZE_CODE);
void* wrapped_new(size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  tandem::compiler::run_out_of_memory();
}

void* wrapped_array_new(size_t bytes) __asm__("__wrap__Zna" TANDEM_SIZE_CODE);
void* wrapped_array_new(size_t bytes) {
  if (void* memory = operator new[](bytes, std::nothrow)) return memory;
  tandem::compiler::run_out_of_memory();
}
