#include "ui/common/theme.h"

#include "ui/common/style.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace watchpost {
namespace {

class ThemedIcon final : public QIconEngine {
public:
    explicit ThemedIcon(QByteArray svg) : svg_(std::move(svg)) {}
    [[nodiscard]] QIconEngine* clone() const override { return new ThemedIcon(svg_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QColor colour = mode == QIcon::Disabled ? theme().quiet : theme().text;
        QSvgRenderer(QByteArray(svg_).replace("currentColor", colour.name().toLatin1())).render(painter, rect);
    }
    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap result(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        paint(&painter, result.rect(), mode, state);
        return result;
    }

private:
    QByteArray svg_;
};

QByteArray resource(const QString& path) {
    QFile file(":/" + path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QPalette paletteOf(const Theme& colours) {
    QPalette palette(colours.raised, colours.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, faded(colours.quiet, 0.7));
    }
    palette.setColor(QPalette::Base, colours.panel);
    palette.setColor(QPalette::AlternateBase, colours.window);
    palette.setColor(QPalette::ToolTipBase, colours.raised);
    palette.setColor(QPalette::PlaceholderText, colours.quiet);
    palette.setColor(QPalette::Highlight, colours.accent);
    palette.setColor(QPalette::HighlightedText, colours.panel);
    palette.setColor(QPalette::Link, colours.accent);
    return palette;
}

} // namespace

const Theme& themeOf(ThemeKind kind) {
    static const Theme dark{0x171c24, 0x10141a, 0x262e3a, 0x333d4c, 0xe6ebf2, 0x97a3b4, 0x3cc8a6, 0xf2b84b, 0xff7a70};
    static const Theme light{0xf1f3f6, 0xffffff, 0xe4e8ee, 0xcbd2dc, 0x1b2330, 0x586577, 0x087a63, 0x9a5b00, 0xc2301f};
    return kind == ThemeKind::Dark ? dark : light;
}

const Theme& theme() {
    return themeOf(QApplication::palette().window().color().lightness() < 128 ? ThemeKind::Dark : ThemeKind::Light);
}

QColor faded(QColor colour, double opacity) {
    colour.setAlphaF(static_cast<float>(opacity));
    return colour;
}

void applyTheme(ThemeKind kind) {
    const Theme& colours = themeOf(kind);
    QString sheet = resource("style.qss");
    for (const auto& [name, colour] : {std::pair{"@window", colours.window},
                                       {"@panel", colours.panel},
                                       {"@raised", colours.raised},
                                       {"@line", colours.line},
                                       {"@text", colours.text},
                                       {"@quiet", colours.quiet},
                                       {"@accent", colours.accent},
                                       {"@warning", colours.warning},
                                       {"@danger", colours.danger}})
        sheet.replace(name, colour.name());
    qApp->setStyleSheet({});
    QApplication::setStyle(new Style);
    QApplication::setPalette(paletteOf(colours));
    qApp->setStyleSheet(sheet);
}

QIcon icon(const QString& name) { return QIcon(new ThemedIcon(resource("icons/" + name + ".svg"))); }

} // namespace watchpost
