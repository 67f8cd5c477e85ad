#include "camera/storage/database.h"

#include "camera/base/fault.h"

#include <sqlite3.h>

namespace watchpost {

qint64 Database::Row::number(int column) const { return sqlite3_column_int64(statement_, column); }

QString Database::Row::text(int column) const {
    return QString::fromUtf8(reinterpret_cast<const char*>(sqlite3_column_text(statement_, column)));
}

namespace {

bool hasFailedToRead(sqlite3* connection) {
    return std::ranges::any_of(std::array{SQLITE_FCNTL_FILE_POINTER, SQLITE_FCNTL_JOURNAL_POINTER}, [&](int which) {
        sqlite3_file* file = nullptr;
        int error = 0;
        if (sqlite3_file_control(connection, "main", which, static_cast<void*>(&file)) == SQLITE_OK && file &&
            file->pMethods)
            file->pMethods->xFileControl(file, SQLITE_FCNTL_LAST_ERRNO, &error);
        return error == EIO || error == ENXIO;
    });
}

} // namespace

Database::Database(const QString& path, Mode mode) : path_(path), connection_(nullptr, sqlite3_close_v2) {
    sqlite3* opened = nullptr;
    const int access = mode == Mode::ReadOnly ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    const int code = sqlite3_open_v2(path.toUtf8().constData(), &opened, access | SQLITE_OPEN_NOMUTEX, nullptr);
    connection_.reset(opened);
    check(code);
    sqlite3_busy_timeout(opened, 2000);
}

void Database::check(int code) const {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE)
        return;
    const QString message = path_ + ": " + sqlite3_errmsg(connection_.get());
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
        throw DatabaseDamaged(message.toStdString(), hasFailedToRead(connection_.get()));
    throw Fault(Fault::Step::Disk, message);
}

Database::Statement Database::prepare(std::string_view sql) {
    if (const auto kept = prepared_.find(sql); kept != prepared_.end())
        return std::move(prepared_.extract(kept).mapped());
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(connection_.get(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
    return {statement, sqlite3_finalize};
}

void Database::forEach(const char* sql, const QVariantList& values, const std::function<void(const Row&)>& take) {
    constexpr std::size_t mostKept = 200;
    Statement owner = prepare(sql);
    sqlite3_stmt* statement = owner.get();
    int parameter = 0;
    for (const QVariant& value : values) {
        if (value.typeId() == QMetaType::QString) {
            const QByteArray text = value.toString().toUtf8();
            check(sqlite3_bind_text(statement, ++parameter, text.constData(), static_cast<int>(text.size()),
                                    SQLITE_TRANSIENT));
        } else {
            check(sqlite3_bind_int64(statement, ++parameter, value.toLongLong()));
        }
    }

    int code = SQLITE_OK;
    while ((code = sqlite3_step(statement)) == SQLITE_ROW)
        take(Row(statement));
    check(code);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    if (prepared_.size() < mostKept)
        prepared_.try_emplace(sql, std::move(owner));
}

Database::Rows Database::run(const char* sql, const QVariantList& values) {
    Rows rows;
    forEach(sql, values, [&rows](const Row& from) {
        QVariantList& row = rows.emplace_back();
        for (int column = 0; column < sqlite3_column_count(from.statement_); ++column) {
            if (sqlite3_column_type(from.statement_, column) == SQLITE_TEXT)
                row << from.text(column);
            else
                row << from.number(column);
        }
    });
    return rows;
}

void Database::runScript(const char* sql) { check(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr)); }

qint64 Database::number(const char* sql, const QVariantList& values) {
    const Rows rows = run(sql, values);
    return rows.empty() ? 0 : rows[0][0].toLongLong();
}

Database Database::temporaryCopy() const {
    Database copy("");
    copy.path_ = "a temporary copy of " + path_;
    if (sqlite3_backup* backup = sqlite3_backup_init(copy.connection_.get(), "main", connection_.get(), "main")) {
        sqlite3_backup_step(backup, -1);
        sqlite3_backup_finish(backup);
    }
    copy.check(sqlite3_errcode(copy.connection_.get()));
    return copy;
}

bool Database::moved() const {
    int moved = 0;
    sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved != 0;
}

void Database::transaction(const std::function<void()>& work) {
    run("BEGIN IMMEDIATE");
    try {
        work();
        run("COMMIT");
    } catch (...) {
        sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

} // namespace watchpost
