"""geokos reads what Gmsh, meshio and VTK write, and they read what it writes."""

import csv
import random
from pathlib import Path
from typing import Any

import gmsh  # type: ignore[import]
import meshio  # type: ignore[import]
import vtk  # type: ignore[import]

from mesh_checks import reverse_wedge
from samples import FORMATS, KINDS, MODELS, TempDirTest, get_cells, make_mesh, mixed, planar, run, save, tetrahedra


def read_vtk(source: Any, path: Path) -> Any:
    source.SetFileName(str(path))
    source.Update()
    return source.GetOutput()


def get_rows(array: Any) -> list[list[float]]:
    return [list(array.GetTuple(i)) for i in range(array.GetNumberOfTuples())]


class Formats(TempDirTest):
    def convert(self, path: Path, dimension: int) -> Any:
        run("convert", path, self.tmp_path)
        return meshio.read(self.tmp_path / f"{dimension}.vtu")

    def test_gmsh_files_preserve_values_order_and_tags(self) -> None:
        for model in MODELS:
            top = make_mesh(model)
            for version, binary in FORMATS:
                path = save(self.tmp_path / "a.msh", version, binary)
                reference = meshio.read(path, "gmsh")
                for dimension in (top, top - 1):
                    with self.subTest(model=model.__name__, version=version, binary=binary, dimension=dimension):
                        actual = self.convert(path, dimension)
                        self.assertEqual(actual.points.tolist(), reference.points.tolist())
                        # meshio reverses each wedge of a .vtu file, as VTK did before 9.7.
                        cells = [reverse_wedge(cell) for cell in get_cells(actual, KINDS[dimension])]
                        self.assertEqual(cells, get_cells(reference, KINDS[dimension]))
                        blocks = zip(reference.cells, reference.cell_data["gmsh:physical"])
                        tags = [tag for block, tags in blocks if block.type in KINDS[dimension] for tag in tags]
                        self.assertEqual([tag for tags in actual.cell_data["tag"] for tag in tags], tags)

    def test_groups_may_overlap_and_meshes_be_parametric_or_partitioned(self) -> None:
        make_mesh(mixed)
        gmsh.model.addPhysicalGroup(3, [tag for _, tag in gmsh.model.getEntities(3)], 9)
        expected = {}
        for dimension, tag in gmsh.model.getPhysicalGroups():
            entities = gmsh.model.getEntitiesForPhysicalGroup(dimension, tag)
            size = sum(len(tags) for entity in entities for tags in gmsh.model.mesh.getElements(dimension, entity)[1])
            expected[str(dimension), str(tag), gmsh.model.getPhysicalName(dimension, tag)] = size
        for is_parametric, partitions in [(False, 0), (True, 0), (False, 3)]:
            gmsh.option.setNumber("Mesh.SaveParametric", is_parametric)
            if partitions:
                gmsh.model.mesh.partition(partitions)
            for version, binary in FORMATS:
                with self.subTest(is_parametric=is_parametric, partitions=partitions, version=version, binary=binary):
                    cells = get_cells(self.convert(save(self.tmp_path / "a.msh", version, binary), 3), KINDS[3])
                    self.assertEqual(len(cells), expected["3", "9", ""])
                    groups = [line.split(";") for line in (self.tmp_path / "groups.txt").read_text().splitlines()]
                    found = {tuple(group[:3]): len(group[3].split()) for group in groups}
                    self.assertEqual({key: found.get(key) for key in expected}, expected)

    def test_vtk_finds_positive_volume_for_every_cell_kind(self) -> None:
        make_mesh(mixed)
        run("convert", save(self.tmp_path / "a.msh"), self.tmp_path)
        grid = read_vtk(vtk.vtkXMLUnstructuredGridReader(), self.tmp_path / "3.vtu")
        self.assertEqual({grid.GetCellType(i) for i in range(grid.GetNumberOfCells())}, {10, 12, 13, 14})
        positions = grid.GetPointData().GetArray('<position> & "µ"')
        self.assertEqual(get_rows(positions), get_rows(grid.GetPoints().GetData()))
        sizes = vtk.vtkCellSizeFilter()
        sizes.SetInputData(grid)
        sizes.Update()
        # VTK 9.7 reversed the node order of a wedge.
        has_old_wedges = (vtk.vtkVersion.GetVTKMajorVersion(), vtk.vtkVersion.GetVTKMinorVersion()) < (9, 7)
        for i, (volume,) in enumerate(get_rows(sizes.GetOutput().GetCellData().GetArray("Volume"))):
            self.assertGreater(-volume if has_old_wedges and grid.GetCellType(i) == vtk.VTK_WEDGE else volume, 0)

    def test_files_of_meshio(self) -> None:
        make_mesh(tetrahedra)
        whole = meshio.read(save(self.tmp_path / "a.msh", binary=True), "gmsh")
        triangles = get_cells(whole, ("triangle",))
        surface = meshio.Mesh(whole.points, [("triangle", triangles)])
        writers = [(name, kind, {"binary": binary}) for binary in (False, True)
                   for name, kind in [("a.ply", "ply"), ("a.msh", "gmsh"), ("a.msh", "gmsh22")]]
        writers.append(("a.obj", "obj", {}))
        for name, kind, options in writers:
            with self.subTest(kind=kind, options=options):
                meshio.write(self.tmp_path / name, surface, kind, **options)
                actual = self.convert(self.tmp_path / name, 2)
                self.assertEqual(actual.points.tolist(), whole.points.tolist())
                self.assertEqual(get_cells(actual, KINDS[2]), triangles)

    def test_stl_of_gmsh(self) -> None:
        make_mesh(tetrahedra)
        for binary in (False, True):
            gmsh.option.setNumber("Mesh.StlOneSolidPerSurface", 0)
            reference = meshio.read(save(self.tmp_path / "a.stl", binary=binary))
            gmsh.option.setNumber("Mesh.StlOneSolidPerSurface", 1)
            actual = self.convert(save(self.tmp_path / "a.stl", binary=binary), 2)
            corners = [mesh.points[get_cells(mesh, KINDS[2]), :].tolist() for mesh in (actual, reference)]
            self.assertEqual(corners[0], corners[1])

    def test_ply_of_vtk_in_both_byte_orders(self) -> None:
        sphere = vtk.vtkSphereSource()
        writer = vtk.vtkPLYWriter()
        writer.SetInputConnection(sphere.GetOutputPort())
        writer.SetFileName(str(self.tmp_path / "a.ply"))
        for set_order in (writer.SetDataByteOrderToBigEndian, writer.SetDataByteOrderToLittleEndian):
            set_order()
            writer.Write()
            actual = self.convert(self.tmp_path / "a.ply", 2)
            self.assertEqual(actual.points.tolist(), get_rows(sphere.GetOutput().GetPoints().GetData()))
            self.assertEqual([[k] for triangle in get_cells(actual, KINDS[2]) for k in triangle],
                             get_rows(sphere.GetOutput().GetPolys().GetConnectivityArray()))

    def test_points_go_to_csv_vtu_and_vti(self) -> None:
        generator = random.Random(1)
        points = [[generator.gauss(0, 1) * 10.0 ** generator.randint(-99, 99) for _ in "xyz"] for _ in range(24)]
        with open(self.tmp_path / "a.csv", "w", newline="") as table:
            csv.writer(table).writerows(points)
        run("convert", self.tmp_path / "a.csv", self.tmp_path)
        with open(self.tmp_path / "points.csv", newline="") as table:
            self.assertEqual([[float(row[axis]) for axis in "xyz"] for row in csv.DictReader(table)], points)
        self.assertEqual(meshio.read(self.tmp_path / "points.vtu").point_data["position"].tolist(), points)
        image = read_vtk(vtk.vtkXMLImageDataReader(), self.tmp_path / "grid.vti")
        self.assertEqual((image.GetDimensions(), image.GetPoint(23)), ((2, 3, 4), (0.6, 2, 5)))
        self.assertEqual(get_rows(image.GetPointData().GetArray("position")), points)
        self.assertEqual(get_rows(image.GetPointData().GetScalars()), [[i] for i in range(24)])

    def test_image_is_upright_with_blue_inside_and_orange_outside(self) -> None:
        (self.tmp_path / "a.obj").write_text("v 0 0 0\nv 8 0 0\nv 0 4 0\nv 0 0 6\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
        for plane in ("x=1", "y=1", "z=1"):
            for path in (self.tmp_path / "a.png", self.tmp_path / "a.vti"):
                run("geokos", "distance", self.tmp_path / "a.obj", "--slice", plane, "--grid", 99, "-o", path)
            image = read_vtk(vtk.vtkPNGReader(), self.tmp_path / "a.png")
            field = read_vtk(vtk.vtkXMLImageDataReader(), self.tmp_path / "a.vti")
            self.assertEqual([n for n in field.GetDimensions() if n > 1], list(image.GetDimensions()[:2]))
            pairs = zip(get_rows(image.GetPointData().GetScalars()), get_rows(field.GetPointData().GetScalars()))
            kinds = {(blue > red, distance < 0) for (red, _, blue), (distance,) in pairs if abs(distance) > 0.1}
            self.assertEqual(kinds, {(True, True), (False, False)})

    def test_info_supports_a_planar_mesh(self) -> None:
        make_mesh(planar)
        info = dict(line.split(None, 1) for line in run("geokos", "info", save(self.tmp_path / "a.msh")).splitlines())
        self.assertAlmostEqual(float(info["area"]), 1.7, 13)
