// Paths, the tree, archives and the caches.

#include "model/support/Archive.h"
#include "model/support/ResultCache.h"
#include "test/unit/Fixture.h"
#include "llvm/Support/FileSystem.h"
#include <gmock/gmock.h>

using testing::ElementsAre;

namespace everyflag {
namespace {

TEST(FilePaths, AreJoinedWithoutDots) {
  EXPECT_EQ(joinPath("/a/b", "../c/./d"), "/a/c/d");
  EXPECT_EQ(joinPath("/a", "/b"), "/b");
  EXPECT_EQ(relativePath("/a/b", "/a/c/d"), "../c/d");
}

TEST(FilePaths, AreWithinAFolderOnlyByWholeNames) {
  EXPECT_TRUE(isWithin("/a/b/", "/a/b"));
  EXPECT_TRUE(isWithin("/", "/a"));
  EXPECT_FALSE(isWithin("/a/b", "/a/bc"));
}

TEST(FilePaths, HaveTheTypeThatCompilersGiveThem) {
  EXPECT_EQ(fileTypeOf("a.c"), FileType::C);
  EXPECT_EQ(fileTypeOf("a.C"), FileType::Cxx);
  EXPECT_EQ(fileTypeOf("a.cuh"), FileType::Header);
  EXPECT_EQ(fileTypeOf("a.h.in"), FileType::Other);
}

TEST(Tree, LeavesOutHiddenFoldersAndBuildFolders) {
  const auto Files = treeOf({{"a.c", ""},
                             {".git/b.c", ""},
                             {"out/CMakeCache.txt", ""},
                             {"out/c.c", ""}});
  EXPECT_THAT(Files->files(), ElementsAre("/p/a.c"));
}

TEST(Tree, ReadsNothingOutsideItsRoot) {
  const auto Files =
      treeOf({{"../secret", "x"}, {"a.c", "\xEF\xBB\xBFint a;"}});
  EXPECT_EQ(llvm::expectedToOptional(Files->read("/p/a.c")), "int a;");
  EXPECT_EQ(llvm::expectedToOptional(Files->read("/secret")), std::nullopt);
  EXPECT_EQ(llvm::expectedToOptional(Files->read("/p/../secret")),
            std::nullopt);
}

TEST(Tree, GlobsStopAtASlashUnlessRecursive) {
  const auto Files =
      treeOf({{"a.c", ""}, {"s/b.c", ""}, {"s/t/c.c", ""}, {"s/d.h", ""}});
  EXPECT_THAT(Files->glob("/p/*/*.c", false), ElementsAre("/p/s/b.c"));
  EXPECT_THAT(Files->glob("/p/s/*.c", true),
              ElementsAre("/p/s/b.c", "/p/s/t/c.c"));
}

TEST(Tree, KnowsOtherPeoplesCode) {
  const auto Files =
      treeOf({{".gitmodules", "\tpath = deps/here\n\tpath = deps/gone\n"},
              {"deps/here/a.c", ""}});
  EXPECT_TRUE(Files->isVendored("/p/deps/here/a.c"));
  EXPECT_TRUE(Files->isVendored("/p/src/Third_Party/a.c"));
  EXPECT_FALSE(Files->isVendored("/p/src/external.c"));
  EXPECT_TRUE(Files->inAbsentSubmodule("/p/deps/gone/a.c"));
  EXPECT_FALSE(Files->inAbsentSubmodule("/p/deps/here/b.c"));
}

TEST(Archive, RestoresNestedData) {
  using Data = std::map<std::string, std::vector<std::optional<Unchecked>>>;
  const Data Original{
      {std::string("a\0b", 3),
       {std::nullopt, Unchecked{{"f", 2, 3}, "why", Limit::Nesting}}},
      {"", {}}};
  EXPECT_EQ(Unpacker(pack(Original)).next<Data>(), Original);
}

TEST(Archive, KeepsTheBoundsOfStrings) {
  EXPECT_NE(pack("ab", "c"), pack("a", "bc"));
}

class CacheFolder : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(
        llvm::sys::fs::createUniqueDirectory("everyflag-test", Folder));
    Kept = Cache(Folder.str().str());
  }
  void TearDown() override {
    EXPECT_FALSE(llvm::sys::fs::remove_directories(Folder));
  }

  /// Stores a result that read a.c, and looks for it in another tree.
  bool survives(const FileTexts &After) {
    const auto Before = treeOf({{"a.c", "1"}, {"b.c", "1"}});
    llvm::cantFail(Before->read("/p/a.c"));
    ResultCache(Kept, *Before, "key").store("result");
    return ResultCache(Kept, *treeOf(After), "key").load() == "result";
  }

  llvm::SmallString<128> Folder;
  Cache Kept;
};

TEST_F(CacheFolder, ReturnsWhatWasStoredLast) {
  Kept.store("key", "old");
  Kept.store("key", "new");
  const auto Entry = Kept.load("key");
  ASSERT_TRUE(Entry);
  EXPECT_EQ(Entry->Bytes, "new");
  EXPECT_FALSE(Kept.load("other"));
}

TEST_F(CacheFolder, IgnoresADamagedEntry) {
  Kept.store("key", "some bytes");
  std::error_code Problem;
  for (llvm::sys::fs::directory_iterator It(Folder, Problem), End; It != End;
       It.increment(Problem))
    llvm::cantFail(replaceFile(It->path(), "some bytes0000000000000000"));
  EXPECT_FALSE(Kept.load("key"));
}

TEST_F(CacheFolder, KeepsAResultUntilWhatItReadChanges) {
  EXPECT_TRUE(survives({{"a.c", "1"}, {"b.c", "2"}}));
  EXPECT_FALSE(survives({{"a.c", "2"}, {"b.c", "1"}}));
  EXPECT_FALSE(survives({{"a.c", "1"}, {"b.c", "1"}, {"new.c", ""}}));
}

TEST_F(CacheFolder, KeepsAResultOnlyForTheSameLimits) {
  const auto Files = treeOf({{"a.c", ""}});
  ResultCache(Kept, *Files, "key").store("result");
  {
    const TemporaryLimit Other(Limit::LoopTurns, 7);
    EXPECT_EQ(ResultCache(Kept, *Files, "key").load(), std::nullopt);
  }
  EXPECT_EQ(ResultCache(Kept, *Files, "key").load(), "result");
}

} // namespace
} // namespace everyflag
