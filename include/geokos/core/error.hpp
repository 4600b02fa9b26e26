#pragma once

#include <sstream>
#include <stdexcept>
#include <string>
#include <system_error>

namespace geokos {

/// The kinds of failure. Compare with `error.code() == Errc::wrong_extent`. The numbers are the status codes
/// of the C interface, so a new kind goes at the end.
enum class Errc {
  wrong_extent = 1,
  index_out_of_range,
  non_finite_vertex,
  invalid_argument,
  too_large,
  not_orientable,
  non_manifold,
  unsafe_arithmetic,
  file_access,
  file_format,
  out_of_memory,
  no_device,
  not_running,
  invalid_handle,
  freed_handle,
  strided_array,
  wrong_memory,
  wrong_device,
  backend_failure,
};

namespace impl {

constexpr char const* get_error_message(Errc code) {
  switch (code) {
    case Errc::wrong_extent: return "an array has the wrong extent";
    case Errc::index_out_of_range: return "an index is out of range";
    case Errc::non_finite_vertex: return "a vertex is not finite";
    case Errc::invalid_argument: return "an argument is invalid";
    case Errc::too_large: return "the input is too large";
    case Errc::not_orientable: return "the surface cannot be oriented";
    case Errc::non_manifold: return "more than two cells share a face";
    case Errc::unsafe_arithmetic: return "floating-point arithmetic does not follow IEEE 754";
    case Errc::file_access: return "a file cannot be read or written";
    case Errc::file_format: return "a file is malformed";
    case Errc::out_of_memory: return "there is not enough memory";
    case Errc::no_device: return "there is no device to run on";
    case Errc::not_running: return "Kokkos is not running";
    case Errc::invalid_handle: return "a handle was never made";
    case Errc::freed_handle: return "a handle was freed";
    case Errc::strided_array: return "an array is not contiguous";
    case Errc::wrong_memory: return "an array is in the wrong memory";
    case Errc::wrong_device: return "an array or a stream is on another device";
    case Errc::backend_failure: return "Kokkos or the GPU's runtime failed";
  }
  return "unknown error";
}

}  // namespace impl

inline std::error_category const& error_category() {
  struct Category : std::error_category {
    char const* name() const noexcept override { return "geokos"; }
    std::string message(int code) const override { return impl::get_error_message(static_cast<Errc>(code)); }
  };
  static Category const category;
  return category;
}

inline std::error_code make_error_code(Errc code) {
  return {static_cast<int>(code), error_category()};
}

/// The exception for every failure. `what()` names the array and the first invalid index.
class Error : public std::runtime_error {
 public:
  Error(Errc code, std::string const& message) : std::runtime_error(message), code_(code) {}

  std::error_code code() const noexcept { return make_error_code(code_); }

 private:
  Errc code_;
};

namespace impl {

/// Throws an `Error` whose message is the concatenation of `pieces`.
template <class... Pieces>
[[noreturn]] void throw_error(Errc code, Pieces const&... pieces) {
  std::ostringstream message;
  (message << ... << pieces);
  throw Error(code, message.str());
}

/// The name of an array in an error message: `vertices "wing"`, or `vertices` if the label adds nothing.
inline std::string format_label(char const* role, std::string const& label) {
  return label.empty() || label == role ? role : role + (" \"" + label + '"');
}

}  // namespace impl
}  // namespace geokos

template <>
struct std::is_error_code_enum<geokos::Errc> : std::true_type {};
