// The memories of engines, each against an array.
`include "common.vh"

// Windows of five bytes, at any address, from two copies.
`BENCH(scratch)
  bit [7:0] model[64];
  bit [2:0][39:0] due, on_the_way;
  bit [2:0][31:0] read_address;
  bit [39:0] data;
  wire [2:0] read_request = reset ? 0 : dice[2:0], read_granted, answered;
  wire [79:0] answers;
  wire [5:0] address = dice[13:8];
  wire [4:0] enable = dice[20:16];
  wire write_request = !reset && dice[3], write_granted;
  tandem_scratch #(.ADDRESS_BITS(6), .WINDOW(5), .READS(3), .WRITES(1), .COPIES(2)) dut (
      .*, .writes({enable, data, 26'd0, address}));
  always @(posedge clk) begin
    data <= {dice[7:0], $urandom};
    due <= on_the_way;
    for (int p = 0; p < 3; ++p) begin
      read_address[p] <= $urandom;
      for (int b = 0; b < 5; ++b) if (read_granted[p]) on_the_way[p][8*b+:8] <= model[6'(read_address[p] + b)];
      if (!reset && answered[p]) `CHECK(answers[40*(p%2)+:40] == due[p])
    end
    for (int b = 0; b < 5; ++b) if (write_granted && enable[b]) model[6'(address + b)] <= data[8*b+:8];
  end
endmodule

// Two frames for four pages, with windows that often straddle two. A word holds its own address.
`BENCH(cache)
  bit [31:0] read_address, asked;
  bit is_out, is_second, is_miss, is_wanted;
  bit [8:0] step;
  bit [1:0] wanted_page;
  bit frame;
  wire read_request = !reset && !is_out && dice[0], read_granted, answered, message_ready = dice[1] && !is_wanted;
  wire [31:0] answers;
  wire [33:0] message;
  wire [7:0] position = 8'(step - 1);
  wire supplies = is_wanted && dice[2];
  wire [60:0] supply = {supplies && step == 0, supplies && step != 0, 12'd0, 6'd0, frame, position,
                        step == 0 ? 32'(wanted_page) : {20'd0, wanted_page, position, 2'd0}};
  wire [63:0] both = {(asked & ~32'd3) + 32'd4, asked & ~32'd3} >> 8 * asked[1:0];
  tandem_cache #(.ADDRESS_BITS(12), .READS(1), .LASTS(3)) dut (
      .*, .write_request(1'b0), .writes(68'd0), .write_granted(), .store_request(), .store(), .store_granted(1'b0),
      .flush(), .stores_idle(1'b1), .idle());
  always @(posedge clk)
    if (!reset) begin
      read_address <= 1016 + 1024 * (dice[9:4] == 0 ? 2 : dice[9:4] == 1 ? 1 : 0) + dice[15:12];
      if (read_granted) {is_out, asked} <= {1'b1, read_address};
      if (answered) begin `CHECK(is_out && answers == both[31:0]) is_out <= 0; end
      if (message[33] && message_ready) begin
        {is_second, is_miss} <= {!is_second, message[31:28] == 1};
        if (is_second && is_miss) {is_wanted, wanted_page} <= {1'b1, message[1:0]};
      end
      if (supplies) step <= step == 256 ? 0 : step + 1;
      if (supplies && step == 256) {is_wanted, frame} <= {1'b0, !frame};
    end
endmodule

// What the host makes of the messages is what was stored, whenever the writer is idle.
`BENCH(writer)
  bit [7:0] model[256], host[256];
  bit [7:0] address, position, left;
  bit [47:0] data;
  bit [3:0] mask;
  bit [1:0] part;
  bit [7:0] clocks;
  wire [5:0] enable = dice[3] ? 6'h3F : dice[13:8];
  wire flush = clocks > 50, write_request = !reset && !flush && dice[0], message_ready = dice[1] || dice[2];
  wire write_granted, idle;
  wire [33:0] message;
  tandem_writer #(.WINDOW(6), .WRITES(1)) dut (.*, .writes({enable, data, 24'd0, address}));
  always @(posedge clk) begin
    clocks <= flush && idle ? 0 : clocks + (flush ? 0 : 1);
    data <= {dice[31:16], $urandom};
    if (write_granted) address <= dice[4] ? address + 4 : dice[23:16];
    for (int b = 0; b < 6; ++b) if (write_granted && enable[b]) model[8'(address + b)] <= data[8*b+:8];
    if (!reset && message[33] && message_ready) begin
      part <= message[32] ? 0 : part == 0 ? 1 : 2;
      if (part == 0) {mask, left} <= {message[15:12], message[7:0]};
      position <= part == 1 ? message[7:0] : position + 4;
      if (part == 2) left <= left - 1;
      if (part == 2 && message[32] != (left == 1)) $fatal(1, "%m: a run has the wrong length");
      for (int b = 0; b < 4; ++b) if (part == 2 && mask[b]) host[8'(position + b)] <= message[8*b+:8];
    end
    for (int b = 0; b < 256; ++b) if (flush && idle) `CHECK(host[b] == model[b])
  end
endmodule

// Each key writes a part of its own, mostly from left to right.
`BENCH(combiner)
  bit [7:0] model[1024], host[1024];
  bit [5:0] positions[8];
  bit [47:0] data;
  int clocks;
  wire restarts = reset || clocks < 2, finish = clocks > 300;
  wire [2:0] keys = dice[31] ? dice[18:16] : 0;
  wire [9:0] address = {keys, 1'b0, positions[keys]};
  wire [5:0] enable = dice[5:3] != 0 ? 6'h3F : dice[13:8];
  wire write_request = !restarts && !finish && dice[0], write_granted, done, store_request;
  wire store_granted = !restarts && store_request && (dice[1] || dice[2]);
  wire [67:0] store;
  tandem_combiner #(.WINDOW(6), .BANKS(4), .WRITES(1)) dut (.*, .reset(restarts), .writes({enable, data, 22'd0, address}));
  always @(posedge clk) begin
    clocks <= reset || (finish && done) ? 0 : clocks + 1;
    data <= {dice[31:16], $urandom};
    if (write_granted) positions[keys] <= dice[22:20] != 0 ? positions[keys] + 6 : dice[29:24];
    for (int b = 0; b < 6; ++b) if (write_granted && enable[b]) model[address+b] <= data[8*b+:8];
    for (int b = 0; b < 4; ++b) if (store_granted && store[64+b]) host[store[9:0]+b] <= store[32+8*b+:8];
    if (finish && done) for (int b = 0; b < 1024; ++b) if (host[b] != model[b]) $fatal(1, "%m: a byte is wrong");
    if (store_granted) `CHECK(store[64] && !done)
    if (clocks > 2000) $fatal(1, "%m: it does not end");
  end
endmodule

// Additions of one to four words each give the count of those before.
`BENCH(atomics)
  bit [31:0] memory[4], counts[4], answers[16];
  bit [1:0] words[16];
  bit [3:0] asked, told, started, ended;
  wire request = !reset && dice[0], granted, finished, read_request, write_request;
  wire read_granted = !reset && read_request && dice[1], write_granted = !reset && write_request && dice[2];
  wire answered = asked != told && dice[3];
  wire [31:0] old, read_address, write_address, write_data, answer = answers[told];
  tandem_atomics #(.PORTS(1)) dut (.*, .payloads({36'd0, 32'd1, 28'd0, dice[9:8], 2'd0}), .idle());
  always @(posedge clk) begin
    if (granted) begin words[started] <= dice[9:8]; started <= started + 1; end
    if (read_granted) begin answers[asked] <= memory[read_address[3:2]]; asked <= asked + 1; end
    if (answered) told <= told + 1;
    if (write_granted) memory[write_address[3:2]] <= write_data;
    if (!reset && finished) begin
      `CHECK(old == counts[words[ended]]) counts[words[ended]] <= old + 1; ended <= ended + 1;
    end
  end
endmodule

// Round after round: clear, add, and take the sums.
`BENCH(tally)
  bit [31:0] model[4];
  bit [7:0] clocks;
  wire restarts = reset || clocks < 4, finish = clocks > 40;
  wire [2:0] request = restarts || finish ? 0 : dice[2:0], granted;
  wire done, sum_request, sum_granted = sum_request && dice[3];
  wire [63:0] sum;
  wire [1:0] word = dice[9:8];
  tandem_tally #(.INDEX_BITS(2), .PORTS(3), .COPIES(2)) dut (
      .*, .reset(restarts), .clear(restarts), .clear_index(clocks[1:0]), .payloads({3{32'd5, 28'd0, word, 2'd0}}));
  always @(posedge clk) begin
    clocks <= reset || (finish && done) ? 0 : clocks + 1;
    if (!finish) model[word] <= model[word] + 5 * $countones(granted);
    if (finish && sum_granted) model[sum[3:2]] <= model[sum[3:2]] - sum[63:32];
    for (int w = 0; w < 4; ++w) if (finish && done) `CHECK(model[w] == 0)
  end
endmodule

// The shell's memory. A read comes at least two clocks after a write.
`BENCH(memory)
  bit [7:0] model[64];
  bit [1:0] phase;
  bit [31:0] write_data, due;
  wire [5:0] write_address = dice[5:0], read_address = dice[13:8];
  wire [3:0] write_enable = phase == 0 ? dice[19:16] : 0;
  wire [31:0] read_data;
  tandem_memory #(.BYTES(64)) dut (.*);
  always @(posedge clk) begin
    phase <= phase + 1;
    write_data <= $urandom;
    for (int b = 0; b < 4; ++b) begin
      if (write_enable[b]) model[6'(write_address + b)] <= write_data[8*b+:8];
      due[8*b+:8] <= model[6'(read_address + b)];
    end
    if (phase == 3) `CHECK(read_data == due)
  end
endmodule

// Windows of nine bytes at any address, between fills.
`BENCH(banks)
  bit [7:0] model[64];
  bit [71:0] write_data, due;
  bit was_read;
  wire fill = &dice[1:0];
  wire [1:0] write = {2{dice[2]}}, read = {2{dice[3]}};
  wire [5:0] fill_address = {dice[7:4], 2'd0}, write_address = dice[13:8], read_address = dice[19:14];
  wire [8:0] write_enable = dice[28:20];
  wire [31:0] fill_word = ~dice;
  wire [71:0] read_data;
  tandem_banks #(.ADDRESS_BITS(6), .BANKS(4), .WINDOW(9)) dut (.*);
  always @(posedge clk) begin
    write_data <= {dice[7:0], $urandom, $urandom};
    for (int b = 0; b < 9; ++b) begin
      if (fill && b < 4) model[fill_address+b] <= fill_word[8*b+:8];
      if (!fill && write[0] && write_enable[b]) model[6'(write_address + b)] <= write_data[8*b+:8];
      due[8*b+:8] <= model[6'(read_address + b)];
    end
    was_read <= read[0];
    if (was_read) `CHECK(read_data == due)
  end
endmodule

// Eight frames for pages that all share their low bits, so that guesses are often wrong.
`BENCH(directory)
  bit [7:0][12:0] model;
  bit [11:0] sought;
  bit again;
  wire [11:0] new_page = {dice[7:4], 8'h21};
  wire [2:0] changed_frame = dice[10:8], frame;
  wire found, absent, is_filled = dice[11];
  bit is_held, is_new;
  always_comb begin
    {is_held, is_new} = 2'b01;
    for (int f = 0; f < 8; ++f) begin
      is_held |= model[f] == {1'b1, sought};
      is_new &= model[f] != {1'b1, new_page};
    end
  end
  wire changes = &dice[2:0] && is_new && !again;
  tandem_directory #(.PAGE_BITS(12), .FRAME_BITS(3)) dut (.*);
  always @(posedge clk) begin
    if (changes) model[changed_frame] <= {is_filled, new_page};
    if (found) `CHECK(model[frame] == {1'b1, sought})
    if (absent) `CHECK(!is_held)
    again <= !found && !absent;
    if (found || absent) sought <= {dice[15:12], 8'h21};
  end
endmodule
