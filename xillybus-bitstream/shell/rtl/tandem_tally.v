// Collects atomic additions whose results nobody asks for, in tables that each take one a clock. Port p uses
// table p % COPIES. In the end, each word's sum goes on as one addition.
`default_nettype none

module tandem_tally #(
    parameter INDEX_BITS = 8,
    parameter PORTS = 2,
    parameter COPIES = 1
) (
    input  wire                  clk,
    input  wire                  reset,
    input  wire                  clear,  // the word at clear_index
    input  wire [INDEX_BITS-1:0] clear_index,
    input  wire [PORTS-1:0]      request,
    input  wire [64*PORTS-1:0]   payloads,  // each has its addend above its address
    output wire [PORTS-1:0]      granted,
    input  wire                  finish,    // there will be no more requests
    output wire                  done,
    output wire                  sum_request,
    output reg  [63:0]           sum,       // like a payload
    input  wire                  sum_granted
);
  reg draining, fetched, offered;
  reg [INDEX_BITS:0] position;
  reg [INDEX_BITS-1:0] fetched_index;
  reg [31:0] total;
  wire [COPIES-1:0] busy;
  wire [32*COPIES-1:0] parts;
  wire [INDEX_BITS*COPIES-1:0] indices;
  reg [INDEX_BITS-1:0] reach, reached;  // no word beyond has been added to
  wire is_past = position > {1'b0, reach};
  wire steps = !sum_request || sum_granted;
  wire unused = &payloads;

  assign sum_request = offered && sum[63:32] != 0;
  assign done = draining && is_past && !fetched && !offered;

  integer i;
  always @* begin
    total = 0;
    for (i = 0; i < COPIES; i = i + 1) total = total + parts[32*i+:32];
    reached = reach;
    for (i = 0; i < COPIES; i = i + 1) reached = reached | indices[INDEX_BITS*i+:INDEX_BITS];
  end

  always @(posedge clk) begin
    if (finish && busy == 0) draining <= 1'b1;
    if (draining && steps) begin
      if (!is_past) position <= position + 1'b1;
      {fetched, fetched_index} <= {!is_past, position[INDEX_BITS-1:0]};
      {offered, sum} <= {fetched, total, {30 - INDEX_BITS{1'b0}}, fetched_index, 2'd0};
    end
    reach <= reached;
    if (reset) {draining, fetched, offered, position, reach} <= 0;
  end

  genvar c, p;
  generate
    for (c = 0; c < COPIES; c = c + 1) begin : copy
      localparam OWN = (PORTS - c + COPIES - 1) / COPIES, WIDTH = 32 + INDEX_BITS;
      wire [OWN-1:0] own_request, own_granted, label;
      wire [WIDTH*OWN-1:0] own_payloads;
      wire [INDEX_BITS-1:0] next_index;
      wire [31:0] next_addend;

      for (p = 0; p < OWN; p = p + 1) begin : port
        localparam PORT = COPIES * p + c;
        assign own_request[p] = request[PORT];
        assign own_payloads[WIDTH*p+:WIDTH] = {payloads[64*PORT+32+:32], payloads[64*PORT+2+:INDEX_BITS]};
        assign granted[PORT] = own_granted[p];
      end

      tandem_arbiter #(.PORTS(OWN), .WIDTH(WIDTH)) turns (
          .clk(clk), .reset(reset), .request(own_request), .payloads(own_payloads), .granted(own_granted),
          .label(label), .payload({next_addend, next_index}), .ready(1'b1));

      reg [31:0] words[0:(1<<INDEX_BITS)-1];
      reg [31:0] word, addend, written;
      reg [INDEX_BITS-1:0] index;
      reg adds, follows;  // the word was read while the addition before wrote it
      wire [31:0] updated = clear ? 32'd0 : (follows ? written : word) + addend;

      always @(posedge clk) begin
        {adds, index, addend, written} <= {label != 0, next_index, next_addend, updated};
        follows <= adds && index == next_index;
        if (adds || clear) words[clear ? clear_index : index] <= updated;
        if (steps) word <= words[draining ? position[INDEX_BITS-1:0] : next_index];
      end

      assign busy[c] = label != 0 || adds;
      assign parts[32*c+:32] = word;
      assign indices[INDEX_BITS*c+:INDEX_BITS] = adds ? index : {INDEX_BITS{1'b0}};
    end
  endgenerate
endmodule

`default_nettype wire
