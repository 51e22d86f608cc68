#include "model/build/BuildSystem.h"

#include "model/build/cmake/System.h"
#include "model/build/database/Database.h"
#include "model/build/make/System.h"
#include "model/build/python/System.h"
#include "model/packages/Package.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace everyflag {

llvm::ArrayRef<const BuildSystem *> buildSystems() {
  static const std::array All{
      &cmake::buildSystem(),  &make::buildSystem(),     &python::setuptools(),
      &python::scikitBuild(), &database::buildSystem(),
  };
  return All;
}

const BuildSystem &BuildSystem::none() {
  static const BuildSystem None({.Name = ""});
  return None;
}

const BuildSystem &BuildSystem::named(StringRef Name) {
  for (const BuildSystem *System : buildSystems())
    if (System->Name == Name)
      return *System;
  return none();
}

BuildModel::BuildModel() : System(&BuildSystem::none()) {}

bool BuildModel::isRead() const { return System != &BuildSystem::none(); }

const BuildSystem *buildSystemOf(StringRef File) {
  for (const BuildSystem *System : buildSystems())
    if (llvm::is_contained(System->TopFiles, llvm::sys::path::filename(File)))
      return System;
  return nullptr;
}

std::string topFileNames() {
  std::vector<StringRef> Names;
  for (const BuildSystem *System : buildSystems())
    if (!System->TopFiles.empty())
      Names.push_back(System->TopFiles.back());
  return llvm::join(llvm::drop_end(Names), ", ") + " or " + Names.back().str();
}

std::string BuildSystem::linkItemFor(StringRef Library) const {
  return linkFlagOf(Library);
}

} // namespace everyflag
