#include "camera/export/caption.h"

#include "camera/base/fault.h"

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>
#include <opencv2/core.hpp>

namespace watchpost {
namespace {

QByteArray fontFileFor(const QString& sample) {
    const std::shared_ptr<FcConfig> fonts(FcInitLoadConfigAndFonts(), FcConfigDestroy);
    const std::shared_ptr<FcCharSet> letters(FcCharSetCreate(), FcCharSetDestroy);
    for (const char32_t letter : sample.toUcs4())
        FcCharSetAddChar(letters.get(), letter);
    const std::shared_ptr<FcPattern> wanted(FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif:scalable=true")),
                                            FcPatternDestroy);
    FcPatternAddCharSet(wanted.get(), FC_CHARSET, letters.get());
    FcConfigSubstitute(fonts.get(), wanted.get(), FcMatchPattern);
    FcDefaultSubstitute(wanted.get());
    FcResult result = FcResultNoMatch;
    const std::unique_ptr<FcPattern, void (*)(FcPattern*)> found(FcFontMatch(fonts.get(), wanted.get(), &result),
                                                                 FcPatternDestroy);
    FcChar8* path = nullptr;
    if (!found || FcPatternGetString(found.get(), FC_FILE, 0, &path) != FcResultMatch)
        throw Fault(Fault::Step::Codec,
                    "the time cannot be burnt in, since the station's computer has no font; install fonts-dejavu-core");
    return reinterpret_cast<const char*>(path);
}

} // namespace

Caption::Caption(const QString& sample, int pictureHeight) : lineHeight_(std::max(pictureHeight / 48, 8) * 2) {
    const QByteArray path = fontFileFor(sample);
    FT_Library library = nullptr;
    if (FT_Init_FreeType(&library) != 0)
        throw std::bad_alloc();
    library_.reset(library, FT_Done_FreeType);
    FT_Face face = nullptr;
    if (FT_New_Face(library, path.constData(), 0, &face) != 0)
        throw Fault(Fault::Step::Codec, "the font " + path + " cannot be read");
    face_.reset(face, FT_Done_Face);
    FT_Set_Pixel_Sizes(face, 0, lineHeight_ * 3 / 4);
}

cv::Mat Caption::render(const QString& text) const {
    const int margin = lineHeight_ / 4;
    const int baseline = lineHeight_ * 3 / 4;
    cv::Mat line = cv::Mat::zeros(lineHeight_, static_cast<int>(text.size() + 1) * lineHeight_, CV_8U);
    int pen = margin;
    for (const char32_t letter : text.toUcs4()) {
        if (FT_Load_Char(face_.get(), letter, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP) != 0)
            continue;
        const FT_GlyphSlotRec& glyph = *face_->glyph;
        const cv::Rect place(pen + glyph.bitmap_left, baseline - glyph.bitmap_top, static_cast<int>(glyph.bitmap.width),
                             static_cast<int>(glyph.bitmap.rows));
        if (const cv::Rect inLine = place & cv::Rect({}, line.size()); !inLine.empty()) {
            const cv::Mat ink(place.size(), CV_8U, glyph.bitmap.buffer, glyph.bitmap.pitch);
            line(inLine) += ink(inLine - place.tl());
        }
        pen += static_cast<int>(glyph.advance.x / 64);
    }
    cv::Mat inVideoRange;
    line.colRange(0, std::min((pen + margin) & ~1, line.cols)).convertTo(inVideoRange, CV_8U, 219.0 / 255, 16);
    return inVideoRange;
}

void Caption::draw(const QString& text, AVFrame& frame) {
    if (text != text_) {
        text_ = text;
        rendered_ = render(text);
    }
    const cv::Mat luma = planeOf(frame, 0);
    const cv::Rect place = cv::Rect({0, luma.rows - rendered_.rows}, rendered_.size()) & cv::Rect({}, luma.size());
    rendered_(cv::Rect({}, place.size())).copyTo(luma(place));
    for (const int plane : {1, 2})
        planeOf(frame, plane)(cv::Rect(place.tl() / 2, place.size() / 2)) = 128;
}

} // namespace watchpost
