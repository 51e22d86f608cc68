// A project's files, settings and builds.

#ifndef EVERYFLAG_TOOL_WORKSPACE_H
#define EVERYFLAG_TOOL_WORKSPACE_H

#include "model/build/Builds.h"
#include "model/support/Cache.h"
#include "tool/EditedDisk.h"
#include "tool/Paths.h"
#include "tool/SettingsFile.h"
#include "tool/cli/Commands.h"
#include "llvm/Support/GlobPattern.h"

namespace everyflag {

Cache cacheOf(const Arguments &Args);

class Workspace {
public:
  /// Lists the files and reads the settings, but not the builds. The limits are
  /// this project's from then on. \p Paths are in \p Root, and are what the
  /// user asked about. \p Edited stands in for what is on the disk.
  static llvm::Expected<std::unique_ptr<Workspace>>
  survey(const std::string &Root, std::vector<std::string> Paths,
         const Arguments &Args, const DiskEdits &Edited = {});
  llvm::Error readBuilds(const Arguments &Args, const Cache &Kept = Cache());

  /// The project of one path, as the user gave it.
  static llvm::Expected<std::unique_ptr<Workspace>> open(llvm::StringRef Given,
                                                         const Arguments &Args);
  /// The project of the command's one path, which has to have a build.
  static llvm::Expected<std::unique_ptr<Workspace>>
  openBuilds(const Arguments &Args);

  Tree Files;
  std::vector<std::string> Paths;
  ProjectSettings Saved;
  /// The SDKs that `--sdk` asks about.
  std::vector<Vendor> MovesTo;
  std::vector<BuildModel> Builds;
  /// Differs if they do, or the settings that bear on their index.
  std::string KeyOfBuilds;
  std::vector<Unchecked> Skipped;

  /// Those of the settings, as changed by `--checks`.
  llvm::Expected<std::vector<const Check *>>
  checks(const Arguments &Args) const;
  /// Whether this is the project's own file, and not excluded.
  bool isWanted(llvm::StringRef Path) const;
  /// Whether the user named this file, a folder above it, or a build file.
  bool isAskedAbout(llvm::StringRef Path) const;

  Workspace(const std::string &Root, std::vector<std::string> Paths,
            const DiskEdits &Edited);

private:
  llvm::Error loadModels(const Arguments &Args, const Pins &Pinned,
                         const Cache &Kept);
  llvm::Error readModels(const Arguments &Args, const Pins &Pinned);
  std::vector<llvm::GlobPattern> Excludes;
};

} // namespace everyflag

#endif
