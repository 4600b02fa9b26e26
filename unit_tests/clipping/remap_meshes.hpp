#pragma once

#include <geokos/arrays/cell_measures.hpp>
#include <geokos/clipping.hpp>

#include "support/library_meshes.hpp"

namespace geokos::test {

/// An `Overlaps` on the host.
struct HostOverlaps {
  std::vector<std::int64_t> offsets;
  std::vector<int> source_cells;
  std::vector<double> volumes, source_volumes, target_volumes, covered_fractions;
  std::vector<Vec3d> centroid_offsets, source_centroids;

  template <class Exec, class Space>
  HostOverlaps(Exec const& exec, Overlaps<Space> const& overlaps)
      : offsets(to_host(exec, overlaps.offsets)),
        source_cells(to_host(exec, overlaps.source_cells)),
        volumes(to_host(exec, overlaps.volumes)),
        source_volumes(to_host(exec, overlaps.source_volumes)),
        target_volumes(to_host(exec, overlaps.target_volumes)),
        covered_fractions(to_host(exec, overlaps.covered_fractions)),
        centroid_offsets(to_host(exec, overlaps.centroid_offsets)),
        source_centroids(to_host(exec, overlaps.source_centroids)) {}
};

/// Meshes of one domain, with the absolute values of their `volumes`.
template <class Exec>
class MeshFamily {
 public:
  struct Member {
    CellMesh<double, typename Exec::memory_space> mesh;
    std::vector<double> volumes;
  };

  std::vector<Member> members;

  void add(Exec const& exec, VolumeMesh const& mesh) {
    add(exec, make_cell_mesh(exec, mesh), mesh.nodes,
        make_mixed_connectivity(exec, mesh.cells, mesh.nodes.size()));
  }

  void add(Exec const& exec, FaceListMesh const& mesh) {
    add(exec, make_cell_mesh(exec, mesh), mesh.nodes,
        Polyhedra(exec, make_mixed_connectivity(exec, mesh.faces, mesh.nodes.size()),
                  to_device(exec, mesh.owner), to_device(exec, mesh.neighbor), mesh.cell_count));
  }

 private:
  template <class Cells>
  void add(Exec const& exec, CellMesh<double, typename Exec::memory_space> const& mesh,
           std::vector<Vec3d> const& nodes, Cells const& cells) {
    auto measures = collect_output<double>(exec, mesh.cell_count(), [&](auto const& output) {
      volumes(exec, to_device(exec, nodes), cells, output);
    });
    for (double& measure : measures) measure = std::abs(measure);
    members.push_back({mesh, measures});
  }
};

/// The unit cube under `map`, with planar, warped, inverted and concave cells of each kind.
template <class Exec>
MeshFamily<Exec> make_solid_family(Exec const& exec, std::function<Vec3d(Vec3d)> const& map) {
  using enum CellKind;
  Random random(5);
  MeshFamily<Exec> family;
  family.add(exec, map_nodes(make_block_mesh(3, {tetrahedron}, 0.2), map));
  family.add(exec, map_nodes(shuffle_cells(make_block_mesh(2, {tetrahedron}, 0), random, 0), map));
  family.add(exec, map_nodes(make_block_mesh(4, {hexahedron}, 0), map));
  family.add(
      exec, map_nodes(shuffle_cells(make_block_mesh(3, {hexahedron, pyramid, wedge}, 0.15), random, 0), map));
  VolumeMesh const plane = make_planar_mesh(6, 0.2);
  FaceListMesh prisms = extrude_polygons(merge_polygons(plane, group_planar_cells(plane, 6)), 2);
  for (Vec3d& node : prisms.nodes) node = map(node);
  family.add(exec, prisms);
  return family;
}

/// The unit square, with triangles, quadrilaterals and concave polygons of both orientations.
template <class Exec>
MeshFamily<Exec> make_planar_family(Exec const& exec) {
  Random random(6);
  MeshFamily<Exec> family;
  VolumeMesh const plane = make_planar_mesh(6, 0.2);
  family.add(exec, plane);
  family.add(exec, merge_polygons(plane, group_planar_cells(plane, 6)));
  family.add(exec, make_planar_mesh(4, 0));
  family.add(exec, map_nodes(make_planar_mesh(7, 0.2), [](Vec3d p) { return Vec3d{1 - p.x, p.y, 0}; }));
  return family;
}

}  // namespace geokos::test
