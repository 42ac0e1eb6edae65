// Sends the stores to one buffer to the host, in order, joined into runs of consecutive words.
`default_nettype none

module tandem_writer #(
    parameter [11:0] ARGUMENT = 0,
    parameter WINDOW = 4,
    parameter WRITES = 2
) (
    input  wire                            clk,
    input  wire                            reset,
    input  wire [WRITES-1:0]               write_request,
    input  wire [(32+9*WINDOW)*WRITES-1:0] writes,  // as for tandem_scratch
    output wire [WRITES-1:0]               write_granted,
    input  wire                            flush,   // waits no longer for a run to go on
    output wire                            idle,
    output wire [33:0]                     message,  // valid, last and word
    input  wire                            message_ready
);
  localparam WORDS = (WINDOW + 3) / 4;
  localparam [3:0] STORE = 3;
  localparam [1:0] HEAD = 0, ADDRESS = 1, DATA = 2;

  wire [WRITES-1:0] writer;
  wire [31:0] window_address;
  wire [8*WINDOW-1:0] window_data;
  wire [WINDOW-1:0] window_enable;
  wire words_room, runs_room, unused_words_full, unused_runs_full;
  wire room = words_room && runs_room;

  // The window's first word that is still to go, leaving out those without a byte.
  reg [32*WORDS-1:0] data;
  reg [4*WORDS-1:0] enable;
  reg [WORDS-1:0] sent, next;
  reg [31:0] next_word, next_offset;
  reg [3:0] next_mask;
  reg found, more;
  integer w;
  always @* begin
    {data, enable, next_word, next_offset, next_mask, found, more} = 0;
    data[8*WINDOW-1:0] = window_data;
    enable[WINDOW-1:0] = window_enable;
    for (w = 0; w < WORDS; w = w + 1) begin
      next[w] = enable[4*w+:4] != 0 && !sent[w];
      more = more || (found && next[w]);
      next[w] = next[w] && !found;
      found = found || next[w];
      if (next[w] || WORDS == 1) begin
        next_word = next_word | data[32*w+:32];
        next_mask = next_mask | enable[4*w+:4];
        next_offset = next_offset | 4 * w;
      end
    end
  end

  tandem_arbiter #(.PORTS(WRITES), .WIDTH(32 + 9 * WINDOW)) turns (
      .clk(clk), .reset(reset), .request(write_request), .payloads(writes), .granted(write_granted),
      .label(writer), .payload({window_enable, window_data, window_address}), .ready(room && !more));

  reg valid, open;
  reg [31:0] word, address, following, run_address;
  reg [3:0] mask, run_mask;
  reg [7:0] run_words;
  wire continues = open && address == following && mask == run_mask && !run_words[7];
  wire closes = open && (valid ? !continues : flush && writer == 0 && room);

  always @(posedge clk) begin
    valid <= !reset && writer != 0 && room && found;
    {word, mask, address} <= {next_word, next_mask, window_address + next_offset};
    if (reset || writer == 0 || room) sent <= !reset && writer != 0 && more ? sent | next : {WORDS{1'b0}};
    open <= !reset && (valid || (open && !closes));
    if (valid) begin
      following <= address + 4;
      run_words <= continues ? run_words + 1'b1 : 8'd1;
      if (!continues) {run_address, run_mask} <= {address, mask};
    end
  end

  reg [1:0] part;
  reg [7:0] position;
  reg [6:0] runs_left;
  wire has_run, unused_has_word;
  wire [31:0] out_word, out_address;
  wire [3:0] out_mask;
  wire [7:0] out_words;
  wire last = part == DATA && position == out_words;
  wire moves = has_run && message_ready;

  tandem_queue words (
      .clk(clk), .reset(reset), .write(valid), .write_data(word), .full(unused_words_full), .room(words_room),
      .valid(unused_has_word), .data(out_word), .ready(moves && part == DATA));

  tandem_queue #(.WIDTH(44), .ADDRESS_BITS(5)) runs (
      .clk(clk), .reset(reset), .write(closes), .write_data({run_mask, run_words, run_address}),
      .full(unused_runs_full), .room(runs_room),
      .valid(has_run), .data({out_mask, out_words, out_address}), .ready(moves && last));

  assign message = {has_run, last, part == HEAD ? {STORE, ARGUMENT, out_mask, 4'd0, out_words}
                                 : part == ADDRESS ? out_address : out_word};
  assign idle = writer == 0 && !valid && !open && runs_left == 0;

  always @(posedge clk) begin
    if (moves) begin
      part <= last ? HEAD : part == HEAD ? ADDRESS : DATA;
      position <= part == DATA ? position + 1'b1 : 8'd1;
    end
    if (closes != (moves && last)) runs_left <= closes ? runs_left + 1'b1 : runs_left - 1'b1;
    if (reset) {part, runs_left} <= {HEAD, 7'd0};
  end
endmodule

`default_nettype wire
