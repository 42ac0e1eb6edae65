// How a kernel addresses and filters an image.
#pragma once

#include <cstdint>
#include <vector>

#include "core/context.hpp"

namespace tandem {

struct SamplerState {
  cl_bool normalized = CL_TRUE;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
  cl_filter_mode filter = CL_FILTER_NEAREST;
};

class Sampler : public ApiObject<cl_sampler, Kind::sampler, CL_INVALID_SAMPLER> {
 public:
  // `properties` is the list that the user gave.
  Sampler(Context& context, const SamplerState& state, std::vector<cl_sampler_properties> properties)
      : context_(context), state_(state), properties_(std::move(properties)) {}

  Context& context() const { return *context_; }
  const SamplerState& state() const { return state_; }
  const std::vector<cl_sampler_properties>& properties() const { return properties_; }

  // As a kernel's own samplers are spelled: Clang's CLK_NORMALIZED_COORDS, CLK_ADDRESS and CLK_FILTER values.
  uint32_t bits() const {
    return state_.normalized | (state_.addressing - CL_ADDRESS_NONE) << 1 |
           (state_.filter == CL_FILTER_LINEAR ? 0x20 : 0x10);
  }

 private:
  Ref<Context> context_;
  SamplerState state_;
  std::vector<cl_sampler_properties> properties_;
};

}  // namespace tandem
