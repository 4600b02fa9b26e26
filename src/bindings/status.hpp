#pragma once

#include <geokos/c/status.h>
#include <geokos/core/error.hpp>

/// Stores `message` for `geokos_last_error`, and returns `status`. The Fortran module calls it too.
extern "C" int geokos_impl_set_error(int status, char const* message);

namespace geokos::bindings {

/// Runs the body of a C function, and converts any exception to a status code.
int call_guarded(auto const& body) noexcept {
  try {
    body();
    return GEOKOS_SUCCESS;
  } catch (Error const& error) {
    return geokos_impl_set_error(error.code().value(), error.what());
  } catch (std::bad_alloc const&) {
    return geokos_impl_set_error(GEOKOS_OUT_OF_MEMORY, "a host allocation failed");
  } catch (std::exception const& error) {
    return geokos_impl_set_error(GEOKOS_BACKEND_FAILURE, error.what());
  } catch (...) {
    return geokos_impl_set_error(GEOKOS_BACKEND_FAILURE, "an exception of an unknown type was thrown");
  }
}

/// Returns `pointer`, or throws if it is null.
template <class T>
T* check_not_null(char const* name, T* pointer) {
  if (pointer == nullptr) impl::throw_error(Errc::invalid_argument, name, " is null");
  return pointer;
}

}  // namespace geokos::bindings
