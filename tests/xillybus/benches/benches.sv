// Runs the benches side by side. Each drives one module with random stalls, and counts what it has checked.

module benches;
  localparam BENCHES = 31, CLOCKS = 30000, LEAST_CHECKS = 100;

  reg clk = 0, reset = 1;
  wire [32*BENCHES-1:0] checks;
  bit [32*BENCHES-1:0] halfway;

  queue_bench queue (clk, reset, checks[0+:32]);
  gearbox_bench gearbox (clk, reset, checks[32+:32]);
  window_bench window (clk, reset, checks[64+:32]);
  arbiter_bench arbiter (clk, reset, checks[96+:32]);
  port_bench port (clk, reset, checks[128+:32]);
  scratch_bench scratch (clk, reset, checks[160+:32]);
  cache_bench cache (clk, reset, checks[192+:32]);
  writer_bench writer (clk, reset, checks[224+:32]);
  atomics_bench atomics (clk, reset, checks[256+:32]);
  gather_bench gather (clk, reset, checks[288+:32]);
  entry_bench entry (clk, reset, checks[320+:32]);
  messages_bench outbox (clk, reset, checks[352+:32]);
  dispatch_bench dispatch (clk, reset, checks[384+:32]);
  tally_bench tally (clk, reset, checks[416+:32]);
  pager_bench pager (clk, reset, checks[448+:32]);
  memory_bench memory (clk, reset, checks[480+:32]);
  sender_bench sender (clk, reset, checks[512+:32]);
  crc_bench crc (clk, reset, checks[544+:32]);
  link_bench link (clk, reset, checks[576+:32]);
  control_bench control (clk, reset, checks[608+:32]);
  shell_bench shell (clk, reset, checks[640+:32]);
  stream_bench stream (clk, reset, checks[672+:32]);
  turns_bench turns (clk, reset, checks[704+:32]);
  inputs_bench inputs (clk, reset, checks[736+:32]);
  outputs_bench outputs (clk, reset, checks[768+:32]);
  adapter_bench adapter (clk, reset, checks[800+:32]);
  fifo_bench fifo (clk, reset, checks[832+:32]);
  banks_bench banks (clk, reset, checks[864+:32]);
  directory_bench directory (clk, reset, checks[896+:32]);
  combiner_bench combiner (clk, reset, checks[928+:32]);
  strips_bench strips (clk, reset, checks[960+:32]);

  initial begin
    for (int clock = 0; clock < CLOCKS; ++clock) begin
      #1 clk = 1;
      #1 clk = 0;
      reset = clock < 16;
      if (clock == CLOCKS / 2) halfway = checks;
    end
    for (int bench = 0; bench < BENCHES; ++bench)
      if (checks[32*bench+:32] - halfway[32*bench+:32] < LEAST_CHECKS) $fatal(1, "bench %0d has stood still", bench);
    $finish;
  end
endmodule
