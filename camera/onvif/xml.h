// A SOAP reply as a tree. Prefixes differ from vendor to vendor, so elements go by their local names.
#pragma once

#include <QMap>
#include <QString>

#include <vector>

namespace watchpost {

struct XmlElement {
    /// Returns an empty element for XML that is not well-formed, has a DTD, or nests absurdly deep.
    static XmlElement parse(const QByteArray& bytes);

    /// Returns the elements of this name at any depth, in document order.
    [[nodiscard]] std::vector<const XmlElement*> all(const QString& wanted) const;
    /// Returns the first element of this name, or an empty element if there is no such element.
    [[nodiscard]] const XmlElement& first(const QString& wanted) const;

    QString name;
    QString space; ///< The element's namespace, if that was declared.
    QString text;
    QMap<QString, QString> attributes;
    std::vector<XmlElement> children;
};

} // namespace watchpost
