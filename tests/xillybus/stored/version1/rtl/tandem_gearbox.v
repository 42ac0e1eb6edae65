// Regroups a stream from IN units a beat to OUT units a beat, lowest first. The narrower side never waits.
`default_nettype none

module tandem_gearbox #(
    parameter UNIT_BITS = 8,
    parameter IN = 4,
    parameter OUT = 4
) (
    input  wire                     clk,
    input  wire                     reset,
    input  wire                     in_write,  // only while in_ready
    input  wire [UNIT_BITS*IN-1:0]  in_data,
    output wire                     in_ready,
    output wire                     out_valid,
    output wire [UNIT_BITS*OUT-1:0] out_data,
    input  wire                     out_ready
);
  // Units move in groups as large as divide both sides, one of which is a word.
  localparam GROUP = IN % 4 == 0 && OUT % 4 == 0 ? 4 : IN % 2 == 0 && OUT % 2 == 0 ? 2 : 1;
  localparam GROUP_BITS = UNIT_BITS * GROUP;
  localparam IN_GROUPS = IN / GROUP;
  localparam OUT_GROUPS = OUT / GROUP;
  localparam CAPACITY = IN_GROUPS + OUT_GROUPS - 1;
  localparam LEVEL_BITS = $clog2(CAPACITY + 1);
  localparam [LEVEL_BITS-1:0] ARRIVING = IN_GROUPS[LEVEL_BITS-1:0];
  localparam [LEVEL_BITS-1:0] LEAVING = OUT_GROUPS[LEVEL_BITS-1:0];

  reg [GROUP_BITS*CAPACITY-1:0] groups, next_groups;
  reg [LEVEL_BITS-1:0] level;

  wire leaves = out_valid && out_ready;
  wire [LEVEL_BITS-1:0] kept = leaves ? level - LEAVING : level;

  assign in_ready = kept < LEAVING;
  assign out_valid = level >= LEAVING;
  assign out_data = groups[UNIT_BITS*OUT-1:0];

  // What lies above the level means nothing, so the input is copied there whether it is written or not.
  integer place;
  always @* begin
    next_groups = leaves ? groups >> UNIT_BITS * OUT : groups;
    for (place = 0; place < OUT_GROUPS; place = place + 1)
      if (kept == place[LEVEL_BITS-1:0]) next_groups[GROUP_BITS*place+:UNIT_BITS*IN] = in_data;
  end

  always @(posedge clk) begin
    groups <= next_groups;
    level <= reset ? {LEVEL_BITS{1'b0}} : in_write ? kept + ARRIVING : kept;
  end
endmodule

`default_nettype wire
