// The example device's back end. It takes kernels without branches that add, subtract and multiply integers.
// It is a library apart from the driver, so that LLVM is only loaded when the cache lacks a kernel.
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <stdexcept>

#include "code.hpp"

namespace example {
namespace {

[[noreturn]] void refuse(const llvm::Twine& what) {
  throw std::runtime_error(("the example device cannot run " + what).str());
}

class Translator {
 public:
  explicit Translator(Code& code) : code_(code) {}

  void translate(const llvm::Function& kernel) {
    if (kernel.size() > 1) refuse("branches");
    for (const llvm::Argument& argument : kernel.args()) {
      const llvm::Type* type = argument.getType();
      const bool is_global = type->isPointerTy() && type->getPointerAddressSpace() == 1;
      registers_[&argument] =
          emit({Operation::argument, is_global ? 64 : bits_of(argument), argument.getArgNo()});
    }
    for (const llvm::Instruction& instruction : kernel.front()) {
      if (instruction.isTerminator()) break;
      const uint64_t result = translate(instruction);
      registers_[&instruction] = result;
    }
  }

 private:
  static uint32_t bits_of(const llvm::Value& value) {
    const uint32_t bits = value.getType()->isIntegerTy() ? value.getType()->getIntegerBitWidth() : 0;
    if (bits % 8 != 0 || bits == 0 || bits > 64) refuse("types other than integers and global pointers");
    return bits;
  }

  uint64_t emit(const Instruction& instruction) {
    code_.push_back(instruction);
    return code_.size() - 1;
  }

  uint64_t constant(uint64_t value) { return emit({Operation::constant, 64, value}); }

  uint64_t register_of(const llvm::Value* value) {
    if (const auto* number = llvm::dyn_cast<llvm::ConstantInt>(value))
      return emit({Operation::constant, bits_of(*number), number->getValue().getLimitedValue()});
    const auto found = registers_.find(value);
    if (found == registers_.end()) refuse("variables outside buffers");
    return found->second;
  }

  uint64_t address(const llvm::GetElementPtrInst& element) {
    llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> scaled;
    llvm::APInt offset(64, 0);
    element.collectOffset(element.getDataLayout(), 64, scaled, offset);
    uint64_t sum =
        emit({Operation::add, 64, register_of(element.getPointerOperand()), constant(offset.getZExtValue())});
    for (const auto& [index, scale] : scaled) {
      const uint64_t bytes =
          emit({Operation::multiply, 64, register_of(index), constant(scale.getZExtValue())});
      sum = emit({Operation::add, 64, sum, bytes});
    }
    return sum;
  }

  uint64_t global_id(const llvm::CallInst& call) {
    const llvm::StringRef name = call.getCalledOperand()->getName();
    const auto* dimension =
        name == "_Z13get_global_idj" ? llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(0)) : nullptr;
    if (!dimension || dimension->getZExtValue() > 2) refuse("this call of " + name);
    return emit({Operation::global_id, 64, dimension->getZExtValue()});
  }

  uint64_t translate(const llvm::Instruction& instruction) {
    using Llvm = llvm::Instruction;
    const auto operand = [&](unsigned index) { return register_of(instruction.getOperand(index)); };
    const auto binary = [&](Operation operation) {
      return emit({operation, bits_of(instruction), operand(0), operand(1)});
    };
    const auto masked = [&](uint64_t mask) {
      return emit({Operation::mask, bits_of(instruction), operand(0), constant(mask)});
    };
    switch (instruction.getOpcode()) {
      case Llvm::Add: return binary(Operation::add);
      case Llvm::Sub: return binary(Operation::subtract);
      case Llvm::Mul: return binary(Operation::multiply);
      case Llvm::And: return binary(Operation::mask);
      case Llvm::SExt:
      case Llvm::Trunc: return masked(UINT64_MAX);
      case Llvm::ZExt: return masked(UINT64_MAX >> (64 - bits_of(*instruction.getOperand(0))));
      case Llvm::Freeze: return operand(0);
      case Llvm::GetElementPtr: return address(llvm::cast<llvm::GetElementPtrInst>(instruction));
      case Llvm::Load: return emit({Operation::load, bits_of(instruction), operand(0)});
      case Llvm::Store:
        return emit({Operation::store, bits_of(*instruction.getOperand(0)), operand(1), operand(0)});
      case Llvm::Call: return global_id(llvm::cast<llvm::CallInst>(instruction));
      default: refuse(llvm::Twine("the instruction ") + instruction.getOpcodeName());
    }
  }

  Code& code_;
  llvm::DenseMap<const llvm::Value*, uint64_t> registers_;
};

// The prepared form is not optimised: its variables are in memory, and its calls are calls.
void simplify(llvm::Module& module) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  const char* passes = "cgscc(inline),function(sroa,simplifycfg,dce)";
  llvm::cantFail(llvm::unwrap(LLVMRunPasses(llvm::wrap(&module), passes, nullptr, options)));
  LLVMDisposePassBuilderOptions(options);
}

}  // namespace

__attribute__((visibility("default"))) void example_translate(const std::string& bitcode,
                                                              const std::string& kernel, Code& code) {
  llvm::LLVMContext context;
  auto module = llvm::parseBitcodeFile({bitcode, kernel}, context);
  if (!module) throw std::runtime_error(llvm::toString(module.takeError()));
  simplify(**module);
  Translator(code).translate(*(*module)->getFunction(kernel));
}

}  // namespace example
