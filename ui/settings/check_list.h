// A list of things to tick, each known by a key.
#pragma once

#include <QListWidget>

namespace watchpost {

class CheckList final : public QListWidget {
public:
    CheckList() {
        setProperty("role", "checks");
        setSpacing(3);
    }

    void add(const QString& key, const QString& text, bool ticked) {
        auto* entry = new QListWidgetItem(text, this);
        entry->setData(Qt::UserRole, key);
        entry->setCheckState(ticked ? Qt::Checked : Qt::Unchecked);
    }

    [[nodiscard]] QStringList ticked() const {
        QStringList keys;
        for (int row = 0; row < count(); ++row) {
            if (item(row)->checkState() == Qt::Checked)
                keys << item(row)->data(Qt::UserRole).toString();
        }
        return keys;
    }
};

} // namespace watchpost
