#include <map>

#include "group_sets.hpp"
#include "writers.hpp"

namespace geokos::io::impl {

GroupSets find_group_sets(Mesh const& mesh, int dimension) {
  ElementList const& list = mesh.elements[dimension];
  GroupSets result{{{}}, std::vector<int>(list.size())};
  std::map<std::pair<int, int>, int> extended_sets;
  auto const add_tag = [&](std::size_t element, int tag) {
    int& set = result.set_indices[element];
    if (tag == 0 || std::ranges::count(result.tag_sets[set], tag) > 0) return;
    auto const [entry, is_new] =
        extended_sets.try_emplace({set, tag}, static_cast<int>(result.tag_sets.size()));
    if (is_new) {
      result.tag_sets.push_back(result.tag_sets[set]);
      result.tag_sets.back().push_back(tag);
    }
    set = entry->second;
  };
  for (std::size_t element = 0; element < list.size(); ++element) add_tag(element, get_tag(list, element));
  for (PhysicalGroup const& group : mesh.groups) {
    if (group.dimension != dimension) continue;
    for (int const element : group.elements) add_tag(element, group.tag);
  }
  return result;
}

}  // namespace geokos::io::impl
