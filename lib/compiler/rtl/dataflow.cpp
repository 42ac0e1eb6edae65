#include "compiler/rtl/dataflow.hpp"

namespace tandem::rtl {

Bits Dataflow::read(const Input& input) {
  const auto [entry, is_new] = input_numbers_.emplace(input, inputs_.size());
  if (is_new) inputs_.push_back(input);
  return graph_->input(entry->second, input.width);
}

std::vector<Bits> Dataflow::outputs() const {
  std::vector<Bits> values;
  for (const Store& store : stores) values.insert(values.end(), {store.value, store.enable});
  for (const Reduction& reduction : reductions) values.push_back(reduction.value);
  return values;
}

void Dataflow::replace_outputs(llvm::ArrayRef<Bits> values) {
  const Bits* next = values.begin();
  for (Store& store : stores) {
    store.value = *next++;
    store.enable = *next++;
  }
  for (Reduction& reduction : reductions) reduction.value = *next++;
}

void Dataflow::refuse(const std::string& reason, unsigned origin) const {
  throw Refusal(origins[origin], kernel.name, reason);
}

}  // namespace tandem::rtl
