# mypy: disable-error-code="import"
from pathlib import Path
from typing import List

from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage

from spack.package import (
    cache_extra_test_sources,
    conflicts,
    depends_on,
    license,
    requires,
    run_after,
    variant,
    version,
    which,
    working_dir,
)

CONSUMER = "unit_tests/install"


class Geokos(CMakePackage, CudaPackage, ROCmPackage):  # type: ignore[misc]
    """Exact 3-D geometry for simulation codes, on Kokkos."""

    # The source is the clone that contains this recipe.
    git = Path(__file__).resolve().parents[5].as_uri()
    test_requires_compiler = True

    license("BSD-3-Clause")
    version("main", branch="main")

    variant("serial", default=True, description="Kokkos's Serial backend")
    variant("openmp", default=False, description="Kokkos's OpenMP backend")
    variant("kernels", default=False, description="geokos::linalg, on Kokkos Kernels")
    variant(
        "mpi", default=False, description="geokos::mpi, for meshes that are distributed over ranks"
    )
    variant("fortran", default=False, description="The Fortran module")
    variant("vtk", default=False, description="Readers of VTK, Exodus II and CGNS files")
    variant("tools", default=True, description="The geokos CLI")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("fortran", type="build", when="+fortran")
    depends_on("cmake@4.4:", type="build")
    depends_on("fast-float@3.9:", type="build")
    depends_on("kokkos@4.5:")
    depends_on("zlib-api")
    depends_on("kokkos-kernels@4.5:", when="+kernels")
    depends_on("mpi@3:", when="+mpi")
    depends_on("vtk@9.1:", when="+vtk")
    depends_on("netcdf-c", when="+vtk")
    depends_on("cli11@2:", type="build", when="+tools")
    depends_on("libpng@1.6.22:", when="+tools")

    # geokos has the backends of its Kokkos, so a disabled GPU backend is disabled there too.
    for backend in ("serial", "openmp", "cuda", "rocm"):
        depends_on(f"kokkos+{backend}", when=f"+{backend}")
    for backend in ("cuda", "rocm"):
        depends_on(f"kokkos~{backend}", when=f"~{backend}")
    for target in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos cuda_arch={target}", when=f"+cuda cuda_arch={target}")
    for target in ROCmPackage.amdgpu_targets:
        depends_on(f"kokkos amdgpu_target={target}", when=f"+rocm amdgpu_target={target}")
    depends_on("kokkos+wrapper", when="+cuda")
    requires("^kokkos+cuda_lambda", when="+cuda ^kokkos@:4")

    conflicts("%gcc@:12", msg="geokos needs GCC 13 or newer")
    conflicts("+cuda+rocm", msg="Kokkos supports one GPU backend at a time")
    conflicts("^kokkos+sycl", msg="geokos has no SYCL backend")
    conflicts("^kokkos+cmake_lang", msg="geokos compiles its sources as C++, not as CUDA or HIP")
    conflicts(
        "cuda_arch=none", when="+cuda", msg="specify the GPU architecture, such as cuda_arch=90"
    )
    conflicts(
        "amdgpu_target=none",
        when="+rocm",
        msg="specify the GPU architecture, such as amdgpu_target=gfx90a",
    )
    conflicts("~serial~openmp", msg="Kokkos needs a host backend")

    def get_toolchain_args(self) -> List[str]:
        """Returns the CMake arguments with which geokos and its consumers compile."""
        args = [self.define("Kokkos_ROOT", self.spec["kokkos"].prefix)]
        if self.spec.satisfies("+kernels"):
            args.append(self.define("KokkosKernels_ROOT", self.spec["kokkos-kernels"].prefix))
        if self.spec.satisfies("+mpi"):
            args.append(self.define("MPI_HOME", self.spec["mpi"].prefix))
        if self.spec.satisfies("+cuda"):
            args.append(self.define("CMAKE_CXX_COMPILER", self["kokkos"].kokkos_cxx))
        if self.spec.satisfies("+rocm"):
            args.append(self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc))
        return args

    def cmake_args(self) -> List[str]:
        args = self.get_toolchain_args() + [
            self.define("GEOKOS_ENABLE_C", True),
            self.define_from_variant("GEOKOS_ENABLE_FORTRAN", "fortran"),
            self.define_from_variant("GEOKOS_ENABLE_LINALG", "kernels"),
            self.define_from_variant("GEOKOS_ENABLE_MPI", "mpi"),
            self.define_from_variant("GEOKOS_BUILD_PROGRAM", "tools"),
            self.define_from_variant("GEOKOS_ENABLE_VTK", "vtk"),
        ]
        if self.spec.satisfies("+vtk"):
            args.append(self.define("VTK_ROOT", self.spec["vtk"].prefix))
        # CMake would otherwise disable a component whose dependency it did not find.
        for name, package in (("kernels", "KokkosKernels"), ("mpi", "MPI")):
            if self.spec.satisfies(f"+{name}"):
                args.append(self.define(f"CMAKE_REQUIRE_FIND_PACKAGE_{package}", True))
        return args

    @run_after("install")  # type: ignore[misc]
    def cache_consumer(self) -> None:
        cache_extra_test_sources(self, [CONSUMER])

    def test_consumer(self) -> None:
        """Build and run an executable for each installed component."""
        optional = {"kernels": "linalg", "mpi": "mpi", "fortran": "fortran"}
        components = ["io", "c"] + [
            target for name, target in optional.items() if self.spec.satisfies(f"+{name}")
        ]
        tools = self.spec["cmake"].prefix.bin
        cmake, ctest = which(tools.cmake, required=True), which(tools.ctest, required=True)
        args = [self.define("geokos_ROOT", self.prefix), self.define("COMPONENTS", components)]
        # The compilers in PATH may not be those of the spec. A GPU compiler overrides these.
        args.append(self.define("CMAKE_C_COMPILER", self["c"].cc))
        args.append(self.define("CMAKE_CXX_COMPILER", self["cxx"].cxx))
        if self.spec.satisfies("+fortran"):
            args.append(self.define("CMAKE_Fortran_COMPILER", self["fortran"].fortran))
        with working_dir(str(Path(self.test_suite.current_test_cache_dir, CONSUMER))):
            cmake("-S", ".", "-B", "build", *args, *self.get_toolchain_args())
            cmake("--build", "build")
            ctest("--test-dir", "build", "--output-on-failure", "--no-tests=error")
