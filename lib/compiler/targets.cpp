#include "compiler/targets.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/AArch64TargetParser.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include "binary/cpu_features.hpp"

namespace tandem::compiler {
namespace {

#define NAME(name, ...) name,
constexpr const char* x86_features[] = {TANDEM_SSE_FEATURES(NAME) TANDEM_AVX2_FEATURES(NAME)
                                            TANDEM_AVX512_FEATURES(NAME)};
constexpr const char* aarch64_features[] = {TANDEM_AARCH64_FEATURES(NAME)};
#undef NAME

llvm::StringMap<bool> features_of_x86(llvm::StringRef cpu) {
  llvm::SmallVector<llvm::StringRef> direct;
  llvm::X86::getFeaturesForCPU(cpu, direct);
  direct.push_back("sse2");  // which every 64-bit processor has, listed or not
  llvm::StringMap<bool> features;
  for (const llvm::StringRef name : direct) {
    features[name] = true;
    llvm::X86::updateImpliedFeatures(name, true, features);
  }
  return features;
}

std::string feature_list(llvm::ArrayRef<const char*> names,
                         llvm::function_ref<bool(const std::string&)> has) {
  std::vector<std::string> present;
  for (const std::string name : names) {
    if (has(name)) present.push_back("+" + name);
  }
  return llvm::join(present, ",");
}

void add_x86_targets(std::vector<cpu::Target>& targets) {
  llvm::SmallVector<llvm::StringRef> names;
  llvm::X86::fillValidCPUArchList(names, /*Only64Bit=*/true);
  for (const llvm::StringRef name : names) {
    const llvm::StringMap<bool> features = features_of_x86(name);
    targets.push_back(
        {cpu::x86_64_triple, name.str(),
         feature_list(x86_features, [&](const std::string& each) { return features.lookup(each); })});
  }
}

void add_aarch64_targets(std::vector<cpu::Target>& targets) {
  llvm::SmallVector<llvm::StringRef> names;
  llvm::AArch64::fillValidCPUArchList(names);
  for (const llvm::StringRef name : names) {
    const auto processor = llvm::AArch64::parseCpu(name);
    if (!processor) continue;
    std::vector<llvm::StringRef> features;
    llvm::AArch64::getExtensionFeatures(processor->getImpliedExtensions(), features);
    const auto has = [&](const std::string& each) { return llvm::is_contained(features, "+" + each); };
    targets.push_back({cpu::aarch64_triple, name.str(), feature_list(aarch64_features, has)});
  }
}

// The processor's name is kept for tuning, and all else that it would switch on is switched off.
void restrict_x86(cpu::Target& target) {
  if (target.cpu == cpu::native_cpu) target.cpu = llvm::sys::getHostCPUName();
  if (llvm::X86::parseArchX86(target.cpu, /*Only64Bit=*/true) == llvm::X86::CK_None) target.cpu = "x86-64";
  const llvm::StringMap<bool> baseline = features_of_x86("x86-64");
  const std::string allowed = target.features + ",";
  for (const auto& feature : features_of_x86(target.cpu)) {
    const std::string name = feature.getKey().str();
    if (!baseline.contains(name) && allowed.find("+" + name + ",") == std::string::npos) {
      target.features.insert(0, "-" + name + ",");
    }
  }
}

}  // namespace

std::vector<cpu::Target> known_targets() {
  std::vector<cpu::Target> targets;
  add_x86_targets(targets);
  for (const char* name : {"cortex-a8", "cortex-a9"}) targets.push_back({cpu::arm_triple, name, "+neon"});
  for (const char* name : {"cortex-a7", "cortex-a15", "cortex-a17"}) {
    targets.push_back({cpu::arm_triple, name, "+neon,+vfp4,+hwdiv-arm"});
  }
  add_aarch64_targets(targets);
  return targets;
}

cpu::Target for_llvm(cpu::Target target) {
  if (target.triple == cpu::x86_64_triple) restrict_x86(target);
  // Later processors imply architecture versions, which features cannot take back.
  if (target.triple == cpu::aarch64_triple) target.cpu = "generic";
  if (target.triple == cpu::arm_triple && target.features.empty()) target.features = "+vfp3d16,-neon";
  return target;
}

}  // namespace tandem::compiler
