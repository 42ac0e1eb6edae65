// How a kernel addresses and filters an image.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "binary/image_descriptor.h"
#include "core/context.hpp"

namespace tandem {

struct SamplerState {
  cl_bool normalized = CL_TRUE;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
  cl_filter_mode filter = CL_FILTER_NEAREST;
#ifndef TANDEM_SMALL
  cl_filter_mode level_filter = CL_FILTER_NEAREST;
  float least_level = 0;
  float greatest_level = CL_MAXFLOAT;
#endif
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
           (state_.filter == CL_FILTER_LINEAR ? 0x20 : 0x10) | level_bits();
  }

 private:
  uint32_t level_bits() const {
#ifdef TANDEM_SMALL
    return 0;
#else
    const auto code = [](float level) -> uint32_t {
      return std::min<float>(level * int{cpu::level_steps}, cpu::last_level_code);
    };
    return (state_.level_filter == CL_FILTER_LINEAR ? cpu::blends_levels : 0) |
           code(state_.least_level) << cpu::least_level_shift |
           (cpu::last_level_code - code(state_.greatest_level)) << cpu::greatest_level_shift;
#endif
  }

  Ref<Context> context_;
  SamplerState state_;
  std::vector<cl_sampler_properties> properties_;
};

}  // namespace tandem
