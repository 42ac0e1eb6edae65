#include "compiler/spirv/read.hpp"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include "compiler/spirv/calls.hpp"
#include "compiler/spirv/families.hpp"
#include "compiler/spirv/finishing.hpp"
#include "compiler/spirv/kernels.hpp"
#include "compiler/spirv/validate.hpp"

namespace tandem::spirv {
namespace {

// Adds to the reason for a refusal where it arose.
template <class Place, class Work>
void at(Place place, Work work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    refuse("SPIR-V, " + place() + ": " + error.what());
  }
}

// SPV_INTEL_long_composites continues an instruction of more than 65535 words in others.
class Joined {
 public:
  explicit Joined(std::span<const Instruction> parts) {
    constexpr unsigned continuations[] = {spv::OpTypeStructContinuedINTEL,
                                          spv::OpConstantCompositeContinuedINTEL,
                                          spv::OpSpecConstantCompositeContinuedINTEL};
    for (const Instruction& part : parts) {
      if (instructions.empty() || !llvm::is_contained(continuations, part.code)) {
        instructions.push_back(part);
        continue;
      }
      std::span<const uint32_t>& operands = instructions.back().operands;
      if (words_.empty() || operands.data() != words_.back().data())
        words_.emplace_back(operands.begin(), operands.end());
      llvm::append_range(words_.back(), part.operands);
      operands = words_.back();
    }
  }

  std::vector<Instruction> instructions;

 private:
  std::vector<std::vector<uint32_t>> words_;
};

class ModuleReader {
 public:
  ModuleReader(llvm::Module& module, std::span<const Instruction> instructions, const ReadOptions& options)
      : instructions_(instructions),
        options_(options),
        reader_(module),
        lines_(reader_, instructions),
        functions_(reader_) {
    reader_.liberties = options.liberties;
  }

  void read() {
    const size_t first_function =
        std::ranges::find(instructions_, spv::OpFunction, &Instruction::code) - instructions_.begin();
    // What is no constant to LLVM needs a place while it is being looked at.
    llvm::Function* scratch =
        new_function(reader_, llvm::FunctionType::get(reader_.builder.getVoidTy(), false));
    reader_.enter(llvm::BasicBlock::Create(reader_.context, "", scratch));
    for_each(0, first_function, &ModuleReader::read_global);
    require(has_memory_model_, "invalid SPIR-V: there is no OpMemoryModel");
    for_each(first_function, instructions_.size(), &ModuleReader::declare_function);
    for_each(first_function, instructions_.size(), &ModuleReader::read_in_function);
    require(!functions_.is_open(), "invalid SPIR-V: the last function has no end");
    for (const EntryPoint& entry : reader_.annotations.entry_points)
      at([&] { return "kernel '" + std::string(entry.name) + "'"; }, [&] { add_kernel(entry); });
    scratch->eraseFromParent();
    finish();
  }

 private:
  void for_each(size_t begin, size_t end, void (ModuleReader::*step)(size_t index)) {
    for (size_t index = begin; index < end; ++index) {
      const auto place = [&] {
        const Instruction& each = instructions_[index];
        return "instruction " + std::to_string(index + 1) + " (" +
               (each.result ? spelled(each.result) + " = " : "") + opcode_name(each.code) + ")";
      };
      at(place, [&] { (this->*step)(index); });
    }
  }

  void check_memory_model(const Instruction& model) {
    const uint32_t addressing = model.word(0);
    require(model.word(1) == spv::MemoryModelOpenCL && (addressing == spv::AddressingModelPhysical32 ||
                                                        addressing == spv::AddressingModelPhysical64),
            "the module is not for OpenCL");
    const uint32_t bits = addressing == spv::AddressingModelPhysical32 ? 32 : 64;
    if (bits != options_.address_bits) {
      refuse("the module has " + std::to_string(bits) + "-bit addresses, and the device " +
             std::to_string(options_.address_bits) + "-bit ones");
    }
    has_memory_model_ = true;
  }

  void read_global(size_t index) {
    const Instruction& instruction = instructions_[index];
    if (instruction.code == spv::OpMemoryModel) return check_memory_model(instruction);
    if (reader_.annotations.take(instruction) || lines_.take(instruction, index + 1) ||
        declare_type(reader_, instruction))
      return;
    reader_.define_global(instruction);
  }

  void declare_function(size_t index) {
    if (instructions_[index].code == spv::OpFunction) functions_.declare(instructions_.subspan(index));
  }

  void read_in_function(size_t index) {
    const Instruction& instruction = instructions_[index];
    const bool may_be_idle = instruction.code == spv::OpExtInst || instruction.code == spv::OpNop;
    if ((may_be_idle && reader_.annotations.take(instruction)) || lines_.take(instruction, index + 1)) return;
    if (instruction.code == spv::OpFunction) {
      function_ = instruction.result;
    } else {
      require(functions_.is_open(), "the instruction is not in a function");
    }
    if (llvm::Function* ir = functions_.find(function_).ir; instruction.code == spv::OpLabel && ir->empty())
      lines_.enter(*ir, reader_.annotations.about(function_).name);
    functions_.take(instruction);
  }

  void add_kernel(const EntryPoint& entry) {
    llvm::Function* kernel = make_kernel(reader_, lines_, entry, functions_.find(entry.function));
    kernel->addFnAttr("uniform-work-group-size", options_.needs_uniform_groups ? "true" : "false");
    const bool forbids = llvm::any_of(
        reader_.annotations.execution_modes(entry.function),
        [](const Instruction& mode) { return mode.word(1) == spv::ExecutionModeContractionOff; });
    (forbids ? forbidding_contraction_ : permitting_contraction_).push_back(kernel);
  }

  void place_function_addresses() {
    for (const auto [id, address] : reader_.function_addresses) {
      address->replaceAllUsesWith(functions_.find(id).ir);
      address->eraseFromParent();
    }
    const bool calls = std::ranges::count(instructions_, spv::OpFunctionPointerCallINTEL, &Instruction::code);
    if (calls || !reader_.function_addresses.empty())
      reader_.module.setModuleFlag(llvm::Module::Max, flag_function_pointers, 1);
  }

  void finish() {
    place_function_addresses();
    name_symbols(reader_);
    lines_.finish();
    std::string faults;
    llvm::raw_string_ostream stream(faults);
    if (llvm::verifyModule(reader_.module, &stream))
      refuse("invalid SPIR-V: " + faults.substr(0, faults.find('\n')));
    apply_loop_hints(functions_.loop_hints);
    contract(reader_.module, permitting_contraction_, forbidding_contraction_);
  }

  std::span<const Instruction> instructions_;
  const ReadOptions& options_;
  Reader reader_;
  Lines lines_;
  Functions functions_;
  Id function_ = 0;
  bool has_memory_model_ = false;
  std::vector<llvm::GlobalValue*> permitting_contraction_;
  std::vector<llvm::GlobalValue*> forbidding_contraction_;
};

}  // namespace

std::unique_ptr<llvm::Module> read_module(llvm::LLVMContext& context, const Stream& stream,
                                          const ReadOptions& options) {
  auto module = std::make_unique<llvm::Module>("program", context);
  const llvm::Triple triple(options.address_bits == 64 ? "spir64-unknown-unknown" : "spir-unknown-unknown");
  module->setTargetTriple(triple);
  // Clang's. The one that LLVM derives from the triple has 64-bit pointers for both.
  module->setDataLayout(
      std::string(options.address_bits == 64 ? "e" : "e-p:32:32") +
      "-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1");
  ModuleReader(*module, Joined(stream.instructions()).instructions, options).read();
  return module;
}

}  // namespace tandem::spirv
