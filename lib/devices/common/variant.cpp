#include "devices/common/variant.hpp"

#include <cstring>

#include "binary/image_descriptor.h"
#include "core/settings.hpp"

namespace tandem::cpu {
namespace {

// A pointer into shared virtual memory has no size unless its bounds are known.
bool is_bounded(const Span& span) { return span.host == nullptr || span.size > 0; }

bool is_compact(const Launch& launch) {
  for (size_t d = 0; d < 3; ++d) {
    if (launch.range.offset[d] + launch.range.global[d] >= compact_limit) return false;
  }
  for (const Argument& argument : launch.arguments) {
    if (!is_bounded(argument.memory) || argument.memory.size >= compact_limit) return false;
  }
  return true;
}

// Judged by address, since sub-buffers, host pointers and shared virtual memory alias behind different
// handles.
bool is_disjoint(const Launch& launch) {
  const std::vector<Argument>& arguments = launch.arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Span& a = arguments[i].memory;
    if (!a.host) continue;
    if (!is_bounded(a)) return false;
    for (size_t j = 0; j < i; ++j) {
      const Span& b = arguments[j].memory;
      if (b.host && a.host < b.host + b.size && b.host < a.host + a.size) return false;
    }
  }
  return true;
}

std::vector<KnownWord> known_words(const KernelInfo& kernel, std::span<const size_t> offsets,
                                   const Launch& launch) {
  std::vector<KnownWord> words;
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    const ArgumentKind kind = kernel.arguments[i].kind;
    const size_t count =
        kind == ArgumentKind::image ? size_t{image_format_words} : kind == ArgumentKind::sampler;
    for (size_t at = 0; at < count * sizeof(uint32_t); at += sizeof(uint32_t)) {
      KnownWord& word = words.emplace_back();
      word.offset = offsets[i] + at;
      std::memcpy(&word.value, &launch.values[launch.arguments[i].position + at], sizeof word.value);
    }
  }
  return words;
}

}  // namespace

Variant variant_of(const KernelInfo& kernel, std::span<const size_t> offsets, const Launch& launch,
                   const Size3& group) {
  const Settings& given = settings();
  // Checked code cannot rely on accesses to stay inside their buffers.
  if (given.check_kernels) return {.known_words = known_words(kernel, offsets, launch), .checked = true};
  if (!given.specialize_launches) return {};
  Variant variant{is_compact(launch), is_disjoint(launch), {}, known_words(kernel, offsets, launch)};
  const Size3& global = launch.range.global;
  if (group[0] && global[0] % group[0] == 0 && global[1] % group[1] == 0 && global[2] % group[2] == 0) {
    for (size_t d = 0; d < 3; ++d) variant.group_size[d] = group[d];
  }
  return variant;
}

}  // namespace tandem::cpu
