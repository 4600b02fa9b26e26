"""The fields, periodic links, ghosts and element orders of Gmsh's files, and Gmsh and meshio on write_mesh."""

import gmsh  # type: ignore[import]
import meshio  # type: ignore[import]

from mesh_checks import MSH_FORMATS, MeshTest, dump_mesh, get_corners, get_gmsh_group_sizes, get_group_sizes
from samples import KINDS, get_cells, make_mesh, mixed, save, tetrahedra


def add_views() -> list[int]:
    """Adds two time steps of a node field and of a cell field. The last are positions: of nodes, or of first nodes."""
    name = gmsh.model.getCurrent()
    node_tags, coordinates, _ = gmsh.model.mesh.getNodes()
    positions = {tag: list(coordinates[3 * i:3 * i + 3]) for i, tag in enumerate(node_tags)}
    first_x = {tag: positions[gmsh.model.mesh.getElement(tag)[1][0]][:1]
               for tags in gmsh.model.mesh.getElements(3)[1] for tag in tags}
    views = [gmsh.view.add("position #1"), gmsh.view.add("x")]
    for view, section, values in zip(views, ("NodeData", "ElementData"), (positions, first_x)):
        for step in (0, 1):
            rows = [[x * step for x in row] for row in values.values()]
            gmsh.view.addModelData(view, step, name, section, list(values), rows, 0.5 * step)
    return views


class GmshSections(MeshTest):
    def test_fields_have_the_last_time_step(self) -> None:
        make_mesh(mixed)
        views = add_views()
        # Gmsh 5 cannot write MSH 2.2 data for a node that it does not save.
        self.set_gmsh_option("Mesh.SaveAll", gmsh.GMSH_API_VERSION_MAJOR >= 5)
        self.set_gmsh_option("PostProcessing.SaveMesh", 0)
        for version, binary in MSH_FORMATS:
            with self.subTest(version=version, binary=binary):
                path = save(self.tmp_path / "a.msh", version, binary)
                for view in views:
                    gmsh.view.write(view, str(path), append=True)
                mesh = dump_mesh(path)
                self.assertTrue(mesh["node_fields"] == {"position #1": mesh["nodes"]})
                expected = [[corners[0][0]] for corners in get_corners(mesh, 3)]
                self.assertTrue(mesh["fields"] == [{}, {}, {}, {"x": expected}])

    def test_periodic_nodes_are_images_under_the_transform(self) -> None:
        transform = [1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]

        def add_periodic_box() -> None:
            gmsh.model.occ.addBox(0, 0, 0, 1, 0.5, 0.5)
            point = gmsh.model.occ.addPoint(0.3, 0.2, 0.2)
            gmsh.model.occ.synchronize()
            gmsh.model.mesh.embed(0, [point], 3, 1)
            gmsh.model.mesh.setPeriodic(2, [2], [1], transform)

        make_mesh(add_periodic_box)
        for version, binary in MSH_FORMATS:
            with self.subTest(version=version, binary=binary):
                mesh = dump_mesh(save(self.tmp_path / "a.msh", version, binary))
                self.assertEqual({tuple(entries) for entries in mesh["periodic_transforms"]}, {tuple(transform)})
                pairs = {(image, source) for link in mesh["periodic_nodes"] for image, source in link}
                self.assertEqual({image for image, _ in pairs}, {i for i, p in enumerate(mesh["nodes"]) if p[0] == 1})
                for image, source in pairs:
                    for x, y, shift in zip(mesh["nodes"][image], mesh["nodes"][source], (1, 0, 0)):
                        self.assertAlmostEqual(x, y + shift)

    def test_each_cell_is_in_one_partition_file(self) -> None:
        make_mesh(tetrahedra)
        expected = sorted(get_corners(dump_mesh(save(self.tmp_path / "a.msh", binary=True)), 3))
        self.set_gmsh_option("Mesh.PartitionCreateGhostCells", 1)
        self.set_gmsh_option("Mesh.PartitionSplitMeshFiles", 0)
        gmsh.model.mesh.partition(4)
        for version, binary in MSH_FORMATS:
            for is_split in (False, True):
                with self.subTest(version=version, binary=binary, is_split=is_split):
                    gmsh.option.setNumber("Mesh.PartitionSplitMeshFiles", is_split)
                    save(self.tmp_path / "a.msh", version, binary)
                    names = [f"a_{partition}.msh" for partition in (1, 2, 3, 4)] if is_split else ["a.msh"]
                    cells = [cell for name in names for cell in get_corners(dump_mesh(self.tmp_path / name), 3)]
                    self.assertEqual(len(cells), len(expected))
                    self.assertTrue(not binary or sorted(cells) == expected)

    def test_linearize_gives_the_first_order_mesh(self) -> None:
        make_mesh(mixed)
        expected = dump_mesh(save(self.tmp_path / "a.msh", binary=True))
        self.set_gmsh_option("Mesh.SecondOrderIncomplete", 0)
        for order, is_incomplete, version in [(2, False, 4.1), (2, True, 2.2), (3, False, 4.1)]:
            with self.subTest(order=order, is_incomplete=is_incomplete):
                gmsh.option.setNumber("Mesh.SecondOrderIncomplete", is_incomplete)
                gmsh.model.mesh.setOrder(order)
                path = save(self.tmp_path / "a.msh", version, True)
                self.assert_rejected("--linearize, or set ReadOptions::linearize", path)
                actual = dump_mesh("--linearize", path)
                self.assertEqual(len(actual["nodes"]), len(expected["nodes"]))
                for dimension in (2, 3):
                    self.assertTrue(sorted(get_corners(actual, dimension)) == sorted(get_corners(expected, dimension)))

    def test_gmsh_and_meshio_read_a_written_file(self) -> None:
        make_mesh(mixed)
        group_sizes = get_gmsh_group_sizes()
        self.set_gmsh_option("PostProcessing.SaveMesh", 0)
        path = save(self.tmp_path / "a.msh", binary=True)
        for view in add_views():
            gmsh.view.write(view, str(path), append=True)
        output = self.tmp_path / "b.msh"
        expected = dump_mesh(path, output)
        self.assertEqual(get_group_sizes(expected), group_sizes)
        self.assert_same_mesh(dump_mesh(output), expected)

        reference = meshio.read(output, "gmsh")
        self.assertTrue(reference.points.tolist() == reference.point_data["position #1"].tolist() == expected["nodes"])
        self.assertTrue([get_cells(reference, KINDS[dimension]) for dimension in (2, 3)] == expected["elements"][2:])
        values = [[value] for block in reference.cell_data["x"] for value in block]
        self.assertTrue(values[:len(expected["elements"][3])] == expected["fields"][3]["x"])

        gmsh.clear()
        gmsh.open(str(output))
        self.assertEqual(get_gmsh_group_sizes(), group_sizes)
        _, tags, rows, _, _ = gmsh.view.getModelData(gmsh.view.getTags()[0], 0)
        self.assertTrue([list(row) for row in rows] == [list(gmsh.model.mesh.getNode(tag)[0]) for tag in tags])
        self.assertEqual(len(tags), len(expected["nodes"]))

    def test_meshio_reads_the_surface_formats(self) -> None:
        make_mesh(tetrahedra)
        for extension in ("obj", "ply", "stl"):
            with self.subTest(extension=extension):
                output = self.tmp_path / f"b.{extension}"
                expected = get_corners(dump_mesh(save(self.tmp_path / "a.msh"), output), 2)
                reference = meshio.read(output)
                corners = reference.points[get_cells(reference, KINDS[2]), :].tolist()
                self.assertTrue([[tuple(point) for point in triangle] for triangle in corners] == expected)
