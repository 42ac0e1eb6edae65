// The tiles that wait for a block: those that come from the block before it, and those that go round its loop
// again. Those go first, so that tiles leave as evenly as they came. There is room for every seat.
`default_nettype none

module tandem_entry #(
    parameter SEAT_BITS = 5,
    parameter LOOPS = 1,
    parameter FAIR = 0  // the two take turns, since a tile in the loop may wait for one outside
) (
    input  wire                 clk,
    input  wire                 reset,
    input  wire                 enters,
    input  wire [SEAT_BITS-1:0] entering_seat,
    input  wire                 returns,
    input  wire [SEAT_BITS-1:0] returning_seat,
    output wire                 valid,
    output wire [SEAT_BITS-1:0] seat,
    output wire                 first,  // pass of the loop
    input  wire                 advance
);
  localparam QUEUE_BITS = SEAT_BITS < 3 ? 3 : SEAT_BITS;

  wire has_new, has_old, unused_full, unused_room;
  wire [SEAT_BITS-1:0] new_seat, old_seat;
  reg was_first;

  assign first = !has_old || (FAIR && has_new && !was_first);
  assign valid = has_new || has_old;
  assign seat = first ? new_seat : old_seat;

  always @(posedge clk) if (advance) was_first <= first && !reset;

  tandem_queue #(.WIDTH(SEAT_BITS), .ADDRESS_BITS(QUEUE_BITS)) entering (
      .clk(clk), .reset(reset), .write(enters), .write_data(entering_seat), .full(unused_full),
      .room(unused_room), .valid(has_new), .data(new_seat), .ready(advance && first));

  generate
    if (LOOPS) begin : loop
      wire unused_loop_full, unused_loop_room;
      tandem_queue #(.WIDTH(SEAT_BITS), .ADDRESS_BITS(QUEUE_BITS)) returning (
          .clk(clk), .reset(reset), .write(returns), .write_data(returning_seat), .full(unused_loop_full),
          .room(unused_loop_room), .valid(has_old), .data(old_seat), .ready(advance && !first));
    end else begin : straight
      wire unused = &{returns, returning_seat};
      assign {has_old, old_seat} = 0;
    end
  endgenerate
endmodule

`default_nettype wire
