// Prints an engine as a Verilog-2005 module over the shell's hand-written ones.
#pragma once

#include <llvm/Support/FormatVariadic.h>

#include "compiler/rtl/engine/engine.hpp"
#include "compiler/rtl/pipeline/stages.hpp"

namespace tandem::rtl {

class EnginePrinter {
 public:
  explicit EnginePrinter(const Engine& engine);

  std::string print(const std::string& module_name);

 private:
  // The signals of a memory's ports of one kind, the first lowest.
  struct Bus {
    std::vector<std::string> requests, payloads;
  };

  template <class... Values>
  void line(const char* format, Values&&... values) {
    text_ += llvm::formatv(false, format, std::forward<Values>(values)...).str() + "\n";
  }

  const StagePrinter& printer_of(const BlockLogic& block) const { return printers_.at(&block); }
  std::string operand(const UnitUse& use, unsigned index) const;
  static std::string is_occupied(const UnitUse& use);

  void print_dispatcher();
  void print_block(const BlockLogic& block);
  void print_shared(const BlockLogic& block, const std::string& name, const SharedUnit& shared);
  void print_repeat(const BlockLogic& block);
  void print_route(unsigned number);
  void print_table(unsigned number, const std::vector<Kept>& table);

  void print_memory(const std::string& name, const EngineMemory& memory);
  std::string print_port(const UnitUse& use, const std::string& wanted, const std::string& granted,
                         const std::string& answered, const std::string& answer);
  std::string print_port(const Port& port, const std::string& granted, const std::string& answered = "1'b0",
                         const std::string& answer = "");
  void print_atomics(const std::string& name, const EngineMemory& memory, unsigned bytes, Bus& reads,
                     Bus& writes);
  void print_tally(const std::string& name, const EngineMemory& memory);
  void print_combiner(const std::string& name, const EngineMemory& memory, const Bus& writes);
  void print_storage(const std::string& name, const EngineMemory& memory, const Bus& reads,
                     const Bus& writes);
  std::string add_messages();

  const Engine& engine_;
  const Trace& trace_;
  std::map<const BlockLogic*, StagePrinter> printers_;
  std::map<const BlockLogic*, std::vector<std::string>> ready_;  // of its ports
  std::vector<std::string> idle_;                                // all hold when the memories have finished
  unsigned ports_ = 0;
  unsigned message_streams_ = 0;
  std::string text_;
};

}  // namespace tandem::rtl
