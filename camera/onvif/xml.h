// A SOAP reply as a tree. Prefixes differ from vendor to vendor, so elements go by their local names.
#pragma once

#include <QMap>
#include <QString>

#include <vector>

namespace watchpost {

struct XmlElement {
    /// What is not well-formed, has a DTD, or nests absurdly gives an empty element.
    static XmlElement parse(const QByteArray& bytes);

    /// At any depth, in document order.
    [[nodiscard]] std::vector<const XmlElement*> all(const QString& wanted) const;
    /// An empty element if there is none.
    [[nodiscard]] const XmlElement& first(const QString& wanted) const;

    QString name;
    QString space; ///< Its namespace, if that was declared.
    QString text;
    QMap<QString, QString> attributes;
    std::vector<XmlElement> children;
};

} // namespace watchpost
