// The device's memory. Each clock it reads four bytes and writes up to four, at any byte addresses:
// consecutive bytes lie in different banks, and each bank has an address of its own.
`default_nettype none

module tandem_memory #(
    parameter BYTES = 262144,
    parameter ADDRESS_BITS = $clog2(BYTES)
) (
    input  wire                    clk,
    input  wire [ADDRESS_BITS-1:0] write_address,
    input  wire [31:0]             write_data,
    input  wire [3:0]              write_enable,  // per byte; takes effect one clock later
    input  wire [ADDRESS_BITS-1:0] read_address,
    output wire [31:0]             read_data      // one clock later
);
  reg [1:0] first_bank;
  wire [31:0] banks;

  always @(posedge clk) first_bank <= read_address[1:0];

  genvar b;
  generate
    for (b = 0; b < 4; b = b + 1) begin : bank
      localparam [1:0] NUMBER = b;

      // The banks before the one that holds the first byte are a row further on.
      localparam [3:0] WRAPS = 4'b1110 << b;
      wire [ADDRESS_BITS-3:0] read_row =
          read_address[ADDRESS_BITS-1:2] + {{ADDRESS_BITS - 3{1'b0}}, WRAPS[read_address[1:0]]};
      wire [1:0] written_byte = NUMBER - write_address[1:0];
      wire [1:0] source_bank = NUMBER + first_bank;

      reg [7:0] bytes[0:BYTES/4-1];
      reg [7:0] fetched, stored;
      reg [ADDRESS_BITS-3:0] write_row;
      reg storing;

      always @(posedge clk) begin
        storing <= write_enable[written_byte];
        stored <= write_data[8*written_byte+:8];
        write_row <= write_address[ADDRESS_BITS-1:2] + {{ADDRESS_BITS - 3{1'b0}}, WRAPS[write_address[1:0]]};
        if (storing) bytes[write_row] <= stored;
        fetched <= bytes[read_row];
      end

      assign banks[8*b+:8] = fetched;
      assign read_data[8*b+:8] = banks[8*source_bank+:8];
    end
  endgenerate
endmodule

`default_nettype wire
