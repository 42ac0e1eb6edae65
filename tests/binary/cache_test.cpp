#include "binary/cache.hpp"

#include <gtest/gtest.h>

#include "binary/digest.hpp"
#include "support/scratch_folder.hpp"

namespace tandem {
namespace {

namespace fs = std::filesystem;

class CacheTest : public ::testing::Test {
 protected:
  static constexpr uint64_t limit = 1 << 20;

  test::ScratchFolder scratch;
  std::string folder = scratch / "made/on/demand";
  Cache cache{folder, limit};
  std::string key = digest("key");
};

TEST_F(CacheTest, FindsTheLatestValueInAPrivateFolder) {
  EXPECT_FALSE(cache.find(key));
  EXPECT_TRUE(cache.store(key, "first"));
  EXPECT_TRUE(cache.store(key, "second"));
  EXPECT_EQ(Cache(folder, limit).find(key), "second");
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
}

TEST_F(CacheTest, DamagedOrMisplacedEntriesAreMisses) {
  cache.store(key, "some value");
  fs::copy_file(folder + "/" + key, folder + "/" + digest("other"));
  EXPECT_FALSE(cache.find(digest("other")));

  std::string bytes = test::read_file(folder + "/" + key);
  bytes[2] ^= 1;
  scratch.write("made/on/demand/" + key, bytes);
  EXPECT_FALSE(cache.find(key));
  fs::resize_file(folder + "/" + key, 5);
  EXPECT_FALSE(cache.find(key));
}

TEST_F(CacheTest, AFolderThatOthersCanWriteToIsIgnored) {
  cache.store(key, "value");
  fs::permissions(folder, fs::perms::others_write, fs::perm_options::add);
  EXPECT_FALSE(cache.find(key));
  EXPECT_FALSE(cache.store(digest("other"), "value"));
}

TEST_F(CacheTest, OutlivesTheRemovalOfItsFolder) {
  cache.store(key, "value");
  fs::remove_all(scratch / "made");
  EXPECT_FALSE(cache.find(key));
  EXPECT_TRUE(cache.store(key, "again"));
  EXPECT_EQ(cache.find(key), "again");
}

TEST_F(CacheTest, DoesWithoutAFolder) {
  EXPECT_FALSE(Cache(scratch.write("file", "") + "/cache", limit).store(key, "value"));
  EXPECT_FALSE(Cache("", limit).store(key, "value"));
  EXPECT_FALSE(Cache("", limit).find(key));
}

TEST_F(CacheTest, StaysWithinItsLimitAndRemovesOnlyItsOwnOldestFiles) {
  cache.store(key, "the oldest");
  fs::last_write_time(folder + "/" + key, fs::file_time_type::clock::now() - std::chrono::hours(5));
  const std::string foreign = scratch.write("made/on/demand/notes.txt", "not an entry");
  for (int index = 0; index < 150; ++index) {
    ASSERT_TRUE(cache.store(digest(std::to_string(index)), std::string(20000, 'x')));
    uint64_t total = 0;
    for (const fs::directory_entry& file : fs::directory_iterator(folder)) total += file.file_size();
    ASSERT_LE(total, limit);
  }
  EXPECT_FALSE(cache.find(key));
  EXPECT_TRUE(cache.find(digest("149")));
  EXPECT_TRUE(fs::exists(foreign));
}

}  // namespace
}  // namespace tandem
