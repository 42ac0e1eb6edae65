// Local or private memory. Each clock it takes one write, and one read for each copy of its contents.
// Read port p uses copy p % COPIES. A read sees every write that was granted before it.
`default_nettype none

module tandem_scratch #(
    parameter ADDRESS_BITS = 12,
    parameter BANKS = 2,
    parameter WINDOW = 4,
    parameter ALIGN = 1,
    parameter READS = 2,
    parameter WRITES = 2,
    parameter COPIES = 1
) (
    input  wire                       clk,
    input  wire                       reset,
    input  wire [READS-1:0]           read_request,
    input  wire [32*READS-1:0]        read_address,
    output wire [READS-1:0]           read_granted,
    output wire [READS-1:0]           answered,
    output wire [8*WINDOW*COPIES-1:0] answers,
    input  wire [WRITES-1:0]          write_request,
    input  wire [(32+9*WINDOW)*WRITES-1:0] writes,  // each has its enables above its data above its address
    output wire [WRITES-1:0]          write_granted
);
  wire [WRITES-1:0] writer;
  wire [31:0] address;
  wire [8*WINDOW-1:0] data;
  wire [WINDOW-1:0] enable;
  wire unused = &{address, read_address};

  tandem_arbiter #(.PORTS(WRITES), .WIDTH(32 + 9 * WINDOW)) write_turns (
      .clk(clk), .reset(reset), .request(write_request), .payloads(writes), .granted(write_granted),
      .label(writer), .payload({enable, data, address}), .ready(1'b1));

  genvar c, p;
  generate
    for (c = 0; c < COPIES; c = c + 1) begin : copy
      localparam PORTS = (READS - c + COPIES - 1) / COPIES;
      wire [PORTS-1:0] request, granted, reader;
      wire [ADDRESS_BITS*PORTS-1:0] addresses;
      wire [ADDRESS_BITS-1:0] chosen;
      reg [PORTS-1:0] label;

      for (p = 0; p < PORTS; p = p + 1) begin : port
        assign request[p] = read_request[COPIES*p+c];
        assign addresses[ADDRESS_BITS*p+:ADDRESS_BITS] = read_address[32*(COPIES*p+c)+:ADDRESS_BITS];
        assign read_granted[COPIES*p+c] = granted[p];
        assign answered[COPIES*p+c] = label[p];
      end

      tandem_arbiter #(.PORTS(PORTS), .WIDTH(ADDRESS_BITS)) read_turns (
          .clk(clk), .reset(reset), .request(request), .payloads(addresses), .granted(granted),
          .label(reader), .payload(chosen), .ready(1'b1));

      always @(posedge clk) label <= reader;

      tandem_banks #(.ADDRESS_BITS(ADDRESS_BITS), .BANKS(BANKS), .WINDOW(WINDOW), .ALIGN(ALIGN)) banks (
          .clk(clk), .fill(1'b0), .fill_address({ADDRESS_BITS{1'b0}}), .fill_word(32'd0),
          .write(2'b11), .write_address(address[ADDRESS_BITS-1:0]), .write_data(data),
          .write_enable(writer == 0 ? {WINDOW{1'b0}} : enable),
          .read(2'b11), .read_address(chosen), .read_data(answers[8*WINDOW*c+:8*WINDOW]));
    end
  endgenerate
endmodule

`default_nettype wire
