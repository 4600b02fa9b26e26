"""Helpers for the tests of read_mesh and write_mesh."""

import json
import subprocess
from typing import Any

import gmsh  # type: ignore[import]

from samples import TempDirTest, get_binary, run

MSH_VERSIONS = (2.2, 4.1, 4.2) if gmsh.GMSH_API_VERSION_MAJOR >= 5 else (2.2, 4.1)
MSH_FORMATS = [(version, binary) for version in MSH_VERSIONS for binary in (False, True)]

Point = tuple[float, ...]


def dump_mesh(*arguments: object) -> Any:
    """Returns the JSON object of unit_tests/io/dump_mesh.cpp."""
    return json.loads(run("dump_mesh", *arguments))


def get_corners(mesh: Any, dimension: int) -> list[list[Point]]:
    """Returns the node positions of each element."""
    return [[tuple(mesh["nodes"][node]) for node in element] for element in mesh["elements"][dimension]]


def get_group_sizes(mesh: Any) -> dict[tuple[int, int, str], int]:
    return {(dimension, tag, name): len(elements) for dimension, tag, name, elements in mesh["groups"]}


def get_gmsh_group_sizes() -> dict[tuple[int, int, str], int]:
    """Returns get_group_sizes of the current Gmsh model."""
    sizes = {}
    for dimension, tag in gmsh.model.getPhysicalGroups():
        entities = gmsh.model.getEntitiesForPhysicalGroup(dimension, tag)
        size = sum(len(tags) for entity in entities for tags in gmsh.model.mesh.getElements(dimension, entity)[1])
        sizes[dimension, tag, gmsh.model.getPhysicalName(dimension, tag)] = size
    return sizes


def compute_determinant(a: Point, b: Point, c: Point) -> float:
    return sum(a[i] * (b[i - 2] * c[i - 1] - b[i - 1] * c[i - 2]) for i in range(3))


def reverse_wedge(cell: list[int]) -> list[int]:
    return [cell[k] for k in (0, 2, 1, 3, 5, 4)] if len(cell) == 6 else cell


class MeshTest(TempDirTest):
    def set_gmsh_option(self, name: str, value: float) -> None:
        """Sets an option until the end of the test."""
        self.addCleanup(gmsh.option.setNumber, name, gmsh.option.getNumber(name))
        gmsh.option.setNumber(name, value)

    def assert_rejected(self, expected_message: str, *arguments: object) -> None:
        result = subprocess.run([str(get_binary("dump_mesh")), *map(str, arguments)], text=True, capture_output=True)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn(expected_message, result.stderr.splitlines()[-1])

    def assert_same_mesh(self, actual: Any, expected: Any) -> None:
        # assertEqual would take minutes to format the difference of two meshes.
        self.assertEqual([key for key in expected if actual[key] != expected[key]], [])
