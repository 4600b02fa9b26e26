#pragma once

#include <geokos/cells/detail/face_triangulation.hpp>
#include <geokos/topology/detail/hash_table.hpp>
#include <geokos/topology/polyhedra.hpp>

namespace geokos::impl {

/// Lists all nodes of a cell if there are at most 8, and otherwise 5 by farthest-point sampling.
KOKKOS_INLINE_FUNCTION void select_anchors(PolyhedronTopology const& cells, int cell) {
  constexpr int max_count = 8;
  constexpr int sample_count = max_count - 3;
  PolyhedronRecord& record = cells.polyhedra[cell];
  int count = 0;
  cells.for_each_node(cell, [&](int node) {
    if (count > max_count) return;
    for (int k = 0; k < count; ++k) {
      if (record.anchors[k] == node) return;
    }
    if (count < max_count) record.anchors[count] = node;
    ++count;
  });
  record.anchor_count = count <= max_count ? count : sample_count;
  auto const get_corner = [&](int node) { return to_box_coordinates(record.box, cells.get_position(node)); };
  Vec3d samples[sample_count] = {get_corner(record.anchors[0])};
  for (int sample = 1; sample < sample_count && count > max_count; ++sample) {
    double max_distance = -1;
    cells.for_each_node(cell, [&](int node) {
      Vec3d const x = get_corner(node);
      double distance = infinity<double>;
      for (int k = 0; k < sample; ++k) distance = min(distance, squared_norm(x - samples[k]));
      if (distance <= max_distance) return;
      max_distance = distance;
      record.anchors[sample] = node;
      samples[sample] = x;
    });
  }
}

/// Sets all that depends on the positions of a cell's nodes, given its triangles.
GEOKOS_OUT_OF_LINE_FUNCTION inline void fit_polyhedron(PolyhedronTopology const& cells, int cell) {
  // Covers the float evaluation of a height in the unit cube, and the rounding of its bounds.
  constexpr double error_bound = 32 * roundoff<float>;
  PolyhedronRecord& record = cells.polyhedra[cell];
  Box<double> box;
  cells.for_each_node(cell, [&](int node) { box.include(cells.get_position(node)); });
  Vec3d const factor = Vec3d::filled(1) / component_max(box.extent(), Vec3d::filled(min_normal<double>));
  auto const get_corner = [&](int node) { return (cells.get_position(node) - box.low) * factor; };
  Vec3d center{};
  int corner_count = 0;
  cells.for_each_node(cell, [&](int node) {
    center += get_corner(node);
    ++corner_count;
  });
  center = center / corner_count;
  record.box = box;
  record.centroid = box.low + center * box.extent();

  double volume = 0;
  cells.for_each_triangle(cell, [&](SmallFace<3> const& triangle) {
    volume += dot(get_corner(triangle[0]), cross(get_corner(triangle[1]), get_corner(triangle[2])));
  });
  // No face meets the convex region below all inner planes, so one point of it classifies them all.
  bool contains_centroid = true;
  for (int face = 0; face < record.face_count; ++face) {
    PolyhedronFace const polygon = cells.get_face(cell, face);
    Vec3d normal = normalized(get_face_normal(cells, polygon, factor));
    // Any direction gives valid bounds for a face of no area.
    if (!(squared_norm(normal) > 0.5)) normal = normalized(get_corner(polygon[0]) - center);
    PolyhedronHalfFace& half_face = cells.get_half_face(cell, face);
    half_face.normal = is_finite(normal) ? vec3_cast<float>(volume < 0 ? -normal : normal) : Vec3f{};
    Vec3d const direction = widen(half_face.normal) * factor;
    auto const get_height = [&](Vec3d p) { return dot(direction, p - box.low); };
    double inner = infinity<double>;
    double outer = -infinity<double>;
    for (int k = 0; k < polygon.size(); ++k) inner = min(inner, get_height(cells.get_position(polygon[k])));
    cells.for_each_node(cell, [&](int node) { outer = max(outer, get_height(cells.get_position(node))); });
    half_face.inner = static_cast<float>(inner - error_bound);
    half_face.outer = static_cast<float>(outer + error_bound);
    contains_centroid = contains_centroid && get_height(record.centroid) < inner - error_bound;
  }
  record.has_kernel = int{contains_centroid && cells.classify(cell, record.centroid) == Containment::inside};
  select_anchors(cells, cell);
}

/// Triangulates the faces and fits the cells, after the nodes have been set.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER void fit_polyhedra(Exec const& exec, PolyhedronTopology cells) {
  Kokkos::parallel_for(
      "geokos::CellMesh::triangulate", make_range(exec, cells.count), KOKKOS_LAMBDA(int cell) {
        for (int face = 0; face < cells.get_face_count(cell); ++face) {
          PolyhedronHalfFace const& half_face = cells.get_half_face(cell, face);
          if (half_face.signed_size > 0)
            triangulate_face(cells, cells.records + half_face.first, half_face.signed_size);
        }
      });
  Kokkos::parallel_for(
      "geokos::CellMesh::fit_polyhedra", make_range(exec, cells.count),
      KOKKOS_LAMBDA(int cell) { fit_polyhedron(cells, cell); });
}

/// Whether each edge of a cell is used equally often in both directions, by a sum of 64-bit hashes.
KOKKOS_INLINE_FUNCTION bool is_closed_polyhedron(PolyhedronTopology const& cells, int cell) {
  auto const hash_edge = [](int from, int to) {
    return mix_bits(std::uint64_t(from) << 32 | std::uint32_t(to));
  };
  std::uint64_t sum = 0;
  for (int face = 0; face < cells.get_face_count(cell); ++face) {
    PolyhedronFace const polygon = cells.get_face(cell, face);
    for (int k = 0; k < polygon.size(); ++k) {
      int const next = polygon[k + 1 < polygon.size() ? k + 1 : 0];
      sum += hash_edge(polygon[k], next) - hash_edge(next, polygon[k]);
    }
  }
  return sum == 0 && cells.get_face_count(cell) > 0;
}

/// Allocates the arrays of `arrays` in `memory`, and copies the faces. Throws for a cell that is not closed.
template <ExecutionSpace Exec, class Faces, class Lists, class MemorySpace>
GEOKOS_LAUNCHER void copy_polyhedra(Exec const& exec, Faces const& faces, Lists const& lists,
                                    Arena<MemorySpace>& memory, CellArrays& arrays) {
  int const half_face_count =
      check_limit("CellMesh", "half-faces", static_cast<Index>(lists.half_faces.extent(0)), INT32_MAX - 1);
  auto scratch = make_scratch_arena<Exec>();
  ArrayView<int> firsts;
  ArrayView<int> incident_cells;
  std::tie(firsts, incident_cells) =
      scratch.template allocate_arrays<int, int>(exec, faces.size(), 2 * faces.size());
  Index record_count = 0;
  Kokkos::parallel_scan(
      "geokos::CellMesh::count_faces", make_range(exec, faces.size()),
      KOKKOS_LAMBDA(Index face, Index & first, bool is_final) {
        if (is_final) {
          firsts(face) = static_cast<int>(first);
          incident_cells(2 * face + 1) = CellArrays::encode_tag(0);
        }
        first += 4 * Index{faces.corners(face)} - 6;
      },
      record_count);
  check_limit("CellMesh", "corners of faces and their triangles", record_count, INT32_MAX);
  auto const [records, polyhedra, half_faces] =
      memory.template allocate_arrays<int, PolyhedronRecord, PolyhedronHalfFace>(
          exec, record_count, arrays.count, half_face_count);
  arrays.records = records.data();
  arrays.polyhedra = polyhedra.data();
  arrays.half_faces = half_faces.data();
  PolyhedronTopology const cells(arrays);
  Kokkos::parallel_for(
      "geokos::CellMesh::copy_faces", make_range(exec, cells.count), KOKKOS_LAMBDA(int cell) {
        int const begin = cell > 0 ? static_cast<int>(lists.ends(cell - 1)) : 0;
        cells.polyhedra[cell].first_half_face = begin;
        cells.polyhedra[cell].face_count = static_cast<int>(lists.ends(cell)) - begin;
        for (int i = begin; i < lists.ends(cell); ++i) {
          Index const face = lists.half_faces(i) / 2;
          bool const is_owner = lists.half_faces(i) % 2 == 0;
          int const size = faces.corners(face);
          incident_cells(lists.half_faces(i)) = cell;
          cells.half_faces[i].first = firsts(face);
          cells.half_faces[i].signed_size = is_owner ? size : -size;
          for (int k = 0; k < size && is_owner; ++k)
            cells.records[firsts(face) + k] = static_cast<int>(faces(face, k));
        }
      });
  auto const open_cell = find_first(
      "geokos::CellMesh::link_polyhedra", exec, cells.count, KOKKOS_LAMBDA(int cell, Index& first) {
        for (int face = 0; face < cells.get_face_count(cell); ++face) {
          Index const half_face = lists.half_faces(cells.polyhedra[cell].first_half_face + face);
          cells.get_neighbor(cell, face) = incident_cells(half_face ^ 1);
        }
        if (!is_closed_polyhedron(cells, cell)) first = min<Index>(first, cell);
      });
  if (open_cell) {
    throw_error(Errc::invalid_argument, format_label("faces", faces.label()), ": cell ", *open_cell,
                " is not closed; expected its faces to meet edge to edge, each counterclockwise as seen from "
                "outside its owner");
  }
}

}  // namespace geokos::impl
