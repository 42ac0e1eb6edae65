// Offers each pass to opt, as tandem-NAME. docs/testing.md tells how a module sets the scene for one.
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/cpu/pipeline.hpp"
#include "compiler/cpu/vectorize/widen.hpp"
#include "compiler/ir/calls.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/prepare.hpp"
#include "compiler/ptx/backend.hpp"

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

// Plans are described only for a module that has a source.
void name_a_source(llvm::Module& module) {
  DIBuilder builder(module);
  builder.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_OpenCL), builder.createFile("case", ""), "",
                            true, "", 0, "", DICompileUnit::LineTablesOnly);
  builder.finalize();
}

// What the passes have decided beside the IR.
void print(const cpu::KernelCode& code) {
  outs() << formatv("ignores groups: {0}\nstep: {1} {2} {3}\nlocal bytes: {4}\n", code.ignores_groups,
                    code.step[0], code.step[1], code.step[2], code.local_bytes)
         << formatv("arena bytes: {0} + {1} an item\nstack bytes: {2}\nobject: ", code.arena_bytes,
                    code.arena_bytes_per_item, code.stack_bytes);
  printEscapedString(StringRef(code.object).take_front(20), outs());  // up to the machine's number
  outs() << '\n' << code.report;
  outs().flush();
}

// The first function that nothing calls. Its attributes give the target and the variant.
Function& kernel_of(llvm::Module& module) {
  return *find_if(module, [](const Function& each) { return !each.isDeclaration() && !is_callee(each); });
}

std::string text_of(const Function& kernel, const char* name, const char* otherwise) {
  return kernel.hasFnAttribute(name) ? kernel.getFnAttribute(name).getValueAsString().str() : otherwise;
}

cpu::Variant variant_of(const Function& kernel) {
  const auto size = [&](const char* name) -> uint32_t {
    return kernel.getFnAttributeAsParsedInteger(name, kernel.hasFnAttribute("group-size") ? 1 : 0);
  };
  cpu::Variant variant{.compact = !kernel.hasFnAttribute("general"),
                       .disjoint = !kernel.hasFnAttribute("general"),
                       .group_size = {size("group-size"), size("group-size-1"), size("group-size-2")},
                       .checked = kernel.hasFnAttribute("checked")};
  if (kernel.hasFnAttribute("known-offset"))
    variant.known_words.push_back({size("known-offset"), size("known-word")});
  return variant;
}

// Before the IR, which stays as it was.
void print_ptx(llvm::Module& module) {
  const Function& kernel = kernel_of(module);
  const cpu::KernelCode code = generate_ptx(
      *CloneModule(module), {info_of(kernel), text_of(kernel, "cpu", "sm_90"), variant_of(kernel)});
  const auto object = decode<ptx::Object>(code.object);
  outs() << formatv(
                "ignores groups: {0}\nblocks at once: {1}\nwalks columns: {2}\nlocal bytes: {3}\nknown "
                "words: {4}\n",
                code.ignores_groups, code.step[0], object.walks_columns, code.local_bytes,
                code.assumes.known_words.size())
         << object.text;
  outs().flush();
}

void compile(llvm::Module& module, function_ref<void(Compilation&)> run) {
  Function& kernel = kernel_of(module);
  const auto text = std::bind_front(text_of, std::cref(kernel));
  const cpu::Target target{text("triple", "x86_64-linux-gnu"), text("cpu", "x86-64-v4"),
                           text("features", "")};
  const cpu::Variant variant = variant_of(kernel);
  const bool reports = kernel.hasFnAttribute("report");
  if (reports) name_a_source(module);
  const KernelInfo info = info_of(kernel);
  Compilation compilation(kernel, info, target, variant, true, read_tactics(text("tactics", "")));
  run(compilation);
  if (reports) print(compilation.code);
}

// Widens each function that nothing calls for the tile that its attributes give.
void widen_as_marked(Compilation& compilation) {
  Callees callees;
  for (Function* region : compilation.functions()) {
    if (is_callee(*region)) continue;
    const auto number = [&](const char* name, unsigned otherwise) -> unsigned {
      return region->getFnAttributeAsParsedInteger(name, otherwise);
    };
    const Tile tile{.lane_dimension = number("lane-dimension", 0),
                    .row_dimension = 1 - number("lane-dimension", 0),
                    .width = number("width", 4),
                    .parts = number("parts", 1),
                    .rows = number("rows", 1),
                    .partial = region->hasFnAttribute("partial"),
                    .is_sub_group = region->hasFnAttribute("sub-group")};
    widen(Flow(*region), tile, compilation.machine.unit(), callees);
    region->eraseFromParent();
  }
}

void list_names(llvm::Module&) {
  for (const Legalisation& each : legalisations()) outs() << each.name << '\n';
  for (const Pass& each : pipeline()) outs() << each.name << '\n';
}

// NAME runs one pass, and FIRST..LAST a stretch of the CPU's pipeline; without FIRST, from its start.
Action find_action(StringRef name) {
  for (const Legalisation& each : legalisations())
    if (name == each.name) return each.run;
  if (name == "list") return list_names;
  if (name == "ptx") return print_ptx;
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
