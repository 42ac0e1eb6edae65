// Gives streams their turns in rising order, round after round. The host interleaves by the same rule.
`default_nettype none

module tandem_turns #(
    parameter STREAMS = 1
) (
    input  wire               clk,
    input  wire               run,
    input  wire [STREAMS-1:0] pending,  // the streams that have words left
    input  wire [STREAMS-1:0] last,     // the streams whose next word ends their turn
    output wire [STREAMS-1:0] turn,     // one-hot, or zero
    input  wire               step      // a word of that stream moves
);
  reg [STREAMS-1:0] current;

  wire [STREAMS-1:0] later = pending & ~(current | (current - 1'b1));
  wire [STREAMS-1:0] candidates = |later ? later : pending;

  assign turn = current & pending;

  always @(posedge clk) begin
    if (!run) current <= 0;
    else if (turn == 0 || (step && |(turn & last))) current <= candidates & -candidates;
  end
endmodule

`default_nettype wire
