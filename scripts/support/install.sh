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
  packages="ocl-icd-libopencl1 libxml2 zlib1g"
  if [ -n "$(find . -name tandem-cc)" ]; then packages="$packages libfmt9 libpapi7.0 libzstd1"; fi
  if [ "$root" = / ] && find . \( -name 'libtandem*.so' -o -name host_app -o -name tandem-cc \) -exec ldd {} + |
    grep 'not found'; then
    echo "Those libraries are missing. Run: apt-get install $packages" >&2
    exit 1
  fi
}

remove() {
  find . -type f | while IFS= read -r file; do rm -f "$root/$file"; done
  # Tandem's own folders go once they are empty. Those that it shares stay.
  find . -depth -type d \( -path '*/share/tandem*' -o -path '*/doc/tandem-*' -o -path '*/lib/tandem' \) |
    while IFS= read -r folder; do
      if [ -d "$root/$folder" ]; then rmdir --ignore-fail-on-non-empty "$root/$folder"; fi
    done
  echo "Tandem is removed."
}

case $* in
  "") add ;;
  --remove) remove ;;
  *) echo "Usage: $0 [--remove]" >&2 && exit 2 ;;
esac
