# Draws the times of the call named in the variable `call`, from experiment.csv of the current folder.
# It keeps to what gnuplot 4.6 has, which is Xillinux's.

set terminal pngcairo size 1100, 520 font "sans,11" noenhanced
set output call.".png"
set datafile separator ","

# The header, and the call's rows for one device.
rows(fpga) = "< grep -e '^device,' -e '^.".(fpga ? "xillybus" : "pthread").".*,".call.",' experiment.csv"
simulated = system("grep -c simulated experiment.csv || true") ne "0" ? "simulated " : ""

set xlabel "32-bit words"
set xrange [0:17]
set xtics nomirror (1, 2, 4, 8, 12, 16)
set format x "%gK"
set ytics nomirror
set grid ytics linetype 1 linecolor rgb "#e0e0e0"
set style line 1 linetype 1 linecolor rgb "#1f77b4" linewidth 2 pointtype 7
set style line 2 linetype 1 linecolor rgb "#d95f02" linewidth 2 pointtype 5
set style line 3 linetype 1 linecolor rgb "#1f77b4" linewidth 1 pointtype 6
set style line 4 linetype 1 linecolor rgb "#d95f02" linewidth 1 pointtype 4
set tmargin at screen 0.86
set bmargin at screen 0.22
set multiplot title call.", blocking" font "sans,14"

set lmargin at screen 0.1
set rmargin at screen 0.49
set title "Time of the call (mean and range)"
set ylabel "Microseconds"
set logscale y
set key at screen 0.1, 0.1 left top maxrows 2 Left reverse
name(fpga) = fpga ? simulated."xillybus" : "pthread"
plot for [fpga = 0:1] rows(fpga) using (column("words") / 1024):"wall_us":"wall_min_us":"wall_max_us" \
         with yerrorlines linestyle fpga + 1 title name(fpga).", wall", \
     for [fpga = 0:1] rows(fpga) using (column("words") / 1024):"cpu_us" \
         with linespoints linestyle fpga + 3 title name(fpga).", caller's CPU"

set lmargin at screen 0.59
set rmargin at screen 0.98
set title "Work of the ".simulated."logic"
set ylabel "Bus cycles (10 ns each at 100 MHz)"
unset logscale y
set yrange [0:*]
plot rows(1) using (column("words") / 1024):"device_cycles" with linespoints linestyle 2 notitle
unset multiplot
