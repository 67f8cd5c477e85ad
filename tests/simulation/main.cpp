// watchpost-simulate: runs the real station through seeded histories in a simulated world. See docs/simulator.md.
#include "tests/simulation/run/trial_process.h"

#include <QCommandLineParser>
#include <QCoreApplication>
#include <QElapsedTimer>
#include <QJsonDocument>
#include <QJsonObject>
#include <QThread>

#include <opencv2/core/utility.hpp>

#include <iostream>
#include <list>

#include <malloc.h>
#include <poll.h>

extern "C" {
#include <libavutil/log.h>
}

namespace watchpost::simulated {
namespace {

/// A run of this many seeds must reach every rare situation.
constexpr quint32 seedsThatReachAll = 1000;

struct Options {
    quint32 firstSeed = 1;
    quint32 count = 1;
    std::size_t jobs = 1;
    bool keepsGoing = false;
    bool printsTrace = false;
    QStringList files;
};

[[noreturn]] void refuse(const QString& why) {
    std::cerr << "watchpost-simulate: " << why.toStdString() << '\n';
    std::exit(2);
}

Options parseOptions(const QStringList& arguments) {
    QCommandLineParser parser;
    parser.setApplicationDescription("Runs the real station through histories in a simulated world, and audits each.");
    parser.addHelpOption();
    parser.addOptions(
        {{"seed", "The first seed.", "N", "1"},
         {"count", "How many seeds to run.", "K", "1"},
         {"jobs", "How many histories to run at once.", "J", QString::number(QThread::idealThreadCount())},
         {"keep-going", "Go on after a failure, and shrink none."},
         {"trace", "Print all that happens on stderr."}});
    parser.addPositionalArgument("FILE", "Histories to play in place of seeds.", "[FILE...]");
    if (!parser.parse(arguments))
        refuse(parser.errorText());
    if (parser.isSet("help"))
        parser.showHelp();
    const auto numberOf = [&parser](const char* name, quint32 least) {
        bool isNumber = false;
        const quint32 number = parser.value(name).toUInt(&isNumber);
        if (!isNumber || number < least)
            refuse(QString("--%1 needs a whole number from %2 to 4294967295").arg(name).arg(least));
        return number;
    };
    const QStringList files = parser.positionalArguments();
    return {numberOf("seed", 0),
            files.isEmpty() ? numberOf("count", 1) : static_cast<quint32>(files.size()),
            parser.isSet("trace") ? 1 : numberOf("jobs", 1),
            parser.isSet("keep-going"),
            parser.isSet("trace"),
            files};
}

History readHistory(const QString& path) try {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        refuse("cannot read " + path + ": " + file.errorString());
    return History::parse(QTextStream(&file).readAll());
} catch (const std::invalid_argument& mistake) {
    refuse(path + ": " + mistake.what());
}

class Run {
public:
    explicit Run(Options options) : options_(std::move(options)) { realTime_.start(); }

    /// Returns whether all was well.
    bool run() {
        if (options_.count > 1)
            TrialProcess::warmUp();
        for (quint32 next = 0; next < options_.count; ++next) {
            const Finding finding = awaitFinding(next);
            report(next, finding);
            if (finding.verdict.hasFailed() && !options_.keepsGoing) {
                running_.clear();
                explain(historyOf(next), finding);
                return false;
            }
        }
        return summarise() && failures_ == 0;
    }

private:
    [[nodiscard]] History historyOf(quint32 number) const {
        return options_.files.isEmpty() ? History::of(options_.firstSeed + number)
                                        : readHistory(options_.files[number]);
    }

    /// Keeps every core busy with later histories meanwhile.
    Finding awaitFinding(quint32 number) {
        while (!finished_.contains(number)) {
            for (; running_.size() < options_.jobs && started_ < options_.count; ++started_)
                running_.try_emplace(started_, historyOf(started_), TrialProcess::Options{options_.printsTrace});
            std::vector<pollfd> reports;
            reports.reserve(running_.size());
            for (const auto& [own, trial] : running_)
                reports.push_back({.fd = trial.descriptor(), .events = POLLIN});
            poll(reports.data(), reports.size(), -1);
            const auto ready = std::ranges::find_if(reports, [](const pollfd& one) { return one.revents != 0; });
            if (ready == reports.end())
                continue;
            const auto ended = running_.extract(std::next(running_.begin(), ready - reports.begin()));
            finished_[ended.key()] = ended.mapped().finish();
        }
        return finished_.extract(number).mapped();
    }

    void report(quint32 number, const Finding& finding) {
        QJsonObject line{{"seed", qint64{historyOf(number).seed}},
                         {"trace", finding.trace},
                         {"ran_s", qint64{finding.ran.count() / 1000}}};
        if (!options_.files.isEmpty())
            line["file"] = options_.files[number];
        if (finding.verdict.hasFailed()) {
            line["broken"] = QString::fromStdString(finding.verdict.brokenPromise);
            line["evidence"] = QString::fromStdString(finding.verdict.evidence);
            ++failures_;
        }
        std::cout << QJsonDocument(line).toJson(QJsonDocument::Compact).constData() << '\n' << std::flush;
        ran_ += finding.ran;
        for (std::size_t situation = 0; situation < reached_.size(); ++situation)
            reached_.at(situation) += finding.verdict.reached[situation] ? 1 : 0;
    }

    static void explain(const History& history, const Finding& finding) {
        const History shortest = shrink(history, finding);
        std::cerr << "# The promise: " << finding.verdict.brokenPromise
                  << ".\n# What broke it: " << TrialProcess(shortest, {}).finish().verdict.evidence << '\n'
                  << shortest.text().toStdString();
    }

    /// Returns false if a long run has missed a rare situation.
    [[nodiscard]] bool summarise() const {
        const bool isLong = options_.count >= seedsThatReachAll;
        for (std::size_t situation = 0; isLong && situation < reached_.size(); ++situation)
            std::cerr << (reached_.at(situation) > 0 ? std::to_string(reached_.at(situation)) : "NEVER") << '\t'
                      << audit::rareSituations.at(situation) << '\n';
        std::cerr << failures_ << " of " << options_.count << " histories failed. The station ran for "
                  << ran_.count() / 1000 << " s, which took " << static_cast<double>(realTime_.elapsed()) / 1000
                  << " s.\n";
        return !isLong || std::ranges::count(reached_, 0) == 0;
    }

    Options options_;
    QElapsedTimer realTime_;
    quint32 started_ = 0;
    std::map<quint32, TrialProcess> running_;
    std::map<quint32, Finding> finished_;
    int failures_ = 0;
    audit::Time ran_{};
    std::array<int, audit::rareSituations.size()> reached_{};
};

} // namespace
} // namespace watchpost::simulated

int main(int argc, char** argv) try {
    // Nothing of this computer may reach a trial, or the same seed would give another trace elsewhere.
    qputenv("TZ", "UTC");
    qputenv("LC_ALL", "C.UTF-8");
    qputenv("QT_NO_GLIB", "1");
    QHashSeed::setDeterministicGlobalSeed();
    cv::setNumThreads(0);
    // A trial is short, and giving memory back to the kernel would take a tenth of its time.
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    av_log_set_level(AV_LOG_QUIET);
    const QCoreApplication application(argc, argv);
    using namespace watchpost::simulated;
    return Run(parseOptions(QCoreApplication::arguments())).run() ? 0 : 1;
} catch (const std::exception& error) {
    watchpost::simulated::refuse(error.what());
}
