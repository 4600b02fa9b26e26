# shellcheck shell=bash
# Installs the VTK library from conda-forge into .deps/. Source this file after packages.sh and toolchain.sh.

vtk_spec=vtk-base=9.7

# needs_vtk CLI_ARGUMENT...
# Succeeds if an input file has an extension that src/io/mesh_formats.cpp reads through VTK.
needs_vtk() {
  local argument previous=
  for argument; do
    if [[ -e $argument && $previous != @(-o|--output) ]]; then
      [[ ${argument,,} != *.@(vtu|pvtu|vtp|pvtp|vtk|e|ex2|exo|g|gen|cgns) ]] || return 0
      [[ $1 != convert ]] || return 1 # Its second path is the output.
    fi
    previous=$argument
  done
  return 1
}

# Prints VTK's installation prefix: VTK_ROOT if that is set, and otherwise the one that this function installs.
get_vtk_prefix() {
  # shellcheck disable=SC2154 # toolchain.sh sets deps_directory.
  local prefix=$deps_directory/conda/vtk requirement="VTK 9 and set VTK_ROOT to its prefix"
  local -a options=(--quiet --yes --prefix "$prefix" --override-channels --channel conda-forge) dependencies
  if [[ -z ${VTK_ROOT:-} && ! -e $prefix/complete ]]; then
    command -v micromamba >/dev/null || fail "install $requirement; or install micromamba, and this script installs $vtk_spec"
    echo "Installing $vtk_spec from conda-forge into $prefix" >&2
    rm -rf "$prefix"
    # The package also depends on Qt and Python. This selects the dependencies of the readers, with their versions.
    mapfile -t dependencies < <(micromamba create "${options[@]}" --dry-run --json --no-deps "$vtk_spec" |
      grep -oE '"(fmt|hdf5|libexpat|liblzma|libnetcdf|libstdcxx|libzlib|lz4-c|nlohmann_json|pugixml|tbb)( [^"]*)?"' | tr -d '"')
    if ! { ((${#dependencies[@]} > 0)) && micromamba create "${options[@]}" "${dependencies[@]}" &&
      micromamba install "${options[@]}" --no-deps --no-pyc "$vtk_spec"; } >&2; then
      fail "micromamba could not install $vtk_spec; install $requirement"
    fi
    touch "$prefix/complete"
  fi
  echo "${VTK_ROOT:-$prefix}"
}
