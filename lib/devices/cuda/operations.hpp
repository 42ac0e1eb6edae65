// Any command, on the GPU. All functions need it to be current.
#pragma once

#include "core/command.hpp"
#include "devices/cuda/staging.hpp"

namespace tandem::cuda {

class Operations {
 public:
  explicit Operations(Gpu& gpu) : gpu_(gpu), staging_(gpu) {}

  // Sends the command down the stream and returns at once. False, with nothing done, if it needs a thread of
  // the host's while it runs. No command of that kind may be under way in the stream.
  bool try_submit(Command& command, StreamHandle stream);
  // Returns when the command is done, and so is all that the stream held before.
  void run_hosted(Command& command, StreamHandle stream);

 private:
  Gpu& gpu_;
  Staging staging_;
};

}  // namespace tandem::cuda
