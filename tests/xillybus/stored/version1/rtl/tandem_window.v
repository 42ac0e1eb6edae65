// Turns a stream of words into a window of SPAN bytes that slides by STEP bytes a beat.
`default_nettype none

module tandem_window #(
    parameter STEP = 4,
    parameter SPAN = 4
) (
    input  wire              clk,
    input  wire              reset,
    input  wire              word_valid,
    input  wire [31:0]       word,
    output wire              word_ready,
    output wire              valid,
    output wire [8*SPAN-1:0] bytes,
    input  wire              slide  // only while valid
);
  localparam STEPS = (SPAN + STEP - 1) / STEP;
  localparam LEVEL_BITS = $clog2(STEPS + 1);

  wire newest_valid, take;
  wire [8*STEP-1:0] newest;

  tandem_gearbox #(.OUT(STEP)) gearbox (
      .clk(clk), .reset(reset), .in_write(word_valid && word_ready), .in_data(word), .in_ready(word_ready),
      .out_valid(newest_valid), .out_data(newest), .out_ready(take));

  generate
    if (STEPS == 1) begin : direct
      assign valid = newest_valid;
      assign bytes = newest;
      assign take = slide;
    end else begin : shifted
      reg [8*STEP*(STEPS-1)-1:0] history;
      reg [LEVEL_BITS-1:0] level;
      wire [8*STEP*STEPS-1:0] all = {newest, history};
      wire primed = level == STEPS[LEVEL_BITS-1:0] - 1'b1;

      assign valid = primed && newest_valid;
      assign bytes = all[8*SPAN-1:0];
      assign take = slide || !primed;

      always @(posedge clk) begin
        if (newest_valid && take) history <= all[8*STEP*STEPS-1:8*STEP];
        if (reset) level <= 0;
        else if (newest_valid && !primed) level <= level + 1'b1;
      end
    end
  endgenerate
endmodule

`default_nettype wire
