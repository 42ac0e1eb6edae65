// Sends turns of output down the link. After a turn's words comes 0 if the kernel stored every byte,
// or else 1 and a bitmap of the bytes that it stored.
`default_nettype none

module tandem_sender (
    input  wire        clk,
    input  wire        run,
    output wire        idle,

    input  wire        valid,
    input  wire [31:0] word,
    input  wire [3:0]  enables,
    input  wire        last,  // of its turn, which has at most 256 words
    output wire        ready,

    input  wire        reply_room,
    output wire        reply_write,
    output wire [31:0] reply_word
);
  localparam [1:0] WORDS = 0, FLAG = 1, BITMAP = 2;

  reg [1:0] state;
  reg [7:0] position;
  reg has_gaps;
  reg [31:0] bitmap[0:31];
  reg [31:0] gathered;
  reg [4:0] row;

  wire [31:0] extended = (position[2:0] == 0 ? 32'd0 : gathered) | ({28'd0, enables} << 4 * position[2:0]);
  wire turn_ends = state == FLAG ? !has_gaps : row == position[7:3];

  assign idle = state == WORDS;
  assign ready = idle && reply_room;
  assign reply_write = reply_room && (valid || !idle);
  assign reply_word = idle ? word : state == FLAG ? {31'd0, has_gaps} : bitmap[row];

  always @(posedge clk) if (valid && ready) bitmap[position[7:3]] <= extended;

  always @(posedge clk) begin
    if (!run || (!idle && reply_room && turn_ends)) begin
      state <= WORDS;
      position <= 0;
      has_gaps <= 1'b0;
      row <= 0;
    end else if (reply_write) begin
      case (state)
        WORDS: begin
          gathered <= extended;
          if (enables != 4'hF) has_gaps <= 1'b1;
          if (last) state <= FLAG;
          else position <= position + 1'b1;
        end
        FLAG: state <= BITMAP;
        default: row <= row + 1'b1;
      endcase
    end
  end
endmodule

`default_nettype wire
