// The shell with its kernels.
`default_nettype none

module tandem_top #(
    parameter MEMORY_BYTES = 262144
) (
    input  wire        bus_clk,
    input  wire [31:0] user_w_write_32_data,
    input  wire        user_w_write_32_wren,
    input  wire        user_w_write_32_open,
    output wire        user_w_write_32_full,
    output wire [31:0] user_r_read_32_data,
    input  wire        user_r_read_32_rden,
    input  wire        user_r_read_32_open,
    output wire        user_r_read_32_empty,
    output wire        user_r_read_32_eof,
    output wire        working
);
  localparam KERNELS = 1, INPUTS = 1, OUTPUTS = 1, SCALAR_WORDS = 1, RESULT_WORDS = 1;
  localparam FEED_BITS = 32 + 33 * INPUTS + OUTPUTS, YIELD_BITS = 1 + INPUTS + 37 * OUTPUTS;

  wire [KERNELS-1:0] run;
  wire [FEED_BITS-1:0] feed;
  wire [KERNELS*YIELD_BITS-1:0] yields;
  wire [32*SCALAR_WORDS-1:0] scalars;
  wire [KERNELS*32*RESULT_WORDS-1:0] results;
  wire [15:0] manifest_address;
  wire [31:0] manifest_word;

  tandem_manifest manifest (.clk(bus_clk), .address(manifest_address), .word(manifest_word));

  tandem_shell #(
      .MEMORY_BYTES(MEMORY_BYTES), .MANIFEST_BYTES(402), .KERNELS(KERNELS), .INPUTS(INPUTS), .OUTPUTS(OUTPUTS),
      .SCALAR_WORDS(SCALAR_WORDS), .RESULT_WORDS(RESULT_WORDS)
  ) shell (
      .bus_clk(bus_clk),
      .user_w_write_32_data(user_w_write_32_data), .user_w_write_32_wren(user_w_write_32_wren),
      .user_w_write_32_open(user_w_write_32_open), .user_w_write_32_full(user_w_write_32_full),
      .user_r_read_32_data(user_r_read_32_data), .user_r_read_32_rden(user_r_read_32_rden),
      .user_r_read_32_open(user_r_read_32_open), .user_r_read_32_empty(user_r_read_32_empty),
      .user_r_read_32_eof(user_r_read_32_eof), .working(working),
      .run(run), .feed(feed), .yields(yields), .scalars(scalars), .results(results),
      .manifest_address(manifest_address), .manifest_word(manifest_word));

  wire [0:0] valid_0;
  wire [31:0] index_0, in_data_0, out_data_0;
  wire [3:0] out_enable_0;

  tandem_adapter #(
      .SHELL_INPUTS(INPUTS), .SHELL_OUTPUTS(OUTPUTS), .LANES(1), .LATENCY(1),
      .INPUTS(1), .IN_STRIDES({16'd4}), .IN_SPANS({16'd4}), .IN_BYTES(4),
      .OUTPUTS(1), .OUT_STRIDES({16'd4}), .OUT_BYTES(4)
  ) adapter_0 (
      .clk(bus_clk), .run(run[0]), .feed(feed), .yields(yields[0*YIELD_BITS+:YIELD_BITS]),
      .in_valid(valid_0), .in_index(index_0), .in_data(in_data_0), .out_data(out_data_0), .out_enable(out_enable_0));

  kernel_double_u32 lanes_0[0:0] (
      .clk(bus_clk), .clear(!run[0]), .scalars(scalars[31:0]),
      .in_valid(valid_0), .in_index(index_0), .in_data(in_data_0), .out_data(out_data_0), .out_enable(out_enable_0),
      .results(results[0+:32]));
endmodule

`default_nettype wire
