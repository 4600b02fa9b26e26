# shellcheck shell=bash disable=SC2034 # The scripts that source this file use the variables.
# The Debian packages of the CI scripts. .ci/run installs all of them in one call.

files_packages=(openfoam python3-gmsh python3-meshio python3-netcdf4 python3-vtk9 libcgns3.4 clang-22
  libclang-rt-22-dev)
interop_packages=(git shellcheck clang-22 clang-format-22 clang-tidy-22 findent gcc-12 g++-12 gfortran-12
  gcc-12-offload-nvptx)
setup_packages=(ninja-build mmdebstrap debian-archive-keyring libcli11-dev libpng-dev libgtest-dev libgmp-dev
  libfast-float-dev libopenmpi-dev)
run_packages=(ccache flake8 mypy libomp-22-dev llvm-22 libbenchmark-dev libcgal-dev libeigen3-dev libglm-dev
  libembree-dev libnanoflann-dev locales)
