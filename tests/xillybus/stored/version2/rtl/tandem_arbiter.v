// Takes one request a clock from its ports, in turn, into a register.
`default_nettype none

module tandem_arbiter #(
    parameter PORTS = 2,
    parameter WIDTH = 8
) (
    input  wire                   clk,
    input  wire                   reset,
    input  wire [PORTS-1:0]       request,
    input  wire [PORTS*WIDTH-1:0] payloads,
    output wire [PORTS-1:0]       granted,
    output reg  [PORTS-1:0]       label,  // the port whose request the register holds, or zero
    output reg  [WIDTH-1:0]       payload,
    input  wire                   ready
);
  reg [PORTS-1:0] later;  // the ports after the one that was served last
  reg [PORTS-1:0] chosen, after_chosen;
  reg [WIDTH-1:0] selected;
  reg found;

  wire accepts = label == 0 || ready;
  wire [PORTS-1:0] candidates = |(request & later) ? request & later : request;

  assign granted = accepts ? chosen : {PORTS{1'b0}};

  integer p;
  always @* begin
    found = 1'b0;
    selected = 0;
    for (p = 0; p < PORTS; p = p + 1) begin
      after_chosen[p] = found;
      chosen[p] = candidates[p] && !found;
      found = found || candidates[p];
      if (chosen[p] || PORTS == 1) selected = selected | payloads[WIDTH*p+:WIDTH];
    end
  end

  always @(posedge clk) begin
    if (accepts) begin
      label <= chosen;
      payload <= selected;
      later <= after_chosen;
    end
    if (reset) begin
      label <= 0;
      later <= 0;
    end
  end
endmodule

`default_nettype wire
