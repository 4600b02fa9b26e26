#pragma once

#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <geokos/core/detail/copy.hpp>
#include <geokos/core/error.hpp>
#include <geokos/math/vec3.hpp>

// GEOKOS_EACH_BACKEND(action, ...) expands `action(Exec, ...)` for every execution space that Kokkos has.
// With GEOKOS_TEST_GPU_ONLY, it omits Serial.
#if defined(KOKKOS_ENABLE_SERIAL) && !defined(GEOKOS_TEST_GPU_ONLY)
#define GEOKOS_IF_SERIAL(...) __VA_ARGS__
#else
#define GEOKOS_IF_SERIAL(...)
#endif
#ifdef KOKKOS_ENABLE_OPENMP
#define GEOKOS_IF_OPENMP(...) __VA_ARGS__
#else
#define GEOKOS_IF_OPENMP(...)
#endif
#ifdef KOKKOS_ENABLE_CUDA
#define GEOKOS_IF_CUDA(...) __VA_ARGS__
#else
#define GEOKOS_IF_CUDA(...)
#endif
#ifdef KOKKOS_ENABLE_HIP
#define GEOKOS_IF_HIP(...) __VA_ARGS__
#else
#define GEOKOS_IF_HIP(...)
#endif
#define GEOKOS_EACH_BACKEND(action, ...)        \
  GEOKOS_IF_SERIAL(action(Serial, __VA_ARGS__)) \
  GEOKOS_IF_OPENMP(action(OpenMP, __VA_ARGS__)) \
  GEOKOS_IF_CUDA(action(Cuda, __VA_ARGS__))     \
  GEOKOS_IF_HIP(action(HIP, __VA_ARGS__))

#define GEOKOS_TEST_ON(backend, suite, name) \
  TEST(suite, name##_##backend) {            \
    suite##_##name(Kokkos::backend{});       \
  }

/// A test whose body runs with `exec`, of type `Exec`, on every backend. The body is a free function, so that
/// nvcc allows a KOKKOS_LAMBDA in it.
#define BACKEND_TEST(suite, name)                  \
  template <class Exec>                            \
  void suite##_##name(Exec const& exec);           \
  GEOKOS_EACH_BACKEND(GEOKOS_TEST_ON, suite, name) \
  template <class Exec>                            \
  void suite##_##name([[maybe_unused]] Exec const& exec)

namespace geokos {

template <class T>
// NOLINTNEXTLINE(readability-identifier-naming): GoogleTest looks for this name
void PrintTo(Vec3<T> const& v, std::ostream* stream) {
  *stream << testing::PrintToString(std::vector<double>{double(v.x), double(v.y), double(v.z)});
}

namespace test {

template <class Exec, class T>
using Array = Kokkos::View<T*, typename Exec::memory_space>;

template <class Exec, class T>
using Array2d = Kokkos::View<T**, Kokkos::LayoutRight, typename Exec::memory_space>;

template <class Exec, class T>
Array<Exec, T> to_device(Exec const& exec, std::vector<T> const& values,
                         std::string const& label = "values") {
  Array<Exec, T> const view(label, values.size());
  Kokkos::fence();
  impl::copy_from_host(exec, values, view.data());
  return view;
}

/// The elements of a contiguous View, in memory order.
template <class Exec, class View>
auto to_host(Exec const& exec, View const& view) {
  return impl::copy_to_host(exec, view.data(), view.size());
}

/// An instance with half the threads of `exec`, if that has more than one.
template <class Exec>
Exec make_smaller_instance(Exec const& exec) {
  return Kokkos::Experimental::partition_space(exec, std::vector(exec.concurrency() > 1 ? 2 : 1, 1))[0];
}

template <class Exec, class In, class Out, class Function>
struct MapKernel {
  Array<Exec, In> inputs;
  Array<Exec, Out> outputs;
  Function function;
  KOKKOS_FUNCTION void operator()(std::size_t i) const { outputs(i) = function(inputs(i)); }
};

/// Applies `function` to each input, inside a kernel.
template <class Out, class Exec, class In, class Function>
std::vector<Out> map_in_kernel(Exec const& exec, std::vector<In> const& inputs, Function const& function) {
  Array<Exec, Out> const outputs("outputs", inputs.size());
  Kokkos::parallel_for("map", impl::make_range(exec, inputs.size()),
                       MapKernel<Exec, In, Out, Function>{to_device(exec, inputs), outputs, function});
  return to_host(exec, outputs);
}

/// Whether `action` throws an `Error` with `code` and with `substring` in its message.
template <class Action>
testing::AssertionResult fails_with(Errc code, std::string const& substring, Action const& action) {
  try {
    action();
  } catch (Error const& error) {
    if (error.code() == code && std::string(error.what()).find(substring) != std::string::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "it threw \"" << error.what() << "\" (" << error.code().message() << ")";
  }
  return testing::AssertionFailure() << "it did not throw";
}

}  // namespace test
}  // namespace geokos
