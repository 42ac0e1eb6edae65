// The seam between tandem-sim and a Verilated design, which build_model.sh makes into a shared object.
#pragma once

#include <cstdint>
#include <vector>

namespace tandem::sim {

// The signals of one Xillybus stream, inside the model.
struct Port {
  const char* name;  // the device file is xillybus_<name>
  bool to_fpga;
  unsigned word_bytes;
  void* data;
  uint8_t* open;
  uint8_t* enable;         // wren or rden
  const uint8_t* blocked;  // full or empty
  const uint8_t* eof;      // null towards the FPGA
};

class Model {
 public:
  virtual ~Model() = default;
  virtual void clock() = 0;

  std::vector<Port> ports;
  const uint8_t* working = nullptr;  // null if the design has no such output
};

template <class Top, class Context>
class ModelOf : public Model {
 public:
  ModelOf() : top(&context) {
    if constexpr (requires { top.working; }) working = &top.working;
  }

  void clock() override {
    top.bus_clk = 0;
    top.eval();
    top.bus_clk = 1;
    top.eval();
  }

  Context context;
  Top top;
};

inline constexpr const char* model_symbol = "tandem_model";
using ModelEntry = Model*();

}  // namespace tandem::sim
