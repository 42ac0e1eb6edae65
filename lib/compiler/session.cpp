#include "compiler/session.hpp"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>
#include <pthread.h>

#include <cfenv>
#include <condition_variable>
#include <csetjmp>
#include <cstdio>
#include <exception>
#include <mutex>
#include <stdexcept>

#include "binary/quiet_signals.hpp"
#include "compiler/room.hpp"

namespace tandem::compiler {
namespace {

struct Job {
  const std::function<void(Session&)>& work;
  size_t stack_bytes = session_stack_bytes;
  Session* session = nullptr;
  std::exception_ptr thrown{};
  std::jmp_buf escape{};
  char fatal_error[512]{};  // not a string, which could fail for a lack of memory
  bool is_out_of_memory = false;
};

thread_local Job* current_job = nullptr;

// LLVM exits if this returns, and cannot be unwound.
void leave_job(void*, const char* reason, bool) {
  if (!current_job) return;
  std::snprintf(current_job->fatal_error, sizeof current_job->fatal_error, "LLVM gave up: %s", reason);
  std::longjmp(current_job->escape, 1);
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
    Session session{context, {}, job.stack_bytes};
    job.session = &session;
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

bool start(pthread_t& thread, Job& job) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, job.stack_bytes);
  const QuietSignals quiet;
  const int error = pthread_create(&thread, &attributes, run_job, &job);
  pthread_attr_destroy(&attributes);
  return error == 0;
}

void run_on_thread(Job& job) {
  constexpr uint64_t ample_room = uint64_t{8} * session_stack_bytes;
  constexpr size_t least_stack_bytes = size_t{32} << 20;
  static std::mutex mutex;
  static std::condition_variable one_ended;
  static unsigned running = 0;

  pthread_t thread{};
  std::unique_lock lock(mutex);
  while (running > 0 && (room_left() < ample_room || !start(thread, job))) one_ended.wait(lock);
  if (running == 0) {
    while (job.stack_bytes > least_stack_bytes && job.stack_bytes > room_left() / 2) job.stack_bytes /= 2;
    if (!start(thread, job)) throw std::runtime_error("there are no resources for the compiler's thread");
  }
  ++running;
  lock.unlock();
  pthread_join(thread, nullptr);
  lock.lock();
  --running;
  one_ended.notify_all();
}

}  // namespace

Session& current_session() { return *current_job->session; }

void note_lack_of_memory() { current_job->is_out_of_memory = true; }

void run_out_of_memory() {
  if (!current_job) throw std::bad_alloc();
  note_lack_of_memory();
  std::longjmp(current_job->escape, 1);
}

void run_isolated(const std::function<void(Session&)>& work) {
  static std::once_flag installed;
  std::call_once(installed, [] {
    llvm::install_fatal_error_handler(leave_job);
    llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { run_out_of_memory(); });
  });

  Job job{work};
  run_on_thread(job);
  if (job.is_out_of_memory) throw std::bad_alloc();
  if (job.thrown) std::rethrow_exception(job.thrown);
  if (job.fatal_error[0] != '\0') throw std::runtime_error(job.fatal_error);
}

}  // namespace tandem::compiler
