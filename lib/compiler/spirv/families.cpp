#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

using Family = llvm::Value*(Operation&);

llvm::FastMathFlags decorated_liberties(uint32_t mask) {
  llvm::FastMathFlags flags;
  flags.setNoNaNs(mask & spv::FPFastMathModeNotNaNMask);
  flags.setNoInfs(mask & spv::FPFastMathModeNotInfMask);
  flags.setNoSignedZeros(mask & spv::FPFastMathModeNSZMask);
  flags.setAllowReciprocal(mask & spv::FPFastMathModeAllowRecipMask);
  flags.setAllowContract(mask & spv::FPFastMathModeAllowContractFastINTELMask);
  flags.setAllowReassoc(mask & spv::FPFastMathModeAllowReassocINTELMask);
  return mask & spv::FPFastMathModeFastMask ? llvm::FastMathFlags::getFast() : flags;
}

Definition evaluate_among(std::initializer_list<Family*> families, Operation operation) {
  operation.builder.setFastMathFlags(operation.reader.liberties |
                                     decorated_liberties(operation.notes().fast_math));
  for (Family* family : families) {
    llvm::Value* value = family(operation);
    if (!value) continue;
    if (!operation.instruction.type || operation.result().is(spv::OpTypeVoid)) return {};
    require(value->getType() == operation.result_type(), "the result type does not suit the operands");
    operation.made.type = &operation.result();
    operation.made.value = value;
    return operation.made;
  }
  refuse("the instruction is not supported here");
}

}  // namespace

Definition evaluate(Reader& reader, const Instruction& instruction) {
  return evaluate_among({memory_access, address, arithmetic, relation, conversion, composite, constant,
                         variable, extended_instruction, synchronization, collective, image_access,
                         pipe_access, device_enqueue, intel_instruction},
                        {reader, instruction});
}

Definition evaluate_global(Reader& reader, const Instruction& instruction) {
  const Operation operation{reader, instruction};
  const Definition defined =
      instruction.code == spv::OpSpecConstantOp
          ? evaluate_among({address, arithmetic, relation, conversion, composite},
                           operation.without(1, static_cast<spv::Op>(operation.word(0) & spv::OpCodeMask)))
          : evaluate_among({constant, variable}, operation);
  require(defined.value != nullptr, "a constant cannot be void");
  return defined;
}

}  // namespace tandem::spirv
