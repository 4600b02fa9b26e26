#pragma once

#include <algorithm>
#include <numeric>
#include <span>

#include <geokos/mpi/detail/communicator.hpp>
#include <geokos/topology/detail/hash_table.hpp>

// Host lists that are exchanged while a mesh is built. Items that must be matched, such as the two sides of
// an edge, go to the rank that their key hashes to, so the load is even and no rank receives them all.

namespace geokos::impl {

/// Sends each item of a host list to one rank, and returns a reply for each.
class HostDistributor {
 public:
  /// Item i of `count` goes to rank `get_rank(i)`.
  HostDistributor(Communicator& communicator, std::size_t count, auto const& get_rank)
      : communicator_(communicator), slots_(static_cast<std::size_t>(check_count(Index(count)))) {
    std::vector<int> counts(static_cast<std::size_t>(communicator.size()));
    std::vector<int> ranks(count);
    for (std::size_t i = 0; i < count; ++i) ++counts[ranks[i] = get_rank(i)];
    pattern_ = communicator.exchange_counts(counts);
    std::vector<int> next = pattern_.send_offsets;
    for (std::size_t i = 0; i < count; ++i) slots_[i] = next[ranks[i]]++;
  }

  /// Returns the received items, in the order of their senders.
  template <class T>
  std::vector<T> send(std::vector<T> const& items) {
    std::vector<T> grouped(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) grouped[slots_[i]] = items[i];
    return exchange(pattern_, grouped);
  }

  /// Takes a result for each received item, and returns one for each sent item.
  template <class T>
  std::vector<T> reply(std::vector<T> const& results) {
    std::vector<T> const grouped = exchange(pattern_.get_reverse(), results);
    std::vector<T> replies(grouped.size());
    for (std::size_t i = 0; i < replies.size(); ++i) replies[i] = grouped[slots_[i]];
    return replies;
  }

  int get_sender(int received_index) const {
    auto const& offsets = pattern_.receive_offsets;
    return int(std::upper_bound(offsets.begin(), offsets.end(), received_index) - offsets.begin()) - 1;
  }

 private:
  template <class T>
  std::vector<T> exchange(ExchangePattern const& pattern, std::vector<T> const& outgoing) {
    std::vector<T> incoming(static_cast<std::size_t>(pattern.receive_count()));
    int const rank = communicator_.rank();
    std::copy(outgoing.begin() + pattern.send_offsets[rank],
              outgoing.begin() + pattern.send_offsets[rank + 1],
              incoming.begin() + pattern.receive_offsets[rank]);
    communicator_.exchange(pattern, outgoing.data(), incoming.data());
    return incoming;
  }

  Communicator& communicator_;
  std::vector<int> slots_;  ///< the index of each item in the send buffer
  ExchangePattern pattern_;
};

/// Calls `visit(group)` with the ascending indices of each set of items that have the same `key()`.
template <class Item, class Visit>
void for_each_group(std::vector<Item> const& items, Visit const& visit) {
  std::vector<int> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](int a, int b) { return std::pair(items[a].key(), a) < std::pair(items[b].key(), b); });
  for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    while (end < order.size() && items[order[end]].key() == items[order[begin]].key()) ++end;
    visit(std::span<int const>(order.data() + begin, end - begin));
  }
}

/// The items of all ranks that have one key, in the order of their senders.
template <class Item, class Result>
struct KeyGroup {
  std::span<int const> indices;
  std::vector<Item> const& items;
  std::vector<Result>& results;
  HostDistributor const& distributor;

  std::size_t size() const { return indices.size(); }
  Item const& operator[](std::size_t k) const { return items[indices[k]]; }
  int get_sender(std::size_t k) const { return distributor.get_sender(indices[k]); }
  Result& result(std::size_t k) const { return results[indices[k]]; }
};

/// Calls `visit(group)`, on one rank, for the items that have the same `key()`, and so the same `hash()`.
/// Returns the result that it set for each of `items`, or else `Result{}`.
template <class Result, class Item, class Visit>
std::vector<Result> group_by_key(Communicator& communicator, std::vector<Item> const& items,
                                 Visit const& visit) {
  auto const get_rank = [&](std::size_t i) { return int(items[i].hash() % unsigned(communicator.size())); };
  HostDistributor distributor(communicator, items.size(), get_rank);
  std::vector<Item> const received = distributor.send(items);
  std::vector<Result> results(received.size());
  for_each_group(received,
                 [&](auto group) { visit(KeyGroup<Item, Result>{group, received, results, distributor}); });
  return distributor.reply(results);
}

}  // namespace geokos::impl
