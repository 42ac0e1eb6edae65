// out[i] = in[i] + in[i]
`default_nettype none

module kernel_double_u32 (
    input  wire        clk,
    input  wire        clear,
    input  wire [31:0] scalars,
    input  wire        in_valid,
    input  wire [31:0] in_index,
    input  wire [31:0] in_data,
    output reg  [31:0] out_data,
    output wire [3:0]  out_enable,
    output wire [31:0] results
);
  wire unused = &{clear, scalars, in_valid, in_index};

  always @(posedge clk) out_data <= in_data + in_data;

  assign out_enable = 4'hF;
  assign results = 0;
endmodule

`default_nettype wire
