#pragma once

#include <geokos/surface/detail/solid/fragments.hpp>

// Decides which fragments bound the solid, from the winding numbers on their two sides.

namespace geokos::impl {

/// The points in front of and behind each fragment, in pairs. A narrow fragment has three pairs, shifted in
/// its plane, so that one of them is in no closed gap.
inline std::vector<WindingSample> list_side_samples(std::vector<Fragment> const& fragments) {
  std::vector<WindingSample> samples;
  for (Fragment const& fragment : fragments) {
    auto const& [tangent, bitangent, normal] = fragment.basis;
    for (int i = 0; i < fragment.get_sample_pair_count(); ++i) {
      double const angle = 1 + i * 2 * pi<double> / 3;
      Vec3d const shift =
          fragment.is_narrow ? 4 * (std::cos(angle) * tangent + std::sin(angle) * bitangent) : Vec3d{};
      for (double const side : {1.0, -1.0})
        samples.push_back({fragment.centroid + fragment.offset * (shift + side * normal)});
    }
  }
  return samples;
}

struct Exposure {
  bool is_buried;
  /// How much of the solid's boundary a unit of weight is here. Coincident faces divide it among them.
  double share;
};

/// `windings` are those of `list_side_samples`.
inline std::vector<Exposure> classify_fragments(std::vector<Fragment> const& fragments,
                                                std::vector<int> const& windings, bool has_cavities) {
  auto const is_inside = [&](int winding) { return has_cavities ? winding > 0 : winding != 0; };
  std::vector<Exposure> exposures;
  std::vector<bool> is_certain;  // whether all pairs of samples of a fragment are inside
  bool has_wide_buried = false;
  auto next = windings.begin();
  for (Fragment const& fragment : fragments) {
    auto const end = next + 2 * std::ptrdiff_t{fragment.get_sample_pair_count()};
    is_certain.push_back(std::all_of(next, end, is_inside));
    int front = 0;
    int back = 0;
    for (; next != end; next += 2) {
      if (!is_inside(front)) front = next[0];
      if (!is_inside(back)) back = next[1];
    }
    int const jump = int{is_inside(back)} - int{is_inside(front)};
    // A negative winding number lies where cavities overlap, and a face there is buried in their union.
    exposures.push_back(
        {jump == 0 && (front != 0 || back != 0), jump == 0 ? 0 : double(jump) / (back - front)});
    has_wide_buried |= exposures.back().is_buried && !fragment.is_narrow;
  }
  // Without buried faces there are no closed gaps, and a sliver in a concave crease stays.
  for (std::size_t i = 0; i < exposures.size() && !has_wide_buried; ++i)
    exposures[i].is_buried = is_certain[i];
  return exposures;
}

inline bool has_buried_fragment(ItemRange range, std::vector<Exposure> const& exposures) {
  auto const first = exposures.begin() + range.first;
  return std::any_of(first, first + range.count, [](Exposure exposure) { return exposure.is_buried; });
}

/// Appends the corners of `polygon` to `vertices`, which are numbered from `base`. Returns the first's index.
inline int append_corners(Polygon const& polygon, int base, std::vector<Vec3d>& vertices) {
  vertices.insert(vertices.end(), polygon.begin(), polygon.end());
  return check_limit("Surface", "vertices with those of its fragments", base + std::ssize(vertices),
                     INT32_MAX) -
         static_cast<int>(polygon.size());
}

/// The boundary of a solid, in the order of the input triangles.
struct ExposedMesh {
  std::vector<TriangleIndices> triangles;
  std::vector<int> sources;           ///< as in `SolidData`
  std::vector<std::uint8_t> flipped;  ///< to face out of the solid
  std::vector<Vec3d> added_vertices;
  bool is_input = true;
};

/// A triangle with no buried fragment is kept as it is in `input`. The corners of the fragments of the others
/// are numbered from `first_vertex`.
inline ExposedMesh list_exposed(std::vector<TriangleIndices> const& input, std::vector<int> const& weights,
                                Fragments const& split, std::vector<Exposure> const& exposures,
                                int first_vertex, double unit) {
  ExposedMesh exposed;
  for (int triangle = 0; triangle < std::ssize(input); ++triangle) {
    auto const [first, count] = split.ranges[triangle];
    auto const add = [&](TriangleIndices corners, int source, int fragment) {
      exposed.triangles.push_back(corners);
      exposed.sources.push_back(source);
      exposed.flipped.push_back(weights[triangle] * exposures[fragment].share < 0);
    };
    if (!has_buried_fragment(split.ranges[triangle], exposures)) {
      add(input[triangle], triangle, first);
      continue;
    }
    exposed.is_input = false;
    for (int i = first; i < first + count; ++i) {
      if (exposures[i].is_buried) continue;
      Polygon const& polygon = split.fragments[i].polygon;
      int const start = append_corners(polygon, first_vertex, exposed.added_vertices);
      for (int k = 2; k < std::ssize(polygon); ++k) add({start, start + k - 1, start + k}, ~triangle, i);
    }
  }
  for (Vec3d& vertex : exposed.added_vertices) vertex *= unit;
  return exposed;
}

}  // namespace geokos::impl
