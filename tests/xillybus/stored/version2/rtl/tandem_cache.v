// Pages of one buffer, of 1 KiB each. The host decides which page lies in which frame; the cache tells it what
// is missing, and when a frame is first used. Ports are as for tandem_scratch. With writes there is one copy, and
// they also go on to a tandem_writer.
`default_nettype none

module tandem_cache #(
    parameter [11:0] ARGUMENT = 0,
    parameter ADDRESS_BITS = 32,  // at least 11
    parameter FRAMES = 2,         // a power of two, from 2 to 128
    parameter BANKS = 2,
    parameter WINDOW = 4,
    parameter ALIGN = 1,
    parameter READS = 2,
    parameter WRITES = 0,
    parameter COPIES = 1,
    parameter [8*(READS+WRITES)-1:0] LASTS = 0,  // each port's last byte in its window, the reads' rightmost
    parameter SLOTS = WRITES == 0 ? 1 : WRITES
) (
    input  wire                           clk,
    input  wire                           reset,
    input  wire [READS-1:0]               read_request,
    input  wire [32*READS-1:0]            read_address,
    output wire [READS-1:0]               read_granted,
    output wire [READS-1:0]               answered,
    output wire [8*WINDOW*COPIES-1:0]     answers,
    input  wire [SLOTS-1:0]               write_request,
    input  wire [(32+9*WINDOW)*SLOTS-1:0] writes,
    output wire [SLOTS-1:0]               write_granted,

    output wire                           store_request,
    output wire [32+9*WINDOW-1:0]         store,
    input  wire                           store_granted,
    output wire                           flush,        // the host must have all stores before it hears of a miss
    input  wire                           stores_idle,
    output wire                           idle,

    input  wire [60:0]                    supply,       // see tandem_pager
    output wire [33:0]                    message,
    input  wire                           message_ready
);
  localparam PAGE_BITS = ADDRESS_BITS - 10, FRAME_BITS = $clog2(FRAMES);
  localparam PAYLOAD = 9 * WINDOW + 8 + ADDRESS_BITS;
  localparam [3:0] MISS = 1, USED = 2;

  wire ours = supply[58:47] == ARGUMENT;
  wire announces = supply[60] && ours, fills = supply[59] && ours;
  wire [FRAME_BITS-1:0] fill_frame = supply[40+:FRAME_BITS];
  wire [7:0] fill_index = supply[39:32];
  wire unused = &{supply, read_address, write_request, writes, store_granted};

  reg [PAGE_BITS*FRAMES-1:0] pages;
  reg [FRAMES-1:0] present, used, unreported;
  wire [COPIES-1:0] misses, busy;
  wire [PAGE_BITS*COPIES-1:0] missing_pages;
  wire [FRAMES*COPIES-1:0] all_hits;

  // One question at a time: a miss, or else the first use of the frame that the scan has come to.
  reg asking, is_miss, is_second;
  reg [21:0] subject, missing_page;
  reg [FRAME_BITS-1:0] scan;
  reg [FRAMES-1:0] matched;
  wire [COPIES-1:0] first_miss = misses & -misses;
  wire reports = !asking && misses == 0 && used[scan] && unreported[scan];
  wire speaks = asking && (is_second || !is_miss || stores_idle);

  assign flush = asking && is_miss;
  assign idle = busy == 0;
  assign message = {speaks, is_second, is_second ? {10'd0, subject} : {is_miss ? MISS : USED, ARGUMENT, 16'd0}};

  integer i;
  always @* begin
    missing_page = 0;
    matched = 0;
    for (i = 0; i < COPIES; i = i + 1) begin
      if (first_miss[i] || COPIES == 1)
        missing_page[PAGE_BITS-1:0] = missing_page[PAGE_BITS-1:0] | missing_pages[PAGE_BITS*i+:PAGE_BITS];
      matched = matched | all_hits[FRAMES*i+:FRAMES];
    end
  end

  integer f;
  always @(posedge clk) begin
    if (!asking) begin
      asking <= misses != 0 || reports;
      is_miss <= misses != 0;
      subject <= misses != 0 ? missing_page : {{22 - FRAME_BITS{1'b0}}, scan};
      scan <= scan + 1'b1;
    end else if (speaks && message_ready) {asking, is_second} <= {2{!is_second}};
    used <= (used | matched) & present;
    unreported <= unreported | ~present;
    for (f = 0; f < FRAMES; f = f + 1) begin
      if (reports && scan == f[FRAME_BITS-1:0]) unreported[f] <= 1'b0;
      if (fill_frame == f[FRAME_BITS-1:0]) begin
        if (announces) pages[PAGE_BITS*f+:PAGE_BITS] <= supply[PAGE_BITS-1:0];
        if (announces || (fills && &fill_index)) present[f] <= fills;
      end
    end
    if (reset) {asking, is_second, scan, present} <= 0;
  end

  genvar c, p;
  generate
    for (c = 0; c < COPIES; c = c + 1) begin : copy
      localparam READERS = (READS - c + COPIES - 1) / COPIES, PORTS = READERS + WRITES;
      wire [PORTS-1:0] request, granted, next_label;
      wire [PAYLOAD*PORTS-1:0] payloads;
      wire [9*WINDOW-1:0] next_bytes;
      wire [7:0] next_last;
      wire [ADDRESS_BITS-1:0] next_address;

      // The access that has been looked up. One that straddles two pages takes a pass for each.
      reg [PORTS-1:0] label;
      reg [READERS-1:0] answer_label;
      reg [9*WINDOW-1:0] bytes;
      reg [31:0] address;
      reg [PAGE_BITS-1:0] page;
      reg [FRAME_BITS-1:0] frame;
      reg straddles, is_rest, hit, asked;

      wire holds = label != 0;
      wire stores = (label >> READERS) != 0;
      wire ends = !straddles || is_rest;
      wire can_pass = hit && !(stores && fills);
      wire passes = holds && can_pass && (!stores || !ends || store_granted);
      wire leaves = !holds || (passes && ends);
      wire [PAGE_BITS-1:0] sought = leaves ? next_address[ADDRESS_BITS-1:10] : passes ? page + 1'b1 : page;
      wire [1:0] parts = !passes ? 2'b00 : !straddles ? 2'b11 : is_rest ? 2'b10 : 2'b01;
      wire [FRAME_BITS-1:0] start_frame = is_rest ? frame - 1'b1 : frame;
      wire [10:0] next_end = {1'b0, next_address[9:0]} + {3'd0, next_last};
      wire unused_bits = &{next_end, address};

      for (p = 0; p < READERS; p = p + 1) begin : reader
        localparam PORT = COPIES * p + c;
        assign request[p] = read_request[PORT];
        assign payloads[PAYLOAD*p+:PAYLOAD] =
            {{WINDOW{9'd0}}, LASTS[8*PORT+:8], read_address[32*PORT+:ADDRESS_BITS]};
        assign read_granted[PORT] = granted[p];
        assign answered[PORT] = answer_label[p];
      end
      for (p = 0; p < WRITES; p = p + 1) begin : writer
        localparam START = (32 + 9 * WINDOW) * p;
        assign request[READERS+p] = write_request[p];
        assign payloads[PAYLOAD*(READERS+p)+:PAYLOAD] =
            {writes[START+32+:9*WINDOW], LASTS[8*(READS+p)+:8], writes[START+:ADDRESS_BITS]};
        assign write_granted[p] = granted[READERS+p];
      end
      if (c == 0) begin : onwards
        assign store_request = stores && ends && can_pass;
        assign store = {bytes, address};
      end

      tandem_arbiter #(.PORTS(PORTS), .WIDTH(PAYLOAD)) turns (
          .clk(clk), .reset(reset), .request(request), .payloads(payloads), .granted(granted),
          .label(next_label), .payload({next_bytes, next_last, next_address}), .ready(leaves));

      reg [FRAMES-1:0] hits, last_hits;
      reg [FRAME_BITS-1:0] matching_frame;
      integer m;
      always @* begin
        matching_frame = 0;
        for (m = 0; m < FRAMES; m = m + 1) begin
          hits[m] = present[m] && pages[PAGE_BITS*m+:PAGE_BITS] == sought;
          if (hits[m]) matching_frame = matching_frame | m[FRAME_BITS-1:0];
        end
      end

      always @(posedge clk) begin
        {page, frame, hit, last_hits} <= {sought, matching_frame, hits != 0, hits};
        asked <= holds && !hit && (asked || (first_miss[c] && !asking));
        answer_label <= leaves ? label[READERS-1:0] : {READERS{1'b0}};
        if (passes) is_rest <= 1'b1;
        if (leaves) begin
          {label, bytes, is_rest} <= {next_label, next_bytes, 1'b0};
          address <= 0;
          address[ADDRESS_BITS-1:0] <= next_address;
          straddles <= WINDOW > ALIGN && next_end[10];
        end
        if (reset) {label, answer_label} <= 0;
      end

      assign misses[c] = holds && !hit && !asked;
      assign busy[c] = holds || next_label != 0;
      assign missing_pages[PAGE_BITS*c+:PAGE_BITS] = page;
      assign all_hits[FRAMES*c+:FRAMES] = holds ? last_hits : {FRAMES{1'b0}};

      tandem_banks #(.ADDRESS_BITS(FRAME_BITS + 10), .BANKS(BANKS), .WINDOW(WINDOW), .ALIGN(ALIGN)) banks (
          .clk(clk), .fill(fills), .fill_address({fill_frame, fill_index, 2'd0}), .fill_word(supply[31:0]),
          .write(WRITES != 0 && stores ? parts : 2'b00), .write_address({start_frame, address[9:0]}),
          .write_data(bytes[8*WINDOW-1:0]), .write_enable(bytes[8*WINDOW+:WINDOW]),
          .read(parts), .read_address({start_frame, address[9:0]}), .read_data(answers[8*WINDOW*c+:8*WINDOW]));
    end

    if (WRITES == 0) begin : read_only
      assign write_granted = 0;
    end
  endgenerate
endmodule

`default_nettype wire
