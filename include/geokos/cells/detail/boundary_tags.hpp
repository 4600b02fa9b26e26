#pragma once

#include <geokos/cells/detail/cell_records.hpp>
#include <geokos/topology/faces.hpp>

namespace geokos::impl {

/// One of the caller's faces, with the interface of a `CellTopology`'s.
template <class Checked>
struct InputFace {
  Checked const& faces;
  int index;

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return faces.corners(index); }
  KOKKOS_FORCEINLINE_FUNCTION int operator[](int corner) const {
    return static_cast<int>(faces(index, corner));
  }
};

/// Whether `node` is one of the first `count` nodes of a face.
template <class Face>
KOKKOS_INLINE_FUNCTION bool has_node(Face const& face, int count, int node) {
  for (int k = 0; k < count; ++k) {
    if (face[k] == node) return true;
  }
  return false;
}

template <class Face, class Other>
KOKKOS_INLINE_FUNCTION bool has_all_nodes(Face const& face, Other const& other) {
  for (int k = 0; k < other.size(); ++k) {
    if (!has_node(face, face.size(), other[k])) return false;
  }
  return true;
}

/// 0 or 1, and the other for the reverse order of the nodes.
template <class Face>
KOKKOS_INLINE_FUNCTION int get_cycle_direction(Face const& face) {
  int lowest = 0;
  for (int k = 1; k < face.size(); ++k) lowest = face[k] < face[lowest] ? k : lowest;
  return int{face[(lowest + 1) % face.size()] < face[(lowest + face.size() - 1) % face.size()]};
}

/// The representative of the faces in `table` that have the same set of nodes as `face`. If there is none,
/// `index` is inserted.
template <class Checked, class Face>
KOKKOS_INLINE_FUNCTION int find_input_face(HashTable const& table, Checked const& faces, Face const& face,
                                           int index = HashTable::empty_slot) {
  std::uint64_t hash = 0;
  for (int k = 0; k < face.size(); ++k) hash += has_node(face, k, face[k]) ? 0 : mix_bits(face[k] + 1);
  return table.get_representative(
      table.find_or_add(index, static_cast<std::uint32_t>(hash >> 32), hash, [&](int stored) {
        InputFace<Checked> const other{faces, stored};
        return has_all_nodes(face, other) && has_all_nodes(other, face);
      }));
}

template <ExecutionSpace Exec, class Checked, IndexList Tags>
GEOKOS_LAUNCHER void set_boundary_tags(Exec const& exec, CellRecords records, Checked const& faces,
                                       Tags const& tags) {
  bool const has_oriented_faces = records.topology == TopologyKind::polyhedra;
  require_sizes(exec, faces,
                records.is_planar()  ? ElementRole{"faces", 1 << 2, "an edge of a planar mesh has 2"}
                : has_oriented_faces ? face_role
                                     : ElementRole{"faces", 1 << 3 | 1 << 4, "a face of a cell has 3 or 4"});
  require_count("tags", tags, faces.size(), "the faces");
  int const count = check_limit("CellMesh", "tagged faces", faces.size(), INT32_MAX / 2);
  auto scratch = make_scratch_arena<Exec>();
  Index const table_size = HashTable::get_size_for(count);
  ArrayView<int> slots;
  ArrayView<int> last_listed;  // for each representative and cycle direction
  ArrayView<int> is_in_mesh;
  std::tie(slots, last_listed, is_in_mesh) =
      scratch.template allocate_arrays<int, int, int>(exec, table_size, 2 * Index{count}, count);
  HashTable const table(slots, count);

  Kokkos::parallel_for(
      "geokos::tags::clear", make_range(exec, table_size), KOKKOS_LAMBDA(Index i) {
        slots(i) = HashTable::empty_slot;
        if (i >= count) return;
        last_listed(2 * i) = last_listed(2 * i + 1) = -1;
        is_in_mesh(i) = 0;
      });
  Kokkos::parallel_for(
      "geokos::tags::insert", make_range(exec, count), KOKKOS_LAMBDA(int i) {
        InputFace<Checked> const face{faces, i};
        int const direction = has_oriented_faces ? get_cycle_direction(face) : 0;
        Kokkos::atomic_max(&last_listed(2 * find_input_face(table, faces, face, i) + direction), i);
      });
  // The first pass only validates, so that an error changes no tag.
  for (bool const is_final : {false, true}) {
    Kokkos::parallel_for(
        "geokos::tags::match", make_range(exec, records.count), KOKKOS_LAMBDA(int cell) {
          dispatch_topology(records, [&](auto const& cells) {
            for (int k = 0; k < cells.get_face_count(cell); ++k) {
              int& neighbor = cells.get_neighbor(cell, k);
              if (is_final && neighbor >= 0) continue;
              auto const face = cells.get_face(cell, k);
              int const found = find_input_face(table, faces, face);
              if (found < 0) continue;
              store_relaxed(&is_in_mesh(found), 1);
              if (!is_final) continue;
              int const entry = 2 * found + get_cycle_direction(face);
              int const listed = last_listed(last_listed(entry) >= 0 ? entry : entry ^ 1);
              neighbor = CellArrays::encode_tag(static_cast<int>(tags(listed)));
            }
          });
        });
    if (is_final) break;
    auto const error = find_first(
        "geokos::tags::check", exec, count, KOKKOS_LAMBDA(int i, Index& first) {
          if (is_in_mesh(find_input_face(table, faces, InputFace<Checked>{faces, i})) == 0)
            first = min(first, 2 * Index{i});
          if (static_cast<std::uint64_t>(tags(i)) > INT32_MAX) first = min(first, 2 * Index{i} + 1);
        });
    if (error && *error % 2 == 0)
      throw_error(Errc::invalid_argument, format_label("faces", faces.label()), ": face ", *error / 2,
                  " belongs to no cell");
    if (error)
      throw_error(Errc::invalid_argument, format_label("tags", tags.label()), ": tag ", *error / 2,
                  " is not in [0, 2^31)");
  }
  exec.fence("geokos::CellMesh::tag_boundary");
}

}  // namespace geokos::impl
