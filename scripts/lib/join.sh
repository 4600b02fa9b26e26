# shellcheck shell=bash
# Source this file from the project's root.

# join_sources NAME SOURCE...
# Writes one source that includes all the arguments, and prints its path. A compiler then parses Kokkos and instantiates
# each template once. A source with a main function gets its own namespace, which its headers precede.
join_sources() {
  local joined=build/joined/$1.cpp source
  shift
  mkdir -p build/joined
  {
    echo "// NOLINTBEGIN(bugprone-suspicious-include)"
    for source; do
      if grep -q '^int main(' "$source"; then
        sed -n -e '/^#include </p' -e "s|^#include \"|&../../$(dirname "$source")/|p" "$source"
        printf 'namespace program_%s {\n#include "../../%s"\n}\n' "${source//[^[:alnum:]]/_}" "$source"
      else
        printf '#include "../../%s"\n' "$source"
      fi
    done
    echo "// NOLINTEND(bugprone-suspicious-include)"
  } >"$joined"
  echo "$joined"
}
