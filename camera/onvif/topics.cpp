#include "camera/onvif/topics.h"

#include <QRegularExpression>
#include <map>

namespace watchpost {

namespace {

struct Meaning {
    /// The pattern is sought in a topic whose prefixes have been removed, or in the name or value of an item.
    QRegularExpression pattern;
    const char* text;
    const char* label = "";
    CameraReport::Kind kind = CameraReport::Kind::Activity;
};

/// Returns the first meaning whose pattern matches the words.
const Meaning* meaningOf(const QString& words) {
    using enum CameraReport::Kind;
    const auto any = [](const char* pattern) {
        return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
    };
    static const std::array<Meaning, 14> meanings{{
        {any("Tamper"), "tampering", "", Tampering},
        {any("GlobalSceneChange"), "that its whole view has changed", "", Tampering},
        {any("ImageTooBlurry"), "a blurred picture", "", Tampering},
        {any("ImageTooBright"), "that it is dazzled", "", Tampering},
        {any("ImageTooDark"), "that it is too dark to see", "", Darkness},
        {any("People|Human|Person|FaceDetect"), "person", "person"},
        {any("Non_?Motor"), "two-wheeler", "bicycle"},
        {any("Vehicle"), "vehicle", "car"},
        {any("DogCat|^IsPet$|^Animal$"), "animal"},
        {any("/Visitor$"), "doorbell"},
        {any("LineDetector|LineCross|CrossingLine|FenceGuard"), "line crossed"},
        {any("FieldDetector|Intrusion|LoiteringGuard|ObjectAnalytics|/Package$|^IVA/"), "object"},
        {any("DigitalInput|AlarmIn|^Device/IO/(Virtual|Supervised)?(Port|Input)"), "alarm input", "", Input},
        {any("Motion|/VMD|/PIR$|TPSmartEvent|ObjectDetect"), "motion"},
    }};
    const auto found = std::ranges::find_if(meanings, [&](const Meaning& one) { return words.contains(one.pattern); });
    return found != meanings.end() ? &*found : nullptr;
}

/// Counters, settings and the changes of settings may have any word of `meaningOf` in their topics.
bool isUnrelated(const QString& topic) {
    static const QRegularExpression unrelated("^(Configuration|Media|Monitoring|PTZController|Recording)|Count|Audio|"
                                              "xinternal_data|Occupancy|/Relay$|/OutputPort$");
    return topic.contains(unrelated);
}

/// A Bosch topic ends in the owner's name for the task, which says nothing of what was seen.
QString withoutTaskName(const QString& topic) { return topic.startsWith("IVA/") ? topic.section('/', 0, 1) : topic; }

const Meaning* meaningOfTopic(const QString& topic) {
    return isUnrelated(withoutTaskName(topic)) ? nullptr : meaningOf(withoutTaskName(topic));
}

std::optional<bool> truthOf(const QString& name, const QString& value) {
    static const QRegularExpression ofState("^Is|state|active|motion|tampering|triggered|detected",
                                            QRegularExpression::CaseInsensitiveOption);
    const QString word = value.trimmed().toLower();
    if (word == "true" || word == "false")
        return word == "true";
    if (name.contains(ofState) && QStringList{"1", "active", "0", "inactive"}.contains(word))
        return word == "1" || word == "active";
    return std::nullopt;
}

/// The kinds of object that the items name, such as "Human".
std::map<QString, const Meaning*> classesAmong(const std::vector<const XmlElement*>& items) {
    std::map<QString, const Meaning*> classes;
    for (const XmlElement* item : items) {
        if (!item->attributes["Name"].contains("Type"))
            continue;
        for (const QString& word : item->attributes["Value"].split(' ')) {
            if (const Meaning* meaning = meaningOf(word); meaning && *meaning->label != 0)
                classes[word] = meaning;
        }
    }
    return classes;
}

} // namespace

std::vector<CameraReport> reportsOf(const XmlElement& notification) {
    static const QRegularExpression clutter(R"([\w-]+:|[/.]+$)");
    using enum CameraReport::State;
    const QString topic = QString(notification.first("Topic").text).remove(clutter);
    const Meaning* ofTopic = meaningOfTopic(topic);
    if (isUnrelated(withoutTaskName(topic)) || topic.isEmpty())
        return {};

    QStringList sources;
    for (const XmlElement* item : notification.first("Source").all("SimpleItem"))
        sources << item->attributes["Value"];
    const QString operation = notification.first("Message").first("Message").attributes["PropertyOperation"];
    const bool isInitial = operation == "Initialized";
    if (!ofTopic) {
        constexpr int longestTopic = 120;
        return {{.kind = CameraReport::Kind::Unknown,
                 .state = Pulse,
                 .text = topic.simplified().left(longestTopic),
                 .sources = sources,
                 .isInitial = isInitial}};
    }
    const auto reportOn = [&](const Meaning& meaning, CameraReport::State state, const QString& item) {
        return CameraReport{meaning.kind,
                            operation == "Deleted" ? Off : state,
                            meaning.text,
                            meaning.label,
                            (QStringList{topic, item} + sources).join('\n'),
                            sources,
                            isInitial};
    };

    // Tapo tells of several things under one topic, and other makers name a class beside the state.
    const std::vector<const XmlElement*> items = notification.first("Data").all("SimpleItem");
    std::vector<CameraReport> reports;
    for (const XmlElement* item : items) {
        const QString name = item->attributes["Name"];
        const Meaning* ofItem = name == "IsMotion" ? nullptr : meaningOf(name);
        if (const std::optional<bool> truth = truthOf(name, item->attributes["Value"]))
            reports.push_back(reportOn(ofItem ? *ofItem : *ofTopic, *truth ? On : Off, name));
    }
    const bool isEmptyList = items.size() == 1 && items.front()->attributes["Value"].isEmpty();
    if (reports.empty() && !isInitial && !isEmptyList)
        reports.push_back(reportOn(*ofTopic, Pulse, {}));

    const bool goesOn = std::ranges::any_of(reports, [](const CameraReport& one) { return one.state != Off; });
    if (goesOn) {
        for (const auto& [word, meaning] : classesAmong(items))
            reports.push_back(reportOn(*meaning, Pulse, word));
    }
    return reports;
}

bool listsActivity(const XmlElement& topics, const QString& path) {
    return std::ranges::any_of(topics.children, [&](const XmlElement& topic) {
        const Meaning* meaning = meaningOfTopic(path + topic.name);
        return (meaning && meaning->kind == CameraReport::Kind::Activity) ||
               listsActivity(topic, path + topic.name + '/');
    });
}

} // namespace watchpost
