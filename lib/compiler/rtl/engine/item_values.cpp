#include "compiler/rtl/engine/item_values.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>

#include "binary/cpu_abi.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/rtl/engine/halves.hpp"
#include "compiler/rtl/graph/bits.hpp"
#include "compiler/rtl/lower/arithmetic.hpp"

namespace tandem::rtl {
namespace {

using compiler::Primitive;
using llvm::APInt;
using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

constexpr unsigned id_width = 31;
constexpr unsigned local_id_width = 13;
constexpr unsigned space_position = 16;           // in the high half of a pointer
constexpr uint64_t most_table_bytes = 256 << 10;  // the largest power of two that the block RAM holds
constexpr unsigned most_hoisted_bits = 14;        // a larger constant is no distance between neighbours
constexpr unsigned least_row_bits = 5;            // of a row that is likely to hold a whole tile

struct Sum {
  Bits base;
  APInt constant;

  Bits whole() const { return base + like(base, constant); }
};

Sum split(Bits value) {
  if (value->is_constant()) return {like(value, 0), value->value()};
  if (value->op == Op::add && value->operands[1]->is_constant())
    return {value->operands[0], value->operands[1]->value()};
  if (value->op == Op::slice && value->parameter == 0) {
    const Sum wide = split(value->operands[0]);
    return {low(wide.base, value->width), wide.constant.trunc(value->width)};
  }
  if (value->op == Op::concat) {
    const Bits first = value->operands[0];
    const Sum part = split(first);
    if (!part.constant.isZero() && part.base->range.unsignedAddMayOverflow(part.constant) ==
                                       llvm::ConstantRange::OverflowResult::NeverOverflows) {
      return {concat({part.base, above(value, first->width)}), part.constant.zext(value->width)};
    }
  }
  return {value, APInt::getZero(value->width)};
}

bool is_quotient(unsigned opcode) {
  return llvm::is_contained({Instruction::UDiv, Instruction::SDiv, Instruction::LShr, Instruction::AShr},
                            opcode);
}

// Whether `id op operand` gives the row or the column of an id.
bool cuts_into_rows(unsigned opcode, Bits operand) {
  if (!operand->is_constant()) return Instruction::isIntDivRem(opcode);
  const APInt& value = operand->value();
  if (Instruction::isIntDivRem(opcode)) return value.getActiveBits() > least_row_bits;
  if (opcode == Instruction::And) return value.isMask() && value.getActiveBits() >= least_row_bits;
  return is_quotient(opcode) && value.uge(least_row_bits);
}

bool is_between_half_and_float(const Instruction& conversion) {
  return conversion.getType()->getScalarSizeInBits() <= 32 &&
         conversion.getOperand(0)->getType()->getScalarSizeInBits() <= 32;
}

std::optional<AtomicOp> atomic_op(llvm::AtomicRMWInst::BinOp operation) {
  switch (operation) {
    case llvm::AtomicRMWInst::Add:
    case llvm::AtomicRMWInst::Sub: return AtomicOp::add;
    case llvm::AtomicRMWInst::And: return AtomicOp::bit_and;
    case llvm::AtomicRMWInst::Or: return AtomicOp::bit_or;
    case llvm::AtomicRMWInst::Xor: return AtomicOp::bit_xor;
    case llvm::AtomicRMWInst::Min: return AtomicOp::min;
    case llvm::AtomicRMWInst::Max: return AtomicOp::max;
    case llvm::AtomicRMWInst::UMin: return AtomicOp::umin;
    case llvm::AtomicRMWInst::UMax: return AtomicOp::umax;
    case llvm::AtomicRMWInst::Xchg: return AtomicOp::exchange;
    default: return std::nullopt;
  }
}

}  // namespace

ItemValues::ItemValues(Trace& trace, Accesses& accesses, Predicates& predicates, unsigned lane)
    : Values(trace.graph, trace.survey.flow.function().getDataLayout()),
      trace_(trace),
      accesses_(accesses),
      predicates_(predicates),
      lane_(lane) {
  for (const llvm::Argument& argument : trace.survey.flow.function().args()) {
    Lanes lanes;
    for (const Leaf& leaf : leaves_of(argument.getType())) {
      lanes.push_back(
          argument.getType()->isPointerTy()
              ? address_of(argument)
              : trace.scalar(trace.survey.positions[argument.getArgNo()] + leaf.offset, leaf.width));
    }
    set(argument, lanes);
  }
}

Bits ItemValues::tag_of(const llvm::Value& object) {
  return graph_.constant(offset_width, object.getType()->getPointerAddressSpace() << space_position |
                                           (trace_.survey.number_of(&object) + 1));
}

Bits ItemValues::address_of(const llvm::Value& value) {
  const Object& object = trace_.survey.objects[trace_.survey.number_of(&value)];
  Bits tag = tag_of(value);
  if (object.kind == Object::Kind::buffer)
    tag = tag & sign_extend(trace_.scalar(trace_.survey.positions[object.argument()], 1), offset_width);
  return append_zeros(tag, offset_width);
}

std::optional<Bits> ItemValues::distance(Bits pointer, Bits other) {
  if (pointer->width <= offset_width) return std::nullopt;
  return select(equal(above(pointer, offset_width), above(other, offset_width)),
                sign_extend(low(pointer, offset_width) - low(other, offset_width), pointer->width),
                pointer - other);
}

Bits ItemValues::displace(Bits address, Bits index, uint64_t scale) {
  const Bits step = arithmetic(Instruction::Mul, offset_width,
                               {sign_extend(index, offset_width), graph_.constant(offset_width, scale)});
  return concat({arithmetic(Instruction::Add, offset_width, {low(address, offset_width), step}),
                 above(address, offset_width)});
}

// It counts on from the first lane's, which spares a divider. Ids are not negative, and no divisor is zero.
Bits ItemValues::divide_own_id(unsigned opcode, Bits id, Bits divisor) {
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  const Bits first = offset_by(id, -int64_t{lane_});
  Bits row = make(is_signed ? Op::divide_signed : Op::divide_unsigned, first, divisor);
  Bits column = make(is_signed ? Op::remainder_signed : Op::remainder_unsigned, first, divisor);
  const Bits last = (is_signed ? magnitude(divisor) : divisor) - 1;
  const Bits step = select(sign_of(divisor), like(id, is_signed ? -1 : 1), like(id, 1));
  for (unsigned lane = 0; lane < lane_; ++lane) {
    const Bits ends = equal(column, last);
    row = select(ends, row + step, row);
    column = select(ends, like(id, 0), column + 1);
  }
  return is_quotient(opcode) ? row : column;
}

// A tile is likely to lie in one row.
Bits ItemValues::divide(unsigned opcode, Bits dividend, Bits divisor) {
  const unsigned width = dividend->width;
  const bool is_own_id = own_id_ && width >= offset_width && width <= own_id_->width &&
                         dividend == offset_by(low(own_id_, width), 0);
  const Bits result = is_own_id && !divisor->is_constant()
                          ? divide_own_id(opcode, dividend, divisor)
                          : lower_arithmetic(opcode, width, {dividend, divisor});
  const Bits first_dividend = offset_by(dividend, -int64_t{lane_});
  const unsigned nodes = graph_.size();
  const Bits first = lower_arithmetic(opcode, width, {first_dividend, divisor});
  if (first->id < nodes && !result->is_constant())
    accesses_.guesses().expect(result, is_quotient(opcode) ? first : first + lane_, !is_quotient(opcode));
  return result;
}

Bits ItemValues::arithmetic(unsigned opcode, unsigned width, llvm::ArrayRef<Bits> operands) {
  if (cuts_into_rows(opcode, operands.back()) && trace_.is_steady(operands.back()) &&
      accesses_.guesses().of(operands.front()).moves) {
    return divide(opcode, operands.front(), operands.back());
  }
  if (!llvm::is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul, Instruction::Shl}, opcode)) {
    return lower_arithmetic(opcode, width, operands);
  }
  Bits factor = operands[1];
  Sum a = split(operands[0]);
  Sum b = split(factor);
  if (opcode == Instruction::Add) return Sum{a.base + b.base, a.constant + b.constant}.whole();
  if (opcode == Instruction::Sub) return Sum{a.base - b.base, a.constant - b.constant}.whole();
  if (opcode == Instruction::Mul &&
      (operands[0]->is_constant() || (a.constant.isZero() && !factor->is_constant()))) {
    std::swap(a, b);
    factor = operands[0];
  }
  const bool is_cheap = factor->is_constant() || (opcode == Instruction::Mul && trace_.is_steady(factor));
  if (!is_cheap || a.constant.getSignificantBits() > most_hoisted_bits)
    return lower_arithmetic(opcode, width, operands);
  return lower_arithmetic(opcode, width, {a.base, factor}) +
         lower_arithmetic(opcode, width, {like(a.base, a.constant), factor});
}

Bits ItemValues::id(const char* name, unsigned dimension, unsigned width) {
  return trace_.wire(Source::Kind::id, name, dimension * width, width);
}

Bits ItemValues::group_word(size_t field, unsigned dimension) {
  using cpu::WorkGroup;
  const auto word = [&](size_t byte, unsigned width) { return trace_.scalar(byte + 4 * dimension, width); };
  const auto space = [&](uint64_t number) {
    return graph_.constant(64, number << (offset_width + space_position));
  };
  switch (field) {
    case offsetof(WorkGroup, first_id): return id("first_id", dimension, id_width);
    case offsetof(WorkGroup, size):
    case offsetof(WorkGroup, enqueued_size): return word(offsetof(EngineLaunch, local_size), local_id_width);
    case offsetof(WorkGroup, id): return id("group_id", dimension, id_width);
    case offsetof(WorkGroup, count): return word(offsetof(EngineLaunch, groups), id_width);
    case offsetof(WorkGroup, global_size): return word(offsetof(EngineLaunch, global_size), id_width);
    case offsetof(WorkGroup, global_offset): return word(offsetof(EngineLaunch, offset), id_width);
    case offsetof(WorkGroup, dimensions): return word(offsetof(EngineLaunch, dimensions), 2);
    case offsetof(WorkGroup, local_memory): return space(compiler::local_space);
    case offsetof(WorkGroup, arena): return space(compiler::private_space);
    default: return space(1);  // the size of either
  }
}

Bits ItemValues::primitive(const llvm::CallInst& call) {
  const Primitive primitive = compiler::primitive_of(&call);
  if (primitive != Primitive::group_word && primitive != Primitive::local_id &&
      primitive != Primitive::global_id) {
    throw Unavailable(source_name(*call.getCalledFunction()));
  }
  const unsigned width = call.getType()->getIntegerBitWidth();
  const unsigned argument = compiler::primitive_argument(&call);
  if (primitive == Primitive::group_word) {
    const unsigned dimension =
        argument * sizeof(size_t) < offsetof(cpu::WorkGroup, dimensions) ? argument % 3 : 0;
    return zero_extend(group_word((argument - dimension) * sizeof(size_t), dimension), width);
  }
  Bits first = graph_.constant(id_width, 0);
  if (trace_.survey.groups != EngineGroups::none) {
    const uint32_t size = trace_.survey.info.required_group_size[argument];
    const unsigned zeros = argument == 0 ? llvm::countr_zero(trace_.lanes) : 0;
    const unsigned bits = size ? llvm::Log2_32_Ceil(size) : local_id_width;
    if (bits > zeros) {
      const Bits tile = slice(id("local_id", argument, local_id_width), zeros, bits - zeros);
      accesses_.guesses().expect(tile, tile, argument == 0);
      first = zero_extend(tile, id_width) << zeros;
    }
  }
  if (primitive == Primitive::global_id) {
    if (argument == 0) trace_.first_id = id("first_id", 0, id_width);
    first = first + id("first_id", argument, id_width);
    accesses_.guesses().expect(first, first, argument == 0);
    if (!llvm::is_contained(trace_.global_ids, first)) trace_.global_ids.push_back(first);
  }
  if (argument != 0) return zero_extend(first, width);
  const Bits own = offset_by(zero_extend(first, width), lane_);
  if (primitive == Primitive::global_id) own_id_ = own;
  return own;
}

void ItemValues::execute(const Instruction& instruction, Predicate when) {
  const auto* call = dyn_cast<llvm::CallInst>(&instruction);
  if (isa<llvm::AllocaInst>(instruction)) {
    set(instruction, {address_of(instruction)});
  } else if (accessed_pointer(instruction)) {
    set(instruction, access_memory(instruction, when));
  } else if (isa<llvm::FenceInst>(instruction)) {
    accesses_.fence(lane_);
  } else if (isa<llvm::FPExtInst, llvm::FPTruncInst>(instruction) && is_between_half_and_float(instruction)) {
    set(instruction,
        llvm::map_to_vector<2>(of(*instruction.getOperand(0)),
                               isa<llvm::FPExtInst>(instruction) ? half_to_float : float_to_half));
  } else if (call && call->getIntrinsicID() == llvm::Intrinsic::is_fpclass) {  // of halves too
    set(instruction, llvm::map_to_vector<2>(of(*call->getArgOperand(0)), [&](Bits x) {
          return lower_intrinsic(call->getIntrinsicID(), 1, {x, of(*call->getArgOperand(1)).front()});
        }));
  } else if (!call || isa<llvm::IntrinsicInst>(call)) {
    set(instruction, evaluate(instruction));
  } else if (!execute_builtin(*call)) {
    set(instruction, {primitive(*call)});
  }
}

Lanes ItemValues::access_memory(const Instruction& instruction, Predicate when) {
  using enum Access::Kind;
  Lanes result;
  if (isa<llvm::LoadInst>(instruction)) {
    for (const Leaf& leaf : leaves_of(instruction.getType())) {
      result.push_back(
          low(reach(instruction, leaf.offset, {.kind = load, .bytes = leaf.bytes()}, when), leaf.width));
    }
    return result;
  }
  if (isa<llvm::StoreInst>(instruction) && !instruction.isAtomic()) {
    const llvm::Value& value = *instruction.getOperand(0);
    for (const auto& [leaf, lane] : llvm::zip_equal(leaves_of(value.getType()), of(value))) {
      reach(instruction, leaf.offset,
            {.kind = store, .bytes = leaf.bytes(), .value = zero_extend(lane, 8 * leaf.bytes())}, when);
    }
    return result;
  }
  Access access{.kind = atomic, .op = AtomicOp::exchange, .is_blind = instruction.use_empty()};
  access.value =
      of(*instruction.getOperand(isa<llvm::StoreInst>(instruction) ? 0 : instruction.getNumOperands() - 1))
          .front();
  access.bytes = access.value->width / 8;
  access.expected = like(access.value, 0);
  if (const auto* update = dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    if (!atomic_op(update->getOperation())) throw Unavailable("this atomic operation");
    access.op = *atomic_op(update->getOperation());
    if (update->getOperation() == llvm::AtomicRMWInst::Sub) access.value = -access.value;
  } else if (isa<llvm::AtomicCmpXchgInst>(instruction)) {
    access.op = AtomicOp::compare_exchange;
    access.expected = of(*instruction.getOperand(1)).front();
  }
  result.push_back(reach(instruction, 0, access, when));
  if (access.op == AtomicOp::compare_exchange) result.push_back(equal(result.front(), access.expected));
  return result;
}

// A pointer that may lead into several objects makes an access to each, under its own condition.
Bits ItemValues::reach(const Instruction& instruction, uint64_t offset, Access access, Predicate when) {
  const llvm::Value& pointer = *accessed_pointer(instruction);
  const Bits address = of(pointer).front();
  const auto numbers = trace_.survey.objects_behind(&pointer);
  access.address = offset_by(low(address, offset_width), offset);
  access.is_fence = access.kind == Access::Kind::atomic ? !access.is_blind
                                                        : instruction.isAtomic() || instruction.isVolatile();
  Bits result;
  for (const unsigned number : numbers) {
    const Object& object = trace_.survey.objects[number];
    const Bits is_it = numbers.size() == 1 ? graph_.constant(1, 1)
                                           : equal(above(address, offset_width), tag_of(*object.value));
    access.object = number;
    access.enable = predicates_.bits(when) & is_it;
    if (access.enable == like(is_it, 0) ||
        (object.kind == Object::Kind::constant && access.kind != Access::Kind::load))
      continue;
    const Bits answer = object.kind == Object::Kind::constant ? look_up(object, access.address, access.bytes)
                                                              : accesses_.add(access, lane_);
    if (answer) result = result ? select(is_it, answer, result) : answer;
  }
  return result ? result : graph_.constant(8 * access.bytes, 0);
}

Bits ItemValues::look_up(const Object& table, Bits offset, unsigned bytes) {
  const auto entry = [&](uint64_t at) {
    if (at + bytes > table.bytes) return graph_.constant(8 * bytes, 0);
    const auto* variable = dyn_cast<llvm::GlobalVariable>(table.value);
    if (!variable) return trace_.scalar(trace_.survey.positions[table.argument()] + at, 8 * bytes);
    if (!variable->isConstant() || !variable->hasInitializer()) throw Unavailable("a program-scope variable");
    const auto fold = [&](llvm::Type* type) {
      return llvm::ConstantFoldLoadFromConst(const_cast<llvm::Constant*>(variable->getInitializer()), type,
                                             APInt(64, at), layout_);
    };
    llvm::Constant* value = fold(llvm::IntegerType::get(variable->getContext(), 8 * bytes));
    // It can fold anything but a part of a pointer, which has no meaning.
    if (!value || layout_.getTypeStoreSize(value->getType()) != bytes) return graph_.constant(8 * bytes, 0);
    return of(*value).front();
  };
  if (offset->is_constant()) return entry(offset->value().getZExtValue());
  const LinearForm form = LinearForms().of(offset, offset_width);
  uint64_t step = llvm::PowerOf2Ceil(table.bytes);
  for (const LinearForm::Term& term : form.terms) step = llvm::MinAlign(step, term.factor);
  if (table.bytes / step * bytes > most_table_bytes) {
    throw Refusal("the table '" + table.name +
                  "' needs more block RAM than an XC7Z020 has; pass it in a buffer");
  }
  std::vector<Bits> entries{entry(form.constant % step)};
  for (uint64_t at = form.constant % step + step; at + bytes <= table.bytes; at += step)
    entries.push_back(entry(at));
  return pick(entries, above(offset, llvm::Log2_64(step)));
}

}  // namespace tandem::rtl
