#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <stdexcept>

#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/passes/arguments.hpp"
#include "compiler/passes/scalar.hpp"
#include "compiler/ptx/short_kernels.hpp"

using namespace llvm;

namespace tandem::compiler::gpu {
namespace {

using cpu::WorkGroup;
using Triplet = std::array<Value*, 3>;

constexpr Intrinsic::ID thread_ids[] = {Intrinsic::nvvm_read_ptx_sreg_tid_x,
                                        Intrinsic::nvvm_read_ptx_sreg_tid_y,
                                        Intrinsic::nvvm_read_ptx_sreg_tid_z};
constexpr Intrinsic::ID block_sizes[] = {Intrinsic::nvvm_read_ptx_sreg_ntid_x,
                                         Intrinsic::nvvm_read_ptx_sreg_ntid_y,
                                         Intrinsic::nvvm_read_ptx_sreg_ntid_z};
constexpr Intrinsic::ID block_ids[] = {Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                                       Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                                       Intrinsic::nvvm_read_ptx_sreg_ctaid_z};

class Entry {
 public:
  explicit Entry(Compilation& compilation)
      : compilation_(compilation), builder_(compilation.module.getContext()), function_(declare()) {
    builder_.SetInsertPoint(BasicBlock::Create(builder_.getContext(), "", function_));
    builder_.SetInsertPoint(builder_.CreateRetVoid());
    local_memory_ = declare_local_memory();
    load_all_arguments();
    for (unsigned d = 0; d < 3; ++d) {
      const uint32_t known = compilation.code.assumes.group_size[d];
      threads_[d] = known == 1 ? builder_.getInt32(0) : read(thread_ids[d]);
      sizes_[d] = known ? builder_.getInt32(known) : read(block_sizes[d]);
      blocks_[d] = read(block_ids[d]);
    }
  }

  Function* define(const BlockPlan& plan) {
    if (const unsigned step = plan.blocks_at_once; step > 1) {
      Value* own = blocks_[0];
      Value* coarse =
          builder_.CreateLoad(builder_.getInt32Ty(), displaced(builder_, grid(), ptx::coarse_blocks_offset));
      Value* first = builder_.CreateMul(own, builder_.getInt32(step));
      Instruction* several = nullptr;
      Instruction* one = nullptr;
      SplitBlockAndInsertIfThenElse(builder_.CreateICmpULT(own, coarse), builder_.GetInsertPoint(), &several,
                                    &one);
      builder_.SetInsertPoint(several);
      plan.tallied ? run_tallying(first, step, *plan.tallied) : run_interleaved(first, step);
      builder_.SetInsertPoint(one);
      blocks_[0] = builder_.CreateAdd(own, builder_.CreateMul(coarse, builder_.getInt32(step - 1)));
    }
    only_if_inside({0, 1, 2});
    run_kernel();
    return function_;
  }

 private:
  // These two are for blocks that lie inside the range along dimension 0.
  void run_interleaved(Value* first_block, unsigned count) {
    only_if_inside({1, 2});
    Instruction* end = &*builder_.GetInsertPoint();
    for (unsigned part = 0; part < count; ++part) {
      builder_.SetInsertPoint(end);
      blocks_[0] = builder_.CreateAdd(first_block, builder_.getInt32(part));
      run_kernel();
    }
  }

  void run_tallying(Value* first_block, unsigned count, const Argument& buffer) {
    Value* thread = builder_.getInt32(0);
    Value* threads = builder_.getInt32(1);
    for (unsigned d = 0; d < 3; ++d) {
      thread = builder_.CreateAdd(thread, builder_.CreateMul(threads_[d], threads));
      threads = builder_.CreateMul(threads, sizes_[d]);
    }
    BasicBlock* before = builder_.GetInsertBlock();
    Instruction* end = before->getTerminator();
    const auto [body, part] = SplitBlockAndInsertSimpleForLoop(builder_.getInt32(count), end->getIterator());
    builder_.SetInsertPoint(body);
    blocks_[0] = builder_.CreateAdd(first_block, part);
    only_if_inside({1, 2});
    run_kernel();
    Tally(arguments_[buffer.getArgNo()], local_memory_, thread, threads)
        .surround(before->getTerminator(), end);
  }

  Value* grid() const { return function_->getArg(0); }
  Value* read(Intrinsic::ID special_register) { return builder_.CreateIntrinsic(special_register, {}); }
  Type* id_type() { return builder_.getIntNTy(compilation_.code.assumes.has_small_ids() ? 32 : 64); }

  Function* declare() {
    const Compilation& c = compilation_;
    Function* entry =
        Function::Create(FunctionType::get(builder_.getVoidTy(), builder_.getPtrTy(), false),
                         Function::ExternalLinkage, ptx_symbol("tandem_" + c.info.name), c.module);
    entry->setCallingConv(CallingConv::PTX_Kernel);
    entry->addFnAttrs(AttrBuilder(entry->getContext(), c.kernel->getAttributes().getFnAttrs()));
    entry->setConvergent();
    const size_t bytes = ptx::grid_bytes + cpu::argument_offsets(c.info.arguments).back();
    entry->addParamAttrs(0, AttrBuilder(entry->getContext())
                                .addByValAttr(ArrayType::get(builder_.getInt8Ty(), bytes))
                                .addAlignmentAttr(alignof(ptx::Grid))
                                .addAttribute("nvvm.grid_constant"));
    // The assembler then keeps to the registers that so many threads can have.
    if (const auto [x, y, z] = c.code.assumes.group_size; x != 0) {
      entry->addFnAttr("nvvm.reqntid", formatv("{0},{1},{2}", x, y, z).str());
    } else {
      entry->addFnAttr("nvvm.maxntid", std::to_string(c.code.ignores_groups ? ptx::max_free_block_size
                                                                            : ptx::max_group_size));
    }
    return entry;
  }

  Value* declare_local_memory() {
    auto* memory = new GlobalVariable(compilation_.module, ArrayType::get(builder_.getInt8Ty(), 0), false,
                                      GlobalValue::ExternalLinkage, nullptr, "tandem.local", nullptr,
                                      GlobalValue::NotThreadLocal, local_space);
    memory->setAlignment(Align(cpu::memory_alignment));
    return displaced(builder_, memory, ptx::local_memory_start);
  }

  void load_all_arguments() {
    const Function& kernel = *compilation_.kernel;
    Value* block = displaced(builder_, grid(), ptx::grid_bytes);
    arguments_ = load_arguments(builder_, block, local_memory_, kernel, compilation_.info);
    for (auto [value, parameter, argument] : zip(arguments_, kernel.args(), compilation_.info.arguments)) {
      if (!value->getType()->isPointerTy() || argument.kind == ArgumentKind::image) continue;
      if (argument.kind == ArgumentKind::value) {
        value = aligned_struct(value, argument.size, parameter.getParamAlign().valueOrOne());
      } else if (argument.kind == ArgumentKind::local_pointer) {
        Value* offset = cast<GetElementPtrInst>(value)->getOperand(1);
        value = builder_.CreatePtrAdd(local_memory_, builder_.CreateAnd(offset, -cpu::memory_alignment));
      } else if (compilation_.code.assumes.compact) {
        Metadata* bytes = ConstantAsMetadata::get(builder_.getInt64(cpu::memory_alignment));
        cast<LoadInst>(value)->setMetadata(LLVMContext::MD_align, MDNode::get(builder_.getContext(), bytes));
      }
    }
  }

  // The block aligns its arguments to eight bytes.
  Value* aligned_struct(Value* in_block, size_t bytes, Align align) {
    if (align <= 8) return in_block;
    AllocaInst* copy = builder_.CreateAlloca(ArrayType::get(builder_.getInt8Ty(), bytes));
    copy->setAlignment(align);
    builder_.CreateMemCpy(copy, align, in_block, Align(8), bytes);
    return copy;
  }

  Value* field(size_t offset, unsigned dimension, Type* type) {
    return load_group_field(builder_, grid(), type, offset, dimension);
  }

  // Counted from the grid's first work-item.
  Value* position(unsigned d, Type* type) {
    const auto wide = [&](Value* number) { return builder_.CreateZExt(number, type); };
    return builder_.CreateAdd(builder_.CreateMul(wide(blocks_[d]), wide(sizes_[d])), wide(threads_[d]));
  }

  // Blocks may reach beyond a range whose groups nobody sees.
  void only_if_inside(std::initializer_list<unsigned> dimensions) {
    if (!compilation_.code.ignores_groups) return;
    Value* is_inside = builder_.getTrue();
    for (const unsigned d : dimensions) {
      Value* size = field(offsetof(WorkGroup, size), d, id_type());
      is_inside = builder_.CreateAnd(builder_.CreateICmpULT(position(d, id_type()), size), is_inside);
    }
    builder_.SetInsertPoint(SplitBlockAndInsertIfThen(is_inside, builder_.GetInsertPoint(), false));
  }

  Value* group_word(unsigned index, Type* type) {
    const auto dimension_in = [&](size_t offset) {
      return index - static_cast<unsigned>(offset / sizeof(size_t));
    };
    if (const unsigned d = dimension_in(offsetof(WorkGroup, size)); d < 3)
      return builder_.CreateZExt(sizes_[d], type);
    const bool is_place = index < offsetof(WorkGroup, local_memory) / sizeof(size_t);
    Value* word = field(0, index, is_place ? id_type() : type);
    if (const unsigned d = dimension_in(offsetof(WorkGroup, id)); d < 3)
      word = builder_.CreateAdd(word, builder_.CreateZExt(blocks_[d], id_type()));
    return builder_.CreateZExt(word, type);
  }

  Value* answer(CallInst& call) {
    switch (primitive_of(&call)) {
      case Primitive::local_id: return threads_[primitive_argument(&call)];
      case Primitive::global_id: {
        const unsigned d = primitive_argument(&call);
        return builder_.CreateAdd(field(offsetof(WorkGroup, first_id), d, call.getType()),
                                  position(d, call.getType()));
      }
      case Primitive::group_word: return group_word(primitive_argument(&call), call.getType());
      case Primitive::local_memory: return local_memory_;
      default:
        throw std::runtime_error("the GPU has no answer to " + call.getCalledFunction()->getName().str());
    }
  }

  // For the block that `blocks_` names.
  void run_kernel() {
    InlineFunctionInfo inlined;
    InlineFunction(*builder_.CreateCall(compilation_.kernel, arguments_), inlined, false, nullptr, false);
    for (CallInst* call : calls_where(*function_, [](Primitive each) { return each != Primitive::none; })) {
      builder_.SetInsertPoint(call);
      call->replaceAllUsesWith(answer(*call));
      call->eraseFromParent();
    }
  }

  Compilation& compilation_;
  IRBuilder<> builder_;
  Function* function_;
  Value* local_memory_;
  SmallVector<Value*> arguments_;
  Triplet threads_;
  Triplet sizes_;
  Triplet blocks_;
};

}  // namespace

void define_entry(Compilation& compilation) {
  for (Function* function : compilation.functions()) {
    for (CallInst* offset : calls_of(*function, Primitive::offset)) {
      offset->replaceAllUsesWith(IRBuilder<>(offset).CreateSExt(offset->getArgOperand(0), offset->getType()));
      offset->eraseFromParent();
    }
  }
  Function* kernel = compilation.kernel;
  kernel->setName("");
  for (Argument& parameter : kernel->args()) parameter.removeAttr(Attribute::NoAlias);
  const BlockPlan plan = plan_blocks(compilation);
  compilation.code.step[0] = plan.blocks_at_once;
  compilation.object.walks_columns = plan.walks_columns;
  if (plan.tallied) compilation.code.local_bytes = Tally::words * sizeof(uint32_t);
  compilation.kernel = Entry(compilation).define(plan);
  compilation.object.entry = compilation.kernel->getName();
  kernel->eraseFromParent();
}

}  // namespace tandem::compiler::gpu
