"""Usage: recipe_test.py KOKKOS_PREFIX INSTALLED_PREFIX

Runs the Spack recipe against a mock of Spack. That checks its Python, its CMake options and its stand-alone test,
but neither its specs nor its use of Spack's interface.
"""

import contextlib
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import MagicMock

ROOT = Path(__file__).resolve().parents[2]
KOKKOS, INSTALLED = sys.argv[1:]


class Spec:
    def __init__(self, variants: set[str]) -> None:
        self.variants = variants

    def satisfies(self, text: str) -> bool:
        assert text[1:] in DECLARED, f"{text} is not a variant"
        return text[1:] in self.variants

    def __getitem__(self, name: str) -> Any:
        tools = SimpleNamespace(bin=SimpleNamespace(cmake="cmake", ctest="ctest"))
        return SimpleNamespace(prefix={"cmake": tools, "mpi": "/usr"}.get(name, KOKKOS))


class CMakePackage:
    prefix = INSTALLED

    def __init__(self, variants: set[str], directory: str) -> None:
        self.spec = Spec(variants)
        self.test_suite = SimpleNamespace(current_test_cache_dir=directory)

    def __getitem__(self, language: str) -> Any:
        return SimpleNamespace(cc=os.getenv("CC", "gcc"), cxx=os.getenv("CXX", "g++"),
                               fortran=os.getenv("FC", "gfortran"))

    def define(self, name: str, value: Any) -> str:
        if isinstance(value, bool):
            return f"-D{name}:BOOL={'ON' if value else 'OFF'}"
        return f"-D{name}:STRING={';'.join(value) if isinstance(value, list) else value}"

    def define_from_variant(self, name: str, variant: str) -> str:
        return self.define(name, self.spec.satisfies(f"+{variant}"))


spack = MagicMock(CMakePackage=CMakePackage, CudaPackage=type("Cuda", (), {"cuda_arch_values": ["90"]}),
                  ROCmPackage=type("Rocm", (), {"amdgpu_targets": ["gfx90a"]}), working_dir=contextlib.chdir)
spack.run_after = lambda phase: lambda method: method
spack.which = lambda name, required: lambda *arguments: subprocess.run([name, *arguments], check=True)
spack.cache_extra_test_sources = lambda package, directories: [
    shutil.copytree(ROOT / directory, Path(package.test_suite.current_test_cache_dir, directory))
    for directory in directories]
for module in ["spack.package"] + [f"spack_repo.builtin.build_systems.{name}" for name in ("cmake", "cuda", "rocm")]:
    sys.modules[module] = spack
Geokos = runpy.run_path(str(ROOT / "spack/spack_repo/geokos/packages/geokos/package.py"))["Geokos"]
DECLARED = {call.args[0] for call in spack.variant.call_args_list} | {"cuda", "rocm"}

assert Geokos.git == ROOT.as_uri()
spack.depends_on.assert_any_call("kokkos cuda_arch=90", when="+cuda cuda_arch=90")
spack.depends_on.assert_any_call("kokkos amdgpu_target=gfx90a", when="+rocm amdgpu_target=gfx90a")

# Each variant alone gives its own target, and no other's.
TARGETS = {"kernels": "linalg", "mpi": "mpi", "fortran": "fortran", "tools": "cli"}
with tempfile.TemporaryDirectory() as build:
    for variants in [set[str](), *({name} for name in TARGETS)]:
        command = ["cmake", "-S", str(ROOT), "-B", build, "-U", "CMAKE_REQUIRE_*", f"--graphviz={build}/targets.dot"]
        arguments = Geokos(variants, build).cmake_args()
        subprocess.run(command + arguments, check=True, stdout=subprocess.DEVNULL)
        cache, targets = Path(build, "CMakeCache.txt").read_text(), Path(build, "targets.dot").read_text()
        assert {name for name, target in TARGETS.items() if f"geokos_{target}" in targets} == variants, variants
        for option in re.findall(r"-D(GEOKOS_\w+)", " ".join(arguments)):
            assert f"specified on the command line.\n{option}:" not in cache, f"the project has no option {option}"

with tempfile.TemporaryDirectory() as directory:
    package = Geokos(set(TARGETS), directory)
    package.cache_consumer()
    package.test_consumer()
