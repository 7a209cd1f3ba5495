#include "schedule.hpp"

#include <algorithm>

namespace olympus::detail {
namespace {

// With more of a kernel's calls waiting, a start waits too. Each step is compared with all of them.
constexpr std::size_t most_queued = 64;

bool overlap(const Use &one, const Use &other) {
  const auto a = reinterpret_cast<std::uintptr_t>(one.start);
  const auto b = reinterpret_cast<std::uintptr_t>(other.start);
  return one.bytes != 0 && other.bytes != 0 && (a < b ? b - a < one.bytes : a - b < other.bytes);
}

bool is_settled(Outcome &outcome) {
  if (outcome.state() == OLYMPUS_CALL_RUNNING) return false;
  const Failure *failure = outcome.wait();
  return failure == nullptr || *failure->is_heard;
}

}  // namespace

olympus_call_state Outcome::state() {
  const std::lock_guard<std::mutex> lock(turn_);
  if (!has_ended_) return OLYMPUS_CALL_RUNNING;
  return failure_ ? OLYMPUS_CALL_FAILED : OLYMPUS_CALL_SUCCEEDED;
}

const Failure *Outcome::wait() {
  std::unique_lock<std::mutex> lock(turn_);
  ended_.wait(lock, [&] { return has_ended_; });
  return failure_ ? &*failure_ : nullptr;
}

void Outcome::end(std::optional<Failure> failure) {
  const std::lock_guard<std::mutex> lock(turn_);
  has_ended_ = true;
  failure_ = std::move(failure);
  ended_.notify_all();
}

Schedule::~Schedule() {
  {
    const std::lock_guard<std::mutex> lock(turn_);
    is_closing_ = true;
  }
  changed_.notify_all();
  for (auto &[kernel, worker] : workers_) {
    if (worker.thread.joinable()) worker.thread.join();
  }
}

void Schedule::Ticket::await_turn() const {
  for (const auto &step : earlier) step->wait();
  for (const auto &source : sources) {
    const Failure *failure = source->wait();
    if (failure != nullptr && failure->status != OLYMPUS_SHARING_SUSPECTED) throw *failure;
  }
}

Schedule::Ticket Schedule::admit(std::vector<Use> uses) {
  steps_.remove_if([](const Step &step) { return is_settled(*step.outcome); });
  Ticket ticket{std::make_shared<Outcome>(), {}, {}};
  for (const Step &step : steps_) {
    bool follows = false, inherits = false;
    for (const Use &theirs : step.uses) {
      if (theirs.is_host && step.outcome->is_dropped) continue;
      for (const Use &own : uses) {
        if (!overlap(own, theirs)) continue;
        follows |= own.writes || theirs.writes;
        inherits |= own.inherits && theirs.writes;
      }
    }
    if (follows) ticket.earlier.push_back(step.outcome);
    if (inherits) ticket.sources.push_back(step.outcome);
  }
  steps_.push_back({std::move(uses), ticket.outcome});
  return ticket;
}

void Schedule::run(std::vector<Use> uses, const std::function<void()> &work) {
  std::unique_lock<std::mutex> lock(turn_);
  const Ticket ticket = admit(std::move(uses));
  lock.unlock();
  // The caller hears of a failure at once, so no later step needs to.
  try {
    ticket.await_turn();
    work();
  } catch (...) {
    ticket.outcome->end({});
    throw;
  }
  ticket.outcome->end({});
}

std::shared_ptr<Outcome> Schedule::start(const olympus_kernel &kernel, std::vector<Use> uses,
                                         std::unique_ptr<Task> task) {
  std::unique_lock<std::mutex> lock(turn_);
  Worker &worker = workers_[&kernel];
  if (!worker.thread.joinable()) worker.thread = std::thread([&] { serve(kernel, worker); });
  changed_.wait(lock, [&] { return worker.queue.size() < most_queued; });
  worker.queue.emplace_back(admit(std::move(uses)), std::move(task));
  changed_.notify_all();
  return worker.queue.back().first.outcome;
}

void Schedule::serve(const olympus_kernel &kernel, Worker &worker) {
  for (;;) {
    std::unique_lock<std::mutex> lock(turn_);
    changed_.wait(lock, [&] { return is_closing_ || !worker.queue.empty(); });
    if (worker.queue.empty()) return;
    auto [ticket, task] = std::move(worker.queue.front());
    worker.queue.pop_front();
    changed_.notify_all();
    lock.unlock();

    std::optional<Failure> failure;
    try {
      ticket.await_turn();
      task->run();
    } catch (const std::exception &) {
      failure = current_failure();
      // One that follows from an earlier call's keeps the name of that.
      if (!failure->is_heard) {
        failure = Failure(failure->status, "a started call of " + quoted(kernel.name) +
                                               " failed: " + failure->what());
        failure->is_heard = std::make_shared<std::atomic<bool>>(false);
      }
      task->give_up(*failure);
    }
    task.reset();
    ticket.outcome->end(std::move(failure));
  }
}

std::vector<Failure> Schedule::drain() {
  std::unique_lock<std::mutex> lock(turn_);
  const std::list<Step> steps = steps_;
  lock.unlock();
  std::vector<Failure> unheard;
  for (const Step &step : steps) {
    const Failure *failure = step.outcome->wait();
    if (failure == nullptr || *failure->is_heard) continue;
    const auto is_same = [&](const Failure &known) { return known.is_heard == failure->is_heard; };
    if (std::none_of(unheard.begin(), unheard.end(), is_same)) unheard.push_back(*failure);
  }
  return unheard;
}

}  // namespace olympus::detail
