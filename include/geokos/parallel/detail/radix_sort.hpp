#pragma once

#include <array>

#include <geokos/core/detail/arena.hpp>
#include <geokos/parallel/detail/slices.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cub/device/device_radix_sort.cuh>
#elif defined(KOKKOS_ENABLE_HIP)
#include <rocprim/device/device_radix_sort.hpp>
#endif

// A stable, parallel sort of (key, value) pairs. Kokkos's own sort allocates, and is serial on OpenMP.

namespace geokos::impl {

/// The pairs are in `keys` and `values`, which sorting may swap with the spare arrays. No key is negative.
struct SortArrays {
  ArrayView<int> keys, spare_keys, values, spare_values, scratch;

  void swap_buffers() {
    std::swap(keys, spare_keys);
    std::swap(values, spare_values);
  }
};

/// Least-significant-digit radix sort, with one slice of the input for each thread.
template <ExecutionSpace Exec>
class RadixSort {
 public:
  RadixSort(Exec const& exec, int count, int key_bits) : slices_(exec, count, 16384), key_bits_(key_bits) {}

  Index get_scratch_size() const { return Index{bucket_count} * slices_.size(); }

  void operator()(SortArrays& arrays) const {
    for (int shift = 0; shift < key_bits_; shift += digit_bits) {
      auto const get_bucket = [shift](int key) { return key >> shift & (bucket_count - 1); };
      slices_.for_each("geokos::sort::count", [=](int slice, Index begin, Index end) {
        Buckets counts{};
        for (Index i = begin; i < end; ++i) ++counts[get_bucket(arrays.keys(i))];
        std::copy(counts.begin(), counts.end(), &arrays.scratch(slice * bucket_count));
      });
      slices_.for_each("geokos::sort::scatter", [=, this](int slice, Index begin, Index end) {
        Buckets cursors = get_bucket_offsets(slice, arrays.scratch);
        for (Index i = begin; i < end; ++i) {
          int const key = arrays.keys(i);
          int const target = cursors[get_bucket(key)]++;
          arrays.spare_keys(target) = key;
          arrays.spare_values(target) = arrays.values(i);
        }
      });
      arrays.swap_buffers();
    }
  }

 private:
  static constexpr int digit_bits = 10;
  static constexpr int bucket_count = 1 << digit_bits;
  using Buckets = std::array<int, bucket_count>;

  /// The offset of one slice's items in each bucket. Each thread computes its own, which needs no barrier.
  Buckets get_bucket_offsets(int slice, ArrayView<int> counts) const {
    Buckets offsets{}, totals{};
    for (int other = 0; other < slices_.size(); ++other) {
      if (other == slice) offsets = totals;
      for (int bucket = 0; bucket < bucket_count; ++bucket)
        totals[bucket] += counts(other * bucket_count + bucket);
    }
    for (int bucket = 0, sum = 0; bucket < bucket_count; sum += totals[bucket++]) offsets[bucket] += sum;
    return offsets;
  }

  Slices<Exec> slices_;
  int key_bits_;
};

#ifdef GEOKOS_GPU
/// The GPU vendor's sort. With a null `arrays.scratch`, it only computes the scratch size.
template <>
class RadixSort<Gpu> {
 public:
  RadixSort(Gpu const& exec, int count, int key_bits) : exec_(exec), count_(count), key_bits_(key_bits) {
    // With null buffers, rocPRIM would add its own to the size. The size query does not access them.
    int placeholder = 0;
    ArrayView<int> const buffer(&placeholder, 1);
    SortArrays arrays{
        .keys = buffer, .spare_keys = buffer, .values = buffer, .spare_values = buffer, .scratch = {}};
    (*this)(arrays);
  }

  Index get_scratch_size() const { return static_cast<Index>(ceil_div(bytes_, sizeof(int))); }

  void operator()(SortArrays& arrays) {
#ifdef KOKKOS_ENABLE_CUDA
    cub::DoubleBuffer<int> keys(arrays.keys.data(), arrays.spare_keys.data());
    cub::DoubleBuffer<int> values(arrays.values.data(), arrays.spare_values.data());
    int const status = cub::DeviceRadixSort::SortPairs(arrays.scratch.data(), bytes_, keys, values, count_, 0,
                                                       key_bits_, exec_.cuda_stream());
    if (keys.Current() != arrays.keys.data()) arrays.swap_buffers();
#else
    rocprim::double_buffer<int> keys(arrays.keys.data(), arrays.spare_keys.data());
    rocprim::double_buffer<int> values(arrays.values.data(), arrays.spare_values.data());
    int const status = rocprim::radix_sort_pairs(arrays.scratch.data(), bytes_, keys, values, count_, 0,
                                                 key_bits_, exec_.hip_stream());
    if (keys.current() != arrays.keys.data()) arrays.swap_buffers();
#endif
    if (status != 0)
      throw_error(Errc::backend_failure, "the radix sort of ", count_, " keys failed with GPU status ",
                  status);
  }

 private:
  Gpu exec_;
  int count_, key_bits_;
  std::size_t bytes_ = 0;
};
#endif

}  // namespace geokos::impl
