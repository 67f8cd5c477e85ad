// Tasks that end together. The first error cancels the body and the other tasks, and all errors leave as one
// `GroupError`. The group does not return until every task has ended.
//
//     co_await taskGroup("mirrors", [&](TaskGroup& group) -> Async<> {
//         for (auto& url : urls) group.spawn(url, upload(url));
//         co_return;
//     });
#pragma once

#include "core/condition.h"
#include "core/task.h"

#include <list>

namespace watchpost {

class TaskGroup {
public:
    /// Spawning throws `Misuse` once the group is cancelling or has ended.
    template <class Body>
    auto spawn(Name name, Body body) {
        requireOpen();
        auto task = watchpost::spawn(std::move(name), std::move(body));
        adopt(task.node());
        return task;
    }

    [[nodiscard]] bool open() const { return !aborting_ && !ended_; }

private:
    template <class Body>
    friend Async<> taskGroup(Name name, Body body);

    struct Member final : detail::Watcher {
        void taskEnded(TaskNode& /*task*/) override { group->memberEnded(*this); }
        TaskGroup* group = nullptr;
        TaskNode* task = nullptr;
        std::list<Member>::iterator position;
    };

    explicit TaskGroup(Name name) : name_(std::move(name.text)), owner_(currentTask()) {}
    Async<> run(Async<> body);
    Async<> waitForMembers();
    void requireOpen() const;
    void adopt(TaskNode& task);
    void memberEnded(Member& member);
    void abort(const std::exception_ptr& why);

    std::string name_;
    TaskNode& owner_;
    std::list<Member> members_;
    Condition emptied_;
    std::vector<std::exception_ptr> errors_;
    CancellationPtr ownRequest_;
    bool aborting_ = false;
    bool ended_ = false;
};

template <class Body>
Async<> taskGroup(Name name, Body body) {
    static_assert(std::is_invocable_r_v<Async<>, Body&, TaskGroup&>,
                  "The body of a task group is a lambda of the form [](TaskGroup& group) -> Async<> { ... }.");
    TaskGroup group(std::move(name));
    co_await group.run(body(group));
}

} // namespace watchpost
