#include "devices/common/variant_list.hpp"

#include <algorithm>

#include "core/fork.hpp"

namespace tandem::cpu {
namespace {

// Past this many group sizes, or sets of known words, compiling for one more is unlikely to pay.
constexpr size_t max_distinct_facts = 4;

const LoadedVariant* first_serving(const LoadedVariant* list, const Variant& launch) {
  while (list && !list->serves(launch)) list = list->next;
  return list;
}

template <class Fact>
void note_distinct(std::vector<const Fact*>& seen, const Fact& fact) {
  const auto same = [&](const Fact* other) { return *other == fact; };
  if (fact != Fact() && std::ranges::none_of(seen, same)) seen.push_back(&fact);
}

Variant within_limits(const LoadedVariant* list, Variant launch) {
  std::vector<const decltype(launch.group_size)*> sizes;
  std::vector<const decltype(launch.known_words)*> word_sets;
  for (; list; list = list->next) {
    note_distinct(sizes, list->code.assumes.group_size);
    // An entry that assumed only some of the words is counted by what it was offered.
    if (!list->code.assumes.known_words.empty()) note_distinct(word_sets, list->offered.known_words);
  }
  note_distinct(sizes, launch.group_size);
  note_distinct(word_sets, launch.known_words);
  if (sizes.size() > max_distinct_facts) launch.group_size = {};
  if (word_sets.size() > max_distinct_facts) launch.known_words.clear();
  return launch;
}

}  // namespace

VariantList::~VariantList() {
  for (const LoadedVariant* each = head_; each;) delete std::exchange(each, each->next);
}

const LoadedVariant* VariantList::find(const Variant& launch) const {
  const LoadedVariant* head = head_.load(std::memory_order_acquire);
  const LoadedVariant* found = first_serving(head, launch);
  return found ? found : first_serving(head, within_limits(head, launch));
}

const LoadedVariant& VariantList::add(const Variant& launch, const Load& load) {
  const ForkDelay delay;
  const std::lock_guard lock(growing_);
  const LoadedVariant* head = head_.load(std::memory_order_acquire);
  const Variant wanted = within_limits(head, launch);
  if (const LoadedVariant* found = first_serving(head, wanted)) return *found;
  LoadedVariant* added = load(wanted).release();
  added->next = head;
  head_.store(added, std::memory_order_release);
  return *added;
}

const KernelCode* best_variant(const MachineCode& machine_code, const KernelInfo& kernel,
                               const Variant& launch) {
  const auto facts = [](const KernelCode& code) {
    const Variant& assumed = code.assumes;
    return assumed.compact + assumed.disjoint + knows_group_size(assumed) + assumed.known_words.size();
  };
  const KernelCode* best = nullptr;
  for (const auto& [name, code] : machine_code.kernels) {
    if (name == kernel.name && holds(code.assumes, launch) && (!best || facts(code) > facts(*best)))
      best = &code;
  }
  return best;
}

}  // namespace tandem::cpu
