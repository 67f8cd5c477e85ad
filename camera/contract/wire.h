// Values to and from the JSON that the API and its client exchange. wire_forms.h names each type's fields.
#pragma once

#include "camera/base/fault.h"
#include "camera/base/motion_grid.h"
#include "camera/settings/limits.h"
#include "camera/settings/schedule.h"

#include <QImage>
#include <QJsonArray>
#include <QJsonObject>

#include <algorithm>
#include <utility>

namespace watchpost::wire {

template <class T>
struct Fields;
template <class T>
struct Words;

/// The names are the JSON's keys. They bind every field in order, so one that is added cannot be forgotten.
#define WATCHPOST_FIELDS(Type, ...)                                                                                    \
    template <>                                                                                                        \
    struct Fields<Type> {                                                                                              \
        static constexpr const char* spelling = #__VA_ARGS__;                                                          \
        static auto of(auto& whole) {                                                                                  \
            auto& [__VA_ARGS__] = whole;                                                                               \
            return std::tie(__VA_ARGS__);                                                                              \
        }                                                                                                              \
    }
/// One for each value of an enumeration, in order.
#define WATCHPOST_WORDS(Type, ...)                                                                                     \
    template <>                                                                                                        \
    struct Words<Type> {                                                                                               \
        static constexpr const char* spelling = #__VA_ARGS__;                                                          \
    }

template <class T>
concept Record = requires { Fields<T>::spelling; };
template <class T>
concept Choice = requires { Words<T>::spelling; };
template <class T>
concept HasOwnJson = requires { T::fromJson(QJsonObject()); };
template <class T>
concept Map = requires { typename T::mapped_type; };
template <class T>
concept List = !Map<T> && requires(T list, T::value_type element) { list.push_back(element); };

template <class Form>
const QStringList& namesOf() {
    static const QStringList names = QString(Form::spelling).remove(' ').split(',');
    return names;
}

/// Durations and monotonic times are in milliseconds, bytes in base64, and pictures in JPEG.
struct Encoder {
    static QJsonValue of(bool flag) { return flag; }
    static QJsonValue of(double number) { return number; }
    static QJsonValue of(std::integral auto number) { return static_cast<qint64>(number); }
    static QJsonValue of(const QString& text) { return text; }
    static QJsonValue of(Duration span) { return qint64{toMilliseconds(span)}; }
    static QJsonValue of(TimePoint time) { return of(time.time_since_epoch()); }
    static QJsonValue of(const QByteArray& bytes);
    static QJsonValue of(const QImage& picture);
    static QJsonValue of(QSize size);
    static QJsonValue of(QPointF point);
    static QJsonValue of(const QRectF& box);
    static QJsonValue of(Limit limit) { return infoOf(limit).key; }
    static QJsonValue of(const Limits& limits);
    static QJsonValue of(const Schedule& schedule) { return of(schedule.lines()); }
    static QJsonValue of(const MotionGrid& grid) { return grid.toText(); }
    static QJsonValue of(const HasOwnJson auto& value) { return value.toJson(); }

    template <Choice T>
    static QJsonValue of(T choice) {
        return namesOf<Words<T>>().value(static_cast<int>(choice));
    }
    template <class T>
    static QJsonValue of(const std::optional<T>& value) {
        return value ? of(*value) : QJsonValue();
    }
    template <class T, std::size_t size>
    static QJsonValue of(const std::array<T, size>& array) {
        return of(std::vector(array.begin(), array.end()));
    }

    static QJsonValue of(const List auto& list) {
        QJsonArray json;
        for (const auto& element : list)
            json.append(of(element));
        return json;
    }
    static QJsonValue of(const Map auto& map) {
        QJsonArray json;
        for (const auto& [key, value] : map)
            json.append(QJsonArray{of(key), of(value)});
        return json;
    }
    template <Record T>
    static QJsonValue of(const T& record) {
        QJsonObject json;
        auto name = namesOf<Fields<T>>().begin();
        std::apply([&](const auto&... field) { (json.insert(*name++, of(field)), ...); }, Fields<T>::of(record));
        return json;
    }
};

/// Throws a `Fault` that names the field. One that is missing keeps its default.
class Decoder {
public:
    /// For a request that changes something, where a mistyped field must not be taken for one that was left out.
    [[nodiscard]] static Decoder refusingUnknownFields() {
        Decoder decoder;
        decoder.strict_ = true;
        return decoder;
    }
    static void refuseOtherFields(const QJsonObject& object, const QStringList& names);

    /// The shift takes the sender's monotonic times to ours.
    explicit Decoder(Duration shift = {}) : shift_(shift) {}

    template <class T>
    [[nodiscard]] T as(const QJsonValue& json) const {
        T value{};
        read(json, value);
        return value;
    }

    /// Does nothing if the object has no such field.
    template <class T>
    void readField(const QJsonObject& object, const QString& name, T& value) const try {
        if (const QJsonValue json = object[name]; !json.isUndefined())
            read(json, value);
    } catch (const Fault& fault) {
        throw Fault(fault.step(), name + ": " + fault.what());
    }

private:
    /// Sums and conversions of numbers up to these cannot overflow.
    static constexpr qint64 largestInteger = 1LL << 53;
    static constexpr qint64 longestMs = 1LL << 40;

    static void expect(bool holds, const QString& what);
    static qint64 integerOf(const QJsonValue& json, qint64 largest);
    static QJsonArray listOf(const QJsonValue& json, qsizetype size = -1);
    static QJsonObject objectOf(const QJsonValue& json);

    static void read(const QJsonValue& json, bool& flag);
    static void read(const QJsonValue& json, double& number);
    static void read(const QJsonValue& json, QString& text);
    static void read(const QJsonValue& json, QByteArray& bytes);
    static void read(const QJsonValue& json, QImage& picture);
    static void read(const QJsonValue& json, QSize& size);
    static void read(const QJsonValue& json, QPointF& point);
    static void read(const QJsonValue& json, QRectF& box);
    static void read(const QJsonValue& json, std::optional<Limit>& limit);
    static void read(const QJsonValue& json, Limits& limits);
    static void read(const QJsonValue& json, std::optional<Schedule>& schedule);
    static void read(const QJsonValue& json, MotionGrid& grid) { grid = MotionGrid::fromText(json.toString()); }
    void read(const QJsonValue& json, TimePoint& time) const;

    template <std::integral T>
    static void read(const QJsonValue& json, T& number) {
        const qint64 value = integerOf(json, largestInteger);
        expect(std::in_range<T>(value), "a smaller number");
        number = static_cast<T>(value);
    }
    template <class Count, class Unit>
    static void read(const QJsonValue& json, std::chrono::duration<Count, Unit>& span) {
        span = Milliseconds(integerOf(json, longestMs));
    }
    template <Choice T>
    static void read(const QJsonValue& json, T& choice) {
        const qsizetype index = namesOf<Words<T>>().indexOf(json.toString());
        expect(index >= 0, QString("one of ") + Words<T>::spelling);
        choice = static_cast<T>(index);
    }
    template <HasOwnJson T>
    static void read(const QJsonValue& json, T& value) {
        value = T::fromJson(objectOf(json));
    }
    template <class T>
    void read(const QJsonValue& json, std::optional<T>& value) const {
        value = json.isNull() ? std::nullopt : std::optional(as<T>(json));
    }
    template <class T, std::size_t size>
    void read(const QJsonValue& json, std::array<T, size>& array) const {
        std::ranges::copy(as<std::vector<T>>(listOf(json, size)), array.begin());
    }
    template <List T>
    void read(const QJsonValue& json, T& list) const {
        list.clear();
        for (const QJsonValue element : listOf(json))
            list.push_back(as<typename T::value_type>(element));
    }
    template <Map T>
    void read(const QJsonValue& json, T& map) const {
        for (const QJsonValue pair : listOf(json))
            read(listOf(pair, 2).at(1), map[as<typename T::key_type>(pair[0])]);
    }
    template <Record T>
    void read(const QJsonValue& json, T& record) const {
        const QJsonObject object = objectOf(json);
        if (strict_)
            refuseOtherFields(object, namesOf<Fields<T>>());
        auto name = namesOf<Fields<T>>().begin();
        std::apply([&](auto&... field) { (this->readField(object, *name++, field), ...); }, Fields<T>::of(record));
    }

    Duration shift_;
    bool strict_ = false;
};

template <class T>
[[nodiscard]] QJsonValue encode(const T& value) {
    return Encoder::of(value);
}

/// Any value, on one line. Text that is no JSON gives an undefined value.
[[nodiscard]] QByteArray toText(const QJsonValue& json);
[[nodiscard]] QJsonValue fromText(const QByteArray& text);

} // namespace watchpost::wire
