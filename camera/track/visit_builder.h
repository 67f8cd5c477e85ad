// Makes the record of a visit from the places at which its track is seen, in a bounded size.
#pragma once

#include "camera/base/objects.h"
#include "camera/base/visit.h"

namespace watchpost {

class VisitBuilder {
public:
    VisitBuilder(const Detection& first, TimePoint time);

    void addStep(const Detection& seen, TimePoint time);
    void addPassage(Visit::Passage passage, TimePoint time);
    [[nodiscard]] const Visit& visit() const { return visit_; }

private:
    [[nodiscard]] qint64 msSinceStart(TimePoint time) const {
        return std::max<qint64>(toMilliseconds(time - start_), 0);
    }

    TimePoint start_;
    Visit visit_;
    double bestQuality_ = 0;
};

} // namespace watchpost
