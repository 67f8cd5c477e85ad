#include "ui/settings/storage_page.h"

#include "ui/common/widgets.h"
#include "ui/settings/term_box.h"
#include "ui/settings/terms_diagram.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace watchpost {
namespace {

QStringList camerasWithOwnTerms(const Settings& settings) {
    QStringList names;
    for (const CameraSettings& camera : settings.cameras) {
        if (camera.keepDays || camera.keepQuietDays || camera.keepObjectsDays)
            names << camera.name;
    }
    constexpr qsizetype mostNames = 6;
    return names.size() > mostNames ? names.first(mostNames) << "…" : names;
}

} // namespace

StoragePage::StoragePage(const Settings& settings, Station& station) : storage_(settings.storage) {
    const QString folder = station.status().dataFolder;
    auto* terms = new TermsDiagram(station);
    terms->show(storage_);
    auto* form = new QFormLayout(this);
    form->setFieldGrowthPolicy(QFormLayout::FieldsStayAtSizeHint);
    auto* chosen = named(new QLineEdit(storage_.folder), "dataFolder", tr("Data folder"));
    chosen->setPlaceholderText(folder);
    chosen->setMinimumWidth(420);
    QLabel* effect = named(makeLabel({}, "warning"), "dataFolderNote");
    const auto follow = [this, effect, folder](const QString& text) {
        storage_.folder = text.trimmed();
        effect->setText(storage_.folder.isEmpty() || storage_.folder == folder
                            ? QString()
                            : tr("It is used from the next start, unless --data-dir is given. The recordings so far "
                                 "stay in\n%1; move them while Watchpost is closed.")
                                  .arg(folder));
        effect->setVisible(!effect->text().isEmpty());
    };
    connect(chosen, &QLineEdit::textChanged, this, follow);
    form->addRow(tr("Data folder"), makeRow({chosen, makeButton(tr("&Choose…"), this, [this, chosen, folder] {
                                                 askForFolder(this, folder,
                                                              std::bind_front(&QLineEdit::setText, chosen));
                                             })}));
    form->addRow(QString(), effect);
    follow(storage_.folder);

    const auto addBox = [&](const QString& label, const QString& unit, double least, double most, double value,
                            auto store) {
        auto* box = new QDoubleSpinBox;
        box->setRange(least, most);
        box->setDecimals(1);
        box->setSuffix(' ' + unit);
        box->setValue(value);
        box->setMinimumWidth(130);
        connect(box, &QDoubleSpinBox::valueChanged, this, store);
        connect(box, &QDoubleSpinBox::valueChanged, this, [this, terms] { terms->show(storage_); });
        form->addRow(label, box);
        return box;
    };
    const auto addSpan = [&](const QString& label, double least, double most, Milliseconds& field) {
        addBox(label, "s", least, most, toSeconds(field),
               [&field](double value) { field = Milliseconds(std::llround(value * 1000)); });
    };
    const auto addLimit = [&](const char* handle, const QString& label, const QString& unit, double most, double shown,
                              auto& field) {
        QDoubleSpinBox* box = addBox(label, unit, 0, most, shown, [&field](double value) { field = value; });
        box->setObjectName(handle);
        box->setSpecialValueText(tr("No limit"));
    };
    addSpan(tr("Record &before motion"), 0, 60, storage_.preRoll);
    addSpan(tr("Record a&fter motion"), 0, 600, storage_.postRoll);
    addSpan(tr("Start a new file &every"), 1, 3600, storage_.clipLength);
    const auto addTier = [&](const char* handle, const QString& label, std::optional<double>& field) {
        auto* box = named(new TermBox(field, tr("As long as events")), handle);
        connect(box, &QDoubleSpinBox::valueChanged, this, [this, box, terms, &field] {
            field = box->days();
            terms->show(storage_);
        });
        form->addRow(label, box);
    };
    addTier("stationQuietDays", tr("Keep e&verything for"), storage_.keepQuietDays);
    addLimit("stationKeepDays", tr("&Keep events for"), tr("days"), 36500,
             storage_.keepDays.value_or(StorageSettings::usualKeepDays), storage_.keepDays);
    addTier("stationObjectsDays", tr("Keep &people and objects for"), storage_.keepObjectsDays);
    addLimit("mostGigabytes", tr("Use at &most"), tr("GB"), 1e6, storage_.mostGigabytes, storage_.mostGigabytes);
    addLimit("freeGigabytes", tr("&Leave free"), tr("GB"), 1e6, storage_.freeGigabytes, storage_.freeGigabytes);
    form->addRow(terms);
    if (const QStringList names = camerasWithOwnTerms(settings); !names.isEmpty())
        form->addRow(
            named(makeParagraph(tr("These cameras have terms of their own, on their dialog's Recording page: %1.")
                                    .arg(names.join(", ")),
                                "quiet"),
                  "ownTerms"));
    form->addRow(makeLabel(tr("The oldest files go first. Those that wait for an uplink go last, only for lack of "
                              "space, and with an alarm."),
                           "quiet"));
}

void StoragePage::writeTo(Settings& settings) const { settings.storage = storage_; }

} // namespace watchpost
