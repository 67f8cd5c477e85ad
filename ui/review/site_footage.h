// The footage of every station in the window, as one. Each camera has a row in Review, whose title is unique
// there, and a table says whose row it is.
#pragma once

#include "camera/contract/cards.h"
#include "ui/common/stations.h"

namespace watchpost {

class SiteFootage final {
public:
    struct NearestEvent {
        std::optional<Catalogue::Event> event;
        /// A sentence for each station that could not be searched, and so may have a nearer event.
        QStringList failures;
    };

    struct Happenings {
        std::vector<Card> cards;
        QStringList remarks; ///< A sentence for each part that may be missing.
    };

    struct Search {
        TimeRange range;
        QStringList rows; ///< An empty list means all cameras.
        QString label;
        Colours colours;
        std::optional<Card> like; ///< With this card, the label and the colours do not count.
    };
    struct Matches : Happenings {
        /// If there are older visits, the search for them ends at this time.
        std::optional<WallTime> olderBefore;
    };

    explicit SiteFootage(Stations& stations) : stations_(stations) {}

    /// `camera` is the camera's name at that station. A removed camera still has a name.
    QString rowOf(const Context& station, const QString& camera);

    Async<NearestEvent> findEvent(WallTime from, Direction direction, EventFilter filter);

    /// A remote station that does not answer keeps its cameras' rows, which then give the reason.
    Async<std::shared_ptr<const Catalogue>> readCatalogue(TimeRange range, qint64 resolution);
    Async<Happenings> readHappenings(TimeRange range);
    /// Returns one page of all stations: the newest visits, or those that are most alike.
    Async<Matches> search(Search question);
    Async<> setSeen(std::vector<Card> cards, bool seen);
    Async<std::vector<Visit>> readVisits(QString row, TimeRange range);
    Async<QImage> thumbnail(QString row, QString snapshot, QSize size, QRectF part = {0, 0, 1, 1});
    /// Whether the window's user may do this at the station of the row.
    [[nodiscard]] bool allows(Action action, const QString& row) const;
    [[nodiscard]] std::shared_ptr<Playback> openPlayback() const;
    Async<Exported> exportRange(ExportRequest request, Progress progress);
    Async<> setProtected(ProtectedRange range, bool isProtected);

private:
    class RowPlayback;
    struct Owner {
        QString stationUrl;
        QString camera;
        bool operator==(const Owner&) const = default;
    };

    /// Returns nothing if the search leaves this station out.
    std::optional<Async<std::vector<Card>>> searchAt(Context& context, const Search& question) const;
    /// Throws a `Fault` if the row's station has left the window.
    [[nodiscard]] std::pair<Context&, QString> ownerOf(const QString& row) const;

    Stations& stations_;
    std::map<QString, Owner> owners_; ///< The owner of each row, by the row's title.
};

} // namespace watchpost
