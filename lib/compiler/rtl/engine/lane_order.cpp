#include "compiler/rtl/engine/lane_order.hpp"

#include <llvm/IR/InstIterator.h>

#include "binary/cpu_abi.hpp"
#include "compiler/analysis/shapes.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/rtl/engine/survey.hpp"

using namespace llvm;
using namespace tandem::compiler;

namespace tandem::rtl {
namespace {

// The stores, and the loads that every work-item makes anew, in which neighbours along a dimension touch
// neighbouring elements.
SmallVector<unsigned, 3> count_runs(Function& kernel, ArrayRef<unsigned> dimensions) {
  const Flow flow(kernel);
  std::vector<Shapes> shapes;
  for (const unsigned dimension : dimensions)
    shapes.push_back(Shapes::likely(flow, {.lane_dimension = dimension}));
  SmallVector<unsigned, 3> counts(dimensions.size());
  for (const Instruction& access : instructions(kernel)) {
    const Value* pointer = getLoadStorePointerOperand(&access);
    if (!pointer || !is_contained({global_space, generic_space}, getLoadStoreAddressSpace(&access))) continue;
    const auto is_shared = [&](const Shapes& along) { return along[pointer].lane == 0; };
    if (any_of(shapes, is_shared)) continue;
    for (auto [count, along] : zip(counts, shapes)) {
      const Stride stride = along[pointer].lane;
      // Scattered stores cost three words each, but scattered loads a page.
      if (stride && AbsoluteValue(*stride) <= largest_element) count += isa<LoadInst>(access) ? 2 : 1;
    }
  }
  return counts;
}

}  // namespace

unsigned put_rows_first(Function& kernel) {
  const SmallVector<unsigned, 3> dimensions = dimensions_used(kernel);
  if (dimensions.size() < 2) return 0;
  const SmallVector<unsigned, 3> counts = count_runs(kernel, dimensions);
  const unsigned best = dimensions[max_element(counts) - counts.begin()];
  for (const Primitive primitive : {Primitive::global_id, Primitive::local_id, Primitive::group_word}) {
    for (CallInst* call : calls_of(kernel, primitive)) {
      const unsigned word = primitive_argument(call);
      const unsigned dimension = word % 3;
      if (word * sizeof(size_t) >= offsetof(cpu::WorkGroup, dimensions) || dimension > best) continue;
      const unsigned renumbered = dimension == best ? word - best : word + 1;
      call->setArgOperand(0, ConstantInt::get(call->getArgOperand(0)->getType(), renumbered));
    }
  }
  return best;
}

}  // namespace tandem::rtl
