// A thin SQLite connection. Calls block and throw a `Fault`; the caller does the locking.
#pragma once

#include <QVariant>

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace watchpost {

class DatabaseDamaged final : public std::runtime_error {
public:
    DatabaseDamaged(const std::string& message, bool afterFailedRead)
        : std::runtime_error(message), followsFailedRead(afterFailedRead) {}

    /// SQLite reports a read that the disk has failed as damage too, though the file may be whole.
    bool followsFailedRead;
};

class Database {
public:
    using Rows = std::vector<QVariantList>;

    enum class Mode : std::uint8_t { ReadWrite, ReadOnly };

    /// A row is valid only within the callback that gets it.
    class Row {
    public:
        explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
        [[nodiscard]] qint64 number(int column) const;
        [[nodiscard]] QString text(int column) const;

    private:
        friend class Database;
        sqlite3_stmt* statement_;
    };

    explicit Database(const QString& path, Mode mode = Mode::ReadWrite);

    /// Runs one statement. Values are integers or text, and are bound, never spliced in.
    Rows run(const char* sql, const QVariantList& values = {});
    /// Runs one statement like `run`, but hands each row to `take` and keeps none.
    void forEach(const char* sql, const QVariantList& values, const std::function<void(const Row&)>& take);
    /// Runs several statements that take no values.
    void runScript(const char* sql);
    /// Returns the first column of the first row, or 0 if there is no row.
    qint64 number(const char* sql, const QVariantList& values = {});
    void transaction(const std::function<void()>& work);
    /// The copy may be written to, and is deleted when it is closed.
    [[nodiscard]] Database temporaryCopy() const;
    /// Whether the database's file has been deleted, renamed or replaced.
    [[nodiscard]] bool moved() const;

private:
    using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

    void check(int code) const;
    Statement prepare(std::string_view sql);

    QString path_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
    /// Preparing a statement takes longer than most take to run, so those that are not in use are kept, by their SQL.
    std::map<std::string, Statement, std::less<>> prepared_;
};

} // namespace watchpost
