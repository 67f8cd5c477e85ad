#include "ui/settings/test_panel.h"

#include "camera/base/fault.h"
#include "core/finally.h"

namespace watchpost {

TestPanel::TestPanel(LoginFields& login, Test test)
    : test_(std::move(test)), button_(named(makeButton({}, this, [this] { toggle(); }), "test")),
      trust_(named(makeButton(tr("Trust this certificate"), this,
                              [this, &login] {
                                  login.trust(pin_);
                                  toggle();
                              }),
                   "trust")),
      text_(named(makeParagraph(), "finding")), preview_(named(new QLabel, "preview", tr("Preview"))) {
    text_->setAlignment(Qt::AlignTop);
    text_->setMinimumHeight(4 * fontMetrics().height());
    auto* words = new QVBoxLayout;
    words->addLayout(makeRow({button_, trust_, stretch}));
    words->addWidget(text_, 1);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addLayout(words, 1);
    layout->addWidget(preview_, 0, Qt::AlignTop);
    show({});
}

void TestPanel::toggle() {
    const bool stopping = job_.running();
    job_.cancel();
    show({stopping ? tr("Stopped.") : tr("Testing…")});
    setRole(text_, "quiet");
    if (!stopping) {
        button_->setText(tr("S&top"));
        job_.start("test", run());
    }
}

Async<> TestPanel::run() {
    const Result<Finding> result = co_await attempt(test_);
    const auto untrusted = result.errorAs<UntrustedCertificate>();
    show(result.ok()
             ? result.value()
             : Finding{.text = "✕ " + explain(result.error()), .untrustedPin = untrusted ? untrusted->pin : QString()});
}

void TestPanel::show(const Finding& finding) {
    button_->setText(tr("&Test"));
    text_->setText(finding.text);
    setRole(text_, finding.passed ? "good" : "danger");
    preview_->setPixmap(QPixmap::fromImage(
        finding.preview.isNull() ? QImage()
                                 : finding.preview.scaled(previewSize, Qt::KeepAspectRatio, Qt::SmoothTransformation)));
    pin_ = finding.untrustedPin;
    trust_->setVisible(!pin_.isEmpty());
}

} // namespace watchpost
