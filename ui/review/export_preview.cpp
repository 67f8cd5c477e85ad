#include "ui/review/export_preview.h"

#include "camera/base/fault.h"
#include "camera/base/words.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "ui/settings/zone_canvas.h"

#include <QBoxLayout>
#include <QDateTime>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QSlider>

namespace watchpost {

ExportPreview::ExportPreview(SiteFootage& footage, VisitRange range)
    : footage_(footage), playback_(footage.openPlayback()), range_(std::move(range)),
      canvas_(named(new ZoneCanvas({}), "previewCanvas", tr("Preview"))),
      slider_(named(new QSlider(Qt::Horizontal), "previewTime", tr("Time in the preview"))),
      status_(named(makeLabel({}, "quiet"), "previewStatus")),
      play_(named(makeButton(tr("Play"), this, [this] { setPlaying(!playing_.running()); }), "playPreview")),
      undo_(named(makeButton(tr("Undo area"), this, [this] { canvas_->undo(); }), "undoArea")) {
    const Card& first = range_.cards.front();
    slider_->setRange(0, static_cast<int>(range_.range.length() - 1));
    slider_->setSingleStep(200);
    slider_->setPageStep(1000);
    slider_->setValue(static_cast<int>(first.range.from + first.visit->bestAfterMs - range_.range.from));
    canvas_->look = ZoneCanvas::Look::Outlines;
    canvas_->onChanged = [this] { redraw(); };
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(canvas_, 1);
    undo_->setEnabled(false);
    QHBoxLayout* row = makeRow({play_, slider_, status_, undo_});
    row->setStretch(1, 1);
    layout->addLayout(row);
    connect(slider_, &QSlider::valueChanged, this, [this] {
        if (!loading_.running())
            loading_.start("the preview", followSlider());
    });
}

void ExportPreview::showEvent(QShowEvent* /*event*/) { loading_.start("the preview", followSlider()); }

void ExportPreview::hideEvent(QHideEvent* /*event*/) { setPlaying(false); }

void ExportPreview::setPlaying(bool isPlaying) {
    play_->setText(isPlaying ? tr("Pause") : tr("Play"));
    if (isPlaying)
        playing_.start("playing the preview", play());
    else
        playing_.cancel();
}

/// The owner is checking for strangers, so a slow computer plays slowly, and skips nothing.
Async<> ExportPreview::play() {
    constexpr Milliseconds step = 80ms;
    if (!hasPlayed_ || slider_->value() == slider_->maximum()) // The preview opens in the middle of the visit.
        slider_->setValue(0);
    hasPlayed_ = true;
    while (slider_->value() < slider_->maximum()) {
        co_await sleep(step, "the next frame");
        if (!loading_.running() && !slider_->isSliderDown())
            slider_->setValue(slider_->value() + static_cast<int>(step.count()));
    }
    play_->setText(tr("Play"));
}

void ExportPreview::setEdits(bool hides, bool hasCaption) {
    hasCaption_ = hasCaption;
    hides_ = hides;
    canvas_->setEnabled(hides);
    redraw();
}

Shapes ExportPreview::areas() const { return canvas_->shapes(); }

Async<> ExportPreview::readVisits() {
    const std::vector<Visit> visits = co_await footage_.readVisits(range_.camera, range_.range);
    ShownParts parts;
    for (const Visit& visit : visits) {
        const bool isChosen =
            std::ranges::any_of(range_.cards, [&](const Card& card) { return card.visit->isSameAs(visit); });
        (isChosen ? parts.chosen : parts.others).push_back(visit);
    }
    shown_ = std::move(parts);
}

Async<> ExportPreview::followSlider() {
    const std::shared_ptr<Playback> playback = playback_;
    const Result<> loaded = co_await attempt([&]() -> Async<> {
        if (!shown_)
            co_await readVisits();
        for (int position = -1; position != slider_->value() || frame_.fetched;) {
            position = slider_->value();
            const Playback::Request request{range_.camera, range_.range.from + position, {960, 960}};
            frame_ = co_await playback->frameAt(request);
            status_->setText(frame_.picture.isNull()
                                 ? capitalised(frame_.absence)
                                 : QDateTime::fromMSecsSinceEpoch(request.time).toString("HH:mm:ss"));
            redraw();
            if (frame_.fetched)
                co_await sleep(300ms, "the clip from its uplink");
        }
    });
    if (!loaded.ok())
        status_->setText(capitalised(explain(loaded.error())));
}

void ExportPreview::redraw() {
    undo_->setEnabled(hides_ && !areas().empty());
    const QImage& picture = frame_.picture;
    if (picture.isNull()) {
        canvas_->setPicture(picture);
        return;
    }
    QImage preview =
        picture
            .scaled(ExportEdits::blocksAcross, ExportEdits::blocksAcross, Qt::KeepAspectRatio, Qt::SmoothTransformation)
            .convertToFormat(QImage::Format_Grayscale8)
            .scaled(picture.size())
            .convertToFormat(QImage::Format_RGB32);
    shown_->areas = areas();
    QPainter painter(&preview);
    painter.setClipRegion(hides_ ? shown_->at(frame_.shown.from, picture.size()) : picture.rect());
    painter.drawImage(0, 0, picture);
    painter.setClipping(false);
    QFont letters = font();
    letters.setPixelSize(std::max(picture.height() / 32, 1));
    painter.setFont(letters);
    painter.setPen(Qt::white);
    painter.setBackground(Qt::black);
    painter.setBackgroundMode(Qt::OpaqueMode);
    if (hasCaption_)
        painter.drawText(picture.rect(), Qt::AlignBottom | Qt::TextForceLeftToRight,
                         captionOf(range_.camera, frame_.shown.from));
    painter.end();
    canvas_->setPicture(preview);
}

} // namespace watchpost
