// What a work-item has written to one array, and under which conditions.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>

#include "compiler/rtl/lower/predicate.hpp"

namespace tandem::rtl {

class Contents {
 public:
  struct Write {
    Predicate when;
    Bits value;
  };

  // Bytes that have always been written together.
  struct Cell {
    unsigned bytes;
    std::vector<Write> writes;  // the oldest first
  };

  // Gives the value from before any write. Without one, that value is undefined.
  using Initial = llvm::function_ref<Bits(int64_t offset, unsigned bytes)>;

  Contents(Graph& graph, Predicates& predicates) : graph_(graph), predicates_(predicates) {}

  void write(Predicate when, int64_t offset, Bits value);
  Bits read(Predicate when, int64_t offset, unsigned bytes, Initial initial = {}) const;

  const std::map<int64_t, Cell>& cells() const { return cells_; }  // by offset

 private:
  void split_at(int64_t offset);
  Bits read_cell(Predicate when, int64_t offset, unsigned bytes, Initial initial) const;

  Graph& graph_;
  Predicates& predicates_;
  std::map<int64_t, Cell> cells_;
};

}  // namespace tandem::rtl
