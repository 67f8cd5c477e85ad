#include "ui/settings/place_editor.h"

#include "ui/common/widgets.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace watchpost {

PlaceEditor::PlaceEditor(const std::vector<PlaceSettings>& places, bool hasModel)
    : canvas_(named(new PlaceCanvas(places), "places", tr("Places"))),
      name_(named(new QLineEdit, "placeName", tr("Name of the place"))),
      loiter_(named(new QSpinBox, "loiter", tr("Loitering after"))),
      remove_(named(makeButton(tr("Remove"), this, [this] { canvas_->removeSelected(); }), "removePlace")) {
    auto* tool = named(new QComboBox, "placeTool", tr("What a drag draws"));
    tool->addItems({tr("A line, to tell who crosses it"), tr("An area, to tell who is in it")});
    connect(tool, &QComboBox::currentIndexChanged, this, [this](int index) { canvas_->drawsAreas = index == 1; });
    name_->setMaxLength(longestName);
    connect(name_, &QLineEdit::textEdited, this, [this](const QString& name) {
        canvas_->selected()->name = name.trimmed();
        canvas_->update();
    });
    loiter_->setRange(0, PlaceSettings::longestLoiterSeconds);
    loiter_->setSuffix(" s");
    loiter_->setSpecialValueText(tr("Never"));
    connect(loiter_, &QSpinBox::valueChanged, this,
            [this](int seconds) { canvas_->selected()->loiter = std::chrono::seconds(seconds); });
    canvas_->onSelected = [this] { showSelected(); };

    auto* layout = new QVBoxLayout(this);
    layout->addLayout(makeRow({makeLabel(tr("Drag on the picture to draw")), tool, stretch}));
    layout->addWidget(canvas_, 1);
    layout->addLayout(makeRow({makeLabel(tr("Name")), name_, makeLabel(tr("Loitering after")), loiter_, remove_}));
    layout->addWidget(makeParagraph(tr("Draw on the ground, since people count by their feet. Drag a corner to move "
                                       "it, and the middle of an area's edge to add one."),
                                    "quiet"));
    if (!hasModel)
        layout->addWidget(makeParagraph("▲ " + tr("Places need a model: see Objects in Settings."), "warning"));
    showSelected();
}

void PlaceEditor::showSelected() {
    const PlaceSettings* place = canvas_->selected();
    const QSignalBlocker quiet(loiter_);
    name_->setText(place ? place->name : QString());
    loiter_->setValue(place ? static_cast<int>(toSeconds(place->loiter)) : 0);
    name_->setEnabled(place != nullptr);
    remove_->setEnabled(place != nullptr);
    loiter_->setEnabled(place && !place->isLine());
}

} // namespace watchpost
