// Empties a queue for each output stream of a launch, down the link and into memory at the same time.
`default_nettype none

module tandem_outputs #(
    parameter STREAMS = 1,
    parameter ADDRESS_BITS = 18
) (
    input  wire                    clk,
    input  wire                    forget,
    input  wire [STREAMS-1:0]      setup_stream,  // one-hot, or zero
    input  wire [4:0]              setup_field,   // one-hot
    input  wire [31:0]             setup_word,
    input  wire                    run,
    output wire                    done,

    input  wire [STREAMS-1:0]      write,
    input  wire [36*STREAMS-1:0]   words,         // four enables above four bytes
    output wire [STREAMS-1:0]      room,

    input  wire                    reply_room,
    output wire                    reply_write,
    output wire [31:0]             reply_word,

    output reg  [ADDRESS_BITS-1:0] write_address,
    output reg  [31:0]             write_data,
    output wire [3:0]              write_enable
);
  // What a store needs: the buffer's size, the word's position in it, its address, its enables and bytes.
  localparam STORE_BITS = 64 + ADDRESS_BITS + 36;

  wire [STREAMS-1:0] pending, on_chip, last, valid, link_turn, memory_turn, unused_full;
  wire [STORE_BITS*STREAMS-1:0] stores;
  wire sender_ready, sender_idle;

  wire [STREAMS-1:0] link_step = sender_ready ? link_turn & valid : {STREAMS{1'b0}};
  wire [STREAMS-1:0] memory_step = memory_turn & valid;

  tandem_turns #(.STREAMS(STREAMS)) link_turns (
      .clk(clk), .run(run), .pending(pending & ~on_chip), .last(last), .turn(link_turn), .step(|link_step));
  tandem_turns #(.STREAMS(STREAMS)) memory_turns (
      .clk(clk), .run(run), .pending(pending & on_chip), .last(last), .turn(memory_turn), .step(|memory_step));

  reg [35:0] to_link;
  reg [STORE_BITS-1:0] to_memory;
  integer i;
  always @* begin
    to_link = 0;
    to_memory = 0;
    for (i = 0; i < STREAMS; i = i + 1) begin
      if (link_turn[i]) to_link = to_link | stores[STORE_BITS*i+:36];
      if (memory_turn[i]) to_memory = to_memory | stores[STORE_BITS*i+:STORE_BITS];
    end
  end

  tandem_sender sender (
      .clk(clk), .run(run), .idle(sender_idle),
      .valid(|(link_turn & valid)), .word(to_link[31:0]), .enables(to_link[35:32]), .last(|(link_turn & last)),
      .ready(sender_ready), .reply_room(reply_room), .reply_write(reply_write), .reply_word(reply_word));

  reg storing;
  reg [3:0] enables;
  reg [31:0] store_position, store_limit;

  always @(posedge clk) begin
    storing <= |memory_step;
    {store_limit, store_position, write_address, enables, write_data} <= to_memory;
  end

  assign done = pending == 0 && sender_idle && !storing;

  genvar s, b;
  generate
    // A kernel that strays outside its buffer must not harm the others. Positions before it wrap around.
    for (b = 0; b < 4; b = b + 1) begin : bounds
      assign write_enable[b] = storing && enables[b] && store_position + b < store_limit;
    end

    for (s = 0; s < STREAMS; s = s + 1) begin : stream
      wire [4:0] setup = setup_stream[s] ? setup_field : 5'd0;
      wire step = link_step[s] || memory_step[s];
      wire [ADDRESS_BITS-1:0] address;
      wire [35:0] word;
      reg [31:0] position, limit;

      tandem_stream #(.ADDRESS_BITS(ADDRESS_BITS)) progress (
          .clk(clk), .forget(forget), .setup(setup[2:0]), .setup_word(setup_word), .step(step),
          .pending(pending[s]), .on_chip(on_chip[s]), .last(last[s]), .address(address));

      always @(posedge clk) begin
        if (setup[3]) position <= setup_word;
        else if (step) position <= position + 4;
        if (setup[4]) limit <= setup_word;
      end

      tandem_queue #(.WIDTH(36)) queue (
          .clk(clk), .reset(!run),
          .write(write[s]), .write_data(words[36*s+:36]), .full(unused_full[s]), .room(room[s]),
          .valid(valid[s]), .data(word), .ready(step));

      assign stores[STORE_BITS*s+:STORE_BITS] = {limit, position, address, word};
    end
  endgenerate
endmodule

`default_nettype wire
