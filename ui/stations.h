// Every station in the window: its own, which is called home, and the remote ones. The panel, the log, Health and the
// settings are those of the current one, which follows the selected camera.
#pragma once

#include "camera/contract/site.h"
#include "ui/context.h"
#include "ui/desktop.h"

namespace watchpost {

class Stations final : public QObject {
    Q_OBJECT

public:
    struct Located {
        Context& context;
        QString camera;
    };

    Stations(const Desktop::Setup& setup, Preferences& preferences);

    /// Home comes first.
    [[nodiscard]] const std::vector<std::unique_ptr<Context>>& all() const { return contexts_; }
    [[nodiscard]] Context& home() const { return *contexts_.front(); }
    [[nodiscard]] Context& current() const { return *current_; }
    void setCurrent(Context& context);
    /// Calls back for each that there is, and each that joins, for as long as the owner lives.
    void forEach(const QObject* owner, const std::function<void(Context&)>& call);

    /// Undoes `Context::titleOf`. A title that names no other station is home's.
    [[nodiscard]] Located locate(const QString& title) const;
    [[nodiscard]] QString selectedTitle() const { return current_->titleOf(current_->selection.camera()); }
    void select(const QString& title) const;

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
    void followSite();
    void wire(Context& context);

    std::vector<std::unique_ptr<Context>> contexts_;
    Context* current_;
};

} // namespace watchpost
