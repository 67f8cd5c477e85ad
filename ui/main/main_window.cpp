#include "ui/main/main_window.h"

#include "camera/settings/references.h"
#include "core/finally.h"
#include "ui/audit/audit_window.h"
#include "ui/common/mode_menu.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/deadlines/deadline_panel.h"
#include "ui/desktop/autostart.h"
#include "ui/desktop/notifier.h"
#include "ui/health/health_window.h"
#include "ui/log/log_window.h"
#include "ui/main/check_banner.h"
#include "ui/main/demo_timeouts.h"
#include "ui/main/help.h"
#include "ui/main/station_bar.h"
#include "ui/main/status_bar.h"
#include "ui/main/storage_banner.h"
#include "ui/review/review_window.h"
#include "ui/settings/alert_dialog.h"
#include "ui/settings/camera_dialog.h"
#include "ui/settings/restore_dialog.h"
#include "ui/settings/settings_dialog.h"
#include "ui/settings/station_dialog.h"
#include "ui/wall/demo_bar.h"
#include "ui/wall/layout_menu.h"

#include <QApplication>
#include <QCloseEvent>
#include <QDesktopServices>
#include <QDockWidget>
#include <QMenuBar>
#include <QScreen>
#include <QStackedWidget>
#include <QToolButton>

namespace watchpost {
namespace {

/// A saved arrangement of the docks is not used if it has another version.
constexpr int docksVersion = 1;

} // namespace

MainWindow::MainWindow(Stations& stations, std::function<void()> quit, const QStringList& command)
    : stations_(stations), home_(stations.home()), quit_(std::move(quit)), wall_(new Wall(stations)),
      panel_(new QDockWidget(tr("&Deadlines"))), panels_(new QStackedWidget) {
    QLabel* alarm = named(makeParagraph({}, "alarm"), "alarm");
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(alarm);
    column->addWidget(
        new StorageBanner(stations, [this](const QString& text) { statusBar()->showMessage(text, 8000); }));
    column->addWidget(new CheckBanner(stations));
    column->addWidget(wall_, 1);
    setStatusBar(new StatusBar(stations, alarm));

    panel_->setObjectName("deadlines");
    panel_->setTitleBarWidget(new QWidget);
    panel_->setWidget(panels_);
    addDockWidget(Qt::RightDockWidgetArea, panel_);

    buildStationMenu(command);
    buildCameraMenu();
    buildViewMenu();
    menuBar()
        ->addMenu(tr("&Help"))
        ->addActions({makeAction("manual", tr("&Manual"), tr("F1"), [this] { showWindow<ManualWindow>(home_); }),
                      makeAction("keys", tr("&Keys"), tr("Ctrl+/"), [this] { showWindow<KeysWindow>(home_); })});
    buildToolBars();
    askAboutTimeoutsAfterDemo(home_.station, this);
    stations.forEach(this, std::bind_front(&MainWindow::takeIn, this));
    connect(&stations, &Stations::changed, this, [this] { updateFromState(); });
    connect(&stations, &Stations::selectionChanged, this, [this] { updateFromState(); });
    connect(&stations.speaker, &Speaker::failed, this,
            [this](const QString& why) { statusBar()->showMessage(why, 8000); });
}

void MainWindow::takeIn(Context& context) {
    context.own(new Notifier(context, this));
    QWidget* panel = context.own(new DeadlinePanel(context));
    panels_->addWidget(panel);
    connect(&stations_, &Stations::selectionChanged, panel, [this, panel, &context] {
        if (&current() == &context)
            panels_->setCurrentWidget(panel);
    });
    context.openTimeouts = [this, &context](const QString& camera, std::optional<Limit> limit) {
        if (context.may(Action::Configure))
            showWindow<SettingsDialog>(context)->showTimeout(camera, limit);
    };
    context.openLogEntry = [this, &context](qint64 entry) { showWindow<LogWindow>(context)->showEntry(entry); };
    context.openHealth = [this, &context] { showWindow<HealthWindow>(context); };
    context.openAuditTrail = [this, &context] { showWindow<AuditWindow>(context); };
    context.mend = [this, &context](const Check& check) { mend(context, check); };
    context.openReview = [this, &context](const QString& camera, WallTime time) {
        showWindow<ReviewWindow>(home_)->goTo(context, camera, time);
    };
}

void MainWindow::mend(Context& context, const Check& check) {
    const Settings& settings = context.station.settings();
    const auto alert = std::ranges::find(settings.alerts, check.subject, &AlertSettings::name);
    if (check.remedy == Check::Remedy::Mode)
        settingMode_.start("setting the mode", setAway(context.remote, context.station));
    else if (check.remedy == Check::Remedy::AcceptView)
        acceptView(context, check.subject);
    else if (check.remedy == Check::Remedy::Alert && alert != settings.alerts.end())
        openOwned(context.own(new AlertDialog(context, *alert, this)));
    else if (check.remedy != Check::Remedy::Camera)
        showWindow<SettingsDialog>(context)->showPageFor(check.remedy);
    else if (settings.camera(check.subject))
        openCameraDialog(context, check.subject)->showPageFor(check);
}

void MainWindow::acceptView(Context& context, const QString& camera) {
    const auto found = context.station.camera(camera);
    if (!found)
        return;
    const CommandResult result = found->acceptView();
    statusBar()->showMessage(result ? tr("This view of %1 will raise no alarm again.").arg(camera)
                                    : tr("Nothing has changed: %1.").arg(result.why),
                             8000);
}

/// The first parameter keeps a remote station alive, since the station may leave the window meanwhile.
Async<> MainWindow::setAway(std::shared_ptr<Station> /*remote*/, Station& station) {
    if (const Result<> set = co_await attempt(station.setMode(Mode::Away, "the window")); !set.ok())
        statusBar()->showMessage(capitalised(explain(set.error())), 8000);
}

void MainWindow::present(bool kiosk) {
    // The window manager adds a frame, which would push the status bar off a small screen.
    constexpr QSize frame(16, 48);
    resize(QSize(1440, 780).boundedTo(screen()->availableSize() - frame));
    resizeDocks({panel_}, {width() * 3 / 8}, Qt::Horizontal);
    restoreGeometry(home_.preferences.value("geometry").toByteArray());
    // The geometry may have been saved on a larger screen.
    if (const QRect room = screen()->availableGeometry();
        !isMaximized() && !isFullScreen() &&
        (width() > room.width() - frame.width() || height() > room.height() - frame.height())) {
        resize(size().boundedTo(room.size() - frame));
        move(room.topLeft());
    }
    restoreState(home_.preferences.value("docks").toByteArray(), docksVersion);
    kiosk_ = kiosk;
    updateFromState();
    setBare(kiosk || isFullScreen());
    show();
}

void MainWindow::showStopping() { wall_->showStopping(); }

void MainWindow::rememberState() {
    if (kiosk_)
        return;
    home_.preferences.set("geometry", saveGeometry());
    home_.preferences.set("docks", stateBeforeBare_.value_or(saveState(docksVersion)));
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->ignore();
    if (qApp->isSavingSession()) // A question would hold up a logout.
        quit_();
    else if (kiosk_)
        background_.quit();
    else
        background_.close();
}

template <class Window>
Window* MainWindow::showWindow(Context& context) {
    Window* window = nullptr;
    for (QObject* child : children()) {
        if (!window && child->property("station").toString() == context.url)
            window = dynamic_cast<Window*>(child);
    }
    if (!window || !window->isVisible()) {
        delete window;
        window = context.own(new Window(context, this));
        window->setAttribute(Qt::WA_DeleteOnClose);
        window->setProperty("station", context.url);
        window->setWindowTitle(context.titleOf(window->windowTitle()));
    }
    window->show();
    window->raise();
    window->activateWindow();
    return window;
}

QAction* MainWindow::makeAction(const char* handle, const QString& text, const QKeySequence& keys,
                                std::function<void()> run) {
    // The window holds the action too, so that the action's keys work while the menus are hidden.
    QAction* action = addAction(text, keys, this, std::move(run));
    action->setObjectName(handle);
    return action;
}

QAction* MainWindow::addSwitch(QMenu* menu, const char* key, const QString& text, bool standard) {
    QAction* action = named(menu->addAction(text), key);
    action->setCheckable(true);
    const auto follow = [=, this] { action->setChecked(home_.preferences.value(key, standard).toBool()); };
    follow();
    connect(menu, &QMenu::aboutToShow, action, follow);
    connect(action, &QAction::triggered, this, [this, key](bool on) { home_.preferences.set(key, on); });
    return action;
}

void MainWindow::buildStationMenu(const QStringList& command) {
    QMenu* menu = menuBar()->addMenu(tr("&Station"));
    menu->addAction(makeAction("add", tr("&Add camera…"), QKeySequence::New, [this] { editCamera({}); }));
    if (stations_.site)
        menu->addAction(makeAction("addStation", tr("Add s&tation…"), {},
                                   [this] { openOwned(new StationDialog(home_, {}, this)); }));
    menu->addAction(makeAction("people", tr("&People and phones…"), {},
                               [this] { showWindow<SettingsDialog>(current())->showPeople(); }));
    menu->addAction(makeAction("restoreBackup", tr("&Restore from a backup…"), {}, [this] {
        openOwned(new RestoreDialog(home_, [this] { showWindow<ReviewWindow>(home_); }, this));
    }));
    auto* modes = named(new ModeMenu([this]() -> Context& { return current(); }, "the window", this), "modes");
    modes->onFailure = [this](const QString& why) { statusBar()->showMessage(why, 8000); };
    menu->addMenu(modes);
    menu->addAction(makeAction("snapshot", tr("S&napshot all"), tr("Ctrl+Shift+S"), [this] {
        for (const auto& context : stations_.all()) {
            if (context->may(Action::Control))
                context->station.requestSnapshots({});
        }
    }));
    menu->addAction(makeAction("folder", tr("Open the data &folder"), {}, [this] {
        QDesktopServices::openUrl(QUrl::fromLocalFile(home_.station.status().dataFolder));
    }));
    menu->addSeparator();
    menu->addAction(
        makeAction("settings", tr("&Settings…"), tr("Ctrl+,"), [this] { showWindow<SettingsDialog>(current()); }));
    addSwitch(menu, BackgroundRunning::key, tr("&Keep recording when closed"), false)->setVisible(!stations_.attached);
    addSwitch(menu, BackgroundRunning::askKey, tr("Ask &before quitting"), true)->setVisible(!stations_.attached);
    menu->addAction(
        new AutostartAction(home_, command, [this](const QString& why) { statusBar()->showMessage(why); }, this));
    menu->addSeparator();
    menu->addAction(makeAction("quit", tr("&Quit"), tr("Ctrl+Q"), [this] { background_.quit(); }));
    menu->actions().last()->setShortcutContext(Qt::ApplicationShortcut);
}

void MainWindow::buildCameraMenu() {
    const auto add = [this](const char* handle, const QString& text, const QKeySequence& keys, auto run) {
        cameraActions_ << makeAction(handle, text, keys, [this, run] { run(QString(current().selection.camera())); });
    };
    add("enlarge", tr("En&large or return"), {},
        [this](const QString& name) { wall_->toggleEnlarged(current().keyOf(name).value()); });
    add("snapshotOne", tr("&Snapshot"), tr("Ctrl+S"),
        [this](const QString& name) { current().station.requestSnapshots({name}); });
    add("replay", tr("&Back ten seconds"), Qt::Key_Backspace, [this](const QString& name) {
        ReviewWindow* review = showWindow<ReviewWindow>(home_);
        review->goTo(current(), name, wallTimeNow() - toMilliseconds(10s));
        review->play();
    });
    add("listen", tr("S&ound on or off"), Qt::Key_M,
        [this](const QString& name) { wall_->toggleSound(current().keyOf(name).value()); });
    add("reconnect", tr("Re&connect now"), tr("F5"),
        [this](const QString& name) { current().station.camera(name)->reconnect(); });
    add("acceptView", tr("This is &normal here"), {}, [this](const QString& name) { acceptView(current(), name); });
    add("forgetViews", tr("&Forget what is normal here"), {}, [this](const QString& name) {
        current().station.camera(name)->forgetViews();
        statusBar()->showMessage(tr("What %1 sees now is its only usual view.").arg(name), 8000);
    });
    add("pauseCamera", tr("&Pause"), tr("Ctrl+P"), [this](const QString& name) {
        statusBar()->showMessage(
            current().station.change([&](Settings& settings) { settings.camera(name)->paused ^= true; }), 8000);
    });
    add("timeouts", tr("&Timeouts…"), tr("Ctrl+T"), [this](const QString& name) { current().openTimeouts(name, {}); });
    add("edit", tr("&Edit…"), tr("F2"), [this](const QString& name) { editCamera(name); });
    add("remove", tr("&Remove…"), {}, [this](const QString& name) { removeCamera(name); });
    menuBar()->addMenu(tr("&Camera"))->addActions(cameraActions_);
    wall_->addActions(cameraActions_);
    wall_->setContextMenuPolicy(Qt::ActionsContextMenu);
}

void MainWindow::buildViewMenu() {
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    QAction* deadlines = panel_->toggleViewAction();
    deadlines->setObjectName("deadlines");
    deadlines->setShortcut(tr("Ctrl+D"));
    addAction(deadlines);
    menu->addAction(deadlines);
    menu->addAction(
        makeAction("log", tr("&Cancellation log"), tr("Ctrl+L"), [this] { showWindow<LogWindow>(current()); }));
    menu->addAction(makeAction("review", tr("&Review"), tr("Ctrl+R"), [this] { showWindow<ReviewWindow>(home_); }));
    menu->addAction(makeAction("health", tr("&Health"), tr("Ctrl+H"), [this] { showWindow<HealthWindow>(current()); }));
    menu->addAction(makeAction("audit", tr("&Audit trail"), {}, [this] { current().openAuditTrail(); }));
    menu->addSeparator();
    menu->addMenu(new LayoutMenu(*wall_, home_.preferences, this));
    menu->addAction(
        makeAction("fullscreen", tr("&Full screen"), tr("F11"), [this] { setBare(kiosk_ || !stateBeforeBare_); }));
    makeAction("back", {}, Qt::Key_Escape, [this] {
        if (!wall_->enlarge({}))
            setBare(kiosk_);
    });

    connect(addSwitch(menu, "light_theme", tr("Light &theme"), false), &QAction::toggled,
            [](bool light) { applyTheme(light ? ThemeKind::Light : ThemeKind::Dark); });
    menu->addSeparator();
    addSwitch(menu, Notifier::motionKey, tr("Notify of &motion"), true);
    addSwitch(menu, Notifier::lossKey, tr("&Notify of a lost camera"), true);
}

void MainWindow::buildToolBars() {
    toolBar_ = addToolBar(tr("Main"));
    toolBar_->setObjectName("main");
    toolBar_->setMovable(false);
    toolBar_->setIconSize({18, 18});
    toolBar_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    for (const char* name : {"add", "snapshot", "deadlines", "log", "review", "health", "settings", "fullscreen"}) {
        auto* action = findChild<QAction*>(name);
        action->setIcon(icon(name));
        toolBar_->addAction(action);
    }
    QAction* layouts = findChild<QMenu*>("layouts")->menuAction();
    toolBar_->insertAction(toolBar_->actions().last(), layouts);
    QAction* modes = findChild<QMenu*>("modes")->menuAction();
    toolBar_->insertAction(toolBar_->actions().first(), modes);
    for (QAction* menu : {layouts, modes})
        static_cast<QToolButton*>(toolBar_->widgetForAction(menu))->setPopupMode(QToolButton::InstantPopup);

    stationBar_ = new StationBar(
        stations_, *wall_,
        makeAction("previousPage", "‹ " + tr("Previous page"), Qt::Key_PageUp,
                   [this] { wall_->turnTo(wall_->page() - 1); }),
        makeAction("nextPage", tr("Next page") + " ›", Qt::Key_PageDown, [this] { wall_->turnTo(wall_->page() + 1); }));
    addToolBarBreak();
    addToolBar(stationBar_);
    if (home_.demo)
        demoBars_ = {
            new DemoBar(
                home_, [this] { editCamera({}); }, [this] { findChild<QAction*>("restoreBackup")->trigger(); }),
            makeSceneBar(*home_.demo)};
    for (QToolBar* bar : std::as_const(demoBars_)) {
        addToolBarBreak();
        addToolBar(bar);
    }
}

void MainWindow::updateFromState() {
    const Settings& settings = home_.station.settings();
    const CameraSettings* selected = current().station.settings().camera(current().selection.camera());
    stationBar_->setVisible(stations_.all().size() > 1 && !stateBeforeBare_);
    for (QAction* action : std::as_const(cameraActions_))
        action->setEnabled(selected != nullptr);
    hideWhatIsNotAllowed();
    findChild<QAction*>("pauseCamera")->setText(selected && selected->paused ? tr("Resu&me") : tr("&Pause"));

    const bool demo = settings.hasDemo();
    const QString title = demo ? tr("Demo") : settings.stationName();
    setWindowTitle(stations_.attached ? tr("%1 (headless station)").arg(title) : title);
    for (QToolBar* bar : std::as_const(demoBars_))
        bar->setVisible(demo && !stateBeforeBare_);
}

/// A hidden action's keys do nothing either.
void MainWindow::hideWhatIsNotAllowed() {
    const Context& context = current();
    const auto showIf = [this](bool isAllowed, std::initializer_list<const char*> handles) {
        for (const char* handle : handles)
            findChild<QAction*>(handle)->setVisible(isAllowed);
    };
    showIf(context.may(Action::Watch), {"listen"});
    showIf(context.may(Action::Review), {"replay", "log", "health"});
    showIf(context.may(Action::Control), {"snapshotOne", "reconnect"});
    showIf(context.may(Action::Configure),
           {"acceptView", "forgetViews", "pauseCamera", "timeouts", "edit", "settings"});
    showIf(context.administers(), {"add", "remove", "people", "audit"});

    // These two concern all stations. A window with no cameras of its own has only the other stations' to go by.
    const auto mayAnywhere = [this](Action action) {
        return std::ranges::any_of(stations_.all(), [&](const auto& one) {
            const bool isEmptyHome = one->isHome() && one->station.cameras().empty() && stations_.all().size() > 1;
            return one->may(action) && !isEmptyHome;
        });
    };
    showIf(mayAnywhere(Action::Review), {"review"});
    showIf(mayAnywhere(Action::Control), {"snapshot"});
}

void MainWindow::setBare(bool bare) {
    if (bare == stateBeforeBare_.has_value())
        return;
    if (bare) {
        stateBeforeBare_ = saveState(docksVersion);
        toolBar_->hide();
        panel_->hide();
    } else {
        restoreState(*std::exchange(stateBeforeBare_, std::nullopt), docksVersion);
    }
    menuBar()->setVisible(!bare);
    statusBar()->setVisible(!bare);
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, bare));
    updateFromState();
}

CameraDialog* MainWindow::openCameraDialog(Context& context, const QString& name) {
    auto* dialog = context.own(new CameraDialog(context, name, this));
    dialog->setWindowTitle(context.titleOf(dialog->windowTitle()));
    dialog->onWantsAnother = [this, &context] { openCameraDialog(context, {}); };
    openOwned(dialog);
    return dialog;
}

void MainWindow::removeCamera(const QString& name) {
    Context& context = current();
    const auto remove = [this, &context, name] {
        const QString problem = context.station.change([&](Settings& settings) {
            if (const CameraSettings* camera = settings.camera(name))
                watchpost::removeCamera(settings, QString(camera->id()));
        });
        statusBar()->showMessage(problem, 8000);
    };
    context.own(askToConfirm(this,
                             {.title = tr("Remove camera"),
                              .text = tr("Remove %1 from the wall? Its recordings stay.").arg(context.titleOf(name)),
                              .verb = tr("&Remove")},
                             remove));
}

} // namespace watchpost
