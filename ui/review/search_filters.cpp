#include "ui/review/search_filters.h"

#include "camera/base/fault.h"
#include "camera/base/words.h"
#include "ui/common/widgets.h"
#include "ui/review/time_field.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QMenu>
#include <QPushButton>

namespace watchpost {
namespace {

constexpr int anyTime = 0;
constexpr int typedTimes = -1;

std::optional<Colour> colourOf(const QComboBox& choice) {
    return choice.currentIndex() > 0 ? std::optional(static_cast<Colour>(choice.currentIndex() - 1)) : std::nullopt;
}

} // namespace

SearchFilters::SearchFilters()
    : period_(named(new QComboBox, "searchPeriod", tr("Period"))),
      from_(named(new TimeField, "searchFrom", tr("From"))), to_(named(new TimeField, "searchTo", tr("To"))),
      cameras_(named(new QPushButton, "searchCameras", tr("Cameras"))), cameraMenu_(new QMenu(this)),
      label_(named(new QComboBox, "searchLabel", tr("Object"))),
      upper_(named(makeColourChoice(tr("Top or vehicle: any colour"), tr("Top or vehicle: %1")), "searchUpper",
                   tr("Colour of the top or the vehicle"))),
      lower_(named(makeColourChoice(tr("Bottom: any colour"), tr("Bottom: %1")), "searchLower",
                   tr("Colour of the trousers or the skirt"))) {
    for (const auto& [words, days] : {std::pair{tr("Any time"), anyTime},
                                      {tr("The last 24 hours"), 1},
                                      {tr("The last 7 days"), 7},
                                      {tr("The last 30 days"), 30},
                                      {tr("From … to …"), typedTimes}})
        period_->addItem(words, days);
    from_->setTime(wallTimeNow() - toMilliseconds(24h));
    to_->setTime(wallTimeNow());
    cameras_->setMenu(cameraMenu_);
    label_->addItem(tr("Anything"), QString());
    label_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    offer({}, usualLabels());
    setLayout(makeRow({period_, from_, to_, cameras_, label_, upper_, lower_, stretch}));
    layout()->setContentsMargins({});
    followChoices();
    connect(this, &SearchFilters::changed, this, &SearchFilters::followChoices);
    for (const QComboBox* choice : {period_, label_, upper_, lower_})
        connect(choice, &QComboBox::currentIndexChanged, this, &SearchFilters::changed);
    for (const TimeField* time : {from_, to_})
        connect(time, &QLineEdit::editingFinished, this, &SearchFilters::changed);
    connect(cameraMenu_, &QMenu::triggered, this, &SearchFilters::changed);
}

QComboBox* SearchFilters::makeColourChoice(const QString& any, const QString& form) {
    auto* choice = new QComboBox(this);
    choice->addItem(any);
    for (const QString& word : wordsOf<Colour>()) {
        QPixmap swatch(14, 14);
        swatch.fill(QColor(word == "brown" ? "saddlebrown" : word));
        choice->addItem(swatch, form.arg(word));
    }
    choice->setMaxVisibleItems(choice->count());
    return choice;
}

void SearchFilters::offer(const QStringList& rows, const QStringList& labels) {
    const QList<QAction*> offered = cameraMenu_->actions();
    for (const QString& row : rows) {
        if (std::ranges::none_of(offered, [&](const QAction* one) { return one->data() == row; })) {
            QAction* entry = cameraMenu_->addAction(literal(row));
            entry->setData(row);
            entry->setCheckable(true);
        }
    }
    for (const QString& label : labels) {
        if (label_->findData(label) < 0)
            label_->addItem(capitalised(label), label);
    }
}

void SearchFilters::setLooksEnabled(bool isEnabled) {
    for (QComboBox* choice : {label_, upper_, lower_})
        choice->setEnabled(isEnabled);
}

QStringList SearchFilters::tickedRows() const {
    QStringList rows;
    for (const QAction* entry : cameraMenu_->actions()) {
        if (entry->isChecked())
            rows << entry->data().toString();
    }
    return rows;
}

void SearchFilters::followChoices() {
    for (TimeField* time : {from_, to_})
        time->setVisible(period_->currentData() == typedTimes);
    const QStringList rows = tickedRows();
    const QString several = rows.isEmpty() ? tr("All cameras") : tr("%1 cameras").arg(rows.size());
    cameras_->setText(rows.size() == 1 ? literal(rows.first()) : several);
}

SiteFootage::Search SearchFilters::question() const {
    const int days = period_->currentData().toInt();
    TimeRange range{days == anyTime ? 0 : wallTimeNow() - toMilliseconds(24h * days),
                    wallTimeNow() + toMilliseconds(1min)};
    if (days == typedTimes)
        range = {from_->time(), to_->time()};
    if (range.length() <= 0)
        throw BadRequest(tr("choose an end that is after the start"));
    return {range, tickedRows(), label_->currentData().toString(), {colourOf(*upper_), colourOf(*lower_)}};
}

} // namespace watchpost
