# Puts this folder's logic in the place of the 32-bit loopback in a Xillybus demo project, and builds it:
#   vivado -mode batch -source add_to_bundle.tcl -tclargs BUNDLE/verilog/vivado/xillydemo.xpr
# It may be run again, from this or another folder. The demo's source is kept as xillydemo.v.original.

proc replace_once {text pattern replacement what} {
  if {[regsub -all -- $pattern $text $replacement changed] != 1} {
    error "xillydemo.v does not have exactly one $what: wire tandem_top in by hand, as README.md shows"
  }
  return $changed
}

proc wire_in {demo} {
  set file [open $demo]
  set text [read $file]
  close $file
  if {[regexp {\mtandem_top\M} $text]} return

  set ports {}
  foreach port {
    bus_clk user_w_write_32_data user_w_write_32_wren user_w_write_32_open user_w_write_32_full
    user_r_read_32_data user_r_read_32_rden user_r_read_32_open user_r_read_32_empty user_r_read_32_eof
  } {
    append ports "      .${port}($port),\n"
  }
  set text [replace_once $text {\mfifo_32x512\s+fifo_32\s*\([^;]*;} \
      "tandem_top tandem (\n$ports      .working());" "loopback FIFO called fifo_32"]
  set text [replace_once $text {\massign\s+user_r_read_32_eof\s*=[^;]*;} "" "assignment to user_r_read_32_eof"]

  file copy -force $demo $demo.original
  set file [open $demo w]
  puts -nonewline $file $text
  close $file
}

proc add_sources {from to} {
  set earlier [get_files -quiet */tandem_rtl/*]
  if {[llength $earlier]} { remove_files $earlier }
  file delete -force $to
  file copy $from $to
  add_files -norecurse [glob -directory $to *.v]
}

proc build {} {
  reset_run synth_1
  launch_runs impl_1 -to_step write_bitstream
  wait_on_run impl_1
  set run [get_runs impl_1]
  if {[get_property PROGRESS $run] ne "100%"} { error "the build failed: see the logs of synth_1 and impl_1" }
  if {[get_property STATS.WNS $run] < 0} { error "the design misses its timing: do not load this bitstream" }
  puts "The bitstream is [file join [get_property DIRECTORY $run] xillydemo.bit]"
}

if {$argc != 1} { error "give the bundle's project, xillydemo.xpr, after -tclargs" }
set here [file dirname [file normalize [info script]]]
set project [file normalize [lindex $argv 0]]

open_project $project
set demo [get_files -quiet */xillydemo.v]
if {[llength $demo] != 1} { error "the project has no xillydemo.v: use the bundle's Verilog project" }
wire_in [lindex $demo 0]
add_sources [file join $here rtl] [file join [file dirname $project] tandem_rtl]
build
