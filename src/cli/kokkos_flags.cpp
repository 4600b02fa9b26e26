#include <array>
#include <cstdlib>

#include "../io/text_reader.hpp"
#include "kokkos_flags.hpp"

namespace geokos::cli {
namespace {

template <int Min>
bool is_integer_from(std::string_view text) {
  int value = 0;
  return io::impl::from_text(text, value) && value >= Min;
}

bool is_boolean(std::string_view text) {
  constexpr std::array spellings{"true", "false", "yes", "no", "1", "0"};
  return std::ranges::any_of(spellings, [&](char const* word) { return io::impl::matches(text, word); });
}

bool is_device_mapping(std::string_view text) {
  return text == "random" || text == "mpi_rank";
}

struct Setting {
  std::string_view flag;
  char const* variable;
  bool (*is_valid)(std::string_view);
  char const* expected;
  char const* implicit_value = "";  ///< of a flag without =
};

constexpr Setting kokkos_settings[] = {
    {"--kokkos-num-threads", "KOKKOS_NUM_THREADS", is_integer_from<1>, "a positive integer"},
    {"--kokkos-device-id", "KOKKOS_DEVICE_ID", is_integer_from<0>, "a non-negative integer"},
    {"--kokkos-map-device-id-by", "KOKKOS_MAP_DEVICE_ID_BY", is_device_mapping, "random or mpi_rank"},
    {"--kokkos-disable-warnings", "KOKKOS_DISABLE_WARNINGS", is_boolean, "true or false", "true"},
    {"--kokkos-print-configuration", "KOKKOS_PRINT_CONFIGURATION", is_boolean, "true or false", "true"},
    {"--kokkos-tune-internals", "KOKKOS_TUNE_INTERNALS", is_boolean, "true or false", "true"}};

void check_value(Setting const& setting, std::string_view name, std::string_view value) {
  if (setting.is_valid(value)) return;
  impl::throw_error(Errc::invalid_argument, name, " is ", io::impl::quote_text(value), "; expected ",
                    setting.expected, " after the =");
}

}  // namespace

void check_kokkos_flags(std::span<char* const> flags) {
  for (Setting const& setting : kokkos_settings) {
    if (char const* const value = std::getenv(setting.variable))
      check_value(setting, setting.variable, value);
  }
  for (std::string_view const flag : flags) {
    if (flag == "--kokkos-help" || flag.starts_with("--kokkos-tools-")) continue;
    std::string_view const name = flag.substr(0, flag.find('='));
    Setting const* const setting = std::ranges::find(kokkos_settings, name, &Setting::flag);
    if (setting == std::end(kokkos_settings))
      impl::throw_error(Errc::invalid_argument, name, " is not a Kokkos flag; --kokkos-help lists them");
    check_value(*setting, name, name == flag ? setting->implicit_value : flag.substr(name.size() + 1));
  }
}

}  // namespace geokos::cli
