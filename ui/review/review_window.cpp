#include "ui/review/review_window.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/media/renderer.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/thread_pool.h"
#include "ui/common/theme.h"
#include "ui/review/away_page.h"
#include "ui/review/event_panel.h"
#include "ui/review/hover_preview.h"
#include "ui/review/playlist.h"
#include "ui/review/review_timeline.h"
#include "ui/review/search_page.h"
#include "ui/review/sound_button.h"
#include "ui/review/time_field.h"
#include "ui/review/visitor_export_dialog.h"

#include <QComboBox>
#include <QSplitter>
#include <QTabWidget>

namespace watchpost {
namespace {

constexpr WallTime leadIn = 1500;
/// With no range chosen, the range reaches this far on each side of the playhead. An event this near is used instead.
constexpr WallTime usualMargin = 15'000;

} // namespace

ReviewWindow::ReviewWindow(Context& context, QWidget* parent)
    : QWidget(parent, Qt::Window), context_(context), footage_(context.stations), events_(new EventPanel(footage_)),
      players_(new PlayerGrid(footage_)), timeline_(new ReviewTimeline),
      pages_(named(new QTabWidget, "reviewPages", tr("Review"))), away_(new AwayPage(footage_, context.preferences)),
      search_(new SearchPage(footage_, context.preferences)), playlist_(new Playlist(*players_)),
      time_(named(new TimeField, "goTo", tr("Go to time"))), position_(named(makeLabel(), "position")),
      note_(named(makeParagraph({}, "quiet"), "reviewNote")) {
    setObjectName("reviewWindow");
    setWindowTitle(tr("Review"));
    auto* viewer = new QWidget;
    auto* column = new QVBoxLayout(viewer);
    column->setContentsMargins(0, 0, 0, 4);
    column->addLayout(buildTools());
    column->addWidget(players_, 1);
    column->addLayout(buildControls());
    auto* right = new QSplitter(Qt::Vertical);
    right->addWidget(viewer);
    right->addWidget(timeline_);
    right->setSizes({560, 200});
    auto* split = new QSplitter;
    split->addWidget(events_);
    split->addWidget(right);
    split->setStretchFactor(1, 1);
    split->setSizes({280, 1000});
    auto* timelinePage = new QWidget;
    auto* layout = new QVBoxLayout(timelinePage);
    layout->addWidget(split, 1);
    QHBoxLayout* legend =
        makeRow({note_, makeLabel("▮ " + tr("motion"), "warning"), makeLabel("▬ " + tr("recorded"), "good"),
                 makeLabel("▨ " + tr("lost or not running"), "danger"), makeLabel("▭ " + tr("protected")),
                 makeParagraph(tr("Tick cameras to see them together. Scroll to zoom."), "quiet")});
    legend->setStretch(0, 2);
    legend->setStretch(legend->count() - 1, 1);
    layout->addLayout(legend);
    pages_->addTab(away_, tr("&While you were away"));
    pages_->addTab(timelinePage, tr("&Timeline"));
    pages_->addTab(search_, tr("Se&arch"));
    auto* whole = new QVBoxLayout(this);
    whole->setContentsMargins(4, 4, 4, 0);
    whole->addWidget(pages_);
    placeWindow(this, {1320, 820});
    connectParts();
    connectPlaylist();
    timelinePage->setFocusProxy(timeline_);
    away_->setFocus();
    timeline_->showRange(wallTimeNow() - toMilliseconds(24h), wallTimeNow() + toMilliseconds(1h));
    startTimer(2s);
}

QLayout* ReviewWindow::buildTools() {
    const auto exportRange = [this] { askToExport(); };
    const auto protect = [this] {
        auto* dialog = new ProtectDialog(footage_, rangeChoice(Action::Control), this);
        connect(dialog, &QDialog::accepted, this, &ReviewWindow::reload);
        openOwned(dialog);
    };
    const auto askToSave = [this] {
        const Playback::Request request{players_->currentCamera(), players_->clock.time()};
        askWhereToSave(
            this, fileNameOf(request.camera, request.time) + ".jpg", tr("Pictures (*.jpg)"),
            [this, request](const QString& path) { saving_.start("saving a picture", savePicture(request, path)); });
    };
    QPushButton* exporting = named(makeButton(tr("&Export…"), this, exportRange), "export");
    setRole(exporting, "primary");
    addAction({}, QKeySequence(tr("Ctrl+E")), this, exportRange);
    addAction({}, QKeySequence(tr("Ctrl+G")), this, [this] {
        pages_->setCurrentIndex(1);
        time_->setFocus();
        time_->selectAll();
    });
    connect(time_, &QLineEdit::returnPressed, this, &ReviewWindow::goToTypedTime);
    return makeRow({makeLabel(tr("Go to")), time_,
                    named(makeButton(tr("Go"), this, [this] { goToTypedTime(); }), "goToTime"), nullptr,
                    named(makeButton(tr("&Save picture…"), this, askToSave), "savePicture"),
                    named(makeButton(tr("P&rotect…"), this, protect), "protect"), exporting});
}

void ReviewWindow::askToExport() {
    const RangeChoice choice = rangeChoice(Action::Export);
    auto* dialog = new ExportDialog(footage_, context_.preferences, choice, this);
    if (played_.visit && choice.chosen.contains(played_.camera) && choice.range.from < played_.range.to &&
        played_.range.from < choice.range.to)
        dialog->offerVisitorAlone([this, card = played_] {
            openOwned(new VisitorExportDialog(footage_, context_.preferences, {card}, this));
        });
    openOwned(dialog);
}

QLayout* ReviewWindow::buildControls() {
    const auto add = [this](const char* handle, const QString& text, const QString& accessibleName, Qt::Key key,
                            std::function<void()> run) {
        QPushButton* button = named(makeButton(text, this, run), handle, accessibleName);
        button->setToolTip(accessibleName + " (" + QKeySequence(key).toString(QKeySequence::NativeText) + ')');
        // The key works wherever the focus is, while the players are on show.
        players_->addAction({}, key, this, std::move(run));
        return button;
    };
    const auto step = [this](int direction) {
        if (Player* player = players_->current())
            player->step(direction);
    };
    const auto jumpTo = [this](Direction direction) {
        if (direction == Direction::Forward && playlist_->hasNext())
            playlist_->skip();
        else
            jumping_.start("finding an event", jump(direction));
    };
    play_ = add("play", {}, tr("Play or pause"), Qt::Key_Space,
                [this] { players_->clock.setPlaying(!players_->clock.playing()); });
    auto* speed = named(new QComboBox, "speed", tr("Speed"));
    for (const double factor : {0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0})
        speed->addItem(QString("%1×").arg(factor), factor);
    speed->setCurrentText("1×");
    connect(speed, &QComboBox::currentIndexChanged, this,
            [this, speed] { players_->clock.setSpeed(speed->currentData().toDouble()); });
    position_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    position_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QHBoxLayout* row =
        makeRow({add("previousEvent", "« " + tr("Event"), tr("The previous event"), Qt::Key_P,
                     std::bind_front(jumpTo, Direction::Back)),
                 add("stepBack", "‹", tr("One frame back"), Qt::Key_Comma, std::bind_front(step, -1)), play_,
                 add("stepForward", "›", tr("One frame forward"), Qt::Key_Period, std::bind_front(step, 1)),
                 add("nextEvent", tr("Event") + " »", tr("The next event"), Qt::Key_N,
                     std::bind_front(jumpTo, Direction::Forward)),
                 speed, new SoundButton(footage_, context_.speaker, *players_), position_});
    row->setStretchFactor(position_, 1);
    return row;
}

void ReviewWindow::connectParts() {
    PlaybackClock* clock = &players_->clock;
    addAction({}, QKeySequence::Close, this, &QWidget::close);
    addAction({}, Qt::Key_I, this, [this] { markRange(true); });
    addAction({}, Qt::Key_O, this, [this] { markRange(false); });
    connect(timeline_, &ReviewTimeline::scrubbed, this,
            [this, clock](const QString& camera, WallTime time, bool dragging) {
                clock->seek(time, dragging ? PlaybackClock::Precision::Keyframes : PlaybackClock::Precision::Exact);
                players_->choose(camera);
            });
    connect(timeline_, &ReviewTimeline::toggled, this, [this](const QString& camera) {
        note_->setText(players_->toggle(camera) ? QString()
                                                : tr("At most %1 cameras play together.").arg(PlayerGrid::mostPlayers));
    });
    connect(timeline_, &ReviewTimeline::hovered, new HoverPreview(footage_, this), &HoverPreview::showAt);
    connect(timeline_, &ReviewTimeline::viewChanged, this, &ReviewWindow::reload);
    connect(clock, &PlaybackClock::changed, this, &ReviewWindow::updateFromPlayers);
    connect(players_, &PlayerGrid::changed, this, [this] {
        timeline_->setCameras(players_->currentCamera(), players_->cameras());
        updateFromPlayers();
        updateFromPlace();
    });
    connect(players_, &PlayerGrid::placeDrawn, this,
            [this](const QRectF& place) { events_->setPlace(players_->currentCamera(), place); });
    connect(events_, &EventPanel::filterChanged, this, &ReviewWindow::updateFromPlace);
    connect(events_, &EventPanel::eventChosen, this, &ReviewWindow::playEvent);
    connect(events_, &EventPanel::rangeChosen, this, [this](const ProtectedRange& kept) {
        goTo(kept.camera, kept.range.from);
        timeline_->setChosenRange(kept.range);
    });
    connect(events_, &EventPanel::releaseWanted, this, &ReviewWindow::askToRelease);
    connect(&context_.speaker, &Speaker::failed, note_, &QLabel::setText);
    updateFromPlayers();
}

void ReviewWindow::connectPlaylist() {
    addAction({}, Qt::Key_U, away_, &AwayPage::playUnseen);
    addAction({}, QKeySequence::Find, this, [this] { pages_->setCurrentWidget(search_); });
    const auto playFrom = [this](QWidget* page, const std::vector<Card>& cards) {
        playedFrom_ = page;
        playlist_->play(cards);
    };
    connect(away_, &AwayPage::playWanted, this, [=, this](const std::vector<Card>& cards) { playFrom(away_, cards); });
    connect(search_, &SearchPage::playWanted, this,
            [=, this](const std::vector<Card>& cards) { playFrom(search_, cards); });
    connect(search_, &SearchPage::protectionChanged, this, &ReviewWindow::reload);
    connect(timeline_, &ReviewTimeline::scrubbed, playlist_, &Playlist::clear);
    connect(playlist_, &Playlist::began, this, [this](const Card& card, qsizetype following) {
        event_ = {card.camera, true, {card.range.from, card.range.to}};
        away_->markSeen(card);
        played_ = card;
        players_->current()->markVisitor(card.visit);
        pages_->setCurrentIndex(1);
        if (!timeline_->inView().holds(card.range.from))
            timeline_->showRange(card.range.from - toMilliseconds(10min), card.range.from + toMilliseconds(10min));
        note_->setText(following > 0 ? tr("%1. %2 more to come; N skips to the next.").arg(card.title).arg(following)
                                     : card.title);
    });
    connect(playlist_, &Playlist::finished, this, [this] {
        note_->clear();
        pages_->setCurrentWidget(playedFrom_);
    });
    connect(pages_, &QTabWidget::currentChanged, this, [this] {
        if (pages_->currentWidget() == away_ || pages_->currentWidget() == search_) {
            playlist_->clear();
            players_->clock.setPlaying(false);
        }
    });
}

void ReviewWindow::goTo(const QString& row, WallTime time) {
    playlist_->clear();
    pages_->setCurrentIndex(1);
    timeline_->showRange(time - toMilliseconds(10min), time + toMilliseconds(10min));
    players_->clock.seek(time);
    players_->choose(row);
}

void ReviewWindow::play() { players_->clock.setPlaying(true); }

void ReviewWindow::goToTypedTime() try {
    const WallTime time = time_->time();
    playlist_->clear();
    // A typed time is only approximate.
    const WallTime reach = std::min<WallTime>(timeline_->span() / 2, toMilliseconds(30min));
    timeline_->setFocus();
    time_->setTime(time);
    timeline_->showRange(time - reach, time + reach);
    players_->clock.seek(time);
    note_->clear();
} catch (const Fault& fault) {
    note_->setText(fault.what());
}

void ReviewWindow::timerEvent(QTimerEvent* /*event*/) {
    // A view that holds the present goes on holding it.
    const TimeRange view = timeline_->inView();
    const bool heldPresent = view.holds(lastTick_);
    lastTick_ = wallTimeNow();
    if (heldPresent && !view.holds(lastTick_))
        timeline_->showRange(std::max(view.from, lastTick_ - std::max<WallTime>(view.length(), toMilliseconds(24h))),
                             lastTick_ + std::max<WallTime>(view.length() / 20, 60'000));
    if (loaded_.to < wallTimeNow() - toMilliseconds(1min) && loaded_.length() > 0)
        return;
    reload();
    for (Player* player : players_->players())
        player->lookForFootage();
}

void ReviewWindow::reload() {
    stale_ = true;
    if (!loading_.running())
        loading_.start("reading the index", keepLoading());
}

Async<> ReviewWindow::keepLoading() {
    constexpr qint64 finestDetail = 4000; // The range is read in this many parts, each about half a pixel wide.
    while (stale_) {
        stale_ = false;
        const TimeRange range = timeline_->inView();
        const TimePoint start = now();
        const auto read = co_await attempt(footage_.readCatalogue(range, range.length() / finestDetail));
        if (!read.ok()) {
            note_->setText(explain(read.error()));
            co_return;
        }
        loaded_ = range;
        const bool otherNames = catalogue_->names != read.value()->names;
        catalogue_ = read.value();
        timeline_->show(catalogue_);
        events_->show(catalogue_);
        search_->offer(catalogue_->names, catalogue_->labels);
        hideWhatIsNotAllowed();
        if (!players_->current())
            showLatest();
        else if (otherNames)
            timeline_->setCameras(players_->currentCamera(), players_->cameras());
        co_await sleep(now() - start, "its next check"); // A wide range must leave time for the players.
    }
}

void ReviewWindow::showLatest() {
    const Context& current = context_.stations.current();
    const QString selected =
        context_.stations.selected() ? footage_.rowOf(current, current.selection.camera()) : QString();
    QString camera = selected;
    std::optional<WallTime> latest;
    WallTime earliest = wallTimeNow() - 30'000;
    for (const auto& [name, timeline] : catalogue_->cameras) {
        if (timeline.clips.empty())
            continue;
        earliest = std::min(earliest, timeline.clips.front().start);
        const WallTime start =
            std::max<WallTime>(timeline.clips.back().start, timeline.clips.back().end - toMilliseconds(1min));
        if (selected.isEmpty() ? start > latest : name == camera) {
            camera = name;
            latest = start;
        }
    }
    if (catalogue_->names.isEmpty())
        return;
    const WallTime span = std::min<WallTime>(wallTimeNow() - earliest, toMilliseconds(24h));
    if (latest)
        timeline_->showRange(wallTimeNow() - (span * 21 / 20), wallTimeNow() + std::max<WallTime>(span / 20, 60'000));
    players_->clock.seek(latest.value_or(wallTimeNow()));
    players_->choose(camera.isEmpty() ? catalogue_->names.first() : camera);
}

void ReviewWindow::playEvent(const Catalogue::Event& event) {
    playlist_->clear();
    event_ = event;
    if (event.segment.labels.isEmpty() && !event.segment.nearMiss.isEmpty())
        note_->setText(tr("No object: %1.").arg(event.segment.nearMiss));
    players_->clock.seek(event.segment.start - leadIn);
    players_->choose(event.camera);
    play();
}

Async<> ReviewWindow::jump(Direction direction) {
    const WallTime time = players_->clock.time();
    // Just after a jump, the playhead is still at the event that it jumped to.
    const bool atEvent =
        event_ && TimeRange{event_->segment.start - leadIn, event_->segment.start + (2 * leadIn)}.holds(time);
    const SiteFootage::NearestEvent found =
        co_await footage_.findEvent(atEvent ? event_->segment.start : time, direction, events_->filter());
    if (found.event || !found.failures.isEmpty())
        note_->setText(found.failures.join(' '));
    else
        note_->setText(direction == Direction::Back ? tr("There is no earlier event.")
                                                    : tr("There is no later event."));
    if (found.event)
        playEvent(*found.event);
}

void ReviewWindow::markRange(bool start) {
    const WallTime time = players_->clock.time();
    const TimeRange before = timeline_->chosenRange().value_or(TimeRange{time, time});
    timeline_->setChosenRange(start ? TimeRange{time, before.to > time ? before.to : time + usualMargin}
                                    : TimeRange{before.from < time ? before.from : time - usualMargin, time});
}

QStringList ReviewWindow::camerasThatAllow(Action action) const {
    QStringList rows = catalogue_->names;
    rows.removeIf([&](const QString& row) { return !footage_.allows(action, row); });
    return rows;
}

void ReviewWindow::hideWhatIsNotAllowed() {
    for (const auto& [action, handle] :
         {std::pair{Action::Export, "export"}, {Action::Export, "savePicture"}, {Action::Control, "protect"}})
        findChild<QPushButton*>(handle)->setVisible(catalogue_->names.isEmpty() || !camerasThatAllow(action).isEmpty());
}

RangeChoice ReviewWindow::rangeChoice(Action action) const {
    const WallTime time = players_->clock.time();
    TimeRange usual{time - usualMargin, time + usualMargin};
    if (event_ && TimeRange{event_->segment.start - usualMargin, event_->segment.end + usualMargin}.holds(time))
        usual = {event_->segment.start - (2 * leadIn), event_->segment.end + leadIn};
    // A chosen range that has been left behind, out of view, is not the range that the user means.
    const TimeRange chosen = timeline_->chosenRange().value_or(usual);
    return {chosen.to > timeline_->inView().from && chosen.from < timeline_->inView().to ? chosen : usual,
            camerasThatAllow(action), players_->cameras()};
}

void ReviewWindow::updateFromPlayers() {
    const PlaybackClock& clock = players_->clock;
    if (players_->current())
        timeline_->setPlayhead(clock.time());
    if (const QString text = clock.playing() ? tr("Pause") : tr("Play"); text != play_->text()) {
        play_->setText(text);
        play_->setIcon(icon(clock.playing() ? "pause" : "play"));
    }
    if (!time_->hasFocus() && !time_->isModified())
        time_->setTime(clock.time());
    const bool skips = clock.playing() && clock.precision() == PlaybackClock::Precision::Keyframes;
    position_->setText((skips ? tr("Keyframes only") + " · " : QString()) + players_->currentCamera() + "  " +
                       QDateTime::fromMSecsSinceEpoch(clock.time()).toString("ddd MMM d HH:mm:ss"));
}

void ReviewWindow::updateFromPlace() {
    const EventFilter filter = events_->filter();
    timeline_->setFilter(filter);
    for (Player* player : players_->players())
        player->setPlace(player->camera() == filter.camera ? events_->place() : QRectF(), events_->searchesByPlace());
}

Async<> ReviewWindow::savePicture(Playback::Request request, QString path) {
    const std::shared_ptr<Playback> playback = footage_.openPlayback();
    const Result<> saved = co_await attempt([&]() -> Async<> {
        const Playback::Frame frame = co_await playback->frameAt(request);
        if (frame.picture.isNull())
            throw Fault(Fault::Step::Path, tr("there is no picture to save: %1").arg(frame.absence));
        co_await timeout(context_.station.budgets[Limit::Disk],
                         onPool("the picture", [frame, path] { writeAtomically(path, toJpeg(frame.picture)); }));
    });
    note_->setText(saved.ok() ? tr("Saved as %1").arg(path) : capitalised(explain(saved.error())));
}

void ReviewWindow::askToRelease(const ProtectedRange& range) {
    askToConfirm(this,
                 {.title = tr("Stop protecting"),
                  .text = tr("If this footage is past its time, it is deleted at once, and cannot be brought back."),
                  .verb = tr("&Stop protecting")},
                 [this, range] { saving_.start("releasing a range", release(range)); });
}

Async<> ReviewWindow::release(ProtectedRange range) {
    const Result<> released = co_await attempt(footage_.setProtected(range, false));
    note_->setText(released.ok() ? QString() : explain(released.error()));
    reload();
}

} // namespace watchpost
