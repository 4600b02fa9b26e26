#pragma once

#include <geokos/surface/detail/cap_estimate.hpp>
#include <geokos/surface/detail/pose.hpp>
#include <geokos/surface/detail/triangle_tags.hpp>
#include <geokos/surface/surface_options.hpp>

namespace geokos::impl {

/// What signed queries need to know of a solid whose boundary differs from its input.
struct SolidData {
  /// The input index of each triangle of the mesh, complemented for a fragment. Null if they are the same.
  int const* sources = nullptr;
  Bvh<Obb> hidden_nodes{};  ///< over the caps, the sheets and the buried triangles
  PrecomputedTriangle const* hidden_triangles = nullptr;
  double gap_width = 0;  ///< of the gaps along those that count as closed
  /// How much nearer than the mesh, in BVH space, the crossings of the closure can change the sign.
  float clearance_loss = 0;
  bool has_cavities = false;  ///< if so, a negative winding number is outside
};

/// The kernel-side view of a surface of any scalar type. `SurfaceStorage` owns the memory.
struct SurfaceData {
  TriangleBvh<Obb> mesh;     ///< what distances are measured to
  TriangleBvh<Obb> closure;  ///< whose winding number decides the sign
  BvhTransform to_bvh;
  Box<double> box;

  TriangleBvh<DipoleObb> caps;     ///< they have the boundary of the closure
  Edge const* boundary = nullptr;  ///< loop by loop
  int boundary_size = 0;
  InsideRule inside_rule = InsideRule::solid;
  bool is_orientable = true;
  Pose pose;  ///< of a batch. In the published copy it is the identity, and `SurfaceQuery` applies its own.

  SolidData solid;
  TriangleTags tags;
  TriangleIndices const* input_triangles = nullptr;  ///< in input order, before welding and repair
  int triangle_count = 0;

  KOKKOS_FORCEINLINE_FUNCTION bool has_triangle(int index) const {
    return index >= 0 && index < triangle_count;
  }

  /// The corners of the input triangle `index`, in body coordinates.
  KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<Vec3d, 3> get_body_triangle(int index) const {
    auto const [a, b, c] = input_triangles[index];
    return {mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]};
  }
};

}  // namespace geokos::impl
