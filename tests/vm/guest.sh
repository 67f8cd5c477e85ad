#!/bin/bash
# Runs at each boot of the virtual machine. It follows docs/stations.md, and reboots once on the way.
set -euo pipefail
cd /opt/check
trap '(($? == 0)) || journalctl --no-pager -n 40 -u watchpost -u check; sleep 2' EXIT

# soon WHAT COMMAND... Emulation is slow, so it waits for minutes.
soon() {
    local end=$((SECONDS + 180))
    until "${@:2}" >/dev/null 2>&1; do
        ((SECONDS < end)) || { echo "never: $1" && return 1; }
        sleep 2
    done
    echo "ok: $1"
}

journal_has() { journalctl -b -u watchpost | grep -- "$1"; }

pid() { systemctl show --value --property MainPID watchpost; }

runs_anew() { [[ $(pid) != "$1" ]] && systemctl is-active watchpost; }

# Whether FFmpeg decodes frames from a whole clip in that folder that was finished after the file `mark`.
records_in() {
    local clip
    clip=$(find "$1/" -name '*.mkv' -newer mark | head -n 1)
    (($(ffprobe -v error -count_frames -select_streams v -show_entries stream=nb_read_frames -of csv=p=0 "$clip") > 1))
}

configure() {
    cat >config.toml <<TOML
[timeouts] # Emulation is some twenty times slower than a computer.
connect_ms = 120000
first_frame_ms = 120000
startup_ms = 150000

[storage]
clip_length_s = 10
$1

[[camera]]
name = "Vivid"
url = "/dev/video0"
record = "always"
TOML
    install -D -m 600 config.toml /etc/watchpost/config.toml
    touch mark
}

api() { curl -sfk -u :a-long-password "https://127.0.0.1:8765/api/v1/$1" "${@:2}"; }

upgrade() {
    dpkg-deb --fsys-tarfile watchpost.deb | tar -x --keep-directory-symlink -C / ./usr/bin ./usr/libexec
    cp watchpost-0.1.0.service /usr/lib/systemd/system/watchpost.service
    configure ''
    systemctl daemon-reload
    systemctl set-environment XDG_STATE_HOME=/tmp # Today's program stands in for 0.1.0, which kept no state there.
    systemctl enable --now watchpost
    systemctl unset-environment XDG_STATE_HOME
    soon "the unit of 0.1.0 records" records_in /var/lib/private/watchpost
    local clip
    clip=$(cd /var/lib/watchpost && find . -name '*.mkv' | head -n 1)
    apt-get install -y -qq ./watchpost.deb >/dev/null
    soon "it runs again after the upgrade" systemctl is-active watchpost
    soon "its clips are still there" test -s "/var/lib/watchpost/$clip"
    touch mark
    soon "it records beside them" records_in /var/lib/watchpost
    apt-get purge -y -qq watchpost >/dev/null
    soon "removing the package keeps the clips" test -s "/var/lib/watchpost/$clip"
    rm -rf /etc/watchpost /var/lib/watchpost*
    userdel watchpost
}

install_plainly() {
    apt-get install -y -qq ./watchpost.deb >/dev/null
    systemctl enable --now watchpost
    soon "it is ready before it has a camera" systemctl is-active watchpost
    configure ''
    systemctl restart watchpost
    soon "it records the kernel's camera" records_in /var/lib/watchpost

    install -d -o watchpost -g watchpost /srv/share/watchpost
    configure 'folder = "/srv/share/watchpost"'
    systemctl restart watchpost
    soon "it records on a network share" records_in /srv/share/watchpost
    soon "and says that the index is apart" journal_has 'a network share cannot hold the index'

    install -d -o watchpost -g watchpost /srv/footage/watchpost
    echo 'not a model' >/etc/watchpost/broken.onnx
    configure $'folder = "/srv/footage/watchpost"\n[detection]\nmodel = "broken.onnx"
[api]\nlisten = "0.0.0.0:8765"\npassword = "a-long-password"\ncertificate = "auto"'
    systemctl restart watchpost
    soon "it records on another disk" records_in /srv/footage/watchpost
    soon "a failing model is in the journal" journal_has 'model: .*broken.onnx'
    soon "its pin is in the journal" journal_has 'certificate_pin sha256//'
    soon "the API gives a picture" api cameras/Vivid/snapshot.jpg
    soon "a change is taken" api settings --json '{"before": {}, "after": {"storage": {"keep_days": 77}}}'
    soon "and is saved" grep "keep_days = 77" /etc/watchpost/config.toml

    local frozen
    frozen=$(pid)
    kill -STOP "$frozen"
    soon "the watchdog replaces a frozen station" runs_anew "$frozen"
}

after_reboot() {
    touch mark
    soon "it records after a reboot" records_in /srv/footage/watchpost
    soon "its pin has lasted" test "$(journalctl -u watchpost | grep -o 'sha256//.*' | sort -u | wc -l)" = 1

    useradd owner
    mkdir -p /etc/systemd/system/watchpost.service.d
    printf '[Service]\nUser=owner\n' >/etc/systemd/system/watchpost.service.d/override.conf
    systemctl daemon-reload
    systemctl stop watchpost
    chown -R owner: /srv/footage/watchpost
    systemctl start watchpost
    soon "its owner can attach to it" runuser -u owner -- curl -sf --unix-socket /srv/footage/watchpost/station.sock http://station/api/v1/cameras
}

if [[ -e rebooted ]]; then
    after_reboot
    echo "Every check has passed"
    systemctl poweroff
else
    upgrade
    install_plainly
    touch rebooted
    systemctl reboot
fi
