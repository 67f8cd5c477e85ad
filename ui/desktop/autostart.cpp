#include "ui/desktop/autostart.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "core/finally.h"
#include "core/thread_pool.h"

#include <QFile>
#include <QRegularExpression>
#include <QStandardPaths>

namespace watchpost {
namespace {

/// The Desktop Entry Specification escapes twice: within the quotes, and then as a value.
QByteArray desktopEntryFor(QStringList command) {
    static const QRegularExpression reserved(R"((["`$\\]))");
    for (QString& word : command)
        word =
            '"' + word.replace(reserved, R"(\\1)").replace('\\', R"(\\)").replace('\n', "\\n").replace('%', "%%") + '"';
    return "[Desktop Entry]\nType=Application\nName=Watchpost\nIcon=watchpost\nExec=" + command.join(' ').toUtf8() +
           '\n';
}

} // namespace

AutostartAction::AutostartAction(Context& context, QStringList command,
                                 std::function<void(const QString&)> tellOfFailure, QObject* parent)
    : QAction(tr("Start at &login"), parent), context_(context), command_(std::move(command)),
      tellOfFailure_(std::move(tellOfFailure)),
      path_(QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/autostart/watchpost.desktop") {
    setObjectName("autostart");
    setCheckable(true);
    setChecked(QFile::exists(path_));
    connect(this, &QAction::triggered, this, [this](bool on) { saving_.start("start at login", save(on)); });
}

Async<> AutostartAction::save(bool on) {
    auto write = [on, path = path_, entry = desktopEntryFor(command_)] {
        if (on) {
            makeFolderOf(path);
            writeAtomically(path, entry);
        } else if (QFile::exists(path) && !QFile::remove(path)) {
            throwDiskFault("cannot delete " + path);
        }
    };
    if (const Result<> saved = co_await attempt(
            waitFor(context_.station.budgets[Limit::Disk], onPool("the autostart folder", std::move(write))));
        !saved.ok()) {
        setChecked(!on);
        tellOfFailure_(explain(saved.error()));
    }
}

} // namespace watchpost
