#include "camera/check/trouble_checks.h"

#include "camera/alert/message.h"

namespace watchpost {
namespace {

Check::Remedy remedyFor(const QString& event, const Subject& subject) {
    if (event == "camera.blind")
        return Check::Remedy::AcceptView;
    if (subject.kind == Subject::Kind::Camera)
        return Check::Remedy::Camera;
    if (subject.kind == Subject::Kind::Uplink)
        return Check::Remedy::Uplinks;
    if (event == "detection.behind")
        return Check::Remedy::Objects;
    return event == "disk.alarm" || event == "retention.paused" ? Check::Remedy::Storage : Check::Remedy::None;
}

} // namespace

Checks troublesAsChecks(const TroubleBoard& board, const StationStatus& status) {
    Checks checks;
    for (const auto& [key, trouble] : board.ongoing()) {
        const auto& [event, id] = key;
        const Subject& subject = trouble.subject;
        if (subject.kind == Subject::Kind::Check)
            continue;
        const Message told = Message::ofTrouble({{id, subject.name, trouble.event, wallTimeOf(trouble.since)}});
        checks.push_back({(event + ' ' + subject.name).trimmed(),
                          event == "retention.paused" ? Check::State::Advice : Check::State::Failed,
                          told.text.chopped(1), remedyFor(event, subject), subject.name,
                          subject.kind == Subject::Kind::Camera ? subject.id : QString()});
    }
    const auto add = [&checks](const QString& name, const QString& words, const QString& problem,
                               Check::Remedy remedy = Check::Remedy::None, const QString& subject = {}) {
        if (!problem.isEmpty())
            checks.push_back({name, Check::State::Failed, words + ": " + problem, remedy, subject});
    };
    for (const AlertStatus& alert : status.alerts) {
        add("alert.failed " + alert.name, "Alerts are not reaching " + alert.name, alert.problem, Check::Remedy::Alert,
            alert.name);
        if (!alert.problem.isEmpty() && alert.waiting == 0) // Only the next message can show whether that has passed.
            checks.back().state = Check::State::Advice;
    }
    add("heartbeat", "The heartbeat is not being sent", status.heartbeatProblem, Check::Remedy::Alerts);
    add("api.failed", "The API is not running", status.apiProblem);
    add("saving", "The settings are in use, but not saved", status.saveProblem);
    return checks;
}

} // namespace watchpost
