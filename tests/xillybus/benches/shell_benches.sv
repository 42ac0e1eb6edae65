// The modules that speak the wire protocol, and those that move a pipeline's streams.
`include "common.vh"

function automatic bit [31:0] crc_after(bit [31:0] crc, bit [31:0] word);
  bit [31:0] state = ~crc ^ word;
  for (int b = 0; b < 32; ++b) state = state >> 1 ^ (state[0] ? 32'hEDB88320 : 0);
  return ~state;
endfunction

// Every fifth word is a check, each way. Every third of the host's is damaged.
`BENCH(link)
  int written, taken, replied, heard;
  bit [31:0] request_crc, reply_crc;
  bit arrives;
  wire user_w_write_32_full, user_r_read_32_empty, request_valid, request_intact, reply_room;
  wire [31:0] user_r_read_32_data, request_word, reply_word = 7 * replied;
  wire [31:0] user_w_write_32_data = written % 5 == 4 ? request_crc ^ (written % 3 == 0) : written;
  // Each side is the slower for long enough to fill a FIFO.
  wire user_w_write_32_wren = !reset && !user_w_write_32_full && dice[0];
  wire request_ready = !reset && dice[1] && (dice[2] || !written[11]), request_is_check = taken % 5 == 4;
  wire reply_write = !reset && reply_room && dice[3], reply_is_check = replied % 5 == 4;
  wire user_r_read_32_rden = !reset && !user_r_read_32_empty && dice[4] && (dice[5] || !replied[11]);
  tandem_link dut (.*, .reset(), .user_w_write_32_open(!reset), .user_r_read_32_open(!reset));
  always @(posedge clk) begin
    if (user_w_write_32_wren) begin
      request_crc <= written % 5 == 4 ? 0 : crc_after(request_crc, written);
      written <= written + 1;
    end
    if (request_valid && request_ready) begin
      `CHECK(request_is_check ? request_intact == (taken % 3 != 0) : request_word == taken) taken <= taken + 1;
    end
    if (reply_write) replied <= replied + 1;
    arrives <= user_r_read_32_rden;
    if (arrives) begin
      `CHECK(user_r_read_32_data == (heard % 5 == 4 ? reply_crc : 7 * heard))
      reply_crc <= heard % 5 == 4 ? 0 : crc_after(reply_crc, 7 * heard);
      heard <= heard + 1;
    end
  end
endmodule

// Requests and their replies: identify, a write of six bytes, their read, a launch with a scalar and a result, and
// a read past the memory's end, after which the logic needs a reset. A check is a place for one.
package script;
  localparam bit [32:0] CHECK = 33'h1_0000_0000, ANY = 33'h1_0000_0001;
  localparam REQUESTS = 45, REPLIES = 42;
  localparam bit [32:0] REQUEST[REQUESTS] = '{
      'h7A4D0100, 11, 5, 77, 0, 0, 0, CHECK,
      'h7A4D0101, 12, 77, 9, 6, 0, 0, CHECK, 'h44332211, 'hEEEE6655, CHECK,
      'h7A4D0102, 13, 77, 9, 8, 0, 0, CHECK,
      'h7A4D0103, 14, 77, 0, 0, 0, 'h10001, 41, CHECK, CHECK,
      'h7A4D0102, 15, 77, 60, 5, 0, 0, CHECK};
  localparam bit [32:0] REPLY[REPLIES] = '{
      'hA7D40100, 11, 0, 64, ANY, 4, 'hC0FFEE, 0, ANY, 0, CHECK,
      'hA7D40101, 12, 0, 0, ANY, 0, CHECK,
      'hA7D40102, 13, 0, 'h44332211, 'h6655, 0, ANY, 0, CHECK,
      'hA7D40103, 14, 0, 42, 0, ANY, 0, CHECK,
      'hA7D40102, 15, 5, 5, ANY, 0, CHECK};
endpackage

`BENCH(control)
  import script::*;
  int taken, replied;
  bit [7:0] memory[64];
  bit [31:0] read_data, scalar;
  wire restarts = reset || replied == REPLIES;
  wire request_valid = !restarts && taken < REQUESTS && dice[0];
  wire request_ready, request_is_check, reply_write, reply_is_check, setup_scalar, launched;
  wire [31:0] request_word = REQUEST[taken][31:0], reply_word;
  wire [5:0] address;
  wire [3:0] write_enable;
  tandem_control #(.MEMORY_BYTES(64), .ADDRESS_BITS(6)) dut (
      .*, .reset(restarts), .request_intact(1'b1), .reply_room(dice[1]), .manifest_word(32'hC0FFEE), .index(), .forget(),
      .setup_input(), .setup_output(), .setup_field(), .kernel(), .items(), .finished(launched && &dice[4:2]),
      .result_word(scalar + 1));
  always @(posedge clk) begin
    for (int b = 0; b < 4; ++b) begin
      if (write_enable[b]) memory[6'(address + b)] <= request_word[8*b+:8];
      read_data[8*b+:8] <= memory[6'(address + b)];
    end
    if (setup_scalar) scalar <= request_word;
    if (request_valid && request_ready) begin
      `CHECK(request_is_check == (REQUEST[taken] == CHECK)) taken <= taken + 1;
    end
    if (!restarts && reply_write) begin
      `CHECK(reply_is_check == (REPLY[replied] == CHECK) && (REPLY[replied][32] || reply_word == REPLY[replied]))
      replied <= replied + 1;
    end
    if (restarts) {taken, replied, scalar} <= 0;
  end
endmodule

// The same through the core's ports, with real checks.
`BENCH(shell)
  import script::*;
  int written, heard;
  bit [31:0] request_crc, reply_crc;
  bit arrives;
  wire is_open = !reset && heard != REPLIES;
  wire user_w_write_32_full, user_r_read_32_empty, run;
  wire user_w_write_32_wren = is_open && written < REQUESTS && !user_w_write_32_full && dice[0];
  wire user_r_read_32_rden = is_open && !user_r_read_32_empty && dice[1];
  wire [31:0] user_w_write_32_data = REQUEST[written] == CHECK ? request_crc : REQUEST[written][31:0];
  wire [31:0] user_r_read_32_data, scalars;
  tandem_shell #(.MEMORY_BYTES(64)) dut (
      .*, .bus_clk(clk), .user_w_write_32_open(is_open), .user_r_read_32_open(is_open), .user_r_read_32_eof(), .working(),
      .feed(), .yields(39'(run && &dice[4:2])), .results(scalars + 1), .manifest_address(), .manifest_word(32'hC0FFEE),
      .supply(), .reports(36'd0), .message_ready());
  always @(posedge clk) begin
    if (user_w_write_32_wren) begin
      request_crc <= REQUEST[written] == CHECK ? 0 : crc_after(request_crc, user_w_write_32_data);
      written <= written + 1;
    end
    arrives <= user_r_read_32_rden;
    if (arrives) begin
      `CHECK(REPLY[heard] == ANY || user_r_read_32_data == (REPLY[heard] == CHECK ? reply_crc : REPLY[heard]))
      reply_crc <= REPLY[heard] == CHECK ? 0 : crc_after(reply_crc, user_r_read_32_data);
      heard <= heard + 1;
    end
    if (!is_open) {written, heard} <= 0;
  end
endmodule

// Eleven words from the address 6, in a turn of five and then turns of four.
`BENCH(stream)
  int phase, moved;
  wire [2:0] setup = phase < 3 && dice[0] ? 3'd1 << phase : 3'd0;
  wire [31:0] setup_word = phase == 0 ? 11 : phase == 1 ? 32'h8005_0004 : 6;
  wire pending, on_chip, last, step = phase == 3 && pending && dice[1];
  wire [17:0] address;
  tandem_stream dut (.*, .forget(reset));
  always @(posedge clk)
    if (!reset) begin
      if (setup != 0) phase <= phase + 1;
      if (step) begin
        `CHECK(on_chip && address == 6 + 4 * moved && last == (moved == 4 || moved == 8 || moved == 10))
        moved <= moved + 1;
      end
      if (phase == 3 && !pending) begin `CHECK(moved == 11) {phase, moved} <= 0; end
    end
endmodule

// Streams of six, two and four words, in turns of two.
`BENCH(turns)
  localparam bit [2:0] ORDER[6] = '{1, 2, 4, 1, 4, 1};
  bit [2:0][2:0] left;
  int moved;
  wire [2:0] pending = {left[2] != 0, left[1] != 0, left[0] != 0}, last = {left[2][0], left[1][0], left[0][0]}, turn;
  wire run = !reset && pending != 0, step = run && turn != 0 && dice[0];
  tandem_turns #(.STREAMS(3)) dut (.*);
  always @(posedge clk) begin
    for (int s = 0; s < 3; ++s) if (step && turn[s]) left[s] <= left[s] - 1;
    if (step) begin `CHECK(turn == ORDER[moved/2]) moved <= moved + 1; end
    if (!run) {left, moved} <= {3'd4, 3'd2, 3'd6, 32'd0};
  end
endmodule

// Two streams share the link in turns of three, and a third comes from memory. They are longer than their queues.
`BENCH(inputs)
  localparam WORDS = 900;
  int phase, sent, got[3];
  bit [31:0] read_data;
  wire run = phase == 10, done, request_ready, request_valid = run && sent < 2 * WORDS && dice[0];
  wire [2:0] setup_stream = phase > 0 && !run ? 3'd1 << (phase - 1) / 3 : 3'd0, setup_field = 3'd1 << (phase + 2) % 3;
  wire [31:0] request_word = run ? 1000 * (sent / 3 % 2) + sent / 6 * 3 + sent % 3
                           : setup_field[0] ? WORDS : setup_field[1] ? {setup_stream[2], 31'h3_0003} : 8000;
  wire [2:0] valid, ready = dice[3:1] & dice[6:4] & dice[9:7] & {3{run}};
  wire [95:0] words;
  wire [17:0] read_address;
  tandem_inputs #(.STREAMS(3)) dut (.*, .forget(phase == 0));
  always @(posedge clk) begin
    read_data <= read_address / 4;
    if (!reset && !run) phase <= phase + 1;
    if (request_valid && request_ready) sent <= sent + 1;
    for (int s = 0; s < 3; ++s)
      if (valid[s] && ready[s]) begin `CHECK(words[32*s+:32] == 1000 * s + got[s]) got[s] <= got[s] + 1; end
    if (got[0] + got[1] + got[2] == 3 * WORDS) begin
      `CHECK(done && valid == 0) {phase, sent, got[0], got[1], got[2]} <= 0;
    end
  end
endmodule

// One stream goes down the link in turns of three. The other goes to memory, where its buffer ends two bytes early.
`BENCH(outputs)
  localparam WORDS = 900;
  int phase, put[2], heard, stored;
  wire run = phase == 11, done, reply_write, reply_room = &dice[4:2];
  wire [1:0] setup_stream = phase > 0 && !run ? 2'd1 << (phase - 1) / 5 : 2'd0, room;
  wire [4:0] setup_field = 5'd1 << (phase + 4) % 5;
  wire [31:0] setup_word = setup_field[0] ? WORDS : setup_field[1] ? {setup_stream[1], 31'h3_0003}
                         : setup_field[2] ? 100 : setup_field[3] ? 0 : 4 * WORDS - 2;
  wire [1:0] write = {2{run}} & room & dice[1:0] & {put[1] < WORDS, put[0] < WORDS};
  wire [31:0] reply_word, write_data;
  wire [17:0] write_address;
  wire [3:0] write_enable;
  tandem_outputs #(.STREAMS(2)) dut (.*, .forget(phase == 0), .words({4'hF, ~put[1], 4'hF, put[0]}));
  always @(posedge clk) begin
    if (!reset && !run) phase <= phase + 1;
    for (int s = 0; s < 2; ++s) if (write[s]) put[s] <= put[s] + 1;
    if (run && reply_write) begin
      `CHECK(reply_word == (heard % 4 == 3 ? 0 : heard / 4 * 3 + heard % 4)) heard <= heard + 1;
    end
    if (run && write_enable != 0) begin
      `CHECK(write_address == 100 + 4 * stored && write_data == ~stored && write_enable == (stored == WORDS - 1 ? 3 : 15))
      stored <= stored + 1;
    end
    if (run && done) begin
      `CHECK(heard == WORDS / 3 * 4 && stored == WORDS) {phase, put[0], put[1], heard, stored} <= 0;
    end
  end
endmodule

// Two lanes of a pipeline that adds the index to the second of two neighbouring bytes, for 41 items.
`BENCH(adapter)
  bit run;
  bit [7:0] next, expected;
  bit [1:0][15:0] stages;
  wire [1:0] in_valid;
  wire [63:0] in_index;
  wire [31:0] in_data;
  wire [35:0] word;
  wire word_valid = run && dice[0], room = &dice[2:1], writes, word_ready, done;
  tandem_adapter #(.LANES(2), .LATENCY(2), .INPUTS(1), .IN_STRIDES(1), .IN_SPANS(2), .IN_BYTES(2), .OUTPUTS(1),
                   .OUT_STRIDES(1)) dut (
      .*, .feed({room, word_valid, next + 8'd3, next + 8'd2, next + 8'd1, next, 32'd41}),
      .yields({word, writes, word_ready, done}), .out_data(stages[1]), .out_enable(2'b11));
  always @(posedge clk) begin
    stages <= {stages[0], in_data[31:24] + in_index[39:32], in_data[15:8] + in_index[7:0]};
    if (word_valid && word_ready) next <= next + 4;
    if (run && writes) begin
      for (int b = 0; b < 4; ++b)
        `CHECK(room && word[32+b] == (expected + b < 41) && word[8*b+:8] == 2 * (expected + b) + 1)
      expected <= expected + 4;
    end
    run <= !reset && !(run && done && expected == 44);
    if (!run) {next, expected} <= 0;
  end
endmodule
