// The order of a device's work.
//
// Whatever a program asks for is a step, which names the things that it uses. A step waits for each
// earlier one that it shares a thing with, unless both only read it. So results are those of one
// step after another, and nothing can wait in a circle.

#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "failure.hpp"

namespace olympus::detail {

// A range of the program's memory, or one of the driver's objects by its own address.
struct Use {
  template <class T>
  static Use of(const T &object, bool writes) {
    return {&object, sizeof object, writes, false, false};
  }
  static Use of_host(const void *host, std::uint64_t bytes, bool reads, bool writes) {
    return {host, bytes, writes, reads, true};
  }

  const void *start;
  std::uint64_t bytes;
  bool writes;
  // The step fails if one that failed, unknown to the program, should have written this.
  bool inherits;
  bool is_host;
};

// How a step ends. It outlives its device.
class Outcome {
 public:
  olympus_call_state state();
  // Null if the step succeeded.
  const Failure *wait();
  void end(std::optional<Failure> failure);

  // The program may have put its memory to another use.
  std::atomic<bool> is_dropped{false};

 private:
  std::mutex turn_;
  std::condition_variable ended_;
  bool has_ended_ = false;
  std::optional<Failure> failure_;
};

// A step that a thread of the driver takes. It is destroyed before anyone learns that it has ended.
class Task {
 public:
  virtual ~Task() = default;
  virtual void run() = 0;
  // It has failed, or was not run because an earlier step had.
  virtual void give_up(const Failure &failure) = 0;
};

class Schedule {
 public:
  ~Schedule();

  // Takes the step on this thread.
  void run(std::vector<Use> uses, const std::function<void()> &work);

  // Leaves it to the thread of `kernel`, which must be among the things that it writes.
  std::shared_ptr<Outcome> start(const olympus_kernel &kernel, std::vector<Use> uses,
                                 std::unique_ptr<Task> task);

  // Waits for all steps so far, and gives the failures that the program has not been told of.
  std::vector<Failure> drain();

 private:
  struct Step {
    std::vector<Use> uses;
    std::shared_ptr<Outcome> outcome;
  };

  // A step's place among the others.
  struct Ticket {
    // Fails if one of the `sources` has.
    void await_turn() const;

    std::shared_ptr<Outcome> outcome;
    std::vector<std::shared_ptr<Outcome>> earlier, sources;
  };

  struct Worker {
    std::deque<std::pair<Ticket, std::unique_ptr<Task>>> queue;
    std::thread thread;
  };

  Ticket admit(std::vector<Use> uses);
  void serve(const olympus_kernel &kernel, Worker &worker);

  std::mutex turn_;
  std::condition_variable changed_;
  // Those that have not ended, and those that failed unknown to the program; the oldest first.
  std::list<Step> steps_;
  std::map<const olympus_kernel *, Worker> workers_;
  bool is_closing_ = false;
};

}  // namespace olympus::detail
