#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/cancellation.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/scalar.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

using cpu::WorkGroup;

constexpr size_t computed = SIZE_MAX;
constexpr StringLiteral sub_group_prefix = "__tandem_sub_group_";

struct RangeQuery {
  StringLiteral name;
  size_t field;
  Primitive id;
  unsigned beyond;  // its value for a dimension that does not exist
  bool observes_groups;
};

constexpr RangeQuery range_queries[] = {
    {"_Z13get_global_idj", computed, Primitive::global_id, 0, false},
    {"_Z15get_global_sizej", offsetof(WorkGroup, global_size), Primitive::none, 1, false},
    {"_Z17get_global_offsetj", offsetof(WorkGroup, global_offset), Primitive::none, 0, false},
    {"_Z12get_local_idj", computed, Primitive::local_id, 0, true},
    {"_Z14get_local_sizej", offsetof(WorkGroup, size), Primitive::none, 1, true},
    {"_Z23get_enqueued_local_sizej", offsetof(WorkGroup, enqueued_size), Primitive::none, 1, true},
    {"_Z12get_group_idj", offsetof(WorkGroup, id), Primitive::none, 0, true},
    {"_Z14get_num_groupsj", offsetof(WorkGroup, count), Primitive::none, 1, true},
};

const RangeQuery* find_range_query(StringRef name) {
  const auto* found = std::ranges::find(range_queries, name, &RangeQuery::name);
  return found == std::end(range_queries) ? nullptr : found;
}

bool tells_size(const RangeQuery& query) {
  return query.field == offsetof(WorkGroup, size) || query.field == offsetof(WorkGroup, enqueued_size);
}

StringRef callee_name(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
}

CallInst* below(CallInst* call, uint64_t limit) {
  const unsigned bits = call->getType()->getIntegerBitWidth();
  call->addRangeRetAttr(ConstantRange(APInt::getZero(bits), APInt(bits, limit)));
  return call;
}

Value* lies_in(IRBuilder<>& builder, Value* pointer, size_t start, size_t size) {
  Value* offset =
      builder.CreateSub(builder.CreatePtrToInt(pointer, word_type(builder)), group_word(builder, start));
  return builder.CreateICmpULT(offset, group_word(builder, size));
}

Value* group_scratch(Module& module) {
  constexpr StringLiteral name = "tandem.scratch";
  if (GlobalVariable* scratch = module.getNamedGlobal(name)) return scratch;
  Type* type = ArrayType::get(Type::getInt8Ty(module.getContext()), 8 * (cpu::max_group_size + 8));
  auto* scratch = new GlobalVariable(module, type, false, GlobalValue::PrivateLinkage, UndefValue::get(type),
                                     name, nullptr, GlobalValue::NotThreadLocal, local_space);
  scratch->setAlignment(Align(cpu::memory_alignment));
  return scratch;
}

class Lowering {
 public:
  Lowering(CallInst& call, const cpu::Variant& variant, SubGroups sub_groups, bool drops_groups)
      : call_(call),
        builder_(&call),
        variant_(variant),
        sub_groups_(sub_groups),
        drops_groups_(drops_groups || variant.group_size == single_item) {}

  // Null for a call of another function.
  Value* run() {
    StringRef name = callee_name(call_);
    if (const RangeQuery* query = find_range_query(name)) return answer(*query, call_.getArgOperand(0));
    if (name.consume_front(sub_group_prefix)) return sub_group_function(name.split('.').first);
    if (name == "__tandem_barrier") return call_primitive(builder_, Primitive::barrier, builder_.getVoidTy());
    if (name == "__tandem_group_scratch") return group_scratch(*call_.getModule());

    Value* number = nullptr;
    if (name == "_Z12get_work_dimv") number = group_word(builder_, offsetof(WorkGroup, dimensions));
    if (name == "__tandem_is_local")
      number = lies_in(builder_, call_.getArgOperand(0), offsetof(WorkGroup, local_memory),
                       offsetof(WorkGroup, local_bytes));
    if (name == "__tandem_is_private")
      number = lies_in(builder_, call_.getArgOperand(0), offsetof(WorkGroup, arena),
                       offsetof(WorkGroup, arena_bytes));
    return number ? builder_.CreateZExtOrTrunc(number, call_.getType()) : nullptr;
  }

 private:
  Value* widened(Value* number) { return builder_.CreateZExt(number, word_type(builder_)); }

  CallInst* id(Primitive primitive, Type* type, unsigned dimension) {
    return call_primitive(builder_, primitive, type, builder_.getInt32(dimension));
  }

  Value* local_size(unsigned dimension) {
    if (const uint32_t known = variant_.group_size[dimension]) return builder_.getInt32(known);
    return builder_.CreateTrunc(
        below(group_word(builder_, offsetof(WorkGroup, size), dimension), cpu::max_group_size + 1),
        builder_.getInt32Ty());
  }

  Value* linear_id() { return below(id(Primitive::local_id, builder_.getInt32Ty(), 0), cpu::max_group_size); }

  Value* local_id(unsigned dimension) {
    const uint32_t known = variant_.group_size[dimension];
    if (known == 1) return builder_.getInt32(0);
    if (!sub_groups_.span_rows)
      return below(id(Primitive::local_id, builder_.getInt32Ty(), dimension),
                   known ? known : cpu::max_group_size);
    Value* rest = linear_id();
    for (unsigned inner = 0; inner < dimension; ++inner) rest = builder_.CreateUDiv(rest, local_size(inner));
    return builder_.CreateURem(rest, local_size(dimension));
  }

  Value* global_id(unsigned dimension) {
    if (sub_groups_.span_rows)
      return builder_.CreateAdd(group_word(builder_, offsetof(WorkGroup, first_id), dimension),
                                widened(local_id(dimension)));
    if (!variant_.has_small_ids()) return id(Primitive::global_id, word_type(builder_), dimension);
    return widened(below(id(Primitive::global_id, builder_.getInt32Ty(), dimension), cpu::compact_limit));
  }

  // One of the two ids takes the whole position, and the other is 0.
  Value* without_groups(const RangeQuery& query, unsigned dimension) {
    const auto ask = [&](StringRef name) { return answer(*find_range_query(name), dimension); };
    const uint32_t size = variant_.group_size[dimension];
    if (tells_size(query)) return widened(builder_.getInt32(size));
    if (query.field == offsetof(WorkGroup, count)) {
      Value* items = ask("_Z15get_global_sizej");
      return size == 1 ? items : builder_.CreateUDiv(items, widened(builder_.getInt32(size)));
    }
    if ((query.id == Primitive::local_id) == (size == 1)) return widened(builder_.getInt32(0));
    Value* id = ask("_Z13get_global_idj");
    return builder_.CreateNUWSub(id, ask("_Z17get_global_offsetj"));
  }

  Value* answer(const RangeQuery& query, unsigned dimension) {
    if (drops_groups_ && query.observes_groups) return without_groups(query, dimension);
    if (query.id == Primitive::local_id) return widened(local_id(dimension));
    if (query.id == Primitive::global_id) return global_id(dimension);
    const bool is_size = query.field == offsetof(WorkGroup, size);
    if (is_size && variant_.group_size[dimension] != 0) return widened(local_size(dimension));
    CallInst* value = group_word(builder_, query.field, dimension);
    if (is_size) return below(value, cpu::max_group_size + 1);
    return variant_.has_small_ids() ? below(value, cpu::compact_limit + 1) : value;
  }

  Value* answer(const RangeQuery& query, Value* dimension) {
    Value* result = widened(builder_.getInt32(query.beyond));
    if (const auto* constant = dyn_cast<ConstantInt>(dimension))
      return constant->getZExtValue() < 3 ? answer(query, constant->getZExtValue()) : result;
    for (unsigned each = 0; each < 3; ++each) {
      Value* matches = builder_.CreateICmpEQ(dimension, builder_.getInt32(each));
      result = builder_.CreateSelect(matches, answer(query, each), result);
    }
    return result;
  }

  Value* lane() {
    return below(call_primitive(builder_, Primitive::sub_group_lane, builder_.getInt32Ty()),
                 sub_groups_.size);
  }

  // Written so that its shape shows it to be the same in all lanes.
  Value* sub_group_id() {
    Value* first = builder_.CreateSub(sub_groups_.span_rows ? linear_id() : local_id(0), lane());
    if (!sub_groups_.span_rows) {
      Value* row = builder_.CreateAdd(builder_.CreateMul(local_id(2), local_size(1)), local_id(1));
      first = builder_.CreateAdd(builder_.CreateMul(row, local_size(0)), first);
    }
    return builder_.CreateLShr(first, Log2_32(sub_groups_.size));
  }

  Value* sub_group_function(StringRef name) {
    if (name == "size") return builder_.getInt32(sub_groups_.size);
    if (name == "lane") return lane();
    if (name == "id") return sub_group_id();
    const Primitive collective = StringSwitch<Primitive>(name)
                                     .Case("ballot", Primitive::ballot)
                                     .Case("shuffle", Primitive::shuffle)
                                     .Case("reduce", Primitive::reduce)
                                     .Case("scan", Primitive::scan)
                                     .Default(Primitive::sub_group_barrier);
    return call_primitive(builder_, collective, call_.getType(), SmallVector<Value*>(call_.args()));
  }

  CallInst& call_;
  IRBuilder<> builder_;
  const cpu::Variant& variant_;
  SubGroups sub_groups_;
  bool drops_groups_;
};

}  // namespace

GroupUse group_use(Function& kernel) {
  const auto is_local = [](const Value& value) {
    return value.getType()->isPointerTy() && value.getType()->getPointerAddressSpace() == local_space &&
           !value.use_empty();
  };
  if (any_of(kernel.args(), is_local) || any_of(kernel.getParent()->globals(), is_local))
    return GroupUse::cooperation;
  GroupUse use = GroupUse::none;
  for (const Function& function : *kernel.getParent()) {
    if (function.use_empty()) continue;
    const StringRef name = function.getName();
    if (name == "__tandem_barrier" || name == "__tandem_group_scratch" || name.starts_with(sub_group_prefix))
      return GroupUse::cooperation;
    const RangeQuery* query = find_range_query(name);
    if (query && query->observes_groups && !all_of(function.users(), std::mem_fn(&Value::use_empty)))
      use = GroupUse::ids;
  }
  return use;
}

bool asks_only_for_position(Function& kernel, const std::array<uint32_t, 3>& group_size) {
  Numbers sizes;
  std::array<SmallVector<const Value*>, 3> groups;
  std::array<SmallVector<const Value*>, 3> locals;
  for (const RangeQuery& query : range_queries) {
    const Function* function = kernel.getParent()->getFunction(query.name);
    if (!function || !query.observes_groups || query.field == offsetof(WorkGroup, count)) continue;
    for (const User* user : function->users()) {
      const auto* call = cast<CallInst>(user);
      const auto* constant = dyn_cast<ConstantInt>(call->getArgOperand(0));
      if (!constant || constant->getZExtValue() >= 3 || call->getFunction() != &kernel) return false;
      const unsigned dimension = constant->getZExtValue();
      if (tells_size(query))
        sizes[call] = group_size[dimension];
      else
        (query.id == Primitive::local_id ? locals : groups)[dimension].push_back(call);
    }
  }
  return all_of(seq(3), [&](unsigned d) {
    return group_size[d] == 1 || cancel_out(kernel, groups[d], locals[d], group_size[d], sizes);
  });
}

SubGroups sub_groups_of(Function& kernel, const KernelInfo& info, const cpu::Variant& variant) {
  const auto asks = [](const Instruction& each) { return callee_name(each).starts_with(sub_group_prefix); };
  if (none_of(instructions(kernel), asks)) return {};
  const auto [x, y, z] = variant.group_size;
  return {info.sub_group_size(), x == 0 || (x % info.sub_group_size() != 0 && y * z != 1)};
}

void lower_work_item_functions(Function& kernel, const cpu::Variant& variant, SubGroups sub_groups,
                               bool drops_groups) {
  for (Instruction& instruction : make_early_inc_range(instructions(kernel))) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (Value* lowered = call ? Lowering(*call, variant, sub_groups, drops_groups).run() : nullptr) {
      call->replaceAllUsesWith(lowered);
      call->eraseFromParent();
    }
  }
}

}  // namespace tandem::compiler
