#include "core/sampler.hpp"

#include <bit>

#include "api/image_rules.hpp"
#include "api/info.hpp"

using namespace tandem;

namespace {

void set_property(SamplerState& state, cl_sampler_properties name, cl_sampler_properties value) {
  switch (name) {
    case CL_SAMPLER_NORMALIZED_COORDS:
      if (value != CL_FALSE && value != CL_TRUE)
        fail(CL_INVALID_VALUE, "normalized_coords is no cl_bool", value);
      state.normalized = value;
      break;
    case CL_SAMPLER_ADDRESSING_MODE:
      if (value < CL_ADDRESS_NONE || value > CL_ADDRESS_MIRRORED_REPEAT) {
        fail(CL_INVALID_VALUE, "unknown addressing mode", value);
      }
      state.addressing = value;
      break;
    case CL_SAMPLER_FILTER_MODE:
      if (value != CL_FILTER_NEAREST && value != CL_FILTER_LINEAR)
        fail(CL_INVALID_VALUE, "unknown filter mode", value);
      state.filter = value;
      break;
#ifndef TANDEM_SMALL
    case CL_SAMPLER_MIP_FILTER_MODE_KHR:
      if (value != CL_FILTER_NEAREST && value != CL_FILTER_LINEAR)
        fail(CL_INVALID_VALUE, "unknown filter mode", value);
      state.level_filter = value;
      break;
    case CL_SAMPLER_LOD_MIN_KHR:
    case CL_SAMPLER_LOD_MAX_KHR: {
      const auto level = std::bit_cast<float>(static_cast<uint32_t>(value));
      require(level >= 0, CL_INVALID_VALUE, "a level of detail is negative or NaN");
      (name == CL_SAMPLER_LOD_MIN_KHR ? state.least_level : state.greatest_level) = level;
      break;
    }
#endif
    default: fail(CL_INVALID_VALUE, "unknown sampler property", name);
  }
}

Info describe(const Sampler& sampler, cl_sampler_info name) {
  switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT: return Info::of<cl_uint>(sampler.user_references());
    case CL_SAMPLER_CONTEXT: return Info::of<cl_context>(sampler.context().handle());
    case CL_SAMPLER_NORMALIZED_COORDS: return Info::of<cl_bool>(sampler.state().normalized);
    case CL_SAMPLER_ADDRESSING_MODE: return Info::of<cl_addressing_mode>(sampler.state().addressing);
    case CL_SAMPLER_FILTER_MODE: return Info::of<cl_filter_mode>(sampler.state().filter);
    case CL_SAMPLER_PROPERTIES: return Info::array<cl_sampler_properties>(sampler.properties());
#ifndef TANDEM_SMALL
    case CL_SAMPLER_MIP_FILTER_MODE_KHR: return Info::of<cl_filter_mode>(sampler.state().level_filter);
    case CL_SAMPLER_LOD_MIN_KHR: return Info::of<cl_float>(sampler.state().least_level);
    case CL_SAMPLER_LOD_MAX_KHR: return Info::of<cl_float>(sampler.state().greatest_level);
#endif
    default: fail(CL_INVALID_VALUE, "unknown sampler query", name);
  }
}

}  // namespace

cl_sampler clCreateSamplerWithProperties(cl_context context_handle, const cl_sampler_properties* list,
                                         cl_int* error) {
  return guarded(error, [&] {
    Context& context = checked_image_context(context_handle);
    SamplerState state;
    std::vector<cl_sampler_properties> properties;
    for (; list && list[0] != 0; list += 2) {
      for (size_t i = 0; i < properties.size(); i += 2) {
        if (properties[i] == list[0]) fail(CL_INVALID_VALUE, "repeated sampler property", list[0]);
      }
      set_property(state, list[0], list[1]);
      properties.insert(properties.end(), list, list + 2);
    }
    if (list) properties.push_back(0);
    return hand_over(make<Sampler>(context, state, std::move(properties)));
  });
}

cl_sampler clCreateSampler(cl_context context_handle, cl_bool normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int* error) {
  return guarded(error, [&] {
    Context& context = checked_image_context(context_handle);
    SamplerState state;
    set_property(state, CL_SAMPLER_NORMALIZED_COORDS, normalized);
    set_property(state, CL_SAMPLER_ADDRESSING_MODE, addressing);
    set_property(state, CL_SAMPLER_FILTER_MODE, filter);
    return hand_over(make<Sampler>(context, state, std::vector<cl_sampler_properties>()));
  });
}

cl_int clRetainSampler(cl_sampler sampler) { return retain_handle<Sampler>(sampler); }

cl_int clReleaseSampler(cl_sampler sampler) { return release_handle<Sampler>(sampler); }

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t capacity, void* value,
                        size_t* size) {
  return guarded([&] { describe(checked<Sampler>(sampler), name).deliver(capacity, value, size); });
}
