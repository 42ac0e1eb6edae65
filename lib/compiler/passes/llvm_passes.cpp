#include "compiler/passes/llvm_passes.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Scalar/LoopDeletion.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/SROA.h>

#include <stdexcept>

#include "compiler/analysis/address.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/defined_behaviour.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

struct MemoryAliases : AnalysisInfoMixin<MemoryAliases> {
  struct Result : AAResultBase {
    static AliasResult alias(const MemoryLocation& a, const MemoryLocation& b, AAQueryInfo&,
                             const Instruction*) {
      return are_distinct_objects(a.Ptr, b.Ptr) ? AliasResult::NoAlias : AliasResult::MayAlias;
    }
    static ModRefInfo getModRefInfoMask(const MemoryLocation& location, AAQueryInfo&, bool) {
      const bool is_constant = location.Ptr->getType()->getPointerAddressSpace() == constant_space;
      return is_constant ? ModRefInfo::NoModRef : ModRefInfo::ModRef;
    }
    static bool invalidate(Function&, const PreservedAnalyses&, FunctionAnalysisManager::Invalidator&) {
      return false;
    }
  };

  static Result run(Function&, FunctionAnalysisManager&) { return Result(); }
  static inline AnalysisKey Key;  // NOLINT(readability-identifier-naming): LLVM's name
};

struct PromoteVariables : PassInfoMixin<PromoteVariables> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses) {
    uncover_variables(function);
    SROAPass(SROAOptions::ModifyCFG).run(function, analyses);
    zero_undefined_operands(function);
    cover_variables(function);
    return PreservedAnalyses::none();
  }
};

bool parse_pass(StringRef name, FunctionPassManager& passes, ArrayRef<PassBuilder::PipelineElement>) {
  if (name == "promote-variables") {
    passes.addPass(PromoteVariables());
    return true;
  }
  if (name == "infer-generic-pointers") {
    passes.addPass(InferAddressSpacesPass(generic_space));
    return true;
  }
  if (name == "unroll-short-loops") {
    LoopPassManager loops;
    loops.addPass(IndVarSimplifyPass(/*WidenIndVars=*/false));
    loops.addPass(LoopDeletionPass());
    loops.addPass(LoopFullUnrollPass(/*OptLevel=*/3));
    passes.addPass(createFunctionToLoopPassAdaptor(std::move(loops)));
    return true;
  }
  return false;
}

template <typename Unit>
void run_pipeline(Unit& unit, const Triple& triple, StringRef pipeline, TargetMachine* machine) {
  // Kernels have no C library, so no loop may turn into a call to one.
  TargetLibraryInfoImpl library(triple);
  library.disableAllFunctions();

  PassBuilder builder(machine);
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  functions.registerPass([&] { return TargetLibraryAnalysis(library); });
  functions.registerPass([] { return MemoryAliases(); });
  functions.registerPass([] {
    AAManager aliases;
    aliases.registerFunctionAnalysis<BasicAA>();
    aliases.registerFunctionAnalysis<MemoryAliases>();
    return aliases;
  });
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);
  builder.registerPipelineParsingCallback(parse_pass);

  PassManager<Unit> passes;
  if (Error error = builder.parsePassPipeline(passes, pipeline))
    throw std::runtime_error(toString(std::move(error)));
  passes.run(unit, std::get<AnalysisManager<Unit>&>(std::tie(functions, modules)));
}

}  // namespace

void run_llvm_passes(Function& function, StringRef pipeline, TargetMachine* machine) {
  run_pipeline(function, function.getParent()->getTargetTriple(), pipeline, machine);
}

void infer_effects(Function& kernel) {
  const AttributeList own = kernel.getAttributes();
  run_pipeline(*kernel.getParent(), kernel.getParent()->getTargetTriple(), "cgscc(function-attrs)", nullptr);
  // Its regions will inherit them, and do more than it does.
  kernel.setAttributes(own);
}

}  // namespace tandem::compiler
