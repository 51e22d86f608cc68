// Turns plain data into bytes for the cache, and back. Only the program that
// wrote them reads them.
//
//   std::string Bytes = pack(Names, Count);
//   Unpacker(Bytes).get(std::tie(Names, Count));

#ifndef EVERYFLAG_MODEL_SUPPORT_ARCHIVE_H
#define EVERYFLAG_MODEL_SUPPORT_ARCHIVE_H

#include "model/support/Invariant.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace everyflag {

/// A record joins in with a function `fieldsOf(Record &)` that ties its
/// members.
template <typename T>
concept HasFields = requires(T &Value) { fieldsOf(Value); };

template <typename T>
concept IsScalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// One of a fixed set of objects is packed as its `Name`, and found again by
/// its class's `named`.
template <typename T>
concept IsFoundByName = requires(T Pointer) { Pointer->named(Pointer->Name); };

/// A condition is a node in a graph, which is packed apart.
class Cond;

class Packer {
public:
  std::string Bytes;
  /// The literals that stand for the conditions in it.
  std::vector<uint32_t> Literals;

  template <typename T> void put(const T &Value) {
    if constexpr (IsScalar<T>) {
      Bytes.append(reinterpret_cast<const char *>(&Value), sizeof Value);
    } else if constexpr (std::is_same_v<T, Cond>) {
      put(Literals.emplace_back(Value.literal()));
    } else if constexpr (std::is_convertible_v<T, llvm::StringRef>) {
      put(llvm::StringRef(Value).size());
      Bytes += Value;
    } else if constexpr (IsFoundByName<T>) {
      put(Value->Name);
    } else if constexpr (HasFields<T>) {
      put(fieldsOf(const_cast<T &>(Value)));
    } else if constexpr (requires { Value.has_value(); }) {
      put(Value.has_value());
      if (Value)
        put(*Value);
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
      std::apply([&](const auto &...Each) { (this->put(Each), ...); }, Value);
    } else {
      put(static_cast<size_t>(Value.size()));
      for (const auto &Each : Value)
        put(Each);
    }
  }
};

class Unpacker {
public:
  explicit Unpacker(llvm::StringRef Bytes) : Rest(Bytes) {}

  /// What has become of each packed literal.
  llvm::function_ref<void(uint32_t, Cond &)> RestoreCondition;

  template <typename T> void get(T &&Target) {
    using Plain = std::remove_reference_t<T>;
    if constexpr (IsScalar<Plain>) {
      llvm::copy(take(sizeof Target), reinterpret_cast<char *>(&Target));
    } else if constexpr (std::is_same_v<Plain, Cond>) {
      RestoreCondition(next<uint32_t>(), Target);
    } else if constexpr (std::is_same_v<Plain, std::string>) {
      Target = take(next<size_t>());
    } else if constexpr (IsFoundByName<Plain>) {
      Target = &std::remove_pointer_t<Plain>::named(next<std::string>());
    } else if constexpr (HasFields<Plain>) {
      get(fieldsOf(Target));
    } else if constexpr (requires { Target.has_value(); }) {
      if (next<bool>())
        get(Target.emplace());
    } else if constexpr (requires { std::tuple_size<Plain>::value; }) {
      std::apply([&](auto &...Each) { (this->get(Each), ...); }, Target);
    } else if constexpr (requires { typename Plain::mapped_type; }) {
      for (auto Count = next<size_t>(); Count > 0; --Count)
        get(Target[next<typename Plain::key_type>()]);
    } else {
      for (auto Count = next<size_t>(); Count > 0; --Count)
        Target.insert(Target.end(), next<typename Plain::value_type>());
    }
  }

  template <typename T> T next() {
    T Value{};
    get(Value);
    return Value;
  }

private:
  llvm::StringRef take(size_t Count) {
    EVERYFLAG_INVARIANT(Count <= Rest.size(),
                        "no more is unpacked than was packed");
    const llvm::StringRef Front = Rest.take_front(Count);
    Rest = Rest.substr(Count);
    return Front;
  }

  llvm::StringRef Rest;
};

template <typename... Ts> std::string pack(const Ts &...Values) {
  Packer Out;
  (Out.put(Values), ...);
  return std::move(Out.Bytes);
}

} // namespace everyflag

#endif
