#include "ui/review/review_window.h"

#include "core/finally.h"
#include "ui/review/event_list.h"
#include "ui/review/player.h"
#include "ui/review/review_timeline.h"
#include "ui/theme.h"

#include <QComboBox>
#include <QDateTime>
#include <QFileInfo>
#include <QHeaderView>
#include <QSplitter>
#include <QTableView>

namespace watchpost {
namespace {

constexpr WallTime leadIn = 1500;

} // namespace

ReviewWindow::ReviewWindow(Context& context, QWidget* parent)
    : QWidget(parent, Qt::Window), context_(context), clock_(std::bind_front(&ReviewWindow::nextFootage, this)),
      events_(new EventList(context.station, this)), list_(named(new QTableView, "events", tr("Events"))),
      camera_(named(new QComboBox, "eventsOf", tr("Events of"))),
      label_(named(new QComboBox, "eventsWith", tr("Events with"))),
      player_(new Player(context.station.openPlayback(), clock_)), timeline_(new ReviewTimeline),
      position_(named(makeLabel(), "position")), note_(named(makeLabel({}, "quiet"), "reviewNote")) {
    setObjectName("reviewWindow");
    setWindowTitle(tr("Review"));
    auto* viewer = new QWidget;
    auto* column = new QVBoxLayout(viewer);
    column->setContentsMargins({});
    column->addWidget(player_, 1);
    column->addLayout(buildControls());
    auto* right = new QSplitter(Qt::Vertical);
    right->addWidget(viewer);
    right->addWidget(timeline_);
    right->setSizes({460, 180});
    auto* split = new QSplitter;
    split->addWidget(buildEvents());
    split->addWidget(right);
    split->setStretchFactor(1, 1);
    split->setSizes({270, 900});

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(split, 1);
    layout->addLayout(makeRow({note_, nullptr, makeLabel("▮ " + tr("motion"), "warning"),
                               makeLabel("▬ " + tr("recorded"), "good"), makeLabel("▨ " + tr("lost"), "danger"),
                               makeLabel(tr("Scroll to zoom; drag the times to move."), "quiet")}));
    placeWindow(this, {1200, 680});

    addAction({}, QKeySequence::Close, this, &QWidget::close);
    addAction({}, QKeySequence::Refresh, this, &ReviewWindow::refresh);
    connect(timeline_, &ReviewTimeline::scrubbed, this, &ReviewWindow::showMoment);
    connect(&clock_, &PlaybackClock::changed, this, &ReviewWindow::followPlayer);
    connect(player_, &Player::frameChanged, this, &ReviewWindow::followPlayer);
    refresh();
}

ReviewWindow::~ReviewWindow() { delete player_; } // Before its clock.

QWidget* ReviewWindow::buildEvents() {
    // A table, because a list view lays out every row.
    list_->setModel(events_);
    list_->setIconSize(EventList::thumbnailSize);
    list_->setShowGrid(false);
    list_->setTabKeyNavigation(false);
    list_->setSelectionMode(QAbstractItemView::SingleSelection);
    list_->horizontalHeader()->hide();
    list_->horizontalHeader()->setStretchLastSection(true);
    list_->verticalHeader()->hide();
    list_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    list_->verticalHeader()->setDefaultSectionSize(
        std::max(EventList::thumbnailSize.height(), 3 * fontMetrics().lineSpacing()) + 10);
    connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        if (index.isValid()) {
            showMoment(events_->at(index.row()).camera, events_->at(index.row()).segment.start - leadIn);
            clock_.setPlaying(true);
        }
    });
    camera_->addItem(tr("All cameras"), QString());
    label_->addItem(tr("Anything"), QString());
    for (QComboBox* filter : {camera_, label_})
        connect(filter, &QComboBox::currentIndexChanged, this, [this] {
            events_->show(catalogue_, camera_->currentData().toString(), label_->currentData().toString());
        });

    auto* side = new QWidget;
    auto* column = new QVBoxLayout(side);
    column->setContentsMargins({});
    column->addLayout(makeRow({camera_, label_, makeButton(tr("&Refresh"), this, [this] { refresh(); })}));
    column->addWidget(list_);
    return side;
}

QLayout* ReviewWindow::buildControls() {
    play_ = named(makeButton({}, this, [this] { clock_.setPlaying(!clock_.playing()); }), "play");
    QPushButton* back =
        named(makeButton("‹ " + tr("Frame"), this, [this] { player_->step(-1); }), "stepBack", tr("One frame back"));
    QPushButton* forward = named(makeButton(tr("Frame") + " ›", this, [this] { player_->step(1); }), "stepForward",
                                 tr("One frame forward"));
    back->setShortcut(Qt::Key_Comma);
    forward->setShortcut(Qt::Key_Period);
    auto* speed = named(new QComboBox, "speed", tr("Speed"));
    for (const double factor : {0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0})
        speed->addItem(QString("%1×").arg(factor), factor);
    speed->setCurrentText("1×");
    connect(speed, &QComboBox::currentIndexChanged, this,
            [this, speed] { clock_.setSpeed(speed->currentData().toDouble()); });
    export_ = named(makeButton(tr("&Export this clip…"), this, [this] { askToExport(); }), "exportClip");
    return makeRow({back, play_, forward, speed, position_, nullptr, export_});
}

void ReviewWindow::goTo(const QString& camera, WallTime time) {
    timeline_->showRange(time - toMilliseconds(10min), time + toMilliseconds(10min));
    showMoment(camera, time);
    refresh();
}

void ReviewWindow::refresh() { loading_.start("reading the index", load()); }

Async<> ReviewWindow::load() {
    note_->setText(tr("Reading…"));
    const auto read = co_await attempt(context_.station.readCatalogue());
    if (!read.ok()) {
        note_->setText(explain(read.error()));
        co_return;
    }
    catalogue_ = read.value();
    for (const Catalogue::Event& event : catalogue_->events) {
        for (const QString& label : event.segment.labels) {
            if (label_->findData(label) < 0)
                label_->addItem(label, label);
        }
    }
    for (const auto& [name, timeline] : catalogue_->cameras) {
        if (camera_->findData(name) < 0)
            camera_->addItem(name, name);
    }
    events_->show(catalogue_, camera_->currentData().toString(), label_->currentData().toString());
    timeline_->show(catalogue_);
    player_->setCatalogue(catalogue_);
    note_->setText(tr("Events: %L1").arg(catalogue_->events.size()));
    if (player_->camera().isEmpty())
        showLatest();
}

void ReviewWindow::showLatest() {
    QString camera;
    WallTime latest = 0;
    WallTime earliest = wallTimeNow() - 30'000;
    for (const auto& [name, timeline] : catalogue_->cameras) {
        if (timeline.clips.empty())
            continue;
        earliest = std::min(earliest, timeline.clips.front().start);
        if (name == context_.selection.camera() ||
            (timeline.clips.back().start > latest && (camera.isEmpty() || camera != context_.selection.camera()))) {
            camera = name;
            latest = timeline.clips.back().start;
        }
    }
    const WallTime span = std::min<WallTime>(wallTimeNow() - earliest, toMilliseconds(24h));
    timeline_->showRange(wallTimeNow() - (span * 21 / 20), wallTimeNow() + (span / 20));
    showMoment(camera, camera.isEmpty() ? wallTimeNow() : latest);
}

void ReviewWindow::showMoment(const QString& camera, WallTime time) {
    player_->setCamera(camera);
    clock_.seek(time);
}

std::optional<WallTime> ReviewWindow::nextFootage(WallTime from) const {
    const Catalogue::Segment* clip = catalogue_ ? catalogue_->clipFrom(player_->camera(), from) : nullptr;
    return clip ? std::optional(std::max(from, clip->start)) : std::nullopt;
}

void ReviewWindow::followPlayer() {
    if (!player_->camera().isEmpty())
        timeline_->setPlayhead(player_->camera(), clock_.time());
    if (const QString text = clock_.playing() ? tr("&Pause") : tr("&Play"); text != play_->text()) {
        play_->setText(text);
        play_->setIcon(icon(clock_.playing() ? "pause" : "play"));
    }
    position_->setText(player_->camera().isEmpty()
                           ? QString()
                           : player_->camera() + "  " +
                                 QDateTime::fromMSecsSinceEpoch(clock_.time()).toString("MMM d HH:mm:ss"));
    export_->setEnabled(!player_->clipPath().isEmpty());
}

void ReviewWindow::askToExport() {
    const QFileInfo clip(player_->clipPath());
    askWhereToSave(this, clip.fileName(), tr("Video (*.%1)").arg(clip.suffix()),
                   [this, from = clip.filePath()](const QString& to) {
                       exporting_.start("exporting a clip", exportClip(from, to));
                   });
}

Async<> ReviewWindow::exportClip(QString from, QString to) {
    note_->setText(tr("Exporting…"));
    const Result<> copied = co_await attempt(context_.station.exportClip(from, to));
    note_->setText(copied.ok() ? tr("Exported to %1").arg(to) : explain(copied.error()));
}

} // namespace watchpost
