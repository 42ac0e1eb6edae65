#include "compiler/cpu/vectorize/shuffles.hpp"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace tandem::compiler {
namespace {

unsigned width_of(const Value* vector) { return cast<FixedVectorType>(vector->getType())->getNumElements(); }

// Halving takes n log n shuffles where picking each field directly takes n * n, but it needs
// an even count and pays only when the records fill many registers.
bool should_halve(IRBuilder<>& builder, const Pieces& vectors, const VectorUnit& unit) {
  const uint64_t bits =
      builder.GetInsertBlock()->getDataLayout().getTypeSizeInBits(vectors.front()->getType());
  return vectors.size() % 2 == 0 && vectors.size() * bits > 2 * unit.register_bits;
}

}  // namespace

Pieces split_into_fields(IRBuilder<>& builder, const Pieces& memory, const VectorUnit& unit) {
  const unsigned count = memory.size();
  const unsigned width = width_of(memory.front());
  if (count == 1) return memory;
  Pieces fields(count);
  if (!should_halve(builder, memory, unit)) {
    Value* all = concatenateVectors(builder, memory);
    for (unsigned field = 0; field < count; ++field)
      fields[field] = builder.CreateShuffleVector(all, createStrideMask(field, count, width));
    return fields;
  }
  for (unsigned parity : {0, 1}) {
    Pieces half;
    for (unsigned index = 0; index < count; index += 2)
      half.push_back(
          builder.CreateShuffleVector(memory[index], memory[index + 1], createStrideMask(parity, 2, width)));
    half = split_into_fields(builder, half, unit);
    for (auto [index, field] : enumerate(half)) fields[2 * index + parity] = field;
  }
  return fields;
}

Pieces join_into_records(IRBuilder<>& builder, const Pieces& fields, const VectorUnit& unit) {
  const unsigned count = fields.size();
  const unsigned width = width_of(fields.front());
  if (count == 1) return fields;
  if (!should_halve(builder, fields, unit)) {
    Value* all = concatenateVectors(builder, fields);
    return cut(builder, builder.CreateShuffleVector(all, createInterleaveMask(width, count)), count);
  }
  std::array<Pieces, 2> halves;
  for (auto [index, field] : enumerate(fields)) halves[index % 2].push_back(field);
  for (Pieces& half : halves) half = join_into_records(builder, half, unit);
  const auto zipped = createInterleaveMask(width, 2);
  Pieces memory;
  for (auto [even, odd] : zip_equal(halves[0], halves[1])) {
    memory.push_back(builder.CreateShuffleVector(even, odd, ArrayRef(zipped).take_front(width)));
    memory.push_back(builder.CreateShuffleVector(even, odd, ArrayRef(zipped).take_back(width)));
  }
  return memory;
}

Pieces transpose_squares(IRBuilder<>& builder, const Pieces& rows) {
  const int width = width_of(rows.front());
  const int side = rows.size();
  // Alternates runs of `run` elements from one half of each square's row in `a` and `b`.
  const auto zip_rows = [&](Value* a, Value* b, int run, int half) {
    SmallVector<int, 16> picks;
    for (int at = 0; at < width; ++at) {
      const int inside = at % side;
      picks.push_back(inside / run % 2 * width + at - inside + half * side / 2 + inside / (2 * run) * run +
                      inside % run);
    }
    return builder.CreateShuffleVector(a, b, picks);
  };
  Pieces zipped;
  for (int row = 0; row < side; row += 2)
    for (const int half : {0, 1}) zipped.push_back(zip_rows(rows[row], rows[row + 1], 1, half));
  if (side == 2) return zipped;
  return map_to_vector<4>(
      seq(side), [&](int row) { return zip_rows(zipped[row / 2], zipped[2 + row / 2], 2, row % 2); });
}

Pieces cut(IRBuilder<>& builder, Value* vector, unsigned count) {
  if (count == 1) return {vector};
  const unsigned width = width_of(vector) / count;
  Pieces pieces;
  for (unsigned index = 0; index < count; ++index)
    pieces.push_back(builder.CreateShuffleVector(vector, createSequentialMask(index * width, width, 0)));
  return pieces;
}

}  // namespace tandem::compiler
