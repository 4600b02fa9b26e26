"""An OpenCASCADE assembly that is exported part by part has the signed distance and the volume of the fused model."""

import json
import random
from pathlib import Path
from typing import Any, Callable

import gmsh  # type: ignore[import]
import meshio  # type: ignore[import]

from samples import TempDirTest, run

occ = gmsh.model.occ
Part = Callable[[], Any]  # adds a solid, and returns its tag


def add_bracket() -> int:
    return int(occ.cut([(3, occ.addBox(0, 0, 0, 2, 1, 0.5))], [(3, occ.addBox(0.3, 0.3, -1, 0.3, 0.4, 3))])[0][0][1])


# The parts touch on planes, at T-junctions and along edges, or overlap, or are buried.
POLYHEDRA: list[Part] = [add_bracket, lambda: occ.addBox(0.9, 0.1, 0.5, 0.7, 0.9, 0.6),
                         lambda: occ.addWedge(2, 0, 0, 0.8, 1, 0.5), lambda: occ.addBox(1.2, -0.4, 0.2, 0.3, 1, 0.7),
                         lambda: occ.addBox(1.7, 0.7, 0.1, 0.2, 0.2, 0.2)]
CURVED: list[Part] = [add_bracket, lambda: occ.addCylinder(1.3, 0.5, 0.5, 0, 0, 0.5, 0.4),
                      lambda: occ.addCone(1.3, 0.5, 1, 0, 0, 0.3, 0.3, 0.1), lambda: occ.addSphere(2, 0.5, 0.3, 0.45),
                      lambda: occ.addTorus(0.3, 0.5, 0.45, 0.6, 0.2)]


def export_parts(parts: list[Part], angle: float, size: float, path: Path, binary: bool) -> float:
    """Fuses and rotates the parts, writes them as one STL file, and returns their exact volume."""
    gmsh.clear()
    solids = [(3, add_part()) for add_part in parts]
    if len(solids) > 1:
        solids = occ.fuse(solids[:1], solids[1:])[0]
    occ.rotate(solids, 1, 0.5, 0.5, 1, 2, 3, angle)
    occ.synchronize()
    for name, value in [("MeshSizeMax", size), ("SubdivisionAlgorithm", 0), ("Binary", binary)]:
        gmsh.option.setNumber(f"Mesh.{name}", value)
    gmsh.model.mesh.generate(2)
    gmsh.write(str(path))
    return float(sum(occ.getMass(*solid) for solid in solids))


class Assembly(TempDirTest):
    def export_assembly(self, parts: list[Part], angle: float, size: float, binary: bool) -> Path:
        """Meshes each part alone, at its own size, and concatenates the triangles."""
        points: list[list[float]] = []
        triangles: list[list[int]] = []
        for index, part in enumerate(parts):
            export_parts([part], angle, size * (1 + index / 7), self.tmp_path / "part.stl", binary)
            mesh = meshio.read(self.tmp_path / "part.stl")
            triangles += (mesh.cells[0].data + len(points)).tolist()
            points += mesh.points.tolist()
        path = self.tmp_path / "assembly.stl"
        meshio.write_points_cells(path, points, [("triangle", triangles)], binary=binary)
        return path

    def compute_distances(self, path: Path) -> list[float]:
        return list(map(float, run("geokos", "distance", path, "--points", self.tmp_path / "points.txt").split()))

    def test_parts_agree_with_the_fused_model(self) -> None:
        draw = random.Random(1).uniform
        lines = [f"{draw(-0.5, 3)} {draw(-0.5, 1.5)} {0.5 if i % 4 == 0 else draw(-0.3, 1.4)}\n" for i in range(20000)]
        (self.tmp_path / "points.txt").write_text("".join(lines))
        # The tolerance for curved parts is the chord error of their triangles.
        for parts, size, tolerance in [(POLYHEDRA, 0.2, 1e-5), (CURVED, 0.04, 1e-2)]:
            for angle, binary in [(0.0, False), (0.0, True), (0.7, False), (0.7, True)]:
                with self.subTest(size=size, angle=angle, binary=binary):
                    fused = self.tmp_path / "fused.stl"
                    volume = export_parts(parts, angle, size, fused, False)
                    assembly = self.export_assembly(parts, angle, size, binary)
                    pairs = zip(self.compute_distances(assembly), self.compute_distances(fused), strict=True)
                    error = max(abs(found - expected) for found, expected in pairs)
                    self.assertLess(error, tolerance)
                    found_volume = json.loads(run("geokos", "info", assembly, "--json"))["volume"]
                    self.assertAlmostEqual(found_volume / volume, 1, delta=tolerance)
                    print(f"{len(parts)} parts at size {size}: the distances differ by {error:.1e}")
