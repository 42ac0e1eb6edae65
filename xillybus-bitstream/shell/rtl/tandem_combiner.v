// Joins stores into runs for a tandem_writer, where several rows are written at once. Each key has a line, in
// which one run grows while the one before is sent. Stores keep their order only if they have the same key.
`default_nettype none

module tandem_combiner #(
    parameter WINDOW = 4,    // at least 4, and at most a run
    parameter BANKS = 2,     // enough words for any window
    parameter ALIGN = 1,     // divides the length of every store, and its place in its window
    parameter WRITES = 2,
    parameter KEY_BITS = 3,  // at least 3
    parameter RUN_BITS = 5   // of a run's bytes
) (
    input  wire                            clk,
    input  wire                            reset,
    input  wire [WRITES-1:0]               write_request,
    input  wire [(32+9*WINDOW)*WRITES-1:0] writes,  // as for tandem_scratch
    input  wire [KEY_BITS*WRITES-1:0]      keys,
    output wire [WRITES-1:0]               write_granted,
    input  wire                            finish,  // there will be no more requests
    output wire                            done,
    output reg                             store_request,
    output wire [67:0]                     store,   // a window of a word
    input  wire                            store_granted
);
  localparam WRITE = 32 + 9 * WINDOW, KEYS = 1 << KEY_BITS, PLACE_BITS = KEY_BITS + 1 + RUN_BITS;
  localparam [RUN_BITS+1:0] RUN = 1 << RUN_BITS;

  wire [(KEY_BITS+WRITE)*WRITES-1:0] payloads;
  wire [WRITES-1:0] writer;
  wire [KEY_BITS-1:0] window_key;
  wire [31:0] window_address;
  wire [8*WINDOW-1:0] window_data;
  wire [WINDOW-1:0] window_enable;

  genvar p;
  generate
    for (p = 0; p < WRITES; p = p + 1) begin : port
      assign payloads[(KEY_BITS+WRITE)*p+:KEY_BITS+WRITE] = {keys[KEY_BITS*p+:KEY_BITS], writes[WRITE*p+:WRITE]};
    end
  endgenerate

  // The window's first stretch of neighbouring bytes that is still to go.
  reg [WINDOW-1:0] gone;
  wire [WINDOW-1:0] left = window_enable & ~gone, rest = left & ((left | (left - 1'b1)) + 1'b1);
  reg [RUN_BITS:0] next_start, next_end;
  integer b;
  always @* begin
    {next_start, next_end} = 0;
    for (b = WINDOW - ALIGN; b >= 0; b = b - ALIGN) if (left[b]) next_start = b[RUN_BITS:0];
    for (b = ALIGN; b <= WINDOW; b = b + ALIGN) if (left[b-1] && !rest[b-1]) next_end = b[RUN_BITS:0];
  end

  // A scan goes through all keys twice: to empty their lines after a reset, and to close their runs in the end.
  reg [KEY_BITS+1:0] scan;
  reg valid, clears, ends;
  reg [KEY_BITS-1:0] key;
  reg [31:0] address;
  reg [8*WINDOW-1:0] data;
  reg [WINDOW-1:0] stretch;
  reg [RUN_BITS:0] start, length;

  // The half of the line that its run lies in, the run's bytes, and the address after them.
  reg [RUN_BITS+33:0] lines[0:KEYS-1];
  reg next_to_send[0:KEYS-1];  // a half
  wire half;
  wire [RUN_BITS:0] bytes;
  wire [31:0] following;
  assign {half, bytes, following} = lines[key];

  wire [RUN_BITS+1:0] joined = {1'b0, bytes} + {1'b0, length};
  wire closes = !clears && bytes != 0 && (ends || address != following || joined > RUN);
  wire passes = valid && (!closes || half == next_to_send[key]);
  wire moves = !valid || passes;
  wire is_clearing = scan[KEY_BITS+:2] == 0;
  wire scans = is_clearing || (finish && writer == 0 && !scan[KEY_BITS+1]);
  wire takes = moves && !is_clearing;
  wire [RUN_BITS-1:0] kept = closes ? {RUN_BITS{1'b0}} : bytes[RUN_BITS-1:0];

  tandem_arbiter #(.PORTS(WRITES), .WIDTH(KEY_BITS + WRITE)) turns (
      .clk(clk), .reset(reset), .request(write_request), .payloads(payloads), .granted(write_granted),
      .label(writer), .payload({window_key, window_enable, window_data, window_address}),
      .ready(takes && (writer == 0 || rest == 0)));

  reg [PLACE_BITS-1:0] run_place;
  reg [RUN_BITS:0] placed_start;
  reg [8*WINDOW-1:0] placed_data;
  reg [WINDOW-1:0] placed_stretch;

  always @(posedge clk) begin
    if (moves) begin
      {valid, clears, ends} <= {scans || (writer != 0 && left != 0), is_clearing, scans};
      {key, data, stretch} <= {scans ? scan[KEY_BITS-1:0] : window_key, window_data, left & ~rest};
      address <= window_address + {{31 - RUN_BITS{1'b0}}, next_start};
      {start, length} <= {next_start, next_end - next_start};
      if (scans) scan <= scan + 1'b1;
    end
    if (takes) gone <= writer != 0 && rest != 0 ? ~rest : {WINDOW{1'b0}};
    if (passes)
      lines[key] <= {!clears && half != closes, ends ? {RUN_BITS + 1{1'b0}} : closes ? length : joined[RUN_BITS:0],
                     address + {{31 - RUN_BITS{1'b0}}, length}};
    {run_place, placed_start, placed_data} <= {key, half != closes, kept, start, data};
    placed_stretch <= passes && !ends ? stretch : {WINDOW{1'b0}};
    if (reset) {valid, scan, gone} <= 0;
  end

  // Closed runs go on word by word. The word on offer is read again in every clock.
  wire has_run, unused_full, unused_room;
  wire [KEY_BITS:0] run_line;
  wire [RUN_BITS:0] run_bytes;
  wire [31:0] run_end;
  wire [8*WINDOW-1:0] fetched;
  reg [RUN_BITS-3:0] position;
  reg [PLACE_BITS-3:0] store_place;
  reg [31:0] store_address;
  reg [3:0] store_mask;
  reg is_last;
  reg [KEY_BITS:0] runs_left;
  wire [RUN_BITS:0] to_go = run_bytes - {1'b0, position, 2'd0};
  wire steps = !store_request || store_granted, is_sent = store_granted && is_last, unused = &fetched;

  tandem_queue #(.WIDTH(KEY_BITS + RUN_BITS + 34), .ADDRESS_BITS(KEY_BITS)) runs (
      .clk(clk), .reset(reset), .write(passes && closes), .write_data({key, half, bytes, following}),
      .full(unused_full), .room(unused_room), .valid(has_run), .data({run_line, run_bytes, run_end}),
      .ready(steps && to_go <= 4));

  tandem_banks #(.ADDRESS_BITS(PLACE_BITS), .BANKS(BANKS), .WINDOW(WINDOW), .ALIGN(ALIGN)) banks (
      .clk(clk), .fill(1'b0), .fill_address({PLACE_BITS{1'b0}}), .fill_word(32'd0),
      .write(2'b11), .write_address(run_place - {{KEY_BITS{1'b0}}, placed_start}), .write_data(placed_data),
      .write_enable(placed_stretch),
      .read(2'b11), .read_address({steps ? {run_line, position} : store_place, 2'd0}), .read_data(fetched));

  assign store = {store_mask, fetched[31:0], store_address};
  assign done = scan[KEY_BITS+1] && !valid && runs_left == 0;

  always @(posedge clk) begin
    if (steps) begin
      {store_request, store_place, is_last} <= {has_run, run_line, position, to_go <= 4};
      store_address <= run_end - {{31 - RUN_BITS{1'b0}}, to_go};
      store_mask <= {to_go > 3, to_go > 2, to_go > 1, 1'b1};
      if (has_run) position <= to_go <= 4 ? {RUN_BITS - 2{1'b0}} : position + 1'b1;
    end
    if (is_sent || (valid && clears))
      next_to_send[is_sent ? store_place[RUN_BITS-1+:KEY_BITS] : key] <= is_sent && !store_place[RUN_BITS-2];
    if ((passes && closes) != is_sent) runs_left <= is_sent ? runs_left - 1'b1 : runs_left + 1'b1;
    if (reset) {store_request, position, runs_left} <= 0;
  end
endmodule

`default_nettype wire
