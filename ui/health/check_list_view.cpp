#include "ui/health/check_list_view.h"

#include "camera/base/fault.h"
#include "camera/contract/check_words.h"
#include "core/finally.h"

#include <QScrollArea>

namespace watchpost {
namespace {

/// More rows scroll, so that the cameras stay in view.
constexpr int mostRowsInView = 5;

} // namespace

QString remedyInWords(const Check& check) {
    using enum Check::Remedy;
    constexpr qsizetype longestSubject = 24;
    const QString subject =
        check.subject.size() > longestSubject ? check.subject.left(longestSubject) + "…" : check.subject;
    switch (check.remedy) {
    case Alert:
    case Camera:
        return CheckListView::tr("Edit %1…").arg(literal(subject));
    case Alerts:
        return CheckListView::tr("Alerts…");
    case Storage:
        return CheckListView::tr("Storage…");
    case Uplinks:
        return CheckListView::tr("Uplinks…");
    case Objects:
        return CheckListView::tr("Choose a model…");
    case Mode:
        return CheckListView::tr("Set the mode to away");
    case AcceptView:
        return CheckListView::tr("This is normal here");
    default:
        return {};
    }
}

bool mayMend(const Context& context, const Check& check) {
    if (check.remedy == Check::Remedy::Mode)
        return context.may(Action::Control);
    const bool isOfCamera = check.remedy == Check::Remedy::Camera || check.remedy == Check::Remedy::AcceptView;
    return isOfCamera ? context.may(Action::Configure) : context.administers();
}

CheckListView::CheckListView(Context& context)
    : context_(context), headline_(named(makeParagraph(), "checksHeadline")), list_(new QScrollArea) {
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.3);
    large.setWeight(QFont::DemiBold);
    headline_->setFont(large);
    list_->setWidgetResizable(true);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->hide();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 8);
    column->addWidget(headline_);
    column->addWidget(list_);
    showHeadline(tr("Checking…"), "quiet");
    timerEvent(nullptr);
    startTimer(1s);
}

void CheckListView::timerEvent(QTimerEvent* /*event*/) {
    if (!loading_.running())
        loading_.start("reading the checks", load());
}

Async<> CheckListView::load() {
    const Result<Checks> checks = co_await attempt(context_.station.readChecks());
    if (checks.ok()) {
        showChecks(checks.value());
        co_return;
    }
    shown_.reset();
    list_->hide();
    showHeadline("▲ " + tr("It is not known whether everything is working: %1").arg(explain(checks.error())),
                 "warning");
}

void CheckListView::showHeadline(const QString& text, const char* role) {
    headline_->setText(text);
    setRole(headline_, role);
}

void CheckListView::showChecks(const Checks& checks) {
    if (shown_ == checks)
        return;
    shown_ = checks;
    const auto failures = std::ranges::count_if(checks, &Check::hasFailed);
    showHeadline((failures == 0 ? "✓ " : "▲ ") + headlineOf(checks), failures == 0 ? "good" : "danger");

    auto* rows = new QWidget;
    auto* grid = new QGridLayout(rows);
    grid->setContentsMargins({});
    grid->setColumnStretch(0, 1);
    int count = 0;
    for (const Check& check : checks) {
        if (check.state == Check::State::Ok)
            continue;
        const QString text = sentenceOf(check);
        grid->addWidget(named(makeParagraph(text, check.hasFailed() ? "" : "quiet"), "check " + check.name), count, 0);
        if (const QString remedy = remedyInWords(check); !remedy.isEmpty() && mayMend(context_, check)) {
            QPushButton* mend = makeButton(remedy, this, [this, check] { context_.mend(check); });
            setRole(mend, check.hasFailed() ? "primary" : "");
            grid->addWidget(named(mend, "mend " + check.name), count, 1);
        }
        ++count;
    }
    const int rowHeight = (2 * fontMetrics().height()) + 4;
    list_->setWidget(rows);
    list_->setFixedHeight(std::min(count, mostRowsInView) * rowHeight);
    list_->setVisible(count > 0);
}

} // namespace watchpost
