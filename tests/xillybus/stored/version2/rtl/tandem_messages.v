// Joins streams of messages, a whole message at a time. A stream does not pause within one.
`default_nettype none

module tandem_messages #(
    parameter STREAMS = 2
) (
    input  wire                  clk,
    input  wire                  reset,
    input  wire [34*STREAMS-1:0] messages,  // each: valid, last and word
    output wire [STREAMS-1:0]    messages_ready,
    output reg  [33:0]           message,
    input  wire                  message_ready
);
  reg [STREAMS-1:0] valid, last;
  wire [STREAMS-1:0] turn;

  integer s, t;
  always @* for (s = 0; s < STREAMS; s = s + 1) {valid[s], last[s]} = messages[34*s+32+:2];

  always @* begin
    message = 0;
    for (t = 0; t < STREAMS; t = t + 1) if (turn[t]) message = message | messages[34*t+:34];
  end

  assign messages_ready = message_ready ? turn : {STREAMS{1'b0}};

  tandem_turns #(.STREAMS(STREAMS)) turns (
      .clk(clk), .run(!reset), .pending(valid), .last(last), .turn(turn), .step(message_ready));
endmodule

`default_nettype wire
