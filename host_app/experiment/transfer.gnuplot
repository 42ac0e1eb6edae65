# Draws one call's times from experiment.csv of the current folder. Argument: the call's name.
call = ARG1
data = "experiment.csv"

set terminal pngcairo size 1100, 520 font "sans,11" noenhanced
set output call.".png"
set datafile separator comma
set datafile missing NaN

is_fpga(row) = strcol("device")[1:8] eq "xillybus"
kilowords(fpga) = strcol("call") eq call && is_fpga(0) == fpga ? column("words") / 1024 : NaN

stats data using (strstrt(strcol("device"), "simulated") > 0) nooutput
simulated = STATS_max > 0 ? "simulated " : ""

set xlabel "32-bit words"
set xrange [0:17]
set xtics (1, 2, 4, 8, 12, 16) format "%gK" nomirror
set ytics nomirror
set grid ytics linetype 1 linecolor "#e0e0e0"
set linetype 1 linecolor "#1f77b4" linewidth 2 pointtype 7
set linetype 2 linecolor "#d95f02" linewidth 2 pointtype 5
set multiplot layout 1, 2 margins 0.1, 0.98, 0.22, 0.86 spacing 0.1 title call.", blocking" font "sans,14"

set title "Time of the call (mean and range)"
set ylabel "Microseconds"
set logscale y
set key at screen 0.1, 0.1 left top maxrows 2 Left reverse
name(fpga) = fpga ? simulated."xillybus" : "pthread"
plot for [fpga = 0:1] data using (kilowords(fpga)):"wall_us":"wall_min_us":"wall_max_us" \
         with yerrorlines linetype fpga + 1 title name(fpga).", wall", \
     for [fpga = 0:1] data using (kilowords(fpga)):"cpu_us" \
         with lines linetype fpga + 1 dashtype 2 title name(fpga).", caller's CPU"

set title "Work of the ".simulated."logic"
set ylabel "Bus cycles (10 ns each at 100 MHz)"
unset logscale y
set yrange [0:*]
plot data using (kilowords(1)):"device_cycles" with linespoints linetype 2 notitle
unset multiplot
