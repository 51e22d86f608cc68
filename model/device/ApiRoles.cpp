#include "model/device/ApiRoles.h"
#include "model/packages/Api.h"
#include "model/support/NamePattern.h"

using llvm::StringRef;

namespace everyflag {

StringRef nameOf(Resource Kind) {
  static constexpr std::array Names{"stream", "event", "handle", "allocation"};
  return Names[static_cast<size_t>(Kind)];
}

static ApiRole roleInRuntime(StringRef Name) {
  static const NamePattern Memory("^(Ext)?Malloc(Pitch|3D|WithFlags)?$");
  static const NamePattern Neutral(
      "^(Get(Error|LastError|DeviceProp)|PeekAt|DeviceGet|DeviceCanAccess|"
      "(Runtime|Driver)GetVersion|PointerGet|ChooseDevice)");
  if (Name == "SetDevice")
    return {Role::Select};
  if (Name == "GetDevice" || Name == "GetDeviceCount")
    return {Name == "GetDevice" ? Role::AskCurrent : Role::AskCount};
  if (Name.starts_with("StreamCreate") || Name.starts_with("ExtStreamCreate"))
    return {Role::Make, Resource::Stream};
  if (Name.starts_with("EventCreate") || Name == "IpcOpenEventHandle")
    return {Role::Make, Resource::Event};
  if (Memory.match(Name))
    return {Role::Make, Resource::Memory};
  if (Name.starts_with("EventRecord"))
    return {Role::Record};
  if (Name == "LaunchKernel" || Name == "LaunchCooperativeKernel")
    return {Role::Launch};
  return {Neutral.match(Name) ? Role::Neutral : Role::Work};
}

ApiRole roleOf(StringRef Function) {
  if (!Function.starts_with("cu") && !Function.starts_with("hip") &&
      !Function.starts_with("roc") && !Function.starts_with("nccl"))
    return {};
  static const NamePattern Library(
      "^(cu|hip|roc)(blas|sparse|solver(Dn|Sp)?|dnn)");
  static const NamePattern MakesHandle(
      "^[a-z]+(Dn|Sp|Lt)?(Create(_v2)?|_create_handle)$");
  static const NamePattern Bookkeeping(
      "[a-z_](Create|Destroy|Set|Get|create_|destroy_|set_|get_)");
  // A project's own `cudaSleep` has the prefix too, so the table has the last
  // word.
  if (Library.match(Function) && vendorOfName(Function)) {
    if (MakesHandle.match(Function))
      return {Role::Make, Resource::Handle};
    return {Bookkeeping.match(Function) ? Role::Work : Role::UseHandle};
  }
  const ApiName *Row = findApiName(Function);
  if (!Row || Row->Kind != "function")
    return {};
  if (Function == "cuDeviceGetCount")
    return {Role::AskCount};
  if (Function.consume_front("cuda") || Function.consume_front("hip"))
    return roleInRuntime(Function);
  return {Role::Work};
}

Reliance relianceOf(StringRef Function) {
  const Role Does = roleOf(Function).Does;
  if (Does == Role::Make || Does == Role::UseHandle)
    return Reliance::Device;
  if (!Function.consume_front("cuda") && !Function.consume_front("hip"))
    return Reliance::None;
  if (Function.starts_with("LaunchKernel") || Does == Role::Launch)
    return Reliance::Launch;
  if (llvm::is_contained({"DeviceSynchronize", "MemGetInfo", "IpcOpenMemHandle",
                          "DeviceEnablePeerAccess", "FuncSetAttribute"},
                         Function))
    return Reliance::Device;
  return llvm::is_contained({"Memcpy", "Memcpy2D", "Memset", "Memset2D"},
                            Function)
             ? Reliance::Order
             : Reliance::None;
}

} // namespace everyflag
