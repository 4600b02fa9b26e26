#pragma once

#include <geokos/core/detail/aliasing.hpp>

namespace geokos {

/// One value to an element in a rank-1 View, any number of components in a rank-2 View, or a point array.
template <class T>
concept Field = PointArray<T> || (ArrayOfRank<T, 1> && Real<typename T::non_const_value_type>);

namespace impl {

template <Field F>
KOKKOS_FORCEINLINE_FUNCTION int count_components(F const& field) {
  if constexpr (ArrayOfRank<F, 2>) {
    return field.extent_int(1);
  } else {
    return PointArray<F> ? 3 : 1;
  }
}

template <Field F>
KOKKOS_FORCEINLINE_FUNCTION auto& get_component(F const& field, Index i, [[maybe_unused]] int k) {
  if constexpr (is_components<F>) {
    return (k == 0 ? field.x : k == 1 ? field.y : field.z)(i);
  } else if constexpr (ArrayOfRank<F, 2>) {
    return field(i, k);
  } else if constexpr (PointArray<F>) {
    return k == 0 ? field(i).x : k == 1 ? field(i).y : field(i).z;
  } else {
    return field(i);
  }
}

/// Throws unless two fields have the same number of components, and share no memory.
template <Field First, Field Second>
void require_matching_fields(char const* first_role, First const& first, char const* second_role,
                             Second const& second) {
  if constexpr (is_components<First>) count_points(first_role, first);
  if constexpr (is_components<Second>) count_points(second_role, second);
  if (count_components(first) != count_components(second)) {
    throw_error(Errc::wrong_extent, format_label(first_role, first.label()), " has ", count_components(first),
                " components, but ", format_label(second_role, second.label()), " has ",
                count_components(second));
  }
  require_no_alias(first_role, first, second_role, second);
}

}  // namespace impl
}  // namespace geokos
