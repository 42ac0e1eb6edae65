// Plain logic, with no protocol: each word comes back doubled.
`default_nettype none

module tandem_top (
    input  wire        bus_clk,
    input  wire [31:0] user_w_write_32_data,
    input  wire        user_w_write_32_wren,
    input  wire        user_w_write_32_open,
    output wire        user_w_write_32_full,
    output wire [31:0] user_r_read_32_data,
    input  wire        user_r_read_32_rden,
    input  wire        user_r_read_32_open,
    output wire        user_r_read_32_empty,
    output wire        user_r_read_32_eof
);
  wire unused_room_32;

  tandem_fifo #(.WIDTH(32), .ADDRESS_BITS(9)) fifo_32 (
      .clk(bus_clk), .reset(!user_w_write_32_open && !user_r_read_32_open),
      .write(user_w_write_32_wren), .write_data(user_w_write_32_data + user_w_write_32_data),
      .full(user_w_write_32_full), .room(unused_room_32),
      .read(user_r_read_32_rden), .read_data(user_r_read_32_data), .empty(user_r_read_32_empty));

  assign user_r_read_32_eof = 1'b0;
endmodule

`default_nettype wire
