#pragma once

#include <geokos/core/grid.hpp>
#include <geokos/surface/curve.hpp>
#include <geokos/surface/surface.hpp>

#include "input.hpp"
#include "progress.hpp"

// These functions run on the default execution space.

namespace geokos::cli {

struct BuiltSurface {
  Surface<double> surface;
  double build_seconds = 0;
};

BuiltSurface build_surface(io::TriangleMesh const& surface, SurfaceOptions const& options = {});

/// Builds the surface of a surface file, or the boundary surface of a volume mesh.
BuiltSurface build_surface(Input const& input, SurfaceOptions const& options);

/// For each face of a volume mesh, its second cell, or -1 on the boundary.
std::vector<int> list_face_neighbors(io::Mesh const& mesh);

struct BuiltCurve {
  Curve<double> curve;
  Box<double> box;  ///< of the mesh
  double build_seconds = 0;
};

/// Builds the boundary of a planar mesh.
BuiltCurve build_curve(io::Mesh const& mesh, SurfaceOptions const& options);

/// Builds the curve of `segments`, which has two node indices for each.
BuiltCurve build_curve(io::Mesh const& mesh, std::vector<int> const& segments, SurfaceOptions const& options);

using Queries = std::variant<std::vector<Vec3d>, RegularGrid<double>>;

enum class Sign { with_sign, without_sign };

/// Distances on the host, with x varying fastest in a grid.
struct DistanceField {
  Kokkos::View<double*, Kokkos::HostSpace> storage;
  double query_seconds = 0;
  std::vector<int> nearest;  ///< from `find_nearest`: the triangle or segment of each point, or -1

  std::span<double const> get_values() const { return {storage.data(), storage.size()}; }
};

DistanceField compute_distances(Surface<double> const& surface, Queries const& queries, Sign sign,
                                Progress& progress);

/// The z of the queries is ignored.
DistanceField compute_distances(Curve<double> const& curve, Queries const& queries, Sign sign,
                                Progress& progress);

/// Unsigned distances, with the nearest element.
DistanceField find_nearest(Surface<double> const& surface, std::vector<Vec3d> const& points,
                           Progress& progress);
DistanceField find_nearest(Curve<double> const& curve, std::vector<Vec3d> const& points, Progress& progress);

}  // namespace geokos::cli
