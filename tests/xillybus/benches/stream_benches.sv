// The modules that pass things on in order.
`include "common.vh"

`BENCH(queue)
  bit [7:0] next, expected;
  wire full, valid;
  wire [7:0] data;
  // The two sides take turns at being the slower.
  wire write = !reset && !full && (dice[0] || next[7]), ready = dice[1] || !next[7];
  tandem_queue #(.WIDTH(8), .ADDRESS_BITS(3)) dut (.*, .write_data(next), .room());
  always @(posedge clk) begin
    if (write) next <= next + 1;
    if (!reset && valid && ready) begin `CHECK(data == expected) expected <= expected + 1; end
  end
endmodule

`BENCH(gearbox)
  bit [7:0] next, expected;
  wire in_ready, out_valid;
  wire [23:0] out_data;
  wire in_write = !reset && in_ready && dice[0], out_ready = dice[1];
  tandem_gearbox #(.IN(4), .OUT(3)) dut (.*, .in_data({next + 8'd3, next + 8'd2, next + 8'd1, next}));
  always @(posedge clk) begin
    if (in_write) next <= next + 4;
    if (!reset && out_valid && out_ready) begin
      `CHECK(out_data == {expected + 8'd2, expected + 8'd1, expected}) expected <= expected + 3;
    end
  end
endmodule

`BENCH(window)
  bit [7:0] next, expected;
  wire word_ready, valid;
  wire [39:0] bytes;
  wire word_valid = !reset && dice[0], slide = !reset && valid && dice[1];
  tandem_window #(.STEP(2), .SPAN(5)) dut (.*, .word({next + 8'd3, next + 8'd2, next + 8'd1, next}));
  always @(posedge clk) begin
    if (word_valid && word_ready) next <= next + 4;
    if (slide) begin `CHECK(bytes[7:0] == expected && bytes[39:32] == expected + 8'd4) expected <= expected + 2; end
  end
endmodule

`BENCH(arbiter)
  bit [2:0] request;
  bit [2:0][7:0] payloads, expected, passed_over;
  wire [2:0] granted, label;
  wire [7:0] payload;
  wire ready = dice[3];
  tandem_arbiter #(.PORTS(3)) dut (.*);
  always @(posedge clk)
    for (int p = 0; p < 3 && !reset; ++p) begin
      if (!request[p] || granted[p]) request[p] <= dice[p];
      if (granted[p]) payloads[p] <= payloads[p] + 1;
      if (granted != 0) passed_over[p] <= request[p] && !granted[p] ? passed_over[p] + 1 : 0;
      if (label[p] && ready) begin
        `CHECK(payload == expected[p] && passed_over[p] < 3) expected[p] <= expected[p] + 1;
      end
    end
endmodule

`BENCH(port)
  bit [3:0] stages;
  bit [7:0] asked, answer, expected;
  wire ready, request;
  wire [7:0] data;
  wire advance = ready && dice[0], granted = request && dice[1], answered = asked != answer && dice[2];
  tandem_port #(.WIDTH(8), .LATENCY(3)) dut (.*, .wanted(stages[0]));
  always @(posedge clk)
    if (!reset) begin
      if (advance) stages <= {stages[2:0], dice[3] || dice[4]};
      if (granted) asked <= asked + 1;
      if (answered) answer <= answer + 1;
      if (advance && stages[3]) begin `CHECK(data == expected) expected <= expected + 1; end
    end
endmodule

`BENCH(entry)
  bit [7:0] inside_, from_before;
  wire valid, first;
  wire [2:0] seat, entering_seat = dice[6:4], returning_seat = dice[9:7];
  wire enters = !reset && dice[0] && !inside_[entering_seat], advance = dice[2];
  wire returns = !reset && dice[1] && !inside_[returning_seat] && entering_seat != returning_seat;
  tandem_entry #(.SEAT_BITS(3)) dut (.*);
  always @(posedge clk) begin
    if (enters) {inside_[entering_seat], from_before[entering_seat]} <= 2'b11;
    if (returns) {inside_[returning_seat], from_before[returning_seat]} <= 2'b10;
    if (!reset && valid && advance) begin `CHECK(inside_[seat] && first == from_before[seat]) inside_[seat] <= 0; end
  end
endmodule

// Four groups of three tiles.
`BENCH(gather)
  bit [15:0] waiting, votes;
  bit [3:0] is_leaving;
  bit [1:0] clear_slot;
  wire leaves, any_vote;
  wire [3:0] seat = dice[7:4], leaving_seat;
  wire [1:0] slot = leaving_seat[3:2];
  wire arrives = !reset && dice[0] && seat[1:0] != 3 && !waiting[seat] && !is_leaving[seat[3:2]], vote = &dice[2:1];
  tandem_gather #(.SEAT_BITS(4)) dut (.*, .clear(reset), .shift(4'd2), .last_tile(4'd2));
  always @(posedge clk) begin
    clear_slot <= clear_slot + 1;
    if (arrives) {waiting[seat], votes[seat]} <= {1'b1, vote};
    if (!reset && leaves) begin
      `CHECK(waiting[4*slot+:3] == 3'(7 << leaving_seat[1:0]) && any_vote == |votes[4*slot+:3])
      is_leaving[slot] <= leaving_seat[1:0] != 2;
      waiting[leaving_seat] <= 0;
    end
  end
endmodule

// Two streams of messages of four words.
`BENCH(messages)
  bit [1:0] valid;
  bit [1:0][30:0] next, expected;
  bit is_within, owner;
  wire [1:0] messages_ready;
  wire [33:0] message;
  wire message_ready = !reset && dice[2], source = message[31];
  tandem_messages dut (.*, .messages({valid[1], &next[1][1:0], 1'b1, next[1], valid[0], &next[0][1:0], 1'b0, next[0]}));
  always @(posedge clk) begin
    for (int s = 0; s < 2; ++s) begin
      if (messages_ready[s]) next[s] <= next[s] + 1;
      if (!valid[s] || (messages_ready[s] && &next[s][1:0])) valid[s] <= dice[s];
    end
    if (message[33] && message_ready) begin
      `CHECK(message[30:0] == expected[source] && (!is_within || source == owner))
      expected[source] <= expected[source] + 1;
      {is_within, owner} <= {!message[32], source};
    end
  end
endmodule

// The writer has up to three words under way when it sees that there is room.
`BENCH(fifo)
  bit [2:0] under_way;
  bit [7:0] next, expected;
  bit arrives;
  wire full, room, empty, write = under_way[2], read = !reset && !empty && dice[1] && (dice[2] || next[7]);
  wire [7:0] read_data, level = next - expected - arrives;
  tandem_fifo #(.WIDTH(8), .ADDRESS_BITS(3)) dut (.*, .write_data(next));
  always @(posedge clk)
    if (!reset) begin
      `CHECK(empty == (level == 0) && full == (level == 8) && !(write && full))
      under_way <= {under_way[1:0], room && (dice[0] || !next[7])};
      if (write) next <= next + 1;
      arrives <= read;
      if (arrives) begin `CHECK(read_data == expected) expected <= expected + 1; end
    end
endmodule
