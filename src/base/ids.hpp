// Distinct types for the things that are numbered, and a vector that only its own ids can index.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

namespace racksim {

enum class BuildingId : std::int32_t {};
enum class BagLinkId : std::int32_t {};
enum class HolderId : std::int32_t {};
enum class HubId : std::int32_t {};
enum class OpticId : std::int32_t {};
enum class CauseId : std::int32_t {};
enum class DomainId : std::int32_t {};
enum class JobId : std::int32_t {};
enum class LinkId : std::int32_t {};
enum class NodeId : std::int32_t {};
enum class PlaceId : std::int32_t {};
enum class PlatformId : std::int32_t {};
enum class PoolId : std::int32_t {};
enum class ReplicaId : std::int32_t {};
enum class SparePartId : std::int32_t {};

template <class Id>
inline constexpr Id no_id{-1};

template <class Id>
constexpr int number(Id id) {
  static_assert(std::is_enum_v<Id>);
  return static_cast<int>(id);
}

// The bit that stands for an id in a set of at most 64.
template <class Id>
constexpr std::uint64_t bit_of(Id id) {
  return std::uint64_t{1} << number(id);
}

template <class Id>
constexpr std::uint64_t with_bit(std::uint64_t bits, Id id, bool is_set) {
  return is_set ? bits | bit_of(id) : bits & ~bit_of(id);
}

// The ids whose bits are set, in their order.
template <class Id>
struct IdsIn {
  std::uint64_t bits = 0;

  IdsIn begin() const { return *this; }
  IdsIn end() const { return {}; }
  Id operator*() const { return Id{std::countr_zero(bits)}; }
  void operator++() { bits &= bits - 1; }
  bool operator==(const IdsIn&) const = default;
};

// The ids from `first` up to, but without, `past`.
template <class Id>
struct IdRange {
  struct Cursor {
    int value;
    Id operator*() const { return Id{value}; }
    void operator++() { ++value; }
    bool operator==(const Cursor&) const = default;
  };

  int first = 0;
  int past = 0;

  Cursor begin() const { return {first}; }
  Cursor end() const { return {past}; }
  int size() const { return past - first; }
};

template <class Id, class Row>
class Table {
 public:
  Table() = default;
  explicit Table(int size, const Row& fill = Row{}) : rows_(static_cast<std::size_t>(size), fill) {}

  Id add(Row row) {
    rows_.push_back(std::move(row));
    return Id{size() - 1};
  }

  Row& operator[](Id id) { return rows_[static_cast<std::size_t>(id)]; }
  const Row& operator[](Id id) const { return rows_[static_cast<std::size_t>(id)]; }
  int size() const { return static_cast<int>(rows_.size()); }
  IdRange<Id> ids() const { return {0, size()}; }
  auto begin() { return rows_.begin(); }
  auto end() { return rows_.end(); }
  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.end(); }
  bool operator==(const Table&) const = default;

 private:
  std::vector<Row> rows_;
};

}  // namespace racksim
