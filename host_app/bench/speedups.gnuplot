# Draws speedups.csv of the current folder. Arguments: the number of kernels, the number of peers.
kernels = ARG1 + 0
peers = ARG2 + 0

set terminal pngcairo size 900, 150 + 17 * kernels font "sans,10" noenhanced
set output "speedups.png"
set datafile separator comma
set datafile columnheaders
set title "Speed-up over each peer; the bar is against the faster one"
set xlabel "Peer's time / ours"
set logscale x 2
set xrange [*<0.5:2<*]
set yrange [-0.7:kernels - 0.3]
set tics nomirror
set ytics scale 0
set grid xtics linetype 1 linecolor "#e0e0e0"
set key bottom right reverse Left
set linetype 1 linecolor "#d95f02" pointtype 7
set linetype 2 linecolor "#1b5e20" pointtype 13
set style fill solid noborder
set arrow from 1, graph 0 to 1, graph 1 nohead front

plot "speedups.csv" using 2:0:(1):2:($0 - 0.35):($0 + 0.35):ytic(1) with boxxyerror linecolor "#9ecae1" notitle, \
     for [peer = 1:peers] "" using (column(2 + peer)):0 with points linetype peer \
         title columnheader(2 + peer)
