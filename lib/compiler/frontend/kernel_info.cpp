#include "compiler/frontend/kernel_info.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/MathExtras.h>

#include "compiler/ir/program.hpp"

namespace tandem::compiler {
namespace {

llvm::StringRef text_about(const llvm::Argument& argument, const char* topic) {
  const llvm::MDNode* list = argument.getParent()->getMetadata(topic);
  if (!list || argument.getArgNo() >= list->getNumOperands()) return {};
  const auto* text = llvm::dyn_cast<llvm::MDString>(list->getOperand(argument.getArgNo()));
  return text ? text->getString() : llvm::StringRef();
}

uint32_t number_at(const llvm::MDNode& list, unsigned index) {
  return llvm::mdconst::extract<llvm::ConstantInt>(list.getOperand(index))->getZExtValue();
}

ArgumentKind kind_of(const llvm::Argument& argument) {
  llvm::Type* type = argument.getType();
  if (type->isTargetExtTy()) {
    if (type->getTargetExtName() == "spirv.Pipe") return ArgumentKind::global_pointer;
    if (type->getTargetExtName() == "spirv.Queue") return ArgumentKind::value;
    return type->getTargetExtName() == "spirv.Image" ? ArgumentKind::image : ArgumentKind::sampler;
  }
  if (!type->isPointerTy() || argument.hasByValAttr()) return ArgumentKind::value;
  if (type->getPointerAddressSpace() == local_space) return ArgumentKind::local_pointer;
  if (type->getPointerAddressSpace() == constant_space) return ArgumentKind::constant_pointer;
  return ArgumentKind::global_pointer;
}

ImageAccess access_of(const llvm::Argument& argument) {
  llvm::Type* type = argument.getType();
  if (type->isTargetExtTy() && type->getTargetExtName() == "spirv.Queue") return ImageAccess::read_write;
  const llvm::StringRef access = text_about(argument, "kernel_arg_access_qual");
  if (access == "read_only") return ImageAccess::read_only;
  if (access == "write_only") return ImageAccess::write_only;
  return access == "read_write" ? ImageAccess::read_write : ImageAccess::none;
}

ArgumentInfo describe_argument(const llvm::Argument& argument) {
  const llvm::StringRef qualifiers = text_about(argument, "kernel_arg_type_qual");
  ArgumentInfo info{.kind = kind_of(argument),
                    .name = text_about(argument, "kernel_arg_name").str(),
                    .type_name = text_about(argument, "kernel_arg_type").str(),
                    .access = access_of(argument),
                    .is_const = qualifiers.contains("const"),
                    .is_restrict = qualifiers.contains("restrict"),
                    .is_volatile = qualifiers.contains("volatile")};
  if (info.kind == ArgumentKind::value) {
    llvm::Type* type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
    info.size = std::min<uint64_t>(argument.getParent()->getDataLayout().getTypeAllocSize(type), UINT32_MAX);
  }
  return info;
}

std::string hinted_type(const llvm::MDNode& hint) {
  llvm::Type* type = llvm::cast<llvm::ValueAsMetadata>(hint.getOperand(0))->getType();
  const unsigned bits = type->getScalarSizeInBits();
  std::string name;
  if (type->isFPOrFPVectorTy()) {
    name = bits == 16 ? "half" : bits == 32 ? "float" : "double";
  } else {
    name = number_at(hint, 1) ? "" : "u";
    name += bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
  }
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  return vector ? name + std::to_string(vector->getNumElements()) : name;
}

std::string attributes_of(const llvm::Function& kernel) {
  std::vector<std::string> attributes;
  if (const llvm::MDNode* hint = kernel.getMetadata("vec_type_hint")) {
    attributes.push_back("vec_type_hint(" + hinted_type(*hint) + ")");
  }
  for (const std::string name : {"work_group_size_hint", "reqd_work_group_size"}) {
    const llvm::MDNode* size = kernel.getMetadata(name);
    if (!size) continue;
    const auto dimension = [&](unsigned index) { return std::to_string(number_at(*size, index)); };
    attributes.push_back(name + "(" + dimension(0) + "," + dimension(1) + "," + dimension(2) + ")");
  }
  if (const llvm::MDNode* size = kernel.getMetadata("intel_reqd_sub_group_size")) {
    attributes.push_back("intel_reqd_sub_group_size(" + std::to_string(number_at(*size, 0)) + ")");
  }
  return llvm::join(attributes, " ");
}

// Before any optimisation.
struct PrivateBytes {
  uint64_t scalars = 0;     // along the deepest chain of calls
  uint64_t aggregates = 0;  // which may stay in memory, where each call has its own
};

PrivateBytes private_bytes(const llvm::Function& function,
                           llvm::DenseMap<const llvm::Function*, PrivateBytes>& known) {
  if (const auto found = known.find(&function); found != known.end()) return found->second;
  PrivateBytes bytes;
  uint64_t deepest = 0;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      llvm::Type* type = slot->getAllocatedType();
      uint64_t& total = type->isAggregateType() ? bytes.aggregates : bytes.scalars;
      total = llvm::SaturatingAdd<uint64_t>(total, function.getDataLayout().getTypeAllocSize(type));
    } else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
      const PrivateBytes inner = private_bytes(*call->getCalledFunction(), known);
      deepest = std::max(deepest, inner.scalars);
      bytes.aggregates = llvm::SaturatingAdd(bytes.aggregates, inner.aggregates);
    }
  }
  bytes.scalars += deepest;
  return known[&function] = bytes;
}

uint64_t local_bytes(llvm::Function& kernel) {
  uint64_t bytes = 0;
  for (const llvm::GlobalValue* global : reachable_from({&kernel})) {
    if (global->getAddressSpace() != local_space) continue;
    bytes =
        llvm::SaturatingAdd<uint64_t>(bytes, kernel.getDataLayout().getTypeAllocSize(global->getValueType()));
  }
  return bytes;
}

}  // namespace

KernelInfo describe_kernel(llvm::Function& kernel) {
  llvm::DenseMap<const llvm::Function*, PrivateBytes> known;
  const auto [scalars, aggregates] = private_bytes(kernel, known);
  KernelInfo info{.name = kernel.getName().str(),
                  .attributes = attributes_of(kernel),
                  .needs_uniform_groups = kernel.getFnAttribute("uniform-work-group-size").getValueAsBool(),
                  .local_bytes = local_bytes(kernel),
                  .private_bytes = llvm::SaturatingAdd(scalars, aggregates)};
  for (const llvm::Argument& argument : kernel.args()) info.arguments.push_back(describe_argument(argument));
  if (const llvm::MDNode* size = kernel.getMetadata("reqd_work_group_size")) {
    info.required_group_size = {number_at(*size, 0), number_at(*size, 1), number_at(*size, 2)};
  }
  if (const llvm::MDNode* size = kernel.getMetadata("intel_reqd_sub_group_size")) {
    info.required_sub_group_size = number_at(*size, 0);
  }
  return info;
}

}  // namespace tandem::compiler
