// The uplinks, how each is doing, and the way to retry the files that an uplink has refused.
#pragma once

#include "ui/common/context.h"

#include <QCoreApplication>
#include <QWidget>

namespace watchpost {

class UplinksPage final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(UplinksPage)

public:
    explicit UplinksPage(Context& context);
};

} // namespace watchpost
