#pragma once

#include <geokos/parallel/detail/hilbert_curve.hpp>
#include <geokos/parallel/detail/inlier_bounds.hpp>
#include <geokos/parallel/detail/launch.hpp>
#include <geokos/parallel/detail/radix_sort.hpp>

namespace geokos::impl {

/// Items sorted along a Hilbert curve.
struct SpatialOrder {
  int count;
  ArrayView<int> items;                            ///< the input index at each sorted index
  int digit_count;                                 ///< of the sort key
  ArrayView<int> codes[HilbertCurve::max_digits];  ///< those digits, at each sorted index
};

/// One digit of the Hilbert code of `get_point(lane)`, for the first `size` lanes.
template <class Lanes, class GetPoint>
KOKKOS_FORCEINLINE_FUNCTION PerLane<Lanes, int> get_curve_digits(HilbertCurve const& curve, int position,
                                                                 int size, GetPoint const& get_point) {
  // The gather is a separate loop, so that the second one vectorizes.
  LaneVectors<Lanes, double> points;
  for (int lane = 0; lane < Lanes::per_thread; ++lane)
    points.set(lane, lane < size ? get_point(lane) : Vec3d{});
  LaneVectors<Lanes, std::uint32_t> cells;
  for (int lane = 0; lane < Lanes::per_thread; ++lane) cells.set(lane, curve.get_cell(points[lane]));
  auto const words = cells.template load<typename Lanes::Word>();
  return bit_cast<PerLane<Lanes, int>>(HilbertCurve::get_digit(words.x, words.y, words.z, position));
}

/// Writes one digit of each item's code. The first pass also sets `items` to the identity permutation.
template <class GetPoint>
struct WriteCurveDigits {
  GetPoint get_point;
  HilbertCurve curve;
  int position;
  bool is_first_pass;
  ArrayView<int> items, digits;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Lanes, Index first) const {
    auto const size = static_cast<int>(min<Index>(items.extent_int(0) - first, Lanes::per_thread));
    auto const get_item = [&](int lane) { return is_first_pass ? int(first) + lane : items(first + lane); };
    auto const codes = get_curve_digits<Lanes>(
        curve, position, size, [&](int lane) GEOKOS_INLINE_LAMBDA { return get_point(get_item(lane)); });
    for (int lane = 0; lane < size; ++lane) digits(first + lane) = codes[lane];
    for (int lane = 0; is_first_pass && lane < size; ++lane) items(first + lane) = get_item(lane);
  }
};

/// Estimates of the number of items that share their key with at least 16 others.
struct DuplicateKeys {
  Index count = 0;
  Index separable_count = 0;  ///< by more digits
};

template <ExecutionSpace Exec, class GetPoint>
GEOKOS_LAUNCHER DuplicateKeys count_duplicate_keys(Exec const& exec, SpatialOrder const& order,
                                                   HilbertCurve const& curve, GetPoint const& get_point) {
  constexpr int run = 16;
  DuplicateKeys duplicates;
  Kokkos::parallel_reduce(
      "geokos::sort::count_duplicates", make_range(exec, (order.count - 1) / run),
      KOKKOS_LAMBDA(int sample, Index& count, Index& separable_count) {
        int const i = sample * run, j = i + run;
        for (int digit = 0; digit < order.digit_count; ++digit) {
          if (order.codes[digit](i) != order.codes[digit](j)) return;
        }
        count += run;
        if (curve.get_cell(get_point(order.items(i))) != curve.get_cell(get_point(order.items(j))))
          separable_count += run;
      },
      Kokkos::Sum<Index>(duplicates.count), Kokkos::Sum<Index>(duplicates.separable_count));
  return duplicates;
}

template <class GetPoint>
struct CompressedPoints {
  GetPoint get_point;
  InlierBounds inliers;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(int item) const { return inliers.compress(get_point(item)); }
};

/// How a sort treats outliers. Codes in compressed space are unrelated to those of the input box.
enum class Outliers { ignored, compressed };

/// Sorts by one digit, and by more while over `max_duplicates` items share keys, as in clusters.
template <Outliers Treatment, ExecutionSpace Exec, class MemorySpace, class GetPoint>
SpatialOrder sort_by_digits(Exec const& exec, Arena<MemorySpace>& arena, RadixSort<Exec>& sort,
                            SortArrays arrays, Box<double> const& box, GetPoint const& get_point,
                            int max_duplicates) {
  int const count = arrays.keys.extent_int(0);
  HilbertCurve const curve(box);
  for (int digit_count = 1;; ++digit_count) {
    auto const write_digits = [&](int position, bool is_first_pass, ArrayView<int> digits) {
      for_each_lane_group(
          "geokos::sort::codes", exec, count,
          WriteCurveDigits<GetPoint>{get_point, curve, position, is_first_pass, arrays.values, digits});
    };
    for (int position = digit_count - 1; position >= 0; --position) {
      write_digits(position, position == digit_count - 1, arrays.keys);
      sort(arrays);
    }
    SpatialOrder order{
        count, arrays.values, digit_count, {arrays.keys, arrays.spare_keys, arrays.spare_values}};
    for (int position = 1; position < digit_count; ++position)
      write_digits(position, /*is_first_pass=*/false, order.codes[position]);

    // A few hundred items are searched quickly in any order.
    if (count <= InlierBounds::max_samples || digit_count == HilbertCurve::max_digits) return order;
    DuplicateKeys const duplicates = count_duplicate_keys(exec, order, curve, get_point);
    if constexpr (Treatment == Outliers::compressed) {
      if (digit_count == 1 && duplicates.count > count / 2) {
        auto const scope = arena.open_scope();
        auto const samples = arena.template allocate_array<Vec3d>(exec, InlierBounds::max_samples);
        if (auto const inliers = find_inlier_bounds(exec, count, get_point, box, 0x1p20, samples)) {
          return sort_by_digits<Outliers::ignored>(
              exec, arena, sort, arrays, InlierBounds::get_compressed_box(),
              CompressedPoints<GetPoint>{get_point, *inliers}, max_duplicates);
        }
      }
    }
    if (duplicates.separable_count <= max_duplicates) return order;
  }
}

/// Sorts items 0 to count - 1 by `get_point(item)`, which is in `box`. It keeps 16 bytes an item in `arena`.
template <Outliers Treatment = Outliers::compressed, ExecutionSpace Exec, class MemorySpace, class GetPoint>
SpatialOrder sort_spatially(Exec const& exec, Arena<MemorySpace>& arena, int count, Box<double> const& box,
                            GetPoint const& get_point, int max_duplicates) {
  RadixSort<Exec> sort(exec, count, HilbertCurve::digit_bits);
  SortArrays arrays;
  std::tie(arrays.keys, arrays.spare_keys, arrays.values, arrays.spare_values, arrays.scratch) =
      arena.template allocate_arrays<int, int, int, int, int>(exec, count, count, count, count,
                                                              sort.get_scratch_size());
  return sort_by_digits<Treatment>(exec, arena, sort, arrays, box, get_point, max_duplicates);
}

}  // namespace geokos::impl
