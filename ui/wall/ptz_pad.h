// Steers the camera of an enlarged tile, by the pad's buttons and by the tile's keys. The camera moves only while a
// button or key is held, so whatever could hide a release ends the move.
#pragma once

#include "camera/contract/camera.h"
#include "ui/common/widgets.h"

#include <QCoreApplication>
#include <QFrame>

#include <set>

class QLabel;
class QMenu;

namespace watchpost {

class PtzPad final : public QFrame {
    Q_DECLARE_TR_FUNCTIONS(PtzPad)

public:
    /// `arrowsAreFree` returns false while the arrow keys pan the zoomed picture.
    PtzPad(std::shared_ptr<Camera> camera, QWidget* tile, std::function<bool()> arrowsAreFree);

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void hideEvent(QHideEvent* /*event*/) override { releaseAll(); }
    void showEvent(QShowEvent* /*event*/) override;
    void mousePressEvent(QMouseEvent* /*event*/) override {}
    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override {}

    bool takeKey(const QKeyEvent& event);
    void hold(int key, bool held);
    void releaseAll();
    void goTo(std::size_t preset);
    void place();
    void say(const QString& problem);
    Async<> steer(std::shared_ptr<Camera> camera, Async<> command);
    Async<> listPresets(std::shared_ptr<Camera> camera);

    std::shared_ptr<Camera> camera_;
    std::function<bool()> arrowsAreFree_;
    QLabel* problem_;
    QMenu* menu_;
    std::vector<PtzPreset> presets_;
    std::set<int> held_;
    Job command_;
    Job listing_;
};

} // namespace watchpost
