// The analyses that report as compile-error, each in a file of its own.

#ifndef EVERYFLAG_CHECKS_COMPILE_ANALYSES_H
#define EVERYFLAG_CHECKS_COMPILE_ANALYSES_H

#include "checks/Context.h"

namespace everyflag {

inline constexpr Exemption UnusualMachine{
    "unusual-machine",
    "The project's own header is missing only if a probe fails or on an "
    "unusual machine, where it may come from elsewhere."};

inline constexpr Exemption MayBeGenerated{
    "may-be-generated",
    "The missing file is named as generated files are, the build files name it "
    "again, or the project has a file that it could be made from."};

void checkAbsentFiles(Context &C, IndexedBuild &Build);
void checkBuildFiles(Context &C, IndexedBuild &Build);
void checkBrackets(Context &C, IndexedBuild &Build, const SourceFile &File);
void checkRedeclarations(Context &C, IndexedBuild &Build,
                         const SourceFile &File);
void checkMissingHeaders(Context &C, IndexedBuild &Build);
void checkMissingAliases(Context &C, IndexedBuild &Build);
void checkSdkCalls(Context &C, IndexedBuild &Build, const SourceFile &File);
void checkWholeArms(Context &C);

} // namespace everyflag

#endif
