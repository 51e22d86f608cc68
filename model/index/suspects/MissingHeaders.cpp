#include "model/index/suspects/MissingHeaders.h"

#include "model/support/NamePattern.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace everyflag {

/// `mpi.h` and `hwloc/helper.h` belong to `MPI` and to `HWLOC_INCLUDE_DIR`.
/// `demo/revision.h` does not belong to `DEMO_CUPTI_LIBRARY`.
static bool belongsTo(StringRef Spelling, StringRef Dependency) {
  const StringRef Library = Spelling.split('/').first.split('.').first;
  Dependency.consume_front_insensitive("lib");
  static const NamePattern Ending(
      "^(_(inc|lib|dir|root|path|home|header|h$|c$|cxx$).*)?$",
      llvm::Regex::IgnoreCase);
  return Dependency.consume_front_insensitive(Library) &&
         Ending.match(Dependency);
}

/// A build may look for a package only as one of several ways to get it. That
/// it is optional shows in a macro that follows it.
bool MissingHeaders::isGuardedSomewhere(Cond Has) {
  const auto [It, New] = Guarded.try_emplace(Has.literal());
  if (!New)
    return It->second;
  Solver &S = Build.compiling();
  llvm::DenseSet<uint32_t> Tried;
  for (const auto &Entry : Build.Index.visitsByFile())
    for (const Visit *V : Entry.second)
      for (const Cond Test : V->Holds)
        if (V->Claimed && !Entry.first->Template &&
            Tried.insert(Test.literal()).second &&
            S.possible(Test, Build.plain()) &&
            !S.possible(Test - Has, Build.plain()))
          return It->second = true;
  return false;
}

MissingHeaders::Package MissingHeaders::describePackage(const Header &H) {
  Package Result;
  Cond Has = Never;
  if (H.Kind == HeaderKind::Vendor) {
    const Vendor Owner = findVendorHeader(H.Path)->Owner;
    // Where the other SDK is set up, the fault is one of porting.
    if (Build.sdks()[Owner].Attached.isFalse() ||
        cxxMayBeCompilerOf(Build.Index.logic(), Owner))
      return Result;
    Result.Name = sdkName(Owner);
    // An option that asks for it and sets nothing up leaves that to CXX.
    Has = Build.sdks()[Owner].Attached | Build.sdks()[Owner].Sought |
          Build.sdks()[Owner].Asked | Build.sdks()[otherThan(Owner)].Attached;
  } else {
    for (const Dependency &D : Build.Model.Dependencies)
      if (belongsTo(H.Path, D.Name)) {
        Result.Name = Result.Name.empty() ? D.Name : Result.Name;
        Has |= D.When & D.Found;
      }
  }
  if (!Has.isFalse() && Build.compiling().possible(!Has, Build.plain()) &&
      (H.Kind == HeaderKind::Vendor || isGuardedSomewhere(Has)))
    Result.Lacking = !Has;
  return Result;
}

const MissingHeaders::Package &MissingHeaders::packageOf(const Header &H) {
  const auto [It, New] = Packages.try_emplace(H.Path);
  if (New)
    It->second = describePackage(H);
  return It->second;
}

/// Then the build has its own way to that package, as `-DUSE_MKL` for mkl.h.
static bool isGuardedByName(const SourceFile &File, uint32_t Arm,
                            StringRef Package) {
  const StringRef Word = Package.split('_').first;
  return llvm::any_of(File.stepsTo(Arm), [&](SourceFile::Step Step) {
    return Step.Taken && !File.Arms[Step.Arm].IsGuard &&
           llvm::any_of(File.testsOf(Step.Arm), [&](const MacroTest &Test) {
             return Test.At.text().contains_insensitive(Word) &&
                    !File.isNegated(Test);
           });
  });
}

/// A setting that takes most of the project's own headers away is for a build
/// around this one, which passes the folders.
bool MissingHeaders::leavesFoldersToUser(Cond Lost) {
  constexpr size_t Many = 12;
  if (LostTogether.empty())
    for (const auto &Entry : Build.Index.visitsByFile())
      for (const Visit *V : Entry.second)
        for (const Inclusion &I : V->Inclusions)
          if (I.Found->Kind == HeaderKind::Absent)
            LostTogether[I.Found->When.literal()].insert(I.Found->Path);
  return LostTogether[Lost.literal()].size() >= Many;
}

std::vector<MissingHeader> MissingHeaders::in(const SourceFile &File) {
  const auto Visits = Build.Index.visitsOf(&File);
  llvm::DenseSet<const Directive *> Own;
  for (const Visit *V : Visits)
    for (const Inclusion &I : V->Inclusions)
      if (I.Found->Kind == HeaderKind::Project && !I.Found->When.isTrue() &&
          !Subject.Code.Files.isVendored(I.Found->Path))
        Own.insert(I.At);
  llvm::MapVector<const Directive *, MissingHeader> Found;
  for (const Visit *V : Visits)
    for (const Inclusion &I : V->Inclusions) {
      const Header &H = *I.Found;
      if (!I.At || !V->Claimed || H.Kind == HeaderKind::Project ||
          H.Kind == HeaderKind::System)
        continue;
      const Package &From = packageOf(H);
      if (!From.Lacking.isFalse() &&
          isGuardedByName(File, I.At->Arm, From.Name))
        continue;
      const bool IsOwn = Own.contains(I.At) && From.Name.empty() &&
                         H.Kind == HeaderKind::Absent &&
                         !leavesFoldersToUser(H.When);
      const Cond Lost = IsOwn ? I.When : I.When & From.Lacking;
      // `__has_include` has the last word.
      if (Lost.isFalse() ||
          !Build.compiling().possible(
              Lost - Build.Index.logic().flag("has " + H.Path,
                                              VariableKind::Probe, true),
              V->Built & Build.plain()))
        continue;
      MissingHeader &Entry =
          Found
              .try_emplace(
                  I.At, MissingHeader{I.At, H.Path, From.Name,
                                      IsOwn ? std::to_string(H.When.literal())
                                            : From.Name})
              .first->second;
      Entry.Where[V] |= Lost;
    }
  return {llvm::make_second_range(Found).begin(),
          llvm::make_second_range(Found).end()};
}

} // namespace everyflag
