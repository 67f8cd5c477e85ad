#include "ui/wall/ptz_pad.h"

#include "camera/base/fault.h"
#include "core/finally.h"

#include <QGridLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QTransform>

namespace watchpost {
namespace {

constexpr double usualSpeed = 0.5;

struct Control {
    Qt::Key key;
    const char* handle;
    const char* sign;
    const char* words;
    int row;
    int column;
    PtzVelocity velocity;
};

constexpr std::array<Control, 6> controls{{
    {Qt::Key_Up, "tiltUp", "▲", QT_TRANSLATE_NOOP("PtzPad", "Tilt up"), 0, 1, {.tilt = 1}},
    {Qt::Key_Left, "panLeft", "◀", QT_TRANSLATE_NOOP("PtzPad", "Pan left"), 1, 0, {.pan = -1}},
    {Qt::Key_Right, "panRight", "▶", QT_TRANSLATE_NOOP("PtzPad", "Pan right"), 1, 2, {.pan = 1}},
    {Qt::Key_Down, "tiltDown", "▼", QT_TRANSLATE_NOOP("PtzPad", "Tilt down"), 2, 1, {.tilt = -1}},
    {Qt::Key_I, "zoomIn", "+", QT_TRANSLATE_NOOP("PtzPad", "Zoom the lens in"), 0, 3, {.zoom = 1}},
    {Qt::Key_O, "zoomOut", "−", QT_TRANSLATE_NOOP("PtzPad", "Zoom the lens out"), 2, 3, {.zoom = -1}},
}};

} // namespace

PtzPad::PtzPad(std::shared_ptr<Camera> camera, QWidget* tile, std::function<bool()> arrowsAreFree)
    : QFrame(tile), camera_(std::move(camera)), arrowsAreFree_(std::move(arrowsAreFree)),
      problem_(named(makeParagraph({}, "danger"), "ptzProblem")), menu_(named(new QMenu(this), "presets")) {
    setObjectName("ptzPad");
    auto* grid = new QGridLayout(this);
    grid->setSpacing(4);
    for (const Control& control : controls) {
        auto* button = named(new QPushButton(control.sign), control.handle, tr(control.words));
        button->setToolTip(tr(control.words) + " (" + QKeySequence(control.key).toString(QKeySequence::NativeText) +
                           ')');
        button->setFocusPolicy(Qt::NoFocus);
        button->setFixedSize(42, 34);
        connect(button, &QPushButton::pressed, this, [this, key = control.key] { hold(key, true); });
        connect(button, &QPushButton::released, this, [this, key = control.key] { hold(key, false); });
        grid->addWidget(button, control.row, control.column);
    }
    auto* presets = new QPushButton(tr("Presets"));
    presets->setFocusPolicy(Qt::NoFocus);
    presets->setMenu(menu_);
    grid->addWidget(presets, 3, 0, 1, 4);
    grid->addWidget(problem_, 4, 0, 1, 4);
    tile->installEventFilter(this);
    say({});
}

void PtzPad::showEvent(QShowEvent* /*event*/) {
    place();
    listing_.start("asking for presets", listPresets(camera_));
}

void PtzPad::place() {
    constexpr int margin = 14;
    const int width = 200;
    resize(width, std::max(heightForWidth(width), minimumSizeHint().height()));
    move(parentWidget()->rect().bottomRight() - rect().bottomRight() - QPoint(margin, margin));
}

void PtzPad::say(const QString& problem) {
    problem_->setText(capitalised(problem));
    problem_->setVisible(!problem.isEmpty());
    layout()->activate();
    place();
}

bool PtzPad::eventFilter(QObject* /*watched*/, QEvent* event) {
    switch (event->type()) {
    case QEvent::KeyPress:
    case QEvent::KeyRelease:
        return isVisible() && takeKey(*static_cast<QKeyEvent*>(event));
    case QEvent::FocusOut:
    case QEvent::WindowDeactivate:
    case QEvent::WindowBlocked:
        releaseAll();
        return false;
    case QEvent::Resize:
        place();
        return false;
    default:
        return false;
    }
}

bool PtzPad::takeKey(const QKeyEvent& event) {
    const int key = event.key();
    const bool pressed = event.type() == QEvent::KeyPress;
    if (pressed && key >= Qt::Key_1 && key <= Qt::Key_9 && !event.isAutoRepeat()) {
        goTo(key - Qt::Key_1);
        return true;
    }
    const auto control = std::ranges::find(controls, key, &Control::key);
    const bool ours = control != controls.end() && !event.modifiers().testFlag(Qt::ControlModifier) &&
                      (control->velocity.zoom != 0 || arrowsAreFree_());
    if (!ours && !held_.contains(key))
        return false;
    if (!event.isAutoRepeat())
        hold(key, pressed);
    return true;
}

void PtzPad::hold(int key, bool held) {
    if (held ? !held_.insert(key).second : held_.erase(key) == 0)
        return;
    QPointF onScreen;
    double zoom = 0;
    for (const Control& control : controls) {
        const double speed = held_.contains(control.key) ? usualSpeed : 0;
        onScreen += QPointF(control.velocity.pan, control.velocity.tilt) * speed;
        zoom += control.velocity.zoom * speed;
    }
    // The arrows mean the picture as it is shown, and the camera knows nothing of its rotation.
    const QPointF way = QTransform().rotate(camera_->settings().orientation.rotation).map(onScreen);
    if (const PtzVelocity velocity{way.x(), way.y(), zoom}; velocity == PtzVelocity())
        command_.cancel();
    else
        command_.start("steering \"" + camera_->name() + '"', steer(camera_, camera_->move(velocity)));
}

void PtzPad::releaseAll() {
    if (!held_.empty()) {
        held_.clear();
        command_.cancel();
    }
}

void PtzPad::goTo(std::size_t preset) {
    held_.clear();
    if (preset < presets_.size())
        command_.start("steering \"" + camera_->name() + '"',
                       steer(camera_, camera_->goToPreset(presets_[preset].token)));
    else
        command_.cancel();
}

Async<> PtzPad::steer(std::shared_ptr<Camera> /*camera*/, Async<> command) {
    say({});
    const Result<> ending = co_await attempt(std::move(command));
    if (!ending.ok())
        say(explain(ending.error()));
}

Async<> PtzPad::listPresets(std::shared_ptr<Camera> camera) {
    const auto listed = co_await attempt(camera->presets());
    presets_ = listed.ok() ? listed.value() : std::vector<PtzPreset>();
    menu_->clear();
    for (std::size_t index = 0; index < presets_.size(); ++index) {
        const QString key = index < 9 ? '\t' + QString::number(index + 1) : QString();
        menu_->addAction(literal(presets_[index].name) + key, this, [this, index] { goTo(index); });
    }
    if (presets_.empty())
        menu_->addAction(tr("The camera lists none"))->setEnabled(false);
    say(listed.ok() ? QString() : explain(listed.error()));
}

} // namespace watchpost
