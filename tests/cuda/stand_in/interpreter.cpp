#include "interpreter.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <iterator>
#include <sstream>

namespace tandem::stand_in {
namespace {

std::vector<std::string> split(std::string text, std::string_view separators) {
  std::ranges::replace_if(
      text, [&](char letter) { return separators.find(letter) != std::string::npos; }, ' ');
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

unsigned bits_of(const std::string& type) { return type == "pred" ? 1 : std::stoi(type.substr(1)); }

// "s32" extends the sign, and any other type zeros.
uint64_t as(const std::string& type, uint64_t value) {
  const unsigned unused = 64 - bits_of(type);
  return type[0] == 's' ? static_cast<int64_t>(value << unused) >> unused : value << unused >> unused;
}

using Arithmetic = uint64_t (*)(uint64_t a, uint64_t b, uint64_t c, bool is_signed);

bool is_less(uint64_t a, uint64_t b, bool is_signed) {
  return is_signed ? static_cast<int64_t>(a) < static_cast<int64_t>(b) : a < b;
}

// By the opcode's first part, or for setp its second.
const std::map<std::string, Arithmetic>& arithmetic() {
#define OPERATION(name, result)                                                                   \
  {                                                                                               \
    name,                                                                                         \
        []([[maybe_unused]] uint64_t a, [[maybe_unused]] uint64_t b, [[maybe_unused]] uint64_t c, \
           [[maybe_unused]] bool is_signed) -> uint64_t { return result; }                        \
  }
  static const std::map<std::string, Arithmetic> operations{
      OPERATION("mov", a),
      OPERATION("cvt", a),
      OPERATION("cvta", a),
      OPERATION("neg", -a),
      OPERATION("not", ~a),
      OPERATION("add", a + b),
      OPERATION("sub", a - b),
      OPERATION("mul", a * b),
      OPERATION("mad", a * b + c),
      OPERATION("and", a & b),
      OPERATION("or", a | b),
      OPERATION("xor", a ^ b),
      OPERATION("shl", a << b),
      OPERATION("shr", is_signed ? static_cast<int64_t>(a) >> b : a >> b),
      OPERATION("div", is_signed ? static_cast<int64_t>(a) / static_cast<int64_t>(b) : a / b),
      OPERATION("min", is_less(a, b, is_signed) ? a : b),
      OPERATION("max", is_less(a, b, is_signed) ? b : a),
      OPERATION("selp", c ? a : b),
      OPERATION("eq", a == b),
      OPERATION("ne", a != b),
      OPERATION("lt", is_less(a, b, is_signed)),
      OPERATION("gt", is_less(b, a, is_signed)),
      OPERATION("le", !is_less(b, a, is_signed)),
      OPERATION("ge", !is_less(a, b, is_signed))};
#undef OPERATION
  return operations;
}

const std::string& operation_of(const Instruction& instruction) {
  return instruction.parts[instruction.parts[0] == "setp"];
}

bool has_part(const Instruction& instruction, const char* part) {
  return std::ranges::count(instruction.parts, part) > 0;
}

}  // namespace

class Kernel::Thread {
 public:
  Thread(const Kernel& kernel, std::span<const std::byte> parameter, const Memory& memory)
      : kernel_(kernel), parameter_(parameter), memory_(memory) {}

  void set(const std::string& name, const Triplet& values) {
    for (size_t d = 0; d < 3; ++d) registers_[name + "." + "xyz"[d]] = values[d];
  }

  void run() {
    for (size_t next = 0;;) {
      const Instruction& instruction = kernel_.code_.at(next++);
      const std::string& guard = instruction.guard;
      if (!guard.empty() && (guard[0] == '!' ? value(guard.substr(1)) : !value(guard))) continue;
      if (instruction.parts[0] == "ret") return;
      if (instruction.parts[0] == "bra") {
        next = kernel_.labels_.at(instruction.operands[0]);
      } else if (instruction.parts[0] == "ld" || instruction.parts[0] == "st") {
        access(instruction);
      } else {
        compute(instruction);
      }
    }
  }

 private:
  // The parameter's name stands for offset zero.
  uint64_t value(const std::string& operand) {
    if (operand[0] == '%') return registers_[operand];
    return std::strtoull(operand.c_str(), nullptr, 0);
  }

  void access(const Instruction& instruction) {
    const bool loads = instruction.parts[0] == "ld";
    std::vector<std::string> values = instruction.operands;
    const auto place = loads ? values.end() - 1 : values.begin();
    uint64_t address = 0;
    for (const std::string& term : split(*place, "[]+")) address += value(term);
    values.erase(place);
    const std::string& type = instruction.parts.back();
    const size_t bytes = bits_of(type) / 8;
    if (address % (bytes * values.size()) != 0) throw Fault{};
    for (const std::string& operand : values) {
      uint64_t word = loads ? 0 : value(operand);
      if (loads) {
        std::memcpy(&word, has_part(instruction, "param") ? &parameter_[address] : memory_.at(address, bytes),
                    bytes);
        registers_[operand] = as(type, word);
      } else {
        std::memcpy(memory_.at(address, bytes), &word, bytes);
      }
      address += bytes;
    }
  }

  void compute(const Instruction& instruction) {
    const std::string& type = instruction.parts.back();
    const bool is_wide = has_part(instruction, "wide");
    const auto input = [&](size_t index) -> uint64_t {
      if (index >= instruction.operands.size()) return 0;
      const uint64_t word = value(instruction.operands[index]);
      return index == 3 ? word : as(type, word);
    };
    const uint64_t result =
        arithmetic().at(operation_of(instruction))(input(1), input(2), input(3), type[0] == 's');
    registers_[instruction.operands[0]] =
        is_wide || instruction.parts[0] == "cvt" ? result : as(type, result);
  }

  const Kernel& kernel_;
  std::span<const std::byte> parameter_;
  const Memory& memory_;
  std::map<std::string, uint64_t> registers_;
};

Kernel::Kernel(const std::string& text) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    line = line.substr(0, line.find("//"));
    std::vector<std::string> words = split(line, ",;{}");
    if (words.empty()) continue;
    if (words[0] == ".param" && line.ends_with(']'))
      parameter_bytes_ = std::stoul(line.substr(line.rfind('[') + 1));
    if (words[0] == ".maxntid") most_threads_ = std::stoul(words[1]);
    if (words[0] == ".reqntid")
      std::ranges::transform(words.begin() + 1, words.end(), required_block_.begin(),
                             [](const std::string& word) { return std::stoul(word); });
    if (line.ends_with(':')) labels_[line.substr(0, line.size() - 1)] = code_.size();
    if (words[0][0] == '.' || line.find(';') == std::string::npos) continue;
    Instruction& instruction = code_.emplace_back();
    if (words[0][0] == '@') {
      instruction.guard = words[0].substr(1);
      words.erase(words.begin());
    }
    instruction.parts = split(words[0], ".");
    instruction.operands.assign(words.begin() + 1, words.end());
  }
}

bool Kernel::is_understood() const {
  return std::ranges::all_of(code_, [](const Instruction& each) {
    const std::string& name = each.parts[0];
    if (name == "ld" || name == "st") return has_part(each, "global") || has_part(each, "param");
    return name == "ret" || name == "bra" ||
           (arithmetic().contains(operation_of(each)) && each.parts.back()[0] != 'f' &&
            !has_part(each, "hi") && !has_part(each, "rn"));
  });
}

bool Kernel::allows(const Triplet& block) const {
  return required_block_[0] ? block == required_block_ : block[0] * block[1] * block[2] <= most_threads_;
}

void Kernel::run(const Triplet& grid, const Triplet& block, std::span<const std::byte> parameter,
                 const Memory& memory) const {
  const auto for_each = [](const Triplet& size, const std::function<void(const Triplet&)>& visit) {
    for (size_t index = 0; index < size_t{size[0]} * size[1] * size[2]; ++index) {
      visit({static_cast<unsigned>(index % size[0]), static_cast<unsigned>(index / size[0] % size[1]),
             static_cast<unsigned>(index / size[0] / size[1])});
    }
  };
  Thread thread(*this, parameter, memory);
  thread.set("%ntid", block);
  for_each(grid, [&](const Triplet& block_id) {
    thread.set("%ctaid", block_id);
    for_each(block, [&](const Triplet& thread_id) {
      thread.set("%tid", thread_id);
      thread.run();
    });
  });
}

}  // namespace tandem::stand_in
