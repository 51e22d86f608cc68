#include "model/build/python/Extensions.h"

#include "model/build/CompileFlags.h"
#include "model/build/Linking.h"
#include "model/build/python/Torch.h"
#include "model/build/python/TorchHipify.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;

namespace everyflag::python {
namespace {

/// The parameters of setuptools' Extension, in their order.
constexpr std::array Parameters{"name",           "sources",
                                "include_dirs",   "define_macros",
                                "undef_macros",   "library_dirs",
                                "libraries",      "runtime_library_dirs",
                                "extra_objects",  "extra_compile_args",
                                "extra_link_args"};

/// What the class that `cmdclass` names for "build_ext" does.
struct Builder {
  Cond IsTorchs = Never;
  /// What may change any command, such as a method of the project's own.
  Uncertainties Unread;
};

/// Adds one extension to the model, where the path condition holds.
class ExtensionReader {
public:
  ExtensionReader(Interpreter &I, Object &Extension, const Builder &Command,
                  TorchHipify &Hipify)
      : I(I), R(I.R), Extension(Extension), Command(Command), Hipify(Hipify),
        UsesTorch(Extension.Kind != "Extension" ||
                  R.possible(Command.IsTorchs)) {}

  void read(const std::string &Name) {
    Binary Linked{.Name = R.targetName(Name),
                  .Where = R.Here,
                  .When = R.Path,
                  .IsShared = Always,
                  .Parts = literal(R.targetName(Name)),
                  .SharedParts = {},
                  .Libraries = {},
                  .Unread = {}};
    const Value Sources = mergeEqual(textsOf(Extension.Slots["sources"]));
    // Such an extension only stands for a build that another tool does.
    if (Sources.empty())
      return;
    const auto Host = flagsFor(Name, false), Gpu = flagsFor(Name, true);
    auto Plain = std::make_shared<Flags>(*Host);
    // PyTorch hands even C to the C++ compiler.
    Plain->IsC = !UsesTorch;
    for (const auto &[When, Source] : Sources)
      I.when(When, [&] {
        const FileType Kind = fileTypeOf(Source);
        if (Symbols::in(Source))
          R.skip("the sources in " + R.targetName(Source) + " are not known",
                 Facts::Sources);
        else if (Kind == FileType::Cuda || Kind == FileType::Hip ||
                 Source.ends_with(".cuh"))
          addSource(Source, Name, Gpu);
        else if (Kind == FileType::Cxx || Kind == FileType::C)
          addSource(Source, Name, Kind == FileType::C ? Plain : Host);
        else
          addUncertainty(
              Linked.Unread,
              R.skipLocally("the source " +
                                R.targetName(joinPath(I.Folder, Source)) +
                                " is in another language",
                            Facts::Links));
      });
    addLinks(Linked);
    R.Model.Binaries.push_back(std::move(Linked));
  }

private:
  Value textsOf(const Term &List) {
    Value Result;
    for (const auto &[When, Item] : I.itemsOf(List))
      Result.push_back({When, I.spell(Item)});
    return Result;
  }

  /// A variable that is the value of a macro may well be other than 1.
  void notePasted(StringRef Text) const {
    R.Syms.noteUse(Text, [](Usage &U) { U.Pasted = true; });
  }

  /// `extra_compile_args` is one list for all compilers, or a dict of lists.
  Value extraFlags(bool ForGpu) {
    Value Result;
    for (const auto &[When, A] :
         I.narrow(Extension.Slots["extra_compile_args"])) {
      const bool IsDict = A.Is == Type::Dict;
      const Value Words = textsOf(
          IsDict ? I.entry(*A.Body, {Type::Text, ForGpu ? "nvcc" : "cxx"})
                 : only(A));
      appendUnder(Result, IsDict && ForGpu ? flagsForGpu(R, Words) : Words,
                  When);
    }
    for (Element &E : Result)
      if (E.Text.starts_with("/D") && E.Text.find('/', 1) == std::string::npos)
        E.Text.front() = '-';
    return Result;
  }

  void addMacros(Flags &Out) {
    for (const auto &[When, Pair] : I.itemsOf(Extension.Slots["define_macros"]))
      I.when(When, [&] {
        const Term Text = I.eachList(I.itemsOf(only(Pair)), [&](Atoms Parts) {
          if (Parts.size() != 2)
            return I.unknown("macro", Pair);
          return text(I.spell(Parts[0]) + (Parts[1].Is == Type::None
                                               ? ""
                                               : "=" + I.spell(Parts[1])));
        });
        for (const Choice &Each : Text) {
          notePasted(Each.What.Text);
          addDefinition(R, When & Each.When, Each.What.Text, Out);
        }
      });
    for (const auto &[When, Name] : textsOf(Extension.Slots["undef_macros"]))
      readFlags(R, {{When, Symbols::in(Name) ? Name : "-U" + Name}}, I.Folder,
                Out);
  }

  std::shared_ptr<Flags> flagsFor(StringRef Name, bool ForGpu) {
    auto Out = std::make_shared<Flags>();
    passOn(Out->Unread, Command.Unread, Facts::CompileCommand);
    // The host compiler gets the flags that Python itself was built with.
    if (!ForGpu)
      Out->Definitions.push_back(
          {!R.L.flag("a debug build of Python", VariableKind::Foreign),
           "NDEBUG", "NDEBUG=1", true});
    addMacros(*Out);
    for (const auto &[When, Folder] :
         textsOf(Extension.Slots["include_dirs"])) {
      addIncludeFolder(R, When, Folder, I.Folder, *Out);
      if (isUnknown(R, Folder))
        addUncertainty(Out->Unread,
                       R.uncertain("the folder " + Folder + " is not known",
                                   Facts::IncludeFolders, When));
      else if (!ForGpu && !Symbols::in(Folder))
        HeaderFolders.push_back(joinPath(I.Folder, Folder));
    }
    if (UsesTorch)
      addTorchMacros(R, Name, ForGpu, *Out);
    const Value Words = extraFlags(ForGpu);
    readFlags(R, Words, I.Folder, *Out);
    for (const auto &[When, Word] : Words)
      if (Word.starts_with("-D"))
        notePasted(Word);
    if (ForGpu) {
      Out->Hipcc = UsesTorch ? torchIs(R, "rocm") : Never;
      Out->Nvcc = Out->ThroughNvcc = !Out->Hipcc;
    }
    return Out;
  }

  void addSource(StringRef Source, StringRef Name,
                 const std::shared_ptr<Flags> &With) {
    const std::string Path = joinPath(I.Folder, Source);
    // The survey learns nothing from the copies.
    const Cond Rocm = Extension.Kind == "CUDAExtension" && R.Surveyed.Complete
                          ? torchIs(R, "rocm")
                          : Never;
    const std::string Copy =
        R.possible(Rocm) ? Hipify.translate(Path, HeaderFolders) : Path;
    if (Copy != Path)
      R.addUnit(Copy, Name, R.Path & Rocm, With);
    I.when(Copy == Path ? Always : !Rocm,
           [&] { R.addUnit(Path, Name, R.Path, With); });
  }

  void addLinks(Binary &Linked) {
    passOn(Linked.Unread, Command.Unread, Facts::Links);
    if (UsesTorch) {
      R.Model.Dependencies.push_back({TorchOption.str(), R.Path, Always});
      addTorchLibraries(R, Linked);
    }
    for (const auto &[When, Name] : textsOf(Extension.Slots["libraries"]))
      addLinkItem(R, When, "-l" + Name, Linked);
    for (const auto &[When, Word] : textsOf(Extension.Slots["extra_link_args"]))
      addLinkItem(R, When, Word, Linked);
    for (const auto &[When, File] : textsOf(Extension.Slots["extra_objects"]))
      addUncertainty(Linked.Unread,
                     R.uncertain(R.targetName(File) + " may define any symbol",
                                 Facts::Links, When));
  }

  Interpreter &I;
  Reading &R;
  Object &Extension;
  const Builder &Command;
  TorchHipify &Hipify;
  const bool UsesTorch;
  std::vector<std::string> HeaderFolders;
};

void readBuilder(Interpreter &I, const Term &Classes, Builder &Out) {
  for (Term Work = Classes; !Work.empty() && I.R.step();) {
    const auto [When, Class] = Choice(Work.back());
    Work.pop_back();
    const StringRef Name = Class.Text;
    bool IsOwn =
        Class.Is != Type::External || !isInstalled(Name.split('.').first);
    if (Class.Is == Type::Class) {
      addChoices(Work, Class.Body->Items, When);
      IsOwn = llvm::any_of(std::array{"run", "build_extension",
                                      "build_extensions", "finalize_options"},
                           [&](const char *Method) {
                             return Class.Body->Slots.contains(Method);
                           });
    }
    if (Name == "torch.utils.cpp_extension.BuildExtension")
      Out.IsTorchs |= When;
    if (IsOwn)
      I.when(When, [&] {
        addUncertainty(
            Out.Unread,
            I.R.skipLocally("the script's own build_ext command is not read",
                            Facts::CompileCommand | Facts::Links));
      });
  }
}

void setUp(Interpreter &I, Arguments Args) {
  Reading &R = I.R;
  I.CallsSetup = true;
  I.when(Args.Open - whereAny(Args.Named["ext_modules"]), [&] {
    R.skip("the arguments of setup() are not known", Facts::Sources);
  });
  Builder Command;
  readBuilder(I,
              I.each(Args.Named["cmdclass"],
                     [&](const Atom &A) {
                       if (A.Is == Type::Dict)
                         return I.entry(*A.Body, {Type::Text, "build_ext"});
                       return A.Is == Type::None ? Term() : only(A);
                     }),
              Command);
  for (const auto &[When, Name] : I.Environment.Items)
    if (!Name.isPlain() || StringRef(Name.Text).contains("FLAGS"))
      I.when(When, [&] {
        addUncertainty(
            Command.Unread,
            R.skipLocally("the script sets " + Name.Text + " for the compilers",
                          Facts::CompileCommand | Facts::Links));
      });
  TorchHipify Hipify(R, I.Folder);
  I.each(I.itemsOf(Args.Named["ext_modules"]), [&](const Atom &A) {
    if (A.Is != Type::Instance || !A.Body->Kind.ends_with("Extension")) {
      R.skip("the extension " + I.spell(A) + " is not known", Facts::Sources);
      return Term();
    }
    const llvm::SaveAndRestore Where(R.Here, A.Body->Made);
    return I.each(A.Body->Slots["name"], [&](const Atom &Name) {
      ExtensionReader(I, *A.Body, Command, Hipify).read(I.spell(Name));
      return Term();
    });
  });
}

/// "Extension", "CppExtension" or "CUDAExtension", or else nothing.
StringRef extensionKind(StringRef Name) {
  Name.consume_back(".__init__");
  if (Name.consume_front("torch.utils.cpp_extension."))
    return Name == "CppExtension" || Name == "CUDAExtension" ? Name : "";
  return llvm::is_contained(
             {"setuptools.Extension", "setuptools.extension.Extension",
              "distutils.core.Extension", "distutils.extension.Extension",
              "pybind11.setup_helpers.Pybind11Extension"},
             Name)
             ? "Extension"
             : "";
}

} // namespace

bool isSetupFunction(StringRef Name) {
  return Name == "setuptools.setup" || Name == "distutils.core.setup" ||
         !extensionKind(Name).empty();
}

Term callSetupFunction(Interpreter &I, const Atom &Callee,
                       const Arguments &Args) {
  const StringRef Kind = extensionKind(Callee.Text);
  if (Kind.empty()) {
    setUp(I, Args);
    return none();
  }
  llvm::ArrayRef<Term> Placed = Args.Placed;
  Object *Self = Callee.Self;
  // As in `Extension.__init__(self, name)`.
  if (!Self && Callee.Text.ends_with("__init__") && !Placed.empty() &&
      Placed.front().size() == 1)
    Self = Placed.consume_front().front().What.Body;
  Object &Extension = Self ? *Self : I.make("");
  Extension.Kind = Kind;
  Extension.Made = I.R.Here;
  for (const auto [At, Name] : llvm::enumerate(Parameters)) {
    const auto It = Args.Named.find(Name);
    Term Given = It == Args.Named.end() ? Term() : It->second;
    if (At < Placed.size())
      Given = Placed[At];
    I.store(Extension, Name,
            pick(whereAny(Given), Given,
                 pick(Args.Open, I.unknown(Name), I.list({}))));
  }
  if (Kind == "CUDAExtension")
    I.raise(torchIs(I.R, "cpu"), "CUDAExtension needs a PyTorch for a GPU");
  return only({.Is = Type::Instance, .Body = &Extension});
}

} // namespace everyflag::python
