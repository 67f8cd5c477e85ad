#include "ui/settings/timeouts_page.h"

#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/settings/nesting_diagram.h"
#include "ui/settings/wait_histogram.h"

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QScrollArea>
#include <QSpinBox>

namespace watchpost {
namespace {

Limits preset(Milliseconds connect, Milliseconds firstFrame, Milliseconds grab, Milliseconds attempt) {
    return {{{Limit::Startup, firstFrame + connect / 2},
             {Limit::Connect, connect},
             {Limit::FirstFrame, firstFrame},
             {Limit::Grab, grab},
             {Limit::SnapshotAll, grab + 3s},
             {Limit::Upload, attempt * 3},
             {Limit::Attempt, attempt}}};
}

} // namespace

TimeoutsPage::TimeoutsPage(Context& context, const Settings& settings, std::function<void()> apply)
    : context_(context), apply_(std::move(apply)), camera_(named(new QComboBox, "timeoutsFor", tr("Timeouts for"))),
      showAll_(named(new QCheckBox(tr("Also show the deadlines of &background work")), "allTimeouts")),
      scroller_(new QScrollArea), diagram_(named(new NestingDiagram, "nesting", tr("How the budgets nest"))),
      warnings_(named(makeParagraph({}, "warning"), "warnings")) {
    drafts_[{}] = settings.limits;
    camera_->addItem(tr("All cameras and uplinks"), QString());
    for (const CameraSettings& camera : settings.cameras) {
        drafts_[camera.name] = camera.limits;
        camera_->addItem(camera.name, camera.name);
    }
    QHBoxLayout* top = makeRow({makeLabel(tr("Timeouts for")), camera_, stretch, makeLabel(tr("Presets"), "quiet")});
    for (const auto& [text, limits] : {std::pair{tr("&Wired"), preset(3s, 8s, 1500ms, 5s)},
                                       {tr("Wi-&Fi"), preset(8s, 12s, 4s, 15s)},
                                       {tr("&Mobile"), preset(20s, 25s, 10s, 40s)}})
        top->addWidget(named(makeButton(text, this, [this, limits] { usePreset(limits); }), text));

    scroller_->setWidget(new QWidget);
    scroller_->setWidgetResizable(true);
    scroller_->setFrameShape(QFrame::NoFrame);
    auto* grid = new QGridLayout(scroller_->widget());
    grid->setContentsMargins(0, 0, 6, 0);
    grid->setAlignment(Qt::AlignTop);
    grid->setHorizontalSpacing(14);
    grid->setVerticalSpacing(5);
    grid->setColumnStretch(3, 1);
    int column = 4;
    for (const QString& heading : {tr("Median"), tr("99%"), tr("Worst"), tr("Fired"), tr("Suggested")})
        grid->addWidget(makeLabel(heading, "quiet"), 0, column++, Qt::AlignRight);
    for (const LimitInfo& info : allLimits())
        addLine(grid, info);

    auto* layout = new QVBoxLayout(this);
    layout->addLayout(top);
    layout->addWidget(scroller_, 1);
    layout->addWidget(showAll_);
    layout->addLayout(buildEvidence());
    layout->addWidget(diagram_);
    layout->addWidget(warnings_);
    connect(showAll_, &QCheckBox::toggled, this, &TimeoutsPage::showLimits);
    connect(camera_, &QComboBox::currentIndexChanged, this, &TimeoutsPage::showLimits);
    showLimits();
    startTimer(1s);
}

QLayout* TimeoutsPage::buildEvidence() {
    evidenceOf_ = named(new QComboBox, "evidenceOf", tr("The deadline to look at"));
    for (const LimitInfo& info : allLimits())
        evidenceOf_->addItem(info.scope);
    histogram_ = new WaitHistogram;
    verdict_ = named(makeParagraph(), "verdict");
    applyToOne_ = named(makeButton({}, this,
                                   [this] {
                                       set(examined(), drafts_[camera()].over(drafts_[{}])[examined()]);
                                       apply_();
                                   }),
                        "applyToOne");
    QPushButton* applyToAll = makeButton(tr("Apply to all &cameras"), this, [this] {
        const Milliseconds value = drafts_[camera()].over(drafts_[{}])[examined()];
        for (auto& [name, limits] : drafts_)
            limits.set.erase(examined());
        drafts_[{}].set[examined()] = value;
        showLimits();
        apply_();
    });
    connect(histogram_, &WaitHistogram::moved, this, [this](Milliseconds value) { set(examined(), value); });
    connect(evidenceOf_, &QComboBox::currentIndexChanged, this, &TimeoutsPage::showMeasurements);
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* focused) {
        for (const auto& [limit, line] : lines_) {
            if (line.widgets.contains(focused))
                evidenceOf_->setCurrentIndex(static_cast<int>(limit));
        }
    });

    QHBoxLayout* actions = makeRow({verdict_, applyToOne_, named(applyToAll, "applyToAll")});
    actions->setStretch(0, 1);
    auto* column = new QVBoxLayout;
    column->addLayout(makeRow({makeLabel(tr("This week's waits for"), "heading"), evidenceOf_, stretch,
                               makeLabel("▮ " + tr("in time"), "good"),
                               makeLabel("▮ " + tr("fired, but ended after this long"), "warning"),
                               makeLabel("▮ " + tr("fired, and never ended"), "danger")}));
    column->addWidget(histogram_);
    column->addLayout(actions);
    return column;
}

Limit TimeoutsPage::examined() const { return static_cast<Limit>(evidenceOf_->currentIndex()); }

void TimeoutsPage::showEvidence() {
    const Settings& settings = context_.station.settings();
    const CameraSettings* one = settings.camera(camera());
    const Milliseconds inUse = settings.limitsFor(one ? one->id() : QString())[examined()];
    const Milliseconds proposed = drafts_[camera()].over(drafts_[{}])[examined()];
    const WaitRecord record = waits(examined());
    const bool settable = !one || infoOf(examined()).reach == LimitInfo::Reach::Camera;
    histogram_->show(record, inUse, proposed);
    histogram_->setEnabled(settable);
    verdict_->setText(whatItWouldDo(record, examined(), inUse, proposed));
    applyToOne_->setText(tr("Apply to %1").arg(literal(fontMetrics().elidedText(camera(), Qt::ElideRight, 160))));
    applyToOne_->setVisible(one && settable);
}

void TimeoutsPage::addLine(QGridLayout* grid, const LimitInfo& info) {
    const Limit limit = info.limit;
    Line& line = lines_[limit];
    line.own = named(new QCheckBox(tr("own")), QString("own_") + info.key,
                     tr("This camera has its own %1 timeout").arg(info.scope));
    line.own->setToolTip(line.own->accessibleName());
    line.value = named(new QSpinBox, info.key, tr("%1 timeout").arg(info.scope));
    line.value->setRange(static_cast<int>(shortestLimit.count()), static_cast<int>(longestLimit.count()));
    line.value->setSingleStep(250);
    line.value->setSuffix(" ms");
    line.value->setAlignment(Qt::AlignRight);
    line.suggestion = named(makeButton({}, this, [this, limit] { set(limit, waits(limit).suggestion(limit)); }),
                            QString("suggest_") + info.key);
    const bool indented = info.inside.has_value();
    line.widgets = {makeLabel((indented ? "   └ " : "") + QString(info.scope), "heading"), line.own, line.value,
                    makeLabel(QCoreApplication::translate("Limits", info.guards), "quiet")};
    for (int i = 0; i < 4; ++i) {
        line.widgets << line.figures.emplace_back(makeLabel());
        line.figures.last()->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    }
    line.widgets << line.suggestion;

    const int row = grid->rowCount();
    for (int column = 0; column < line.widgets.size(); ++column)
        grid->addWidget(line.widgets[column], row, column);
    connect(line.value, &QSpinBox::valueChanged, this, [this, limit](int value) { set(limit, Milliseconds(value)); });
    connect(line.own, &QCheckBox::clicked, this,
            [this, limit](bool own) { set(limit, own ? std::optional(drafts_[{}][limit]) : std::nullopt); });
}

QString TimeoutsPage::camera() const { return camera_->currentData().toString(); }

void TimeoutsPage::show(const QString& camera, std::optional<Limit> limit) {
    camera_->setCurrentIndex(std::max(camera_->findData(camera), 0));
    if (limit) {
        if (infoOf(*limit).reach != LimitInfo::Reach::Camera)
            camera_->setCurrentIndex(0);
        if (infoOf(*limit).reach == LimitInfo::Reach::Background)
            showAll_->setChecked(true);
        evidenceOf_->setCurrentIndex(static_cast<int>(*limit));
        QMetaObject::invokeMethod(
            this, [this, box = lines_.at(*limit).value] { scroller_->ensureWidgetVisible(box); }, Qt::QueuedConnection);
        lines_.at(*limit).value->setFocus();
        lines_.at(*limit).value->selectAll();
    }
}

void TimeoutsPage::set(Limit limit, std::optional<Milliseconds> value) {
    if (value)
        drafts_[camera()].set[limit] = *value;
    else
        drafts_[camera()].set.erase(limit);
    showLimits();
}

WaitRecord TimeoutsPage::waits(Limit limit) const {
    const CameraSettings* settings = context_.station.settings().camera(camera());
    return context_.station.waits(limit, settings ? settings->id() : camera());
}

void TimeoutsPage::restoreDefaults() {
    drafts_[camera()] = {};
    showLimits();
}

void TimeoutsPage::usePreset(const Limits& preset) {
    drafts_[camera()] = preset.over(drafts_[camera()]);
    showLimits();
}

void TimeoutsPage::showLimits() {
    const bool forCamera = !camera().isEmpty();
    const Limits limits = drafts_[camera()].over(drafts_[{}]);
    for (const auto& [limit, line] : lines_) {
        const QSignalBlocker quiet(line.value);
        if (line.value->value() != limits[limit].count())
            line.value->setValue(static_cast<int>(limits[limit].count()));
        line.own->setChecked(drafts_[camera()].set.contains(limit));
        const LimitInfo::Reach reach = infoOf(limit).reach;
        const bool shown = reach != LimitInfo::Reach::Background || showAll_->isChecked();
        for (QWidget* widget : line.widgets) {
            widget->setVisible(shown && (widget != line.own || forCamera));
            widget->setEnabled(!forCamera || reach == LimitInfo::Reach::Camera);
        }
    }

    QStringList warnings = limits.warnings();
    for (const auto& [name, own] : drafts_) {
        for (const QString& warning : own.over(drafts_[{}]).warnings()) {
            if (!forCamera && !warnings.contains(warning))
                warnings << name + ": " + warning;
        }
    }
    warnings_->setText(warnings.isEmpty() ? QString() : "▲ " + warnings.mid(0, 4).join("\n▲ "));
    diagram_->show(limits);
    showMeasurements();
}

void TimeoutsPage::showMeasurements() {
    showEvidence();
    for (const auto& [limit, line] : lines_) {
        const WaitRecord record = waits(limit);
        const auto figure = [&](Duration span) { return record.count() > 0 ? formatDuration(span) : QString("–"); };
        const QStringList texts{figure(record.percentile(0.5)), figure(record.percentile(0.99)), figure(record.worst()),
                                QString::number(record.fired())};
        for (int i = 0; i < texts.size(); ++i)
            line.figures[i]->setText(texts[i]);
        const auto suggestion = record.suggestion(limit);
        line.suggestion->setText(suggestion ? tr("Use %1").arg(formatDuration(*suggestion)) : "–");
        line.suggestion->setEnabled(suggestion && line.value->isEnabled());
    }
}

void TimeoutsPage::writeTo(Settings& settings) const {
    for (const auto& [name, limits] : drafts_) {
        if (name.isEmpty())
            settings.limits = limits;
        else if (CameraSettings* camera = settings.camera(name))
            camera->limits = limits;
    }
}

} // namespace watchpost
