#include "model/index/sdk/SdkUse.h"

#include "model/build/Machine.h"
#include "llvm/ADT/Sequence.h"

using llvm::StringRef;

namespace everyflag {

static std::optional<Vendor> vendorOfDependency(StringRef Name) {
  for (const std::string &Word : wordsOf(Name)) {
    if (StringRef(Word).starts_with("cuda") || Word == "nvcc")
      return Vendor::Nvidia;
    if (llvm::is_contained({"hip", "hipcc", "rocm", "amdhip64"}, Word))
      return Vendor::Amd;
  }
  return std::nullopt;
}

void SdkUse::readBuild(const BuildModel &Build) {
  const auto Attach = [&](Vendor V, StringRef Target, Cond When) {
    of(V).Attached |= When;
    of(V).InTarget[Target] |= When;
  };
  for (const Unit &U : Build.Units) {
    for (const auto &[V, Runs] :
         {std::pair(Vendor::Nvidia, U.Command->Nvcc | U.Command->ThroughNvcc),
          {Vendor::Amd, U.Command->Hipcc}}) {
      of(V).Compiles |= U.When & Runs;
      Attach(V, U.Target, U.When & Runs);
    }
    for (const Definition &D : U.Command->Definitions) {
      if (D.Name.starts_with("__HIP_PLATFORM_"))
        Attach(Vendor::Amd, U.Target, U.When & D.When);
      if (D.Name.starts_with("__HIP_PLATFORM_NV"))
        Attach(Vendor::Nvidia, U.Target, U.When & D.When);
    }
  }
  Logic &L = *Build.Conditions;
  for (const Option &O : Build.Options)
    for (const auto [Index, Id] : llvm::enumerate(O.Variables)) {
      const StringRef Word = O.Separator.empty() ? O.Name : O.Values[Index];
      if (const auto Owner = vendorOfSwitch("_" + Word.upper());
          Owner && L.variable(Id).Max == 1 && L.variable(Id).Usual == 0)
        of(*Owner).Asked |= L.atLeast(Id, 1);
      // As `MODEL=hip` does.
      for (const auto [Number, Text] : llvm::enumerate(O.Values))
        if (const auto Owner = vendorOfSwitch("_" + StringRef(Text).upper());
            Owner && O.Separator.empty())
          of(*Owner).Asked |= L.equals(Id, static_cast<int64_t>(Number));
    }
  for (const Dependency &D : Build.Dependencies)
    if (const auto Owner = vendorOfDependency(D.Name)) {
      of(*Owner).Sought |= D.When;
      of(*Owner).Attached |= D.When & D.Found;
    }
  for (const Binary &B : Build.Binaries) {
    const auto Has = [&](StringRef Start) {
      return B.When & anyElement(B.Libraries, [&](StringRef Name) {
               return Cond(Name.starts_with(Start));
             });
    };
    const Cond Hip = Has("hip"), Cuda = Has("cu") - Hip;
    // Only its binary ties a single object to an SDK.
    for (const Element &Part :
         Build.System->TargetsAreObjects ? B.Parts : literal(B.Name)) {
      Attach(Vendor::Amd, Part.Text, Hip & Part.When);
      Attach(Vendor::Nvidia, Part.Text, Cuda & Part.When);
    }
  }
}

SdkUse::SdkUse(const SourceIndex &Index) {
  readBuild(Index.build());
  Cond HasKernels = Never;
  for (const auto &[File, Visits] : Index.visitsByFile()) {
    llvm::SmallVector<uint32_t> KernelArms;
    for (const Token &T : File->Code)
      if (T.isWord() && T.text() == "__global__")
        KernelArms.push_back(File->armAt(T.Offset));
    for (const Visit *V : Visits) {
      if (!V->Claimed)
        continue;
      for (const uint32_t Arm : KernelArms)
        HasKernels |= V->compiled(Arm);
      for (const Inclusion &I : V->Inclusions)
        if (I.Found->Kind == HeaderKind::Vendor)
          of(findVendorHeader(I.Found->Path)->Owner).Included |=
              V->Built & I.When;
        else if (I.Found->Kind == HeaderKind::Absent)
          OtherHeaders[StringRef(I.Found->Path).split('/').first.str()] |=
              V->Built & I.When;
    }
  }
  ExpectsHipcc = (HasKernels & of(Vendor::Amd).Included) -
                 (of(Vendor::Amd).Compiles | of(Vendor::Nvidia).Compiles);
  if (Index.build().System->NamesCompilers &&
      of(Vendor::Amd).Compiles.isFalse())
    NeedsUsersCompiler =
        of(Vendor::Amd).Asked & (HasKernels | of(Vendor::Nvidia).used());
}

Cond SdkUse::only(Vendor V, StringRef Target) const {
  return ((*this)[V].InTarget.lookup(Target) & (*this)[V].used()) -
         (*this)[otherThan(V)].Attached;
}

bool cxxMayBeCompilerOf(Logic &L, Vendor Owner) {
  return llvm::any_of(llvm::seq(L.variableCount()), [&](VariableId Id) {
    const Variable &V = L.variable(Id);
    return V.Kind == VariableKind::Platform && V.Name == CxxDriver &&
           llvm::is_contained(V.ValueNames,
                              Owner == Vendor::Amd ? "hipcc" : "nvcc_wrapper");
  });
}

} // namespace everyflag
