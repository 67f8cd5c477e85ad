// What the style sheet cannot say about the look and feel.
#pragma once

#include <QProxyStyle>

namespace watchpost {

class Style final : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    using QProxyStyle::polish;
    void polish(QWidget* widget) override;
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override;
    [[nodiscard]] QIcon standardIcon(StandardPixmap which, const QStyleOption* option,
                                     const QWidget* widget) const override;

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
};

} // namespace watchpost
