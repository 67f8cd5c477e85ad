#include "camera/retention/inventory.h"

namespace watchpost {

namespace {

std::vector<FileList> listsOf(const Inventory& inventory, const QStringList& cameras, bool waiting) {
    std::vector<FileList> lists;
    for (const CameraFiles& camera : inventory.cameras) {
        for (const Tier tier : allTiers) {
            if (cameras.contains(camera.id) && (tier == Tier::Everything || camera.hasCutFiles))
                lists.push_back({camera.id, waiting, tier});
        }
    }
    return lists;
}

} // namespace

OldestFiles::OldestFiles(Inventory& inventory, const std::vector<FileList>& lists, const StoredFile* after)
    : inventory_(inventory) {
    // Most rounds delete nothing, so the first page has one file.
    for (const FileList& list : lists)
        pages_.push_back({list, inventory.filesAfter(list, after, 1)});
}

OldestFiles::OldestFiles(Inventory& inventory, const QStringList& cameras, bool waiting)
    : OldestFiles(inventory, listsOf(inventory, cameras, waiting)) {}

std::optional<StoredFile> OldestFiles::next() {
    constexpr int largestPage = 500;
    for (Page& page : pages_) {
        if (page.taken > 0 && page.taken == page.files.size()) {
            const int count = std::min(static_cast<int>(page.taken) * 8, largestPage);
            page = {page.list, inventory_.filesAfter(page.list, &page.files.back(), count)};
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
