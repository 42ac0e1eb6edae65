#include "compiler/spirv/functions.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/program.hpp"
#include "compiler/spirv/calls.hpp"
#include "compiler/spirv/families.hpp"

namespace tandem::spirv {
namespace {

void describe_parameter(Reader& reader, const Instruction& parameter, llvm::Argument& argument) {
  const Notes& notes = reader.annotations.about(parameter.result);
  if (!argument.getType()->isPointerTy()) return;
  if (notes.is_restrict) argument.addAttr(llvm::Attribute::NoAlias);
  if (!notes.is_by_value) return;
  require(argument.getType()->getPointerAddressSpace() == compiler::private_space,
          "a ByVal parameter must point to the storage class Function");
  const Type& type = reader.pointee(reader.type(parameter.type));
  require(!type.holds_handle, "images and samplers cannot be passed inside a struct");
  argument.addAttr(llvm::Attribute::getWithByValType(reader.context, type.memory_type()));
  argument.addAttr(
      llvm::Attribute::getWithAlignment(reader.context, reader.alignment(parameter.result, type)));
}

void branch_on_number(const Operation& operation, llvm::function_ref<llvm::BasicBlock*(Id)> block) {
  auto* type = llvm::dyn_cast<llvm::IntegerType>(operation.value(0)->getType());
  require(type != nullptr, "the selector is not an integer");
  const bool is_wide = type->getBitWidth() > 32;
  llvm::SwitchInst* choice = operation.builder.CreateSwitch(operation.value(0), block(operation.word(1)));
  for (size_t index = 2; index < operation.count();) {
    uint64_t number = operation.word(index++);
    if (is_wide) number |= uint64_t{operation.word(index++)} << 32;
    choice->addCase(operation.builder.getInt(llvm::APInt(64, number).trunc(type->getBitWidth())),
                    block(operation.word(index++)));
  }
}

// LLVM would take even an unused load of a large array apart, element by element.
void drop_unused_aggregates(llvm::Function& function) {
  for (llvm::Instruction& each : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (llvm::isa<llvm::LoadInst>(each) && each.getType()->isAggregateType() && each.use_empty())
      each.eraseFromParent();
  }
}

}  // namespace

void Functions::declare(std::span<const Instruction> rest) {
  const Instruction& head = rest.front();
  const auto is_parameter = [](const Instruction& each) { return each.code == spv::OpFunctionParameter; };
  const auto is_past_parameters = [](const Instruction& each) {
    return each.code == spv::OpLabel || each.code == spv::OpFunctionEnd || each.code == spv::OpFunction;
  };
  Function function;
  std::copy_if(rest.begin() + 1, std::find_if(rest.begin() + 1, rest.end(), is_past_parameters),
               std::back_inserter(function.parameters), is_parameter);
  llvm::SmallVector<llvm::Type*> types;
  for (const Instruction& each : function.parameters) types.push_back(reader_.type(each.type).value_type());
  const Type& result = reader_.type(head.type);
  function.ir = new_function(
      reader_,
      llvm::FunctionType::get(result.is(spv::OpTypeVoid) ? reader_.builder.getVoidTy() : result.value_type(),
                              types, false));
  for (const auto [parameter, argument] : llvm::zip(function.parameters, function.ir->args()))
    describe_parameter(reader_, parameter, argument);
  require(reader_.symbols.emplace(head.result, function.ir).second, "the id is defined twice");
  functions_[head.result] = std::move(function);
}

const Function& Functions::find(Id id) const {
  const auto found = functions_.find(id);
  if (found == functions_.end()) refuse(spelled(id) + " is not a function");
  return found->second;
}

void Functions::take(const Instruction& instruction) {
  const Operation operation{reader_, instruction};
  switch (instruction.code) {
    case spv::OpFunction:
      require(!current_, "the previous function has no end");
      current_ = &find(instruction.result);
      return;
    case spv::OpFunctionParameter: return require(!first_block_, "a parameter comes after the first block");
    case spv::OpLabel: return begin_block(instruction.result);
    case spv::OpFunctionEnd: return end_function();
    default: require(open_block_ != nullptr, "the instruction is not in a block");
  }
  switch (instruction.code) {
    case spv::OpLoopMerge: return loop_hints.push_back({open_block_->entry, operation.word(2)});
    case spv::OpLoopControlINTEL: return loop_hints.push_back({open_block_->entry, operation.word(0)});
    case spv::OpSelectionMerge: return;
    case spv::OpPhi: return add_phi(operation);
    case spv::OpFunctionCall: return call(operation);
    default: break;
  }
  if (take_terminator(operation)) {
    std::exchange(open_block_, nullptr)->exit = reader_.builder.GetInsertBlock();
  } else if (const Definition made = evaluate(reader_, instruction); made.value) {
    reader_.define_local(instruction.result, made);
  }
}

void Functions::begin_body() {
  reader_.enter(llvm::BasicBlock::Create(reader_.context, "", current_->ir));
  for (const auto [parameter, argument] : llvm::zip(current_->parameters, current_->ir->args()))
    reader_.define_local(parameter.result, {&reader_.type(parameter.type), &argument});
}

void Functions::begin_block(Id label) {
  require(!open_block_, "the previous block has no end");
  if (!first_block_) {
    begin_body();
    first_block_ = block(label);
  }
  llvm::BasicBlock* entry = block(label);
  open_block_ = &blocks_[label];
  require(!open_block_->exit, "the id is defined twice");
  if (entry != &current_->ir->back()) entry->moveAfter(&current_->ir->back());
  reader_.builder.SetInsertPoint(entry);
}

void Functions::end_function() {
  require(!open_block_, "the last block has no end");
  for (const auto& [label, each] : blocks_) {
    if (!each.exit) refuse(spelled(label) + " is not a block of this function");
  }
  for (const auto& [phi, instruction] : phis_) complete_phi(*phi, {reader_, instruction});
  if (first_block_) Builder(&current_->ir->getEntryBlock()).CreateBr(first_block_);
  drop_unused_aggregates(*current_->ir);
  current_ = nullptr;
  first_block_ = nullptr;
  blocks_.clear();
  phis_.clear();
}

llvm::BasicBlock* Functions::block(Id label) {
  Block& found = blocks_[label];
  if (!found.entry) found.entry = reader_.new_block();
  return found.entry;
}

bool Functions::take_terminator(const Operation& operation) {
  Builder& builder = reader_.builder;
  llvm::Type* result = current_->ir->getReturnType();
  switch (operation.code()) {
    case spv::OpBranch: builder.CreateBr(block(operation.word(0))); break;
    case spv::OpBranchConditional:
      builder.CreateCondBr(operation.value(0, builder.getInt1Ty()), block(operation.word(1)),
                           block(operation.word(2)));
      break;
    case spv::OpSwitch: branch_on_number(operation, [this](Id label) { return block(label); }); break;
    case spv::OpReturn:
      require(result->isVoidTy(), "the function must return a value");
      builder.CreateRetVoid();
      break;
    case spv::OpReturnValue: builder.CreateRet(operation.value(0, result)); break;
    case spv::OpUnreachable: builder.CreateUnreachable(); break;
    default: return false;
  }
  return true;
}

void Functions::add_phi(const Operation& operation) {
  require(open_block_->entry != first_block_, "the first block cannot have an OpPhi");
  llvm::BasicBlock* entry = open_block_->entry;
  require(entry->empty() || llvm::isa<llvm::PHINode>(entry->back()),
          "OpPhi must be at the start of its block");
  llvm::PHINode* phi = llvm::PHINode::Create(operation.result_type(), 0, "", entry);
  phis_.emplace_back(phi, operation.instruction);
  reader_.define_local(operation.instruction.result, {&operation.result(), phi});
}

// SPIR-V names each predecessor once, and LLVM each edge.
void Functions::complete_phi(llvm::PHINode& phi, const Operation& operation) {
  llvm::DenseMap<llvm::BasicBlock*, llvm::Value*> values;
  for (size_t index = 0; index < operation.count(); index += 2) {
    const auto from = blocks_.find(operation.word(index + 1));
    if (from != blocks_.end()) values[from->second.exit] = operation.value(index, phi.getType());
  }
  for (llvm::BasicBlock* from : llvm::predecessors(phi.getParent())) {
    if (!values.contains(from))
      refuse(spelled(operation.instruction.result) + " lacks a value for a predecessor");
    phi.addIncoming(values[from], from);
  }
}

void Functions::call(const Operation& operation) {
  llvm::Function* callee = find(operation.word(0)).ir;
  require(operation.count() == callee->arg_size() + 1, "the number of arguments does not suit the function");
  std::vector<llvm::Value*> arguments;
  for (const llvm::Argument& parameter : callee->args())
    arguments.push_back(operation.value(parameter.getArgNo() + 1, parameter.getType()));
  reader_.builder.setFastMathFlags(reader_.liberties);
  llvm::CallInst* made = reader_.builder.CreateCall(callee, arguments);
  made->setCallingConv(callee->getCallingConv());
  made->setAttributes(callee->getAttributes());
  if (operation.result().is(spv::OpTypeVoid)) return;
  require(made->getType() == operation.result_type(), "the result type does not suit the function");
  reader_.define_local(operation.instruction.result, {&operation.result(), made});
}

}  // namespace tandem::spirv
