// The atomic operations of one width on one memory, through a read port and a write port of it.
// Operations on different words overlap.
`default_nettype none

module tandem_atomics #(
    parameter WIDTH = 32,
    parameter PORTS = 2,
    parameter [9:0] OPERATIONS = 10'h3FF  // a bit for each that may occur
) (
    input  wire                          clk,
    input  wire                          reset,
    input  wire [PORTS-1:0]              request,
    input  wire [(36+2*WIDTH)*PORTS-1:0] payloads,  // each: operation, expected value, operand, address
    output wire [PORTS-1:0]              granted,
    output wire [PORTS-1:0]              finished,
    output reg  [WIDTH-1:0]              old,
    output wire                          idle,

    output wire                          read_request,
    output wire [31:0]                   read_address,
    input  wire                          read_granted,
    input  wire                          answered,
    input  wire [WIDTH-1:0]              answer,
    output wire                          write_request,
    output reg  [31:0]                   write_address,
    output reg  [WIDTH-1:0]              write_data,
    input  wire                          write_granted
);
  localparam PAYLOAD = 36 + 2 * WIDTH, DEPTH = 8;
  localparam [3:0]
      ADD = 0, AND = 1, OR = 2, XOR = 3, MIN = 4, MAX = 5, UMIN = 6, UMAX = 7, EXCHANGE = 8, COMPARE_EXCHANGE = 9;

  wire [PORTS-1:0] next_label;
  wire [PAYLOAD-1:0] next;

  tandem_arbiter #(.PORTS(PORTS), .WIDTH(PAYLOAD)) turns (
      .clk(clk), .reset(reset), .request(request), .payloads(payloads), .granted(granted),
      .label(next_label), .payload(next), .ready(read_granted));

  // A ring of the operations under way. Those whose words share a key wait for each other.
  reg [PORTS+PAYLOAD-1:0] ring[0:DEPTH-1];
  reg [WIDTH-1:0] contents[0:DEPTH-1];
  reg [8*DEPTH-1:0] keys;
  reg [DEPTH-1:0] taken;
  reg [3:0] issued, read, computed;
  reg [2:0] retiring;
  reg [PORTS-1:0] label;
  reg collides;

  integer e;
  always @* begin
    collides = taken[issued[2:0]];
    for (e = 0; e < DEPTH; e = e + 1) collides = collides || (taken[e] && keys[8*e+:8] == next[9:2]);
  end

  wire [PORTS-1:0] its_label;
  wire [3:0] operation;
  wire [WIDTH-1:0] expected, operand;
  wire [31:0] address;
  wire [WIDTH-1:0] value = contents[computed[2:0]];
  wire [15:0] is = {6'd0, OPERATIONS} & (OPERATIONS == 1 ? 16'd1 : 16'd1 << operation);
  wire less = $signed(operand) < $signed(value), below = operand < value;
  wire replaces = is[EXCHANGE] || (is[COMPARE_EXCHANGE] && value == expected)
      || (is[MIN] && less) || (is[MAX] && !less) || (is[UMIN] && below) || (is[UMAX] && !below);
  wire retires = label != 0 && (!write_request || write_granted);
  wire computes = computed != read && (label == 0 || retires);
  wire unused = &is;

  assign {its_label, operation, expected, operand, address} = ring[computed[2:0]];
  assign read_request = next_label != 0 && !collides;
  assign read_address = next[31:0];
  // What did not change is not written, so a failed attempt on a lock cannot undo a plain store that frees it.
  assign write_request = label != 0 && write_data != old;
  assign finished = retires ? label : {PORTS{1'b0}};
  assign idle = next_label == 0 && taken == 0;

  always @(posedge clk) begin
    if (read_granted) ring[issued[2:0]] <= {next_label, next};
    if (answered) contents[read[2:0]] <= answer;
  end

  integer k;
  always @(posedge clk) begin
    if (retires) label <= 0;
    for (k = 0; k < DEPTH; k = k + 1)
      if (retires && retiring == k[2:0]) taken[k] <= 1'b0;
      else if (read_granted && issued[2:0] == k[2:0]) {taken[k], keys[8*k+:8]} <= {1'b1, next[9:2]};
    if (read_granted) issued <= issued + 1'b1;
    if (answered) read <= read + 1'b1;
    if (computes) begin
      {label, old, write_address, retiring} <= {its_label, value, address, computed[2:0]};
      write_data <= is[ADD] ? value + operand : is[AND] ? value & operand : is[OR] ? value | operand
                  : is[XOR] ? value ^ operand : replaces ? operand : value;
      computed <= computed + 1'b1;
    end
    if (reset) {taken, issued, read, computed, label} <= 0;
  end
endmodule

`default_nettype wire
