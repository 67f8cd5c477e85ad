// An entry's deadlines as the panel drew them, with a slider through the seconds around it.
#pragma once

#include "ui/common/context.h"
#include "ui/common/widgets.h"

class QSlider;

namespace watchpost {

class RowView;

class EntryPicture final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(EntryPicture)
public:
    explicit EntryPicture(Station& station);

    /// An id of zero shows no entry.
    void showEntry(qint64 id);

private:
    Async<> load(qint64 id);
    void showMoment();

    Station& station_;
    std::optional<LogPicture> picture_;
    RowView* row_;
    QSlider* offset_;
    QLabel* note_;
    Job loading_;
};

} // namespace watchpost
