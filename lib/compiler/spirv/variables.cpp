// OpVariable, in functions and outside them.
#include <llvm/IR/Module.h>

#include "binary/host_variable.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/spirv/calls.hpp"
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

enum class Shape { word, size, size_per_dimension, ballot };

struct BuiltIn {
  uint32_t number;
  const char* function;
  Shape shape;
};

constexpr BuiltIn built_ins[] = {
    {spv::BuiltInWorkDim, "get_work_dim", Shape::word},
    {spv::BuiltInGlobalSize, "get_global_size", Shape::size_per_dimension},
    {spv::BuiltInGlobalInvocationId, "get_global_id", Shape::size_per_dimension},
    {spv::BuiltInWorkgroupSize, "get_local_size", Shape::size_per_dimension},
    {spv::BuiltInEnqueuedWorkgroupSize, "get_enqueued_local_size", Shape::size_per_dimension},
    {spv::BuiltInLocalInvocationId, "get_local_id", Shape::size_per_dimension},
    {spv::BuiltInNumWorkgroups, "get_num_groups", Shape::size_per_dimension},
    {spv::BuiltInWorkgroupId, "get_group_id", Shape::size_per_dimension},
    {spv::BuiltInGlobalOffset, "get_global_offset", Shape::size_per_dimension},
    {spv::BuiltInGlobalLinearId, "get_global_linear_id", Shape::size},
    {spv::BuiltInLocalInvocationIndex, "get_local_linear_id", Shape::size},
    {spv::BuiltInSubgroupSize, "get_sub_group_size", Shape::word},
    {spv::BuiltInSubgroupMaxSize, "get_max_sub_group_size", Shape::word},
    {spv::BuiltInNumSubgroups, "get_num_sub_groups", Shape::word},
    {spv::BuiltInNumEnqueuedSubgroups, "get_enqueued_num_sub_groups", Shape::word},
    {spv::BuiltInSubgroupId, "get_sub_group_id", Shape::word},
    {spv::BuiltInSubgroupLocalInvocationId, "get_sub_group_local_id", Shape::word},
    {spv::BuiltInSubgroupEqMask, "get_sub_group_eq_mask", Shape::ballot},
    {spv::BuiltInSubgroupGeMask, "get_sub_group_ge_mask", Shape::ballot},
    {spv::BuiltInSubgroupGtMask, "get_sub_group_gt_mask", Shape::ballot},
    {spv::BuiltInSubgroupLeMask, "get_sub_group_le_mask", Shape::ballot},
    {spv::BuiltInSubgroupLtMask, "get_sub_group_lt_mask", Shape::ballot},
};

llvm::Value* ask(Reader& reader, const BuiltIn& built_in, llvm::Type* type,
                 llvm::ArrayRef<Argument> arguments) {
  llvm::CallInst* call = call_builtin(reader, built_in.function, type, arguments);
  // No line asks for this. The FPGA would refuse one that asked for a second dimension.
  call->setDebugLoc({});
  call->getCalledFunction()->setDoesNotAccessMemory();
  call->getCalledFunction()->setWillReturn();
  return call;
}

llvm::Value* value_of(Reader& reader, const BuiltIn& built_in, llvm::Type* type) {
  Builder& builder = reader.builder;
  const unsigned width = built_in.shape == Shape::ballot               ? 4
                         : built_in.shape == Shape::size_per_dimension ? 3
                                                                       : 1;
  require(type->isIntOrIntVectorTy() && width_of(type) == width, "the built-in variable has the wrong type");
  if (built_in.shape != Shape::size_per_dimension) {
    llvm::Type* answer = built_in.shape == Shape::size ? reader.size_type : type->getWithNewBitWidth(32);
    return builder.CreateZExtOrTrunc(ask(reader, built_in, answer, {}), type);
  }
  llvm::Value* vector = llvm::PoisonValue::get(type);
  for (unsigned dimension = 0; dimension < width; ++dimension) {
    llvm::Value* answer = ask(reader, built_in, reader.size_type, Argument(builder.getInt32(dimension)));
    vector = builder.CreateInsertElement(vector, builder.CreateZExtOrTrunc(answer, type->getScalarType()),
                                         dimension);
  }
  return vector;
}

// Built-in variables and samplers become private copies, which fold away however they are addressed.
llvm::Value* private_variable(const Operation& operation, const Type& type, llvm::Value* initial) {
  Reader& reader = operation.reader;
  const llvm::Align alignment = reader.alignment(operation.instruction.result, type);
  llvm::Value* slot = reader.allocate(type.memory_type(), alignment);
  if (initial) store(reader, initial, type, slot, alignment);
  return operation.builder.CreateAddrSpaceCast(slot, operation.result_type());
}

llvm::Value* built_in_variable(const Operation& operation, const Type& type, uint32_t number) {
  const BuiltIn* found = std::ranges::find(built_ins, number, &BuiltIn::number);
  if (found == std::end(built_ins)) refuse("OpenCL has no built-in variable " + std::to_string(number));
  return private_variable(operation, type, value_of(operation.reader, *found, type.value_type()));
}

llvm::Constant* initializer(const Operation& operation, const Type& type, llvm::Value* initial,
                            unsigned space) {
  if (space == compiler::local_space) return llvm::UndefValue::get(type.memory_type());
  if (!initial) return llvm::Constant::getNullValue(type.memory_type());
  auto* constant = llvm::dyn_cast<llvm::Constant>(to_memory(operation.builder, initial, type));
  require(constant != nullptr, "the initializer cannot be computed before the program runs");
  return constant;
}

llvm::Value* program_variable(const Operation& operation, const Type& type, llvm::Value* initial) {
  const unsigned space = operation.result_type()->getPointerAddressSpace();
  const Notes& notes = operation.notes();
  const bool is_constant = space == compiler::constant_space ||
                           (notes.is_constant && !notes.host_access && space != compiler::local_space);
  require(!type.holds_handle, "images and samplers cannot be kept in global or local memory");
  require(space != compiler::generic_space, "a variable cannot have this storage class");
  auto* variable = new llvm::GlobalVariable(
      operation.reader.module, type.memory_type(), is_constant, llvm::GlobalValue::ExternalLinkage,
      notes.linkage == spv::LinkageTypeImport ? nullptr : initializer(operation, type, initial, space), "",
      nullptr, llvm::GlobalValue::NotThreadLocal, space);
  if (notes.host_access)
    variable->addAttribute(host_access_attribute, std::to_string(*notes.host_access).append(notes.host_name));
  variable->setAlignment(operation.reader.alignment(operation.instruction.result, type));
  require(operation.reader.symbols.emplace(operation.instruction.result, variable).second,
          "the id is defined twice");
  return variable;
}

}  // namespace

llvm::Value* variable(Operation& operation) {
  if (operation.code() != spv::OpVariable) return nullptr;
  const Type& type = operation.reader.pointee(operation.result());
  if (const auto number = operation.notes().built_in) return built_in_variable(operation, type, *number);
  llvm::Value* initial = operation.count() > 1 ? operation.value(1) : nullptr;
  const bool is_private = operation.result_type()->getPointerAddressSpace() == compiler::private_space;
  if (is_private || (type.is(spv::OpTypeSampler) && initial))
    return private_variable(operation, type, initial);
  return program_variable(operation, type, initial);
}

}  // namespace tandem::spirv
