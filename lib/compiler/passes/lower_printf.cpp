// The host learns each argument's type from us, never from the format, so a wrong format cannot crash it.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "binary/printf_abi.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/legalise.hpp"

namespace tandem::compiler {
namespace {

using cpu::PrintfKind;

cpu::PrintfShape shape_of(llvm::Type* type, const llvm::DataLayout& layout) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  llvm::Type* element = type->getScalarType();
  const uint64_t bits = layout.getTypeSizeInBits(element);
  const unsigned count = vector ? vector->getNumElements() : 1;
  PrintfKind kind = PrintfKind::end;  // for what no conversion can print
  if (element->isIntegerTy()) kind = PrintfKind::integer;
  if (element->isFloatingPointTy()) kind = PrintfKind::floating;
  if (element->isPointerTy()) kind = PrintfKind::pointer;
  if (bits > 64 || count > UINT8_MAX) kind = PrintfKind::end;
  return {kind, static_cast<uint8_t>(bits), static_cast<uint8_t>(count)};
}

llvm::Value* widen(llvm::IRBuilder<>& builder, llvm::Value* element, PrintfKind kind) {
  if (kind == PrintfKind::floating) return builder.CreateFPExt(element, builder.getDoubleTy());
  if (kind == PrintfKind::pointer) return builder.CreatePtrToInt(element, builder.getInt64Ty());
  return builder.CreateZExt(element, builder.getInt64Ty());
}

void lower(llvm::CallInst& call) {
  llvm::Module& module = *call.getModule();
  llvm::IRBuilder<> builder(&call);
  std::string shapes;
  llvm::SmallVector<llvm::Value*> values;
  for (llvm::Value* argument : llvm::drop_begin(call.args())) {
    const cpu::PrintfShape shape = shape_of(argument->getType(), module.getDataLayout());
    if (shape.kind == PrintfKind::end) break;
    shapes.append(reinterpret_cast<const char*>(&shape), sizeof shape);
    for (unsigned index = 0; index < shape.count; ++index) {
      llvm::Value* element =
          argument->getType()->isVectorTy() ? builder.CreateExtractElement(argument, index) : argument;
      values.push_back(widen(builder, element, shape.kind));
    }
  }
  shapes.append(sizeof(cpu::PrintfShape), '\0');

  llvm::BasicBlock& entry = call.getFunction()->getEntryBlock();
  llvm::Type* word = builder.getInt64Ty();
  llvm::Value* packed = llvm::IRBuilder<>(&entry, entry.begin())
                            .CreateAlloca(llvm::ArrayType::get(word, std::max<size_t>(values.size(), 1)));
  for (const auto [index, value] : llvm::enumerate(values)) {
    builder.CreateStore(value, builder.CreateConstInBoundsGEP1_32(word, packed, index));
  }
  llvm::Type* constant_pointer = builder.getPtrTy(constant_space);
  const llvm::FunctionCallee host = module.getOrInsertFunction(
      cpu::printf_symbol, builder.getInt32Ty(), constant_pointer, constant_pointer, builder.getPtrTy());
  llvm::CallInst* status = builder.CreateCall(
      host, {builder.CreateAddrSpaceCast(call.getArgOperand(0), constant_pointer),
             builder.CreateGlobalString(shapes, "printf.shapes", constant_space, &module, /*AddNull=*/false),
             packed});
  status->setDoesNotThrow();
  if (!call.use_empty()) call.replaceAllUsesWith(builder.CreateSExtOrTrunc(status, call.getType()));
  call.eraseFromParent();
}

}  // namespace

void lower_printf(llvm::Module& module) {
  llvm::Function* printf = module.getFunction("printf");
  if (!printf || !printf->isDeclaration()) return;
  for (llvm::User* user : llvm::make_early_inc_range(printf->users()))
    lower(*llvm::cast<llvm::CallInst>(user));
  printf->eraseFromParent();
}

}  // namespace tandem::compiler
