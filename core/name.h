// What a task, scope or thread is called, and the line of code that made it. Pass a string; the line is noted.
#pragma once

#include <QString>

#include <source_location>
#include <string>

namespace watchpost {

/// What a task is, as data for observers. The program chooses the kinds, and the id tells tasks of one kind apart.
struct Role {
    int kind = 0;
    QString id;
    bool operator==(const Role&) const = default;
};

struct Name {
    Name(const char* name, std::source_location caller = std::source_location::current()) : text(name), where(caller) {}
    Name(std::string name, std::source_location caller = std::source_location::current())
        : text(std::move(name)), where(caller) {}
    Name(const QString& name, std::source_location caller = std::source_location::current())
        : text(name.toStdString()), where(caller) {}

    /// Gives the task a role, as in `spawn(Name("Porch").as({camera, "porch"}), …)`.
    [[nodiscard]] Name as(Role taskRole) && {
        role = std::move(taskRole);
        return std::move(*this);
    }

    std::string text;
    std::source_location where;
    Role role;
};

} // namespace watchpost
