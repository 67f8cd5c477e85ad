#include "ui/settings/privacy_editor.h"

#include "ui/settings/zone_canvas.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace watchpost {

PrivacyEditor::PrivacyEditor(const Shapes& privacy, int rotation)
    : canvas_(named(new ZoneCanvas({.zones = privacy}), "privacy", tr("Privacy mask"))),
      steeringWarning_(named(makeParagraph("▲ " + tr("This camera may be steered. The mask stays at its place in the "
                                                     "picture, so after a move it no longer covers the same things."),
                                           "warning"),
                             "steeringWarning")),
      rotation_(rotation) {
    canvas_->look = ZoneCanvas::Look::Filled;
    auto* layout = new QVBoxLayout(this);
    QHBoxLayout* tools =
        makeRow({makeParagraph(tr("Drag a rectangle over what must never be shown, recorded or sent. For another "
                                  "shape, click one corner after another.")),
                 named(makeButton(tr("Remove shape"), this, [this] { canvas_->removeSelected(); }), "removeMask"),
                 named(makeButton(tr("Undo"), this, [this] { canvas_->undo(); }), "undoMask")});
    tools->setStretch(0, 1);
    layout->addLayout(tools);
    layout->addWidget(canvas_, 1);
    layout->addWidget(steeringWarning_);
    layout->addWidget(makeParagraph(
        tr("With a mask, this computer decodes and encodes all of the camera's video, which takes about half a "
           "processor core for 1080p. If it cannot keep up, it records fewer frames. Many cameras can put a mask on by "
           "themselves, on their own web page, and that costs nothing. Footage from before the mask stays as it is."),
        "quiet"));
}

void PrivacyEditor::setPicture(const QImage& picture) { canvas_->setPicture(picture); }

void PrivacyEditor::setRotation(int rotation) { canvas_->turn(rotation - std::exchange(rotation_, rotation)); }

void PrivacyEditor::setMayBeSteered(bool mayBeSteered) { steeringWarning_->setVisible(mayBeSteered); }

Shapes PrivacyEditor::privacy() const { return canvas_->shapes(); }

} // namespace watchpost
