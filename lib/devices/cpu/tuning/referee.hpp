// One thread's part in tuning: it shares each batch between the usual code and a rival, and times them.
#pragma once

#include "devices/cpu/tuning/tuner.hpp"
#include "devices/cpu/work.hpp"

namespace tandem::cpu {

class Referee {
 public:
  struct Terms {
    Contestants chosen;  // as the tuner gave them
    const LoadedKernel* usual;
    const LoadedKernel* rival = nullptr;  // if it can share the batches
    uint64_t granule = 1;                 // batches should be multiples of this many units
    uint64_t unit_items = 1;
    bool has_few_units = false;  // so even a batch that cannot be halved must count
  };

  // A batch and the code for it.
  struct Heat {
    Batch batch;
    const LoadedKernel* kernel;
  };

  Referee(Tuner& tuner, const Launch& launch, const Terms& terms, Batches& batches);

  // Ends the last heat. Empty when there are no more batches, or when the tuner has chosen others.
  std::optional<Heat> next();
  // About when the heat began.
  uint64_t time() const { return started_; }
  bool is_done() const { return is_done_; }

 private:
  Heat start(Batch batch, bool is_rival, bool counts);
  void report();

  Tuner& tuner_;
  const Launch& launch_;
  const Terms& terms_;
  Batches& batches_;
  bool is_done_ = false;

  uint64_t started_;
  Timing* running_ = nullptr;  // if the heat counts
  std::optional<Batch> second_half_;
  uint64_t nanoseconds_ = 0;  // this and the rest since the last report
  uint64_t units_ = 0;
  Timings timings_;
};

}  // namespace tandem::cpu
