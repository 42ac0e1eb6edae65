// A tandem-sim that a test starts, stops and kills by itself.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace tandem::test {

// The same for every simulator of this process, so that one can take another's place.
const std::string& board_folder();

class Simulator {
 public:
  // Returns once the files are there, or the simulator has given up.
  explicit Simulator(std::vector<std::string> options = {});
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;
  ~Simulator();

  bool started() const { return started_; }
  // With SIGKILL, and the board's process too.
  void kill() const;

 private:
  std::string root_;
  std::string folder_;
  pid_t process_ = 0;
  int input_ = -1;
  bool started_ = false;
};

bool fuse_works();
// Of a bitstream folder in share/tandem.
std::string shipped(const std::string& name);

}  // namespace tandem::test
