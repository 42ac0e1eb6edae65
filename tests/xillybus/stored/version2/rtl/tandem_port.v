// One access of a block to a memory. The block stands still until the request is granted, and again LATENCY
// stages later until the answer is there. Answers come in the order of the requests.
`default_nettype none

module tandem_port #(
    parameter WIDTH = 32,
    parameter LATENCY = 3  // below 16; zero for an access without an answer
) (
    input  wire             clk,
    input  wire             reset,
    input  wire             advance,  // the block moves on
    input  wire             wanted,   // by the tile in the port's stage
    output wire             ready,
    output wire             request,
    input  wire             granted,
    input  wire             answered,
    input  wire [WIDTH-1:0] answer,
    output wire [WIDTH-1:0] data
);
  reg served;
  wire complete;

  assign request = wanted && !served;
  assign ready = (!request || granted) && complete;

  always @(posedge clk) served <= !reset && !advance && (served || granted);

  generate
    if (LATENCY == 0) begin : blind
      wire unused = &{answered, answer};
      assign complete = 1'b1;
      assign data = 0;
    end else begin : answers
      localparam BITS = $clog2(LATENCY + 2);
      reg [WIDTH-1:0] held[0:(1<<BITS)-1];
      reg [BITS-1:0] head, tail;
      reg [LATENCY:1] expected;
      wire [LATENCY:0] moved = {expected, wanted};

      assign complete = !moved[LATENCY] || head != tail;
      assign data = held[head];

      always @(posedge clk) if (answered) held[tail] <= answer;

      always @(posedge clk) begin
        if (advance) expected <= moved[LATENCY-1:0];
        if (advance && moved[LATENCY]) head <= head + 1'b1;
        if (answered) tail <= tail + 1'b1;
        if (reset) begin
          expected <= 0;
          head <= 0;
          tail <= 0;
        end
      end
    end
  endgenerate
endmodule

`default_nettype wire
