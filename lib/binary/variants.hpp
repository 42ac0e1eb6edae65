// Which code may run which launch.
#pragma once

#include <algorithm>

#include "binary/cpu_abi.hpp"

namespace tandem::cpu {

inline bool knows_group_size(const Variant& variant) { return variant.group_size[0] != 0; }

// Whether code that assumes the first is right for a launch of which the second is true.
inline bool holds(const Variant& assumed, const Variant& launch) {
  return assumed.checked == launch.checked && (!assumed.compact || launch.compact) &&
         (!assumed.disjoint || launch.disjoint) &&
         (!knows_group_size(assumed) || assumed.group_size == launch.group_size) &&
         std::ranges::all_of(assumed.known_words, [&](const KnownWord& word) { return launch.knows(word); });
}

// Code, and what the compiler was offered when it made it.
struct Specialisation {
  Variant offered;
  KernelCode code;

  // It is right for the launch, and the launch offers no kind of fact that the compiler has not seen.
  bool serves(const Variant& launch) const {
    const auto was_offered = [&](const KnownWord& word) {
      return std::ranges::count(offered.known_words, word.offset, &KnownWord::offset) > 0;
    };
    return holds(code.assumes, launch) && (offered.compact || !launch.compact) &&
           (offered.disjoint || !launch.disjoint) &&
           (knows_group_size(offered) || !knows_group_size(launch) || code.ignores_groups) &&
           std::ranges::all_of(launch.known_words, was_offered);
  }
};

}  // namespace tandem::cpu
