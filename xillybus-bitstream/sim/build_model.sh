#!/bin/sh
# Usage: build_model.sh BITSTREAM CACHE [COPY]
# Verilates BITSTREAM/rtl into a shared object for tandem-sim, unless CACHE has it already.
# Prints the object's path, or copies it to COPY.
set -eu

fail() {
  echo "tandem-sim: $*" >&2
  exit 1
}

here=$(cd "$(dirname "$0")" && pwd)
[ -f "$1/rtl/tandem_top.v" ] || fail "$1 is not a bitstream folder: it has no rtl/tandem_top.v"
command -v verilator >/dev/null || fail "simulating $1 needs the packages verilator and g++"
mkdir -p "$2"
cache=$(cd "$2" && pwd)
rtl=$(cd "$1/rtl" && pwd)

runtime=$(verilator --getenv VERILATOR_ROOT)/include
tools="$(cat "$runtime/verilated_config.h" "$here/model.hpp" "$here/build_model.sh") ${CXX:=c++} ${CXXFLAGS:=-O1}"
digest() { { echo "$tools" && cat; } | sha256sum | cut -c1-32; }
model=$cache/$(cd "$rtl" && find . -maxdepth 1 ! -type d -exec sha256sum {} + | sort | digest).so
library=$cache/$(digest </dev/null).o

compile() {
  # shellcheck disable=SC2086  # both variables hold several words
  $CXX $CXXFLAGS -std=c++20 -w -fPIC -fvisibility=hidden -pthread -I"$here" -I"$runtime" -I"$runtime/vltstd" "$@"
}

# One translation unit, since each would spend seconds on Verilator's headers. Every port that is named
# like a Xillybus stream's data becomes a device file.
write_unit() {
  for file in Vtop*.cpp; do echo "#include \"$file\""; done
  cat <<'END'
#include "model.hpp"
#define STREAM(way, name, enable, blocked, eof) \
  model->ports.push_back({#name, #way[0] == 'w', sizeof top.user_##way##_##name##_data, \
                          &top.user_##way##_##name##_data, &top.user_##way##_##name##_open, \
                          &top.user_##way##_##name##_##enable, &top.user_##way##_##name##_##blocked, eof});
#define STREAM_w(name) STREAM(w, name, wren, full, nullptr)
#define STREAM_r(name) STREAM(r, name, rden, empty, &top.user_r_##name##_eof)
extern "C" __attribute__((visibility("default"))) tandem::sim::Model* tandem_model() {
  auto* model = new tandem::sim::ModelOf<Vtop, VerilatedContext>;
  Vtop& top = model->top;
END
  sed -n 's/.*(&user_\([wr]\)_\([A-Za-z0-9_]*\)_data,.*/  STREAM_\1(\2)/p' Vtop.h
  echo "  return model; }"
}

if [ ! -f "$model" ]; then
  work=$(mktemp -d "$cache/work.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' HUP INT TERM
  (cd "$rtl" && verilator --cc -O3 --x-assign fast --no-timing -Wno-fatal -Wno-lint -Wno-style \
    +1364-2005ext+v --top-module tandem_top --prefix Vtop --Mdir "$work" ./*.v >&2) ||
    fail "Verilator cannot read $rtl"
  (
    cd "$work"
    if [ ! -f "$library" ]; then
      printf '#include "%s"\n' verilated.cpp verilated_threads.cpp >library.cpp
      compile -c library.cpp
      mv library.o "$library"
    fi
    write_unit >unit.cpp
    compile -c unit.cpp || fail "tandem_top needs bus_clk and all the ports of each stream that it has"
    compile -shared unit.o "$library" -o model.so
    mv model.so "$model"
  )
fi

if [ $# -gt 2 ]; then cp "$model" "$3"; else echo "$model"; fi
