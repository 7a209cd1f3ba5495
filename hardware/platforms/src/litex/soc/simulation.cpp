// Simulates the SoC for as long as a program runs. Its serial line is a pseudo-terminal, which the
// program finds in OLYMPUS_DEVICE. The exit status is the program's.
//
//   usage: soc DATA_FOLDER PROGRAM [ARGUMENT...]

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <deque>
#include <vector>

#include "Volympus_soc.h"

namespace {

constexpr int cycles_per_bit = 4, cycles_per_byte = 10 * cycles_per_bit;

void require(bool succeeded, const char *what) {
  if (succeeded) return;
  std::perror(what);
  std::exit(2);
}

// The host's end of the line: a start bit, eight of data and a stop bit, with no flow control.
class Line {
 public:
  Line() : terminal_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
    require(terminal_ >= 0 && grantpt(terminal_) == 0 && unlockpt(terminal_) == 0 &&
                fcntl(terminal_, F_SETFL, O_NONBLOCK) == 0,
            "a pseudo-terminal");
  }

  const char *path() const { return ptsname(terminal_); }

  void exchange() {
    unsigned char bytes[256];
    const ssize_t got = read(terminal_, bytes, sizeof bytes);
    if (got > 0) to_soc_.insert(to_soc_.end(), bytes, bytes + got);
    if (to_host_.empty()) return;
    const ssize_t sent = write(terminal_, to_host_.data(), to_host_.size());
    if (sent > 0) to_host_.erase(to_host_.begin(), to_host_.begin() + sent);
  }

  // The level of the SoC's input in this cycle.
  bool drive() {
    if (to_soc_.empty()) return true;
    const bool level = (0x200 | to_soc_.front() << 1) >> sending_ / cycles_per_bit & 1;
    if (++sending_ == cycles_per_byte) {
      sending_ = 0;
      to_soc_.pop_front();
    }
    return level;
  }

  void sample(bool level) {
    if (receiving_ == 0 && level) return;
    if (receiving_++ % cycles_per_bit != cycles_per_bit / 2) return;
    frame_ = frame_ >> 1 | level << 9;
    if (receiving_ / cycles_per_bit < 9) return;
    to_host_.push_back(static_cast<unsigned char>(frame_ >> 1));
    receiving_ = 0;
  }

 private:
  int terminal_;
  std::deque<unsigned char> to_soc_;
  std::vector<unsigned char> to_host_;
  int sending_ = 0, receiving_ = 0;  // cycles since a start bit began
  unsigned frame_ = 0;
};

pid_t start(char **program, const char *device) {
  const pid_t child = fork();
  require(child >= 0, "fork");
  if (child == 0) {
    setenv("OLYMPUS_DEVICE", device, 1);
    unsetenv("OLYMPUS_SIMULATOR");
    require(execvp(program[0], program) == 0, program[0]);
  }
  return child;
}

}  // namespace

int main(int count, char **words) {
  if (count < 3) {
    std::fprintf(stderr, "usage: %s DATA_FOLDER PROGRAM [ARGUMENT...]\n", words[0]);
    return 2;
  }
  Line line;
  const pid_t program = start(words + 2, line.path());
  require(chdir(words[1]) == 0, words[1]);

  VerilatedContext context;
  Volympus_soc soc(&context);
  soc.serial_rx = 1;
  // The SoC leaves its reset before the line may carry anything.
  for (std::uint64_t cycle = 1; !context.gotFinish(); ++cycle) {
    soc.sys_clk = 0;
    soc.eval();
    soc.sys_clk = 1;
    soc.eval();
    if (cycle < 2 * cycles_per_byte) continue;
    soc.serial_rx = line.drive();
    line.sample(soc.serial_tx);
    if (cycle % (4 * cycles_per_byte) != 0) continue;
    line.exchange();
    int status;
    if (waitpid(program, &status, WNOHANG) == program) {
      return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
    }
  }
  kill(program, SIGTERM);
  return 1;
}
