#include "ui/settings/timeouts_page.h"

#include "camera/base/fault.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/settings/duration_edit.h"
#include "ui/settings/nesting_diagram.h"
#include "ui/settings/wait_histogram.h"

#include <QApplication>
#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QTableWidget>

namespace watchpost {
namespace {

/// The few limits that people change. These limits come first, and the rest are shown on request.
constexpr std::array commonLimits{Limit::Grab, Limit::Startup, Limit::Connect, Limit::Upload, Limit::Shutdown};

bool isCommon(Limit limit) { return std::ranges::count(commonLimits, limit) > 0; }

bool mayBeATypo(Limit limit, Milliseconds value) {
    return value * 10 < infoOf(limit).standard || value > infoOf(limit).standard * 30;
}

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
      showAll_(named(new QCheckBox(tr("Show &every timeout")), "allTimeouts")),
      table_(named(new QTableWidget(0, ColumnCount), "timeoutTable", tr("Timeouts"))),
      diagram_(named(new NestingDiagram, "nesting", tr("How the budgets nest"))),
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

    buildTable();
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(top);
    layout->addWidget(table_, 3);
    layout->addWidget(showAll_);
    layout->addWidget(warnings_);
    layout->addWidget(makeScrolling(buildEvidence()), 4);
    connect(showAll_, &QCheckBox::toggled, this, &TimeoutsPage::showLimits);
    connect(camera_, &QComboBox::currentIndexChanged, this, &TimeoutsPage::showLimitsAfresh);
    showLimits();
    startTimer(1s);
}

void TimeoutsPage::buildTable() {
    table_->setHorizontalHeaderLabels(
        {tr("Timeout"), tr("Its own"), tr("Limit"), tr("What it guards"), tr("Usually"), tr("Slowest"), tr("Fired")});
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() * 2 + 4);
    table_->setShowGrid(false);
    table_->setTabKeyNavigation(false);
    table_->setFocusPolicy(Qt::NoFocus);
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    table_->setMinimumHeight(4 * table_->verticalHeader()->defaultSectionSize());
    QHeaderView* header = table_->horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft);
    header->setDefaultSectionSize(fontMetrics().horizontalAdvance("Slowest") + 20);
    header->resizeSection(Name, fontMetrics().horizontalAdvance("   └ remote video"));
    header->resizeSection(Value, fontMetrics().horizontalAdvance("00 min 00 s") + 20);
    header->setSectionResizeMode(Guards, QHeaderView::Stretch);
    // Each common limit is followed by the limits inside it.
    for (const Limit limit : commonLimits) {
        for (const LimitInfo& info : allLimits()) {
            if (!lines_.contains(info.limit) && (info.limit == limit || info.inside == limit))
                addLine(info);
        }
    }
    for (const LimitInfo& info : allLimits()) {
        if (!lines_.contains(info.limit))
            addLine(info);
    }
    connect(table_, &QTableWidget::cellClicked, this,
            [this](int row) { table_->cellWidget(row, Value)->findChild<DurationEdit*>()->setFocus(); });
}

QWidget* TimeoutsPage::buildEvidence() {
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
            if (focused == line.value || focused == line.own)
                evidenceOf_->setCurrentIndex(static_cast<int>(limit));
        }
    });

    advice_ = named(makeButton({}, this, [this] { set(examined(), advice().value_or(inUse(camera(), examined()))); }),
                    "advice");
    auto* evidence = new QWidget;
    auto* column = new QVBoxLayout(evidence);
    column->setContentsMargins(0, 6, 0, 0);
    column->addLayout(makeRow({makeLabel(tr("This week's waits for"), "heading"), evidenceOf_, stretch,
                               makeLabel("▮ " + tr("in time"), "good"), makeLabel("▮ " + tr("late"), "warning"),
                               makeLabel("▮ " + tr("never came"), "danger")}));
    column->addWidget(histogram_);
    column->addWidget(verdict_);
    column->addLayout(makeRow({advice_, stretch, applyToOne_, named(applyToAll, "applyToAll")}));
    column->addWidget(diagram_);
    column->addStretch();
    return evidence;
}

Limit TimeoutsPage::examined() const { return static_cast<Limit>(evidenceOf_->currentIndex()); }

Milliseconds TimeoutsPage::inUse(const QString& camera, Limit limit) const {
    const Settings& settings = context_.station.settings();
    const CameraSettings* one = settings.camera(camera);
    return settings.limitsFor(one ? one->id() : QString())[limit];
}

/// Advice on a camera's deadline is given only for the camera that the evidence came from, and never from the demo.
std::optional<Milliseconds> TimeoutsPage::advice() const {
    const bool isPerCamera = infoOf(examined()).reach == LimitInfo::Reach::Camera;
    const bool isItsView = isPerCamera ? !camera().isEmpty() : camera().isEmpty();
    if (context_.station.settings().hasDemo() || !isItsView)
        return std::nullopt;
    return waits(examined()).suggestion(examined(), inUse(camera(), examined()));
}

void TimeoutsPage::showEvidence() {
    const bool one = !camera().isEmpty();
    const LimitInfo& info = infoOf(examined());
    const Limits limits = drafts_[camera()].over(drafts_[{}]);
    const Milliseconds current = inUse(camera(), examined());
    const WaitRecord record = waits(examined());
    const bool settable = !one || info.reach == LimitInfo::Reach::Camera;
    histogram_->show(record, current, limits[examined()]);
    histogram_->setEnabled(settable);
    // Cleanup also runs outside a shutdown, so its deadline can fire however short the shutdown's deadline is.
    if (info.inside && info.limit != Limit::Cleanup && limits[info.limit] >= limits[*info.inside])
        verdict_->setText(tr("It would never have fired, because “%1” ends first.").arg(infoOf(*info.inside).scope));
    else
        verdict_->setText(whatItWouldDo(record, examined(), current, limits[examined()]));
    const std::optional<Milliseconds> advised = advice();
    advice_->setVisible(advised.has_value());
    if (advised) {
        advice_->setText(tr("Suggested: use %1").arg(exactDuration(*advised)));
        advice_->setToolTip(plainToolTip(whatItWouldDo(record, examined(), current, *advised)));
    }
    applyToOne_->setText(tr("Apply to %1").arg(literal(fontMetrics().elidedText(camera(), Qt::ElideRight, 160))));
    applyToOne_->setVisible(one && settable);
}

void TimeoutsPage::addLine(const LimitInfo& info) {
    const Limit limit = info.limit;
    Line& line = lines_[limit];
    line.row = table_->rowCount();
    line.own =
        named(new QCheckBox, QString("own_") + info.key, tr("This camera has its own %1 timeout").arg(info.scope));
    line.own->setToolTip(line.own->accessibleName());
    line.value = named(new DurationEdit(shortestLimit, longestLimit), info.key, tr("%1 timeout").arg(info.scope));

    table_->insertRow(line.row);
    for (const Column column : {Name, Guards, Usually, Slowest, Fired})
        table_->setItem(line.row, column, new QTableWidgetItem);
    table_->item(line.row, Name)->setText((info.inside ? "   └ " : "") + QString(info.scope));
    table_->item(line.row, Guards)->setText(QCoreApplication::translate("Limits", info.guards));
    table_->item(line.row, Guards)->setToolTip(table_->item(line.row, Guards)->text());
    for (const auto& [column, field] : {std::pair<Column, QWidget*>{Own, line.own}, {Value, line.value}}) {
        auto* cell = new QWidget;
        cell->setLayout(makeRow({field}));
        cell->layout()->setContentsMargins(4, 0, 6, 0);
        table_->setCellWidget(line.row, column, cell);
    }
    connect(line.value, &DurationEdit::edited, this, [this, limit](std::optional<Milliseconds> value) {
        if (value)
            set(limit, value);
        else
            showWarnings();
    });
    connect(line.own, &QCheckBox::clicked, this,
            [this, limit](bool own) { set(limit, own ? std::optional(drafts_[{}][limit]) : std::nullopt); });
}

QString TimeoutsPage::camera() const { return camera_->currentData().toString(); }

void TimeoutsPage::show(const QString& camera, std::optional<Limit> limit) {
    camera_->setCurrentIndex(std::max(camera_->findData(camera), 0));
    if (limit) {
        if (infoOf(*limit).reach != LimitInfo::Reach::Camera)
            camera_->setCurrentIndex(0);
        if (!isCommon(*limit))
            showAll_->setChecked(true);
        evidenceOf_->setCurrentIndex(static_cast<int>(*limit));
        table_->scrollToItem(table_->item(lines_.at(*limit).row, Name));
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
    showLimitsAfresh();
}

void TimeoutsPage::usePreset(const Limits& preset) {
    drafts_[camera()] = preset.over(drafts_[camera()]);
    showLimitsAfresh();
}

void TimeoutsPage::showLimitsAfresh() {
    for (const auto& [limit, line] : lines_)
        line.value->discardMistake();
    showLimits();
}

void TimeoutsPage::showLimits() {
    const bool forCamera = !camera().isEmpty();
    const Limits limits = drafts_[camera()].over(drafts_[{}]);
    table_->setColumnHidden(Own, !forCamera);
    for (const auto& [limit, line] : lines_) {
        const bool isSet = drafts_[camera()].set.contains(limit);
        line.value->setValue(limits[limit]);
        line.own->setChecked(isSet);
        const bool applies = !forCamera || infoOf(limit).reach == LimitInfo::Reach::Camera;
        table_->setRowHidden(line.row, !applies || (!isCommon(limit) && !isSet && !showAll_->isChecked()));
    }
    diagram_->show(limits);
    showWarnings();
    showMeasurements();
}

void TimeoutsPage::showWarnings() {
    QStringList warnings = drafts_[camera()].over(drafts_[{}]).warnings();
    for (const auto& [name, own] : drafts_) {
        for (const QString& warning : own.over(drafts_[{}]).warnings()) {
            if (camera().isEmpty() && !warnings.contains(warning))
                warnings << name + ": " + warning;
        }
    }
    warnings = problem().isEmpty() ? slips() + warnings : QStringList(problem());
    warnings_->setText(warnings.isEmpty() ? QString() : "▲ " + warnings.mid(0, 3).join("\n▲ "));
    warnings_->setVisible(!warnings.isEmpty());
}

QString TimeoutsPage::problem() const {
    for (const auto& [limit, line] : lines_) {
        if (const QString problem = line.value->problem(); !problem.isEmpty())
            return capitalised(line.value->accessibleName()) + ": " + problem;
    }
    return {};
}

QStringList TimeoutsPage::slips() const {
    QStringList sentences;
    for (const auto& [name, draft] : drafts_) {
        for (const auto& [limit, value] : draft.set) {
            if (mayBeATypo(limit, value) && value != inUse(name, limit))
                sentences << tr("The %1 timeout is usually about %2. Did you mean %3?")
                                 .arg(infoOf(limit).scope, exactDuration(infoOf(limit).standard), exactDuration(value));
        }
    }
    return sentences;
}

void TimeoutsPage::showMeasurements() {
    showEvidence();
    for (const auto& [limit, line] : lines_) {
        const WaitRecord record = waits(limit);
        const auto figure = [&](Duration span) { return record.count() > 0 ? formatDuration(span) : QString("–"); };
        table_->item(line.row, Usually)->setText(figure(record.percentile(0.5)));
        table_->item(line.row, Slowest)->setText(figure(record.worst()));
        table_->item(line.row, Fired)->setText(QString::number(record.fired()));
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
