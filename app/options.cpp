#include "app/options.h"

#include <QCommandLineParser>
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
  --help, --version

Exit status: 0 clean, 1 failed, 2 bad arguments or configuration, 3 shutdown overran its budget.
)";

} // namespace

Options Options::parse(const QStringList& arguments) {
    QCommandLineParser parser;
    for (const char* name : {"config", "data-dir", "events", "quit-after", "analyse"})
        parser.addOption({name, "", "value"});
    for (const char* name : {"demo", "headless", "kiosk", "version"})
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
    options.config = value("config", standard(QStandardPaths::GenericConfigLocation) + "/config.toml");
    options.dataFolder = QDir(value("data-dir", standard(QStandardPaths::GenericDataLocation))).absolutePath();
    options.events = value("events");
    options.analyse = value("analyse");
    options.demo = parser.isSet("demo");
    options.headless = parser.isSet("headless");
    options.kiosk = parser.isSet("kiosk");
    if (options.kiosk && options.headless)
        throw UsageError("--kiosk needs a window, and --headless has none");
    if (parser.isSet("quit-after")) {
        bool isNumber = false;
        const double seconds = value("quit-after").toDouble(&isNumber);
        if (!isNumber || std::isnan(seconds) || seconds < 0 || seconds > longestRunSeconds)
            throw UsageError("--quit-after needs a number of seconds, such as 30 or 0.5");
        options.quitAfter = std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
    }
    if (parser.isSet("version"))
        options.justPrint = "watchpost " WATCHPOST_VERSION "\n";
    if (parser.isSet("help"))
        options.justPrint = help;
    return options;
}

} // namespace watchpost
