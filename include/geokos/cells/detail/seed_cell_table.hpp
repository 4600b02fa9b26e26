#pragma once

#include <geokos/cells/detail/cell_frame.hpp>
#include <geokos/parallel/detail/spatial_order.hpp>

// Finds a cell near any point in a few loads, without the BVH. A walk from cell to cell starts there.

namespace geokos::impl {

/// A piecewise linear map of one axis of the unit cube, under which cells are about one unit long everywhere.
/// It undoes the grading of a mesh, so that cells that are near on the Hilbert curve are few steps apart.
struct AxisWarp {
  static constexpr int piece_count = 32;

  float starts[piece_count];
  struct alignas(8) Line {
    float offset, slope;
  } lines[piece_count];

  struct Sample {
    float centroid, length;
  };

  /// Each piece covers an equal share of the samples, of which there is at least one.
  static AxisWarp fit(std::vector<Sample> samples) {
    std::sort(samples.begin(), samples.end(), [](Sample a, Sample b) { return a.centroid < b.centroid; });
    AxisWarp warp{};
    auto const count = static_cast<int>(samples.size());
    for (int piece = 0; piece < piece_count; ++piece) {
      int const first = piece * count / piece_count,
                end = std::max((piece + 1) * count / piece_count, first + 1);
      double exponent = 0;
      for (int i = first; i < end; ++i) exponent += std::log2(std::max(samples[i].length, roundoff<float>));
      warp.starts[piece] = piece == 0 ? 0 : samples[first].centroid;
      warp.lines[piece] = {piece == 0 ? 0 : warp.evaluate(piece - 1, warp.starts[piece]),
                           static_cast<float>(std::exp2(-exponent / (end - first)))};
    }
    return warp;
  }

  KOKKOS_FORCEINLINE_FUNCTION float operator()(float x) const {
    int piece = 0;
    GEOKOS_UNROLL
    for (int step = piece_count / 2; step > 0; step /= 2) piece += int{starts[piece + step] <= x} * step;
    return evaluate(piece, x);
  }

  KOKKOS_FORCEINLINE_FUNCTION float evaluate(int piece, float x) const {
    Line const line = lines[piece];
    return line.offset + line.slope * (x - starts[piece]);
  }
};

/// The cells, sorted by the Hilbert codes of their centroids in warped space.
struct SeedCellTable {
  struct alignas(8) Entry {
    int code, cell;
  };

  CellFrame frame;
  AxisWarp const* warps = nullptr;
  HilbertCurve curve;
  Entry const* entries = nullptr;
  int const* buckets = nullptr;  ///< `buckets[b]` is the first entry with `code >> shift` at least b
  int count = 0, shift = 0;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d warp_point(Vec3d p) const {
    Vec3f const unit = vec3_cast<float>(frame(p));
    return vec3_cast<double>(Vec3f{warps[0](unit.x), warps[1](unit.y), warps[2](unit.z)});
  }

  /// Sets `cells` for the lanes in `active_mask`, whose points are in the box. Their loads overlap.
  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void find_seeds(PerLane<Lanes, Vec3d> const& points, Mask active_mask,
                                              PerLane<Lanes, int>& cells) const {
    auto const codes =
        get_curve_digits<Lanes>(curve, 0, Lanes::per_thread, [&](int lane) GEOKOS_INLINE_LAMBDA {
          return has_lane(active_mask, lane) ? warp_point(points[lane]) : Vec3d{};
        });
    for_each_lane<Lanes>(active_mask, [&](int lane) { prefetch(buckets + (codes[lane] >> shift)); });
    for_each_lane<Lanes>(active_mask, [&](int lane) { prefetch(entries + buckets[codes[lane] >> shift]); });
    for_each_lane<Lanes>(
        active_mask, [&](int lane) GEOKOS_INLINE_LAMBDA { cells[lane] = find_nearest_code(codes[lane]); });
  }

  KOKKOS_FORCEINLINE_FUNCTION int find_nearest_code(int code) const {
    int after = buckets[code >> shift];
    for (int length = buckets[(code >> shift) + 1] - after; length > 0;) {
      int const half = length / 2, is_before = int{entries[after + half].code < code};
      after += is_before * (length - half);
      length = half;
    }
    Entry const first = entries[max(after - 1, 0)], second = entries[min(after, count - 1)];
    return unsigned(code - first.code) < unsigned(second.code - code) ? first.cell : second.cell;
  }
};

struct WarpedCentroid {
  SeedCellTable table;
  CellRecords cells;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(int cell) const {
    return table.warp_point(cells.get_centroid(cell));
  }
};

/// Fills `buckets`. The first lane does a binary search of `codes`, and the others continue linearly.
struct FindBuckets {
  ArrayView<int> codes, buckets;
  int shift;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes, Index first) const {
    auto const is_before = [&](int i, Index bucket) { return (codes(i) >> shift) < bucket; };
    int const count = codes.extent_int(0);
    int i = 0;
    for (int length = count; length > 0; length /= 2)
      i += is_before(i + length / 2, first) ? length - length / 2 : 0;
    for (Index bucket = first; bucket < min<Index>(first + Lanes::per_thread, buckets.extent_int(0));
         ++bucket) {
      while (i < count && is_before(i, bucket)) ++i;
      buckets(bucket) = i;
    }
  }
};

/// Fits the warp of each axis to a sample of the cells. `samples` is scratch for those of all three axes.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER std::vector<AxisWarp> fit_warps(Exec const& exec, SeedCellTable const& table,
                                                CellRecords cells, ArrayView<AxisWarp::Sample> samples) {
  int const count = samples.extent_int(0) / 3;
  Kokkos::parallel_for(
      "geokos::SeedCellTable::sample", make_range(exec, count), KOKKOS_LAMBDA(int i) {
        int const cell = get_sample_index(i, cells.count);
        Vec3f const centroid = vec3_cast<float>(table.frame(cells.get_centroid(cell)));
        Box<double> box;
        cells.for_each_node(cell, [&](int node) { box.include(table.frame(cells.get_position(node))); });
        Vec3f const length = vec3_cast<float>(box.extent());
        for (int axis = 0; axis < 3; ++axis)
          samples(axis * count + i) = {clamp(centroid[axis], 0.0F, 1.0F),
                                       table.frame.inverse_extent[axis] > 0 ? min(length[axis], 1.0F) : 1};
      });
  auto const all = copy_to_host(exec, samples);
  auto const fit = [&](int axis) {
    return AxisWarp::fit({all.begin() + axis * count, all.begin() + (axis + 1) * count});
  };
  return {fit(0), fit(1), fit(2)};
}

/// Sorts one or more cells into `table`, whose arrays are in `memory`. The returned order is in `scratch`.
template <ExecutionSpace Exec, class MemorySpace>
GEOKOS_LAUNCHER SpatialOrder build_seed_table(Exec const& exec, CellRecords cells, Box<double> const& box,
                                              Arena<MemorySpace>& scratch, Arena<MemorySpace>& memory,
                                              SeedCellTable& table) {
  int const count = cells.count, bits = std::max(30 - countl_zero_builtin(static_cast<unsigned>(count)), 0);
  auto const [warps, entry_array, buckets, samples] =
      memory.template allocate_arrays<AxisWarp, SeedCellTable::Entry, int, AxisWarp::Sample>(
          exec, 3, count, (1 << bits) + 1, 3 * std::min(count, 1024));
  SeedCellTable::Entry* const entries = entry_array.data();
  table = {fit_cell_frame(exec, cells, box, memory), warps.data(), {}, entries, buckets.data(), count,
           HilbertCurve::digit_bits - bits};
  auto const fitted = fit_warps(exec, table, cells, samples);
  copy_from_host(exec, fitted, warps.data());
  Box<double> const warped_box{{}, {fitted[0](1), fitted[1](1), fitted[2](1)}};
  table.curve = HilbertCurve(warped_box);
  auto const order = sort_spatially<Outliers::ignored>(exec, scratch, count, warped_box,
                                                       WarpedCentroid{table, cells}, count / 64);
  Kokkos::parallel_for(
      "geokos::SeedCellTable::fill", make_range(exec, count),
      KOKKOS_LAMBDA(int i) { entries[i] = {order.codes[0](i), order.items(i)}; });
  for_each_lane_group("geokos::SeedCellTable::buckets", exec, buckets.extent_int(0),
                      FindBuckets{order.codes[0], buckets, table.shift});
  return order;
}

}  // namespace geokos::impl
