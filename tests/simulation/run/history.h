// A history is a list of steps, each of which is one line of plain words:
//
//     The owner adds the camera Porch.
//     The station starts.
//     Porch stalls for 8.5 s.
//     20 s pass.
//
// Any list of steps is a history, in any order, so a failing one can be shrunk by leaving steps out.
#pragma once

#include "tests/simulation/audit/timeline.h"

#include <QString>

#include <functional>

namespace watchpost::simulated {

class Trial;
struct Step;

/// One kind of step.
struct Action {
    /// When a seed may choose the action, and with which others.
    enum class Kind : std::uint8_t {
        Fixed,   ///< The maker of histories puts this step in by itself.
        Build,   ///< The step says how a camera or a server is built, before the first start.
        Setting, ///< The step may come before the first start, or at any time.
        Running,
        Stop,
        PowerCut, ///< A stop that takes what was not synced.
        WhileOff,
    };

    Kind kind = Kind::Fixed;
    /// The words may have one subject, which is {camera}, {uplink} or {server}, and one {time} or {number}.
    QString words;
    std::function<void(Trial&, const Step&)> act;
    /// A seed chooses the time, in milliseconds, or the number between these two, each order of magnitude as often.
    qint64 least = 0;
    qint64 most = 0;
    double weight = 1; ///< How often a seed chooses the action, compared with others.
};

struct Step {
    const Action* action = nullptr;
    int subject = 0;
    qint64 number = 0;

    [[nodiscard]] audit::Time time() const { return audit::Time(number); }
    [[nodiscard]] QString text() const;
};

struct History {
    /// Throws `std::invalid_argument` for a line that is no step. A line that begins with # is a comment.
    [[nodiscard]] static History parse(const QString& text);
    [[nodiscard]] static History of(quint32 seed);
    [[nodiscard]] QString text() const;

    quint32 seed = 0; ///< The seed also gives the station its own chance, such as the jitter of a back-off.
    std::vector<Step> steps;
};

[[nodiscard]] const std::vector<Action>& allActions();
/// Returns the action whose words begin with these.
[[nodiscard]] const Action* actionCalled(const QString& beginning);

} // namespace watchpost::simulated
