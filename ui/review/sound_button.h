// Plays the sound of Review's current camera, while the button is pressed in and the clock runs at normal speed.
#pragma once

#include "ui/common/speaker.h"
#include "ui/review/player_grid.h"
#include "ui/review/site_footage.h"

#include <QPushButton>

namespace watchpost {

class SoundButton final : public QPushButton {
    Q_DECLARE_TR_FUNCTIONS(SoundButton)

public:
    SoundButton(SiteFootage& footage, Speaker& speaker, PlayerGrid& players);
    ~SoundButton() override;

private:
    void follow(bool afresh);
    Async<> feed(QString camera, WallTime from);

    Speaker& speaker_;
    PlayerGrid& players_;
    std::shared_ptr<Playback> playback_;
    std::shared_ptr<SoundQueue> queue_ = std::make_shared<SoundQueue>(1s);
    bool feeding_ = false;
    bool closing_ = false;
    Job job_;
};

} // namespace watchpost
