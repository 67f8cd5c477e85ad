#include "camera/demo/scenes.h"

#include "camera/base/roles.h"
#include "core/finally.h"
#include "core/gather.h"
#include "core/shield.h"
#include "core/sleep.h"
#include "core/timeout.h"

#include <array>

namespace watchpost {
namespace {

Async<> waitOn(const char* what, Duration span = 1h) { co_await sleep(span, what); }

Async<> fallback() {
    co_await timeout("any picture", 8s, []() -> Async<> {
        const Result<> best = co_await attempt(waitFor("main stream", 2s, waitOn("the main stream")));
        if (!best.ok())
            co_await waitFor("sub-stream", 4s, waitOn("the sub-stream", 1500ms));
    });
}

Async<> outerWins() { return waitFor("whole job", 3s, waitFor("one step", 8s, waitOn("an answer"))); }

Async<> group() {
    const std::vector tasks{spawn("quick camera", waitFor("read", 9s, waitOn("a picture", 1s))),
                            spawn("stalled camera", waitOn("a picture")),
                            spawn("slow to close", finally(waitOn("a picture"), waitOn("closing", 800ms)))};
    co_await timeout("all cameras", 3s, gather(tasks));
}

Async<> lateDeadline() {
    Timeout transfer("transfer");
    co_await transfer.run([&]() -> Async<> {
        co_await sleep(2s, "the file's size");
        transfer.reschedule(now() + 4s);
        co_await sleep(1h, "the server");
    });
}

Async<> slowCleanup() { return waitFor("read", 2s, finally(waitOn("video"), waitOn("the stream to close", 2500ms))); }

Async<> shieldedClip() { return waitFor("record", 1s, shield("finish clip", waitOn("the disk", 2800ms))); }

Async<> swallowed() {
    co_await timeout("read", 2s, []() -> Async<> {
        bool cancelled = false;
        try {
            co_await sleep(1h, "video");
        } catch (const Cancelled&) {
            cancelled = true; // The mistake that this scene is about.
        }
        if (cancelled)
            co_await sleep(800ms, "more work");
    });
}

Async<> perform(Async<> play) { static_cast<void>(co_await attempt(std::move(play))); }

#define WORDS(text) QT_TRANSLATE_NOOP("Scenes", text)

constexpr std::array<Play, 7> plays{{
    {{WORDS("Fallback"), WORDS("An inner deadline fires, and the work goes on another way.")}, fallback},
    {{WORDS("Outer wins"), WORDS("The outer deadline comes first, and owns the cancellation.")}, outerWins},
    {{WORDS("Group"), WORDS("One deadline cancels several tasks, and waits for each to clean up.")}, group},
    {{WORDS("Late deadline"), WORDS("A scope starts with no deadline, and gets one once the size is known.")},
     lateDeadline},
    {{WORDS("Slow cleanup"), WORDS("A timeout is reported only when its cleanup has ended.")}, slowCleanup},
    {{WORDS("Shielded clip"), WORDS("The caller is cancelled, and the clip is finished all the same.")}, shieldedClip},
    {{WORDS("Swallowed"), WORDS("A worker catches its cancellation and carries on: a bug, made visible.")}, swallowed},
}};

} // namespace

std::span<const Play> allPlays() { return plays; }

Task<> startPlay(const Play& play) {
    const QString title = play.scene.title;
    return spawn(workerName("scene \"" + title + '"', WorkerKind::Scene, title), perform(play.body()));
}

} // namespace watchpost
