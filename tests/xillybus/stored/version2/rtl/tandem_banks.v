// Memory that reads or writes a window of bytes a clock, at any address. Consecutive words lie in different
// banks, and a window may wrap from the last bank into the first banks' next row.
`default_nettype none

module tandem_banks #(
    parameter ADDRESS_BITS = 12,
    parameter BANKS = 2,   // a power of two; enough words for any window
    parameter WINDOW = 4,  // bytes
    parameter ALIGN = 1    // divides every address of a window
) (
    input  wire                    clk,
    input  wire                    fill,  // writes a whole word, in the place of any other write
    input  wire [ADDRESS_BITS-1:0] fill_address,
    input  wire [31:0]             fill_word,
    input  wire [1:0]              write,  // the window's part before the wrap, and that after it
    input  wire [ADDRESS_BITS-1:0] write_address,
    input  wire [8*WINDOW-1:0]     write_data,
    input  wire [WINDOW-1:0]       write_enable,
    input  wire [1:0]              read,   // likewise; a part that is not read keeps its bytes
    input  wire [ADDRESS_BITS-1:0] read_address,
    output wire [8*WINDOW-1:0]     read_data  // one clock later
);
  localparam ROW_BYTES = 4 * BANKS, TURN_BITS = $clog2(ROW_BYTES), ROW_BITS = ADDRESS_BITS - TURN_BITS;
  localparam LOWEST = $clog2(ALIGN);

  // Moves byte `turn` of a row to its start, by the largest steps first, which leaves least to choose from.
  function [8*ROW_BYTES-1:0] turned(input [8*ROW_BYTES-1:0] row, input [TURN_BITS-1:0] turn);
    integer level;
    begin
      turned = row;
      for (level = TURN_BITS - 1; level >= LOWEST; level = level - 1)
        if (turn[level]) turned = (turned >> (8 << level)) | (turned << (8 * ROW_BYTES - (8 << level)));
    end
  endfunction

  reg [8*ROW_BYTES-1:0] placed_data;
  reg [ROW_BYTES-1:0] placed_enable;
  integer step;
  always @* begin
    placed_data = 0;
    placed_enable = 0;
    placed_data[8*WINDOW-1:0] = write_data;
    placed_enable[WINDOW-1:0] = write_enable;
    for (step = LOWEST; step < TURN_BITS; step = step + 1)
      if (write_address[step]) begin
        placed_data = (placed_data << (8 << step)) | (placed_data >> (8 * ROW_BYTES - (8 << step)));
        placed_enable = (placed_enable << (1 << step)) | (placed_enable >> (ROW_BYTES - (1 << step)));
      end
  end

  reg [TURN_BITS-1:0] read_turn;
  wire [8*ROW_BYTES-1:0] fetched;
  wire [8*ROW_BYTES-1:0] window = turned(fetched, read_turn);
  wire [ROW_BITS-1:0] read_row = read_address[ADDRESS_BITS-1:TURN_BITS], next_read_row = read_row + 1'b1;
  wire [ROW_BITS-1:0] write_row = write_address[ADDRESS_BITS-1:TURN_BITS], next_write_row = write_row + 1'b1;
  wire unused = &window;

  assign read_data = window[8*WINDOW-1:0];

  always @(posedge clk) read_turn <= read_address[TURN_BITS-1:0];

  genvar b;
  generate
    for (b = 0; b < BANKS; b = b + 1) begin : bank
      localparam [31:0] LAST_BYTE = 4 * b + 3;
      localparam [TURN_BITS-1:0] END = LAST_BYTE[TURN_BITS-1:0];
      localparam MAY_WRAP = 4 * b + ALIGN < WINDOW;

      /* verilator lint_off CMPCONST */
      wire read_wraps = MAY_WRAP && read_address[TURN_BITS-1:0] > END;
      wire write_wraps = MAY_WRAP && write_address[TURN_BITS-1:0] > END;
      /* verilator lint_on CMPCONST */
      wire [3:0] enable = fill ? {4{(fill_address[TURN_BITS-1:0] | 3) == END}}
                               : placed_enable[4*b+:4] & {4{write[write_wraps]}};
      wire [ROW_BITS-1:0] row =
          fill ? fill_address[ADDRESS_BITS-1:TURN_BITS] : write_wraps ? next_write_row : write_row;
      wire [31:0] word = fill || write == 0 ? fill_word : placed_data[32*b+:32];

      reg [31:0] words[0:(1<<ROW_BITS)-1];
      reg [31:0] out;

      always @(posedge clk) begin
        if (enable[0]) words[row][7:0] <= word[7:0];
        if (enable[1]) words[row][15:8] <= word[15:8];
        if (enable[2]) words[row][23:16] <= word[23:16];
        if (enable[3]) words[row][31:24] <= word[31:24];
        if (read[read_wraps]) out <= words[read_wraps ? next_read_row : read_row];
      end

      assign fetched[32*b+:32] = out;
    end
  endgenerate
endmodule

`default_nettype wire
