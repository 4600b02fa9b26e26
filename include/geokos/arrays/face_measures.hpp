#pragma once

#include <geokos/arrays/detail/face_operations.hpp>
#include <geokos/arrays/detail/planar_operations.hpp>
#include <geokos/core/detail/arena.hpp>

// For surfaces of triangles, quadrilaterals or polygons. A face with a non-finite vertex gives NaN.
// With `Dimension::two`, the faces are the edges of a planar mesh: the area of one is its length, and its
// normal points to its right. That is inferred if all faces have two vertices, and those have one z.

namespace geokos {

/// The normal of each face, with its area as the length.
template <ExecutionSpace Exec, PointArray Points, AnyElements Faces, PointArray Output>
void area_vectors(Exec const& exec, Points const& vertices, Faces const& faces, Dimension dimension,
                  Output const& output) {
  impl::measure_faces<impl::VectorArea, impl::EdgeAreaVector>("geokos::area_vectors", exec, vertices, faces,
                                                              dimension, output);
}

template <ExecutionSpace Exec, PointArray Points, AnyElements Faces, PointArray Output>
void area_vectors(Exec const& exec, Points const& vertices, Faces const& faces, Output const& output) {
  geokos::area_vectors(exec, vertices, faces, Dimension::automatic, output);
}

/// The length of each area vector. For a warped face, that is the area of its projection along its normal.
template <ExecutionSpace Exec, PointArray Points, AnyElements Faces, ScalarArray Output>
void areas(Exec const& exec, Points const& vertices, Faces const& faces, Dimension dimension,
           Output const& output) {
  impl::measure_faces<impl::Area, impl::EdgeLength>("geokos::areas", exec, vertices, faces, dimension,
                                                    output);
}

template <ExecutionSpace Exec, PointArray Points, AnyElements Faces, ScalarArray Output>
void areas(Exec const& exec, Points const& vertices, Faces const& faces, Output const& output) {
  geokos::areas(exec, vertices, faces, Dimension::automatic, output);
}

/// Unit normals, or zero for a face with no area.
template <ExecutionSpace Exec, PointArray Points, AnyElements Faces, PointArray Output>
void normals(Exec const& exec, Points const& vertices, Faces const& faces, Dimension dimension,
             Output const& output) {
  impl::measure_faces<impl::PolygonNormal, impl::EdgeNormal>("geokos::normals", exec, vertices, faces,
                                                             dimension, output);
}

template <ExecutionSpace Exec, PointArray Points, AnyElements Faces, PointArray Output>
void normals(Exec const& exec, Points const& vertices, Faces const& faces, Output const& output) {
  geokos::normals(exec, vertices, faces, Dimension::automatic, output);
}

template <ExecutionSpace Exec, PointArray Points, AnyElements Faces, PointArray Output>
void face_centroids(Exec const& exec, Points const& vertices, Faces const& faces, Dimension dimension,
                    Output const& output) {
  impl::measure_faces<impl::PolygonCentroid, impl::EdgeMidpoint>("geokos::face_centroids", exec, vertices,
                                                                 faces, dimension, output);
}

template <ExecutionSpace Exec, PointArray Points, AnyElements Faces, PointArray Output>
void face_centroids(Exec const& exec, Points const& vertices, Faces const& faces, Output const& output) {
  geokos::face_centroids(exec, vertices, faces, Dimension::automatic, output);
}

/// The unit mean of the face normals at each vertex, weighted by angle, or zero for a vertex with no face.
/// The result is bitwise independent of the thread count. It needs 32 bytes of scratch per vertex.
template <ExecutionSpace Exec, PointArray Points, AnyElements Faces, PointArray Output>
void vertex_normals(Exec const& exec, Points const& vertices, Faces const& faces, Output const& output) {
  impl::dispatch_faces(exec, vertices, faces, [&]<class Gather>(Gather const& gather) {
    auto const count = static_cast<impl::Index>(vertices.extent(0));
    auto arena = impl::make_scratch_arena<Exec>();
    using Sums = impl::NormalSums<Exec>;
    Sums const normals{
        decltype(Sums::sums)(arena.template allocate_array<std::uint64_t>(exec, 4 * count).data(), count)};
    Kokkos::deep_copy(exec, normals.sums, 0);
    Kokkos::parallel_for("geokos::vertex_normals::add", impl::make_range(exec, gather.faces.size()),
                         impl::ScatterNormal<Gather, Sums>{gather, normals});
    impl::generate_elements("geokos::vertex_normals", exec, count, normals, output);
  });
}

}  // namespace geokos
