// Chooses among the ways to run one variant of a kernel, by timing them on the launches that are made anyway.
// A rival differs from the best so far by one move. Nothing here can change a result, or makes a launch wait.
#pragma once

#include <atomic>
#include <list>
#include <mutex>

#include "devices/cpu/loaded_program.hpp"
#include "devices/cpu/tuning/record.hpp"
#include "devices/cpu/tuning/trial.hpp"

namespace tandem::cpu {

// Streams want wide strips, and transposes and matrix products narrow ones.
inline constexpr std::array<size_t, 3> strip_widths{64, 512, 8192};

inline size_t usual_strip_width(const LoadedKernel& kernel) {
  return strip_widths[kernel.only_streams ? 2 : 1];
}

// Lives as long as its tuner.
struct Candidate {
  Tactics tactics;
  const LoadedKernel* kernel;
  size_t strip_width = tactics.strip_width().value_or(usual_strip_width(*kernel));
  // Threads that fight over the same cache lines can be slower together than one alone.
  bool runs_alone = tactics.has(one_thread_move);
};

struct Contestants {
  const Candidate* usual;
  const Candidate* rival = nullptr;

  // Other rivals share each launch with the usual code.
  bool take_whole_launches() const { return rival && rival->kernel == usual->kernel; }
  bool operator==(const Contestants&) const = default;
};

class Tuner {
 public:
  // Starts from the winner in the cache. `launch` is the first that `first` serves, and `offsets` outlive it.
  Tuner(const LoadedKernel& first, const Launch& launch, std::span<const size_t> offsets);

  const LoadedKernel& first() const { return first_; }

  // Both are right for the launch. Takes no lock.
  Contestants choose(const Launch& launch);
  // Counts a launch that so many threads could share, and returns how many there were before it.
  uint64_t count_launch(unsigned threads);

  // A thread has spent so long on so many units of the launch, which may pay for the next rival.
  void earn(const Launch& launch, uint64_t nanoseconds, uint64_t units);
  void compare(const Contestants& contestants, const Timings& timings);

 private:
  // A word of the arguments that the compiler would like to know.
  struct Watched {
    KnownWord first;
    std::atomic<bool> has_changed{false};
  };

  uint32_t word_at(const Launch& launch, uint32_t offset) const;
  std::vector<KnownWord> steady_words() const;
  std::unique_ptr<LoadedKernel> make(const Tactics& tactics) const;
  void restore();

  // Under the lock.
  const Candidate* find(const Tactics& tactics);
  const Candidate* add(const Tactics& tactics, std::unique_ptr<LoadedKernel> kernel);
  uint64_t credit() const;
  std::vector<std::string> offered_moves(const Launch& launch) const;
  void drop_stale_values();
  uint64_t risk_of(const std::string& move, uint64_t unit_nanoseconds) const;
  void seek_rival(const Launch& launch, uint64_t unit_nanoseconds);
  void compile_rival(const Launch& launch, const std::string& move, const Tactics& tactics);
  void begin_trial(const std::string& move, const Candidate* rival);
  void end_trial(bool has_won);

  const LoadedProgram& program_;
  const KernelInfo& info_;
  const LoadedKernel& first_;
  const std::span<const size_t> offsets_;
  std::list<Watched> watched_;

  std::atomic<const Candidate*> best_;
  std::atomic<const Candidate*> general_;
  std::atomic<const Candidate*> rival_{nullptr};
  std::atomic<uint64_t> launches_{0};
  std::atomic<unsigned> threads_{1};
  std::atomic<uint64_t> earned_{0};  // the time of all threads in the kernel
  std::atomic<uint64_t> next_look_{0};

  std::mutex mutex_;  // launches only try it: after a fork it may be held for good
  TuningRecord record_;
  std::list<Candidate> candidates_;
  std::vector<std::unique_ptr<LoadedKernel>> kernels_;
  uint64_t spent_ = 0;  // on compiling, and on rivals that were slower
  uint64_t compile_nanoseconds_;
  bool is_compiling_ = false;
  std::string move_;  // on trial
  Trial trial_;
  uint64_t deadline_ = 0;
};

}  // namespace tandem::cpu
