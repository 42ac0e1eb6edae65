// Pipes, through the functions of kernel-lib/pipes.cl that take plain pointers and words.
#include "compiler/spirv/calls.hpp"
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

using llvm::Value;

Value* pipe_at(const Operation& operation, size_t index) {
  require(operation.operand(index).type->is(spv::OpTypePipe), "an operand is not a pipe");
  return operation.value(index);
}

Value* word_at(const Operation& operation, size_t index) {
  return operation.resized(index, operation.builder.getInt32Ty());
}

Value* move_one(const Operation& operation, bool writes) {
  Builder& builder = operation.builder;
  return call_symbol(operation.reader, "__tandem_pipe_move_one", builder.getInt32Ty(),
                     {pipe_at(operation, 0), builder.getInt32(writes), generic_pointer(operation, 1),
                      word_at(operation, 2)});
}

Value* move_reserved(const Operation& operation, bool writes) {
  Builder& builder = operation.builder;
  return call_symbol(
      operation.reader, "__tandem_pipe_move", builder.getInt32Ty(),
      {pipe_at(operation, 0), builder.getInt32(writes), operation.value(1, operation.reader.size_type),
       word_at(operation, 2), generic_pointer(operation, 3), word_at(operation, 4)});
}

// A group's instruction starts with its scope.
std::string function_for(const Operation& operation, bool by_group, const char* verb) {
  if (!by_group) return std::string("__tandem_pipe_") + verb;
  const uint64_t scope = operation.constant(0);
  require(scope == spv::ScopeWorkgroup || scope == spv::ScopeSubgroup,
          "the scope must be a work-group or a sub-group");
  return std::string(scope == spv::ScopeWorkgroup ? "__tandem_pipe_work_group_"
                                                  : "__tandem_pipe_sub_group_") +
         verb;
}

Value* reserve(const Operation& operation, bool by_group, bool writes) {
  return call_symbol(
      operation.reader, function_for(operation, by_group, "reserve"), operation.reader.size_type,
      {pipe_at(operation, by_group), operation.builder.getInt32(writes), word_at(operation, by_group + 1)});
}

Value* commit(const Operation& operation, bool by_group, bool writes) {
  Builder& builder = operation.builder;
  return call_symbol(operation.reader, function_for(operation, by_group, "commit"), builder.getVoidTy(),
                     {pipe_at(operation, by_group), builder.getInt32(writes),
                      operation.value(by_group + 1, operation.reader.size_type)});
}

Value* count(const Operation& operation, const char* function) {
  return call_symbol(operation.reader, function, operation.builder.getInt32Ty(), pipe_at(operation, 0));
}

}  // namespace

Value* pipe_access(Operation& operation) {
  switch (operation.code()) {
    case spv::OpReadPipe: return move_one(operation, false);
    case spv::OpWritePipe: return move_one(operation, true);
    case spv::OpReservedReadPipe: return move_reserved(operation, false);
    case spv::OpReservedWritePipe: return move_reserved(operation, true);
    case spv::OpReserveReadPipePackets: return reserve(operation, false, false);
    case spv::OpReserveWritePipePackets: return reserve(operation, false, true);
    case spv::OpGroupReserveReadPipePackets: return reserve(operation, true, false);
    case spv::OpGroupReserveWritePipePackets: return reserve(operation, true, true);
    case spv::OpCommitReadPipe: return commit(operation, false, false);
    case spv::OpCommitWritePipe: return commit(operation, false, true);
    case spv::OpGroupCommitReadPipe: return commit(operation, true, false);
    case spv::OpGroupCommitWritePipe: return commit(operation, true, true);
    case spv::OpIsValidReserveId:
      return operation.builder.CreateIsNotNull(operation.value(0, operation.reader.size_type));
    case spv::OpGetNumPipePackets: return count(operation, "__tandem_pipe_packets");
    case spv::OpGetMaxPipePackets: return count(operation, "__tandem_pipe_capacity");
    default: return nullptr;
  }
}

}  // namespace tandem::spirv
