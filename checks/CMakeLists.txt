# An object library: nothing names a check, so an archive would lose them.
add_library(everyflag_checks OBJECT
  Check.cpp
  Context.cpp
  Evidence.cpp
  Plausibility.cpp
  Repairs.cpp
  Severity.cpp
  Suspect.cpp
  Triage.cpp
  branch/UndeclaredInBranch.cpp
  branch/UndefinedAtLink.cpp
  branch/UnusedInBranch.cpp
  cmake/MisspeltVariable.cpp
  cmake/OptionNoEffect.cpp
  cmake/UnknownLinkTarget.cpp
  compile/AbsentFiles.cpp
  compile/Brackets.cpp
  compile/BuildFiles.cpp
  compile/CompileError.cpp
  compile/MissingAliases.cpp
  compile/MissingHeaders.cpp
  compile/Redeclarations.cpp
  compile/SdkCalls.cpp
  compile/WholeArms.cpp
  device/Devices.cpp
  device/MissingDeviceGuard.cpp
  device/SetDeviceFixedOrdinal.cpp
  device/SetDeviceHostPath.cpp
  device/SetDeviceNotRestored.cpp
  device/SetDeviceRedundant.cpp
  device/SetDeviceUnchecked.cpp
  device/WrongDeviceResource.cpp
  guard/AlwaysDefined.cpp
  guard/BadValue.cpp
  guard/DeadBranch.cpp
  guard/MissingConfigHeader.cpp
  guard/RejectsValidConfig.cpp
  guard/UnknownMacro.cpp
  link/DuplicateAtLink.cpp
  link/MissingLibrary.cpp
  link/MissingPackageDependency.cpp
  port/Foreign.cpp
  port/KernelInHostFile.cpp
  port/MissingSdkInclude.cpp
  port/NeedlessDriverHeader.cpp
  port/RemovedApi.cpp
  port/UntranslatedHeader.cpp
  port/VendorOnlyApi.cpp
)
target_link_libraries(everyflag_checks PUBLIC everyflag_device)
# Every check has a `run` of its own.
set_target_properties(everyflag_checks PROPERTIES UNITY_BUILD OFF)
