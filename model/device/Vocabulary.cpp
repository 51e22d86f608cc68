#include "model/device/Vocabulary.h"

#include "model/index/Token.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace everyflag {

Side sideOf(StringRef Identifier) {
  bool Host = false, Device = false;
  for (const std::string &Plural : wordsOf(Identifier)) {
    const StringRef Word = StringRef(Plural).rtrim('s');
    Host |= llvm::is_contained({"cpu", "host", "numa"}, Word.str());
    Device |= llvm::is_contained({"gpu", "device", "cuda", "hip", "rocm"},
                                 Word.str());
  }
  // In `DEVICE_CPU` and `kDeviceTypeHost`, "device" only names the enumeration.
  if (Host && Device) {
    const std::vector<std::string> Words = wordsOf(Identifier);
    const bool Prefixed = !llvm::is_contained(Words, "to") &&
                          llvm::none_of(Words, [](StringRef Word) {
                            return Word == "gpu" || Word == "cuda" ||
                                   Word == "hip" || Word == "rocm";
                          });
    return Prefixed && Words.back() != "device" ? Side::Host : Side::Neither;
  }
  if (Host)
    return Side::Host;
  return Device ? Side::Device : Side::Neither;
}

bool namesNumaNode(StringRef Identifier) {
  const std::vector<std::string> Words = wordsOf(Identifier);
  return (llvm::is_contained(Words, "numa") ||
          (llvm::is_contained(Words, "cpu") &&
           llvm::is_contained(Words, "socket"))) &&
         llvm::all_of(Words, [](const std::string &Word) {
           return llvm::is_contained(
               {"numa", "node", "cpu", "socket", "id", "index", "idx"}, Word);
         });
}

static bool hasWord(StringRef Identifier, llvm::ArrayRef<StringRef> Wanted) {
  return llvm::any_of(wordsOf(Identifier), [&](StringRef Word) {
    return llvm::is_contained(Wanted, Word);
  });
}

bool namesDeviceGuard(StringRef Identifier) {
  const bool Guards = Identifier.contains_insensitive("guard") &&
                      hasWord(Identifier, {"device", "cuda", "hip", "gpu"});
  return Guards || (Identifier.contains_insensitive("device") &&
                    hasWord(Identifier, {"scoped", "raii"}));
}

bool namesDeviceSetter(StringRef Identifier) {
  return Identifier.ends_with_insensitive("device") &&
         hasWord(Identifier, {"set"});
}

bool namesDeviceCount(StringRef Identifier) {
  const std::vector<std::string> Words = wordsOf(Identifier);
  if (Words.size() > 1 && Words.back() == "count")
    return llvm::is_contained({"device", "dev", "gpu"},
                              Words[Words.size() - 2]);
  return !Words.empty() &&
         llvm::is_contained({"devices", "devs", "gpus", "ngpus", "ndevices"},
                            Words.back());
}

bool namesSetUp(StringRef Identifier) {
  return llvm::any_of(wordsOf(Identifier), [](StringRef Word) {
    return Word.starts_with("init") ||
           llvm::is_contained({"main", "setup", "select", "use", "bind",
                               "choose", "pick", "activate", "active",
                               "current", "switch", "test"},
                              Word);
  });
}

bool namesAssertion(StringRef Identifier) {
  return hasWord(Identifier, {"check", "dcheck", "assert", "require", "expects",
                              "enforce", "ensure", "verify"});
}

bool namesLocalRank(StringRef Identifier) {
  return Identifier.equals_insensitive("localRank") ||
         Identifier.equals_insensitive("local_rank");
}

std::optional<Seed> seedInEnvironment(StringRef Name) {
  if (Name == "RANK" || Name.ends_with("_RANK") || Name.ends_with("RANKID") ||
      Name == "SLURM_PROCID" || Name == "SLURM_LOCALID")
    return Seed::Rank;
  if (Name.ends_with("WORLD_SIZE") || Name.ends_with("LOCAL_SIZE") ||
      Name.starts_with("SLURM_NTASKS"))
    return Seed::RankCount;
  return std::nullopt;
}

std::optional<Seed> seedReturnedBy(StringRef Function) {
  return llvm::StringSwitch<std::optional<Seed>>(Function)
      .Cases({"numa_node_of_cpu", "numa_preferred", "numa_max_node",
              "numa_num_configured_nodes"},
             Seed::NumaNode)
      .Cases({"shmem_my_pe", "nvshmem_my_pe"}, Seed::Rank)
      .Default(std::nullopt);
}

std::optional<Seed> seedWrittenBy(StringRef Function) {
  return llvm::StringSwitch<std::optional<Seed>>(Function)
      .Cases({"MPI_Comm_rank", "ncclCommUserRank"}, Seed::Rank)
      .Cases({"MPI_Comm_size", "ncclCommCount"}, Seed::RankCount)
      .Case("getcpu", Seed::NumaNode)
      .Cases({"cudaGetDeviceCount", "hipGetDeviceCount", "cuDeviceGetCount"},
             Seed::DeviceCount)
      .Default(std::nullopt);
}

std::optional<unsigned> numaArgumentOf(StringRef Function) {
  return llvm::StringSwitch<std::optional<unsigned>>(Function)
      .Cases({"numa_set_preferred", "numa_run_on_node", "numa_node_to_cpus",
              "numa_node_size", "numa_node_size64"},
             0)
      .Case("numa_alloc_onnode", 1)
      .Case("numa_tonode_memory", 2)
      .Default(std::nullopt);
}

} // namespace everyflag
