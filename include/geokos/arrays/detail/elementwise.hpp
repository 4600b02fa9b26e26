#pragma once

#include <geokos/core/detail/output.hpp>
#include <geokos/math/norm.hpp>
#include <geokos/parallel/detail/simd.hpp>
#include <geokos/parallel/detail/tuning.hpp>

// The one kernel behind every element-wise function.

namespace geokos {

/// A rank-1 View of `float` or `double`.
template <class T>
concept ScalarArray = ArrayOfRank<T, 1> && Real<typename T::value_type>;

/// A point array, or a single `Vec3` that is broadcast to every element.
template <class T>
concept PointOrArray = PointArray<T> || impl::is_vec3<T>;

namespace impl {

/// Zero, or NaN if the argument is not finite.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION T propagate_nan(T x) {
  return x * 0;
}

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION T propagate_nan(Vec3<T> a) {
  return dot(a, Vec3<T>{});
}

/// A result for which infinity is valid, and is stored unchanged.
struct Unbounded {
  double value;
};

/// Stores element i of an output. A real value with any non-finite component becomes NaN in all of them.
template <class Output, class Value>
KOKKOS_FORCEINLINE_FUNCTION void store_element(Output const& output, Index i, Value const& value) {
  if constexpr (DeferredSqrt<Value>) {
    store_element(output, i, evaluate_deferred(value));
  } else if constexpr (std::same_as<Value, Unbounded>) {
    store_result(output, i, value.value);
  } else if constexpr (Real<Value> || is_vec3<Value>) {
    store_result(output, i, value + propagate_nan(value));
  } else {
    store_result(output, i, value);
  }
}

template <class Output, class Element>
struct ElementKernel {
  Output output;
  Element element;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index i) const { store_element(output, i, element(i)); }
};

/// The CPU kernel for elements that end in a square root. It takes the roots of a block with SIMD.
template <class Output, class Element>
struct BlockKernel {
  static constexpr int size = 32;

  Output output;
  Element element;
  Index count;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index block) const {
    Index const first = block * size;
    if (first + size > count) {
      for (Index i = first; i < count; ++i) store_element(output, i, element(i));
      return;
    }
    decltype(element(0)) deferred[size];
    decltype(deferred[0].square) roots[size];
    for (int k = 0; k < size; ++k) deferred[k] = element(first + k);
    for (int k = 0; k < size; ++k) roots[k] = deferred[k].square;
    sqrt_in_place(roots);
    for (int k = 0; k < size; ++k) store_element(output, first + k, deferred[k].apply_root(roots[k]));
  }
};

/// Sets each of the `count` elements of `output` to `element(i)`.
template <ExecutionSpace Exec, class Output, class Element>
void generate_elements(char const* label, Exec const& exec, Index count, Element const& element,
                       Output const& output) {
  require_accessible<Exec, Output>();
  require_count("output", output, count);
  if constexpr (TuningFor<Exec>::batches_roots && DeferredSqrt<decltype(element(0))>) {
    using Kernel = BlockKernel<Output, Element>;
    Kokkos::parallel_for(label, make_range(exec, ceil_div(count, Kernel::size)),
                         Kernel{output, element, count});
  } else {
    Kokkos::parallel_for(label, make_range(exec, count), ElementKernel<Output, Element>{output, element});
  }
}

template <std::size_t Position, PointOrArray Input>
struct Argument {
  Input input;

  KOKKOS_FORCEINLINE_FUNCTION auto load_element([[maybe_unused]] Index i) const {
    if constexpr (is_vec3<Input>) {
      return input;
    } else {
      return load(input, i);
    }
  }
};

/// Applies an operation to point i of each input.
template <class Operation, class... Arguments>
struct Zip : Arguments... {
  Operation operation;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Index i) const {
    return operation(Arguments::load_element(i)...);
  }
};

template <class Operation, std::size_t... Positions, class... Inputs>
auto zip(Operation const& operation, std::index_sequence<Positions...>, Inputs const&... inputs) {
  return Zip<Operation, Argument<Positions, Inputs>...>{{inputs}..., operation};
}

/// Sets `output(i)` to `operation` of point i of each input. The output may be one of the inputs.
template <ExecutionSpace Exec, class Operation, class Output, PointOrArray... Inputs>
void map_points(char const* label, Exec const& exec, Operation const& operation, Output const& output,
                Inputs const&... inputs) {
  auto const count = static_cast<Index>(output.extent(0));
  auto const validate = [&]<class Input>([[maybe_unused]] Input const& input) {
    if constexpr (PointArray<Input>) {
      require_accessible<Exec, Input>();
      require_count("input", input, count, "the output");
    }
  };
  (validate(inputs), ...);
  generate_elements(label, exec, count, zip(operation, std::index_sequence_for<Inputs...>{}, inputs...),
                    output);
}

}  // namespace impl
}  // namespace geokos

/// Defines `impl::Name`, a function object for all the overloads of `geokos::function`.
#define GEOKOS_LIFT(Name, function)                                                    \
  struct Name {                                                                        \
    template <class... Arguments>                                                      \
    KOKKOS_FORCEINLINE_FUNCTION auto operator()(Arguments const&... arguments) const { \
      return function(arguments...);                                                   \
    }                                                                                  \
  }
