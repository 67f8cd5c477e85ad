// The JSON Schema of each type that travels, as contract/wire.h encodes it.
#pragma once

#include "camera/contract/wire_forms.h"

#include <typeinfo>

namespace watchpost {

class JsonSchemas {
public:
    template <class T>
    QJsonObject of() {
        if constexpr (std::is_void_v<T>)
            return objectOf({});
        else if constexpr (Record<T>)
            return referenceTo<T>();
        else if constexpr (Choice<T>)
            return {{"type", "string"}, {"enum", QJsonArray::fromStringList(wordsOf<T>())}};
        else if constexpr (wire::Optional<T>)
            return {{"anyOf", QJsonArray{of<typename T::value_type>(), QJsonObject{{"type", "null"}}}}};
        else if constexpr (wire::Map<T>)
            return listOf({{"type", "array"},
                           {"prefixItems", QJsonArray{of<typename T::key_type>(), of<typename T::mapped_type>()}}});
        else if constexpr (std::same_as<T, bool>)
            return {{"type", "boolean"}};
        else if constexpr (std::integral<T> || std::convertible_to<T, Duration> || std::same_as<T, TimePoint>)
            return {{"type", "integer"}};
        else if constexpr (requires(T* none) { describe(none); })
            return describe(static_cast<T*>(nullptr));
        else
            return listOf(of<typename T::value_type>());
    }

    /// Describes an object in which every field is required, except those in `optional`.
    [[nodiscard]] static QJsonObject objectOf(const QJsonObject& properties, const QStringList& optional = {});
    [[nodiscard]] static QJsonObject listOf(const QJsonObject& element) {
        return {{"type", "array"}, {"items", element}};
    }
    [[nodiscard]] static QJsonObject wallTime();

    QJsonObject records; ///< The schemas of the records that have been referred to, by name.

private:
    template <Record T>
    QJsonObject referenceTo() {
        const QString name = nameOf(typeid(T));
        if (!records.contains(name)) {
            QJsonObject properties;
            const T record{};
            wire::forEachOnWire(record, [&]<class Member>(const wire::Field& field, const Member&) {
                properties[field.name] = field.isWallTime && !wire::Optional<Member> ? wallTime() : this->of<Member>();
            });
            records[name] =
                QJsonObject{{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
        }
        return {{"$ref", "#/components/schemas/" + name}};
    }
    [[nodiscard]] static QString nameOf(const std::type_info& type);

    static QJsonObject numbers(const char* meaning);
    static QJsonObject describe(double* /*type*/) { return {{"type", "number"}}; }
    static QJsonObject describe(QString* /*type*/) { return {{"type", "string"}}; }
    static QJsonObject describe(std::string* /*type*/) { return {{"type", "string"}}; }
    static QJsonObject describe(MotionGrid* /*type*/) { return {{"type", "string"}}; }
    static QJsonObject describe(Limit* /*type*/) { return {{"type", "string"}, {"description", "A deadline's key"}}; }
    static QJsonObject describe(QByteArray* /*type*/) { return {{"type", "string"}, {"contentEncoding", "base64"}}; }
    static QJsonObject describe(Schedule* /*type*/) { return listOf({{"type", "string"}}); }
    static QJsonObject describe(QSize* /*type*/) { return numbers("Width and height"); }
    static QJsonObject describe(QPointF* /*type*/) { return numbers("X and y"); }
    static QJsonObject describe(QRectF* /*type*/) { return numbers("X, y, width and height"); }
    static QJsonObject describe(QImage* type);
    static QJsonObject describe(Limits* type);
};

} // namespace watchpost
