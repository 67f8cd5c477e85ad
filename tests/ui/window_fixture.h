// The real main window over a real station, driven by the mouse and the keyboard.
#pragma once

#include "camera/demo/demo_server.h"
#include "camera/remote/remote_site.h"
#include "camera/settings/config_file.h"
#include "tests/support/station_fixture.h"
#include "ui/deadlines/deadline_list.h"
#include "ui/desktop/desktop.h"
#include "ui/desktop/keyring.h"
#include "ui/wall/tile.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMainWindow>
#include <QTabWidget>
#include <QTableView>
#include <QtTest/qtest_widgets.h>
#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>

namespace watchpost::test {

class WindowTest : public StationTest {
protected:
    void open(const Settings& settings, bool kiosk = false) {
        make(settings, {configPath, &keyring});
        desktop = Desktop::open({.station = *station,
                                 .site = &site.emplace(*station),
                                 .demo = &demo,
                                 .kiosk = kiosk,
                                 .quit = [this] { ++quits; },
                                 .quitNow = [this] { ++quitsNow; },
                                 .command = {"watchpost", "100% $of it"}});
        for (QWidget* widget : QApplication::topLevelWidgets())
            window = qobject_cast<QMainWindow*>(widget) ? widget : window;
        spawn(LocalStation::taskName(), station->run());
        spawn(RemoteSite::taskName(), site->run());
    }
    /// Quits, and starts again from what was saved.
    void reopen() {
        endTasks();
        desktop.reset();
        site.reset();
        open(QFile::exists(configPath) ? loadConfig(configPath) : station->settings());
    }
    void openDemo(Limits limits = {}) {
        Settings settings{.limits = std::move(limits)};
        demo.addTo(settings);
        open(settings);
    }
    void TearDown() override {
        endTasks();
        desktop.reset();
        site.reset();
        QFile::remove(qEnvironmentVariable("XDG_CONFIG_HOME") + "/watchpost/window.ini");
        StationTest::TearDown();
    }

    /// Throws if the window has no such part.
    template <class Part = QWidget>
    Part* find(const QString& name, const QObject* within = nullptr) const {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete); // Dialogs that have closed.
        for (QObject* candidate : (within ? within : window)->findChildren<QObject*>(name)) {
            if (auto* part = dynamic_cast<Part*>(candidate))
                return part;
        }
        throw std::runtime_error("the window has no " + name.toStdString());
    }
    void trigger(const QString& action) const { find<QAction>(action)->trigger(); }
    void openTimeline() const {
        trigger("review");
        find<QTabWidget>("reviewPages")->setCurrentIndex(1);
    }
    void click(const QString& button) const { QTest::mouseClick(find<QAbstractButton>(button), Qt::LeftButton); }
    void type(const QString& field, const QString& text) const {
        QTest::keyClick(find(field), Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(find(field), text);
    }
    /// Answers the file dialog that is open, and returns the path.
    [[nodiscard]] QString chooseFile(const QString& name) const {
        auto* dialog = window->findChildren<QFileDialog*>().last();
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(folder.filePath(name));
        static_cast<QDialog*>(dialog)->accept();
        return folder.filePath(name);
    }
    [[nodiscard]] QString textOf(const QString& label) const { return find<QLabel>(label)->text(); }
    /// What a screen reader would say of a tile.
    [[nodiscard]] QString tileSays(const QString& camera) const { return find<Tile>(camera)->accessibleDescription(); }
    [[nodiscard]] DeadlineList& panel() const { return *find<DeadlineList>("deadlineList"); }
    /// What the panel has in this worker's row under this name, if it shows that.
    [[nodiscard]] std::optional<DeadlineBox> boxOf(const QString& worker, const QString& name) const {
        for (const Row& row : panel().rows()) {
            const auto box = std::ranges::find(row.boxes, name, &DeadlineBox::name);
            if (row.name.contains(worker) && box != row.boxes.end())
                return *box;
        }
        return std::nullopt;
    }
    /// The newest span with this name in a worker's lane, and its id.
    [[nodiscard]] std::optional<std::pair<std::uint64_t, Span>> newestSpan(const QString& worker,
                                                                           const QString& name) const {
        std::optional<std::pair<std::uint64_t, Span>> newest;
        for (const auto& [key, lane] : station->lanes()) {
            for (const auto& entry : lane.spans) {
                if (lane.name.contains(worker) && entry.second.name == name)
                    newest = entry;
            }
        }
        return newest;
    }
    [[nodiscard]] std::optional<Span> spanOf(const QString& worker, const QString& name) const {
        const auto newest = newestSpan(worker, name);
        return newest ? std::optional(newest->second) : std::nullopt;
    }

    DemoServer demo;
    DesktopKeyring keyring;
    QString configPath = folder.filePath("config.toml");
    int quits = 0;
    int quitsNow = 0;
    std::optional<RemoteSite> site;
    std::unique_ptr<Desktop> desktop;
    QWidget* window = nullptr;
};

} // namespace watchpost::test
