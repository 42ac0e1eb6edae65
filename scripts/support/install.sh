#!/bin/sh
# Comes in the tarball: puts what is under files/ in place, or with --remove takes it away. Honours DESTDIR.
set -eu
root=$(realpath -m -- "${DESTDIR:-/}")
cd "$(dirname "$0")/files"

add() {
  find . -type f | while IFS= read -r file; do
    if [ -x "$file" ]; then mode=755; else mode=644; fi
    install -D -m "$mode" "$file" "$root/$file"
  done
  echo "Tandem is installed. Try: host_app"
  if [ "$root" = / ] && find . -name libtandem.so -exec ldd {} + -o -name host_app -exec ldd {} + | grep 'not found'; then
    echo "Those libraries are missing. Run: apt-get install ocl-icd-libopencl1 libxml2 zlib1g" >&2
    exit 1
  fi
}

remove() {
  find . -type f | while IFS= read -r file; do rm -f "$root/$file"; done
  # Tandem's own folders go once they are empty. Those that it shares stay.
  find . -depth -type d \( -path '*/share/tandem*' -o -path '*/doc/tandem-*' \) | while IFS= read -r folder; do
    if [ -d "$root/$folder" ]; then rmdir --ignore-fail-on-non-empty "$root/$folder"; fi
  done
  echo "Tandem is removed."
}

case $* in
  "") add ;;
  --remove) remove ;;
  *) echo "Usage: $0 [--remove]" >&2 && exit 2 ;;
esac
