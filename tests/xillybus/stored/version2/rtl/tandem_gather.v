// A barrier. The tiles of a work-group have the seats from its slot << shift on, and leave when all have come.
`default_nettype none

module tandem_gather #(
    parameter SEAT_BITS = 5,
    parameter SLOT_BITS = 2,
    parameter ONCE = 0  // only the group's first seat leaves
) (
    input  wire                 clk,
    input  wire                 reset,
    input  wire                 clear,  // the count of clear_slot
    input  wire [SLOT_BITS-1:0] clear_slot,
    input  wire [3:0]           shift,
    input  wire [SEAT_BITS-1:0] last_tile,
    input  wire                 arrives,
    input  wire [SEAT_BITS-1:0] seat,
    input  wire                 vote,
    output wire                 leaves,
    output wire [SEAT_BITS-1:0] leaving_seat,
    output wire                 any_vote  // of the group's tiles
);
  reg [SEAT_BITS:0] counts[0:(1<<SLOT_BITS)-1];  // each below whether any has voted
  reg arrived, voted;
  reg [SEAT_BITS-1:0] its_slot, tile;

  wire [SLOT_BITS-1:0] slot = clear ? clear_slot : its_slot[SLOT_BITS-1:0];
  wire [SEAT_BITS:0] count = counts[slot];
  wire completes = count[SEAT_BITS-1:0] == last_tile;
  wire votes = voted || count[SEAT_BITS];
  wire is_last = ONCE || tile == last_tile;
  wire [SEAT_BITS-1:0] leaving_slot;
  wire unused_full, unused_room;

  always @(posedge clk) begin
    {arrived, voted, its_slot} <= {arrives && !reset, vote, seat >> shift};
    if (arrived || clear) counts[slot] <= clear || completes ? 0 : {votes, count[SEAT_BITS-1:0] + 1'b1};
    if (reset || leaves) tile <= reset || is_last ? 0 : tile + 1'b1;
  end

  tandem_queue #(.WIDTH(SEAT_BITS + 1), .ADDRESS_BITS(SLOT_BITS < 3 ? 3 : SLOT_BITS)) complete (
      .clk(clk), .reset(reset), .write(arrived && completes), .write_data({votes, its_slot}),
      .full(unused_full), .room(unused_room), .valid(leaves), .data({any_vote, leaving_slot}), .ready(is_last));

  assign leaving_seat = leaving_slot << shift | tile;
endmodule

`default_nettype wire
