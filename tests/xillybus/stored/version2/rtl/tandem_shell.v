// Everything between the Xillybus core's FIFO ports and the kernels' adapters and engines.
`default_nettype none

module tandem_shell #(
    parameter MEMORY_BYTES = 262144,  // a multiple of four
    parameter MANIFEST_BYTES = 4,
    parameter KERNELS = 1,
    parameter INPUTS = 1,             // this and the rest: the most that any kernel has, at least one
    parameter OUTPUTS = 1,
    parameter SCALAR_WORDS = 1,
    parameter RESULT_WORDS = 1,
    parameter [KERNELS-1:0] ENGINES = 0  // the kernels that are engines, and have no adapter
) (
    input  wire        bus_clk,
    input  wire [31:0] user_w_write_32_data,
    input  wire        user_w_write_32_wren,
    input  wire        user_w_write_32_open,
    output wire        user_w_write_32_full,
    output wire [31:0] user_r_read_32_data,
    input  wire        user_r_read_32_rden,
    input  wire        user_r_read_32_open,
    output wire        user_r_read_32_empty,
    output wire        user_r_read_32_eof,
    output wire        working,  // low while the shell waits for the host

    output wire [KERNELS-1:0]                        run,
    output wire [32+33*INPUTS+OUTPUTS-1:0]           feed,
    input  wire [KERNELS*(1+INPUTS+37*OUTPUTS)-1:0]  yields,
    output reg  [32*SCALAR_WORDS-1:0]                scalars,
    input  wire [KERNELS*32*RESULT_WORDS-1:0]        results,
    output wire [15:0]                               manifest_address,
    input  wire [31:0]                               manifest_word,

    output wire [60:0]                               supply,  // these three are for engines: see tandem_pager
    input  wire [KERNELS*36-1:0]                     reports,  // each: done, retires and message
    output wire                                      message_ready
);
  localparam ADDRESS_BITS = $clog2(MEMORY_BYTES);
  localparam YIELD_BITS = 1 + INPUTS + 37 * OUTPUTS;

  wire clk = bus_clk;
  wire reset;

  // The control has the link and the memory, except while a launch's streams move.
  wire request_valid, request_is_check, request_intact, control_ready, inputs_ready, pager_ready;
  wire reply_room, reply_is_check, control_writes, outputs_write, pager_writes;
  wire [31:0] request_word, control_word, outputs_word, pager_word;
  wire request_ready = control_ready || inputs_ready || pager_ready;

  tandem_link link (
      .clk(clk), .reset(reset),
      .user_w_write_32_data(user_w_write_32_data), .user_w_write_32_wren(user_w_write_32_wren),
      .user_w_write_32_open(user_w_write_32_open), .user_w_write_32_full(user_w_write_32_full),
      .user_r_read_32_data(user_r_read_32_data), .user_r_read_32_rden(user_r_read_32_rden),
      .user_r_read_32_open(user_r_read_32_open), .user_r_read_32_empty(user_r_read_32_empty),
      .request_valid(request_valid), .request_word(request_word), .request_ready(request_ready),
      .request_is_check(request_is_check), .request_intact(request_intact),
      .reply_room(reply_room), .reply_write(control_writes || outputs_write || pager_writes),
      .reply_word(pager_writes ? pager_word : outputs_write ? outputs_word : control_word),
      .reply_is_check(reply_is_check));

  assign user_r_read_32_eof = 1'b0;
  assign working = !reset && reply_room && (request_valid || !request_ready);

  wire launched;
  wire [ADDRESS_BITS-1:0] control_address, inputs_address, outputs_address;
  wire [3:0] control_enable, outputs_enable;
  wire [31:0] read_data, outputs_data;

  tandem_memory #(.BYTES(MEMORY_BYTES)) memory (
      .clk(clk),
      .write_address(launched ? outputs_address : control_address),
      .write_data(launched ? outputs_data : request_word),
      .write_enable(launched ? outputs_enable : control_enable),
      .read_address(launched ? inputs_address : control_address), .read_data(read_data));

  wire forget, setup_scalar, kernel_done, pager_done, inputs_done, outputs_done;
  wire [INPUTS-1:0] setup_input;
  wire [OUTPUTS-1:0] setup_output;
  wire [4:0] setup_field;
  wire [15:0] index;
  wire [31:0] kernel, items;
  reg [31:0] result_word;

  tandem_control #(
      .MEMORY_BYTES(MEMORY_BYTES), .ADDRESS_BITS(ADDRESS_BITS), .MANIFEST_BYTES(MANIFEST_BYTES),
      .KERNELS(KERNELS), .INPUTS(INPUTS), .OUTPUTS(OUTPUTS),
      .SCALAR_WORDS(SCALAR_WORDS), .RESULT_WORDS(RESULT_WORDS)
  ) control (
      .clk(clk), .reset(reset),
      .request_valid(request_valid), .request_word(request_word), .request_ready(control_ready),
      .request_is_check(request_is_check), .request_intact(request_intact),
      .reply_room(reply_room), .reply_write(control_writes), .reply_word(control_word),
      .reply_is_check(reply_is_check),
      .address(control_address), .write_enable(control_enable), .read_data(read_data),
      .manifest_word(manifest_word), .index(index),
      .forget(forget), .setup_input(setup_input), .setup_output(setup_output), .setup_field(setup_field),
      .setup_scalar(setup_scalar), .kernel(kernel), .items(items), .launched(launched),
      .finished(pager_done || (kernel_done && inputs_done && outputs_done)), .result_word(result_word));

  assign manifest_address = index;

  wire [INPUTS-1:0] in_valid, in_ready;
  wire [32*INPUTS-1:0] in_words;
  wire [OUTPUTS-1:0] out_write, out_room;
  wire [36*OUTPUTS-1:0] out_words;

  generate
    if (ENGINES != {KERNELS{1'b1}}) begin : streams
      tandem_inputs #(.STREAMS(INPUTS), .ADDRESS_BITS(ADDRESS_BITS)) inputs (
          .clk(clk), .forget(forget), .setup_stream(setup_input), .setup_field(setup_field[2:0]),
          .run(launched), .done(inputs_done),
          .request_valid(request_valid), .request_word(request_word), .request_ready(inputs_ready),
          .read_address(inputs_address), .read_data(read_data),
          .valid(in_valid), .words(in_words), .ready(in_ready));

      tandem_outputs #(.STREAMS(OUTPUTS), .ADDRESS_BITS(ADDRESS_BITS)) outputs (
          .clk(clk), .forget(forget), .setup_stream(setup_output), .setup_field(setup_field),
          .setup_word(request_word), .run(launched), .done(outputs_done),
          .write(out_write), .words(out_words), .room(out_room),
          .reply_room(reply_room), .reply_write(outputs_write), .reply_word(outputs_word),
          .write_address(outputs_address), .write_data(outputs_data), .write_enable(outputs_enable));
    end else begin : no_streams
      wire unused = &{forget, setup_input, setup_output, setup_field, in_ready, out_write, out_words};
      assign {inputs_done, inputs_ready, inputs_address, in_valid, in_words} = 0;
      assign {outputs_done, out_room, outputs_write, outputs_word} = 0;
      assign {outputs_address, outputs_data, outputs_enable} = 0;
    end
  endgenerate

  // All adapters see the same feed; the shell listens to the chosen one.
  reg [KERNELS-1:0] chosen;
  reg [YIELD_BITS-1:0] chosen_yield;
  reg [32*RESULT_WORDS-1:0] chosen_results;
  integer k, w;

  assign run = launched ? chosen : {KERNELS{1'b0}};
  assign feed = {out_room, in_valid, in_words, items};
  assign {out_words, out_write, in_ready, kernel_done} = chosen_yield;

  always @* begin
    chosen_yield = 0;
    chosen_results = 0;
    result_word = 0;
    for (k = 0; k < KERNELS; k = k + 1)
      if (chosen[k]) begin
        chosen_yield = chosen_yield | yields[YIELD_BITS*k+:YIELD_BITS];
        chosen_results = chosen_results | results[32*RESULT_WORDS*k+:32*RESULT_WORDS];
      end
    for (w = 0; w < RESULT_WORDS; w = w + 1) if (index == w[15:0]) result_word = chosen_results[32*w+:32];
  end

  generate
    if (ENGINES != 0) begin : paged
      reg [35:0] report;
      integer e;
      always @* begin
        report = 0;
        for (e = 0; e < KERNELS; e = e + 1) if (ENGINES[e] && chosen[e]) report = report | reports[36*e+:36];
      end

      tandem_pager pager (
          .clk(clk), .run(|(run & ENGINES)), .finished(pager_done),
          .request_valid(request_valid), .request_word(request_word), .request_ready(pager_ready),
          .reply_room(reply_room), .reply_write(pager_writes), .reply_word(pager_word),
          .supply(supply), .message(report[33:0]), .message_ready(message_ready),
          .retires(report[34]), .done(report[35]));
    end else begin : not_paged
      wire unused = &reports;
      assign {pager_done, pager_ready, pager_writes, pager_word, supply, message_ready} = 0;
    end
  endgenerate

  integer candidate, scalar;
  always @(posedge clk) begin
    if (!launched)
      for (candidate = 0; candidate < KERNELS; candidate = candidate + 1) chosen[candidate] <= kernel == candidate;
    if (setup_scalar)
      for (scalar = 0; scalar < SCALAR_WORDS; scalar = scalar + 1)
        if (index == scalar[15:0]) scalars[32*scalar+:32] <= request_word;
  end
endmodule

`default_nettype wire
