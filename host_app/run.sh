#!/usr/bin/env bash
# Runs the experiment on pthread and xillybus, and writes a CSV and two graphs. Needs a finished build.
# Installed, it is tandem-experiment, and uses the programs beside it and the registered platform.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
build=$here/../build
plot=$here/experiment/transfer.gnuplot
out=
if [[ -x $here/host_app ]]; then
  build=$here/..
  plot=$here/../share/tandem/transfer.gnuplot
  out=experiment
fi
simulate=true

usage() {
  cat <<TEXT
Usage: $0 [--board] [--build DIR] [--out DIR]
  --board      use the real FPGA's device files instead of the simulator
  --build DIR  the build tree; default: build/
  --out DIR    where the CSV and the graphs go; default: experiment/ in the build tree, or here when installed
TEXT
}

while (($#)); do
  case $1 in
    --board) simulate=false ;;
    --build) build=${2:?--build needs a folder} && shift ;;
    --out) out=${2:?--out needs a folder} && shift ;;
    -h | --help) usage && exit ;;
    *) usage >&2 && exit 2 ;;
  esac
  shift
done

if [[ ! -x $build/bin/host_app ]]; then
  echo "$build/bin/host_app is missing; run scripts/build" >&2
  exit 1
fi
build=$(realpath "$build")
if [[ -d $build/icd ]]; then export OCL_ICD_VENDORS=$build/icd; fi

launcher=()
if $simulate; then launcher=("$build/bin/tandem-sim" --); fi
cpu_rows=$(POCL_DEVICES=pthread "$build/bin/host_app")
fpga_rows=$(POCL_DEVICES=xillybus ${launcher[@]+"${launcher[@]}"} "$build/bin/host_app")

out=$(realpath -m -- "${out:-$build/experiment}")
mkdir -p "$out"
cd "$out"
printf '%s\n' "$cpu_rows" "$(tail -n +2 <<<"$fpga_rows")" >experiment.csv
echo "Wrote $out/experiment.csv"
for call in clEnqueueWriteBuffer clEnqueueReadBuffer; do
  gnuplot -e "call = '$call'" "$plot"
  echo "Wrote $out/$call.png"
done
