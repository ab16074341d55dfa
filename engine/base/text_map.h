#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "engine/base/text.h"

namespace rendergate {

// A map from text, in the order of its keys, for the short maps that manifests are made of. As in std::map, an entry
// stays where it is until it is erased. Most searches of a manifest are for a key that is not there, and a summary of
// the keys answers those without a comparison.
template <typename Value>
class TextMap {
 public:
  using value_type = std::pair<const std::string, Value>;
  using iterator = typename std::list<value_type>::iterator;
  using const_iterator = typename std::list<value_type>::const_iterator;

  TextMap() = default;
  TextMap(const TextMap& other) : entries_(other.entries_), summary_(other.summary_) { index_if_long(); }
  TextMap(TextMap&&) noexcept = default;
  TextMap& operator=(const TextMap& other) {
    *this = TextMap(other);
    return *this;
  }
  TextMap& operator=(TextMap&&) noexcept = default;
  ~TextMap() = default;

  iterator begin() { return entries_.begin(); }
  iterator end() { return entries_.end(); }
  const_iterator begin() const { return entries_.begin(); }
  const_iterator end() const { return entries_.end(); }
  std::size_t size() const { return entries_.size(); }
  bool empty() const { return entries_.empty(); }

  // The value of the key, or null.
  [[gnu::always_inline]] const Value* find(std::string_view key) const { return may_have(key) ? search(key) : nullptr; }
  Value* find(std::string_view key) { return const_cast<Value*>(std::as_const(*this).find(key)); }
  bool contains(std::string_view key) const { return find(key) != nullptr; }

  // Throws std::out_of_range if the key is not there.
  Value& at(std::string_view key) { return contains(key) ? *find(key) : throw std::out_of_range(std::string(key)); }

  // The value of the key, which is added if it is new.
  Value& operator[](std::string_view key) {
    Value* found = find(key);
    return found != nullptr ? *found : add(key, Value());
  }

  // The key must be new. It is quickest if it sorts last.
  Value& add(std::string_view key, Value value) {
    const auto entry = entries_.emplace(place_for(key), key, std::move(value));
    summary_ |= bit_of(key);
    if (index_) {
      index_->insert(index_->end(), entry);
    }
    index_if_long();
    return entry->second;
  }

  void erase(std::string_view key) {
    if (const auto entry = may_have(key) ? position_of(key) : end(); entry != end()) {
      erase_at(entry);
    }
  }

  template <typename Unwanted>
  void erase_if(Unwanted is_unwanted) {
    for (auto entry = begin(); entry != end();) {
      entry = is_unwanted(*entry) ? erase_at(entry) : std::next(entry);
    }
  }

  bool operator==(const TextMap& other) const { return entries_ == other.entries_; }

 private:
  // A longer map is searched through an index, so that building one is not quadratic.
  static constexpr std::size_t kLongestScanned = 48;

  struct ByKey {
    using is_transparent = void;
    static std::string_view key_of(std::string_view key) { return key; }
    static std::string_view key_of(const_iterator entry) { return entry->first; }
    bool operator()(const auto& left, const auto& right) const { return key_of(left) < key_of(right); }
  };

  // Inlined up to its callers, it is a constant where the key is one.
  [[gnu::always_inline]] static std::uint64_t bit_of(std::string_view key) {
    const std::size_t ends = key.empty() ? 0 : static_cast<unsigned char>(key.front() * 5 + key.back() * 3);
    return std::uint64_t{1} << ((ends + key.size()) % 64);
  }

  // Keys mostly differ in their first byte, which spares a call of memcmp.
  static bool sorts_before(std::string_view key, const std::string& other) {
    return !key.empty() && key[0] != other[0] ? std::char_traits<char>::lt(key[0], other[0]) : key < other;
  }

  [[gnu::always_inline]] bool may_have(std::string_view key) const { return (summary_ & bit_of(key)) != 0; }

  // Not inlined, so that each of the thousands of searches in the source is only a test of the summary.
  [[gnu::noinline]] const Value* search(std::string_view key) const {
    const auto entry = position_of(key);
    return entry != end() ? &entry->second : nullptr;
  }

  const_iterator position_of(std::string_view key) const {
    if (index_) {
      return indexed_position_of(key);
    }
    auto entry = begin();
    while (entry != end() && !is_same_text(entry->first, key)) {
      ++entry;
    }
    return entry;
  }

  [[gnu::noinline]] const_iterator indexed_position_of(std::string_view key) const {
    const auto indexed = index_->find(key);
    return indexed != index_->end() ? *indexed : end();
  }

  const_iterator place_for(std::string_view key) const {
    auto place = end();
    if (index_ && !empty() && sorts_before(key, entries_.back().first)) {
      return *index_->upper_bound(key);
    }
    while (place != begin() && sorts_before(key, std::prev(place)->first)) {
      --place;
    }
    return place;
  }

  iterator erase_at(const_iterator entry) {
    if (index_) {
      index_->erase(entry);
    }
    return entries_.erase(entry);
  }

  void index_if_long() {
    if (size() > kLongestScanned && !index_) {
      auto index = std::make_unique<std::set<const_iterator, ByKey>>();
      for (auto entry = begin(); entry != end(); ++entry) {
        index->insert(index->end(), entry);
      }
      index_ = std::move(index);
    }
  }

  std::list<value_type> entries_;

  // Has the bit of each key that was ever added.
  std::uint64_t summary_ = 0;
  std::unique_ptr<std::set<const_iterator, ByKey>> index_;
};

}  // namespace rendergate
