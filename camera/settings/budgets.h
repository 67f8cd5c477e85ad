// A running budget for each row of the table of deadlines. Use the budgets from the runtime's thread.
//
//     co_await timeout(budgets[Limit::Disk], onPool("the file", read));
#pragma once

#include "camera/settings/limits.h"
#include "core/timeout.h"

#include <deque>

namespace watchpost {

class Budgets {
public:
    Budgets() {
        for (const LimitInfo& info : allLimits())
            budgets_.emplace_back(info.scope, info.standard);
    }

    /// The deadlines of running scopes move at once.
    void set(const Limits& limits) {
        for (const LimitInfo& info : allLimits())
            (*this)[info.limit].set(limits[info.limit]);
    }
    Budget& operator[](Limit limit) { return budgets_[static_cast<std::size_t>(limit)]; }
    const Budget& operator[](Limit limit) const { return budgets_[static_cast<std::size_t>(limit)]; }

private:
    std::deque<Budget> budgets_;
};

} // namespace watchpost
