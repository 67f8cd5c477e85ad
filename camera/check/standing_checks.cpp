#include "camera/check/standing_checks.h"

#include "camera/check/settings_checks.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"

namespace watchpost {
namespace {

constexpr Duration reviewEvery = 2s;
constexpr Duration readArchiveEvery = 10min;
/// While a check of the archive is unmet, its end must not wait for long.
constexpr Duration rereadArchiveAfter = 30s;
/// A start or an edit has this long to back up, rehearse and upload.
constexpr Duration patienceWithUplinks = 15min;
/// One failed run of the model, or one failed read, mends itself within this time.
constexpr Duration patienceWithSlips = 6s;
constexpr std::size_t mostLateLooks = 3;
constexpr Duration lateLooksCountFor = 1h;
constexpr Duration maskingJudgedOver = 5min;
/// A shorter lapse is in the ledger, and fails no check.
constexpr Duration longestLapseOfMasking = 5s;

} // namespace

StandingChecks::StandingChecks(Sources sources) : sources_(std::move(sources)) {
    sources_.events.on<event::ActivityBegan>(this, [this](const Activity& activity) {
        if (activity.source != Activity::Source::Unidentified || activity.cancellation == 0)
            return;
        lateLooks_.push_back(now());
        if (lateLooks_.size() > mostLateLooks)
            lateLooks_.pop_front();
    });
    sources_.events.on<event::Found>(this, [this](const event::Found& found) {
        for (const watchpost::Finding& finding : found.findings) {
            if (finding.kind != watchpost::Finding::Kind::MaskingBehind)
                continue;
            maskingBehind_[found.camera.id].add(finding.during);
            maskingBehind_[found.camera.id].dropBefore(now() - maskingJudgedOver);
        }
    });
    sources_.events.on<event::ProtectionChanged>(this, [this](const auto&) {
        wantsArchive_ = true;
        changed_.notifyAll();
    });
}

void StandingChecks::updateFromSettings() {
    ofSettings_ = checkSettings(sources_.settings);
    if (model_ != sources_.settings.model)
        lateLooks_.clear();
    model_ = sources_.settings.model;
    wantsArchive_ = true;
    changed_.notifyAll();
}

Checks StandingChecks::failed() const {
    Checks failures;
    std::ranges::copy_if(checks_, std::back_inserter(failures), &Check::hasFailed);
    return failures;
}

bool StandingChecks::hasFailed(const QString& name) const {
    return std::ranges::any_of(checks_, [&](const Check& check) { return check.hasFailed() && check.name == name; });
}

Async<> StandingChecks::run() {
    co_await taskGroup("checks", [this](TaskGroup& group) {
        group.spawn("archive", keepReadingArchive());
        return keepReviewing();
    });
}

Async<> StandingChecks::keepReviewing() {
    while (true) {
        review();
        co_await changed_.waitUntil(now() + reviewEvery, "its next check");
    }
}

Async<> StandingChecks::keepReadingArchive() {
    co_await sources_.archive.health.checked();
    while (true) {
        co_await sleep(3s, "the station to settle");
        wantsArchive_ = false;
        const qint64 room = sources_.roomBytes();
        bool isRead = false;
        if (sources_.archive.health.outage().isEmpty() && room > 0) {
            auto read =
                std::bind_front(&ArchiveFacts::read, sources_.archive.store()->folder(), sources_.settings, room);
            const Result<ArchiveFacts> facts =
                co_await attempt(waitFor(sources_.budgets[Limit::Check], onPool("the index", std::move(read))));
            isRead = facts.ok(); // A disk that fails has its own alarm.
            if (isRead)
                archive_ = facts.value();
            review();
        }
        // The first rates come after a minute of recording.
        const bool isSettled =
            isRead && unmetSince_.empty() && archive_->rates.cameras.size() == sources_.settings.cameras.size();
        const TimePoint due = now() + (isSettled ? readArchiveEvery : rereadArchiveAfter);
        while (!wantsArchive_ && now() < due)
            co_await changed_.waitUntil(due, "its next check");
    }
}

Check StandingChecks::checkModel() const {
    Check check{Check::ofModel, Check::State::Failed, {}, Check::Remedy::Objects};
    if (const QString problem = sources_.modelProblem(); !problem.isEmpty())
        check.reason = "The model is not finding objects: " + problem;
    else if (lateLooks_.size() == mostLateLooks && now() - lateLooks_.front() < lateLooksCountFor)
        check.reason = "The model does not keep up: three events within an hour went on as plain motion";
    else
        check = {Check::ofModel, Check::State::Ok, "The model keeps up"};
    return check;
}

Check StandingChecks::checkMask(const CameraSettings& camera) const {
    Duration behind{};
    if (const auto found = maskingBehind_.find(camera.id()); found != maskingBehind_.end()) {
        for (const Interval& lapse : found->second.within({{now() - maskingJudgedOver, now()}}))
            behind += lapse.length();
    }
    const bool keepsUp = behind <= longestLapseOfMasking;
    return {"privacy " + camera.name,
            keepsUp ? Check::State::Ok : Check::State::Failed,
            keepsUp ? "The privacy mask of " + camera.name + " keeps up"
                    : camera.name + " is recorded with fewer frames, since this computer cannot put its privacy mask "
                                    "on all. Lower the camera's size or rate, or use its own mask",
            Check::Remedy::Camera,
            camera.name,
            camera.id()};
}

std::vector<StandingChecks::Finding> StandingChecks::findAll() const {
    const Settings& settings = sources_.settings;
    std::vector<Finding> findings;
    for (const Check& check : ofSettings_)
        findings.push_back({check});
    if (!settings.model.isEmpty())
        findings.push_back({checkModel(), patienceWithSlips});
    for (const CameraSettings& camera : settings.cameras) {
        if (!camera.privacy.empty() && !camera.paused)
            findings.push_back({checkMask(camera)});
    }
    if (const QString problem = sources_.modeProblem(); problem.isEmpty())
        findings.push_back({{"mode", Check::State::Ok, "The mode and the quiet times are known"}});
    else
        findings.push_back({{"mode", Check::State::Failed, problem, Check::Remedy::Mode}, patienceWithSlips});
    if (!archive_)
        return findings;
    findings.push_back({checkRoom(settings, archive_->rates, hasFailed("room"))});
    for (const UplinkSettings& uplink : uplinksForFiles(settings)) {
        if (uplink.backup)
            findings.push_back({checkBackup(uplink, *archive_), patienceWithUplinks});
    }
    if (archive_->hasProtectedFootage)
        findings.push_back({checkProtectedFootage(settings, *archive_), patienceWithUplinks});
    return findings;
}

void StandingChecks::review() {
    const Checks failedBefore = failed();
    const std::map<QString, TimePoint> unmetBefore = std::exchange(unmetSince_, {});
    event::ChecksReviewed reviewed;
    Checks checks;
    for (auto& [check, patience] : findAll()) {
        if (check.hasFailed())
            unmetSince_[check.name] = unmetBefore.contains(check.name) ? unmetBefore.at(check.name) : now();
        const bool isUndecided = check.hasFailed() && now() < unmetSince_[check.name] + patience;
        if (isUndecided)
            check.state = Check::State::Advice;
        (isUndecided ? reviewed.undecided : reviewed.decided) << check.name;
        checks.push_back(std::move(check));
    }
    if (checks == checks_ && reviewed.undecided == undecided_)
        return;
    checks_ = std::move(checks);
    undecided_ = reviewed.undecided;

    for (const Check& check : failed()) {
        if (std::ranges::count(failedBefore, check.name, &Check::name) == 0)
            sources_.events.publish(event::CheckFailed{check.name, check.reason});
    }
    if (archive_) // Until the archive has been read, the list of checks is not whole.
        sources_.events.publish(reviewed);
    for (const Check& check : failedBefore) {
        if (!hasFailed(check.name))
            sources_.events.publish(event::CheckPassed{check.name});
    }
}

} // namespace watchpost
