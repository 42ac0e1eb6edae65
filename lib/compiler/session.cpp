#include "compiler/session.hpp"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>
#include <pthread.h>

#include <cfenv>
#include <csetjmp>
#include <cstdio>
#include <exception>
#include <mutex>
#include <stdexcept>

namespace tandem::compiler {
namespace {

struct Job {
  const std::function<void(Session&)>& work;
  std::exception_ptr thrown{};
  std::jmp_buf escape{};
  char fatal_error[512]{};  // not a string, which could fail for a lack of memory
  bool is_out_of_memory = false;
};

thread_local Job* current_job = nullptr;

[[noreturn]] void escape(const char* preface, const char* reason) {
  std::snprintf(current_job->fatal_error, sizeof current_job->fatal_error, "%s%s", preface, reason);
  std::longjmp(current_job->escape, 1);
}

// LLVM exits if this returns, and cannot be unwound.
void leave_job(void*, const char* reason, bool) {
  if (current_job) escape("LLVM gave up: ", reason);
}

void record(const llvm::DiagnosticInfo* diagnostic, void* session) {
  if (diagnostic->getSeverity() != llvm::DS_Error) return;
  llvm::raw_string_ostream errors(static_cast<Session*>(session)->errors);
  llvm::DiagnosticPrinterRawOStream printer(errors);
  diagnostic->print(printer);
  errors << '\n';
}

void run_in_session(Job& job) noexcept {
  try {
    llvm::LLVMContext context;
    Session session{context, {}};
    context.setDiscardValueNames(true);
    context.setDiagnosticHandlerCallBack(record, &session, /*RespectFilters=*/true);
    job.work(session);
    if (!session.errors.empty()) throw std::runtime_error(session.errors);
  } catch (...) {
    job.thrown = std::current_exception();
  }
}

void* run_job(void* job) {
  current_job = static_cast<Job*>(job);
  // Constants are folded with the host's arithmetic, which the application may have set to flush or round.
  std::fesetenv(FE_DFL_ENV);
  if (setjmp(current_job->escape) == 0) run_in_session(*current_job);
  return nullptr;
}

}  // namespace

void abandon(const std::string& reason) { escape("", reason.c_str()); }

void run_out_of_memory() {
  if (!current_job) throw std::bad_alloc();
  current_job->is_out_of_memory = true;
  std::longjmp(current_job->escape, 1);
}

void run_isolated(const std::function<void(Session&)>& work) {
  static std::once_flag installed;
  std::call_once(installed, [] {
    llvm::install_fatal_error_handler(leave_job);
    llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { run_out_of_memory(); });
  });

  Job job{work};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, session_stack_bytes);
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, run_job, &job);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::runtime_error("there are no resources for the compiler's thread");
  pthread_join(thread, nullptr);

  if (job.thrown) std::rethrow_exception(job.thrown);
  if (job.is_out_of_memory) throw std::bad_alloc();
  if (job.fatal_error[0] != '\0') throw std::runtime_error(job.fatal_error);
}

}  // namespace tandem::compiler
