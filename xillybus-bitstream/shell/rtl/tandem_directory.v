// Finds the frame that holds a page. Comparing with every frame at once would take 20 LUTs for each, so two
// hashes of the page give a guess each. If both are wrong, the frames are searched, and a guess is put right.
`default_nettype none

module tandem_directory #(
    parameter PAGE_BITS = 22,
    parameter FRAME_BITS = 6
) (
    input  wire                  clk,
    input  wire                  changes,  // what a frame holds: a page, or nothing
    input  wire [FRAME_BITS-1:0] changed_frame,
    input  wire                  is_filled,
    input  wire [PAGE_BITS-1:0]  new_page,

    input  wire [PAGE_BITS-1:0]  sought,
    input  wire                  again,  // it was sought in vain a clock ago
    output wire                  found,
    output wire [FRAME_BITS-1:0] frame,
    output wire                  absent  // no frame has it, unless it has just come
);
  localparam BITS = FRAME_BITS < 5 ? 6 : FRAME_BITS + 1, LOW_BITS = PAGE_BITS < BITS ? PAGE_BITS : BITS;
  localparam [7:0] TAPS = BITS == 8 ? 8'h1D : 8'h03;

  // The remainder by a primitive polynomial, so rows that lie a power of two apart do not collide.
  function [BITS-1:0] scattered(input [PAGE_BITS-1:0] page);
    integer place;
    begin
      scattered = 0;
      for (place = PAGE_BITS - 1; place >= 0; place = place - 1)
        scattered = {scattered[BITS-2:0], page[place]} ^ (TAPS[BITS-1:0] & {BITS{scattered[BITS-1]}});
    end
  endfunction

  reg [PAGE_BITS:0] contents[0:(1<<FRAME_BITS)-1];
  reg [FRAME_BITS-1:0] by_low_bits[0:(1<<LOW_BITS)-1];

  wire arrives = changes && is_filled;
  wire [FRAME_BITS-1:0] first = by_low_bits[sought[LOW_BITS-1:0]];
  wire is_first = contents[first] == {1'b1, sought};

  always @(posedge clk) if (changes) contents[changed_frame] <= {is_filled, new_page};

  generate
    if (PAGE_BITS <= BITS) begin : exact
      assign {found, frame, absent} = {is_first, first, again};
      always @(posedge clk) if (arrives) by_low_bits[new_page] <= changed_frame;
    end else begin : guessed
      reg [FRAME_BITS-1:0] by_hash[0:(1<<BITS)-1];
      reg [FRAME_BITS-1:0] searched, repaired_frame;
      reg [PAGE_BITS-1:0] repaired_page;
      reg has_searched, repairs, side = 1'b0;

      wire [FRAME_BITS-1:0] second = again ? searched : by_hash[scattered(sought)];
      wire is_second = contents[second] == {1'b1, sought};
      wire [PAGE_BITS-1:0] written_page = arrives ? new_page : repaired_page;
      wire [FRAME_BITS-1:0] written_frame = arrives ? changed_frame : repaired_frame;

      assign {found, frame, absent} = {is_first || is_second, is_first ? first : second, again && has_searched};

      always @(posedge clk) begin
        searched <= again ? searched + 1'b1 : {FRAME_BITS{1'b0}};
        has_searched <= again && (has_searched || &searched);
        {repairs, repaired_page, repaired_frame} <= {again && is_second, sought, second};
        if (repairs) side <= !side;
        if (arrives || (repairs && !side)) by_low_bits[written_page[BITS-1:0]] <= written_frame;
        if (arrives || (repairs && side)) by_hash[scattered(written_page)] <= written_frame;
      end
    end
  endgenerate
endmodule

`default_nettype wire
