// watchpost-conformance FILE.jsonl: compares the runtime with what CPython did on each scenario.
#include "tests/conformance/interpreter.h"

#include <QJsonDocument>

#include <fstream>
#include <iostream>

namespace watchpost::test {
namespace {

std::vector<TraceLine> traceOf(const QJsonObject& scenario) {
    Interpreter interpreter(scenario["capacity"].toInt(1), scenario["permits"].toArray());
    Simulation simulation;
    const Task<> root = interpreter.start(scenario["program"].toArray());
    if (scenario.contains("release_at"))
        interpreter.releaseAt(TimePoint(Milliseconds(scenario["release_at"].toInteger())));
    for (const QJsonValue time : scenario["cancel_at"].toArray()) {
        // In asyncio the cancel is a timer, so it comes before any task that another timer of that moment wakes.
        simulation.advance(Milliseconds(time.toInteger()) - simulation.elapsed() - Duration(1));
        simulation.clock().advance(Duration(1));
        root.cancel();
    }
    simulation.finish();
    return interpreter.trace();
}

std::string textOf(const std::map<int, TraceLine>& trace, int step) {
    return trace.contains(step) ? trace.at(step).outcome + " at " + std::to_string(trace.at(step).milliseconds) + " ms"
                                : "never run";
}

/// The difference that is earliest in time, since the later ones follow from it. Empty if there is none.
std::string firstDifference(const QJsonObject& scenario) {
    if (!scenario["program"].isArray() || !scenario["trace"].isArray())
        return "not a scenario: it needs a program and a trace";
    std::map<int, TraceLine> expected;
    std::map<int, TraceLine> actual;
    for (const QJsonValue line : scenario["trace"].toArray())
        expected[line[0].toInt()] = {line[0].toInt(), line[1].toInteger(), line[2].toString().toStdString()};
    for (const TraceLine& line : traceOf(scenario))
        actual[line.step] = line;

    std::optional<std::tuple<qint64, bool, int>> first;
    for (const auto* trace : {&expected, &actual}) {
        for (const auto& [step, line] : *trace) {
            const std::tuple place(line.milliseconds, step == 0, step);
            if (textOf(expected, step) != textOf(actual, step) && (!first || place < *first))
                first = place;
        }
    }
    if (!first)
        return {};
    const int step = std::get<2>(*first);
    return "step " + std::to_string(step) + ": asyncio " + textOf(expected, step) + ", Watchpost " +
           textOf(actual, step);
}

} // namespace
} // namespace watchpost::test

int main(int argc, char** argv) {
    std::ifstream file(argc == 2 ? argv[1] : "");
    if (!file) {
        std::cerr << "usage: watchpost-conformance FILE.jsonl, with a file that can be read\n";
        return 2;
    }
    int passed = 0;
    int failed = 0;
    int number = 0;
    for (std::string line; std::getline(file, line);) {
        ++number;
        const QByteArray text = QByteArray::fromStdString(line).trimmed();
        if (text.isEmpty())
            continue;
        const QJsonObject scenario = QJsonDocument::fromJson(text).object();
        std::string difference;
        try {
            difference = watchpost::test::firstDifference(scenario);
        } catch (const std::exception& error) {
            difference = error.what();
        }
        ++(difference.empty() ? passed : failed);
        if (!difference.empty())
            std::cout << scenario["name"].toString("line " + QString::number(number)).toStdString() << ": "
                      << difference << '\n';
    }
    std::cout << passed << " passed, " << failed << " failed\n";
    return failed == 0 && passed > 0 ? 0 : 1;
}
