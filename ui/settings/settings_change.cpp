#include "ui/settings/settings_change.h"

#include "core/finally.h"

namespace watchpost {

void SettingsChange::make(const Edit& edit, const Done& done) {
    Settings edited = station_.settings();
    edit(edited);
    const RetentionRules rules = RetentionRules::of(edited);
    if (rules.stricterThan(RetentionRules::of(station_.settings())))
        measuring_.start("measuring a deletion", measureThenAsk(rules, edit, done));
    else
        done(station_.change(edit));
}

Async<> SettingsChange::measureThenAsk(RetentionRules rules, Edit edit, Done done) {
    const Result<Deletion> loss = co_await attempt(station_.previewDeletion(rules));
    const auto agree = [this, edit, done] { agreeing_.start("agreeing to a deletion", makeAndAgree(edit, done)); };
    if (!loss.ok()) {
        // The owner has agreed to nothing, so the station will hold whatever the change would delete.
        done(station_.change(edit));
    } else if (loss.value().files == 0) {
        agree();
    } else {
        askToConfirm(&dialog_,
                     {.title = tr("Delete recordings?"),
                      .text = tr("This change deletes %1 at once, the oldest first. They cannot be brought back.")
                                  .arg(loss.value().inWords()),
                      .verb = tr("&Delete them")},
                     agree);
    }
}

Async<> SettingsChange::makeAndAgree(Edit edit, Done done) {
    const QString problem = station_.change(edit);
    if (problem.isEmpty()) // If the agreement is lost, the deletion is held, and its banner asks again.
        static_cast<void>(co_await attempt(station_.deleteNow()));
    done(problem);
}

} // namespace watchpost
