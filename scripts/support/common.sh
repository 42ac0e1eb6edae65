# shellcheck shell=bash
# Sourced by the scripts one folder up. Leaves them in the top folder of the checkout.

cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../.." || exit

# describe USAGE ARGUMENT...: for --help, prints the usage and the calling script's opening comment.
describe() {
  if [[ ${2:-} == -h || ${2:-} == --help ]]; then
    echo "Usage: scripts/${0##*/} $1"
    sed -n '2,/^[^#]/s/^# \?//p' "scripts/${0##*/}"
    exit
  fi
}

# list_packages PURPOSE...: prints what packages.txt lists for these purposes.
list_packages() {
  local purpose names
  while read -r purpose names; do
    if [[ " $* " == *" $purpose "* ]]; then echo "$names"; fi
  done <scripts/support/packages.txt
}

# install_packages PURPOSE...: installs what packages.txt lists for these purposes and the machine lacks.
install_packages() {
  local name missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian: install the equivalents of scripts/support/packages.txt yourself." >&2
    return
  fi
  for name in $(list_packages "$@"); do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$name" 2>/dev/null) =~ (^| )installed ]] || missing+=("$name")
  done
  ((${#missing[@]})) || return 0

  echo "Installing missing packages: ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "That needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # Some unrelated source may be out of reach; the installation tells whether that matters.
  "${apt[@]}" update || true
  if ! "${apt[@]}" install --yes --no-install-recommends "${missing[@]}"; then
    echo "Installation failed. LLVM 22 comes from bookworm-security: check that apt's sources have it." >&2
    return 1
  fi
}
