#include "ui/review/sound_button.h"

#include "core/finally.h"
#include "core/sleep.h"

namespace watchpost {

SoundButton::SoundButton(SiteFootage& footage, Speaker& speaker, PlayerGrid& players)
    : QPushButton(tr("Sound")), speaker_(speaker), players_(players), playback_(footage.openPlayback()) {
    setObjectName("sound");
    setCheckable(true);
    setShortcut(Qt::Key_M);
    connect(this, &QPushButton::toggled, this, [this](bool on) {
        if (on)
            speaker_.play(this, queue_, [this] {
                if (!closing_) // A button looks at its siblings when it changes, and they may be gone.
                    setChecked(false);
            });
        else
            speaker_.release(this);
        follow(false);
    });
    connect(&players.clock, &PlaybackClock::changed, this, [this] { follow(false); });
    connect(&players.clock, &PlaybackClock::sought, this, [this] { follow(true); });
    connect(&players, &PlayerGrid::changed, this, [this] { follow(true); });
}

SoundButton::~SoundButton() {
    closing_ = true;
    speaker_.release(this);
}

void SoundButton::follow(bool afresh) {
    const PlaybackClock& clock = players_.clock;
    const bool wanted =
        isChecked() && clock.playing() && clock.speed() == 1 && clock.precision() == PlaybackClock::Precision::Exact;
    if (feeding_ == wanted && !afresh)
        return;
    feeding_ = wanted;
    job_.cancel();
    queue_->take(std::numeric_limits<int>::max());
    if (wanted)
        job_.start("sound of the recording", feed(players_.currentCamera(), clock.time()));
}

Async<> SoundButton::feed(QString camera, WallTime from) {
    constexpr qint64 pieceMs = 250;
    const std::shared_ptr<Playback> playback = playback_;
    for (;; from += pieceMs) {
        while (from > players_.clock.time() + pieceMs)
            co_await sleep(20ms, "the picture");
        if (from < players_.clock.time() - pieceMs)
            from = players_.clock.time();
        const Result<QByteArray> sound = co_await attempt(playback->soundOf(camera, from, Milliseconds(pieceMs)));
        if (sound.ok()) // The player tells of a recording that cannot be read.
            queue_->push(sound.value());
    }
}

} // namespace watchpost
