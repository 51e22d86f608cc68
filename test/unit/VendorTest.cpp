#include "model/device/Vocabulary.h"
#include "model/packages/Api.h"
#include "model/packages/Declarations.h"
#include "model/packages/Releases.h"
#include "model/verify/Parse.h"
#include <gmock/gmock.h>

namespace everyflag {
namespace {

TEST(Vendor, TellsWhoseANameIs) {
  EXPECT_EQ(vendorOfName("cudaStreamCreate"), Vendor::Nvidia);
  EXPECT_EQ(vendorOfName("rocblas_dgemm"), Vendor::Amd);
  EXPECT_EQ(vendorOfName("current"), std::nullopt);
  EXPECT_EQ(vendorOfSwitch("LIB_USE_ROCM"), Vendor::Amd);
  EXPECT_EQ(vendorOfSwitch("LIB_CUDA_GRAPHS"), std::nullopt);
}

TEST(Vendor, KnowsCounterpartsAndReleases) {
  EXPECT_EQ(hipNameFor("cudaFreeHost"), "hipHostFree");
  EXPECT_EQ(hipNameFor("nvmlInit"), "nvmlInit");
  EXPECT_EQ(hipHeaderFor("cublas_v2.h"), "hipblas/hipblas.h");
  EXPECT_EQ(findApiName("hipExtMallocWithFlags")->Counterpart, "");
  ASSERT_EQ(findVersionedNames("memoryClockRate").size(), 1U);
  EXPECT_EQ(findVersionedNames("memoryClockRate")[0]->Owner, "cudaDeviceProp");
  EXPECT_TRUE(findVersionedNames("memoryBusWidth").empty());
}

TEST(Vendor, RenamesLeadToNamesThatAreStillThere) {
  size_t Renames = 0;
  for (const ApiName &Row : apiNames()) {
    const auto New = replacementFor(Row);
    if (!New || !New->IsRename || Row.Kind != "function")
      continue;
    ++Renames;
    const ApiName *Target = findApiName(New->Text);
    ASSERT_TRUE(Target) << New->Text.str();
    EXPECT_EQ(Target->Removed, "") << New->Text.str();
    EXPECT_NE(Row.Removed, "") << Row.Name.str();
  }
  EXPECT_GT(Renames, 10U);
}

TEST(Vendor, TellsHostKindsFromDeviceKinds) {
  EXPECT_EQ(sideOf("MEM_CPU_FINE"), Side::Host);
  EXPECT_EQ(sideOf("kDeviceCPU"), Side::Host);
  EXPECT_EQ(sideOf("isGPUBacked"), Side::Device);
  EXPECT_EQ(sideOf("HostToDevice"), Side::Neither);
  EXPECT_EQ(sideOf("CudaHost"), Side::Neither);
}

TEST(Vendor, BuiltInDeclarationsCompile) {
  for (const std::vector<const char *> &Libraries :
       {std::vector{"cudart", "cuda", "nccl", "nvml", "cublas", "cufft"},
        {"hip", "hipblas"}}) {
    ParseInput Input;
    Input.Root = "/p";
    Input.Main = "/p/a.cpp";
    std::string &Text = Input.Files[Input.Main] = declareLanguage().str();
    for (const char *Library : Libraries)
      Text += declareLibrary(Library, [](llvm::StringRef) { return true; });
    Text += "int probe = undeclared;\n";
    Input.WithBodies = {Input.Main};
    std::vector<std::string> Messages;
    for (const CompileError &E : parse(Input, "").Errors)
      Messages.push_back(E.Message);
    EXPECT_THAT(Messages, testing::ElementsAre(
                              "use of undeclared identifier 'undeclared'"));
  }
}

} // namespace
} // namespace everyflag
