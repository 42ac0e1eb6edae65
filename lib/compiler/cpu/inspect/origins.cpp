#include "compiler/cpu/inspect/origins.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

#include "binary/cpu_abi.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

using namespace llvm;

namespace tandem::compiler {
namespace {

constexpr uint64_t null_page_bytes = 4096;

bool is_pointer(const ArgumentInfo& argument) {
  return argument.kind == ArgumentKind::global_pointer || argument.kind == ArgumentKind::constant_pointer ||
         argument.kind == ArgumentKind::local_pointer;
}

// Clang puts the function's name before that of a variable in it.
std::string describe(const GlobalVariable& variable) {
  const unsigned space = variable.getAddressSpace();
  const std::string memory = space == local_space ? "local" : space == constant_space ? "constant" : "global";
  const StringRef name = variable.getName();
  return memory + " variable " + name.substr(name.rfind('.') + 1).str();
}

Origin choose(IRBuilder<>& builder, Value* condition, const Origin& a, const Origin& b) {
  return {builder.CreateSelect(condition, a.name, b.name),
          builder.CreateSelect(condition, a.offset, b.offset),
          builder.CreateSelect(condition, a.size, b.size)};
}

}  // namespace

Origins::Origins(Function& kernel, const KernelInfo& info)
    : info_(info), builder_(&*kernel.getEntryBlock().begin()), word_(word_type(builder_)) {
  unknown_ = whole("", Constant::getAllOnesValue(word_));
  Value* sizes = builder_.CreateIntToPtr(group_word(builder_, offsetof(cpu::WorkGroup, argument_bytes)),
                                         builder_.getPtrTy(constant_space));
  for (auto [index, parameter, argument] : enumerate(kernel.args(), info.arguments)) {
    if (!is_pointer(argument)) continue;
    const std::string name = argument.name.empty() ? "" : " (" + argument.name + ")";
    add_object(parameter, "argument " + std::to_string(index) + name,
               builder_.CreateLoad(word_, builder_.CreateConstGEP1_64(word_, sizes, index)));
  }
  // The internal variables are the kernel library's tables, and those in address space 0 are the names here.
  for (GlobalVariable& variable : kernel.getParent()->globals()) {
    if (variable.hasInternalLinkage() || variable.getAddressSpace() == private_space || variable.use_empty())
      continue;
    const uint64_t size = kernel.getDataLayout().getTypeAllocSize(variable.getValueType());
    add_object(variable, describe(variable), ConstantInt::get(word_, size));
  }
}

void Origins::add_object(Value& start, const std::string& name, Value* size) {
  known_[&start] = whole(name, size);
  objects_.push_back({&start, builder_.CreateGlobalString("the block around " + name)});
}

Origin Origins::of(Value* pointer) {
  if (const auto found = known_.find(pointer); found != known_.end()) return found->second;
  const IRBuilderBase::InsertPointGuard guard(builder_);
  if (auto* instruction = dyn_cast<Instruction>(pointer))
    builder_.SetInsertPoint(*instruction->getInsertionPointAfterDef());
  const Origin origin = derive(pointer);
  return known_[pointer] = origin;
}

Origin Origins::whole(const Twine& name, Value* size) {
  return {builder_.CreateGlobalString(name.str()), ConstantInt::get(word_, 0), size};
}

Origin Origins::derive(Value* pointer) {
  const DataLayout& layout = builder_.GetInsertBlock()->getDataLayout();
  if (auto* element = dyn_cast<GEPOperator>(pointer)) {
    Origin origin = of(element->getPointerOperand());
    origin.offset = builder_.CreateAdd(origin.offset, emitGEPOffset(&builder_, layout, element, true));
    return origin;
  }
  if (isa<AddrSpaceCastOperator, FreezeInst>(pointer)) return of(cast<User>(pointer)->getOperand(0));
  if (auto* phi = dyn_cast<PHINode>(pointer)) return join(*phi);
  if (auto* choice = dyn_cast<SelectInst>(pointer))
    return choose(builder_, choice->getCondition(), of(choice->getTrueValue()), of(choice->getFalseValue()));
  if (const auto* variable = dyn_cast<AllocaInst>(pointer); variable && variable->getAllocationSize(layout))
    return whole("a private variable", ConstantInt::get(word_, *variable->getAllocationSize(layout)));
  if (isa<ConstantPointerNull>(pointer)) return whole("a null pointer", ConstantInt::get(word_, 0));
  if (isa<LoadInst, IntToPtrInst, ExtractValueInst>(pointer) && !is_from_image(*cast<Instruction>(pointer)))
    return search(*cast<Instruction>(pointer));
  return unknown_;
}

Origin Origins::join(PHINode& phi) {
  builder_.SetInsertPoint(&phi);
  const auto new_phi = [&](Type* type) { return builder_.CreatePHI(type, phi.getNumIncomingValues()); };
  const std::array phis{new_phi(builder_.getPtrTy()), new_phi(word_), new_phi(word_)};
  const Origin joined = known_[&phi] = {phis[0], phis[1], phis[2]};
  for (auto [incoming, block] : zip_equal(phi.incoming_values(), phi.blocks())) {
    const Origin origin = of(incoming);
    for (auto [each, value] : zip_equal(phis, std::array{origin.name, origin.offset, origin.size}))
      each->addIncoming(value, block);
  }
  return joined;
}

// An image's pixels may reach beyond a buffer argument that shares their start.
bool Origins::is_from_image(const Instruction& pointer) const {
  const auto* load = dyn_cast<LoadInst>(&pointer);
  const auto* source = load ? dyn_cast<Argument>(getUnderlyingObject(load->getPointerOperand())) : nullptr;
  return source && info_.arguments[source->getArgNo()].kind == ArgumentKind::image;
}

// A pointer that has been through memory or an integer is known by its address. Objects may overlap or
// touch, so it may reach all those that hold it or end at it.
Origin Origins::search(Instruction& pointer) {
  Value* address = builder_.CreatePtrToInt(&pointer, word_);
  Value* zero = ConstantInt::get(word_, 0);
  Origin holder = unknown_;
  Value* block_name = unknown_.name;
  Value* before = zero;
  Value* after = zero;
  const auto extend = [&](Value*& reach, Value* counts, Value* bytes) {
    reach =
        builder_.CreateBinaryIntrinsic(Intrinsic::umax, reach, builder_.CreateSelect(counts, bytes, zero));
  };
  for (const auto& [object, wider_name] : objects_) {
    const Origin origin = known_.at(object);
    Value* offset = builder_.CreateSub(address, builder_.CreatePtrToInt(object, word_));
    Value* touches = builder_.CreateAnd(builder_.CreateICmpULE(offset, origin.size),
                                        builder_.CreateICmpNE(origin.size, unknown_.size));
    extend(before, touches, offset);
    extend(after, touches, builder_.CreateSub(origin.size, offset));
    Value* holds = builder_.CreateAnd(touches, builder_.CreateICmpNE(offset, origin.size));
    holder = choose(builder_, holds, {origin.name, offset, origin.size}, holder);
    block_name = builder_.CreateSelect(holds, wider_name, block_name);
  }
  Value* size = builder_.CreateAdd(before, after);
  Value* name = builder_.CreateSelect(builder_.CreateICmpEQ(size, holder.size), holder.name, block_name);
  Origin null = whole("a null pointer", zero);
  null.offset = address;
  return choose(builder_, builder_.CreateIsNotNull(after), {name, before, size},
                choose(builder_, builder_.CreateICmpULT(address, ConstantInt::get(word_, null_page_bytes)),
                       null, unknown_));
}

}  // namespace tandem::compiler
