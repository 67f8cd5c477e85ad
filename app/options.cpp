#include "app/options.h"

#include "camera/base/fault.h"
#include "camera/base/typed_time.h"
#include "camera/base/version.h"
#include "camera/model/station_mode.h"

#include <QCommandLineParser>
#include <QCoreApplication>
#include <QDir>
#include <QStandardPaths>

namespace watchpost {
namespace {

constexpr double longestRunSeconds = 1e9;

constexpr const char* help = R"(Usage: watchpost [URL...] [options]
A camera monitor that never hangs, and shows why.

  URL                   A camera for this run: rtsp://, http://, /dev/video0 or a video file
  --config FILE         The configuration (default: ~/.config/watchpost/config.toml)
  --data-dir DIR        Recordings, snapshots and the outbox (default: ~/.local/share/watchpost)
  --demo                Add the demo cameras
  --headless            Run without a window
  --kiosk               Show only the wall, full screen
  --events FILE|-       Append events as JSON Lines
  --quit-after SECONDS  Shut down after this long
  --analyse VIDEO       Print the motion boxes of each frame, and exit
  --model FILE          For --analyse: also print the objects that this model finds
  --report              Print what was recorded, and why not, as JSON Lines, and exit
  --export FILE         Copy a range of one camera into FILE (.mp4 or .mkv), describe it in FILE.txt, and exit
  --caption             For --export: burn the date, the time and the camera into the picture
  --camera NAME         For --report, --export, --quiet and --trigger
  --audit               Print who has logged in, watched, played, exported or changed what, as JSON Lines, and exit
  --from TIME --to TIME For --report, --export and --audit: ISO 8601, local unless it has an offset. Without them,
                        --report gives the last 24 hours, and --audit everything
  --check               Print whether the running station can do all that is set up, as JSON Lines, and exit
  --mode home|away      Tell the running station whether you are there, and exit
  --quiet SECONDS       Tell it to send no alerts of activity for that long, and exit; 0 ends that
  --trigger TEXT        Tell it to record --camera now, as an event with this text, and exit
  --seconds N           For --trigger: how long the event lasts (default: 30)
  --delete-now          Tell the running station that a held deletion may go ahead, and exit
  --start-afresh        Tell the station to stop waiting for a data disk that is missing, and exit
  --restore URL         Write the configuration and the index from a backup, and exit. URL is an uplink's address and
                        the station's name; the rest comes from WATCHPOST_USERNAME, _PASSWORD, _PASSPHRASE, _REGION
                        and _CERTIFICATE_PIN
  --help, --version

Exit status: 0 clean, 1 failed, 2 bad arguments or configuration, 3 shutdown overran its budget.
)";

std::optional<WallTime> timeOption(const QCommandLineParser& parser, const QString& name) try {
    return parser.isSet(name) ? std::optional(parseTime(parser.value(name))) : std::nullopt;
} catch (const Fault& fault) {
    throw UsageError("--" + name + ": " + fault.what());
}

std::optional<double> secondsOption(const QCommandLineParser& parser, const QString& name) {
    if (!parser.isSet(name))
        return std::nullopt;
    bool isNumber = false;
    const double seconds = parser.value(name).toDouble(&isNumber);
    if (!isNumber || std::isnan(seconds) || seconds < 0 || seconds > longestRunSeconds)
        throw UsageError("--" + name + " needs a number of seconds, such as 30 or 0.5");
    return seconds;
}

std::optional<Order> orderOption(const QCommandLineParser& parser) {
    if (parser.isSet("seconds") && !parser.isSet("trigger"))
        throw UsageError("--seconds goes with --trigger");
    if (parser.isSet("mode")) {
        if (!wordsOf<Mode>().contains(parser.value("mode")) || parser.isSet("camera"))
            throw UsageError("--mode is home or away, for the whole station");
        return Order{Order::Kind::Mode, parser.value("mode")};
    }
    if (parser.isSet("quiet"))
        return Order{Order::Kind::Quiet, {}, secondsOption(parser, "quiet")};
    if (!parser.isSet("trigger"))
        return std::nullopt;
    if (!parser.isSet("camera"))
        throw UsageError("--trigger needs --camera");
    return Order{Order::Kind::Trigger, parser.value("trigger"), secondsOption(parser, "seconds")};
}

void checkThatOneJobIsGiven(const QCommandLineParser& parser) {
    const QStringList alone{"audit", "check", "delete-now", "start-afresh", "restore", "mode", "quiet", "trigger"};
    const auto isGiven = [&](const QString& job) { return parser.isSet(job); };
    const auto job = std::ranges::find_if(alone, isGiven);
    const auto jobsGiven = std::ranges::count_if(alone + QStringList{"report", "export", "analyse"}, isGiven);
    if (job != alone.end() && (jobsGiven > 1 || !parser.positionalArguments().isEmpty()))
        throw UsageError("--" + *job + " goes only with --config and --data-dir, and with no other job");
}

void checkThatTheyGoTogether(const Options& options) {
    if (!options.model.isEmpty() && options.analyse.isEmpty())
        throw UsageError("--model goes with --analyse; a station's model is the key model of [detection]");
    if (!options.exportTo.isEmpty() && (options.report || !options.from || !options.to || options.camera.isEmpty()))
        throw UsageError("--export needs --camera, --from and --to, and does not go with --report");
    if (options.caption && options.exportTo.isEmpty())
        throw UsageError("--caption goes with --export");
    if (!options.report && options.exportTo.isEmpty() &&
        (((options.from || options.to) && !options.audit) || (!options.camera.isEmpty() && !options.order)))
        throw UsageError("--camera, --from and --to go with --report or --export, and the times also with --audit");
    if (options.kiosk && options.headless)
        throw UsageError("--kiosk needs a window, and --headless has none");
}

} // namespace

Options Options::parse(const QStringList& arguments) {
    QCommandLineParser parser;
    for (const char* name : {"config", "data-dir", "events", "quit-after", "analyse", "model", "export", "restore",
                             "mode", "quiet", "trigger", "seconds", "camera", "from", "to"})
        parser.addOption({name, "", "value"});
    for (const char* name :
         {"demo", "headless", "kiosk", "caption", "report", "audit", "check", "delete-now", "start-afresh", "version"})
        parser.addOption(QCommandLineOption(name));
    parser.addOption(QCommandLineOption(QStringList{"h", "help"}));
    if (!parser.parse(arguments))
        throw UsageError(parser.errorText() + " See --help.");

    const auto value = [&parser](const QString& name, const QString& otherwise = {}) {
        if (parser.isSet(name) && parser.value(name).isEmpty())
            throw UsageError("--" + name + " needs a value");
        return parser.isSet(name) ? parser.value(name) : otherwise;
    };
    const auto standard = [](QStandardPaths::StandardLocation base) {
        return QStandardPaths::writableLocation(base) + "/watchpost";
    };

    Options options;
    options.urls = parser.positionalArguments();
    options.configNamed = parser.isSet("config");
    options.dataFolderNamed = parser.isSet("data-dir");
    options.config = value("config", standard(QStandardPaths::GenericConfigLocation) + "/config.toml");
    options.dataFolder = QDir(value("data-dir", standard(QStandardPaths::GenericDataLocation))).absolutePath();
    options.events = value("events");
    options.analyse = value("analyse");
    options.model = value("model");
    options.report = parser.isSet("report");
    options.camera = value("camera");
    options.from = timeOption(parser, "from");
    options.to = timeOption(parser, "to");
    options.exportTo = value("export");
    options.caption = parser.isSet("caption");
    options.restoreFrom = value("restore");
    options.audit = parser.isSet("audit");
    options.check = parser.isSet("check");
    options.deleteNow = parser.isSet("delete-now");
    options.startAfresh = parser.isSet("start-afresh");
    checkThatOneJobIsGiven(parser);
    options.order = orderOption(parser);
    options.demo = parser.isSet("demo");
    options.headless = parser.isSet("headless");
    options.kiosk = parser.isSet("kiosk");
    checkThatTheyGoTogether(options);
    if (const std::optional<double> seconds = secondsOption(parser, "quit-after"))
        options.quitAfter = std::chrono::duration_cast<Duration>(std::chrono::duration<double>(*seconds));
    if (parser.isSet("version"))
        options.justPrint = "watchpost " + productVersion() + '\n';
    if (parser.isSet("help"))
        options.justPrint = help;
    return options;
}

QStringList Options::commandToStartAgain() const {
    QStringList command{QCoreApplication::applicationFilePath()};
    if (dataFolderNamed)
        command << "--data-dir" << dataFolder;
    if (configNamed)
        command << "--config" << QDir().absoluteFilePath(config);
    if (kiosk)
        command << "--kiosk";
    return command;
}

} // namespace watchpost
