#pragma once

#include <variant>

#include <geokos/c/runtime.h>
#include <geokos/core/detail/foreign.hpp>
#include <geokos/core/workspace.hpp>
#include <geokos/topology/connectivity.hpp>

#include "handles.hpp"

// Converts the arguments of a C function to those of a batch function.

namespace geokos::bindings {

using Host = Kokkos::DefaultHostExecutionSpace;
using Device = Kokkos::DefaultExecutionSpace;  ///< the same as `Host` if Kokkos has no GPU backend

/// Calls `action` with the `std::type_identity` of the execution space that `space` selects.
template <class Action>
auto dispatch_space(int space, Action const& action) {
  if (space == GEOKOS_HOST) return action(std::type_identity<Host>{});
  if (space != GEOKOS_DEVICE)
    impl::throw_error(Errc::invalid_argument, "space is ", space, "; expected GEOKOS_HOST or GEOKOS_DEVICE");
  require_device();
  return action(std::type_identity<Device>{});
}

/// Returns `pointer`, after checking that kernels on `Exec` can access its `count` elements.
template <class Exec, class T>
T* check_array(char const* name, T* pointer, std::int64_t count) {
  if (count < 0) impl::throw_error(Errc::invalid_argument, "the count of ", name, " is ", count);
  if (count > 0) impl::require_usable<Exec>(name, check_not_null(name, pointer));
  return pointer;
}

/// The same for an optional array, which may be null.
template <class Exec, class T>
T* check_optional(char const* name, T* pointer, std::int64_t count) {
  return pointer == nullptr ? nullptr : check_array<Exec>(name, pointer, count);
}

/// A View of the caller's array, such as `view<double const* [3]>(exec, "points", points, count)`.
template <class Data, class Exec, class T, class... Extents>
auto wrap(Exec const&, char const* name, T* pointer, std::int64_t count, Extents... extents) {
  return Kokkos::View<Data, Kokkos::LayoutRight, typename Exec::memory_space, Kokkos::MemoryUnmanaged>(
      check_array<Exec>(name, pointer, count), count, extents...);
}

using Points = double const* [3];

struct Workspaces {
  static constexpr char const* kind = "workspace";
  static constexpr std::int64_t first_id = 0x6765'6f77'0000'0000;

  Workspace<Host::memory_space> host;
  Workspace<Device::memory_space> device;
};

/// The options of a call with the defaults filled in, and the index base of its mesh.
struct Call : geokos_options {
  Call(geokos_options const* options, int index_base)
      : geokos_options(options != nullptr ? *options : geokos_options{}), base(index_base) {
    if (max_distance == 0) max_distance = impl::infinity<double>;
    if (workspace.id != 0) workspaces = Handles<Workspaces>::find(workspace.id);
  }

  template <class Exec>
  Workspace<typename Exec::memory_space>* get_workspace(Exec const&) const {
    if constexpr (std::is_same_v<Exec, Host>) {
      return workspaces ? &workspaces->host : nullptr;
    } else {
      return workspaces ? &workspaces->device : nullptr;
    }
  }

  int base;
  std::shared_ptr<Workspaces> workspaces;
};

/// A `Surface` or `CellMesh` on the host or on the device, and the caller's index base.
template <template <class...> class Mesh>
struct MeshObject {
  template <class Exec>
  struct On {
    using execution_space = Exec;
    Mesh<double, typename Exec::memory_space> mesh;
  };

  std::conditional_t<std::is_same_v<Host, Device>, std::variant<On<Host>>, std::variant<On<Host>, On<Device>>>
      variant;
  int base;
};

/// Sets `handle` to a new `Object`, derived from `MeshObject`, whose mesh is `build(exec)`.
template <class Object>
int create_mesh(int space, int base, geokos_options const* options, auto* handle, auto const& build) {
  return create_handle(handle, [&] {
    if (base != 0 && base != 1)
      impl::throw_error(Errc::invalid_argument, "base is ", base, "; expected 0 or 1");
    Object object{{{}, base}};
    dispatch_space(space, [&]<class Exec>(std::type_identity<Exec>) {
      impl::run_in_order<Exec>(Call(options, base).stream, [&](Exec const& exec) {
        object.variant = typename Object::template On<Exec>{build(exec)};
      });
    });
    return object;
  });
}

/// Calls `query(exec, mesh, call)` for the `Object` with that `id`.
template <class Object>
int run_query(std::int64_t id, geokos_options const* options, auto const& query) {
  return call_guarded([&] {
    auto const object = Handles<Object>::find(id);
    Call const call(options, object->base);
    auto const run = [&]<class On>(On& on) {
      using Exec = typename On::execution_space;
      impl::run_in_order<Exec>(call.stream, [&](Exec const& exec) { query(exec, on.mesh, call); });
    };
    std::visit(run, object->variant);
  });
}

}  // namespace geokos::bindings
