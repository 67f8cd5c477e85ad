#include "ui/main_window.h"

#include "ui/deadlines/deadline_panel.h"
#include "ui/log/log_window.h"
#include "ui/notifier.h"
#include "ui/review/review_window.h"
#include "ui/settings/camera_dialog.h"
#include "ui/settings/settings_dialog.h"
#include "ui/status_bar.h"
#include "ui/theme.h"
#include "ui/wall/demo_bar.h"
#include "ui/wall/layout_menu.h"
#include "ui/widgets.h"

#include "ui/autostart.h"
#include "ui/health/health_window.h"
#include "ui/help.h"
#include <QApplication>
#include <QCloseEvent>
#include <QDesktopServices>
#include <QDockWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QScreen>
#include <QToolButton>

namespace watchpost {

MainWindow::MainWindow(Context& context, std::function<void()> quit, const QStringList& command)
    : context_(context), quit_(std::move(quit)), wall_(new Wall(context)), panel_(new QDockWidget(tr("&Deadlines"))) {
    QLabel* alarm = named(makeParagraph({}, "alarm"), "alarm");
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(alarm);
    column->addWidget(wall_, 1);
    setStatusBar(new StatusBar(context, alarm));

    panel_->setObjectName("deadlines");
    panel_->setTitleBarWidget(new QWidget);
    panel_->setWidget(new DeadlinePanel(context));
    addDockWidget(Qt::BottomDockWidgetArea, panel_);

    buildStationMenu(command);
    buildCameraMenu();
    buildViewMenu();
    menuBar()
        ->addMenu(tr("&Help"))
        ->addActions({makeAction("manual", tr("&Manual"), tr("F1"), [this] { showWindow<ManualWindow>(); }),
                      makeAction("keys", tr("&Keys"), tr("Ctrl+/"), [this] { showWindow<KeysWindow>(); })});
    buildToolBars();
    new Notifier(context, this);
    context.openTimeouts = [this](const QString& camera, std::optional<Limit> limit) {
        showWindow<SettingsDialog>()->showTimeout(camera, limit);
    };
    context.openLogEntry = [this](qint64 entry) { showWindow<LogWindow>()->showEntry(entry); };
    context.openReview = [this](const QString& camera, WallTime time) {
        showWindow<ReviewWindow>()->goTo(camera, time);
    };
    connect(&context.station, &Station::settingsChanged, this, [this] { followState(); });
    connect(&context.speaker, &Speaker::failed, this,
            [this](const QString& why) { statusBar()->showMessage(why, 8000); });
    connect(&context.selection, &Selection::changed, this, [this] { followState(); });
}

void MainWindow::present(bool kiosk) {
    constexpr QSize frame(16, 48); // The window manager adds it, and would push the status bar off a small screen.
    resize(QSize(1280, 820).boundedTo(screen()->availableSize() - frame));
    resizeDocks({panel_}, {height() * 3 / 8}, Qt::Vertical);
    restoreGeometry(context_.preferences.value("geometry").toByteArray());
    restoreState(context_.preferences.value("docks").toByteArray());
    kiosk_ = kiosk;
    followState();
    setBare(kiosk || isFullScreen());
    show();
}

void MainWindow::rememberState() {
    if (kiosk_)
        return;
    context_.preferences.set("geometry", saveGeometry());
    context_.preferences.set("docks", stateBeforeBare_.value_or(saveState()));
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->ignore();
    if (kiosk_ || qApp->isSavingSession()) // A question would hold up a logout.
        quit_();
    else
        background_.close();
}

template <class Window>
Window* MainWindow::showWindow() {
    Window* window = nullptr;
    for (QObject* child : children())
        window = window ? window : dynamic_cast<Window*>(child);
    if (!window || !window->isVisible()) {
        delete window;
        window = new Window(context_, this);
        window->setAttribute(Qt::WA_DeleteOnClose);
    }
    window->show();
    window->raise();
    window->activateWindow();
    return window;
}

QAction* MainWindow::makeAction(const char* handle, const QString& text, const QKeySequence& keys,
                                std::function<void()> run) {
    // The window holds it too, so that its keys work while the menus are hidden.
    QAction* action = addAction(text, keys, this, std::move(run));
    action->setObjectName(handle);
    return action;
}

QAction* MainWindow::addSwitch(QMenu* menu, const char* key, const QString& text, bool standard) {
    QAction* action = named(menu->addAction(text), key);
    action->setCheckable(true);
    const auto follow = [=, this] { action->setChecked(context_.preferences.value(key, standard).toBool()); };
    follow();
    connect(menu, &QMenu::aboutToShow, action, follow);
    connect(action, &QAction::triggered, this, [this, key](bool on) { context_.preferences.set(key, on); });
    return action;
}

void MainWindow::buildStationMenu(const QStringList& command) {
    QMenu* menu = menuBar()->addMenu(tr("&Station"));
    menu->addAction(makeAction("add", tr("&Add camera…"), QKeySequence::New, [this] { editCamera({}); }));
    menu->addAction(makeAction("snapshot", tr("S&napshot all"), tr("Ctrl+Shift+S"),
                               [this] { context_.station.requestSnapshots({}); }));
    menu->addAction(makeAction("folder", tr("Open the data &folder"), {}, [this] {
        QDesktopServices::openUrl(QUrl::fromLocalFile(context_.station.status().dataFolder));
    }));
    menu->addSeparator();
    menu->addAction(makeAction("settings", tr("&Settings…"), tr("Ctrl+,"), [this] { showWindow<SettingsDialog>(); }));
    addSwitch(menu, Background::key, tr("&Keep recording when closed"), false);
    menu->addAction(
        new AutostartAction(context_, command, [this](const QString& why) { statusBar()->showMessage(why); }, this));
    menu->addSeparator();
    menu->addAction(makeAction("quit", tr("&Quit"), tr("Ctrl+Q"), quit_));
    menu->actions().last()->setShortcutContext(Qt::ApplicationShortcut);
}

void MainWindow::buildCameraMenu() {
    const auto add = [this](const char* handle, const QString& text, const QKeySequence& keys, auto run) {
        cameraActions_ << makeAction(handle, text, keys, [this, run] { run(QString(context_.selection.camera())); });
    };
    add("enlarge", tr("En&large or return"), {},
        [this](const QString& name) { wall_->enlarge(wall_->enlarged() == name ? QString() : name); });
    add("snapshotOne", tr("&Snapshot"), tr("Ctrl+S"),
        [this](const QString& name) { context_.station.requestSnapshots({name}); });
    add("replay", tr("&Back ten seconds"), Qt::Key_Backspace, [this](const QString& name) {
        ReviewWindow* review = showWindow<ReviewWindow>();
        review->goTo(name, wallTimeNow() - toMilliseconds(10s));
        review->play();
    });
    add("listen", tr("S&ound on or off"), Qt::Key_M, [this](const QString& name) { wall_->toggleSound(name); });
    add("reconnect", tr("Re&connect now"), tr("F5"), [this](const QString& name) { context_.station.reconnect(name); });
    add("pauseCamera", tr("&Pause"), tr("Ctrl+P"), [this](const QString& name) {
        context_.station.change([&](Settings& settings) { settings.camera(name)->paused ^= true; });
    });
    add("timeouts", tr("&Timeouts…"), tr("Ctrl+T"), [this](const QString& name) { context_.openTimeouts(name, {}); });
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
    menu->addAction(makeAction("log", tr("&Cancellation log"), tr("Ctrl+L"), [this] { showWindow<LogWindow>(); }));
    menu->addAction(makeAction("review", tr("&Review"), tr("Ctrl+R"), [this] { showWindow<ReviewWindow>(); }));
    menu->addAction(makeAction("health", tr("&Health"), tr("Ctrl+H"), [this] { showWindow<HealthWindow>(); }));
    menu->addSeparator();
    menu->addMenu(new LayoutMenu(*wall_, context_.preferences, this));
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
    static_cast<QToolButton*>(toolBar_->widgetForAction(layouts))->setPopupMode(QToolButton::InstantPopup);

    if (context_.demo)
        demoBars_ = {new DemoBar(context_, [this] { editCamera({}); }), makeSceneBar(*context_.demo)};
    for (QToolBar* bar : std::as_const(demoBars_)) {
        addToolBarBreak();
        addToolBar(bar);
    }
}

void MainWindow::followState() {
    const Settings& settings = context_.station.settings();
    const CameraSettings* selected = settings.camera(context_.selection.camera());
    for (QAction* action : std::as_const(cameraActions_))
        action->setEnabled(selected != nullptr);
    findChild<QAction*>("pauseCamera")->setText(selected && selected->paused ? tr("Resu&me") : tr("&Pause"));

    const bool demo = settings.hasDemo();
    setWindowTitle(demo ? tr("Demo") : settings.stationName());
    for (QToolBar* bar : std::as_const(demoBars_))
        bar->setVisible(demo && !stateBeforeBare_);
}

void MainWindow::setBare(bool bare) {
    if (bare == stateBeforeBare_.has_value())
        return;
    if (bare) {
        stateBeforeBare_ = saveState();
        toolBar_->hide();
        panel_->hide();
    } else {
        restoreState(*std::exchange(stateBeforeBare_, std::nullopt));
    }
    menuBar()->setVisible(!bare);
    statusBar()->setVisible(!bare);
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, bare));
    followState();
}

void MainWindow::editCamera(const QString& name) { openOwned(new CameraDialog(context_, name, this)); }

void MainWindow::removeCamera(const QString& name) {
    auto* question = new QMessageBox(QMessageBox::NoIcon, tr("Remove camera"), {}, QMessageBox::Cancel, this);
    question->setTextFormat(Qt::PlainText);
    question->setText(tr("Remove %1 from the wall? Its recordings stay.").arg(name));
    connect(named(question->addButton(tr("&Remove"), QMessageBox::AcceptRole), "confirm"), &QPushButton::clicked, this,
            [this, name] {
                context_.station.change([&](Settings& settings) {
                    std::erase_if(settings.cameras, [&](const CameraSettings& camera) { return camera.name == name; });
                });
            });
    openOwned(question);
}

} // namespace watchpost
