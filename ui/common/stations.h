// Every station in the window: its own, which is called home, and the remote ones. The panel, the log, Health and the
// settings are those of the current one, which follows the selected camera.
#pragma once

#include "camera/contract/site.h"
#include "ui/common/context.h"
#include "ui/desktop/desktop.h"

namespace watchpost {

class Stations final : public QObject {
    Q_OBJECT

public:
    Stations(const Desktop::Setup& setup, Preferences& preferences);

    /// Home comes first.
    [[nodiscard]] const std::vector<std::unique_ptr<Context>>& all() const { return contexts_; }
    [[nodiscard]] Context& home() const { return *contexts_.front(); }
    [[nodiscard]] Context& current() const { return *current_; }
    void setCurrent(Context& context);
    /// Calls back for each that there is, and each that joins, for as long as the owner lives.
    void forEach(const QObject* owner, const std::function<void(Context&)>& call);

    /// Null if that station has left the window.
    [[nodiscard]] Context* withUrl(const QString& url) const;
    [[nodiscard]] std::optional<CameraKey> selected() const { return current_->keyOf(current_->selection.camera()); }
    void select(const CameraKey& camera) const;

    Site* const site;    ///< Null if the window shows no others.
    const bool attached; ///< See Desktop::Setup.
    Speaker speaker;

signals:
    void joined(watchpost::Context* context);
    /// The list, a name, or some station's settings.
    void changed();
    /// The current station, or its selected camera.
    void selectionChanged();

private:
    void updateFromSite();
    void wire(Context& context);

    std::vector<std::unique_ptr<Context>> contexts_;
    Context* current_;
};

} // namespace watchpost
