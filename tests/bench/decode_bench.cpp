// The floor for the camera benchmark: a bare libavcodec loop on a thread for each URL, until it is killed.
extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <thread>
#include <vector>

namespace {

void decodeForever(const char* url) {
    AVDictionary* options = nullptr;
    av_dict_set(&options, "rtsp_transport", "tcp", 0);
    AVFormatContext* input = nullptr;
    if (avformat_open_input(&input, url, nullptr, &options) < 0)
        std::_Exit(1);
    const AVCodec* codec = avcodec_find_decoder(input->streams[0]->codecpar->codec_id);
    AVCodecContext* decoder = avcodec_alloc_context3(codec);
    avcodec_parameters_to_context(decoder, input->streams[0]->codecpar);
    avcodec_open2(decoder, codec, nullptr);
    AVPacket* packet = av_packet_alloc();
    AVFrame* frame = av_frame_alloc();
    for (; av_read_frame(input, packet) >= 0; av_packet_unref(packet)) {
        avcodec_send_packet(decoder, packet);
        avcodec_receive_frame(decoder, frame);
    }
    std::_Exit(1);
}

} // namespace

int main(int argc, char** argv) {
    av_log_set_level(AV_LOG_QUIET);
    std::vector<std::jthread> threads;
    for (int i = 1; i < argc; ++i)
        threads.emplace_back(decodeForever, argv[i]);
}
