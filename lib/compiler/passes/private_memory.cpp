#include "compiler/passes/private_memory.hpp"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/IR/InstIterator.h>

#include "binary/cpu_abi.hpp"
#include "compiler/analysis/address.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// An interleaved array is indexed in 32 bits, over all slots of the largest group.
constexpr uint64_t max_interleaved_bytes = cpu::compact_limit / (2 * cpu::max_group_size);

constexpr int64_t max_unfolded_bytes = max_interleaved_bytes;

// For reads just outside an array whose values go unused. Interleaved, they are a whole row of slots away.
constexpr uint64_t margin_bytes = 32;

Value* slot(IRBuilderBase& builder) { return call_primitive(builder, Primitive::slot, builder.getInt32Ty()); }

Value* slot_count(IRBuilderBase& builder) {
  return call_primitive(builder, Primitive::slot_count, builder.getInt32Ty());
}

Value* array_offset(IRBuilderBase& builder, int64_t start) {
  Type* word = word_type(builder);
  return builder.CreateMul(builder.CreateZExt(slot_count(builder), word),
                           ConstantInt::getSigned(word, start, true));
}

Value* arena(IRBuilderBase& builder) { return call_primitive(builder, Primitive::arena, builder.getPtrTy()); }

// Variables, and the parameters that point to them, which must all have one layout.
struct Family {
  SmallVector<AllocaInst*, 2> variables;
  SmallVector<Use*> pointers;  // into them, where a load, a store or a call takes one
  Align granule;               // the widest access
  bool is_interleaved = true;
};

uint64_t size_of(const AllocaInst& variable) {
  return alignTo(std::max<uint64_t>(*variable.getAllocationSize(variable.getDataLayout()), 1),
                 variable.getAlign());
}

class Families {
 public:
  explicit Families(ArrayRef<Function*> functions) : layout_(functions.front()->getDataLayout()) {
    SmallVector<Value*> roots;
    for (Function* function : functions) {
      for (Argument& parameter : function->args())
        if (is_callee(*function) && is_private_pointer(parameter)) roots.push_back(&parameter);
      for (Instruction& each : instructions(function))
        if (auto* variable = dyn_cast<AllocaInst>(&each);
            variable && isa<ConstantInt>(variable->getArraySize()))
          roots.push_back(variable);
    }
    for (Value* root : roots) related_.insert(root);
    for (Value* root : roots)
      if (auto* parameter = dyn_cast<Argument>(root)) relate(*parameter);
    for (Value* root : roots) add(*root, families_[related_.getLeaderValue(root)]);
    for (auto& [leader, family] : families_) {
      family.is_interleaved &= all_of(family.pointers, [&](const Use* pointer) {
        return !isa<CallInst>(pointer->getUser()) ||
               decompose(*pointer, layout_).is_multiple_of(family.granule.value(), layout_);
      });
    }
  }

  auto all() const { return make_second_range(families_); }

 private:
  static bool is_private_pointer(const Value& value) {
    return value.getType()->isPointerTy() && value.getType()->getPointerAddressSpace() == private_space;
  }

  void relate(Argument& parameter) {
    for (User* call : parameter.getParent()->users()) {
      Value* root = decompose(call->getOperand(parameter.getArgNo()), layout_).root;
      if (related_.contains(root))
        related_.unionSets(&parameter, root);
      else
        of_unknown_origin_.insert(&parameter);
    }
  }

  void add(Value& root, Family& family) {
    if (auto* variable = dyn_cast<AllocaInst>(&root)) {
      family.variables.push_back(variable);
      family.is_interleaved &= size_of(*variable) <= max_interleaved_bytes;
    }
    family.is_interleaved &= !of_unknown_origin_.contains(&root) && collect(root, root, family);
  }

  // False if the pointer has any use but aligned accesses and calls, at narrowed addresses.
  bool collect(Value& pointer, const Value& root, Family& family) {
    return all_of(pointer.uses(), [&](Use& use) {
      User* user = use.getUser();
      if (isa<GetElementPtrInst>(user)) return collect(*user, root, family);
      const Address address = decompose(&pointer, layout_);
      if (address.root != &root || (!address.terms.empty() && !address.index())) return false;
      family.pointers.push_back(&use);
      if (callee_of(user)) return true;
      if (!isa<LoadInst>(user) && !(isa<StoreInst>(user) && use.getOperandNo() == 1)) return false;
      // Programs cast pointers to bytes into pointers to words anywhere, so what an access claims is no
      // proof.
      const uint64_t bytes = layout_.getTypeStoreSize(getLoadStoreType(user));
      if (!address.is_multiple_of(bytes, layout_)) return false;
      family.granule = std::max(family.granule, Align(bytes));
      return true;
    });
  }

  const DataLayout& layout_;
  EquivalenceClasses<Value*> related_;
  SmallPtrSet<const Value*, 4> of_unknown_origin_;
  MapVector<Value*, Family> families_;
};

// Granule g of all work-items lies together, so lanes that use the same index touch consecutive memory.
// A parameter points to its item's first granule. A variable has the `start` of its array instead.
Value* interleaved_address(IRBuilder<>& builder, const Address& address, std::optional<uint64_t> start,
                           int64_t granule) {
  const auto at = [&](int64_t whole_granules) {
    const auto offset = [&](int64_t from) { return array_offset(builder, from + whole_granules); };
    if (start) return builder.CreatePtrAdd(arena(builder), offset(*start));
    return whole_granules == 0 ? address.root : builder.CreatePtrAdd(address.root, offset(0));
  };
  const auto number = [&](int64_t value) { return builder.getInt32(static_cast<uint32_t>(value)); };
  Value* own = start ? slot(builder) : number(0);
  const int64_t within = address.constant & (granule - 1);
  if (!address.index() && !start) return displaced(builder, at(address.constant - within), within);
  if (!address.index() || address.scale() % granule == 0) {
    // The index alone may lie far outside the array, and the constant bring it back.
    const int64_t folded = address.index() && (address.constant < 0 || address.constant > max_unfolded_bytes)
                               ? address.constant - within
                               : 0;
    if (address.index()) {
      Value* granules = builder.CreateMul(address.index(), number(address.scale() / granule));
      if (folded != 0) granules = builder.CreateAdd(granules, number(folded / granule));
      own = builder.CreateAdd(builder.CreateMul(granules, slot_count(builder)), own);
    }
    return displaced(builder, indexed(builder, at(address.constant - within - folded), own, granule), within);
  }
  Value* byte = builder.CreateAdd(builder.CreateMul(address.index(), number(address.scale())),
                                  number(address.constant));
  Value* index = builder.CreateMul(builder.CreateAnd(byte, number(-granule)), slot_count(builder));
  index = builder.CreateAdd(index, builder.CreateAnd(byte, granule - 1));
  return indexed(builder, at(0), builder.CreateAdd(index, builder.CreateMul(own, number(granule))), 1);
}

void place(const Family& family, ItemMemory& memory) {
  SmallDenseMap<const Value*, std::optional<uint64_t>> starts;
  for (AllocaInst* variable : family.variables) {
    const uint64_t size = size_of(*variable);
    const uint64_t start =
        memory.reserve(size, family.is_interleaved ? family.granule : variable->getAlign());
    starts[variable] = start;
    IRBuilder<> builder(variable);
    if (!family.is_interleaved)
      variable->replaceAllUsesWith(slot_address(builder, start, size, variable->getAlign()));
  }
  for (Use* pointer : family.is_interleaved ? ArrayRef(family.pointers) : ArrayRef<Use*>()) {
    auto* user = cast<Instruction>(pointer->getUser());
    IRBuilder<> builder(user);
    const Address address = decompose(*pointer, user->getDataLayout());
    pointer->set(interleaved_address(builder, address, starts.lookup(address.root), family.granule.value()));
  }
  for (AllocaInst* variable : family.variables) {
    variable->replaceAllUsesWith(PoisonValue::get(variable->getType()));
    variable->eraseFromParent();
  }
}

}  // namespace

uint64_t ItemMemory::reserve(uint64_t element_bytes, Align align) {
  // With slots in multiples of 16, each array then starts on a cache line.
  align = std::max(align, Align(4));
  const uint64_t start = alignTo(bytes_, align);
  bytes_ = start + alignTo(element_bytes, align) + (align > cpu::memory_alignment ? align.value() : 0);
  return start;
}

Value* slot_address(IRBuilderBase& builder, uint64_t start, uint64_t element_bytes, Align align) {
  Value* array = builder.CreatePtrAdd(arena(builder), array_offset(builder, start));
  return indexed(builder, aligned_up(builder, array, align), slot(builder), element_bytes);
}

Value* aligned_up(IRBuilderBase& builder, Value* start, Align align) {
  if (align <= cpu::memory_alignment) return start;
  Value* address = builder.CreatePtrToInt(start, word_type(builder));
  return builder.CreatePtrAdd(start, builder.CreateAnd(builder.CreateNeg(address), align.value() - 1));
}

void place_private_memory(Function& kernel, ItemMemory& memory) {
  const Families families(callees_first(kernel));
  if (families.all().empty()) return;
  memory.reserve(margin_bytes, Align());
  for (const Family& family : families.all()) place(family, memory);
  memory.reserve(margin_bytes, Align());
}

}  // namespace tandem::compiler
