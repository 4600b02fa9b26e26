#pragma once

#include <geokos/cells/detail/cell_arrays.hpp>
#include <geokos/cells/location.hpp>
#include <geokos/shapes/detail/cell_containment.hpp>
#include <geokos/shapes/detail/cell_probe.hpp>
#include <geokos/shapes/detail/jacobian_filter.hpp>
#include <geokos/shapes/detail/jacobian_sign.hpp>

namespace geokos::impl {

struct alignas(16) Int4 {
  int at[4];
};

/// The cells of `CellKind`. A cell's record holds its nodes and then its neighbor at each face, so that a
/// step of a walk loads one cache line. It has 4 + 4 integers in a mesh of tetrahedra, and otherwise 8 + 6,
/// the tangled flag and the kind.
template <bool OnlyTetrahedra>
struct StandardTopology : CellArrays {
  static constexpr int dimension = 3;
  static constexpr bool has_bilinear_faces = !OnlyTetrahedra;
  static constexpr bool has_reference_cells = true;
  static constexpr int prefetch_stage_count = 2;
  static constexpr int record_size = OnlyTetrahedra ? 8 : 16;
  static constexpr int max_face_count = OnlyTetrahedra ? 4 : 6;

  KOKKOS_FORCEINLINE_FUNCTION explicit StandardTopology(CellArrays const& arrays) : CellArrays(arrays) {}

  KOKKOS_FORCEINLINE_FUNCTION int* get_record(int cell) const {
    return records + std::int64_t{cell} * record_size;
  }
  KOKKOS_FORCEINLINE_FUNCTION int& get_neighbor(int cell, int face) const {
    return get_record(cell)[record_size / 2 + face];
  }
  KOKKOS_FORCEINLINE_FUNCTION CellKind get_kind(int cell) const {
    return OnlyTetrahedra ? CellKind::tetrahedron : static_cast<CellKind>(get_record(cell)[15]);
  }
  KOKKOS_FORCEINLINE_FUNCTION int get_face_count(int cell) const { return face_count(get_kind(cell)); }

  /// Nonzero if the cell's Jacobian may change sign. A mesh of tetrahedra has no such flag.
  KOKKOS_FORCEINLINE_FUNCTION int& get_tangled_flag(int cell) const { return get_record(cell)[14]; }

  /// A triangle repeats its last node at index 3. A collapsed cell may repeat others.
  KOKKOS_FORCEINLINE_FUNCTION SmallFace<4> get_face(int cell, int face) const {
    auto const corners = face_nodes(get_kind(cell), face);
    int const* const record = get_record(cell);
    return {{record[corners[0]], record[corners[1]], record[corners[2]], record[corners[3]]},
            OnlyTetrahedra || corners[2] == corners[3] ? 3 : 4};
  }

  /// Writes a record without its neighbors. `node(k)` gives the input nodes.
  template <class NodeAt>
  KOKKOS_FORCEINLINE_FUNCTION void set_record(int cell, int size, NodeAt const& node) const {
    for (int k = 0; k < record_size / 2; ++k) get_record(cell)[k] = node(k % size);
    if (OnlyTetrahedra) return;
    get_tangled_flag(cell) = 1;
    get_record(cell)[15] = size;
  }

  template <CellKind Kind>
  KOKKOS_FORCEINLINE_FUNCTION Cell<Kind, double> get_shape(int cell) const {
    constexpr int size = static_cast<int>(Kind);
    auto const* const indices = reinterpret_cast<Int4 const*>(get_record(cell));
    Int4 const first = fetch(indices[0]);
    Int4 const second = fetch(indices[size > 4 ? 1 : 0]);
    Cell<Kind, double> result;
    GEOKOS_UNROLL
    for (int k = 0; k < size; ++k) result.nodes[k] = get_position((k < 4 ? first : second).at[k % 4]);
    return result;
  }

  KOKKOS_INLINE_FUNCTION AnyCell get_any_shape(int cell) const {
    AnyCell result{get_kind(cell), {}};
    for (int k = 0; k < result.size(); ++k) result.nodes[k] = get_position(get_record(cell)[k]);
    return result;
  }

  /// The value for `get_tangled_flag` at the current positions of the nodes.
  KOKKOS_INLINE_FUNCTION bool may_be_tangled(int cell) const {
    return dispatch_kind(get_kind(cell), [&](auto constant) GEOKOS_INLINE_LAMBDA {
      constexpr CellKind kind = decltype(constant)::value;
      if constexpr (kind == CellKind::tetrahedron) {
        return false;
      } else {
        auto const shape = get_shape<kind>(cell);
        return !passes_jacobian_filter(shape) && !has_constant_jacobian_sign(to_hexahedron(shape));
      }
    });
  }

  /// Calls `visit(node)` for each node of a cell, some of them twice.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_node(int cell, Visit const& visit) const {
    for (int half = 0; half < record_size / 8; ++half) {
      Int4 const indices = fetch(reinterpret_cast<Int4 const*>(get_record(cell))[half]);
      for (int const node : indices.at) visit(node);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_cell(int cell, int stage) const {
    if (stage == 0) return prefetch(get_record(cell));
    for_each_node(cell, [&](int node) GEOKOS_INLINE_LAMBDA { prefetch(nodes + node); });
  }

  KOKKOS_FORCEINLINE_FUNCTION Box<double> get_box(int cell) const {
    Box<double> box;
    for_each_node(cell, [&](int node) GEOKOS_INLINE_LAMBDA { box.include(get_position(node)); });
    return box;
  }

  /// The mean of the entries of the record.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_centroid(int cell) const {
    Vec3d sum{};
    for_each_node(cell,
                  [&](int node) GEOKOS_INLINE_LAMBDA { sum += get_position(node) * (2.0 / record_size); });
    return sum;
  }

  KOKKOS_FORCEINLINE_FUNCTION PointInCellResult probe(int cell, Vec3d p, unsigned boundary_face_mask = 0,
                                                      FaceTest test = FaceTest::exit_early) const {
    if (get_kind(cell) == CellKind::tetrahedron)
      return test_point_in_cell(p, get_shape<CellKind::tetrahedron>(cell), boundary_face_mask);
    Vec3d target;
    auto const map = dispatch_kind(get_kind(cell), [&](auto constant) GEOKOS_INLINE_LAMBDA {
      auto const known = get_shape<decltype(constant)::value>(cell);
      target = p - known.nodes[0];
      return CellMap<double>(known);
    });
    PointInCellResult result = test_point_in_cell(target, get_kind(cell), map, boundary_face_mask, test);
    if (result.face == PointInCellResult::inside && get_tangled_flag(cell) != 0)
      result.face = PointInCellResult::undecided;
    return result;
  }

  /// Whether the cell contains p, given the result of `probe(cell, p)`.
  KOKKOS_INLINE_FUNCTION bool contains(int cell, Vec3d p, PointInCellResult const& probed) const {
    if (probed.face == PointInCellResult::inside) return true;
    if (probed.face >= 0 && get_kind(cell) == CellKind::tetrahedron) return false;
    return is_in_cell(p, get_any_shape(cell));
  }

  KOKKOS_INLINE_FUNCTION bool contains(int cell, Vec3d p) const { return contains(cell, p, probe(cell, p)); }

  KOKKOS_INLINE_FUNCTION Vec3d get_coordinates(int cell, Vec3d p) const {
    AnyCell const shape = get_any_shape(cell);
    int const base_size = shape.kind == CellKind::tetrahedron || shape.kind == CellKind::wedge ? 3 : 4;
    for (int k = 0; k < shape.size(); ++k) {
      if (!(shape.nodes[k] == p)) continue;
      int const corner = k % base_size;
      return vec3_cast<double>(
          Vec3<int>{int{corner == 1 || corner == base_size - 2}, int{corner >= 2}, int{k >= base_size}});
    }
    return find_reference_coordinates(shape, p);
  }

  template <Real T>
  KOKKOS_FORCEINLINE_FUNCTION NodeWeights<T> get_weights(Location<T> const& at) const {
    NodeWeights<T> result;
    if (!is_valid(at.cell)) return result;
    result.count = static_cast<int>(get_kind(at.cell));
    dispatch_kind(get_kind(at.cell), [&](auto constant) GEOKOS_INLINE_LAMBDA {
      auto const values = shape_functions<decltype(constant)::value>(at.coordinates);
      GEOKOS_UNROLL
      for (int k = 0; k < static_cast<int>(decltype(constant)::value); ++k) {
        result.nodes[k] = get_record(at.cell)[k];
        result.weights[k] = values[k];
      }
    });
    return result;
  }
};

using TetrahedronTopology = StandardTopology<true>;
using MixedTopology = StandardTopology<false>;

}  // namespace geokos::impl
