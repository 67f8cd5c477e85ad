#include "ui/main/demo_timeouts.h"

#include "ui/common/widgets.h"
#include "ui/settings/duration_edit.h"

#include <QMessageBox>

namespace watchpost {
namespace {

struct DemoWords {
    Q_DECLARE_TR_FUNCTIONS(DemoTimeouts)
};

void askAboutTimeouts(Station& station, QWidget* window) {
    QStringList changes;
    for (const auto& [limit, value] : station.settings().limits.set) {
        if (value != infoOf(limit).standard)
            changes << DemoWords::tr("%1: %2, and usually %3")
                           .arg(infoOf(limit).scope, exactDuration(value), exactDuration(infoOf(limit).standard));
    }
    if (changes.isEmpty())
        return;
    auto* question = new QMessageBox(QMessageBox::NoIcon, DemoWords::tr("Timeouts from the demo"), {}, {}, window);
    question->setObjectName("demoTimeouts");
    question->setTextFormat(Qt::PlainText);
    question->setText(DemoWords::tr("These timeouts were set while there were only demo cameras:\n\n%1\n\nShould your "
                                    "real cameras have them too?")
                          .arg(changes.join('\n')));
    QPushButton* usual =
        named(question->addButton(DemoWords::tr("&Use the usual ones"), QMessageBox::AcceptRole), "usualTimeouts");
    question->setEscapeButton(
        named(question->addButton(DemoWords::tr("&Keep them"), QMessageBox::RejectRole), "keepTimeouts"));
    question->setDefaultButton(usual);
    QObject::connect(usual, &QPushButton::clicked, &station, [&station] {
        static_cast<void>(station.change([](Settings& settings) { settings.limits = {}; }));
    });
    openOwned(question);
}

} // namespace

void askAboutTimeoutsAfterDemo(Station& station, QWidget* window) {
    auto follow = [&station, window, hadDemo = station.settings().hasDemo()]() mutable {
        const bool hasEnded = hadDemo && !station.settings().hasDemo();
        hadDemo = station.settings().hasDemo();
        if (hasEnded)
            askAboutTimeouts(station, window);
    };
    // The question waits until the dialog that has ended the demo is out of its way.
    QObject::connect(&station, &Station::settingsChanged, window, std::move(follow), Qt::QueuedConnection);
}

} // namespace watchpost
