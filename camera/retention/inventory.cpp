#include "camera/retention/inventory.h"

namespace watchpost {

OldestFiles::OldestFiles(Inventory& inventory, const QStringList& cameras, bool waiting)
    : inventory_(inventory), waiting_(waiting) {
    // Most rounds delete nothing, so the first page has one file.
    for (const QString& camera : cameras)
        pages_.push_back({camera, inventory.filesAfter(camera, waiting, nullptr, 1)});
}

std::optional<StoredFile> OldestFiles::next() {
    constexpr int largestPage = 500;
    for (Page& page : pages_) {
        if (page.taken > 0 && page.taken == page.files.size()) {
            const int count = std::min(static_cast<int>(page.taken) * 8, largestPage);
            page = {page.camera, inventory_.filesAfter(page.camera, waiting_, &page.files.back(), count)};
        }
    }
    std::erase_if(pages_, [](const Page& page) { return page.files.empty(); });
    const auto oldest = std::ranges::min_element(
        pages_, {}, [](const Page& page) { return std::pair(page.files[page.taken].made, page.files[page.taken].id); });
    if (oldest == pages_.end())
        return std::nullopt;
    return oldest->files[oldest->taken++];
}

} // namespace watchpost
