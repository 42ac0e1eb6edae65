// A FIFO that shows its first word, with a valid/ready handshake.
`default_nettype none

module tandem_queue #(
    parameter WIDTH = 32,
    parameter ADDRESS_BITS = 9
) (
    input  wire             clk,
    input  wire             reset,
    input  wire             write,
    input  wire [WIDTH-1:0] write_data,
    output wire             full,
    output wire             room,
    output reg              valid,
    output wire [WIDTH-1:0] data,
    input  wire             ready
);
  wire empty;
  wire read = !empty && (!valid || ready);

  tandem_fifo #(.WIDTH(WIDTH), .ADDRESS_BITS(ADDRESS_BITS)) fifo (
      .clk(clk), .reset(reset),
      .write(write), .write_data(write_data), .full(full), .room(room),
      .read(read), .read_data(data), .empty(empty));

  always @(posedge clk) valid <= !reset && (read || (valid && !ready));
endmodule

`default_nettype wire
