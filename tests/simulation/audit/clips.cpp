#include "tests/simulation/audit/clips.h"

#include <fstream>
#include <sstream>

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost::audit {
namespace {

struct MemoryFile {
    static int read(void* self, std::uint8_t* into, int room) {
        auto& file = *static_cast<MemoryFile*>(self);
        if (file.position >= file.bytes.size())
            return AVERROR_EOF;
        const std::size_t count = file.bytes.copy(reinterpret_cast<char*>(into), room, file.position);
        file.position += count;
        return static_cast<int>(count);
    }

    static std::int64_t seek(void* self, std::int64_t offset, int whence) {
        auto& file = *static_cast<MemoryFile*>(self);
        if (whence == AVSEEK_SIZE)
            return std::ssize(file.bytes);
        file.position = offset;
        return offset;
    }

    std::string_view bytes;
    std::size_t position = 0;
};

} // namespace

bool isClip(std::string_view path) { return path.ends_with(".mp4") || path.ends_with(".mkv"); }

bool isLivePart(std::string_view path) { return path.find("_live") != std::string_view::npos; }

std::string contentOf(const std::filesystem::path& file) {
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    return std::move(bytes).str();
}

Frames framesIn(std::string_view clip) {
    constexpr int bufferBytes = 32 << 10;
    const AVInputFormat* format = av_find_input_format(clip.starts_with("\x1A\x45") ? "matroska" : "mp4");
    MemoryFile file{clip};
    AVIOContext* bytes = avio_alloc_context(static_cast<std::uint8_t*>(av_malloc(bufferBytes)), bufferBytes, 0, &file,
                                            MemoryFile::read, nullptr, MemoryFile::seek);
    AVFormatContext* input = avformat_alloc_context();
    input->pb = bytes;
    input->flags |= AVFMT_FLAG_NOPARSE | AVFMT_FLAG_NOFILLIN;
    Frames frames;
    if (avformat_open_input(&input, "", format, nullptr) == 0) {
        AVPacket* packet = av_packet_alloc();
        for (; av_read_frame(input, packet) == 0; av_packet_unref(packet)) {
            const auto frame =
                Frame::markedIn({reinterpret_cast<const char*>(packet->data), std::size_t(packet->size)});
            const bool canBeDecoded = !frames.empty() || (packet->flags & AV_PKT_FLAG_KEY) != 0;
            if (frame && canBeDecoded && (packet->flags & AV_PKT_FLAG_CORRUPT) == 0)
                frames.insert(*frame);
        }
        av_packet_free(&packet);
        avformat_close_input(&input);
    }
    av_free(bytes->buffer);
    avio_context_free(&bytes);
    return frames;
}

bool hasFrame(const Frames& frames, int camera, Period period) {
    const auto hasOn = [&](Stream stream) {
        const auto next = frames.lower_bound({camera, stream, period.from});
        return next != frames.end() && *next <= Frame{camera, stream, period.to};
    };
    return hasOn(Stream::Main) || hasOn(Stream::Sub);
}

const std::map<std::string, Frames>& ClipFolder::clips() {
    std::map<std::string, std::uintmax_t> sizes;
    std::error_code missing;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder_, missing)) {
        const std::string& path = entry.path().native();
        if (!isClip(path))
            continue;
        sizes[path] = entry.file_size();
        if (!sizes_.contains(path) || sizes_[path] != sizes[path])
            clips_[path] = framesIn(contentOf(path));
    }
    sizes_ = std::move(sizes);
    std::erase_if(clips_, [this](const auto& clip) { return !sizes_.contains(clip.first); });
    return clips_;
}

Frames ClipFolder::frames() {
    Frames all;
    for (const auto& [path, frames] : clips())
        all.insert(frames.begin(), frames.end());
    return all;
}

} // namespace watchpost::audit
