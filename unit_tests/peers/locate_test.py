"""`geokos locate` loses no point inside a mesh that Gmsh made."""

from collections import Counter

import meshio  # type: ignore[import]

from samples import KINDS, MODELS, TempDirTest, get_cells, make_mesh, run, save

# The faces of a cell, by its dimension and number of nodes, in Gmsh's numbering.
FACES = {(2, 3): "01 12 20", (2, 4): "01 12 23 30", (3, 4): "012 013 023 123", (3, 5): "0123 014 124 234 304",
         (3, 6): "012 345 0143 1254 2035", (3, 8): "0123 4567 0154 1265 2376 3047"}

Nodes = frozenset[int]


def get_edges(face: list[int]) -> set[Nodes]:
    return {frozenset(pair) for pair in zip(face, face[1:] + face[:1])}


def find_interior_faces_and_edges(dimension: int, cells: list[list[int]]) -> set[Nodes]:
    """Excludes those on the boundary, since rounding may move their centroids outside."""
    faces = [[cell[int(k)] for k in face] for cell in cells for face in FACES[dimension, len(cell)].split()]
    uses = Counter(frozenset(face) for face in faces)
    outer = {edge for face in faces if uses[frozenset(face)] == 1 for edge in get_edges(face)}
    edges = {edge for face in faces for edge in get_edges(face)}
    return {face for face, count in uses.items() if count == 2} | (edges - outer)


class Locate(TempDirTest):
    def test_every_node_and_centroid_is_in_an_incident_cell(self) -> None:
        for model in MODELS:
            with self.subTest(model=model.__name__):
                dimension = make_mesh(model)
                path = save(self.tmp_path / "a.msh")
                mesh = meshio.read(path, "gmsh")
                nodes, cells = mesh.points.tolist(), get_cells(mesh, KINDS[dimension])
                parts = [frozenset([node]) for node in {node for cell in cells for node in cell}]
                parts += [*find_interior_faces_and_edges(dimension, cells), *(frozenset(cell) for cell in cells)]
                points = [[sum(nodes[k][axis] for k in part) / len(part) for axis in range(3)] for part in parts]
                outside: list[list[float]] = [[0.4, 0.5, 0.5], [9, 9, 0]]
                rows = "".join(f"{x} {y} {z}\n" for x, y, z in points + outside)
                (self.tmp_path / "points.txt").write_text("x y z\n" + rows)

                found = list(map(int, run("geokos", "locate", path, "--points", self.tmp_path / "points.txt").split()))
                self.assertEqual(found[len(points):], [-1, -1])
                wrong = [(point, cell) for point, part, cell in zip(points, parts, found)
                         if cell < 0 or not part.issubset(cells[cell])]
                self.assertEqual(wrong, [])
                print(f"{model.__name__}: {len(points)} points in {len(cells)} cells, none lost")
