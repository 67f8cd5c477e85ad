// Makes a seed's history. Each seed switches on only some of the actions, and a few of them strongly, since one trouble
// that comes again and again reaches what a little of everything does not.
#include "tests/simulation/audit/truth.h"
#include "tests/simulation/run/history.h"

#include <QRandomGenerator>

namespace watchpost::simulated {
namespace {

using namespace std::chrono_literals;
using Kind = Action::Kind;

/// Some faults need four or five steps of one part of the station together, which chance alone seldom brings. Half of
/// the seeds therefore lean towards one of these themes. Each text begins the words of an action.
const std::vector<std::vector<const char*>>& themes() {
    static const std::vector<std::vector<const char*>> all{
        {"The owner lets {camera} record always", "The owner sets the length of clips", "The owner keeps footage for",
         "The owner keeps quiet footage", "The owner limits the archive", "The owner protects",
         "Somebody deletes a clip", "The power fails at change", "The power fails.", "The station is killed at change"},
        {"The owner wants to hear of motion only when away", "The owner comes home", "The owner leaves.",
         "The owner quietens", "The station shuts down.", "The index is damaged", "The stored mode is damaged"},
        {"The owner wants to hear of trouble after", "The owner sets the length of clips",
         "The owner limits the archive", "The owner lets {camera} record always", "{server} is out of reach",
         "{server} answers with errors", "{server} hangs"},
        {"The station shuts down.", "{uplink} comes back empty", "{uplink} denies", "The owner tries a restore",
         "The computer is stolen", "The owner makes {uplink} live", "The index is removed",
         "The owner keeps footage for"},
        {"{camera} sends only keyframes", "The owner enters the sub-stream", "{camera} sends its backlog",
         "{camera} stalls", "{camera} restarts", "{camera} is covered", "The owner renames the camera",
         "The owner sets the post-roll"}};
    return all;
}

class HistoryMaker {
public:
    explicit HistoryMaker(quint32 seed) : dice_(seed), history_{seed} {}

    History make() {
        if (chance(0.5))
            std::ranges::transform(themes().at(dice_.bounded(static_cast<int>(themes().size()))),
                                   std::back_inserter(theme_), actionCalled);
        setUp();
        chooseActions();
        add(actionCalled("The station starts"));
        // Most histories are short, since most faults need only a few steps. Months pass while the station is off.
        const audit::Time length(chance(0.002) ? between(15min, 2h) : between(30s, 4min));
        const audit::Time usualPause(between(length / 40, length / 8));
        for (audit::Time run{}; run < length;) {
            const audit::Time pause(chance(0.2) ? between(10ms, 2s) : between(usualPause / 3, usualPause * 3));
            pass(pause);
            run += pause;
            const Action* action = draw({Kind::Running, Kind::Setting, Kind::Stop, Kind::PowerCut});
            add(action);
            if (action->kind == Kind::Stop || action->kind == Kind::PowerCut)
                stayOff();
        }
        pass(usualPause);
        return history_;
    }

private:
    bool chance(double share) { return dice_.generateDouble() < share; }

    [[nodiscard]] bool isOfTheme(const Action& action) const { return std::ranges::count(theme_, &action) > 0; }

    /// Each order of magnitude is as likely as any other. Large numbers are round.
    qint64 between(qint64 least, qint64 most) {
        qint64 top = least;
        for (int doublings = dice_.bounded(static_cast<int>(std::bit_width(static_cast<quint64>(most / least))));
             doublings > 0; --doublings)
            top *= 2;
        const qint64 number = dice_.bounded(top, std::min(2 * top, most) + 1);
        for (const audit::Time unit : std::initializer_list<audit::Time>{24h, 1h, 1min, 1s, 10ms}) {
            if (number >= 10 * unit.count() && least >= 100)
                return number / unit.count() * unit.count();
        }
        return number;
    }
    qint64 between(audit::Time least, audit::Time most) { return between(least.count(), most.count()); }

    void pass(audit::Time span) { history_.steps.push_back({actionCalled("{time} pass"), 0, span.count()}); }

    void add(const Action* action, std::optional<int> chosen = {}) {
        // Most steps are about a camera or an uplink that the station has.
        int subject = 0;
        if (action->words.contains("{camera}"))
            subject = dice_.bounded(chance(0.1) ? audit::cameraCount : cameras_);
        else if (action->words.contains("{server}") && chance(0.25))
            subject = audit::phone;
        else if (action->words.contains("{uplink}") || action->words.contains("{server}"))
            subject = dice_.bounded(chance(0.1) ? audit::uplinkCount : std::max(uplinks_, 1));
        history_.steps.push_back(
            {action, chosen.value_or(subject), action->most > 0 ? between(action->least, action->most) : 0});
    }

    void setUp() {
        cameras_ = chance(0.65) ? 1 : dice_.bounded(2, audit::cameraCount + 1);
        uplinks_ = chance(0.25) ? 0 : chance(0.85) ? 1 : audit::uplinkCount;
        for (int camera = 0; camera < cameras_; ++camera)
            add(actionCalled("The owner adds the camera"), camera);
        for (int uplink = 0; uplink < uplinks_; ++uplink)
            add(actionCalled("The owner adds the uplink"), uplink);
        for (const Action& action : allActions()) {
            const bool applies = action.kind == Kind::Build || action.kind == Kind::Setting;
            for (int times = action.words.contains("{camera}") ? cameras_ : 1; applies && times > 0; --times) {
                if (chance(isOfTheme(action) ? 0.7 : 0.2 * action.weight))
                    add(&action);
            }
        }
    }

    void chooseActions() {
        const double share = 0.05 + (0.3 * dice_.generateDouble());
        for (const Action& action : allActions()) {
            const bool isOn = chance(
                action.kind == Kind::WhileOff ? 0.2 : share * (action.kind == Kind::Setting ? 0.3 : action.weight));
            const double weight = !isOn ? 0 : chance(0.15) ? 6 : 1;
            weights_.push_back(isOfTheme(action) && action.kind != Kind::Setting && chance(0.7) ? 6 : weight);
        }
        // With no visitor, most of a station has nothing to do.
        const double total = std::accumulate(weights_.begin(), weights_.end(), 1.0);
        weights_.at(actionCalled("Somebody walks") - allActions().data()) +=
            total * (0.1 + (0.4 * dice_.generateDouble()));
    }

    /// Returns null if the seed has switched on no action of these kinds.
    const Action* draw(std::initializer_list<Kind> kinds) {
        const Action* drawn = nullptr;
        double total = 0;
        for (std::size_t index = 0; index < weights_.size(); ++index) {
            if (weights_[index] == 0 || std::ranges::count(kinds, allActions()[index].kind) == 0)
                continue;
            total += weights_[index];
            if (chance(weights_[index] / total))
                drawn = &allActions()[index];
        }
        return drawn;
    }

    void stayOff() {
        if (const Action* action = draw({Kind::WhileOff}); action && chance(0.4))
            add(action);
        pass(audit::Time(chance(0.7) ? between(1s, 2min) : between(10min, 100 * 24h)));
        add(actionCalled("The station starts"));
    }

    QRandomGenerator dice_;
    History history_;
    std::vector<const Action*> theme_;
    int cameras_ = 0;
    int uplinks_ = 0;
    std::vector<double> weights_; ///< The weights are in the order of the actions.
};

} // namespace

History History::of(quint32 seed) { return HistoryMaker(seed).make(); }

} // namespace watchpost::simulated
