// One camera on the wall. A picture that is not live is dimmed, and says how old it is and why.
#pragma once

#include "ui/common/context.h"
#include "ui/common/zoom.h"

#include <QCoreApplication>
#include <QWidget>

namespace watchpost {

class PtzPad;

class Tile final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(Tile)
public:
    Tile(std::shared_ptr<Camera> camera, CameraKey key, QWidget* parent);
    ~Tile() override;

    [[nodiscard]] Camera& camera() const { return *camera_; }
    [[nodiscard]] QString title() const { return objectName(); }
    void setTitle(const QString& title);
    [[nodiscard]] const CameraKey& key() const { return key_; }
    void setEnlarged(bool enlarged);
    void setSelected(bool selected);
    /// Being heard changes only the tile's caption.
    void setHeard(bool heard) { heard_ = heard; }
    /// A scene of this demo may put its captions on the tile.
    void setDemo(const DemoControls* demo) { demo_ = demo; }
    /// Watchpost is quitting, so a camera that has no picture is not in trouble.
    void showStopping() { stopping_ = true; }

    [[nodiscard]] bool zoomed() const { return zoom_.zoomed(); }
    /// The anchor, in the tile's pixels, stays where it is.
    void zoom(double factor, QPointF anchor);
    void pan(QPointF pixels);

private:
    struct Caption {
        QString state;
        QColor colour;
        int width = 0;
        QString brief; ///< A shorter text, for a tile that is too narrow for `state`.
        bool operator==(const Caption&) const = default;
    };

    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override {
        pictureRect_ = {};
        requestPictures();
    }
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void timerEvent(QTimerEvent* /*event*/) override { refresh(); }

    void requestPictures();
    void refresh();
    [[nodiscard]] StreamKind shownStream() const;
    [[nodiscard]] bool isLive(StreamKind stream) const;
    [[nodiscard]] Caption caption() const;
    [[nodiscard]] Caption captionWhileNotLive() const;
    [[nodiscard]] QStringList remarksOn(const CameraActivity& activity) const;
    [[nodiscard]] QString streamInWords() const;
    [[nodiscard]] QStringList explanation() const;
    void paintCaption(QPainter& painter);
    void paintExplanation(QPainter& painter, int bottom) const;
    [[nodiscard]] QString story() const;
    /// Returns the top edge of the footnote.
    int paintFootnote(QPainter& painter, const QString& text, const QColor& colour) const;
    void paintMotion(QPainter& painter, const Picture& picture) const;

    [[nodiscard]] QRect shownRect() const { return pictureRect_.isEmpty() ? rect() : pictureRect_; }

    std::shared_ptr<Camera> camera_;
    CameraKey key_;
    bool enlarged_ = false;
    bool selected_ = false;
    bool onScreen_ = false;
    Zoom zoom_;
    PtzPad* pad_ = nullptr;
    bool heard_ = false;
    bool stopping_ = false;
    const DemoControls* demo_ = nullptr;
    QRect pictureRect_;
    Caption paintedCaption_;
    QPixmap captionPixmap_;
};

} // namespace watchpost
