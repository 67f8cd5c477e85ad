#include "camera/video/jpeg_check.h"

#include <algorithm>
#include <csetjmp>
#include <cstdio>

// libjpeg's headers need <cstdio> first, and this one before the next.
#include <jpeglib.h>

#include <jerror.h>

namespace watchpost {
namespace {

enum class Scan : std::uint8_t { Whole, HasLeftovers, Broken, NotRead };

struct Complaints : jpeg_error_mgr {
    std::jmp_buf onError{};
    bool isInScan = false;
    Scan verdict = Scan::NotRead;
};

void noteWarning(j_common_ptr reader, int level) {
    auto& complaints = *static_cast<Complaints*>(reader->err);
    const int code = complaints.msg_code;
    if (level >= 0 || !complaints.isInScan)
        return;
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
        complaints.verdict = Scan::Broken;
    else if (code == JWRN_EXTRANEOUS_DATA && complaints.verdict == Scan::Whole)
        complaints.verdict = Scan::HasLeftovers;
}

bool hasLeftovers(const jpeg_decompress_struct& reader) {
    if (reader.unread_marker != 0)
        return false;
    const QByteArrayView rest(reader.src->next_input_byte, static_cast<qsizetype>(reader.src->bytes_in_buffer));
    const qsizetype end = rest.indexOf("\xff\xd9");
    const auto isPadding = [](char byte) { return byte == '\0' || byte == '\xff'; };
    return !std::ranges::all_of(end < 0 ? rest : rest.first(end), isPadding);
}

/// An error jumps out of this function, so it must hold nothing with a destructor.
void readSmallAndGrey(jpeg_decompress_struct& reader, Complaints& complaints, QByteArrayView jpeg) {
    if (setjmp(complaints.onError) != 0)
        return;
    jpeg_create_decompress(&reader);
    jpeg_mem_src(&reader, reinterpret_cast<const uchar*>(jpeg.data()), jpeg.size());
    jpeg_read_header(&reader, TRUE);
    reader.scale_denom = 8;
    reader.out_color_space = JCS_GRAYSCALE;
    complaints.isInScan = true;
    complaints.verdict = Scan::Whole;
    jpeg_start_decompress(&reader);
    JSAMPARRAY row =
        reader.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&reader), JPOOL_IMAGE, reader.output_width, 1);
    while (reader.output_scanline < reader.output_height)
        jpeg_read_scanlines(&reader, row, 1);
    if (complaints.verdict == Scan::Whole && jpeg_has_multiple_scans(&reader) == FALSE && hasLeftovers(reader))
        complaints.verdict = Scan::HasLeftovers;
}

Scan scanOf(QByteArrayView jpeg) {
    Complaints complaints{};
    jpeg_decompress_struct reader{};
    reader.err = jpeg_std_error(&complaints);
    complaints.emit_message = noteWarning;
    complaints.error_exit = [](j_common_ptr failed) {
        std::longjmp(static_cast<Complaints*>(failed->err)->onError, 1);
    };
    readSmallAndGrey(reader, complaints, jpeg);
    jpeg_destroy_decompress(&reader);
    return complaints.verdict;
}

} // namespace

bool JpegCheck::passes(QByteArrayView jpeg) {
    constexpr int habit = 4;
    const Scan scan = scanOf(jpeg);
    habitOfLeftovers_ = std::clamp(habitOfLeftovers_ + (scan == Scan::HasLeftovers ? 1 : -1), 0, 4 * habit);
    return scan == Scan::HasLeftovers ? habitOfLeftovers_ >= habit : scan != Scan::Broken;
}

} // namespace watchpost
