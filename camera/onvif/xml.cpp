#include "camera/onvif/xml.h"

#include <QXmlStreamReader>

namespace watchpost {
namespace {

constexpr std::size_t deepest = 64;

} // namespace

XmlElement XmlElement::parse(const QByteArray& bytes) {
    QXmlStreamReader reader(bytes.trimmed());
    reader.setNamespaceProcessing(false); // Firmware uses prefixes that it never declared.
    std::vector<XmlElement> open(1);
    std::vector<QMap<QString, QString>> declared(1); // For each open element, the namespaces by prefix.
    while (open.size() <= deepest && open.front().children.empty() && !reader.atEnd() &&
           reader.readNext() != QXmlStreamReader::DTD) {
        if (reader.isStartElement()) {
            open.push_back({.name = reader.qualifiedName().toString().section(':', -1)});
            declared.resize(open.size() - 1);
            declared.push_back(declared.back());
            for (const QXmlStreamAttribute& attribute : reader.attributes()) {
                const QString name = attribute.qualifiedName().toString();
                open.back().attributes[name.section(':', -1)] = attribute.value().toString();
                if (name.startsWith("xmlns"))
                    declared.back()[name.section(':', 1)] = attribute.value().toString();
            }
            open.back().space = declared.back().value(reader.qualifiedName().toString().section(':', -2, -2));
        } else if (reader.isCharacters()) {
            open.back().text += reader.text();
        } else if (reader.isEndElement() && open.size() > 1) {
            XmlElement closed = std::move(open.back());
            closed.text = closed.text.trimmed();
            open.pop_back();
            open.back().children.push_back(std::move(closed));
        }
    }
    return std::move(open.front());
}

std::vector<const XmlElement*> XmlElement::all(const QString& wanted) const {
    std::vector<const XmlElement*> found;
    for (const XmlElement& child : children) {
        if (child.name == wanted)
            found.push_back(&child);
        std::ranges::copy(child.all(wanted), std::back_inserter(found));
    }
    return found;
}

const XmlElement& XmlElement::first(const QString& wanted) const {
    static const XmlElement none;
    const auto found = all(wanted);
    return found.empty() ? none : *found.front();
}

} // namespace watchpost
