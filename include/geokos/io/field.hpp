#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <geokos/io/detail/view_copy.hpp>

namespace geokos::io {

/// A View of rank 1 or 3 that holds numbers, or a point array.
template <class View>
concept FieldArray = PointArray<View> || ((ArrayOfRank<View, 1> || ArrayOfRank<View, 3>) &&
                                          Arithmetic<typename View::non_const_value_type>);

struct Field;

namespace impl {

/// A field that does not copy `values`, for the CLI's large results. They must outlive it.
template <class T>
Field borrow_field(std::string name, std::span<T const> values);

/// Throws `Errc::too_large` for a value outside the range of `int`.
std::vector<int> narrow_integers(std::string const& name, std::span<double const> values);

}  // namespace impl

/// A named scalar or vector per point or cell, such as `{"speed", speeds}`. It owns a copy of the values, so
/// it does not see later changes to them. A temporary vector is moved, and copies of a field share its
/// values.
struct Field {
  Field(std::string label, std::vector<double> scalars) : name(std::move(label)) { own(std::move(scalars)); }
  Field(std::string label, std::vector<int> integers) : name(std::move(label)) { own(std::move(integers)); }
  Field(std::string label, std::vector<Vec3d> vectors) : name(std::move(label)) { own(std::move(vectors)); }

  Field(std::string label, std::span<double const> scalars) : Field(std::move(label), copy(scalars)) {}
  Field(std::string label, std::span<int const> integers) : Field(std::move(label), copy(integers)) {}
  Field(std::string label, std::span<Vec3d const> vectors) : Field(std::move(label), copy(vectors)) {}

  /// Copies a View in any layout to the host, and fences `exec`. Index 0 of a rank-3 View varies fastest.
  /// Reals become `double`. Integers become `int`, and one that does not fit throws `Errc::too_large`.
  template <ExecutionSpace Exec, FieldArray View>
  Field(std::string label, Exec const& exec, View const& view) : name(std::move(label)) {
    copy_view(exec, view);
  }

  /// The same, after the work on all instances has finished, as in `Kokkos::deep_copy(to, from)`.
  template <FieldArray View>
  Field(std::string label, View const& view) : name(std::move(label)) {
    Kokkos::fence("geokos::io::Field");
    copy_view(typename View::memory_space::execution_space(), view);
  }

  std::size_t size() const {
    return std::visit([](auto const& span) { return span.size(); }, values);
  }

  std::string name;  ///< in UTF-8
  std::variant<std::span<double const>, std::span<int const>, std::span<Vec3d const>> values;
  std::optional<Vec3<int>> extents;  ///< of a rank-3 View

 private:
  template <class T>
  friend Field impl::borrow_field(std::string name, std::span<T const> values);

  Field() = default;

  template <class T>
  static std::vector<T> copy(std::span<T const> source) {
    return {source.begin(), source.end()};
  }

  template <class T>
  void own(std::vector<T> source) {
    auto storage = std::make_shared<std::vector<T>>(std::move(source));
    values = std::span<T const>(*storage);
    storage_ = std::move(storage);
  }

  template <class Exec, class View>
  void copy_view(Exec const& exec, View const& view) {
    using geokos::impl::pack_to_host;
    using Value = typename View::non_const_value_type;
    if constexpr (PointArray<View>) {
      geokos::impl::count_points("values", view);
      own(pack_to_host<Vec3d>(exec, view));
    } else if constexpr (!std::integral<Value>) {
      own(pack_to_host<double>(exec, view));
    } else if constexpr (std::same_as<Value, int> || sizeof(Value) < sizeof(int)) {
      own(pack_to_host<int>(exec, view));
    } else {
      own(impl::narrow_integers(name, pack_to_host<double>(exec, view)));
    }
    if constexpr (ArrayOfRank<View, 3>)
      extents = Vec3<int>{view.extent_int(0), view.extent_int(1), view.extent_int(2)};
  }

  std::shared_ptr<void const> storage_;
};

using Fields = std::vector<Field>;

template <class T>
Field impl::borrow_field(std::string name, std::span<T const> values) {
  Field field;
  field.name = std::move(name);
  field.values = values;
  return field;
}

}  // namespace geokos::io
