// The shell's end of the two Xillybus streams: a FIFO and a running checksum each way.
`default_nettype none

module tandem_link (
    input  wire        clk,
    output wire        reset,  // either device file is closed

    input  wire [31:0] user_w_write_32_data,
    input  wire        user_w_write_32_wren,
    input  wire        user_w_write_32_open,
    output wire        user_w_write_32_full,
    output wire [31:0] user_r_read_32_data,
    input  wire        user_r_read_32_rden,
    input  wire        user_r_read_32_open,
    output wire        user_r_read_32_empty,

    output wire        request_valid,
    output wire [31:0] request_word,
    input  wire        request_ready,
    input  wire        request_is_check,  // the word taken now ends a checked part
    output wire        request_intact,    // the word is the checksum of that part

    output wire        reply_room,
    input  wire        reply_write,
    input  wire [31:0] reply_word,
    input  wire        reply_is_check     // send the checksum in the word's place
);
  assign reset = !(user_w_write_32_open && user_r_read_32_open);

  // Each FIFO is emptied by its own file alone, since an open stream's flags may not jump.
  wire unused_room;
  wire request_taken = request_valid && request_ready;
  wire [31:0] request_crc;

  tandem_queue requests (
      .clk(clk), .reset(!user_w_write_32_open),
      .write(user_w_write_32_wren), .write_data(user_w_write_32_data),
      .full(user_w_write_32_full), .room(unused_room),
      .valid(request_valid), .data(request_word), .ready(request_ready || reset));

  tandem_crc request_check (
      .clk(clk), .restart(reset || (request_taken && request_is_check)),
      .add(request_taken), .word(request_word), .crc(request_crc));

  assign request_intact = request_word == request_crc;

  reg staged;
  reg staged_is_check;
  reg [31:0] staged_word;
  wire unused_full;
  wire [31:0] reply_crc;

  always @(posedge clk) begin
    staged <= reply_write && !reset;
    staged_is_check <= reply_is_check;
    staged_word <= reply_word;
  end

  tandem_crc reply_check (
      .clk(clk), .restart(reset || (staged && staged_is_check)),
      .add(staged), .word(staged_word), .crc(reply_crc));

  tandem_fifo replies (
      .clk(clk), .reset(!user_r_read_32_open),
      .write(staged), .write_data(staged_is_check ? reply_crc : staged_word),
      .full(unused_full), .room(reply_room),
      .read(user_r_read_32_rden), .read_data(user_r_read_32_data), .empty(user_r_read_32_empty));
endmodule

`default_nettype wire
