#include "compiler/rtl/lower/contents.hpp"

#include "compiler/rtl/graph/bits.hpp"

namespace tandem::rtl {
namespace {

template <typename Cells>
auto cell_holding(Cells& cells, int64_t offset) {
  auto cell = cells.upper_bound(offset);
  if (cell == cells.begin()) return cells.end();
  --cell;
  return offset < cell->first + cell->second.bytes ? cell : cells.end();
}

// How far from `offset`, up to `end`, bytes are in one cell or in none.
template <typename Cells>
unsigned run_length(const Cells& cells, int64_t offset, int64_t end) {
  if (const auto cell = cell_holding(cells, offset); cell != cells.end()) {
    end = std::min(end, cell->first + cell->second.bytes);
  } else if (const auto next = cells.upper_bound(offset); next != cells.end()) {
    end = std::min(end, next->first);
  }
  return end - offset;
}

}  // namespace

void Contents::write(Predicate when, int64_t offset, Bits value) {
  if (when == Predicate::never) return;
  const int64_t end = offset + value->width / 8;
  split_at(offset);
  split_at(end);
  for (int64_t at = offset; at < end;) {
    const unsigned bytes = run_length(cells_, at, end);
    std::vector<Write>& writes = cells_.try_emplace(at, Cell{bytes}).first->second.writes;
    while (!writes.empty() && predicates_.without(writes.back().when, when) == Predicate::never) {
      writes.pop_back();
    }
    writes.push_back({when, slice(value, 8 * (at - offset), 8 * bytes)});
    at += bytes;
  }
}

Bits Contents::read(Predicate when, int64_t offset, unsigned bytes, Initial initial) const {
  llvm::SmallVector<Bits> parts;
  for (const int64_t end = offset + bytes; offset < end;) {
    const unsigned run = run_length(cells_, offset, end);
    parts.push_back(read_cell(when, offset, run, initial));
    offset += run;
  }
  return concat(parts);
}

Bits Contents::read_cell(Predicate when, int64_t offset, unsigned bytes, Initial initial) const {
  llvm::SmallVector<std::pair<Predicate, Bits>> cases;
  if (const auto cell = cell_holding(cells_, offset); cell != cells_.end()) {
    for (const Write& write : llvm::reverse(cell->second.writes)) {
      const Predicate seen = predicates_.both(when, write.when);
      if (seen == Predicate::never) continue;
      cases.emplace_back(seen, slice(write.value, 8 * (offset - cell->first), 8 * bytes));
      when = predicates_.without(when, seen);
      if (when == Predicate::never) break;
    }
  }
  if (initial && when != Predicate::never) cases.emplace_back(when, initial(offset, bytes));
  return cases.empty() ? graph_.constant(8 * bytes, 0) : predicates_.merge(cases);
}

void Contents::split_at(int64_t offset) {
  const auto cell = cell_holding(cells_, offset);
  if (cell == cells_.end() || cell->first == offset) return;
  Cell& lower = cell->second;
  const unsigned kept = offset - cell->first;
  Cell upper{lower.bytes - kept};
  for (Write& write : lower.writes) {
    upper.writes.push_back({write.when, above(write.value, 8 * kept)});
    write.value = low(write.value, 8 * kept);
  }
  lower.bytes = kept;
  cells_.emplace(offset, std::move(upper));
}

}  // namespace tandem::rtl
