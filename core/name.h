// What a task, scope or thread is called, and the line of code that made it. Pass a string; the line is noted.
#pragma once

#include <QString>

#include <source_location>
#include <string>

namespace watchpost {

struct Name {
    Name(const char* name, std::source_location caller = std::source_location::current()) : text(name), where(caller) {}
    Name(std::string name, std::source_location caller = std::source_location::current())
        : text(std::move(name)), where(caller) {}
    Name(const QString& name, std::source_location caller = std::source_location::current())
        : text(name.toStdString()), where(caller) {}

    std::string text;
    std::source_location where;
};

} // namespace watchpost
