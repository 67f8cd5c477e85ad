// Fetches a model that is known by its size and hash.
#pragma once

#include "camera/base/progress.h"
#include "camera/contract/model_offer.h"

#include <stop_token>

namespace watchpost {

/// Blocks, and throws a `Fault`. The file appears only if it matches the offer.
void downloadModel(const ModelOffer& offer, const QString& path, const Progress& progress, const std::stop_token& stop);

} // namespace watchpost
