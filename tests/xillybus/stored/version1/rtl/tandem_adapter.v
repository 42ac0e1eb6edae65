// Fits one kernel's pipeline to the shell: deals the input streams out to work-items and packs what they
// store. The pipeline cannot stall, so items enter only while there is room for all that are under way.
// Items are processed in fours, which makes every stream a whole number of words.
`default_nettype none

module tandem_adapter #(
    parameter SHELL_INPUTS = 1,
    parameter SHELL_OUTPUTS = 1,
    parameter LANES = 1,        // copies of the pipeline: 1, 2 or 4
    parameter LATENCY = 1,      // its clocks, at least one
    parameter INPUTS = 0,
    parameter IN_STRIDES = 0,   // bytes from one item to the next; 16 bits a stream, the first rightmost
    parameter IN_SPANS = 0,     // bytes that an item sees, likewise
    parameter IN_BYTES = 1,     // the sum of the spans, at least one
    parameter OUTPUTS = 0,
    parameter OUT_STRIDES = 0,
    parameter OUT_BYTES = 1     // the sum of the strides, at least one
) (
    input  wire                                     clk,
    input  wire                                     run,
    input  wire [32+33*SHELL_INPUTS+SHELL_OUTPUTS-1:0] feed,
    output wire [SHELL_INPUTS+37*SHELL_OUTPUTS:0]   yields,

    output reg  [LANES-1:0]                         in_valid,
    output reg  [32*LANES-1:0]                      in_index,
    output reg  [8*IN_BYTES*LANES-1:0]              in_data,
    input  wire [8*OUT_BYTES*LANES-1:0]             out_data,
    input  wire [OUT_BYTES*LANES-1:0]               out_enable
);
  localparam QUEUE_BITS = $clog2(LATENCY + 5);

  // The lists are as wide as their streams need.
  /* verilator lint_off WIDTH */
  localparam [255:0] STRIDES_IN = IN_STRIDES, SPANS_IN = IN_SPANS, STRIDES_OUT = OUT_STRIDES;
  /* verilator lint_on WIDTH */

  function integer sum_before(input [255:0] list, input integer stream);
    integer earlier;
    begin
      sum_before = 0;
      for (earlier = 0; earlier < stream; earlier = earlier + 1)
        sum_before = sum_before + {16'd0, list[16*earlier+:16]};
    end
  endfunction

  wire [31:0] items;
  wire [32*SHELL_INPUTS-1:0] in_words;
  wire [SHELL_INPUTS-1:0] in_word_valid, in_word_ready, window_valid;
  wire [36*SHELL_OUTPUTS-1:0] out_words;
  wire [SHELL_OUTPUTS-1:0] out_room, out_write, packer_ready;

  reg [31:0] index;
  reg [QUEUE_BITS:0] under_way;
  reg more, entered;
  wire [31:0] next_index = index + LANES;
  wire [8*IN_BYTES*LANES-1:0] windows;
  wire enter = run && more && &window_valid && !under_way[QUEUE_BITS];

  assign {out_room, in_word_valid, in_words, items} = feed;
  assign yields = {out_words, out_write, in_word_ready, !more && under_way == 0};

  // Which beats and lanes hold items, delayed to match the pipeline.
  reg [(LANES+1)*LATENCY-1:0] occupied;
  wire [(LANES+1)*(LATENCY+1)-1:0] next_occupied = {occupied, entered, in_valid};
  wire [LANES:0] leaving = next_occupied[(LANES+1)*LATENCY+:LANES+1];

  wire [OUT_BYTES*LANES-1:0] live_enable, queued_enable;
  wire [8*OUT_BYTES*LANES-1:0] queued_data;
  wire queued, unused_full, unused_room;
  wire pack = queued && &packer_ready;

  tandem_queue #(.WIDTH(9 * OUT_BYTES * LANES), .ADDRESS_BITS(QUEUE_BITS)) finished (
      .clk(clk), .reset(!run),
      .write(leaving[LANES]), .write_data({live_enable, out_data}), .full(unused_full), .room(unused_room),
      .valid(queued), .data({queued_enable, queued_data}), .ready(pack));

  always @(posedge clk) begin
    entered <= enter;
    in_data <= windows;
    if (!run) begin
      index <= 0;
      more <= items != 0;
      under_way <= 0;
      occupied <= 0;
    end else begin
      if (enter) begin
        index <= next_index;
        more <= {next_index[31:2], 2'd0} < items;
      end
      if (enter != pack) under_way <= enter ? under_way + 1'b1 : under_way - 1'b1;
      occupied <= next_occupied[(LANES+1)*LATENCY-1:0];
    end
  end

  genvar l, s, b;
  generate
    for (l = 0; l < LANES; l = l + 1) begin : lane
      always @(posedge clk) begin
        in_index[32*l+:32] <= index | l;
        in_valid[l] <= enter && (index | l) < items;
      end
      assign live_enable[OUT_BYTES*l+:OUT_BYTES] = out_enable[OUT_BYTES*l+:OUT_BYTES] & {OUT_BYTES{leaving[l]}};
    end

    for (s = 0; s < SHELL_INPUTS; s = s + 1) begin : input_stream
      if (s < INPUTS) begin : used
        localparam START = sum_before(SPANS_IN, s);
        localparam SPAN = sum_before(SPANS_IN, s + 1) - START;
        localparam STRIDE = sum_before(STRIDES_IN, s + 1) - sum_before(STRIDES_IN, s);
        wire [8*(SPAN+(LANES-1)*STRIDE)-1:0] bytes;

        tandem_window #(.STEP(LANES * STRIDE), .SPAN(SPAN + (LANES - 1) * STRIDE)) window (
            .clk(clk), .reset(!run),
            .word_valid(in_word_valid[s]), .word(in_words[32*s+:32]), .word_ready(in_word_ready[s]),
            .valid(window_valid[s]), .bytes(bytes), .slide(enter));

        for (l = 0; l < LANES; l = l + 1) begin : lane
          assign windows[8*(IN_BYTES*l+START)+:8*SPAN] = bytes[8*STRIDE*l+:8*SPAN];
        end
      end else begin : spare
        wire unused = &{in_word_valid[s], in_words[32*s+:32]};
        assign in_word_ready[s] = 1'b0;
        assign window_valid[s] = 1'b1;
      end
    end

    for (s = 0; s < SHELL_OUTPUTS; s = s + 1) begin : output_stream
      if (s < OUTPUTS) begin : used
        localparam START = sum_before(STRIDES_OUT, s);
        localparam STRIDE = sum_before(STRIDES_OUT, s + 1) - START;
        wire [9*STRIDE*LANES-1:0] units;  // a byte under its enable
        wire [35:0] word;
        wire word_valid;

        for (b = 0; b < STRIDE * LANES; b = b + 1) begin : unit
          localparam SOURCE = OUT_BYTES * (b / STRIDE) + START + b % STRIDE;
          assign units[9*b+:9] = {queued_enable[SOURCE], queued_data[8*SOURCE+:8]};
        end

        tandem_gearbox #(.UNIT_BITS(9), .IN(STRIDE * LANES)) packer (
            .clk(clk), .reset(!run), .in_write(pack), .in_data(units), .in_ready(packer_ready[s]),
            .out_valid(word_valid), .out_data(word), .out_ready(out_room[s]));

        assign out_write[s] = word_valid && out_room[s];
        assign out_words[36*s+:36] =
            {word[35], word[26], word[17], word[8], word[34:27], word[25:18], word[16:9], word[7:0]};
      end else begin : spare
        wire unused = out_room[s];
        assign packer_ready[s] = 1'b1;
        assign out_write[s] = 1'b0;
        assign out_words[36*s+:36] = 0;
      end
    end

    if (INPUTS == 0) begin : no_inputs
      assign windows = 0;
    end
    if (OUTPUTS == 0) begin : no_outputs
      wire unused = &{queued_enable, queued_data};
    end
  endgenerate
endmodule

`default_nettype wire
