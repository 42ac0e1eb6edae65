// Fills a queue for each input stream of a launch, from the link and from memory at the same time.
`default_nettype none

module tandem_inputs #(
    parameter STREAMS = 1,
    parameter ADDRESS_BITS = 18
) (
    input  wire                    clk,
    input  wire                    forget,
    input  wire [STREAMS-1:0]      setup_stream,  // one-hot, or zero
    input  wire [2:0]              setup_field,   // one-hot, or zero
    input  wire                    run,
    output wire                    done,

    input  wire                    request_valid,
    input  wire [31:0]             request_word,
    output wire                    request_ready,

    output reg  [ADDRESS_BITS-1:0] read_address,
    input  wire [31:0]             read_data,

    output wire [STREAMS-1:0]      valid,
    output wire [32*STREAMS-1:0]   words,
    input  wire [STREAMS-1:0]      ready
);
  wire [STREAMS-1:0] pending, on_chip, last, room, link_turn, memory_turn, unused_full;
  wire [ADDRESS_BITS*STREAMS-1:0] addresses;

  wire [STREAMS-1:0] link_step = request_valid ? link_turn & room : {STREAMS{1'b0}};
  wire [STREAMS-1:0] memory_step = memory_turn & room;
  reg [STREAMS-1:0] fetched;

  assign request_ready = |(link_turn & room);
  assign done = pending == 0;

  tandem_turns #(.STREAMS(STREAMS)) link_turns (
      .clk(clk), .run(run), .pending(pending & ~on_chip), .last(last), .turn(link_turn), .step(|link_step));
  tandem_turns #(.STREAMS(STREAMS)) memory_turns (
      .clk(clk), .run(run), .pending(pending & on_chip), .last(last), .turn(memory_turn), .step(|memory_step));

  integer i;
  always @* begin
    read_address = 0;
    for (i = 0; i < STREAMS; i = i + 1)
      if (memory_turn[i]) read_address = read_address | addresses[ADDRESS_BITS*i+:ADDRESS_BITS];
  end

  always @(posedge clk) fetched <= memory_step;

  genvar s;
  generate
    for (s = 0; s < STREAMS; s = s + 1) begin : stream
      tandem_stream #(.ADDRESS_BITS(ADDRESS_BITS)) progress (
          .clk(clk), .forget(forget), .setup(setup_stream[s] ? setup_field : 3'd0), .setup_word(request_word),
          .step(link_step[s] || memory_step[s]), .pending(pending[s]), .on_chip(on_chip[s]), .last(last[s]),
          .address(addresses[ADDRESS_BITS*s+:ADDRESS_BITS]));

      tandem_queue queue (
          .clk(clk), .reset(!run),
          .write(link_step[s] || fetched[s]), .write_data(on_chip[s] ? read_data : request_word),
          .full(unused_full[s]), .room(room[s]),
          .valid(valid[s]), .data(words[32*s+:32]), .ready(ready[s]));
    end
  endgenerate
endmodule

`default_nettype wire
