#include "ui/settings/place_editor.h"

#include "ui/common/widgets.h"
#include "ui/settings/objects_page.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace watchpost {

PlaceEditor::PlaceEditor(Context& context, const std::vector<PlaceSettings>& places)
    : canvas_(named(new PlaceCanvas(places), "places", tr("Places"))),
      name_(named(new QLineEdit, "placeName", tr("Name of the place"))),
      loiter_(named(new QSpinBox, "loiter", tr("Loitering after"))),
      remove_(named(makeButton(tr("Remove"), this, [this] { canvas_->removeSelected(); }), "removePlace")),
      ofLine_(buildSides()), ofArea_(buildLoitering()) {
    auto* tool = named(new QComboBox, "placeTool", tr("What a drag draws"));
    tool->addItems({tr("A line, to tell who crosses it"), tr("An area, to tell who is in it")});
    connect(tool, &QComboBox::currentIndexChanged, this, [this](int index) { canvas_->drawsAreas = index == 1; });
    name_->setMaxLength(longestName);
    connect(name_, &QLineEdit::textEdited, this, [this](const QString& name) {
        canvas_->selected()->name = name.trimmed();
        canvas_->update();
    });
    canvas_->onSelected = [this] { showSelected(); };
    canvas_->onDrawn = [this] {
        name_->setFocus();
        name_->selectAll();
    };

    auto* layout = new QVBoxLayout(this);
    layout->addLayout(makeRow({makeLabel(tr("Drag on the picture to draw")), tool, stretch}));
    layout->addWidget(canvas_, 1);
    layout->addLayout(makeRow({makeLabel(tr("Name")), name_, ofLine_, ofArea_, remove_}));
    layout->addWidget(makeParagraph(tr("Draw on the ground, since people count by their feet. Drag a corner to move "
                                       "it, and the middle of an area's edge to add one."),
                                    "quiet"));
    if (context.station.settings().model.isEmpty())
        layout->addWidget(new ObjectsPage(context, ObjectsPage::Form::Brief));
    showSelected();
}

QWidget* PlaceEditor::buildSides() {
    sides_ = {named(new QLineEdit, "leftSide", tr("Name of one side")),
              named(new QLineEdit, "rightSide", tr("Name of the other side"))};
    sides_[0]->setPlaceholderText(tr("left"));
    sides_[1]->setPlaceholderText(tr("right"));
    for (QLineEdit* side : sides_) {
        side->setMaxLength(longestName);
        connect(side, &QLineEdit::textEdited, this, &PlaceEditor::takeSides);
    }
    QPushButton* swap = makeButton(tr("Swap"), this, [this] {
        const QString first = sides_[0]->text();
        sides_[0]->setText(sides_[1]->text());
        sides_[1]->setText(first);
        takeSides();
    });
    auto* row = new QWidget;
    row->setLayout(makeRow({makeLabel(tr("Its sides")), sides_[0], sides_[1], named(swap, "swapSides")}));
    row->layout()->setContentsMargins({});
    return row;
}

QWidget* PlaceEditor::buildLoitering() {
    loiter_->setRange(0, PlaceSettings::longestLoiterSeconds);
    loiter_->setSuffix(" s");
    loiter_->setSpecialValueText(tr("Never"));
    connect(loiter_, &QSpinBox::valueChanged, this,
            [this](int seconds) { canvas_->selected()->loiter = std::chrono::seconds(seconds); });
    auto* row = new QWidget;
    row->setLayout(makeRow({makeLabel(tr("Loitering after")), loiter_}));
    row->layout()->setContentsMargins({});
    return row;
}

void PlaceEditor::takeSides() {
    QStringList words;
    for (const QLineEdit* side : sides_)
        words << (side->text().trimmed().isEmpty() ? side->placeholderText() : side->text().trimmed());
    const bool isUnnamed = sides_[0]->text().trimmed().isEmpty() && sides_[1]->text().trimmed().isEmpty();
    canvas_->selected()->sides = isUnnamed ? QStringList() : words;
    canvas_->update();
}

void PlaceEditor::showSelected() {
    const PlaceSettings* place = canvas_->selected();
    const QSignalBlocker quiet(loiter_);
    name_->setText(place ? place->name : QString());
    loiter_->setValue(place ? static_cast<int>(toSeconds(place->loiter)) : 0);
    name_->setEnabled(place != nullptr);
    remove_->setEnabled(place != nullptr);
    loiter_->setEnabled(place && !place->isLine());
    sides_[0]->setText(place ? place->sides.value(0) : QString());
    sides_[1]->setText(place ? place->sides.value(1) : QString());
    ofLine_->setVisible(place && place->isLine());
    ofArea_->setVisible(place && !place->isLine());
}

} // namespace watchpost
