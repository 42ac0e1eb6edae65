# Usage: tclsh bundle_test.tcl BITSTREAM SCRATCH
# Runs add_to_bundle.tcl against stand-ins for Vivado and the vendor's demo, and lints what it leaves.
lassign $argv bitstream scratch
set kit [file join $scratch {a kit [with] $odd name}]
file delete -force $kit
file mkdir $kit

set demo_text {module xillydemo (
    input bus_clk, input [31:0] user_w_write_32_data,
    input user_w_write_32_wren, user_w_write_32_open, user_r_read_32_rden, user_r_read_32_open,
    output user_w_write_32_full, user_r_read_32_empty, user_r_read_32_eof, output [31:0] user_r_read_32_data);
  fifo_32x512 fifo_32
    (.clk(bus_clk), .din(user_w_write_32_data));
  assign  user_r_read_32_eof = 0;
endmodule
}
set sources [list [file join $kit xillydemo.v]]
set file [open [lindex $sources 0] w]
puts -nonewline $file $demo_text
close $file

foreach command {open_project reset_run launch_runs wait_on_run get_runs} { proc $command args {} }
proc get_files {quiet pattern} { lsearch -all -inline $::sources $pattern }
proc add_files {norecurse files} { lappend ::sources {*}$files }
proc remove_files {files} { set ::sources [lmap name $::sources { if {$name in $files} continue; set name }] }
proc get_property {name run} { dict get [list PROGRESS 100% STATS.WNS $::slack DIRECTORY impl_1] $name }

set argc 1
set argv [list [file join $kit xillydemo.xpr]]
set script [file join $bitstream add_to_bundle.tcl]

set slack -0.1
if {![catch {source $script} reason] || ![string match *timing* $reason]} { error "missed timing passed: $reason" }
set slack 0.1
source $script

if {[file size [file join $kit xillydemo.v.original]] != [string length $demo_text]} { error "no backup" }
cd $kit
set relative [lmap name $sources { string range $name [string length $kit/] end }]
exec verilator --lint-only -Wwarn-UNDRIVEN --top-module xillydemo {*}$relative
