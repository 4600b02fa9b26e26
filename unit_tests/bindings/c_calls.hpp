#pragma once

#include <string>

#include <geokos/geokos.h>

#include "support/backends.hpp"
#include "support/meshes.hpp"

namespace geokos::test {

template <class Exec>
inline constexpr int space_of = impl::runs_on_host<Exec> ? GEOKOS_HOST : GEOKOS_DEVICE;

/// A View of `Vec3` as the flat scalar array that C takes.
template <class View>
auto* flatten(View const& view) {
  return reinterpret_cast<typename View::value_type::value_type*>(view.data());
}

/// Whether `status` is `expected` and the last error message contains `substring`.
inline testing::AssertionResult has_status(int expected, std::string const& substring, int status) {
  std::string const message = geokos_last_error();
  if (status == expected && message.find(substring) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it returned " << status << "; the last error is " << message;
}

inline testing::AssertionResult succeeds(int status) {
  return has_status(GEOKOS_SUCCESS, "", status);
}

inline geokos_options make_options(double max_distance, void* stream = nullptr) {
  return {.max_distance = max_distance, .workspace = {}, .stream = stream, .use_hints = false};
}

/// A surface created through the C interface, and destroyed at the end of the scope.
struct CSurface : geokos_surface {
  template <class Exec>
  CSurface(Exec const& exec, Mesh mesh, int base = 0) : geokos_surface{} {
    for (auto& corners : mesh.triangles) corners += base;
    EXPECT_TRUE(succeeds(geokos_surface_create(
        space_of<Exec>, std::ssize(mesh.vertices), flatten(to_device(exec, mesh.vertices)),
        std::ssize(mesh.triangles), flatten(to_device(exec, mesh.triangles)), base, nullptr, this)));
  }
  template <class Exec>
  CSurface(Exec const& exec, Mesh mesh, int base, int inside_rule) : geokos_surface{} {
    for (auto& corners : mesh.triangles) corners += base;
    EXPECT_TRUE(succeeds(geokos_surface_create_with_rule(
        space_of<Exec>, std::ssize(mesh.vertices), flatten(to_device(exec, mesh.vertices)),
        std::ssize(mesh.triangles), flatten(to_device(exec, mesh.triangles)), base, inside_rule, nullptr,
        this)));
  }
  CSurface(CSurface const&) = delete;
  ~CSurface() { geokos_surface_destroy(*this); }
};

}  // namespace geokos::test
