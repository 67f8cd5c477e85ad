#include "core/doorbell.h"

#include "core/loop_driver.h"

namespace watchpost {

Doorbell::Doorbell() : waiters_(std::make_shared<Condition>()) {}

Doorbell::Ringer Doorbell::ringer() const {
    return [inbox = Runtime::current().inbox(), waiters = std::weak_ptr(waiters_)] { inbox->post(waiters); };
}

Doorbell::PatientRinger Doorbell::patientRinger() const {
    return [inbox = Runtime::current().inbox(), waiters = std::weak_ptr(waiters_)](TimePoint due) {
        inbox->postBy(waiters, due);
    };
}

} // namespace watchpost
