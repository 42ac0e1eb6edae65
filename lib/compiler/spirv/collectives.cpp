// What the work-items of a work-group or a sub-group do together.
#include "compiler/ir/program.hpp"
#include "compiler/spirv/calls.hpp"
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

using llvm::Value;

struct Reduction {
  spv::Op uniform;
  spv::Op non_uniform;
  const char* name;
  bool is_signed = false;
};

constexpr Reduction reductions[] = {
    {spv::OpGroupIAdd, spv::OpGroupNonUniformIAdd, "add"},
    {spv::OpGroupFAdd, spv::OpGroupNonUniformFAdd, "add"},
    {spv::OpGroupIMulKHR, spv::OpGroupNonUniformIMul, "mul"},
    {spv::OpGroupFMulKHR, spv::OpGroupNonUniformFMul, "mul"},
    {spv::OpGroupSMin, spv::OpGroupNonUniformSMin, "min", true},
    {spv::OpGroupUMin, spv::OpGroupNonUniformUMin, "min"},
    {spv::OpGroupFMin, spv::OpGroupNonUniformFMin, "min"},
    {spv::OpGroupSMax, spv::OpGroupNonUniformSMax, "max", true},
    {spv::OpGroupUMax, spv::OpGroupNonUniformUMax, "max"},
    {spv::OpGroupFMax, spv::OpGroupNonUniformFMax, "max"},
    {spv::OpGroupBitwiseAndKHR, spv::OpGroupNonUniformBitwiseAnd, "and"},
    {spv::OpGroupBitwiseOrKHR, spv::OpGroupNonUniformBitwiseOr, "or"},
    {spv::OpGroupBitwiseXorKHR, spv::OpGroupNonUniformBitwiseXor, "xor"},
    {spv::OpGroupLogicalAndKHR, spv::OpGroupNonUniformLogicalAnd, "logical_and", true},
    {spv::OpGroupLogicalOrKHR, spv::OpGroupNonUniformLogicalOr, "logical_or", true},
    {spv::OpGroupLogicalXorKHR, spv::OpGroupNonUniformLogicalXor, "logical_xor", true},
};

bool is_for_work_group(const Operation& operation) {
  const uint64_t scope = operation.constant(0);
  require(scope == spv::ScopeWorkgroup || scope == spv::ScopeSubgroup,
          "the scope must be a work-group or a sub-group");
  return scope == spv::ScopeWorkgroup;
}

// OpenCL C passes and returns Booleans as int.
Value* call(Reader& reader, const std::string& name, llvm::Type* result, std::vector<Argument> arguments) {
  Builder& builder = reader.builder;
  const auto passed = [](llvm::Type* type) {
    return type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(32) : type;
  };
  for (Argument& argument : arguments) {
    llvm::Type* type = argument.value->getType();
    if (passed(type) != type) argument = as_signed(builder.CreateZExt(argument.value, passed(type)));
  }
  Value* answer = call_builtin(reader, name, passed(result), arguments);
  return passed(result) == result ? answer : builder.CreateIsNotNull(answer);
}

Value* in_scope(const Operation& operation, const std::string& name, llvm::Type* result,
                std::vector<Argument> arguments) {
  return call(operation.reader, (is_for_work_group(operation) ? "work_group_" : "sub_group_") + name, result,
              std::move(arguments));
}

// After the scope comes a value, then lanes or numbers of lanes.
Value* with_lanes(const Operation& operation, const std::string& name, llvm::Type* result) {
  std::vector<Argument> arguments{operation.value(1)};
  for (size_t index = 2; index < operation.count(); ++index)
    arguments.emplace_back(operation.resized(index, operation.builder.getInt32Ty()));
  return in_scope(operation, name, result, std::move(arguments));
}

Value* exchange(const Operation& operation, const char* name) {
  return with_lanes(operation, name, operation.value(1)->getType());
}

Value* vote(const Operation& operation, const char* name) {
  return with_lanes(operation, name, operation.builder.getInt1Ty());
}

// Every width of integer is allowed for the result.
Value* as_count(const Operation& operation, Value* count) {
  require(operation.result().is(spv::OpTypeInt), "the result is not an integer");
  return operation.builder.CreateZExtOrTrunc(count, operation.result_type());
}

Value* ballot_count(const Operation& operation) {
  constexpr const char* names[] = {"ballot_bit_count", "ballot_inclusive_scan", "ballot_exclusive_scan"};
  require(operation.word(1) < std::size(names), "there is no such group operation");
  return as_count(operation, in_scope(operation, names[operation.word(1)], operation.builder.getInt32Ty(),
                                      {operation.value(2)}));
}

// The builtin for work-groups takes only scalars.
Value* broadcast_in_work_group(Reader& reader, Value* value, const std::vector<Argument>& id) {
  Builder& builder = reader.builder;
  llvm::Type* type = value->getType();
  if (type->isVectorTy()) {
    Value* result = value;
    for (unsigned index = 0; index < width_of(type); ++index) {
      Value* component = broadcast_in_work_group(reader, builder.CreateExtractElement(value, index), id);
      result = builder.CreateInsertElement(result, component, index);
    }
    return result;
  }
  const bool is_narrow = type->isIntegerTy(1);
  std::vector<Argument> arguments{is_narrow ? builder.CreateZExt(value, builder.getInt32Ty()) : value};
  llvm::append_range(arguments, id);
  return builder.CreateTrunc(
      call_builtin(reader, "work_group_broadcast", arguments[0].value->getType(), arguments), type);
}

Value* broadcast(const Operation& operation) {
  if (!is_for_work_group(operation)) return exchange(operation, "broadcast");
  Builder& builder = operation.builder;
  Value* given = operation.integer(2);
  std::vector<Argument> id;
  for (unsigned dimension = 0; dimension < width_of(given->getType()); ++dimension) {
    Value* part = given->getType()->isVectorTy() ? builder.CreateExtractElement(given, dimension) : given;
    id.emplace_back(builder.CreateZExtOrTrunc(part, operation.reader.size_type));
  }
  return broadcast_in_work_group(operation.reader, operation.value(1), id);
}

Value* reduce(const Operation& operation) {
  const Reduction* reduction = llvm::find_if(reductions, [&](const Reduction& each) {
    return each.uniform == operation.code() || each.non_uniform == operation.code();
  });
  if (reduction == std::end(reductions)) return nullptr;
  constexpr const char* forms[] = {"reduce_", "scan_inclusive_", "scan_exclusive_", "clustered_reduce_"};
  require(operation.word(1) < std::size(forms), "there is no such group operation");
  std::vector<Argument> arguments{{operation.value(2), reduction->is_signed}};
  std::string name = forms[operation.word(1)] + std::string(reduction->name);
  if (operation.word(1) == spv::GroupOperationClusteredReduce) {
    arguments.emplace_back(operation.resized(3, operation.builder.getInt32Ty()));
  } else if (operation.code() == reduction->non_uniform) {
    name = "non_uniform_" + name;
  }
  return in_scope(operation, name, operation.value(2)->getType(), std::move(arguments));
}

Value* async_copy(const Operation& operation) {
  Reader& reader = operation.reader;
  require(is_for_work_group(operation), "the scope must be a work-group");
  llvm::Type* element = reader.pointee(*operation.operand(1).type).memory_type();
  llvm::Type* event = llvm::TargetExtType::get(reader.context, "spirv.Event");
  const unsigned to = operation.pointer(1)->getType()->getPointerAddressSpace();
  const unsigned from = operation.pointer(2)->getType()->getPointerAddressSpace();
  require(std::min(to, from) == compiler::global_space && std::max(to, from) == compiler::local_space,
          "the copy must be between global and local memory");
  call_builtin(reader, "async_work_group_strided_copy", event,
               {pointing_to(operation.pointer(1), element), pointing_to(operation.pointer(2), element),
                operation.resized(3, reader.size_type), operation.resized(4, reader.size_type),
                named(llvm::Constant::getNullValue(event), "ocl_event")});
  return operation.value(5);  // events carry nothing
}

Value* wait_for_copies(const Operation& operation) {
  Builder& builder = operation.builder;
  Value* events =
      builder.CreateAddrSpaceCast(operation.pointer(2), builder.getPtrTy(compiler::generic_space));
  return call_builtin(operation.reader, "wait_group_events", builder.getVoidTy(),
                      {as_signed(operation.resized(1, builder.getInt32Ty())), named(events, "ocl_event")});
}

}  // namespace

Value* collective(Operation& operation) {
  Builder& builder = operation.builder;
  llvm::Type* word = builder.getInt32Ty();
  switch (operation.code()) {
    case spv::OpGroupAsyncCopy: return async_copy(operation);
    case spv::OpGroupWaitEvents: return wait_for_copies(operation);
    case spv::OpGroupAll: return vote(operation, "all");
    case spv::OpGroupAny: return vote(operation, "any");
    case spv::OpGroupBroadcast: return broadcast(operation);

    case spv::OpGroupNonUniformElect: return in_scope(operation, "elect", builder.getInt1Ty(), {});
    case spv::OpGroupNonUniformAll: return vote(operation, "non_uniform_all");
    case spv::OpGroupNonUniformAny: return vote(operation, "non_uniform_any");
    case spv::OpGroupNonUniformAllEqual: return vote(operation, "non_uniform_all_equal");
    case spv::OpGroupNonUniformBallot:
      return with_lanes(operation, "ballot", llvm::FixedVectorType::get(word, 4));
    case spv::OpGroupNonUniformInverseBallot: return vote(operation, "inverse_ballot");
    case spv::OpGroupNonUniformBallotBitExtract: return vote(operation, "ballot_bit_extract");
    case spv::OpGroupNonUniformBallotBitCount: return ballot_count(operation);
    case spv::OpGroupNonUniformBallotFindLSB:
      return as_count(operation, with_lanes(operation, "ballot_find_lsb", word));
    case spv::OpGroupNonUniformBallotFindMSB:
      return as_count(operation, with_lanes(operation, "ballot_find_msb", word));
    case spv::OpGroupNonUniformBroadcast: return exchange(operation, "non_uniform_broadcast");
    case spv::OpGroupNonUniformBroadcastFirst: return exchange(operation, "broadcast_first");
    case spv::OpGroupNonUniformShuffle: return exchange(operation, "shuffle");
    case spv::OpGroupNonUniformShuffleXor: return exchange(operation, "shuffle_xor");
    case spv::OpGroupNonUniformShuffleUp: return exchange(operation, "shuffle_up");
    case spv::OpGroupNonUniformShuffleDown: return exchange(operation, "shuffle_down");
    case spv::OpGroupNonUniformRotateKHR:
      return exchange(operation, operation.count() > 3 ? "clustered_rotate" : "rotate");
    default: return reduce(operation);
  }
}

}  // namespace tandem::spirv
