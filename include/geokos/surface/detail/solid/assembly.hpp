#pragma once

#include <geokos/surface/detail/solid/cavities.hpp>
#include <geokos/surface/detail/solid/exposure.hpp>

namespace geokos::impl {

/// The host side of the solid rule. Its steps are the constructor, `find_shells`, `split_at_contacts` and
/// `classify`.
class Assembly {
 public:
  HostMesh mesh;  ///< the input triangles, and then the caps
  /// They close T-junctions and cracks. In `shells`, they follow the triangles of the mesh.
  std::vector<TriangleIndices> slivers;
  Shells shells;
  Fragments split;
  std::vector<Exposure> exposures;  ///< of each fragment
  bool has_cavities = false;

  /// `list_contacts(mesh)` returns the pairs of triangles that come within the offset of the side samples.
  template <class ListContacts>
  Assembly(HostMesh input, ListContacts const& list_contacts)
      : mesh(std::move(input)),
        input_count_(mesh.size()),
        edges_(stitch_edges(mesh, [&] { return list_contacts(mesh); })),
        patches_(mesh, edges_.table, std::vector<int>(mesh.triangles.size())) {}

  /// The input triangles that are opposite to their patches.
  std::vector<std::uint8_t> get_flips() const {
    std::vector<std::uint8_t> flips;
    flips.reserve(patches_.signs.size());
    for (int const sign : patches_.signs) flips.push_back(sign < 0 ? 1 : 0);
    return flips;
  }

  bool is_mesh_input() const { return !edges_.has_snapped && mesh.size() == input_count_; }

  /// Whether the closure is the input with its flips.
  bool is_closure_input() const { return is_mesh_input() && shells.weights == patches_.signs; }

  void find_shells(CountCrossings const& count_crossings) {
    shells = ShellFinder(mesh, edges_.table, patches_, count_crossings).result;
    for (int label = 0; label < std::ssize(shells.shells); ++label) {
      for (TriangleIndices const cap : shells.shells[label].caps) add_triangle(mesh.triangles, cap, 1, label);
      has_holes_ |= !shells.shells[label].holes.empty();
    }
    for (Seams const* const seams : {&edges_.t_junctions, &edges_.cracks}) {
      seams->for_each_sliver(shells.weights, shells.labels,
                             [&](TriangleIndices sliver, int weight, int label) {
                               add_triangle(slivers, sliver, weight, label);
                             });
    }
    if (has_holes_) mesh.tolerance.relative = max(mesh.tolerance.relative, open_relative_tolerance);
  }

  /// Splits the triangles of the mesh at their contacts, and gives the cavities negative weights.
  template <class ListContacts>
  void split_at_contacts(ListContacts const& list_contacts, CountCrossings const& count_crossings) {
    if (!shells.shells.empty())
      contacts_ = edges_.contacts && is_mesh_input() ? std::move(*edges_.contacts) : list_contacts(mesh);
    if (!edges_.cracks.is_empty()) erase_crack_contacts();
    split = split_triangles(mesh, edges_.table, shells.weights, contacts_,
                            std::vector<bool>(mesh.triangles.size()));
    std::vector<bool> const is_cavity = find_cavities(mesh, shells, split, input_count_, count_crossings);
    has_cavities = std::find(is_cavity.begin(), is_cavity.end(), true) != is_cavity.end();
    if (!has_cavities) return;
    for (std::size_t i = 0; i < shells.weights.size(); ++i) {
      if (is_cavity[shells.labels[i]]) shells.weights[i] *= -1;
    }
    for (std::size_t label = 0; label < is_cavity.size(); ++label) {
      if (!is_cavity[label]) continue;
      for (Edge& edge : shells.shells[label].holes) std::swap(edge.from, edge.to);
    }
  }

  /// The triangles whose winding number decides the sign. Their boundary is `find_holes`.
  std::vector<TriangleIndices> make_closure() const {
    std::vector<TriangleIndices> closure;
    for (int i = 0; i < std::ssize(shells.weights); ++i)
      append_weighted(closure, i < mesh.size() ? mesh.triangles[i] : slivers[i - mesh.size()],
                      shells.weights[i]);
    return closure;
  }

  /// The boundary of the closure, and triangles that span it. Those of a closure that is mostly holes are its
  /// own, because the error of a winding estimate grows with their area.
  Loops find_holes() const {
    std::vector<Edge> edges;
    double area = 0;
    for (Shell const& shell : shells.shells) {
      edges.insert(edges.end(), shell.holes.begin(), shell.holes.end());
      area += shell.area;
    }
    Loops holes = find_loops(cancel_edges(edges));
    if (measure_holes(mesh, holes.edges) > 2 * area) holes.caps = make_closure();
    return holes;
  }

  /// Sets `exposures`. `compute_windings(samples)` returns the winding numbers of the closure.
  template <class ComputeWindings>
  void classify(ComputeWindings const& compute_windings) {
    auto const classify_all = [&] {
      exposures = classify_fragments(split.fragments, compute_windings(list_side_samples(split.fragments)),
                                     has_cavities);
    };
    classify_all();
    if (!has_holes_ && edges_.cracks.is_empty()) return;
    // A part can leave another through an opening without a contact, so each buried triangle is tested alone.
    std::vector<bool> is_buried(mesh.triangles.size());
    for (int i = 0; i < mesh.size(); ++i) is_buried[i] = exposures[split.ranges[i].first].is_buried;
    if (std::find(is_buried.begin(), is_buried.end(), true) == is_buried.end()) return;
    split = split_triangles(mesh, edges_.table, shells.weights, contacts_, std::move(is_buried));
    classify_all();
  }

  /// The triangles near which the closure alone does not decide the sign: caps, sheets and buried triangles.
  std::vector<TriangleIndices> list_hidden() const {
    std::vector<TriangleIndices> hidden;
    for (int i = 0; i < mesh.size(); ++i) {
      if (i >= input_count_ || shells.weights[i] == 0 || has_buried_fragment(split.ranges[i], exposures))
        hidden.push_back(mesh.triangles[i]);
    }
    return hidden;
  }

  /// As `SolidData::clearance_loss`, in the units of the mesh.
  double measure_clearance_loss() const {
    auto const is_inside_box = [&](TriangleIndices cap) {
      Box<double> const box =
          make_bounding_box(mesh.vertices[cap.x], mesh.vertices[cap.y], mesh.vertices[cap.z]);
      Vec3d const depth = component_min(box.high - mesh.box.low, mesh.box.high - box.low);
      return depth.x > 0 && depth.y > 0 && depth.z > 0;
    };
    auto const is_buried = [](Exposure exposure) { return exposure.is_buried; };
    if (std::any_of(mesh.triangles.begin() + input_count_, mesh.triangles.end(), is_inside_box) ||
        (has_holes_ && std::any_of(exposures.begin(), exposures.end(), is_buried)))
      return infinity<double>;
    return max(edges_.t_junctions.measure_width(mesh), edges_.cracks.measure_width(mesh)) +
           (edges_.has_snapped ? get_sample_offset(mesh.get_tolerance(mesh.box)) : 0);
  }

 private:
  /// A triangle without area is crossed by no ray, and is omitted.
  void add_triangle(std::vector<TriangleIndices>& list, TriangleIndices triangle, int weight, int label) {
    if (mesh.is_degenerate(triangle)) return;
    list.push_back(triangle);
    shells.weights.push_back(weight);
    shells.labels.push_back(label);
  }

  /// Neighbors across a crack may cross each other, but that buries nothing.
  void erase_crack_contacts() {
    std::vector<Edge> const paths = edges_.cracks.list_path_vertices().entries;
    std::vector<int> offsets(mesh.triangles.size() + 1);
    for (Edge const pair : paths) ++offsets[pair.from + 1];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    auto const has_on_path = [&](int face, int vertex) {
      return std::binary_search(paths.begin() + offsets[face], paths.begin() + offsets[face + 1],
                                Edge{face, vertex});
    };
    auto const reaches = [&](int face, int other) {
      auto const [a, b, c] = mesh.triangles[other];
      return has_on_path(face, a) || has_on_path(face, b) || has_on_path(face, c) ||
             std::any_of(paths.begin() + offsets[other], paths.begin() + offsets[other + 1],
                         [&](Edge pair) { return has_on_path(face, pair.to); });
    };
    std::erase_if(contacts_, [&](TrianglePair pair) {
      return pair.second < input_count_ && patches_.patch_of[pair.first] == patches_.patch_of[pair.second] &&
             (reaches(pair.first, pair.second) || reaches(pair.second, pair.first));
    });
  }

  int input_count_;
  StitchedEdges edges_;
  Patches patches_;
  std::vector<TrianglePair> contacts_;
  bool has_holes_ = false;
};

}  // namespace geokos::impl
