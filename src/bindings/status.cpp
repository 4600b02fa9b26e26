#include <cstdio>

#include "status.hpp"

namespace {

/// A fixed-size buffer, so that reporting an out-of-memory error allocates nothing.
thread_local char last_error[1024];

}  // namespace

int geokos_impl_set_error(int status, char const* message) {
  std::snprintf(last_error, sizeof last_error, "%s", message);
  return status;
}

char const* geokos_last_error() {
  return last_error;
}

char const* geokos_status_message(int status) {
  return status == GEOKOS_SUCCESS ? "success"
                                  : geokos::impl::get_error_message(static_cast<geokos::Errc>(status));
}
