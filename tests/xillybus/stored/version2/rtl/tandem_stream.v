// One stream's progress through a launch, from the first three words of its descriptor.
`default_nettype none

module tandem_stream #(
    parameter ADDRESS_BITS = 18
) (
    input  wire                    clk,
    input  wire                    forget,   // between launches
    input  wire [2:0]              setup,    // one-hot: the descriptor's word that is on setup_word
    input  wire [31:0]             setup_word,
    input  wire                    step,     // a word moves
    output reg                     pending,
    output reg                     on_chip,
    output wire                    last,     // of its turn
    output reg  [ADDRESS_BITS-1:0] address
);
  localparam [ADDRESS_BITS-1:0] WORD_BYTES = 4;

  reg [31:0] words_left;
  reg [14:0] turn_left;
  reg [14:0] turn_words;

  assign last = turn_left == 1 || words_left == 1;

  always @(posedge clk) begin
    if (setup[0]) begin
      words_left <= setup_word;
      pending <= setup_word != 0;
    end
    if (setup[1]) begin
      turn_words <= setup_word[14:0];
      turn_left <= setup_word[30:16];
      on_chip <= setup_word[31];
    end
    if (setup[2]) address <= setup_word[ADDRESS_BITS-1:0];
    if (step) begin
      words_left <= words_left - 1'b1;
      pending <= words_left != 1;
      turn_left <= last ? turn_words : turn_left - 1'b1;
      address <= address + WORD_BYTES;
    end
    if (forget) pending <= 1'b0;
  end
endmodule

`default_nettype wire
