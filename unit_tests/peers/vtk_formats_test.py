"""The formats that geokos reads through the VTK library, and VTK and meshio on the .vtu files of write_mesh."""

import ctypes
import ctypes.util
import itertools
import random
from pathlib import Path
from typing import Any

import gmsh  # type: ignore[import]
import meshio  # type: ignore[import]
import netCDF4  # type: ignore[import]
import vtk  # type: ignore[import]

from mesh_checks import MeshTest, compute_determinant, dump_mesh, get_corners, get_group_sizes, reverse_wedge
from samples import KINDS, get_cells, make_mesh, mixed, save

VOLUME_TYPES = {4: vtk.VTK_TETRA, 5: vtk.VTK_PYRAMID, 6: vtk.VTK_WEDGE, 8: vtk.VTK_HEXAHEDRON}
CUBE_CORNERS = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]
CUBE_FACES = [(0, 3, 2, 1), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)]


def make_array(name: str, rows: Any, array_type: Any = vtk.vtkDoubleArray) -> Any:
    array = array_type()
    array.SetName(name)
    array.SetNumberOfComponents(len(rows[0]))
    for row in rows:
        array.InsertNextTuple(row)
    return array


def make_grid(nodes: Any, cells: list[tuple[int, list[int]]]) -> Any:
    """Returns a grid of (type, nodes) cells with the fields "position" and "index"."""
    grid = vtk.vtkUnstructuredGrid()
    grid.SetPoints(vtk.vtkPoints())
    grid.GetPoints().SetData(make_array("Points", nodes))
    for cell_type, indices in cells:
        ids = vtk.vtkIdList()
        for index in indices:
            ids.InsertNextId(index)
        grid.InsertNextCell(cell_type, ids)
    grid.GetPointData().AddArray(make_array("position", nodes))
    grid.GetCellData().AddArray(make_array("index", [[i] for i in range(len(cells))], vtk.vtkIntArray))
    return grid


def write_vtk(writer: Any, data: Any, path: Path) -> Path:
    writer.SetInputData(data)
    writer.SetFileName(str(path))
    writer.Write()
    return path


def read_vtu(path: Path) -> Any:
    reader = vtk.vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


class VtkFormats(MeshTest):
    def make_mixed_mesh(self) -> Any:
        make_mesh(mixed)
        return dump_mesh(save(self.tmp_path / "a.msh", binary=True))

    def test_vtu_and_legacy_files_with_wedges_of_both_conventions(self) -> None:
        expected = self.make_mixed_mesh()
        cells = expected["elements"][3]
        legacy_writer = vtk.vtkUnstructuredGridWriter()
        legacy_writer.SetFileTypeToBinary()
        for file_cells in (cells, [reverse_wedge(cell) for cell in cells]):
            grid = make_grid(expected["nodes"], [(VOLUME_TYPES[len(cell)], cell) for cell in file_cells])
            for name, writer in [("a.vtu", vtk.vtkXMLUnstructuredGridWriter()), ("a.vtk", legacy_writer)]:
                with self.subTest(name=name, is_reversed=file_cells != cells):
                    self.assert_same_mesh(dump_mesh(write_vtk(writer, grid, self.tmp_path / name)), {
                        "nodes": expected["nodes"], "elements": [[], [], [], cells],
                        "node_fields": {"position": expected["nodes"]},
                        "fields": [{}, {}, {}, {"index": [[i] for i in range(len(cells))]}]})

    def test_one_inverted_wedge_stays_inverted(self) -> None:
        cells = [[0, 1, 3, 4, 5, 7], [1, 2, 3, 5, 6, 7], reverse_wedge([0, 1, 2, 4, 5, 6])]
        grid = make_grid(CUBE_CORNERS, [(vtk.VTK_WEDGE, reverse_wedge(cell)) for cell in cells])
        path = write_vtk(vtk.vtkXMLUnstructuredGridWriter(), grid, self.tmp_path / "a.vtu")
        self.assertEqual(dump_mesh(path)["elements"][3], cells)

    def test_files_of_meshio_keep_their_tags(self) -> None:
        expected = self.make_mixed_mesh()
        source = meshio.read(self.tmp_path / "a.msh", "gmsh")
        tags = {"gmsh:physical": source.cell_data["gmsh:physical"]}
        source = meshio.Mesh(source.points, source.cells, cell_data=tags)
        for name in ("a.vtu", "a.vtk"):
            with self.subTest(name=name):
                meshio.write(self.tmp_path / name, source)
                actual = dump_mesh(self.tmp_path / name)
                self.assert_same_mesh(actual, {key: expected[key] for key in ("nodes", "elements", "tags")})

    def test_written_vtu_keeps_overlapping_groups_and_fields(self) -> None:
        make_mesh(mixed)
        gmsh.model.addPhysicalGroup(3, [tag for _, tag in gmsh.model.getEntities(3)], 9)
        gmsh.model.setPhysicalName(3, 9, "<all>: µ")
        path = save(self.tmp_path / "a.msh")
        with open(path, "a") as file:
            file.write('$NodeData\n1\n"uv"\n0\n3\n0\n2\n1\n5 0.1 -2\n$EndNodeData\n')
        output = self.tmp_path / "a.vtu"
        expected = dump_mesh(path, output)
        self.assert_same_mesh(dump_mesh(output), expected)
        self.assertEqual(read_vtu(output).GetPointData().GetArray("uv").GetTuple(4), (0.1, -2))
        reference = meshio.read(output)
        self.assertTrue(reference.points.tolist() == expected["nodes"])
        self.assertTrue(get_cells(reference, KINDS[2]) == expected["elements"][2])
        tags = [tag for block in reference.cell_data["group_tag"] for tag in block]
        self.assertTrue(tags == expected["tags"][3] + expected["tags"][2])

    def test_pieces_are_joined_without_their_ghost_cells(self) -> None:
        # Piece p has the cubes 0 and 1, and owns cube p.
        nodes = list(itertools.product((0, 1, 2), (0, 1), (0, 1)))
        cubes = [[nodes.index((x + shift, y, z)) for x, y, z in CUBE_CORNERS] for shift in (0, 1)]
        for piece in (0, 1):
            grid = make_grid(nodes, [(vtk.VTK_HEXAHEDRON, cube) for cube in cubes])
            grid.GetCellData().AddArray(make_array("vtkGhostType", [[piece], [1 - piece]], vtk.vtkUnsignedCharArray))
            write_vtk(vtk.vtkXMLUnstructuredGridWriter(), grid, self.tmp_path / f"{piece}.vtu")
        path = self.tmp_path / "a.pvtu"
        path.write_text("""<VTKFile type="PUnstructuredGrid"><PUnstructuredGrid GhostLevel="1">
            <PPointData><PDataArray type="Float64" Name="position" NumberOfComponents="3"/></PPointData>
            <PCellData><PDataArray type="Int32" Name="index"/><PDataArray type="UInt8" Name="vtkGhostType"/></PCellData>
            <PPoints><PDataArray type="Float64" NumberOfComponents="3"/></PPoints>
            <Piece Source="0.vtu"/><Piece Source="1.vtu"/></PUnstructuredGrid></VTKFile>""")
        mesh = dump_mesh(path)
        self.assertEqual((mesh["elements"][3], mesh["fields"][3]), (cubes, {"index": [[0], [1]]}))
        self.assertEqual(mesh["node_fields"], {"position": [list(node) for node in nodes]})
        (self.tmp_path / "1.vtu").unlink()
        self.assert_rejected("a.pvtu: VTK cannot read it", path)

    def test_polyhedra_get_outward_shared_faces(self) -> None:
        generator = random.Random(1)
        nodes = list(itertools.product(range(4), repeat=3))
        cells = []
        for i, j, k in itertools.product(range(3), repeat=3):
            cube = [nodes.index((x + i, y + j, z + k)) for x, y, z in CUBE_CORNERS]
            faces = [[4] + [cube[corner] for corner in face][::generator.choice((1, -1))] for face in CUBE_FACES]
            cells.append((vtk.VTK_POLYHEDRON, sum(faces, [6])) if (i + j + k) % 3 else (vtk.VTK_HEXAHEDRON, cube))
        path = write_vtk(vtk.vtkXMLUnstructuredGridWriter(), make_grid(nodes, cells), self.tmp_path / "a.vtu")
        output = self.tmp_path / "b.vtu"
        mesh = dump_mesh(path, output)
        self.assertEqual((len(mesh["faces"]), mesh["neighbor"].count(-1)), (108, 54))
        volumes = [0.0] * 28
        for face, owner, neighbor in zip(mesh["faces"], mesh["owner"], mesh["neighbor"]):
            a, b, c, _ = (tuple(x + 1.0 for x in nodes[node]) for node in face)
            volumes[owner] += compute_determinant(a, b, c)
            volumes[neighbor] -= compute_determinant(a, b, c)
        self.assertEqual(volumes[:27], [3] * 27)
        self.assert_same_mesh(dump_mesh(output), mesh)
        grid = read_vtu(output)
        self.assertEqual([grid.GetCell(i).GetNumberOfFaces() for i in range(27)], [6] * 27)
        self.assertEqual([(block.type, len(block.data)) for block in meshio.read(output).cells], [("polyhedron8", 27)])
        self.assert_rejected("general polyhedra cannot be written", path, self.tmp_path / "b.msh")

    def test_vtp_has_polygons_strips_and_polylines(self) -> None:
        data = vtk.vtkPolyData()
        data.SetPoints(make_grid(CUBE_CORNERS, [(vtk.VTK_VERTEX, [0])]).GetPoints())
        data.Allocate()
        for cell_type, indices in [(vtk.VTK_POLY_LINE, [0, 1, 2]), (vtk.VTK_POLYGON, [0, 1, 2, 6, 7]),
                                   (vtk.VTK_TRIANGLE_STRIP, [0, 1, 3, 2])]:
            data.InsertNextCell(cell_type, len(indices), indices)
        data.GetCellData().AddArray(make_array("index", [[0], [1], [2]]))
        mesh = dump_mesh(write_vtk(vtk.vtkXMLPolyDataWriter(), data, self.tmp_path / "a.vtp"), self.tmp_path / "b.vtu")
        self.assertEqual(mesh["elements"], [[], [[0, 1], [1, 2]], [[0, 1, 2, 6, 7], [0, 1, 3], [3, 1, 2]], []])
        self.assertEqual(mesh["fields"], [{}, {"index": [[0], [0]]}, {"index": [[1], [2], [2]]}, {}])
        self.assert_same_mesh(dump_mesh(self.tmp_path / "b.vtu"), mesh)

    def test_voxels_become_hexahedra(self) -> None:
        image = vtk.vtkImageData()
        image.SetDimensions(2, 2, 2)
        mesh = dump_mesh(write_vtk(vtk.vtkDataSetWriter(), image, self.tmp_path / "a.vtk"))
        self.assertEqual(get_corners(mesh, 3), [CUBE_CORNERS])

    def test_higher_orders_need_linearize(self) -> None:
        expected = self.make_mixed_mesh()
        self.set_gmsh_option("Mesh.SecondOrderIncomplete", 1)
        gmsh.model.mesh.setOrder(2)
        path = save(self.tmp_path / "a.vtk", binary=True)
        self.assert_rejected("--linearize", path)
        actual = dump_mesh("--linearize", path)
        self.assertEqual((len(actual["nodes"]), actual["tags"]), (len(expected["nodes"]), expected["tags"]))
        self.assertTrue(get_corners(actual, 3) == get_corners(expected, 3))

    def test_cgns_has_zones_patches_and_fields(self) -> None:
        # The enumerators of cgnslib.h.
        write_mode, real_double, unstructured, cell_center, face_center = 1, 4, 3, 3, 4
        quad_4, penta_6, hexa_8, bc_wall, point_range = 7, 14, 17, 20, 4
        library = ctypes.CDLL(ctypes.util.find_library("cgns"))
        file, index = ctypes.c_int(), ctypes.c_int()
        path = self.tmp_path / "a.cgns"
        self.assertEqual(library.cg_open(bytes(path), write_mode, ctypes.byref(file)), 0)
        precision = ctypes.c_int()
        library.cg_precision(file, ctypes.byref(precision))
        size_type: Any = ctypes.c_int64 if precision.value == 64 else ctypes.c_int32

        def call(function: str, *arguments: Any) -> None:
            self.assertEqual(getattr(library, f"cg_{function}")(file, *arguments), 0)

        def to_array(item_type: Any, values: list[Any]) -> Any:
            return (item_type * len(values))(*values)

        wedge_corners = [(1, 0, 0), (2.1, 0, 0), (1, 1, 0), (1, 0, 1), (2.1, 0, 1), (1, 1, 1)]
        zones: list[Any] = [(b"left", CUBE_CORNERS, hexa_8, [1, 2, 6, 5]),
                            (b"right", wedge_corners, penta_6, [1, 2, 5, 4])]
        output = ctypes.byref(index)
        call("base_write", b"base", 3, 3, output)
        for zone, (name, nodes, cell_type, face) in enumerate(zones, 1):
            call("zone_write", 1, name, to_array(size_type, [len(nodes), 1, 0]), unstructured, output)
            for axis, coordinate in enumerate((b"CoordinateX", b"CoordinateY", b"CoordinateZ")):
                values = to_array(ctypes.c_double, [node[axis] for node in nodes])
                call("coord_write", 1, zone, real_double, coordinate, values, output)
            for element, kind, indices in [(1, cell_type, list(range(1, len(nodes) + 1))), (2, quad_4, face)]:
                call("section_write", 1, zone, b"section%d" % element, kind, size_type(element), size_type(element), 0,
                     to_array(size_type, indices), output)
            call("boco_write", 1, zone, b"wall", bc_wall, point_range, size_type(2), to_array(size_type, [2, 2]),
                 output)
            call("boco_gridlocation_write", 1, zone, 1, face_center)
            call("sol_write", 1, zone, b"solution", cell_center, output)
            call("field_write", 1, zone, 1, real_double, b"Density", to_array(ctypes.c_double, [zone / 3]), output)
        call("close")
        mesh = dump_mesh(path)
        self.assertEqual((len(mesh["nodes"]), get_corners(mesh, 3)), (10, [CUBE_CORNERS, wedge_corners]))
        self.assertEqual(get_corners(mesh, 2), [[nodes[k - 1] for k in face] for _, nodes, _, face in zones])
        self.assertEqual(get_group_sizes(mesh), {(2, 1, "wall"): 2, (3, 1, "left"): 1, (3, 2, "right"): 1})
        self.assertEqual(mesh["fields"][3], {"Density": [[1 / 3], [2 / 3]]})

    def test_exodus_has_blocks_sets_and_the_last_time_step(self) -> None:
        nodes = [[0.1 + x, y, z] for x, y, z in CUBE_CORNERS + [(2, 0, 0), (2, 0, 1)]]
        cells = [list(range(8)), [1, 8, 2, 5, 9, 6]]
        path = self.tmp_path / "a.exo"
        with netCDF4.Dataset(path, "w", format="NETCDF3_64BIT_OFFSET") as file:
            file.setncatts({"api_version": 6.0, "version": 6.0, "floating_point_word_size": 8, "file_size": 1,
                            "title": "two cells"})
            for name, size in dict(len_string=33, len_name=33, time_step=None, num_dim=3, num_nodes=10, num_elem=2,
                                   num_el_blk=2, num_el_in_blk1=1, num_nod_per_el1=8, num_el_in_blk2=1,
                                   num_nod_per_el2=6, num_side_sets=1, num_side_ss1=2, num_node_sets=1, num_nod_ns1=1,
                                   num_nod_var=1, num_elem_var=1).items():
                file.createDimension(name, size)

            def add_variable(name: str, kind: str, dimensions: str, values: Any, /, **attributes: str) -> None:
                variable = file.createVariable(name, kind, dimensions.split())
                variable.setncatts(attributes)
                variable[:] = [list(text.ljust(33, "\0")) for text in values] if kind == "S1" else values

            add_variable("time_whole", "f8", "time_step", [0, 1])
            for axis, name in enumerate("xyz"):
                add_variable(f"coord{name}", "f8", "num_nodes", [node[axis] for node in nodes])
            for prefix, dimension, ids in [("eb", "num_el_blk", [10, 20]), ("ss", "num_side_sets", [7]),
                                           ("ns", "num_node_sets", [3])]:
                add_variable(f"{prefix}_prop1", "i4", dimension, ids, name="ID")
                add_variable(f"{prefix}_status", "i4", dimension, [1] * len(ids))
            add_variable("eb_names", "S1", "num_el_blk len_name", ["steel", ""])
            add_variable("ss_names", "S1", "num_side_sets len_name", ["floor"])
            for block, element_type in [(1, "HEX8"), (2, "WEDGE6")]:
                add_variable(f"connect{block}", "i4", f"num_el_in_blk{block} num_nod_per_el{block}",
                             [[node + 1 for node in cells[block - 1]]], elem_type=element_type)
                add_variable(f"vals_elem_var1eb{block}", "f8", f"time_step num_el_in_blk{block}", [[0], [block / 3]])
            add_variable("elem_ss1", "i4", "num_side_ss1", [1, 2])
            add_variable("side_ss1", "i4", "num_side_ss1", [5, 4])
            add_variable("node_ns1", "i4", "num_nod_ns1", [10])
            add_variable("name_nod_var", "S1", "num_nod_var len_name", ["temperature"])
            add_variable("name_elem_var", "S1", "num_elem_var len_name", ["density"])
            add_variable("vals_nod_var1", "f8", "time_step num_nodes", [[0] * 10, [node[0] for node in nodes]])
        mesh = dump_mesh(path)
        self.assertEqual(mesh["nodes"], nodes)
        self.assertEqual(mesh["elements"], [[[9]], [], [[0, 3, 2, 1], [1, 2, 8]], cells])
        self.assertEqual(get_group_sizes(mesh),
                         {(0, 3, "set_3"): 1, (2, 7, "floor"): 2, (3, 10, "steel"): 1, (3, 20, "block_20"): 1})
        self.assertEqual(mesh["node_fields"], {"temperature": [node[:1] for node in nodes]})
        self.assertEqual(mesh["fields"], [{}, {}, {}, {"density": [[1 / 3], [2 / 3]]}])

    def test_exodus_of_meshio_keeps_its_node_fields(self) -> None:
        fields = {"p": [0.1 + k for k in range(8)], "q": [-k / 3 for k in range(8)]}
        nodes = [[float(x) for x in corner] for corner in CUBE_CORNERS]
        meshio.Mesh(nodes, [("hexahedron", [list(range(8))])], point_data=fields).write(self.tmp_path / "a.exo")
        self.assertEqual(dump_mesh(self.tmp_path / "a.exo")["node_fields"],
                         {name: [[value] for value in values] for name, values in fields.items()})

    def test_corrupt_files_are_rejected(self) -> None:
        grid = make_grid(CUBE_CORNERS, [(vtk.VTK_HEXAHEDRON, list(range(8)))])
        for name, writer in [("a.vtu", vtk.vtkXMLUnstructuredGridWriter()), ("a.vtk", vtk.vtkUnstructuredGridWriter())]:
            path = write_vtk(writer, grid, self.tmp_path / name)
            contents = path.read_bytes()
            for size in (0, len(contents) // 2, len(contents) - 60):
                with self.subTest(name=name, size=size):
                    path.write_bytes(contents[:size])
                    self.assert_rejected(f"{name}: VTK", path)
        for name in ("a.vtp", "a.pvtu", "a.exo", "a.cgns"):
            with self.subTest(name=name):
                self.assert_rejected("cannot be read", self.tmp_path / name)
                (self.tmp_path / name).write_text("not a mesh\n")
                self.assert_rejected(f"{name}: VTK", self.tmp_path / name)
        for cell, message in [([0, 1, 2, 8], "cell 0 references node 8"), ([0, 1, 2], "cell 0 has 3 nodes")]:
            grid = make_grid(CUBE_CORNERS, [(vtk.VTK_TETRA, cell)])
            self.assert_rejected(message, write_vtk(vtk.vtkXMLUnstructuredGridWriter(), grid, self.tmp_path / "a.vtu"))
