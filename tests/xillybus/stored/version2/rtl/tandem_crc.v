// The CRC-32 (as in Ethernet and zlib) of the little-endian words added since the last restart.
`default_nettype none

module tandem_crc (
    input  wire        clk,
    input  wire        restart,
    input  wire        add,
    input  wire [31:0] word,
    output wire [31:0] crc
);
  localparam [31:0] POLYNOMIAL = 32'hEDB88320;

  // The bits of (remainder ^ word) whose parity is one bit of the next remainder.
  function [31:0] taps(input [4:0] position);
    integer source, step;
    reg [31:0] value;
    begin
      for (source = 0; source < 32; source = source + 1) begin
        value = 32'd1 << source;
        for (step = 0; step < 32; step = step + 1) value = (value >> 1) ^ (value[0] ? POLYNOMIAL : 32'd0);
        taps[source] = value[position];
      end
    end
  endfunction

  reg [31:0] remainder;
  wire [31:0] mixed = remainder ^ word;
  wire [31:0] next;

  genvar i;
  generate
    for (i = 0; i < 32; i = i + 1) begin : parity
      localparam [31:0] TAPS = taps(i);
      assign next[i] = ^(mixed & TAPS);
    end
  endgenerate

  assign crc = ~remainder;

  always @(posedge clk) begin
    if (restart) remainder <= 32'hFFFFFFFF;
    else if (add) remainder <= next;
  end
endmodule

`default_nettype wire
