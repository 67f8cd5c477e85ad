// The wall, the deadline panel, and the menus that lead everywhere else.
#pragma once

#include "ui/common/context.h"
#include "ui/common/stations.h"
#include "ui/common/widgets.h"
#include "ui/desktop/background.h"

#include <QCoreApplication>
#include <QMainWindow>

class QStackedWidget;

namespace watchpost {

class CameraDialog;
class Wall;

class MainWindow final : public QMainWindow {
    Q_DECLARE_TR_FUNCTIONS(MainWindow)
public:
    /// `quit` only begins the shutdown, and the window stays until the program ends. `command` starts Watchpost again.
    MainWindow(Stations& stations, std::function<void()> quit, const QStringList& command);

    void bringBack() { background_.bringBack(); }
    void present(bool kiosk);
    void rememberState();
    /// Shows that Watchpost is quitting.
    void showStopping();

private:
    void closeEvent(QCloseEvent* event) override;
    QMenu* createPopupMenu() override { return nullptr; }

    QAction* makeAction(const char* handle, const QString& text, const QKeySequence& keys, std::function<void()> run);
    QAction* addSwitch(QMenu* menu, const char* key, const QString& text, bool standard);
    void buildStationMenu(const QStringList& command);
    void buildCameraMenu();
    void buildViewMenu();
    void buildToolBars();
    void updateFromState();
    void hideWhatIsNotAllowed();
    void setBare(bool bare);
    void editCamera(const QString& name) { openCameraDialog(current(), name); }
    CameraDialog* openCameraDialog(Context& context, const QString& name);
    void mend(Context& context, const Check& check);
    void acceptView(Context& context, const QString& camera);
    Async<> setAway(std::shared_ptr<Station> remote, Station& station);
    void removeCamera(const QString& name);
    void takeIn(Context& context);
    /// Each station has its own window of each type.
    template <class Window>
    Window* showWindow(Context& context);
    [[nodiscard]] Context& current() const { return stations_.current(); }

    Stations& stations_;
    Context& home_;
    std::function<void()> quit_;
    BackgroundRunning background_{home_, *this, quit_};
    Wall* wall_;
    QDockWidget* panel_;
    QStackedWidget* panels_;
    QToolBar* stationBar_ = nullptr;
    QToolBar* toolBar_ = nullptr;
    QList<QToolBar*> demoBars_;
    QList<QAction*> cameraActions_;
    std::optional<QByteArray> stateBeforeBare_;
    bool kiosk_ = false;
    Job settingMode_;
};

} // namespace watchpost
