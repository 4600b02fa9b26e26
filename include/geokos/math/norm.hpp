#pragma once

#include <geokos/math/vec3.hpp>

namespace geokos {
namespace impl {

/// 1, or the scale that keeps the squares of a very long or very short vector in range.
/// It does not branch, so loops over it vectorize.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Scale<T> get_norm_scale(Vec3<T> a) {
  require_ieee<T>();
  constexpr T large = power_of_two<T, (max_exponent<T> + 3 * digits<T>) / 2>, small = 1 / large;
  T const square = squared_norm(a);
  bool const underflows = square < min_normal<T> / roundoff<T>, overflows = square > 1 / min_normal<T>;
  return {overflows ? small : underflows ? large : T{1}, overflows ? large : underflows ? small : T{1}};
}

// A length or a unit vector whose square root is deferred, so that a batch function can vectorize the roots.

template <Real T>
struct DeferredNorm {
  T square, scale;
  KOKKOS_FORCEINLINE_FUNCTION T apply_root(T root) const { return root * scale; }
};

template <Real T>
struct DeferredUnit {
  T square;
  Vec3<T> vector;
  KOKKOS_FORCEINLINE_FUNCTION Vec3<T> apply_root(T root) const { return vector / max(min_normal<T>, root); }
};

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION DeferredNorm<T> defer_norm(Vec3<T> a) {
  auto const scale = get_norm_scale(a);
  return {squared_norm(a * scale.factor), scale.inverse_factor};
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION DeferredUnit<T> defer_normalize(Vec3<T> a) {
  a *= get_norm_scale(a).factor;
  return {squared_norm(a), a};
}

template <class T>
concept DeferredSqrt = requires(T deferred) { deferred.apply_root(deferred.square); };

template <DeferredSqrt P>
KOKKOS_FORCEINLINE_FUNCTION auto evaluate_deferred(P const& deferred) {
  return deferred.apply_root(sqrt(deferred.square));
}

}  // namespace impl

/// The length, with a relative error of at most 3u over the whole range of normal numbers.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION T norm(Vec3<T> a) {
  return impl::evaluate_deferred(impl::defer_norm(a));
}

/// The unit vector along `a`, within 4u, for any finite length. Zero stays zero.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> normalized(Vec3<T> a) {
  return impl::evaluate_deferred(impl::defer_normalize(a));
}

/// `normalized`, in place.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION void normalize(Vec3<T>& a) {
  a = normalized(a);
}

template <Real T>
struct CheckedVector {
  Vec3<T> vector;  ///< zero unless `ok`
  bool ok;
};

/// `normalized`, but not ok if `a` is not finite or is no longer than `min_norm`.
template <Real T>
KOKKOS_INLINE_FUNCTION CheckedVector<T> normalized_checked(Vec3<T> a, std::type_identity_t<T> min_norm = 0) {
  if (!is_finite(a) || !(norm(a) > impl::max(min_norm, T{0}))) return {{}, false};
  return {normalized(a), true};
}

/// Orders by `norm`.
struct ShorterThan {
  template <Real T>
  KOKKOS_INLINE_FUNCTION bool operator()(Vec3<T> a, Vec3<T> b) const {
    return norm(a) < norm(b);
  }
};

}  // namespace geokos
