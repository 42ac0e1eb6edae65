// An engine's end of the link during a launch: takes pages in, and sends its messages out (docs/fpga.md).
`default_nettype none

module tandem_pager #(
    parameter BEAT_BITS = 14  // of the clocks between heartbeats
) (
    input  wire        clk,
    input  wire        run,
    output reg         finished,

    input  wire        request_valid,
    input  wire [31:0] request_word,
    output wire        request_ready,
    input  wire        reply_room,
    output wire        reply_write,
    output wire [31:0] reply_word,

    // From the top: the word is a page's number; it is one of the page's; argument, frame, position, word.
    output wire [60:0] supply,
    input  wire [33:0] message,
    output wire        message_ready,
    input  wire        retires,  // a tile has ended
    input  wire        done
);
  localparam [3:0] PAGE = 1, ANSWERED = 2, END = 3;
  localparam [3:0] MISS = 1, USED = 2, HEARTBEAT = 4, DONE = 5;
  localparam [1:0] HEAD = 0, NUMBER = 1, WORDS = 2;

  reg [1:0] part;
  reg announces, fills, in_message, has_progress, said_done;
  reg [11:0] argument;
  reg [6:0] frame;
  reg [7:0] position;
  reg [31:0] word;
  reg [15:0] unanswered;
  reg [BEAT_BITS:0] clocks;

  wire taken = request_valid && request_ready;
  wire [3:0] kind = request_word[31:28];
  wire may_speak = run && reply_room && !said_done;
  wire interrupts = !in_message && (done || clocks[BEAT_BITS]);
  wire passes = message[33] && message_ready;
  wire asks = passes && !in_message && (message[31:28] == MISS || message[31:28] == USED);

  // Being ready with nothing to take is how the shell knows that it waits for the host.
  assign request_ready = run && !finished && (request_valid || part != HEAD || unanswered != 0 || said_done);
  assign supply = {announces, fills, argument, frame, position, word};
  assign message_ready = may_speak && !interrupts;
  assign reply_write = may_speak && (interrupts || message[33]);
  assign reply_word = interrupts ? {done ? DONE : HEARTBEAT, 27'd0, has_progress} : message[31:0];

  always @(posedge clk) begin
    {announces, fills, word} <= {taken && part == NUMBER, taken && part == WORDS, request_word};
    if (taken)
      case (part)
        HEAD: begin
          {argument, frame} <= {request_word[27:16], request_word[6:0]};
          if (kind == PAGE) part <= NUMBER;
          finished <= kind == END;
        end
        NUMBER: {part, position} <= {WORDS, 8'hFF};
        default: {part, position} <= {position == 8'hFE ? HEAD : WORDS, position + 1'b1};
      endcase
    unanswered <= unanswered + {15'd0, asks} - (taken && part == HEAD && kind == ANSWERED ? request_word[15:0] : 0);

    if (passes) in_message <= !message[32];
    if (!clocks[BEAT_BITS]) clocks <= clocks + 1'b1;
    if (may_speak && interrupts) {clocks, has_progress, said_done} <= {{BEAT_BITS + 2{1'b0}}, done};
    if (retires) has_progress <= 1'b1;
    if (!run) {part, finished, in_message, has_progress, said_done, unanswered, clocks} <= 0;
  end
endmodule

`default_nettype wire
