# shellcheck shell=bash
# Helpers that install Debian packages, or say what to install. Source this file.

fail() {
  echo "geokos: $*" >&2
  exit 1
}

# are_packages_installed PACKAGE...
are_packages_installed() {
  local statuses
  statuses=$(dpkg-query --show --showformat='${db:Status-Status}\n' "$@" 2>/dev/null) || return 1
  ! grep -qvx installed <<<"$statuses"
}

# install_packages PACKAGE...
install_packages() {
  local -a as_root=()
  if are_packages_installed "$@"; then
    return
  fi
  command -v apt-get >/dev/null || fail "install these, or your system's equivalents, and run again: $*"
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || fail "run 'sudo apt-get install $*' and then run again"
    as_root=(sudo)
  fi
  echo "Installing $*" >&2
  "${as_root[@]}" apt-get update -qq >&2 || true # An unreachable source does not stop the others.
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >&2 ||
    fail "could not install $*; install them and run again"
}

# require_commands COMMAND[:PACKAGE]...
require_commands() {
  local entry
  local -a missing=()
  for entry in "$@"; do
    command -v "${entry%%:*}" >/dev/null || missing+=("${entry##*:}")
  done
  ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}

# unpack_sid DIRECTORY PACKAGE[,PACKAGE...] [VARIANT]
# Unpacks packages of Debian sid and all that they depend on, with signatures checked.
# The variant "essential" installs them too, which makes a directory to chroot into.
unpack_sid() {
  local directory=$1 packages=$2 check_valid_until=true
  local -a options=(--quiet --variant="${3:-extract}")
  require_commands mmdebstrap
  [[ -e /usr/share/keyrings/debian-archive-keyring.gpg ]] || install_packages debian-archive-keyring
  ((EUID == 0)) || options+=(--mode=chrootless)
  # mmdebstrap does not read the machine's apt settings.
  eval "$(apt-config shell check_valid_until Acquire::Check-Valid-Until)"
  echo "Unpacking $packages from Debian sid into $directory" >&2
  rm -rf "$directory"
  mkdir -p "$(dirname "$directory")"
  mmdebstrap "${options[@]}" --aptopt="Acquire::Check-Valid-Until \"$check_valid_until\"" \
    --include="$packages" sid "$directory" >&2
}
