// Reads requests, carries out transfers, starts launches and frames the replies: the wire protocol, version 1.
`default_nettype none

module tandem_control #(
    parameter MEMORY_BYTES = 262144,
    parameter ADDRESS_BITS = 18,
    parameter MANIFEST_BYTES = 4,
    parameter KERNELS = 1,
    parameter INPUTS = 1,
    parameter OUTPUTS = 1,
    parameter SCALAR_WORDS = 1,
    parameter RESULT_WORDS = 1
) (
    input  wire                    clk,
    input  wire                    reset,

    input  wire                    request_valid,
    input  wire [31:0]             request_word,
    output reg                     request_ready,
    output wire                    request_is_check,
    input  wire                    request_intact,
    input  wire                    reply_room,
    output reg                     reply_write,
    output reg  [31:0]             reply_word,
    output wire                    reply_is_check,

    output reg  [ADDRESS_BITS-1:0] address,
    output wire [3:0]              write_enable,  // for the request's word
    input  wire [31:0]             read_data,
    input  wire [31:0]             manifest_word,
    output reg  [15:0]             index,         // of the manifest's word, the scalar or the result

    output wire                    forget,        // the last launch's streams
    output wire [INPUTS-1:0]       setup_input,
    output wire [OUTPUTS-1:0]      setup_output,
    output reg  [4:0]              setup_field,
    output wire                    setup_scalar,
    output wire [31:0]             kernel,
    output wire [31:0]             items,
    output reg                     launched,      // from the first item to the last result
    input  wire                    finished,
    input  wire [31:0]             result_word
);
  localparam [15:0] REQUEST_MAGIC = 16'h7A4D, REPLY_MAGIC = 16'hA7D4;
  localparam [7:0] VERSION = 1;
  localparam [7:0] IDENTIFY = 0, WRITE = 1, READ = 2, LAUNCH = 3;
  localparam [2:0]
      OK = 0, BAD_MAGIC = 1, BAD_VERSION = 2, BAD_CHECK = 3, BAD_OPERATION = 4, BAD_OPERAND = 5, NOT_OWNER = 6;
  localparam [3:0]
      HEADER = 0, STREAMS = 1, SCALARS = 2, HEADER_CHECK = 3, ANSWER = 4, IDENTITY = 5, FETCH = 6, STORE = 7,
      RUN = 8, DATA_CHECK = 9, RESULTS = 10, TRAILER = 11, HALTED = 12;
  localparam [ADDRESS_BITS-1:0] WORD_BYTES = 4;

  reg [3:0] state;
  reg [2:0] status;
  reg [31:0] command, tag, token, first, second, third, fourth;
  reg [31:0] bytes_left;
  reg [63:0] cycles;
  reg [15:0] streams;
  reg fetched;

  // Outlives a reset, as the memory does. It tells a host that returns whether its buffers are still there.
  reg [31:0] owner = 0;

  wire [7:0] operation = command[7:0];
  wire [15:0] inputs = third[15:0], outputs = third[31:16];
  wire [15:0] scalar_words = fourth[15:0], result_words = fourth[31:16];
  wire taken = request_valid && request_ready;
  wire streams_left = index != streams;
  wire fetch = state == FETCH && bytes_left != 0 && reply_room;

  wire transfer_fits = {1'b0, first} + {1'b0, second} <= MEMORY_BYTES;
  wire launch_fits = kernel < KERNELS && !(&items[31:2]) && inputs <= INPUTS && outputs <= OUTPUTS
      && scalar_words <= SCALAR_WORDS && result_words <= RESULT_WORDS;

  assign kernel = first;
  assign items = second;
  assign forget = state == HEADER;
  assign setup_scalar = state == SCALARS && taken;
  assign request_is_check = state == HEADER_CHECK || state == DATA_CHECK;
  assign reply_is_check = state == TRAILER && index == 3;

  genvar n;
  generate
    for (n = 0; n < INPUTS; n = n + 1) begin : input_stream
      assign setup_input[n] = state == STREAMS && taken && index < inputs && index == n;
    end
    for (n = 0; n < OUTPUTS; n = n + 1) begin : output_stream
      assign setup_output[n] = state == STREAMS && taken && index == inputs + n;
    end
    for (n = 0; n < 4; n = n + 1) begin : stored_byte
      assign write_enable[n] = state == STORE && request_valid && bytes_left > n;
    end
  endgenerate

  always @* begin
    case (state)
      HEADER, HEADER_CHECK, DATA_CHECK, HALTED: request_ready = 1'b1;
      STREAMS: request_ready = streams_left;
      SCALARS: request_ready = index != scalar_words;
      STORE: request_ready = bytes_left != 0;
      default: request_ready = 1'b0;
    endcase
  end

  always @* begin
    reply_write = reply_room;
    case (state)
      ANSWER: reply_word = index == 0 ? {REPLY_MAGIC, VERSION, operation} : index == 1 ? tag : {29'd0, status};
      IDENTITY: reply_word = index == 0 ? MEMORY_BYTES : index == 1 ? owner : MANIFEST_BYTES;
      TRAILER: reply_word = index == 0 ? {29'd0, status} : index == 1 ? cycles[31:0] : cycles[63:32];
      RESULTS: begin
        reply_write = reply_room && index != result_words;
        reply_word = result_word;
      end
      default: begin
        reply_write = fetched;
        reply_word = operation == READ ? read_data : manifest_word;
      end
    endcase
  end

  task enter(input [3:0] next);
    begin
      state <= next;
      index <= 0;
    end
  endtask

  task refuse(input [2:0] reason);
    begin
      status <= reason;
      enter(ANSWER);
    end
  endtask

  always @(posedge clk) begin
    fetched <= fetch;
    if (state == HEADER && index == 0) cycles <= 1;
    else if (state != TRAILER) cycles <= cycles + 1'b1;

    if (fetch || (state == STORE && taken)) begin
      address <= address + WORD_BYTES;
      bytes_left <= bytes_left < 4 ? 0 : bytes_left - 4;
    end

    case (state)
      HEADER:
      if (taken) begin
        if (index == 0) command <= request_word;
        {fourth, third, second, first, token, tag} <= {request_word, fourth, third, second, first, token};
        index <= index + 1'b1;
        streams <= fourth[15:0] + fourth[31:16];  // in the end, of the word that moves on to `third`
        setup_field <= 1;
        if (index == 6) begin
          if (command[31:16] != REQUEST_MAGIC) refuse(BAD_MAGIC);
          else if (command[15:8] != VERSION) refuse(BAD_VERSION);
          else enter(operation == LAUNCH ? STREAMS : HEADER_CHECK);
        end
      end

      STREAMS:
      if (!streams_left) enter(SCALARS);
      else if (taken) begin
        setup_field <= {setup_field[3:0], setup_field[4]};
        if (setup_field[4]) index <= index + 1'b1;
      end

      SCALARS:
      if (index == scalar_words) enter(HEADER_CHECK);
      else if (taken) index <= index + 1'b1;

      HEADER_CHECK:
      if (taken) begin
        address <= first[ADDRESS_BITS-1:0];
        bytes_left <= operation == IDENTIFY ? MANIFEST_BYTES : second;
        if (!request_intact) refuse(BAD_CHECK);
        else if (operation > LAUNCH) refuse(BAD_OPERATION);
        else if (operation == IDENTIFY) enter(ANSWER);
        else if (token != owner) refuse(NOT_OWNER);
        else if (operation == LAUNCH ? launch_fits : transfer_fits) enter(ANSWER);
        else refuse(BAD_OPERAND);
      end

      ANSWER:
      if (reply_write) begin
        index <= index + 1'b1;
        if (index == 2) begin
          launched <= status == OK && operation == LAUNCH;
          if (status != OK) enter(TRAILER);
          else enter(operation == IDENTIFY ? IDENTITY : operation == WRITE ? STORE : operation == READ ? FETCH : RUN);
        end
      end

      IDENTITY:
      if (reply_write) begin
        index <= index + 1'b1;
        if (index == 2) begin
          if (token != owner) owner <= first;
          enter(FETCH);
        end
      end

      FETCH:
      if (bytes_left == 0) enter(TRAILER);
      else if (fetch) index <= index + 1'b1;

      STORE: if (bytes_left == 0) enter(DATA_CHECK);

      RUN: if (finished) enter(DATA_CHECK);

      DATA_CHECK:
      if (taken) begin
        if (!request_intact) status <= BAD_CHECK;
        enter(launched ? RESULTS : TRAILER);
      end

      RESULTS:
      if (index == result_words) begin
        launched <= 1'b0;
        enter(TRAILER);
      end else if (reply_write) index <= index + 1'b1;

      TRAILER:
      if (reply_write) begin
        index <= index + 1'b1;
        // After a bad request nothing says where the next one starts, so the rest is ignored until a reset.
        if (index == 3) enter(status == OK ? HEADER : HALTED);
      end

      default: ;
    endcase

    if (reset) begin
      enter(HEADER);
      status <= OK;
      launched <= 1'b0;
      fetched <= 1'b0;
    end
  end
endmodule

`default_nettype wire
