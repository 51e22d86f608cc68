#include "model/packages/Api.h"

#include "model/support/NamePattern.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using llvm::StringRef;

namespace everyflag {

extern const char ApiTable[], TemplateTable[], ChangeTable[], HeaderTable[],
    PrefixTable[];

StringRef sdkName(Vendor V) { return V == Vendor::Nvidia ? "CUDA" : "HIP"; }

Vendor ApiName::vendor() const {
  return Library.starts_with("hip") || Library.starts_with("roc") ||
                 Library == "rccl"
             ? Vendor::Amd
             : Vendor::Nvidia;
}

bool ApiName::isDeclaration() const {
  return !llvm::is_contained(
      {"form", "argument", "constant", "scoped", "header", "flag"}, Kind);
}

llvm::ArrayRef<ApiName> apiNames() {
  static const std::vector<ApiName> Rows = [] {
    std::vector<ApiName> Result;
    for (const char *Table : {ApiTable, TemplateTable, ChangeTable})
      for (StringRef Line : llvm::drop_begin(llvm::split(Table, '\n'))) {
        ApiName Row;
        for (StringRef *Field :
             {&Row.Library, &Row.Kind, &Row.Name, &Row.Owner, &Row.Type,
              &Row.After, &Row.Removed, &Row.Counterpart, &Row.Counts})
          std::tie(*Field, Line) = Line.split('\t');
        if (!Row.Name.empty())
          Result.push_back(Row);
      }
    return Result;
  }();
  return Rows;
}

const ApiName *findApiName(StringRef Name) {
  static const llvm::StringMap<const ApiName *> ByName = [] {
    llvm::StringMap<const ApiName *> Result;
    for (const ApiName &Row : apiNames())
      if (Row.Kind != "field" && Row.isDeclaration())
        Result.try_emplace(Row.Name, &Row);
    return Result;
  }();
  return ByName.lookup(Name);
}

llvm::ArrayRef<const ApiName *> findVersionedNames(StringRef Name) {
  static const auto ByName = [] {
    llvm::StringMap<std::vector<const ApiName *>> Result;
    for (const ApiName &Row : apiNames())
      if (!Row.After.empty() || !Row.Removed.empty())
        Result[Row.Name].push_back(&Row);
    return Result;
  }();
  const auto It = ByName.find(Name);
  if (It == ByName.end())
    return {};
  return It->second;
}

bool startsApiName(StringRef Text) {
  static const std::vector<StringRef> Sorted = [] {
    std::vector<StringRef> Result;
    for (const ApiName &Row : apiNames())
      if (Row.Kind != "field" && Row.isDeclaration())
        Result.push_back(Row.Name);
    llvm::sort(Result);
    return Result;
  }();
  const auto Next = llvm::upper_bound(Sorted, Text);
  return Next != Sorted.end() && Next->starts_with(Text);
}

/// The rows of prefixes.tsv for \p V, as one pattern.
static std::string prefixesOf(Vendor V) {
  std::vector<StringRef> Patterns;
  for (const StringRef Line : llvm::split(PrefixTable, '\n'))
    if (const auto [Owner, Pattern] = Line.split('\t'); Owner == sdkName(V))
      Patterns.push_back(Pattern);
  return "^(" + llvm::join(Patterns, "|") + ")";
}

std::optional<Vendor> vendorOfName(StringRef Name) {
  if (const ApiName *Row = findApiName(Name))
    return Row->vendor();
  static const NamePattern Nvidia(prefixesOf(Vendor::Nvidia)),
      Amd(prefixesOf(Vendor::Amd));
  if (Nvidia.match(Name))
    return Vendor::Nvidia;
  if (Amd.match(Name))
    return Vendor::Amd;
  return std::nullopt;
}

bool sdkMayDeclare(StringRef Name) {
  static const NamePattern DeviceSide(
      "^(__|atomic[A-Z]|(make_)?u?(char|short|int|long|longlong|float|double)"
      "[1-4]$|(half2?|nv_bfloat162?|dim3|warpSize|(wall_)?clock64|"
      "(thread|block|grid)(Idx|Dim)|rsqrtf?|sincosf?)$)");
  return vendorOfName(Name) || DeviceSide.match(Name);
}

std::optional<Vendor> vendorOfSwitch(StringRef Macro) {
  const StringRef Last = Macro.rsplit('_').second;
  const auto Names = [&](StringRef Word) {
    return Last == Word || Macro.ends_with((Word + "_ENABLED").str());
  };
  if (Names("CUDA"))
    return Vendor::Nvidia;
  if (Names("HIP") || Names("ROCM"))
    return Vendor::Amd;
  return std::nullopt;
}

bool selectsDevice(StringRef Function) {
  return Function == "cudaSetDevice" || Function == "hipSetDevice";
}

namespace {
/// One row of headers.tsv.
struct HeaderRow {
  llvm::Regex Pattern;
  VendorHeader Brings;
  /// A star stands for the header's own name.
  StringRef Hipified;
};
} // namespace

/// The first row that matches, or null.
static const HeaderRow *findHeaderRow(StringRef Spelling) {
  static const std::vector<HeaderRow> Rows = [] {
    std::vector<HeaderRow> Result;
    for (StringRef Line :
         llvm::drop_begin(llvm::split(StringRef(HeaderTable).trim(), '\n'))) {
      StringRef Owner, Pattern, Libraries, Traits, Hipified;
      for (StringRef *Field :
           {&Owner, &Pattern, &Libraries, &Traits, &Hipified})
        std::tie(*Field, Line) = Line.split('\t');
      const auto Each = llvm::split(Libraries, ' ');
      Result.push_back(
          {llvm::Regex(("^" + Pattern + "$").str()),
           {Owner == sdkName(Vendor::Amd) ? Vendor::Amd : Vendor::Nvidia,
            std::vector<StringRef>(Each.begin(), Each.end()),
            Traits.contains("partial"), Traits.contains("both")},
           Hipified});
    }
    return Result;
  }();
  static llvm::StringMap<const HeaderRow *> Known;
  static std::mutex Lock;
  const std::lock_guard Alone(Lock);
  const auto [It, New] = Known.try_emplace(Spelling);
  for (const HeaderRow &Row : Rows)
    if (New && !It->second && Row.Pattern.match(Spelling))
      It->second = &Row;
  return It->second;
}

std::optional<VendorHeader> findVendorHeader(StringRef Spelling) {
  const HeaderRow *Row = findHeaderRow(Spelling);
  return Row ? std::optional(Row->Brings) : std::nullopt;
}

std::string hipHeaderFor(StringRef Spelling) {
  const HeaderRow *Row = findHeaderRow(Spelling);
  StringRef Hipified = Row ? Row->Hipified : "*";
  return Hipified.consume_back("*") ? (Hipified + Spelling).str()
                                    : Hipified.str();
}

std::string hipNameFor(StringRef Name) {
  const ApiName *Row = findApiName(Name);
  return (Row && Row->vendor() == Vendor::Nvidia && !Row->Counterpart.empty()
              ? Row->Counterpart
              : Name)
      .str();
}

static std::vector<Release> upTo(std::initializer_list<Release> LastOfMajor) {
  std::vector<Release> Result;
  for (const Release Last : LastOfMajor)
    for (int Minor = 0; Minor <= Last.Minor; ++Minor)
      Result.push_back({Last.Major, Minor});
  return Result;
}

llvm::ArrayRef<Release> releases(Vendor V) {
  static const std::vector<Release> Cuda = upTo({{11, 8}, {12, 9}, {13, 2}});
  static const std::vector<Release> Rocm = upTo({{5, 7}, {6, 4}, {7, 2}});
  return V == Vendor::Nvidia ? Cuda : Rocm;
}

} // namespace everyflag
