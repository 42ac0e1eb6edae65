// Programs from source on the example device: getting their code, and running it.
#pragma once

#include "code.hpp"
#include "core/driver.hpp"

namespace example {

class Program final : public tandem::Executable {
 public:
  // Fails with CL_BUILD_PROGRAM_FAILURE.
  explicit Program(const tandem::Module& module);

  std::span<const tandem::KernelInfo> kernels() const override { return kernels_; }

  // `memory` holds the bytes of each argument.
  void run(const tandem::Launch& launch, std::span<const tandem::Span> memory) const;

 private:
  std::vector<tandem::KernelInfo> kernels_;
  std::vector<Code> codes_;
};

}  // namespace example
