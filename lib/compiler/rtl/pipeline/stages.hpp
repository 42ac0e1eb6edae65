// Prints the cells and registers of a schedule as Verilog-2005.
#pragma once

#include <span>

#include "compiler/rtl/pipeline/schedule.hpp"
#include "compiler/rtl/refusal.hpp"

namespace tandem::rtl {

// The user's names reach identifiers and comments only in characters that cannot end or steer either.
std::string plain(llvm::StringRef text, llvm::StringRef also_allowed = "");
std::string describe(const SourceLine& where);

std::string bounds(BitSpan bits);
std::string repeated(const std::string& bits, unsigned copies);
std::string joined(const std::vector<std::string>& lowest_first);
std::string combine(Op op, const std::string& a, const std::string& b);
std::string declare(const char* kind, BitSpan bits, const std::string& name);

// The caller declares the inputs, and drives the wire that is declared for each unit.
class StagePrinter {
 public:
  StagePrinter(const Schedule& schedule, std::string prefix);

  const std::string& name(Bits node) const { return names_[node->id]; }
  void rename(Bits input, std::string name) { names_[input->id] = std::move(name); }

  // The value as it is in a stage.
  std::string use(Bits value, unsigned stage) const;

  std::string tables() const;
  // Without origins there are no comments on lines, and without `enable` the stages move every clock.
  std::string stages(std::span<const SourceLine> origins, const std::string& enable = "") const;

 private:
  std::string piece(Bits node, BitSpan bits, unsigned stage) const;
  std::string expression(Bits cell) const;

  const Schedule& schedule_;
  std::string prefix_;
  std::vector<std::string> names_;  // by id
};

}  // namespace tandem::rtl
