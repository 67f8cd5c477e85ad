#include "camera/model/appearance.h"

#include "camera/model/objects.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace watchpost {
namespace {

/// People call a jacket red although its folds and its shaded side are black, so a hue needs fewer votes.
std::optional<Colour> winnerOf(Appearance::Votes votes) {
    constexpr float advantageOfHue = 1.6F;
    for (float& vote : std::span(votes).subspan(static_cast<std::size_t>(Colour::Red)))
        vote *= advantageOfHue;
    const auto* most = std::ranges::max_element(votes);
    return *most > 0 ? std::optional(static_cast<Colour>(most - votes.data())) : std::nullopt;
}

template <std::size_t size>
void addTo(std::array<float, size>& sum, const std::array<float, size>& more) {
    std::ranges::transform(sum, more, sum.begin(), std::plus());
}

} // namespace

QJsonObject Colours::toJson() const {
    QJsonObject json;
    for (const auto& [name, colour] : {std::pair{"upper", upper}, {"lower", lower}, {"body", body}}) {
        if (colour)
            json[name] = nameOf(*colour);
    }
    return json;
}

Appearance& Appearance::operator+=(const Appearance& other) {
    addTo(histogram, other.histogram);
    addTo(upper, other.upper);
    addTo(lower, other.lower);
    addTo(whole, other.whole);
    looksInColour += other.looksInColour;
    looksWithoutColour += other.looksWithoutColour;
    return *this;
}

Colours Appearance::colours(const QString& label) const {
    // A wrong colour hides a visit from a search, so a few looks that only seem to have colour must not name one.
    if (looksWithoutColour > 3 * looksInColour)
        return {};
    if (label == "person")
        return {.upper = winnerOf(upper), .lower = winnerOf(lower)};
    return {.body = isVehicle(label) ? winnerOf(whole) : std::nullopt};
}

/// Each byte is the square root of its bin's share, so that the product of two signatures is their Bhattacharyya
/// coefficient.
QByteArray Appearance::signature() const {
    QByteArray bytes;
    for (std::size_t band = 0; band < bands; ++band) {
        const auto bins = std::span(histogram).subspan(band * binsInBand, binsInBand);
        const float total = std::accumulate(bins.begin(), bins.end(), 0.0F);
        if (total <= 0)
            return {};
        for (const float bin : bins)
            bytes += static_cast<char>(std::lround(255 * std::sqrt(bin / total)));
    }
    return bytes;
}

double likenessOf(QByteArrayView one, QByteArrayView other) {
    if (one.size() != other.size())
        return 0;
    int product = 0;
    for (qsizetype index = 0; index < one.size(); ++index)
        product += static_cast<uchar>(one[index]) * static_cast<uchar>(other[index]);
    return std::min(product / (255.0 * 255 * Appearance::bands), 1.0);
}

} // namespace watchpost
