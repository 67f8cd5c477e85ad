#include "camera/offsite/off_site.h"

#include "core/task_group.h"

namespace watchpost {

OffSiteWorkers::OffSiteWorkers(const Setup& setup)
    : keys_(std::make_shared<BackupKeys>(setup.station.backup.passphrase)),
      backup_(!setup.uplink.backup ? nullptr
                                   : std::make_unique<BackupWorker>(BackupWorker::Setup{
                                         setup.uplink, setup.station, setup.archive, setup.budgets, keys_,
                                         [this, tell = setup.onProblemChanged] {
                                             copies_.wake();
                                             tell();
                                         }})),
      copies_({setup.uplink, setup.archive, setup.budgets, keys_, backup_.get(), setup.isOutboxEmpty, setup.onQueued,
               setup.onProblemChanged}) {
    const auto noteParts = [this] {
        if (backup_)
            backup_->noteLiveParts();
    };
    if (setup.uplink.live)
        live_.emplace(LiveSender::Setup{setup.uplink, setup.station, safeName(setup.station.stationName()),
                                        setup.archive, setup.events, setup.budgets, setup.livePartsUnderWay,
                                        setup.unindexedLiveParts, noteParts});
    setup.events.on<event::ProtectionChanged>(this, [this](const auto&) {
        copies_.noteProtectionChanged();
        backUpSoon();
    });
}

Async<> OffSiteWorkers::run(bool hasChanged) {
    co_await taskGroup("off site", [&](TaskGroup& group) {
        if (live_)
            group.spawn("live", live_->run());
        if (backup_ && hasChanged)
            backup_->rehearseSoon();
        if (backup_)
            group.spawn("backup", backup_->run());
        return copies_.run();
    });
}

void OffSiteWorkers::noteSent() {
    if (backup_)
        backup_->noteNewCopies();
    copies_.wake();
}

void OffSiteWorkers::backUpSoon() {
    if (backup_)
        backup_->passSoon();
}

void OffSiteWorkers::proveServerAgain() {
    if (backup_)
        backup_->forgetSuccess();
    backUpSoon();
}

std::optional<QString> OffSiteWorkers::problem() const {
    std::optional<QString> ofBackup = backup_ ? backup_->problem() : QString();
    if (!copies_.problem().value_or("").isEmpty() && ofBackup.value_or("").isEmpty())
        return copies_.problem();
    return ofBackup;
}

} // namespace watchpost
