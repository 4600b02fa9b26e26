#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <geokos/cells/detail/trace_links.hpp>
#include <geokos/core/detail/copy.hpp>
#include <geokos/topology/detail/hanging_faces.hpp>

namespace geokos::impl {

/// Counts the faces with no neighbor or, if `faces` is not empty, appends them to it.
struct ListUnmatchedFaces {
  CellData data;
  ArrayView<UnmatchedFace> faces;
  ArrayView<int> cursor;

  KOKKOS_FUNCTION void operator()(int cell, Index& count) const {
    dispatch_topology(data.cells, [&](auto const& topology) GEOKOS_INLINE_LAMBDA {
      for (int face = 0; face < topology.get_face_count(cell); ++face) {
        if (topology.get_neighbor(cell, face) >= 0) continue;
        ++count;
        if (faces.size() == 0) continue;
        HalfFace const nodes = TraceMesh{data}.get_unsplit_piece(cell, face, 0);
        faces(Kokkos::atomic_fetch_add(&cursor(0), 1)) = UnmatchedFace{nodes, cell, face, -1};
      }
    });
  }
};

struct CellNodePositions {
  PaddedNode const* nodes;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(int node) const { return nodes[node].position; }
};

/// The links of the faces that `find_hanging_faces` has grouped, in the order of `FaceLinks`.
inline std::vector<FaceLink> list_face_links(std::vector<UnmatchedFace> const& faces) {
  std::vector<int> fine_face_counts(faces.size());
  std::vector<bool> has_hanging_node(faces.size());
  for (std::size_t i = 0; i < faces.size(); ++i) {
    int const coarse = faces[i].coarse_face;
    if (coarse < 0 || std::cmp_equal(coarse, i)) continue;
    ++fine_face_counts[coarse];
    for (int k = 0; k < faces[i].size; ++k) {
      if (!faces[coarse].has_node(faces[i].nodes[k])) has_hanging_node[coarse] = true;
    }
  }
  std::vector<FaceLink> links;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    UnmatchedFace const& fine = faces[i];
    if (fine.coarse_face < 0 || std::cmp_equal(fine.coarse_face, i)) continue;
    UnmatchedFace const& coarse = faces[fine.coarse_face];
    bool const is_split = fine_face_counts[fine.coarse_face] == 2 && !has_hanging_node[fine.coarse_face];
    links.push_back({coarse.cell, coarse.face, fine.cell, fine.face, is_split});
    links.push_back({fine.cell, fine.face, coarse.cell, coarse.face, is_split});
  }
  std::sort(links.begin(), links.end(), [](FaceLink const& a, FaceLink const& b) {
    return std::tie(a.cell, a.face, a.other_cell, a.other_face) <
           std::tie(b.cell, b.face, b.other_cell, b.other_face);
  });
  return links;
}

/// Reports each cell that has a boundary face tagged `link.tag`. With `only_unpaired`, it reports only those
/// for which `link.transform` maps that face onto no face tagged `link.other_tag`.
struct FindTaggedCell {
  CellData data;
  PeriodicLink link;
  bool only_unpaired;

  KOKKOS_FUNCTION void operator()(int cell, Index& first) const {
    TraceMesh const mesh{data};
    for (int face = 0; face < mesh.get_face_count(cell); ++face) {
      if (mesh.get_neighbor(cell, face) != CellRecords::encode_tag(link.tag) ||
          data.links.find_links(cell, face).count > 0)
        continue;
      FacePiece const piece = mesh.get_piece(cell, face, 0);
      if (piece.size == 0) continue;
      NearestPiece nearest(mesh, link.transform(mesh.get_shape(piece).get_centroid()),
                           get_pair_tolerance(mesh, cell));
      if (only_unpaired) search_boundary(mesh, BoundarySelector{link.other_tag}, nearest);
      if (!nearest.is_found()) first = min<Index>(first, cell);
    }
  }
};

inline void require_rigid(RigidTransform<double> const& transform, bool is_planar) {
  constexpr double tolerance = 1e-5;
  auto const& rows = transform.rotation.rows;
  bool is_rigid = is_finite(transform.translation) && determinant(transform.rotation) > 0;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) is_rigid = is_rigid && abs(dot(rows[i], rows[j]) - int{i == j}) <= tolerance;
  }
  if (!is_rigid)
    throw_error(Errc::invalid_argument,
                "transform is not rigid; expected a rotation matrix and a finite translation");
  if (is_planar &&
      (abs(rows[2].x) + abs(rows[2].y) > tolerance || rows[2].z < 0 || transform.translation.z != 0))
    throw_error(Errc::invalid_argument,
                "transform changes z; expected a motion within the plane of a planar mesh");
}

/// Builds and owns the arrays of `CellData::links`.
template <class MemorySpace>
class FaceLinkStorage {
 public:
  /// Links the faces of non-conforming interfaces. `unit_roundoff` is that of the input nodes.
  template <ExecutionSpace Exec>
  void link_hanging_faces(Exec const& exec, CellData& data, double unit_roundoff) {
    ListUnmatchedFaces list{data, {}, {}};
    Index count = 0;
    Kokkos::parallel_reduce("geokos::CellMesh::count_unmatched", make_range(exec, data.cells.count), list,
                            count);
    auto scratch = make_scratch_arena<Exec>();
    std::tie(list.faces, list.cursor) = scratch.template allocate_arrays<UnmatchedFace, int>(exec, count, 1);
    copy_from_host(exec, std::vector{0}, list.cursor.data());
    Kokkos::parallel_reduce("geokos::CellMesh::list_unmatched", make_range(exec, data.cells.count), list,
                            count);
    if (find_hanging_faces(exec, list.faces, CellNodePositions{data.cells.nodes}, data.cells.node_count,
                           unit_roundoff) == 0)
      return;
    std::vector<FaceLink> const links = list_face_links(copy_to_host(exec, list.faces));
    FaceLink* const copy = link_memory_.template allocate_array<FaceLink>(exec, std::ssize(links)).data();
    copy_from_host(exec, links, copy);
    data.links.links = copy;
    data.links.link_count = static_cast<int>(links.size());
    data.links.has_split_faces =
        std::any_of(links.begin(), links.end(), [](FaceLink link) { return link.is_split; });
  }

  /// If it throws, nothing has changed.
  template <ExecutionSpace Exec>
  void add_periodic_pair(Exec const& exec, CellData& data, PeriodicLink forward) {
    if (forward.tag < 0 || forward.other_tag < 0 || forward.tag == forward.other_tag) {
      throw_error(Errc::invalid_argument, "first_tag is ", forward.tag, " and second_tag is ",
                  forward.other_tag, "; expected two different tags that are not negative");
    }
    require_rigid(forward.transform, data.cells.is_planar());
    if (data.cells.is_planar()) {
      auto& rows = forward.transform.rotation.rows;
      rows[0].z = 0;
      rows[1].z = 0;
      rows[2] = {0, 0, 1};
    }
    std::vector<PeriodicLink> links{forward, {forward.other_tag, forward.tag, inverse(forward.transform)}};
    for (PeriodicLink const& old : periodic_links_) {
      int const shared_tag_count = int{old.tag == forward.tag || old.tag == forward.other_tag} +
                                   int{old.other_tag == forward.tag || old.other_tag == forward.other_tag};
      if (shared_tag_count == 1)
        throw_error(Errc::invalid_argument, "the tags ", old.tag, " and ", old.other_tag,
                    " are already a periodic pair");
      if (shared_tag_count == 0) links.push_back(old);
    }
    for (bool const only_unpaired : {false, true}) {
      for (PeriodicLink const& link : {links[0], links[1]}) {
        auto const cell = find_first("geokos::CellMesh::check_periodic_pair", exec, data.cells.count,
                                     FindTaggedCell{data, link, only_unpaired});
        if (!only_unpaired && !cell)
          throw_error(Errc::invalid_argument, "no boundary face has the tag ", link.tag,
                      "; call tag_boundary first");
        if (only_unpaired && cell) {
          throw_error(Errc::invalid_argument, "transform does not map the faces tagged ", forward.tag,
                      " onto those tagged ", forward.other_tag, ": the face of cell ", *cell,
                      " with the tag ", link.tag, " has no counterpart");
        }
      }
    }
    Arena<MemorySpace> memory("geokos::CellMesh::periodic_pairs");
    PeriodicLink* const copy = memory.template allocate_array<PeriodicLink>(exec, std::ssize(links)).data();
    copy_from_host(exec, links, copy);
    data.links.periodic_links = copy;
    data.links.periodic_link_count = static_cast<int>(links.size());
    periodic_memory_ = std::move(memory);
    periodic_links_ = std::move(links);
  }

  std::size_t bytes() const { return link_memory_.bytes() + periodic_memory_.bytes(); }

 private:
  Arena<MemorySpace> link_memory_{"geokos::CellMesh::face_links"};
  Arena<MemorySpace> periodic_memory_;
  std::vector<PeriodicLink> periodic_links_;
};

}  // namespace geokos::impl
