// One table of the configuration file. It knows which keys were asked for, so the rest are typing mistakes.
#pragma once

#include "camera/settings/config_file.h"

#include <QDir>
#include <QFileInfo>

#include <toml++/toml.h>

#include <cmath>

namespace watchpost {

class ConfigSection {
public:
    ConfigSection(const toml::table& table, QString path, Secrets secrets)
        : table_(table), path_(std::move(path)), secrets_(secrets) {}

    [[noreturn]] void fail(std::string_view key, const QString& cause) const {
        const toml::node* node = table_.get(key);
        const auto line = (node ? node->source() : table_.source()).begin.line;
        throw ConfigError(QString("%1:%2: %3").arg(path_, QString::number(line), cause));
    }

    const toml::node* find(const char* key) {
        if (!known_.contains(key))
            known_ << key;
        return table_.get(key);
    }

    QString text(const char* key, const QString& otherwise = {}) {
        const toml::node* node = find(key);
        if (node && !node->is_string())
            fail(key, QString("%1 must be text in quotes").arg(key));
        return node ? QString::fromStdString(node->as_string()->get()) : otherwise;
    }

    /// A relative one starts at the configuration's folder, and ~ is the home folder.
    QString path(const char* key) {
        const QString typed = text(key).trimmed();
        if (typed.startsWith("~/"))
            return QDir::cleanPath(QDir::homePath() + typed.mid(1));
        return typed.isEmpty() ? typed : QDir::cleanPath(folder().absoluteFilePath(typed));
    }

    /// One text serves as a list of one.
    std::optional<QStringList> texts(const char* key) {
        const toml::node* node = find(key);
        if (!node)
            return std::nullopt;
        QStringList list;
        const auto add = [&](const toml::node& element) {
            if (!element.is_string())
                fail(key, QString("%1 must be a list of texts in quotes").arg(key));
            list << QString::fromStdString(element.as_string()->get()).trimmed();
        };
        if (node->is_array())
            std::for_each(node->as_array()->begin(), node->as_array()->end(), add);
        else
            add(*node);
        return list;
    }

    bool flag(const char* key, bool otherwise) {
        const toml::node* node = find(key);
        if (node && !node->is_boolean())
            fail(key, QString("%1 must be true or false").arg(key));
        return node ? node->as_boolean()->get() : otherwise;
    }

    double number(const char* key, double otherwise, double least, double most) {
        const toml::node* node = find(key);
        if (!node)
            return otherwise;
        const auto value = node->is_number() ? node->value<double>() : std::nullopt;
        if (!value || std::isnan(*value) || *value < least || *value > most)
            fail(key, QString("%1 must be a number from %2 to %3, without quotes or a unit")
                          .arg(key)
                          .arg(least, 0, 'g', 10)
                          .arg(most, 0, 'g', 10));
        return *value;
    }

    Milliseconds span(const char* key, Milliseconds otherwise, Milliseconds least, Milliseconds most) {
        const double unit = std::string_view(key).ends_with("_ms") ? 1 : 1000;
        const auto inUnits = [unit](Milliseconds value) { return static_cast<double>(value.count()) / unit; };
        return Milliseconds(std::llround(number(key, inUnits(otherwise), inUnits(least), inUnits(most)) * unit));
    }

    /// The first choice is the default.
    template <class Enum>
    Enum choice(const char* key, const QStringList& words) {
        const qsizetype index = words.indexOf(text(key, words.first()).trimmed().toLower());
        if (index < 0)
            fail(key, QString("%1 must be \"%2\"").arg(key, words.join("\" or \"")));
        return static_cast<Enum>(index);
    }

    void table(const char* key, const std::function<void(ConfigSection&)>& read) {
        if (const toml::node* node = find(key)) {
            if (!node->is_table())
                fail(key, QString("%1 must be a table, written [%1]").arg(key));
            readWhole(*node->as_table(), read);
        }
    }

    void tables(const char* key, std::size_t most, const std::function<void(ConfigSection&)>& read) {
        const toml::node* node = find(key);
        if (!node || (node->is_array() && node->as_array()->empty()))
            return;
        if (!node->is_array_of_tables())
            fail(key, QString("write each %1 as [[%1]], with two brackets").arg(key));
        if (node->as_array()->size() > most)
            fail(key, QString("more than %1 of [[%2]]").arg(most).arg(key));
        for (const toml::node& element : *node->as_array())
            readWhole(*element.as_table(), read);
    }

    void refuseUnknownKeys() const {
        for (const auto& [key, value] : table_) {
            const QString name = QString::fromStdString(std::string(key.str()));
            if (!known_.contains(name))
                fail(key.str(), QString("unknown key \"%1\"; here the keys are %2").arg(name, known_.join(", ")));
        }
    }

    [[nodiscard]] Secrets secrets() const { return secrets_; }
    [[nodiscard]] QDir folder() const { return QFileInfo(path_).absoluteDir(); }

private:
    void readWhole(const toml::table& table, const std::function<void(ConfigSection&)>& read) const {
        ConfigSection section(table, path_, secrets_);
        read(section);
        section.refuseUnknownKeys();
    }

    const toml::table& table_;
    QString path_;
    Secrets secrets_;
    QStringList known_;
};

} // namespace watchpost
