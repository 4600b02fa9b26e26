#pragma once

#include <geokos/io/mesh.hpp>

namespace geokos::io::impl {

/// The groups that each element of one dimension is in.
struct GroupSets {
  std::vector<std::vector<int>>
      tag_sets;                  ///< each starts with the `ElementList::tags` entry, unless that is 0
  std::vector<int> set_indices;  ///< of each element: an index into `tag_sets`
};

GroupSets find_group_sets(Mesh const& mesh, int dimension);

}  // namespace geokos::io::impl
