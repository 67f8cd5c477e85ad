#include "tests/simulation/run/trial_process.h"

#include "tests/simulation/run/trial.h"

#include <QDataStream>
#include <QDir>

#include <csignal>

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

namespace watchpost::simulated {
namespace {

/// A trial that takes this much of the processor has hung in a loop.
constexpr rlim_t mostProcessorSeconds = 600;

constexpr const char* folderPattern = "/dev/shm/watchpost-world-XXXXXX";

Finding play(const History& history, TrialProcess::Options options) {
    // Paths appear in events and in the index, so each trial reaches its own folder by the same path.
    const QString folder = "/proc/self/cwd";
    qputenv("XDG_STATE_HOME", (folder + "/home/state").toUtf8());
    Trial trial(history.seed, folder, options.longestRun);
    World& world = trial.world;
    world.printsTrace = options.printsTrace;
    try {
        trial.play(history.steps);
    } catch (const std::exception& error) {
        world.verdict.fail("nothing throws", error.what());
    }
    Finding finding{world.traceHash(), world.truth(Fact::Watching).total(audit::upTo(world.time())), world.verdict};
    trial.computer.crash(Fact::Killed);
    return finding;
}

[[noreturn]] void playAndReport(const History& history, TrialProcess::Options options, int descriptor) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit limit{mostProcessorSeconds, RLIM_INFINITY};
    setrlimit(RLIMIT_CPU, &limit);
    const Finding finding = play(history, options);
    QFile pipe;
    QDataStream report(&pipe);
    if (pipe.open(descriptor, QIODevice::WriteOnly | QIODevice::Unbuffered))
        report << finding.trace << qint64{finding.ran.count()} << QString::fromStdString(finding.verdict.brokenPromise)
               << QString::fromStdString(finding.verdict.evidence)
               << QString::fromStdString(finding.verdict.reached.to_string());
    _exit(0);
}

} // namespace

TrialProcess::TrialProcess(const History& history, Options options) : folder_(folderPattern) {
    std::array<int, 2> ends{};
    if (!folder_.isValid() || pipe(ends.data()) != 0)
        throw std::system_error(errno, std::generic_category(),
                                "cannot make a trial's folder in /dev/shm, or its pipe");
    report_ = Descriptor(ends[0]);
    const Descriptor writingEnd(ends[1]);
    child_ = fork();
    if (child_ < 0)
        throw std::system_error(errno, std::generic_category(), "cannot start a trial");
    if (child_ == 0 && QDir::setCurrent(folder_.path()))
        playAndReport(history, options, writingEnd.get());
    if (child_ == 0)
        _exit(1);
}

void TrialProcess::warmUp() {
    const QTemporaryDir folder(folderPattern);
    const QString before = QDir::currentPath();
    if (!folder.isValid() || !QDir::setCurrent(folder.path()))
        return; // The first trial reports it.
    play(History::parse(R"(
        The owner adds the camera Porch.
        The owner adds the camera Yard.
        Yard sends JPEG pictures.
        The owner adds the uplink NAS.
        The station starts.
        Somebody walks past Porch for 5 s.
        Somebody walks past Yard for 5 s.
        10 s pass.)"),
         {});
    QDir::setCurrent(before);
}

TrialProcess::~TrialProcess() {
    if (child_ > 0 && kill(child_, SIGKILL) == 0)
        waitpid(child_, nullptr, 0);
}

Finding TrialProcess::finish() {
    QFile pipe;
    const QByteArray report = pipe.open(report_.get(), QIODevice::ReadOnly) ? pipe.readAll() : QByteArray();
    int status = 0;
    waitpid(std::exchange(child_, 0), &status, 0);

    Finding finding;
    qint64 ranMs = 0;
    QString promise;
    QString evidence;
    QString reached;
    QDataStream stream(report);
    stream >> finding.trace >> ranMs >> promise >> evidence >> reached;
    finding.ran = Time(ranMs);
    finding.verdict = {promise.toStdString(), evidence.toStdString(),
                       decltype(finding.verdict.reached)(reached.toStdString())};
    if (status != 0)
        finding.verdict.fail("the station neither crashes nor hangs",
                             WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                                 : "exit status " + std::to_string(WEXITSTATUS(status)));
    return finding;
}

History shrink(History history, const Finding& finding) {
    const auto adoptIfFailing = [&](const History& shorter) {
        // Without its stop, the station would run through the months of an absence.
        const Finding found = TrialProcess(shorter, {.longestRun = finding.ran + 10min}).finish();
        const bool fails = found.verdict.brokenPromise == finding.verdict.brokenPromise;
        if (fails)
            history = shorter;
        return fails;
    };
    for (std::ptrdiff_t chunk = std::ssize(history.steps) / 2; chunk > 0; chunk /= 2) {
        for (std::ptrdiff_t end = std::ssize(history.steps); end > 0; end -= chunk) {
            History shorter = history;
            shorter.steps.erase(shorter.steps.begin() + std::max<std::ptrdiff_t>(end - chunk, 0),
                                shorter.steps.begin() + end);
            adoptIfFailing(shorter);
        }
    }
    const Action* passing = actionCalled("{time} pass");
    for (std::size_t index = history.steps.size(); index-- > 1;) {
        History joined = history;
        joined.steps[index - 1].number += joined.steps[index].number;
        joined.steps.erase(joined.steps.begin() + static_cast<std::ptrdiff_t>(index));
        if (history.steps[index - 1].action == passing && history.steps[index].action == passing)
            adoptIfFailing(joined);
    }
    for (std::size_t index = 0; index < history.steps.size(); ++index) {
        for (History shorter = history; shorter.steps[index].action == passing && shorter.steps[index].time() >= 2s;) {
            shorter.steps[index].number = shorter.steps[index].number / 2000 * 1000;
            if (!adoptIfFailing(shorter))
                break;
        }
    }
    return history;
}

} // namespace watchpost::simulated
