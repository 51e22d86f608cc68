// The commands of rocm-cmake, which AMD's libraries download while they are
// configured. Most only make packages, but three bear on what is compiled.

#include "model/build/cmake/Commands.h"

using llvm::StringRef;

namespace everyflag::cmake {

/// The folders whose headers are installed are the targets' include folders.
static void installTargets(Interpreter &I, Operands Args) {
  const Sections Parts(I.R, flatten(Args), {"PRIVATE"},
                       {"PREFIX", "EXPORT", "COMPONENT"},
                       {"TARGETS", "INCLUDE"});
  for (const Element &Name : Parts["TARGETS"])
    I.when(Name.When, [&] {
      I.invoke("target_include_directories",
               {{literal(Name.Text)}, {literal("PUBLIC")}, {Parts["INCLUDE"]}});
    });
}

static void setUpVersion(Interpreter &I, Words Args) {
  const StringRef Version = after(Args, "VERSION");
  Value Prefixes = literal("PROJECT");
  llvm::append_range(Prefixes, I.Vars.get("PROJECT_NAME"));
  for (const Element &Prefix : Prefixes)
    I.when(Prefix.When, [&] { setProjectVersion(I, Prefix.Text, Version); });
}

/// Which of the GPUs the compiler knows is up to the machine.
static void checkTargetIds(Interpreter &I, Operands Args) {
  if (const StringRef Result = constant(Args, 0); !Result.empty())
    I.Vars.set(Result, I.R.Syms.probe(Result));
}

void addRocmCommands(CommandTable &Table) {
  Table["rocm_install"] = Table["rocm_install_targets"] = installTargets;
  Table["rocm_setup_version"] = eachCase(2, setUpVersion);
  Table["rocm_check_target_ids"] = checkTargetIds;
  for (const char *Chore :
       {"rocm_create_package", "rocm_export_targets",
        "rocm_install_symlink_subdir", "rocm_package_add_deb_dependencies",
        "rocm_package_add_dependencies", "rocm_package_add_rpm_dependencies",
        "rocm_package_setup_client_component", "rocm_package_setup_component",
        "rocm_set_soversion", "rocm_wrap_header_dir", "rocm_wrap_header_file"})
    Table[Chore] = [](Interpreter &, Operands) {};
}

} // namespace everyflag::cmake
