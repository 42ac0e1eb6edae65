#!/bin/sh
# Runs the command, or exits with the status of a skipped test if the machine has no GPU of NVIDIA's.
nvidia-smi --list-gpus 2>/dev/null | grep -q '^GPU' || {
  echo "skipped: there is no GPU"
  exit 77
}
exec "$@"
