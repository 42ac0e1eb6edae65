#include "compiler/cpu/machine.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>

#include <stdexcept>

#include "compiler/ir/targets.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

// LLVM's schedulers compare each access in a block with all before it, up to a barrier. Empty assembly is
// one.
void bound_scheduling(Function& function) {
  constexpr unsigned accesses_between_barriers = 128;
  InlineAsm* barrier =
      InlineAsm::get(FunctionType::get(Type::getVoidTy(function.getContext()), false), "", "", true);
  for (BasicBlock& block : function) {
    unsigned accesses = 0;
    for (Instruction& instruction : block) {
      if (instruction.mayReadOrWriteMemory() && ++accesses % accesses_between_barriers == 0)
        CallInst::Create(barrier, "", instruction.getIterator())->setDoesNotThrow();
    }
  }
}

// LLVM moves the uses of an extended value over to the extension, one in each of its rounds over the
// function.
void detach_extensions(Function& function) {
  constexpr unsigned many_uses = 32;
  for (Instruction& extension : instructions(function)) {
    if (!isa<SExtInst, ZExtInst>(extension) || !isa<Instruction>(extension.getOperand(0))) continue;
    if (extension.getOperand(0)->hasNUsesOrMore(many_uses))
      extension.setOperand(0, new FreezeInst(extension.getOperand(0), "", extension.getIterator()));
  }
}

// Strength reduction of an outer loop would compute what derives from its counters inside the inner ones.
void hide_outer_counters(Function& function) {
  const LoopInfo loops{DominatorTree(function)};
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    if (loop->isInnermost()) continue;
    for (PHINode& counter : loop->getHeader()->phis()) {
      if (!counter.getType()->isIntOrPtrTy()) continue;
      auto* hidden = new FreezeInst(&counter, "", loop->getHeader()->getFirstInsertionPt());
      counter.replaceUsesWithIf(hidden, [&](const Use& use) { return use.getUser() != hidden; });
    }
  }
}

// The code generator tells the size of a frame only as a warning.
class FrameSizes : public DiagnosticHandler {
 public:
  FrameSizes(DiagnosticHandler& next, uint64_t& total) : next_(next), total_(total) {}

  bool handleDiagnostics(const DiagnosticInfo& diagnostic) override {
    if (diagnostic.getKind() != DK_StackSize) return next_.handleDiagnostics(diagnostic);
    total_ += cast<DiagnosticInfoStackSize>(diagnostic).getStackSize();
    return true;
  }

 private:
  DiagnosticHandler& next_;
  uint64_t& total_;
};

}  // namespace

Machine::Machine(const cpu::Target& target, const Tactics& tactics) {
  register_targets();
  const Triple triple(target.triple);
  std::string error;
  const Target* backend = TargetRegistry::lookupTarget(triple, error);
  if (!backend) throw std::runtime_error(error);
  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Strict;
  const bool must_gather = triple.isX86() && tactics.gathers_in_hardware == true;
  const std::string features = target.features + (must_gather ? ",+fast-gather,-prefer-no-gather" : "");
  machine_.reset(backend->createTargetMachine(triple, target.cpu, features, options, Reloc::PIC_,
                                              CodeModel::Small, CodeGenOptLevel::Default));
  unit_ = vector_unit_of(*machine_);
  unit_.gathers &= tactics.gathers_in_hardware != false;
  if (unit_.can_gather())
    unit_.has_quick_masked_stores = tactics.masks_stores.value_or(unit_.has_quick_masked_stores);
}

void Machine::adopt(Module& module) const {
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout());
}

void Machine::set_attributes(Function& function) const {
  function.setDoesNotThrow();
  function.addFnAttr("prefer-vector-width", std::to_string(unit_.register_bits));
  function.addFnAttr("min-legal-vector-width", std::to_string(unit_.register_bits));
  function.addFnAttr("warn-stack-size", "0");
}

Object Machine::emit(Module& module) const {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    bound_scheduling(function);
    detach_extensions(function);
    hide_outer_counters(function);
  }
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  legacy::PassManager passes;
  if (machine_->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile))
    throw std::runtime_error("LLVM cannot write objects for this target");
  Object object;
  LLVMContext& context = module.getContext();
  std::unique_ptr<DiagnosticHandler> handler = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<FrameSizes>(*handler, object.stack_bytes), true);
  passes.run(module);
  context.setDiagnosticHandler(std::move(handler), true);
  object.bytes = bytes.str();
  return object;
}

}  // namespace tandem::compiler
