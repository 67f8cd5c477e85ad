// The command line.
#pragma once

#include "camera/base/wall_clock.h"

#include <QStringList>

#include <optional>
#include <stdexcept>

namespace watchpost {

enum class ExitStatus : std::uint8_t { Clean = 0, Failed = 1, BadInput = 2, ShutdownOverran = 3 };

class UsageError final : public std::runtime_error {
public:
    explicit UsageError(const QString& message) : std::runtime_error(message.toStdString()) {}
};

/// A command for the station that is already running.
struct Order {
    enum class Kind : std::uint8_t { Mode, Quiet, Trigger };

    Kind kind = Kind::Mode;
    QString text;
    std::optional<double> seconds;
};

struct Options {
    /// Throws `UsageError` if the arguments are not valid.
    static Options parse(const QStringList& arguments);
    /// Returns the command for a start at login. The command leaves out cameras, whose addresses may hold passwords.
    [[nodiscard]] QStringList commandToStartAgain() const;

    QStringList urls;
    QString config;
    bool configNamed = false;
    QString dataFolder;
    bool dataFolderNamed = false;
    QString exportTo;
    bool caption = false;
    QString restoreFrom;
    QString events;
    QString analyse;
    QString model;
    bool report = false;
    bool audit = false;
    bool check = false;
    bool deleteNow = false;
    bool startAfresh = false;
    std::optional<Order> order;
    QString camera;
    std::optional<WallTime> from;
    std::optional<WallTime> to;
    std::optional<Duration> quitAfter;
    bool demo = false;
    bool headless = false;
    bool kiosk = false;
    QString justPrint; ///< The text that --help or --version prints.
};

} // namespace watchpost
