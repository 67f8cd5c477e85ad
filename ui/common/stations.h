// Every station in the window: the window's own, which is called home, and the remote stations. The panel, the log,
// Health and the settings show the current station, which follows the selected camera.
#pragma once

#include "camera/contract/site.h"
#include "ui/common/context.h"
#include "ui/desktop/desktop.h"

namespace watchpost {

class Stations final : public QObject {
    Q_OBJECT

public:
    Stations(const Desktop::Setup& setup, Preferences& preferences);

    /// The home station comes first.
    [[nodiscard]] const std::vector<std::unique_ptr<Context>>& all() const { return contexts_; }
    [[nodiscard]] Context& home() const { return *contexts_.front(); }
    [[nodiscard]] Context& current() const { return *current_; }
    void setCurrent(Context& context);
    /// Calls back for each present station, and for each station that joins later, for as long as the owner lives.
    void forEach(const QObject* owner, const std::function<void(Context&)>& call);

    /// Returns null if the station with this URL has left the window.
    [[nodiscard]] Context* withUrl(const QString& url) const;
    [[nodiscard]] std::optional<CameraKey> selected() const { return current_->keyOf(current_->selection.camera()); }
    void select(const CameraKey& camera) const;

    Site* const site;    ///< The site is null if the window shows no other stations.
    const bool attached; ///< Whether the home station runs in another process. See Desktop::Setup.
    Speaker speaker;

signals:
    void joined(watchpost::Context* context);
    /// The list of stations, a station's name or a station's settings have changed.
    void changed();
    /// The current station or its selected camera has changed.
    void selectionChanged();

private:
    void updateFromSite();
    void wire(Context& context);

    std::vector<std::unique_ptr<Context>> contexts_;
    Context* current_;
};

} // namespace watchpost
