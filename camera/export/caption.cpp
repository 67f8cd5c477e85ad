#include "camera/export/caption.h"

#include "camera/base/fault.h"

#include <opencv2/core.hpp>
#include <pango/pangoft2.h>

namespace watchpost {

struct Caption::Layout {
    template <class Object>
    using Owned = std::unique_ptr<Object, void (*)(void*)>;

    void setText(const QString& text) const { pango_layout_set_text(line.get(), text.toUtf8().constData(), -1); }
    [[nodiscard]] bool lacksLettersOf(const QString& text) const {
        setText(text);
        return pango_layout_get_unknown_glyphs_count(line.get()) > 0;
    }

    Owned<PangoFontMap> fonts{pango_ft2_font_map_new(), g_object_unref};
    Owned<PangoContext> context{pango_font_map_create_context(fonts.get()), g_object_unref};
    Owned<PangoLayout> line{pango_layout_new(context.get()), g_object_unref};
};

Caption::Caption(const QString& sample, int pictureHeight) : layout_(std::make_shared<Layout>()) {
    const int letterHeight = std::max(pictureHeight / 32, 12);
    margin_ = letterHeight / 3;
    PangoFontDescription* font = pango_font_description_from_string("sans-serif");
    pango_font_description_set_absolute_size(font, letterHeight * PANGO_SCALE);
    pango_layout_set_font_description(layout_->line.get(), font);
    pango_font_description_free(font);
    // The time stays at the left and in its order, whatever the name's script.
    pango_context_set_base_dir(layout_->context.get(), PANGO_DIRECTION_LTR);
    pango_layout_set_auto_dir(layout_->line.get(), FALSE);
    if (layout_->lacksLettersOf("0123456789"))
        throw Fault(Fault::Step::Codec,
                    "the time cannot be burnt in, since the station's computer has no font; install fonts-dejavu-core");
    lacksLetters_ = layout_->lacksLettersOf(sample);
}

cv::Mat Caption::render(const QString& text) const {
    layout_->setText(text);
    cv::Size size;
    pango_layout_get_pixel_size(layout_->line.get(), &size.width, &size.height);
    const cv::Mat line = cv::Mat::zeros((size.height + 1) & ~1, (size.width + (2 * margin_)) & ~1, CV_8U);
    FT_Bitmap bitmap{.rows = static_cast<unsigned>(line.rows),
                     .width = static_cast<unsigned>(line.cols),
                     .pitch = line.cols,
                     .buffer = line.data,
                     .num_grays = 256,
                     .pixel_mode = FT_PIXEL_MODE_GRAY};
    pango_ft2_render_layout(&bitmap, layout_->line.get(), margin_, 0);
    cv::Mat inVideoRange;
    line.convertTo(inVideoRange, CV_8U, 219.0 / 255, 16);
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
