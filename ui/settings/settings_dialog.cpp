#include "ui/settings/settings_dialog.h"

#include "ui/settings/storage_page.h"
#include "ui/settings/timeouts_page.h"
#include "ui/settings/uplinks_page.h"
#include "ui/widgets.h"

#include <QDialogButtonBox>
#include <QTabWidget>

namespace watchpost {

SettingsDialog::SettingsDialog(Context& context, QWidget* parent)
    : QDialog(parent), context_(context), tabs_(named(new QTabWidget, "tabs", tr("Settings"))),
      timeouts_(new TimeoutsPage(context)),
      storage_(new StoragePage(context.station.settings(), context.station.archive().store()->folder())),
      problem_(makeLabel({}, "danger")) {
    setObjectName("settingsDialog");
    setWindowTitle(tr("Settings"));
    tabs_->addTab(timeouts_, tr("&Timeouts"));
    tabs_->addTab(storage_, tr("&Storage"));
    tabs_->addTab(new UplinksPage(context), tr("&Uplinks"));

    using Box = QDialogButtonBox;
    auto* buttons = new Box(Box::Ok | Box::Apply | Box::Cancel | Box::RestoreDefaults);
    connect(named(buttons->button(Box::Apply), "apply"), &QPushButton::clicked, this, &SettingsDialog::apply);
    connect(named(buttons->button(Box::RestoreDefaults), "restore"), &QPushButton::clicked, timeouts_,
            &TimeoutsPage::restoreDefaults);
    connect(tabs_, &QTabWidget::currentChanged, buttons,
            [buttons](int tab) { buttons->button(Box::RestoreDefaults)->setVisible(tab == 0); });
    connect(buttons, &Box::rejected, this, &QDialog::reject);
    connect(buttons, &Box::accepted, this, [this] {
        if (apply())
            accept();
    });

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(tabs_);
    layout->addWidget(problem_);
    layout->addWidget(buttons);
    resize(1000, 600);
}

void SettingsDialog::showTimeout(const QString& camera, std::optional<Limit> limit) {
    tabs_->setCurrentWidget(timeouts_);
    timeouts_->show(camera, limit);
}

bool SettingsDialog::apply() {
    problem_->setText(context_.configuration.change([this](Settings& settings) {
        timeouts_->writeTo(settings);
        storage_->writeTo(settings);
    }));
    return problem_->text().isEmpty();
}

} // namespace watchpost
