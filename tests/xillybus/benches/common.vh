`define BENCH(name) module name``_bench (input wire clk, input wire reset, output int checks); \
  bit [31:0] dice; \
  always @(posedge clk) dice <= $urandom;
`define CHECK(condition) begin if (!(condition)) $fatal(1, "%m: a check has failed"); checks <= checks + 1; end
