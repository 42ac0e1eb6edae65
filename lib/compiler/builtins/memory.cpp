// vload and vstore, with their half forms; asynchronous copies and prefetch.

#include <llvm/IR/Module.h>

#include "compiler/builtins/families.hpp"

namespace tandem::compiler::builtins {
namespace {

using llvm::Value;

// Three elements take the room of four.
unsigned padded(unsigned width) { return width == 3 ? 4 : width; }

// What follows "vload" or "vstore" in a name.
struct Access {
  bool is_padded = false;
  bool converts_half = false;
  unsigned width = 1;

  Value* address(Builder& builder, const Scalar& element, Value* pointer, Value* offset) const {
    auto* step = llvm::ArrayType::get(type_of(builder, element, 1), is_padded ? padded(width) : width);
    return builder.CreateInBoundsGEP(step, pointer, offset);
  }
};

Access take_access(std::string_view& text) {
  Access access;
  access.is_padded = take(text, "a_half");
  access.converts_half = access.is_padded || take(text, "_half");
  access.width = take_width(text);
  return access;
}

bool is_access(const Access& access, const Parameter& offset, const Parameter& pointer) {
  if (!offset.is_index() || !pointer.points_to_number() || pointer.width != 1) return false;
  return access.converts_half ? pointer.scalar->name == "half" : access.width > 1;
}

Value* call(Builder& builder, llvm::StringRef name, Arguments arguments) {
  llvm::SmallVector<llvm::Type*> types;
  for (Value* argument : arguments) types.push_back(argument->getType());
  auto* type = llvm::FunctionType::get(builder.getVoidTy(), types, false);
  llvm::CallInst* call =
      builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type), arguments);
  call->setConvergent();
  return nullptr;
}

}  // namespace

Body vector_load(const Signature& signature) {
  std::string_view name = signature.name;
  const auto& parameters = signature.parameters;
  if (!take(name, "vload") || parameters.size() != 2) return {};
  const Access access = take_access(name);
  if (!name.empty() || !is_access(access, parameters[0], parameters[1])) return {};

  return [access, element = *parameters[1].scalar](Builder& builder, Arguments arguments) {
    llvm::Type* type = type_of(builder, element, access.width);
    Value* address = access.address(builder, element, arguments[1], arguments[0]);
    Value* value = builder.CreateAlignedLoad(type, address, llvm::Align(element.bits / 8));
    return access.converts_half ? builder.CreateFPExt(value, type->getWithNewType(builder.getFloatTy()))
                                : value;
  };
}

Body vector_store(const Signature& signature) {
  std::string_view name = signature.name;
  const auto& parameters = signature.parameters;
  if (!take(name, "vstore") || parameters.size() != 3) return {};
  const Access access = take_access(name);
  const Rounding rounding = access.converts_half ? take_rounding(name) : Rounding::unspecified;
  if (!name.empty() || !is_access(access, parameters[1], parameters[2])) return {};
  const Parameter& data = parameters[0];
  if (!data.is_number() || data.width != access.width) return {};
  if (access.converts_half ? !data.is_floating() : data.scalar != parameters[2].scalar) return {};

  return
      [access, rounding, element = *parameters[2].scalar](Builder& builder, Arguments arguments) -> Value* {
        Value* value = arguments[0];
        if (access.converts_half) {
          value = convert_floating(builder, value, type_of(builder, element, access.width), rounding);
        }
        builder.CreateAlignedStore(value, access.address(builder, element, arguments[2], arguments[1]),
                                   llvm::Align(element.bits / 8));
        return nullptr;
      };
}

// The copying itself is in kernel-lib/async_copy.cl.
Body async_copy(const Signature& signature) {
  const auto& parameters = signature.parameters;
  if (signature.name == "prefetch" && parameters.size() == 2) {
    return [](Builder&, Arguments) -> Value* { return nullptr; };  // a hint that the processor does not need
  }
  if (signature.name == "wait_group_events" && parameters.size() == 2) {
    return [](Builder& builder, Arguments) { return call(builder, "__tandem_barrier", {}); };
  }
  const bool is_strided = signature.name == "async_work_group_strided_copy" && parameters.size() == 5;
  const bool is_dense = signature.name == "async_work_group_copy" && parameters.size() == 4;
  if (!is_strided && !is_dense) return {};
  if (!parameters[0].points_to_number() || parameters[1] != parameters[0] || !parameters[2].is_index())
    return {};

  const unsigned element_bytes = parameters[0].scalar->bits / 8 * padded(parameters[0].width);
  return [=](Builder& builder, Arguments arguments) {
    constexpr unsigned local_space = 3;
    const bool to_local = arguments[0]->getType()->getPointerAddressSpace() == local_space;
    llvm::Type* size_type = arguments[2]->getType();
    Value* stride = is_strided ? arguments[3] : llvm::ConstantInt::get(size_type, 1);
    call(
        builder, to_local ? "__tandem_copy_to_local" : "__tandem_copy_to_global",
        {arguments[0], arguments[1], llvm::ConstantInt::get(size_type, element_bytes), arguments[2], stride});
    return arguments.back();  // events carry nothing
  };
}

}  // namespace tandem::compiler::builtins
