// A standard FIFO, as the Xillybus core expects: a word appears one clock after it is read.
`default_nettype none

module tandem_fifo #(
    parameter WIDTH = 32,
    parameter ADDRESS_BITS = 9
) (
    input  wire             clk,
    input  wire             reset,
    input  wire             write,       // never while full
    input  wire [WIDTH-1:0] write_data,
    output wire             full,
    output reg              room,        // a writer that sees it may have three more words under way
    input  wire             read,        // never while empty
    output reg  [WIDTH-1:0] read_data,
    output reg              empty
);
  localparam DEPTH = 1 << ADDRESS_BITS;

  reg [WIDTH-1:0] words[0:DEPTH-1];
  reg [ADDRESS_BITS-1:0] head;
  reg [ADDRESS_BITS-1:0] tail;
  reg [ADDRESS_BITS:0] level;

  assign full = level[ADDRESS_BITS];

  always @(posedge clk) begin
    if (write) words[tail] <= write_data;
    if (read) read_data <= words[head];
  end

  always @(posedge clk) begin
    if (reset) begin
      head <= 0;
      tail <= 0;
      level <= 0;
      empty <= 1'b1;
      room <= 1'b1;
    end else begin
      if (write) tail <= tail + 1'b1;
      if (read) head <= head + 1'b1;
      if (write != read) begin
        level <= write ? level + 1'b1 : level - 1'b1;
        empty <= read && level == 1;
      end
      room <= level <= DEPTH - 5;
    end
  end
endmodule

`default_nettype wire
