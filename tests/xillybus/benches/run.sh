#!/bin/sh
# Usage: run.sh RTL WORK
set -eu
here=$(dirname "$0")
verilator --binary -Wno-lint -Wno-style +1364-2005ext+v --top-module benches -I"$here" -y "$1" --Mdir "$2" \
  -MAKEFLAGS "OPT_FAST=-O0 OPT_GLOBAL=-O0" "$here"/*.sv >/dev/null
"$2/Vbenches"
