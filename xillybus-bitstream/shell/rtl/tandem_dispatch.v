// Walks a launch's range tile by tile, and gives each tile a seat. docs/fpga-manifest.md describes the launch's
// words. Before the first tile, it counts through 2^WARM_BITS clocks in which the engine clears its tables.
// With ROOM, it cuts dimension 0 into strips, which end where the shares of their tiles have filled that. It walks
// one strip after the other, and has no more tiles under way than the first has. Strips of several rows do not overlap.
`default_nettype none

module tandem_dispatch #(
    parameter [12:0] LANES = 1,
    parameter GROUPED = 1,  // else every work-group is one tile
    parameter SEAT_BITS = 5,
    parameter WARM_BITS = 5,
    parameter [17:0] ROOM = 0  // only without GROUPED
) (
    input  wire                 clk,
    input  wire                 reset,
    input  wire [32*13-1:0]     launch,
    input  wire [16:0]          share,     // steady after warming
    output wire                 warming,
    output wire [WARM_BITS-1:0] tick,
    output wire                 starts,
    output wire [SEAT_BITS-1:0] seat,
    output reg  [3*31-1:0]      first_id,  // of the tile's group
    output reg  [3*31-1:0]      group_id,
    output reg  [3*13-1:0]      local_id,  // of its first work-item
    output wire                 is_tail,   // it ends a row, and may have idle lanes
    input  wire                 frees,
    input  wire [SEAT_BITS-1:0] freed_seat,  // the first of a slot
    output reg                  done
);
  wire [3:0] shift = launch[32*10+:4];
  wire [SEAT_BITS-1:0] last_tile = launch[32*11+:SEAT_BITS];
  wire [SEAT_BITS:0] slots = launch[32*12+:SEAT_BITS+1];
  wire unused_full, unused_room, has_free, unused = &launch;
  wire [SEAT_BITS-1:0] free_seat;

  reg [WARM_BITS:0] clocks;
  reg [SEAT_BITS:0] opened, occupied;
  reg [SEAT_BITS-1:0] tile;
  reg more, is_first_strip, has_rows, drains;
  reg [17:0] shares;  // of this row of the strip, with the present tile's
  reg [30:0] strip_start;

  wire has_fresh = opened != slots && (ROOM == 0 || is_first_strip);
  wire fills_slot = starts && tile == last_tile;
  wire [2:0] group_ends, range_ends;
  wire [3:0] local_steps = {&group_ends, &group_ends[1:0], group_ends[0], 1'b1};
  wire row_ends = range_ends[0] || (ROOM != 0 && shares >= ROOM);
  wire [3:0] group_steps =
      {row_ends && &range_ends[2:1], row_ends && range_ends[1], row_ends, 1'b1} & {4{local_steps[3]}};
  wire strip_ends = starts && group_steps[3];

  assign warming = !clocks[WARM_BITS];
  assign tick = clocks[WARM_BITS-1:0];
  assign starts = !reset && !warming && more && !(ROOM != 0 && drains) && (has_fresh || has_free);
  assign seat = (has_fresh ? opened[SEAT_BITS-1:0] << shift : free_seat) | tile;
  assign is_tail = GROUPED ? group_ends[0] : range_ends[0];

  tandem_queue #(.WIDTH(SEAT_BITS), .ADDRESS_BITS(SEAT_BITS < 3 ? 3 : SEAT_BITS)) free (
      .clk(clk), .reset(reset), .write(frees), .write_data(freed_seat), .full(unused_full), .room(unused_room),
      .valid(has_free), .data(free_seat), .ready(fills_slot && !has_fresh));

  always @(posedge clk) begin
    if (warming) clocks <= clocks + 1'b1;
    if (starts) tile <= fills_slot ? 0 : tile + 1'b1;
    if (occupied == 0) drains <= 1'b0;
    if (strip_ends) {more, is_first_strip, drains} <= {!range_ends[0], 1'b0, has_rows};
    else if (starts && row_ends) has_rows <= 1'b1;
    if (reset) {is_first_strip, has_rows, drains} <= 3'b100;
    if (warming || starts) shares <= (warming || row_ends ? 18'd0 : shares) + {1'b0, share};
    if (reset || strip_ends) strip_start <= reset ? launch[30:0] : first_id[30:0] + {18'd0, LANES};
    if (fills_slot && has_fresh) opened <= opened + 1'b1;
    if (fills_slot != frees) occupied <= frees ? occupied - 1'b1 : occupied + 1'b1;
    done <= !more && occupied == 0;
    if (reset) {more, clocks, opened, occupied, tile, done} <= {1'b1, {WARM_BITS + 3 * SEAT_BITS + 4{1'b0}}};
  end

  genvar d;
  generate
    for (d = 0; d < 3; d = d + 1) begin : dimension
      wire [30:0] offset = launch[32*d+:31], last_first_id = launch[32*(3+d)+:31];
      wire [12:0] size = launch[32*(6+d)+:13];
      wire [12:0] next_local = local_id[13*d+:13] + (d == 0 ? LANES : 13'd1);
      wire has_strips = d == 0 && ROOM != 0;
      wire restarts = reset || (starts && group_steps[d+1] && !(has_strips && strip_ends));
      wire [30:0] start = has_strips && !reset ? strip_start : offset;

      assign group_ends[d] = !GROUPED || next_local >= size;
      assign range_ends[d] = first_id[31*d+:31] == last_first_id;

      always @(posedge clk) begin
        if (reset || (starts && local_steps[d])) local_id[13*d+:13] <= reset || group_ends[d] ? 13'd0 : next_local;
        if (restarts || (starts && group_steps[d])) begin
          first_id[31*d+:31] <= restarts ? start : first_id[31*d+:31] + {18'd0, size};
          group_id[31*d+:31] <= restarts ? 31'd0 : group_id[31*d+:31] + 1'b1;
        end
      end
    end
  endgenerate
endmodule

`default_nettype wire
