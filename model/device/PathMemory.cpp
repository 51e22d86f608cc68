#include "model/device/PathMemory.h"

#include "llvm/Support/DJB.h"

namespace everyflag {

size_t PathMemory::partOf(llvm::StringRef Address) {
  return llvm::djbHash(
             Address.take_until([](char C) { return C == '.' || C == '['; })) %
         PartCount;
}

const PathMemory::Part &PathMemory::read(size_t Index) const {
  static const Part Empty;
  return Parts[Index] ? *Parts[Index] : Empty;
}

PathMemory::Part &PathMemory::write(size_t Index) {
  if (Parts[Index].use_count() != 1)
    Parts[Index] = std::make_shared<Part>(read(Index));
  return *Parts[Index];
}

const std::string *PathMemory::find(const std::string &Address) const {
  const Part &Home = read(partOf(Address));
  const auto It = Home.find(Address);
  return It == Home.end() ? nullptr : &It->second;
}

void PathMemory::put(const std::string &Address, std::string Value) {
  write(partOf(Address))[Address] = std::move(Value);
}

void PathMemory::erase(const std::string &Address) {
  if (find(Address))
    write(partOf(Address)).erase(Address);
}

std::vector<std::pair<std::string, std::string>>
PathMemory::fieldsOf(const std::string &Object) const {
  const Part &Home = read(partOf(Object));
  std::vector<std::pair<std::string, std::string>> Result;
  for (const char Mark : {'.', '['})
    for (auto It = Home.lower_bound(Object + Mark);
         It != Home.end() && It->first.starts_with(Object + Mark); ++It)
      Result.emplace_back(It->first.substr(Object.size()), It->second);
  return Result;
}

void PathMemory::join(const PathMemory &Other, Joiner Join) {
  for (size_t Index = 0; Index < PartCount; ++Index) {
    if (Parts[Index] == Other.Parts[Index])
      continue;
    Part &Mine = write(Index);
    const Part &Theirs = Other.read(Index);
    auto Next = Theirs.begin();
    for (auto Own = Mine.begin(); Own != Mine.end() || Next != Theirs.end();) {
      const int Order = Own == Mine.end() ? 1
                        : Next == Theirs.end()
                            ? -1
                            : Own->first.compare(Next->first);
      auto &[Address, Value] = *(Order > 0 ? Mine.insert(Own, *Next) : Own++);
      if (Order != 0 || Value != Next->second)
        Value = Join(Address, Value, Order == 0 ? &Next->second : nullptr);
      if (Order >= 0)
        ++Next;
    }
  }
}

} // namespace everyflag
