#include "camera/demo/scenes.h"

#include "camera/model/roles.h"
#include "core/finally.h"
#include "core/gather.h"
#include "core/shield.h"
#include "core/sleep.h"
#include "core/timeout.h"

#include <QCoreApplication>
#include <QScopeGuard>
#include <array>

namespace watchpost {
namespace {

#define WORDS(text) QT_TRANSLATE_NOOP("Scenes", text)

Async<> waitOn(const char* what, Duration span = 1h) { co_await sleep(span, what); }

Async<> sayAndWait(const Stage& stage, const char* caption, const char* what, Duration span = 1h) {
    stage.say(caption);
    co_await sleep(span, what);
}

Async<> fallback(const Stage& stage) {
    stage.stall();
    co_await timeout("any picture", 12s, [&]() -> Async<> {
        const char* first = WORDS("1. The camera stops sending. Its connection has 2 s for the next picture.");
        const char* second = WORDS("2. “grab” has fired. Only that step failed, so a new connection is tried.");
        const Result<> grabbed = co_await attempt(waitFor("grab", 2s, sayAndWait(stage, first, "a picture")));
        if (!grabbed.ok())
            co_await waitFor("connect", 5s, sayAndWait(stage, second, "the camera", 3500ms));
    });
}

Async<> outerWins(const Stage& stage) {
    stage.stall();
    const char* caption = WORDS("1. The camera does not answer. “connect” may take 8 s, but “start-up” only 5 s.");
    return waitFor("start-up", 5s, waitFor("connect", 8s, sayAndWait(stage, caption, "the camera")));
}

Async<> group(const Stage& stage) {
    stage.stall();
    stage.say(WORDS("1. Three cameras have 4 s in all to give a snapshot. This one has stalled."));
    const char* closing = WORDS("2. The deadline has cancelled both that were left, and waits for one to close.");
    const std::vector tasks{
        spawn("porch", waitOn("a picture", 1s)), spawn("garden", waitOn("a picture")),
        spawn("yard", finally(waitOn("a picture"), sayAndWait(stage, closing, "its stream to close", 2500ms)))};
    co_await timeout("snapshot all", 4s, gather(tasks));
}

Async<> lateDeadline(const Stage& stage) {
    Timeout upload("upload");
    co_await upload.run([&]() -> Async<> {
        co_await sayAndWait(
            stage,
            WORDS("1. A clip of this camera is to be uploaded. Its size is not known, so there is no deadline yet."),
            "the file's size", 3s);
        upload.reschedule(now() + 4s);
        co_await sayAndWait(stage, WORDS("2. The size is known, and the upload gets 4 s. The server hangs."),
                            "the server");
    });
}

Async<> slowCleanup(const Stage& stage) {
    stage.stall();
    const char* first = WORDS("1. The camera stops sending. “grab” allows it 2 s.");
    const char* second = WORDS("2. “grab” has fired, but the connection is slow to close.");
    return waitFor(
        "grab", 2s,
        finally(sayAndWait(stage, first, "a picture"), sayAndWait(stage, second, "its stream to close", 3s)));
}

Async<> shieldedClip(const Stage& stage) {
    stage.stall();
    stage.say(WORDS("1. The camera is lost in the middle of a clip, and the disk is slow to finish the file."));
    static_cast<void>(co_await attempt(waitFor("record", 2500ms, shield("finish clip", waitOn("the disk", 6s)))));
    co_await sayAndWait(stage, WORDS("2. “record” has fired. The file is shielded, so it is still being written."),
                        "the clip", 3500ms);
}

Async<> swallowed(const Stage& stage) {
    stage.stall();
    co_await timeout("grab", 2s, [&]() -> Async<> {
        bool cancelled = false;
        try {
            co_await sayAndWait(stage, WORDS("1. The camera stops sending. Its reader has a bug, on purpose."),
                                "a picture");
        } catch (const Cancelled&) {
            cancelled = true; // Swallowing the cancellation is the mistake that this scene is about.
        }
        if (cancelled)
            co_await sayAndWait(stage, WORDS("2. “grab” has fired, but the reader ignores that and carries on."),
                                "a picture", 3s);
    });
}

Async<> perform(const Play& play, Stage stage) {
    constexpr Duration timeToRead = 6s;
    currentTask().setTag(stage.camera);
    const auto tidy = qScopeGuard([&] {
        stage.mend();
        stage.captions.erase(stage.camera);
    });
    static_cast<void>(co_await attempt(play.body(stage)));
    stage.mend();
    co_await sayAndWait(stage, play.moral, "the end of the scene", timeToRead);
}

constexpr std::array<Play, 7> plays{{
    {{WORDS("Fallback"), WORDS("The porch camera stalls, and a new connection brings it back.")},
     0,
     fallback,
     WORDS("3. The picture is back. An inner deadline fired, and the work went on another way.")},
    {{WORDS("Outer wins"), WORDS("The drive camera does not answer, and the outer deadline comes first.")},
     1,
     outerWins,
     WORDS("2. “start-up” fired first. The cancellation passed out through “connect”, and “start-up” owns it.")},
    {{WORDS("Group"), WORDS("One deadline covers the snapshots of three cameras.")},
     2,
     group,
     WORDS("3. One deadline cancelled several tasks, and ended only when each had cleaned up.")},
    {{WORDS("Late deadline"), WORDS("An upload gets its deadline once the file's size is known.")},
     0,
     lateDeadline,
     WORDS("3. “upload” fired, on a deadline that was set after it had begun.")},
    {{WORDS("Slow cleanup"), WORDS("The garden camera stalls, and its connection is slow to close.")},
     2,
     slowCleanup,
     WORDS("3. The connection has closed. Only now is the timeout reported.")},
    {{WORDS("Shielded clip"), WORDS("The yard camera is lost, and its clip is finished all the same.")},
     3,
     shieldedClip,
     WORDS("3. The clip is whole. A cancellation does not reach work that is shielded.")},
    {{WORDS("Ignored timeout"), WORDS("A reader ignores its cancellation: a bug, made visible.")},
     1,
     swallowed,
     WORDS("3. The reader ignored, or “swallowed”, its cancellation. The panel and the log show such a bug.")},
}};

} // namespace

void Stage::say(const char* caption) const { captions[camera] = QCoreApplication::translate("Scenes", caption); }

std::span<const Play> allPlays() { return plays; }

Task<> startPlay(const Play& play, DemoControls& demo, std::map<QString, QString>& captions) {
    const QString title = play.scene.title;
    return spawn(workerName("scene \"" + title + '"', WorkerKind::Scene, title),
                 perform(play, {demo, DemoControls::names.at(play.camera), captions}));
}

} // namespace watchpost
