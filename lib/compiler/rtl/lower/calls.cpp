// The part of Values that knows work-item functions, intrinsics and atomics.

#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/lower/arithmetic.hpp"
#include "compiler/rtl/lower/values.hpp"

namespace tandem::rtl {
namespace {

using llvm::dyn_cast;
using Kind = Input::Kind;

constexpr llvm::StringLiteral user_suffix = ".user";  // of the program's own functions, in prepared form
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

std::optional<Op> lane_reduction_of(llvm::Intrinsic::ID intrinsic) {
  switch (intrinsic) {
    case llvm::Intrinsic::vector_reduce_add: return Op::add;
    case llvm::Intrinsic::vector_reduce_and: return Op::bit_and;
    case llvm::Intrinsic::vector_reduce_or: return Op::bit_or;
    case llvm::Intrinsic::vector_reduce_xor: return Op::bit_xor;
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

std::string source_name(const llvm::Function& function) {
  llvm::StringRef name = function.getName();
  size_t length = 0;
  if (name.consume_front("_Z") && !name.consumeInteger(10, length)) name = name.take_front(length);
  name.consume_back(user_suffix);
  return name.str();
}

bool is_from_library(const llvm::Function& callee) { return !callee.getName().ends_with(user_suffix); }

bool Values::execute_builtin(const llvm::CallInst& call) {
  const llvm::Function& callee = *call.getCalledFunction();
  const auto [entry, is_new] = builtins_.try_emplace(&callee);
  if (is_new && is_from_library(callee)) entry->second = exact_builtin(callee.getName());
  if (!entry->second) return false;
  set(call, lane_by_lane(call, call.arg_size(), entry->second));
  return true;
}

Lanes Values::call_primitive(const llvm::CallInst& call) {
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
  return {flow_.graph().constant(width, name.ends_with("size") || name.ends_with("groups") ? 1 : 0)};
}

Lanes Values::call_intrinsic(const llvm::IntrinsicInst& call, Predicate when) {
  if (call.isAssumeLikeIntrinsic() && call.getType()->isVoidTy()) return {};
  if (const auto* transfer = dyn_cast<llvm::MemTransferInst>(&call)) {
    copy(when, of(*transfer->getRawDest()).front(), of(*transfer->getRawSource()).front(),
         block_length(of(*transfer->getLength()).front()), transfer->getDestAlign().valueOrOne().value());
    return {};
  }
  if (const auto* fill = dyn_cast<llvm::MemSetInst>(&call)) {
    const uint64_t bytes = block_length(of(*fill->getLength()).front());
    const unsigned piece = piece_size(bytes, fill->getDestAlign().valueOrOne().value());
    const Bits pattern = concat(Lanes(piece, of(*fill->getValue()).front()));
    const Bits to = of(*fill->getRawDest()).front();
    for (uint64_t offset = 0; offset < bytes; offset += piece) memory_.store(when, to + offset, pattern);
    return {};
  }
  if (const auto* checked = dyn_cast<llvm::WithOverflowInst>(&call)) {
    Lanes results;
    Lanes overflows;
    for (const auto& [a, b] : llvm::zip(of(*checked->getLHS()), of(*checked->getRHS()))) {
      const Bits exact = exact_result(checked->getBinaryOp(), checked->isSigned(), a, b);
      results.push_back(low(exact, a->width));
      overflows.push_back(
          ~equal(exact, (checked->isSigned() ? sign_extend : zero_extend)(results.back(), exact->width)));
    }
    results.append(overflows);
    return results;
  }
  if (const std::optional<Op> op = lane_reduction_of(call.getIntrinsicID())) {
    const Lanes lanes = of(*call.getArgOperand(0));
    Bits total = lanes.front();
    for (Bits lane : llvm::drop_begin(lanes)) total = make(*op, total, lane);
    return {total};
  }

  Lanes result(1);
  if (call.arg_size() != 0 && call.getType()->isSingleValueType() && call.doesNotAccessMemory()) {
    result = lane_by_lane(call, call.arg_size(), [&](unsigned width, llvm::ArrayRef<Bits> in) {
      return lower_intrinsic(call.getIntrinsicID(), width, in);
    });
  }
  if (!result.front()) throw Unavailable(call.getCalledFunction()->getName().str());
  return result;
}

Bits Values::atomic(const llvm::AtomicRMWInst& update, Predicate when) {
  const std::optional<Op> op = reduction_of(update.getOperation());
  if (!op) throw Unavailable("an atomic operation whose result depends on the order of work-items");
  const Bits value = of(*update.getValOperand()).front();
  memory_.reduce(when, of(*update.getPointerOperand()).front(), *op,
                 update.getOperation() == llvm::AtomicRMWInst::Sub ? -value : value);
  return flow_.read({Kind::atomic_result, value->width, {atomics_++}});
}

void Values::copy(Predicate when, Bits to, Bits from, uint64_t bytes, uint64_t alignment) {
  const unsigned piece = piece_size(bytes, alignment);
  Lanes pieces;
  for (uint64_t offset = 0; offset < bytes; offset += piece)
    pieces.push_back(memory_.load(when, from + offset, piece));
  for (const auto& [i, value] : llvm::enumerate(pieces)) memory_.store(when, to + i * piece, value);
}

}  // namespace tandem::rtl
