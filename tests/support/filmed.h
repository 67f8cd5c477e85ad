// Puts footage into a data folder through the real recorder. Each frame's brightness tells its number.
#pragma once

#include "camera/media/demuxer.h"
#include "camera/recording/recorder.h"
#include "tests/support/cameras.h"

#include <QTemporaryDir>

#include <gtest/gtest.h>

extern "C" {
#include <libavcodec/packet.h>
}

namespace watchpost::test {

/// Ten frames a second, and a keyframe each second. With sound, there is a beep at the start of each odd second.
struct Film {
    QString size = "160x120";
    QString video = "libx264 -bf 0";
    QString sound;
    int seconds = 12;
    QString filters; ///< More of FFmpeg's filters, each after a comma.

    [[nodiscard]] std::vector<Packet> packets(const QTemporaryDir& folder) const {
        const QString file =
            folder.filePath((!sound.isEmpty() && sound != "aac") || video == "mjpeg" ? "film.mkv" : "film.mp4");
        const QString beeps = "-f lavfi -i aevalsrc=sin(3000*t)*lt(mod(t+1\\,2)\\,0.2):s=8000 -c:a " + sound;
        const QString arguments =
            QString("-y -f lavfi -i nullsrc=s=%1:r=10,geq=16+N:128:128%5 %2 -t %3 -c:v %4 -g 10 -sc_threshold 0 FILE")
                .arg(size, sound.isEmpty() ? "" : beeps, QString::number(seconds), video, filters);
        EXPECT_EQ(runTool("ffmpeg", arguments.simplified(), file), "");
        const auto input = openVideoFile(file);
        Demuxer demuxer(*input);
        std::vector<Packet> all;
        while (const auto packet = demuxer.next())
            all.push_back(*packet);
        return all;
    }
};

/// The number of the frame that a picture shows, to within one.
inline int frameNumberOf(const QImage& picture) {
    return qRound(qGray(picture.pixel(picture.rect().center())) * 219 / 255.0);
}

/// Records those seconds of the packets, as if their first had come at `start`.
inline void record(const std::shared_ptr<Store>& store, const QString& camera, const std::vector<Packet>& packets,
                   TimePoint start, double from = 0, double to = 1e9) {
    Recorder recorder(store, {camera}, [](const Recorder::News& news) { EXPECT_EQ(news.trouble, ""); });
    recorder.configure({.clipLength = 4s});
    recorder.follow({.until = TimePoint::max()});
    double reached = 0;
    for (Packet packet : packets) {
        const double stamp = packet.stamp().value_or(0);
        reached = std::max(
            reached, packet.track->video ? static_cast<double>(packet.data->dts) * packet.track->secondsPerTick : 0);
        packet.arrival = start + Milliseconds(std::llround((packet.track->video ? reached : stamp) * 1000));
        if (stamp >= from - 0.01 && stamp < to - 0.01)
            recorder.take(packet);
        recorder.work(packet.arrival);
    }
    recorder.finishClip();
}

} // namespace watchpost::test
