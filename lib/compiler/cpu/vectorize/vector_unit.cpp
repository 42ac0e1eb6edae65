#include "compiler/cpu/vectorize/vector_unit.hpp"

#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace tandem::compiler {
namespace {

struct Family {
  Triple::ArchType architecture;
  const char* feature;  // that it needs, if any
  const char* fma_feature;
  VectorUnit unit;
};

// The first that fits counts. The costs are tuned on a Zen 5; no ARM core has been measured.
// clang-format off
constexpr Family families[] = {
    //                                            bits regs mask doubles  vector scalar load slow gather scatter atomic miss call ahead
    {Triple::x86_64,  "+avx512bw", "+fma",      {512, 32,  1,   true,   {0.3,   0.2,   0.5, 4,   1.5,   2.5,    20,    5,   4,   30}}},
    {Triple::x86_64,  "+avx2",     "+fma",      {256, 16,  4,   true,   {0.3,   0.2,   0.5, 4,   1.5,   2.5,    20,    5,   4,   30}}},
    {Triple::x86_64,  nullptr,     "+fma",      {128, 16,  0,   true,   {0.3,   0.2,   0.5, 4,   1.5,   2.5,    20,    5,   4,   30}}},
    {Triple::aarch64, nullptr,     "+fp-armv8", {128, 32,  0,   true,   {0.3,   0.2,   0.5, 4,   1.5,   2.5,    20,    5,   4,   30}}},
    {Triple::arm,     nullptr,     "+vfp4",     {128, 16,  0,   false,  {0.3,   0.2,   0.5, 4,   1.5,   2.5,    20,    5,   4,   30}}},
};
// clang-format on

}  // namespace

VectorUnit vector_unit_of(const TargetMachine& machine) {
  const auto has = [&](const char* feature) {
    return !feature || machine.getMCSubtargetInfo()->checkFeatures(feature);
  };
  for (const Family& family : families) {
    if (family.architecture != machine.getTargetTriple().getArch() || !has(family.feature)) continue;
    VectorUnit unit = family.unit;
    unit.has_fma = has(family.fma_feature);
    unit.converts_longs = family.architecture != Triple::x86_64 || unit.has_mask_registers();
    unit.gathers =
        unit.can_gather() && (unit.has_mask_registers() || has("+fast-gather")) && !has("+prefer-no-gather");
    // AMD's are microcode before Zen 4, and code for a whole level of processors may meet one of those.
    const StringRef name = machine.getTargetCPU();
    unit.has_quick_masked_stores =
        unit.has_mask_registers() || (unit.can_gather() && !name.starts_with("x86-64") &&
                                      !is_contained({"bdver4", "znver1", "znver2", "znver3"}, name));
    return unit;
  }
  throw std::runtime_error("there is no back end for " + machine.getTargetTriple().str());
}

}  // namespace tandem::compiler
