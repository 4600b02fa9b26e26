"""Gmsh sample meshes, and helpers for the file format tests."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, Callable

import gmsh  # type: ignore[import]

gmsh.initialize([], False)
gmsh.option.setNumber("General.Verbosity", 1)

FORMATS = [(version, binary) for version in (2.2, 4.1) for binary in (False, True)]


def tetrahedra() -> None:
    """A block with a spherical cavity and a spherical cut at one corner."""
    occ = gmsh.model.occ
    cutters = [(3, occ.addSphere(0.4, 0.5, 0.5, 0.25)), (3, occ.addSphere(1, 1, 1, 0.4))]
    occ.cut([(3, occ.addBox(0, 0, 0, 1, 1, 1))], cutters)
    occ.synchronize()


def hexahedra() -> None:
    """Tetrahedra cut into four each, which warps their faces strongly."""
    tetrahedra()
    gmsh.option.setNumber("Mesh.MeshSizeMax", 0.3)
    gmsh.option.setNumber("Mesh.SubdivisionAlgorithm", 2)


def planar() -> list[tuple[int, int]]:
    """Quadrilaterals beside triangles."""
    geo = gmsh.model.geo
    points = [geo.addPoint(x, y, 0) for x, y in [(1, 0), (2, 0), (3, 0), (3, 1), (2, 0.7), (1, 1)]]
    lines = [geo.addLine(points[i], points[(i + 1) % 6]) for i in range(6)] + [geo.addLine(points[1], points[4])]
    loops = [[lines[0], lines[6], lines[4], lines[5]], [lines[1], lines[2], lines[3], -lines[6]]]
    surfaces = [(2, geo.addPlaneSurface([geo.addCurveLoop(loop)])) for loop in loops]
    geo.mesh.setRecombine(*surfaces[0])
    geo.synchronize()
    return surfaces


def mixed() -> None:
    """Twisted layers of hexahedra and wedges, under pyramids and tetrahedra."""
    geo = gmsh.model.geo
    layers = geo.twist(planar(), 2, 0, 0, 0, 0, 0.5, 0, 0, 1, 0.2, numElements=[3], recombine=True)
    geo.extrude([layers[i - 1] for i, entity in enumerate(layers) if entity[0] == 3], 0, 0, 0.8)
    geo.synchronize()


MODELS: list[Callable[[], Any]] = [tetrahedra, hexahedra, mixed, planar]


def make_mesh(model: Callable[[], Any]) -> int:
    """Meshes the model, tags each entity of the two highest dimensions, and returns the dimension."""
    for name, value in [("Mesh.SaveParametric", 0), ("Mesh.MeshSizeMax", 0.14), ("Mesh.SubdivisionAlgorithm", 0)]:
        gmsh.option.setNumber(name, value)
    gmsh.clear()
    model()
    dimension = int(gmsh.model.getDimension())
    for kind, tag in gmsh.model.getEntities(dimension) + gmsh.model.getEntities(dimension - 1):
        gmsh.model.setPhysicalName(kind, gmsh.model.addPhysicalGroup(kind, [tag], 100 * kind + tag), f"part #{tag}")
    gmsh.model.mesh.generate(dimension)
    return dimension


def save(path: Path, version: float = 4.1, binary: bool = False) -> Path:
    gmsh.option.setNumber("Mesh.MshFileVersion", version)
    gmsh.option.setNumber("Mesh.Binary", binary)
    gmsh.write(str(path))
    return path


def get_cells(mesh: Any, kinds: tuple[str, ...]) -> list[list[int]]:
    """The cells of a meshio mesh whose type is in `kinds`, in order."""
    return [cell for block in mesh.cells if block.type in kinds for cell in block.data.tolist()]


KINDS = {1: ("line",), 2: ("triangle", "quad"), 3: ("tetra", "pyramid", "wedge", "hexahedron")}


def get_binary(name: str) -> Path:
    return Path(os.environ["GEOKOS_BIN"]).resolve() / name


def run(name: str, *arguments: object) -> str:
    command = [str(get_binary(name)), *map(str, arguments)]
    return subprocess.run(command, check=True, encoding="utf-8", stdout=subprocess.PIPE).stdout


class TempDirTest(unittest.TestCase):
    """Each test has an empty temporary directory."""

    def setUp(self) -> None:
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.tmp_path = Path(directory.name)
