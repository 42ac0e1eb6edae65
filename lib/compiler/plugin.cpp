// Offers each pass to opt, as tandem-NAME. docs/testing.md tells how a module sets the scene for one.
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

#include "compiler/cpu/pipeline.hpp"
#include "compiler/cpu/vectorize/widen.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/prepare.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

using Action = std::function<void(llvm::Module&)>;

KernelInfo info_of(const Function& kernel) {
  KernelInfo info{.name = kernel.getName().str()};
  info.required_sub_group_size = kernel.getFnAttributeAsParsedInteger("sub-group-size");
  for (const Argument& parameter : kernel.args()) {
    ArgumentInfo& argument = info.arguments.emplace_back();
    Type* type = parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
    argument.size = kernel.getDataLayout().getTypeAllocSize(type);
    if (!type->isPointerTy()) continue;
    argument.kind = type->getPointerAddressSpace() == local_space ? ArgumentKind::local_pointer
                                                                  : ArgumentKind::global_pointer;
  }
  return info;
}

// The kernel is the first function that nothing calls, and its attributes give the target and the variant.
void compile(llvm::Module& module, function_ref<void(Compilation&)> run) {
  Function& kernel =
      *find_if(module, [](const Function& each) { return !each.isDeclaration() && !is_callee(each); });
  const auto text = [&](const char* name, const char* otherwise) {
    return kernel.hasFnAttribute(name) ? kernel.getFnAttribute(name).getValueAsString().str() : otherwise;
  };
  const auto size = [&](const char* name) -> uint32_t {
    return kernel.getFnAttributeAsParsedInteger(name, kernel.hasFnAttribute("group-size") ? 1 : 0);
  };
  const cpu::Target target{text("triple", "x86_64-linux-gnu"), text("cpu", "x86-64-v4"),
                           text("features", "")};
  const cpu::Variant variant{.compact = !kernel.hasFnAttribute("general"),
                             .disjoint = !kernel.hasFnAttribute("general"),
                             .group_size = {size("group-size"), size("group-size-1"), size("group-size-2")},
                             .checked = kernel.hasFnAttribute("checked")};
  const KernelInfo info = info_of(kernel);
  Compilation compilation(kernel, info, target, variant, true);
  run(compilation);
}

// Widens each function that nothing calls for the tile that its attributes give.
void widen_as_marked(Compilation& compilation) {
  Callees callees;
  for (Function* region : compilation.functions()) {
    if (is_callee(*region)) continue;
    const auto number = [&](const char* name, unsigned otherwise) -> unsigned {
      return region->getFnAttributeAsParsedInteger(name, otherwise);
    };
    const Tile tile{.width = number("width", 4),
                    .parts = number("parts", 1),
                    .rows = number("rows", 1),
                    .partial = region->hasFnAttribute("partial"),
                    .is_sub_group = region->hasFnAttribute("sub-group")};
    widen(Flow(*region), tile, compilation.machine.unit(), callees);
    region->eraseFromParent();
  }
}

// NAME runs one pass, and FIRST..LAST a stretch of the CPU's pipeline; without FIRST, from its start.
Action find_action(StringRef name) {
  for (const Legalisation& each : legalisations())
    if (name == each.name) return each.run;
  if (name == "widen-as-marked") return [](llvm::Module& module) { compile(module, widen_as_marked); };

  const bool is_stretch = name.contains("..");
  const auto [first_name, last_name] = name.split("..");
  const std::span<const Pass> passes = pipeline();
  const auto first = first_name.empty()
                         ? passes.begin()
                         : std::ranges::find(passes, std::string_view(first_name), &Pass::name);
  const auto last =
      is_stretch ? std::ranges::find(first, passes.end(), std::string_view(last_name), &Pass::name) : first;
  if (last == passes.end()) return {};
  return [=](llvm::Module& module) {
    compile(module, [&](Compilation& compilation) {
      if (is_stretch) return run_passes({first, last + 1}, compilation);
      first->run(compilation);
    });
  };
}

struct Adapter : PassInfoMixin<Adapter> {
  Action action;

  PreservedAnalyses run(llvm::Module& module, ModuleAnalysisManager&) const {
    try {
      action(module);
    } catch (const std::exception& error) {
      module.getContext().emitError(error.what());
    }
    return PreservedAnalyses::none();
  }
};

bool add_pass(StringRef name, ModulePassManager& passes, ArrayRef<PassBuilder::PipelineElement>) {
  const Action action = name.consume_front("tandem-") ? find_action(name) : Action();
  if (action) passes.addPass(Adapter{{}, action});
  return static_cast<bool>(action);
}

}  // namespace
}  // namespace tandem::compiler

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Tandem", "1", [](llvm::PassBuilder& builder) {
            builder.registerPipelineParsingCallback(tandem::compiler::add_pass);
          }};
}
