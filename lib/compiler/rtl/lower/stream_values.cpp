#include "compiler/rtl/lower/stream_values.hpp"

#include <llvm/Analysis/ConstantFolding.h>

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

using llvm::cast;
using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;
using Kind = Input::Kind;

constexpr uint64_t max_block_bytes = 65536;

Bits work_item_value(Dataflow& flow, llvm::StringRef name) {
  const auto read = [&](Kind kind, unsigned width) { return zero_extend(flow.read({kind, width}), 32); };
  if (name == "get_global_id") return read(Kind::global_id, id_bits);
  if (name == "get_global_offset") return read(Kind::global_offset, id_bits);
  if (name == "get_global_size") return read(Kind::global_size, id_bits);
  if (name == "get_num_groups") return read(Kind::groups, id_bits);

  const uint32_t required = flow.kernel.required_group_size[0];
  const Bits size = required != 0 ? flow.graph().constant(32, required) : read(Kind::local_size, id_bits);
  if (name == "get_local_size" || name == "get_enqueued_local_size") return size;
  const Bits index = read(Kind::index, id_bits);
  const Bits group = zero_extend(low(make(Op::divide_unsigned, index, size), id_bits), 32);
  if (name == "get_group_id") return group;
  // Not as a remainder, so that group * size + local id cancels to the index.
  if (name == "get_local_id") return index - group * size;
  return {};
}

std::optional<Op> reduction_of(llvm::AtomicRMWInst::BinOp operation) {
  switch (operation) {
    case llvm::AtomicRMWInst::Add:
    case llvm::AtomicRMWInst::Sub: return Op::add;
    case llvm::AtomicRMWInst::And: return Op::bit_and;
    case llvm::AtomicRMWInst::Or: return Op::bit_or;
    case llvm::AtomicRMWInst::Xor: return Op::bit_xor;
    case llvm::AtomicRMWInst::Min: return Op::min_signed;
    case llvm::AtomicRMWInst::Max: return Op::max_signed;
    case llvm::AtomicRMWInst::UMin: return Op::min_unsigned;
    case llvm::AtomicRMWInst::UMax: return Op::max_unsigned;
    default: return std::nullopt;
  }
}

uint64_t block_length(Bits length) {
  if (!length->is_constant() || length->value().ugt(max_block_bytes)) {
    throw Unavailable("a block of variable length or of more than " + std::to_string(max_block_bytes) +
                      " bytes");
  }
  return length->value().getZExtValue();
}

// Blocks move in pieces no wider than their likely elements, which keeps those whole.
unsigned piece_size(uint64_t bytes, uint64_t alignment) { return llvm::MinAlign(bytes | alignment, 8); }

}  // namespace

Bits StreamValues::add_variable(const llvm::GlobalVariable& variable) {
  constexpr unsigned local_address_space = 3;
  if (variable.getAddressSpace() == local_address_space) throw Unavailable("local memory");
  if (!variable.isConstant() || !variable.hasInitializer()) throw Unavailable("a program-scope variable");
  const auto initial = [this, &variable](int64_t offset, unsigned bytes) {
    llvm::Constant* value = llvm::ConstantFoldLoadFromConst(
        const_cast<llvm::Constant*>(variable.getInitializer()),
        llvm::IntegerType::get(variable.getContext(), 8 * bytes), llvm::APInt(64, offset, true), layout_);
    if (!value) throw Unavailable("this read of a table that holds pointers");
    return of(*value).front();
  };
  return memory_.add_array(variable.getName().str(), layout_.getTypeAllocSize(variable.getValueType()),
                           initial);
}

void StreamValues::bind_kernel_argument(const llvm::Argument& argument) {
  const unsigned number = argument.getArgNo();
  const ArgumentInfo& info = flow_.kernel.arguments[number];
  const auto read = [this, number](int64_t offset, unsigned bytes) {
    return flow_.read({Input::Kind::value, 8 * bytes, {number, {}, offset}});
  };
  if (info.kind == ArgumentKind::global_pointer || info.kind == ArgumentKind::constant_pointer) {
    set(argument, {memory_.add_buffer(number)});
  } else if (info.kind != ArgumentKind::value) {
    const char* kind = info.kind == ArgumentKind::local_pointer ? "local memory" : "an image or sampler";
    throw Unavailable(kind + (" (argument '" + info.name + "')"));
  } else if (argument.hasByValAttr()) {
    set(argument, {memory_.add_array(info.name, info.size, read)});
  } else {
    Lanes lanes;
    for (const Leaf& leaf : leaves_of(argument.getType())) {
      lanes.push_back(low(read(leaf.offset, leaf.bytes()), leaf.width));
    }
    set(argument, lanes);
  }
}

void StreamValues::bind_argument(const llvm::Argument& argument, Lanes lanes, Predicate when) {
  if (argument.hasByValAttr()) {
    const uint64_t bytes = layout_.getTypeAllocSize(argument.getParamByValType());
    const Bits own = memory_.add_array("a struct argument", bytes);
    copy(when, own, lanes.front(), bytes, argument.getParamAlign().valueOrOne().value());
    lanes = {own};
  }
  set(argument, std::move(lanes));
}

void StreamValues::execute(const Instruction& instruction, Predicate when) {
  Lanes result;
  if (const auto* array = dyn_cast<llvm::AllocaInst>(&instruction)) {
    result = {memory_.add_array("a private array", *array->getAllocationSize(layout_))};
  } else if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
    const Bits pointer = of(*load->getPointerOperand()).front();
    for (const Leaf& leaf : leaves_of(load->getType())) {
      result.push_back(low(memory_.load(when, pointer + leaf.offset, leaf.bytes()), leaf.width));
    }
  } else if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
    const Bits pointer = of(*store->getPointerOperand()).front();
    const llvm::Value& value = *store->getValueOperand();
    for (const auto& [leaf, lane] : llvm::zip_equal(leaves_of(value.getType()), of(value))) {
      memory_.store(when, pointer + leaf.offset, zero_extend(lane, 8 * leaf.bytes()));
    }
  } else if (const auto* update = dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    result = {atomic(*update, when)};
  } else if (isa<llvm::AtomicCmpXchgInst>(instruction)) {
    throw Unavailable("compare-and-exchange");
  } else if (const auto* block = dyn_cast<llvm::MemIntrinsic>(&instruction)) {
    move_block(*block, when);
  } else if (isa<llvm::CallInst>(instruction) && !isa<llvm::IntrinsicInst>(instruction)) {
    result = call_primitive(cast<llvm::CallInst>(instruction));
  } else if (!isa<llvm::FenceInst>(instruction)) {
    result = evaluate(instruction);
  }
  set(instruction, std::move(result));
}

Lanes StreamValues::call_primitive(const llvm::CallInst& call) {
  if (!call.getCalledFunction()) throw Unavailable("an indirect call");
  const std::string name = source_name(*call.getCalledFunction());
  if (name == "__tandem_has_fma") return {flow_.graph().constant(32, 1)};
  if (name == "__tandem_is_local") return {flow_.graph().constant(32, 0)};
  if (name == "__tandem_barrier") throw Unavailable("a barrier");
  const Bits value = work_item_value(flow_, name);
  if (!value) throw Unavailable(llvm::StringRef(name).contains("printf") ? "printf" : name);
  const Bits dimension = of(*call.getArgOperand(0)).front();
  const unsigned width = call.getType()->getIntegerBitWidth();
  if (dimension == like(dimension, 0)) return {zero_extend(value, width)};
  // Builtins, which have no lines, go through all three dimensions to make linear ids.
  if (call.getDebugLoc() || !dimension->is_constant()) {
    throw Refusal(name + " must ask for dimension 0, since logic runs one-dimensional ranges");
  }
  flow_.asks_beyond_row = true;
  return {flow_.graph().constant(width, name.ends_with("size") || name.ends_with("groups") ? 1 : 0)};
}

void StreamValues::move_block(const llvm::MemIntrinsic& call, Predicate when) {
  if (const auto* transfer = dyn_cast<llvm::MemTransferInst>(&call)) {
    copy(when, of(*transfer->getRawDest()).front(), of(*transfer->getRawSource()).front(),
         block_length(of(*transfer->getLength()).front()), transfer->getDestAlign().valueOrOne().value());
  } else if (const auto* fill = dyn_cast<llvm::MemSetInst>(&call)) {
    const uint64_t bytes = block_length(of(*fill->getLength()).front());
    const unsigned piece = piece_size(bytes, fill->getDestAlign().valueOrOne().value());
    const Bits pattern = concat(Lanes(piece, of(*fill->getValue()).front()));
    const Bits to = of(*fill->getRawDest()).front();
    for (uint64_t offset = 0; offset < bytes; offset += piece) memory_.store(when, to + offset, pattern);
  }
}

Bits StreamValues::atomic(const llvm::AtomicRMWInst& update, Predicate when) {
  const std::optional<Op> op = reduction_of(update.getOperation());
  if (!op) throw Unavailable("an atomic operation whose result depends on the order of work-items");
  const Bits value = of(*update.getValOperand()).front();
  memory_.reduce(when, of(*update.getPointerOperand()).front(), *op,
                 update.getOperation() == llvm::AtomicRMWInst::Sub ? -value : value);
  return flow_.read({Kind::atomic_result, value->width, {atomics_++}});
}

void StreamValues::copy(Predicate when, Bits to, Bits from, uint64_t bytes, uint64_t alignment) {
  const unsigned piece = piece_size(bytes, alignment);
  Lanes pieces;
  for (uint64_t offset = 0; offset < bytes; offset += piece)
    pieces.push_back(memory_.load(when, from + offset, piece));
  for (const auto& [i, value] : llvm::enumerate(pieces)) memory_.store(when, to + i * piece, value);
}

}  // namespace tandem::rtl
