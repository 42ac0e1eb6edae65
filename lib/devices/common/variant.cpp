#include "devices/common/variant.hpp"

#include <algorithm>
#include <cstring>

#include "binary/image_descriptor.h"
#include "core/settings.hpp"

namespace tandem::cpu {
namespace {

// Empty for a pointer of which nothing is known.
std::span<const std::byte> bounds_of(const Argument& argument) {
  return argument.memory.size > 0 ? std::span(argument.memory.host, argument.memory.size)
                                  : argument.allocation;
}

bool has_small_ids(const Range& range) {
  for (size_t d = 0; d < 3; ++d) {
    if (range.offset[d] + range.global[d] >= compact_limit) return false;
  }
  return true;
}

bool is_small(const Argument& argument) {
  const size_t size = bounds_of(argument).size();
  return size < compact_limit && (size > 0 || !argument.memory.host);
}

// Judged by address, since sub-buffers, host pointers and shared virtual memory alias behind different
// handles.
bool may_overlap(const Argument& first, const Argument& second) {
  if (!first.memory.host || !second.memory.host) return false;
  const std::span<const std::byte> a = bounds_of(first);
  const std::span<const std::byte> b = bounds_of(second);
  // An unknown pointer lies in none of our allocations.
  if (a.empty() || b.empty()) return first.allocation.empty() && second.allocation.empty();
  return a.data() < b.data() + b.size() && b.data() < a.data() + a.size();
}

// An unknown pointer may even point to a variable of the program.
bool is_distinct(const Argument& argument, std::span<const Argument> others) {
  if (!argument.memory.host) return true;
  return !bounds_of(argument).empty() && std::ranges::none_of(others, [&](const Argument& other) {
    return &other != &argument && may_overlap(argument, other);
  });
}

bool is_disjoint(std::span<const Argument> arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!is_distinct(arguments[i], arguments.first(i))) return false;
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
  const bool is_compact = has_small_ids(launch.range) && std::ranges::all_of(launch.arguments, is_small);
  Variant variant{is_compact, is_disjoint(launch.arguments), {}, known_words(kernel, offsets, launch)};
  const Size3& global = launch.range.global;
  if (group[0] && global[0] % group[0] == 0 && global[1] % group[1] == 0 && global[2] % group[2] == 0) {
    for (size_t d = 0; d < 3; ++d) variant.group_size[d] = group[d];
  }
  return variant;
}

void add_partial_facts(Variant& variant, const Launch& launch) {
  if ((variant.compact && variant.disjoint) || variant.checked || !settings().specialize_launches) return;
  if (!variant.compact && has_small_ids(launch.range)) variant.known_words.push_back(small_ids);
  for (uint32_t i = 0; i < launch.arguments.size(); ++i) {
    const Argument& argument = launch.arguments[i];
    if (!argument.memory.host) continue;
    if (!variant.compact && is_small(argument)) variant.known_words.push_back(small_argument(i));
    if (!variant.disjoint && is_distinct(argument, launch.arguments))
      variant.known_words.push_back(distinct_argument(i));
  }
}

}  // namespace tandem::cpu
