// A magenta patch stands for what must never be seen. FFmpeg looks for it, so the search shares no code with the
// product.
#pragma once

#include "camera/base/files.h"
#include "tests/support/cameras.h"

#include <QTemporaryDir>

namespace watchpost::test {

struct PatchCount {
    int frames = 0;
    int withPatch = 0;
};

/// The bytes are a picture or a video.
inline PatchCount countPatchIn(const QByteArray& bytes) {
    constexpr qsizetype bytesInFrame = 64LL * 48 * 3;
    const QTemporaryDir folder;
    writeAtomically(folder.filePath("media"), bytes);
    writeAtomically(folder.filePath("frames.rgb"), {});
    runTool("ffmpeg",
            "-y -i FILE -an -vsync passthrough -enc_time_base -1 -vf scale=64:48 -pix_fmt rgb24 " +
                folder.filePath("frames.rgb"),
            folder.filePath("media"));
    const QByteArray pixels = readWhole(folder.filePath("frames.rgb"));
    PatchCount count;
    for (qsizetype frame = 0; frame + bytesInFrame <= pixels.size(); frame += bytesInFrame) {
        bool hasPatch = false;
        for (qsizetype at = frame; at < frame + bytesInFrame; at += 3) {
            const auto level = [&](int channel) { return static_cast<int>(static_cast<uchar>(pixels[at + channel])); };
            hasPatch |= std::min(level(0), level(2)) - level(1) > 30;
        }
        ++count.frames;
        count.withPatch += hasPatch ? 1 : 0;
    }
    return count;
}

} // namespace watchpost::test
