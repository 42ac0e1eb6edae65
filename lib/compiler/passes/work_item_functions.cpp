#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/passes/scalar.hpp"
#include "compiler/program_ir.hpp"
#include "compiler/vectorize/primitives.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

using cpu::WorkGroup;

constexpr size_t computed = SIZE_MAX;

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

StringRef callee_name(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
}

CallInst* below(CallInst* call, uint64_t limit) {
  const unsigned bits = call->getType()->getIntegerBitWidth();
  call->addRangeRetAttr(ConstantRange(APInt::getZero(bits), APInt(bits, limit)));
  return call;
}

Value* answer(IRBuilder<>& builder, const RangeQuery& query, unsigned dimension,
              const cpu::Variant& variant) {
  Type* word = word_type(builder);
  const uint32_t group_size = variant.group_size[dimension];
  const auto id = [&](Type* type) {
    return call_primitive(builder, query.id, type, builder.getInt32(dimension));
  };
  if (query.id == Primitive::local_id) {
    if (group_size == 1) return ConstantInt::get(word, 0);
    return builder.CreateZExt(below(id(builder.getInt32Ty()), group_size ? group_size : cpu::max_group_size),
                              word);
  }
  if (query.id == Primitive::global_id) {
    if (!variant.compact) return id(word);
    return builder.CreateZExt(below(id(builder.getInt32Ty()), cpu::compact_limit), word);
  }
  if (variant.group_size == single_item) {
    const auto ask = [&](StringRef name) {
      return answer(builder, *find_range_query(name), dimension, variant);
    };
    if (query.field == offsetof(WorkGroup, enqueued_size)) return ConstantInt::get(word, 1);
    if (query.field == offsetof(WorkGroup, count)) return ask("_Z15get_global_sizej");
    if (query.field == offsetof(WorkGroup, id))
      return builder.CreateNUWSub(ask("_Z13get_global_idj"), ask("_Z17get_global_offsetj"));
  }
  const bool is_size = query.field == offsetof(WorkGroup, size);
  if (is_size && group_size != 0) return ConstantInt::get(word, group_size);
  CallInst* value = group_word(builder, query.field, dimension);
  if (is_size) return below(value, cpu::max_group_size + 1);
  return variant.compact ? below(value, cpu::compact_limit + 1) : value;
}

Value* answer(IRBuilder<>& builder, const RangeQuery& query, Value* dimension, const cpu::Variant& variant) {
  Value* result = ConstantInt::get(word_type(builder), query.beyond);
  if (const auto* constant = dyn_cast<ConstantInt>(dimension))
    return constant->getZExtValue() < 3 ? answer(builder, query, constant->getZExtValue(), variant) : result;
  for (unsigned each = 0; each < 3; ++each) {
    Value* matches = builder.CreateICmpEQ(dimension, builder.getInt32(each));
    result = builder.CreateSelect(matches, answer(builder, query, each, variant), result);
  }
  return result;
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

Value* lower(CallInst& call, const cpu::Variant& variant) {
  IRBuilder<> builder(&call);
  const StringRef name = callee_name(call);
  if (const RangeQuery* query = find_range_query(name))
    return answer(builder, *query, call.getArgOperand(0), variant);
  if (name == "__tandem_barrier") return call_primitive(builder, Primitive::barrier, builder.getVoidTy());
  if (name == "__tandem_group_scratch") return group_scratch(*call.getModule());

  Value* number = nullptr;
  if (name == "_Z12get_work_dimv") number = group_word(builder, offsetof(WorkGroup, dimensions));
  if (name == "__tandem_is_local")
    number = lies_in(builder, call.getArgOperand(0), offsetof(WorkGroup, local_memory),
                     offsetof(WorkGroup, local_bytes));
  if (name == "__tandem_is_private")
    number =
        lies_in(builder, call.getArgOperand(0), offsetof(WorkGroup, arena), offsetof(WorkGroup, arena_bytes));
  return number ? builder.CreateZExtOrTrunc(number, call.getType()) : nullptr;
}

}  // namespace

GroupUse group_use(Function& kernel) {
  const auto is_local = [](const Value& value) {
    return value.getType()->isPointerTy() && value.getType()->getPointerAddressSpace() == local_space &&
           !value.use_empty();
  };
  if (any_of(kernel.args(), is_local) || any_of(kernel.getParent()->globals(), is_local))
    return GroupUse::cooperation;
  GroupUse use = GroupUse::none;
  for (const Instruction& instruction : instructions(kernel)) {
    const StringRef name = callee_name(instruction);
    if (name == "__tandem_barrier" || name == "__tandem_group_scratch") return GroupUse::cooperation;
    const RangeQuery* query = find_range_query(name);
    if (query && query->observes_groups && !instruction.use_empty()) use = GroupUse::ids;
  }
  return use;
}

void lower_work_item_functions(Function& kernel, const cpu::Variant& variant) {
  for (Instruction& instruction : make_early_inc_range(instructions(kernel))) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (Value* lowered = call ? lower(*call, variant) : nullptr) {
      call->replaceAllUsesWith(lowered);
      call->eraseFromParent();
    }
  }
}

}  // namespace tandem::compiler
