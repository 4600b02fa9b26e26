#pragma once

#include <algorithm>
#include <iomanip>
#include <map>
#include <sstream>
#include <string>

namespace geokos {

/// The current and the peak size of a set of allocations.
struct MemoryUse {
  std::size_t allocations = 0;
  std::size_t bytes = 0;
  std::size_t peak_bytes = 0;
};

/// The allocations of geokos in one memory space. A label remains after its last free, for its peak.
struct MemoryReport {
  std::string space;
  MemoryUse total;
  std::map<std::string, MemoryUse, std::less<>> by_label;
};

/// A table with a line for each label, and one for the total.
inline std::ostream& operator<<(std::ostream& stream, MemoryReport const& report) {
  std::string const title = report.space + " memory";
  std::size_t width = title.size();
  for (auto const& [label, use] : report.by_label) width = std::max(width, label.size());

  std::ostringstream table;  // The caller's stream keeps its flags.
  auto const row = [&](std::string const& name, auto allocations, auto bytes, auto peak) {
    table << std::left << std::setw(static_cast<int>(width)) << name << std::right << std::setw(6)
          << allocations << std::setw(15) << bytes << std::setw(15) << peak << '\n';
  };
  row(title, "live", "bytes", "peak bytes");
  for (auto const& [label, use] : report.by_label) row(label, use.allocations, use.bytes, use.peak_bytes);
  row("total", report.total.allocations, report.total.bytes, report.total.peak_bytes);
  return stream << table.str();
}

}  // namespace geokos
