// Atomics, barriers and fences.
#include "compiler/spirv/calls.hpp"
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

using llvm::Value;

// The values that Clang gives the constants of OpenCL C.
enum MemoryOrder { relaxed = 0, acquire = 2, release = 3, acquire_release = 4, sequential = 5 };
enum MemoryScope { work_item = 0, work_group = 1, device = 2, all_devices = 3, sub_group = 4 };

// What is known only at run time is taken to be the strongest.
uint64_t known_or(const Operation& operation, size_t index, uint64_t strongest) {
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(operation.integer(index));
  return known ? known->getZExtValue() : strongest;
}

MemoryOrder order_of(const Operation& operation, size_t index) {
  const uint64_t semantics = known_or(operation, index, UINT32_MAX);
  if (semantics & spv::MemorySemanticsSequentiallyConsistentMask) return sequential;
  const bool acquires = semantics & spv::MemorySemanticsAcquireMask;
  const bool releases = semantics & spv::MemorySemanticsReleaseMask;
  if ((acquires && releases) || semantics & spv::MemorySemanticsAcquireReleaseMask) return acquire_release;
  return acquires ? acquire : releases ? release : relaxed;
}

Argument order_argument(const Operation& operation, MemoryOrder order) {
  return named(operation.builder.getInt32(order), "memory_order");
}

Argument scope_argument(const Operation& operation, size_t index) {
  constexpr MemoryScope scopes[] = {all_devices, device, work_group, sub_group, work_item};
  const uint64_t scope = known_or(operation, index, spv::ScopeCrossDevice);
  require(scope < std::size(scopes), "OpenCL has no such scope");
  return named(operation.builder.getInt32(scopes[scope]), "memory_scope");
}

uint32_t fence_flags(const Operation& operation, size_t index) {
  const uint64_t semantics = known_or(operation, index, UINT32_MAX);
  const uint32_t images = semantics & spv::MemorySemanticsImageMemoryMask ? 4 : 0;
  return (semantics >> spv::MemorySemanticsWorkgroupMemoryShift & 3) | images;
}

// The operands are a pointer, a scope and semantics, then any values.
Value* atomic(const Operation& operation, const std::string& name, llvm::Type* object, llvm::Type* result,
              Value* operand = nullptr, bool is_signed = true) {
  std::vector<Argument> arguments{pointing_to(operation.pointer(0), object, is_signed)};
  if (operand) arguments.emplace_back(operand, is_signed);
  arguments.push_back(order_argument(operation, order_of(operation, 2)));
  arguments.push_back(scope_argument(operation, 1));
  return call_builtin(operation.reader, "atomic_" + name + "_explicit", result, arguments);
}

Value* update(const Operation& operation, const char* name, bool is_signed = true) {
  llvm::Type* type = operation.result_type();
  return atomic(operation, name, type, type, operation.value(3, type), is_signed);
}

llvm::Type* integer_result(const Operation& operation) {
  require(operation.result().is(spv::OpTypeInt), "the result is not an integer");
  return operation.result_type();
}

Value* update_by_one(const Operation& operation, const char* name) {
  llvm::Type* type = integer_result(operation);
  return atomic(operation, name, type, type, llvm::ConstantInt::get(type, 1));
}

Value* compare_exchange(const Operation& operation) {
  Reader& reader = operation.reader;
  llvm::Type* type = integer_result(operation);
  const Argument object = pointing_to(operation.pointer(0), type);
  Value* desired = operation.value(4, type);
  Value* expected = operation.value(5, type);
  const MemoryOrder order = std::max(order_of(operation, 2), order_of(operation, 3));
  if (order == relaxed) return call_builtin(reader, "atomic_cmpxchg", type, {object, expected, desired});

  Value* found = reader.allocate(type, operation.result().alignment);
  operation.builder.CreateStore(expected, found);
  call_builtin(reader, "atomic_compare_exchange_strong_explicit", operation.builder.getInt1Ty(),
               {object, pointing_to(found, type), desired, order_argument(operation, order),
                order_argument(operation, order), scope_argument(operation, 1)});
  return operation.builder.CreateLoad(type, found);
}

Value* barrier(const Operation& operation) {
  const uint64_t execution = operation.constant(0);
  require(execution == spv::ScopeWorkgroup || execution == spv::ScopeSubgroup,
          "a barrier must be for a work-group or a sub-group");
  Builder& builder = operation.builder;
  return call_builtin(
      operation.reader, execution == spv::ScopeWorkgroup ? "work_group_barrier" : "sub_group_barrier",
      builder.getVoidTy(), {builder.getInt32(fence_flags(operation, 2)), scope_argument(operation, 1)});
}

Value* fence(const Operation& operation) {
  Builder& builder = operation.builder;
  const uint32_t flags = fence_flags(operation, 1);
  // Translators leave the order out of mem_fence.
  const MemoryOrder order =
      order_of(operation, 1) == relaxed && flags ? acquire_release : order_of(operation, 1);
  return call_builtin(
      operation.reader, "atomic_work_item_fence", builder.getVoidTy(),
      {builder.getInt32(flags), order_argument(operation, order), scope_argument(operation, 0)});
}

}  // namespace

Value* synchronization(Operation& operation) {
  Builder& builder = operation.builder;
  switch (operation.code()) {
    case spv::OpAtomicLoad:
      return atomic(operation, "load", operation.result_type(), operation.result_type());
    case spv::OpAtomicStore:
      return atomic(operation, "store", operation.value(3)->getType(), builder.getVoidTy(),
                    operation.value(3));
    case spv::OpAtomicExchange: return update(operation, "exchange");
    case spv::OpAtomicCompareExchange:
    case spv::OpAtomicCompareExchangeWeak: return compare_exchange(operation);
    case spv::OpAtomicIIncrement: return update_by_one(operation, "fetch_add");
    case spv::OpAtomicIDecrement: return update_by_one(operation, "fetch_sub");
    case spv::OpAtomicIAdd:
    case spv::OpAtomicFAddEXT: return update(operation, "fetch_add");
    case spv::OpAtomicISub: return update(operation, "fetch_sub");
    case spv::OpAtomicSMin:
    case spv::OpAtomicFMinEXT: return update(operation, "fetch_min");
    case spv::OpAtomicUMin: return update(operation, "fetch_min", false);
    case spv::OpAtomicSMax:
    case spv::OpAtomicFMaxEXT: return update(operation, "fetch_max");
    case spv::OpAtomicUMax: return update(operation, "fetch_max", false);
    case spv::OpAtomicAnd: return update(operation, "fetch_and");
    case spv::OpAtomicOr: return update(operation, "fetch_or");
    case spv::OpAtomicXor: return update(operation, "fetch_xor");
    case spv::OpAtomicFlagTestAndSet:
      return atomic(operation, "flag_test_and_set", builder.getInt32Ty(), builder.getInt1Ty());
    case spv::OpAtomicFlagClear:
      return atomic(operation, "flag_clear", builder.getInt32Ty(), builder.getVoidTy());
    case spv::OpControlBarrier: return barrier(operation);
    case spv::OpMemoryBarrier: return fence(operation);
    default: return nullptr;
  }
}

}  // namespace tandem::spirv
