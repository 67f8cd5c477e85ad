// The wall, the deadline panel, and the menus that lead everywhere else.
#pragma once

#include "ui/context.h"

#include <QCoreApplication>
#include <QMainWindow>

namespace watchpost {

class Wall;

class MainWindow final : public QMainWindow {
    Q_DECLARE_TR_FUNCTIONS(MainWindow)
public:
    /// Closing the window only calls `quit`; it stays open until the program ends.
    MainWindow(Context& context, std::function<void()> quit);

    void present(bool kiosk);
    void rememberState();

private:
    void closeEvent(QCloseEvent* event) override;
    QMenu* createPopupMenu() override { return nullptr; }

    QAction* makeAction(const char* handle, const QString& text, const QKeySequence& keys, std::function<void()> run);
    void buildStationMenu();
    void buildCameraMenu();
    void buildViewMenu();
    void buildToolBars();
    void followState();
    void setBare(bool bare);
    void editCamera(const QString& name);
    void removeCamera(const QString& name);
    template <class Window>
    Window* showWindow();

    Context& context_;
    std::function<void()> quit_;
    Wall* wall_;
    QDockWidget* panel_;
    QToolBar* toolBar_ = nullptr;
    QList<QToolBar*> demoBars_;
    QList<QAction*> cameraActions_;
    std::optional<QByteArray> stateBeforeBare_;
    bool kiosk_ = false;
};

} // namespace watchpost
