// The modules that frame a launch.
`include "common.vh"

// Two by three groups of 5 by 2 work-items, from the id (7, 1), in tiles of two. Each group has a slot.
`BENCH(dispatch)
  int count;
  bit [1:0] is_full;
  bit restarts = 1;
  wire starts, is_tail, done;
  wire [3:0] seat, freed_seat = {dice[1], 3'd0};
  wire [92:0] first_id, group_id;
  wire [38:0] local_id;
  wire frees = dice[0] && is_full[dice[1]];
  wire [32*13-1:0] launch = {32'd2, 32'd5, 32'd3, 32'd1, 32'd1, 32'd2, 32'd5, 32'd0, 32'd5, 32'd12, 32'd0, 32'd1, 32'd7};
  tandem_dispatch #(.LANES(2), .SEAT_BITS(4), .WARM_BITS(2)) dut (.*, .reset(restarts), .share(17'd0), .warming(), .tick());
  always @(posedge clk) begin
    restarts <= reset || (done && !restarts);
    if (frees) is_full[dice[1]] <= 0;
    if (starts) begin
      `CHECK(!is_full[seat[3]] && seat[2:0] == count % 6 && is_tail == (count % 3 == 2)
             && local_id[12:0] == count % 3 * 2 && local_id[25:13] == count / 3 % 2
             && first_id[30:0] == 7 + count / 6 % 2 * 5 && first_id[61:31] == 1 + count / 12 * 2
             && group_id[30:0] == count / 6 % 2 && group_id[61:31] == count / 12)
      if (count % 6 == 5) is_full[seat[3]] <= 1;
      count <= count + 1;
    end
    if (done && !restarts) begin `CHECK(count == 36 && is_full == 0) count <= 0; end
  end
endmodule

// Four rows of five tiles, from the id (7, 1), in strips of two tiles. Those of a strip end before the next starts.
`BENCH(strips)
  int count;
  bit [15:0] is_full;
  bit restarts = 1;
  wire starts, is_tail, done;
  wire [3:0] seat, freed_seat = dice[7:4];
  wire [92:0] first_id;
  wire frees = is_full[freed_seat];
  wire [32*13-1:0] launch = {32'd16, 32'd0, 32'd0, 32'd1, 32'd1, 32'd1, 32'd3, 32'd0, 32'd4, 32'd19, 32'd0, 32'd1, 32'd7};
  wire [31:0] x = count < 16 ? count / 8 * 2 + count % 2 : 4, y = count < 16 ? count / 2 % 4 : count - 16;
  tandem_dispatch #(.LANES(3), .GROUPED(0), .SEAT_BITS(4), .WARM_BITS(2), .ROOM(100)) dut (
      .*, .reset(restarts), .share(17'd60), .warming(), .tick(), .group_id(), .local_id());
  always @(posedge clk) begin
    restarts <= reset || (done && !restarts);
    if (frees) is_full[freed_seat] <= 0;
    if (starts) begin
      `CHECK(!is_full[seat] && seat < 8 && (count % 8 != 0 || is_full == 0) && is_tail == (x == 4)
             && first_id[30:0] == 7 + 3 * x && first_id[61:31] == 1 + y)
      is_full[seat] <= 1;
      count <= count + 1;
    end
    if (done && !restarts) begin `CHECK(count == 20 && is_full == 0) count <= 0; end
  end
endmodule

// Pages come in while messages of two words go out, between heartbeats.
`BENCH(pager)
  int step, filled, said, heard;
  wire request_valid = dice[0], reply_room = dice[1], request_ready, reply_write, message_ready;
  wire [31:0] request_word = step == 0 ? 32'h1003_0005 : step, reply_word;
  wire [60:0] supply;
  wire [33:0] message = {1'b1, said[0], 4'd3, said[27:0]};
  tandem_pager #(.BEAT_BITS(5)) dut (.*, .run(!reset), .finished(), .retires(1'b1), .done(1'b0));
  always @(posedge clk)
    if (!reset) begin
      if (request_valid && request_ready) step <= (step + 1) % 258;
      if (supply[60] && supply[31:0] != 1) $fatal(1, "%m: the wrong page");
      if (supply[59]) begin
        `CHECK(supply[58:0] == {12'd3, 7'd5, 8'(filled), 32'(filled % 256 + 2)}) filled <= filled + 1;
      end
      if (message_ready) said <= said + 1;
      if (reply_write && reply_word[31:28] == 4) `CHECK(!heard[0] && reply_word[0])
      else if (reply_write) begin `CHECK(reply_word[27:0] == heard[27:0]) heard <= heard + 1; end
    end
endmodule

// Turns of three words. The second lacks a byte in every other turn.
`BENCH(sender)
  int sent, turn, position;
  wire valid = !reset && dice[0], reply_room = dice[1], last = sent % 3 == 2, ready, reply_write;
  wire [31:0] reply_word;
  tandem_sender dut (.*, .run(!reset), .idle(), .word(sent), .enables(sent % 6 == 4 ? 4'hB : 4'hF));
  always @(posedge clk) begin
    if (valid && ready) sent <= sent + 1;
    if (!reset && reply_write) begin
      `CHECK(reply_word == (position < 3 ? 3 * turn + position : position == 3 ? turn % 2 : 32'hFBF))
      position <= position == 3 + turn % 2 ? 0 : position + 1;
      if (position == 3 + turn % 2) turn <= turn + 1;
    end
  end
endmodule

// Against zlib's value for "12345678".
`BENCH(crc)
  bit [1:0] words;
  wire restart = reset || words == 2, add = dice[0];
  wire [31:0] crc;
  tandem_crc dut (.*, .word(words == 0 ? "4321" : "8765"));
  always @(posedge clk) begin
    words <= restart ? 0 : words + add;
    if (words == 2) `CHECK(crc == 32'h9AE0DAAF)
  end
endmodule
