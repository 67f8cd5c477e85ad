"""usage: page_test.py Page.TEST. Uses the page in the browser that WATCHPOST_BROWSER names, against a real station."""
import json
import os
import re
import signal
import subprocess
import sys
import time
import unittest

from browser import Browser, eventually, free_port, is_listening
from scene import Recorder, Scene, picture_in
from slow_link import SlowLink
from station import Station, camera_table, log_in

TAB, ENTER = "\ue004", "\ue007"
TILL = '[[user]]\nname = "till"\npassword = "of the till"\ncameras = ["Shop"]\n'


class Page(unittest.TestCase):
    def setUp(self):
        self.browser = self.enterContext(Browser(os.environ.get("WATCHPOST_BROWSER", "chromium")))
        self.station = self.enterContext(Station())

    def tearDown(self):
        self.assertEqual(self.browser.script_errors(), [])

    def open(self, tables, link="", port=None, name="", **login):
        self.station.configure(tables)
        self.station.start()
        self.browser.open(f"http://127.0.0.1:{port or self.station.port}/{link}")
        log_in(self.browser, name, **login)

    def film(self, *streams):
        return self.enterContext(Scene(*streams))

    def await_live(self, stage, is_video=False):
        def is_live():
            picture = picture_in(self.browser, stage)
            return picture and not picture["is_dim"] and picture["age"] < 5 and picture["is_video"] == is_video

        self.browser.await_text(f"{stage} .badge", "Live")
        eventually(is_live)

    def await_video(self):
        """A busy machine may have made the page fall back."""
        def plays():
            self.browser.run("const retry = document.getElementById('live-retry'); if (!retry.hidden) retry.click()")
            picture = picture_in(self.browser, "#live-stage")
            return picture and picture["is_video"] and not picture["is_dim"] and picture["age"] < 5

        eventually(plays)

    def assert_never_old_and_live(self, stage):
        """Watches until the picture has dimmed."""
        def has_dimmed():
            picture = picture_in(self.browser, stage)
            self.assertTrue(not picture or picture["is_dim"] or picture["age"] < 9, picture)
            return picture.get("is_dim")

        eventually(has_dimmed)
        self.browser.await_text(f"{stage} .notice", " old")
        true_age = picture_in(self.browser, stage)["age"]
        self.assertAlmostEqual(int(re.search(r"is (\d+) s old", self.browser.text(f"{stage} .notice"))[1]), true_age, delta=3)
        self.assertNotIn("Live", self.browser.text(f"{stage} .badge"))

    def test_TheWallShowsNamesAsTextAndDimsOnlyAStalledCamera(self):
        steady, stalling = self.film("small"), self.film("small")
        name = '<img src=x onerror="alert(1)"> & 50%/#?'
        tables = camera_table(name, steady.url("small")) + camera_table("Yard", stalling.url("small"))
        self.open(tables)
        self.await_live(".tile:nth-child(2)")
        self.assertEqual(self.browser.texts(".tile strong"), [name, "Yard"])
        stalling.is_stalled = True
        self.assert_never_old_and_live(".tile:nth-child(2)")
        self.browser.await_text(".tile:nth-child(2) .badge", "Lost")
        self.assertNotEqual(self.browser.text(".tile:nth-child(2) .reason"), "")
        self.await_live(".tile:nth-child(1)")
        stalling.is_stalled = False
        self.await_live(".tile:nth-child(2)")
        self.station.configure(tables + camera_table("Added", steady.url("small")))
        self.await_live(".tile:nth-child(3)")
        self.browser.click(".tile")
        self.browser.await_text("h1", name)
        self.await_video()
        self.station.configure(camera_table(name, steady.url("small"), "rotation = 180"))
        eventually(lambda: "rotate(180deg)" in self.browser.run("return document.getElementById('live-video').style.transform"))

    def test_AKilledStationAndATunnelDimThePictureAndThePageRecovers(self):
        link = self.enterContext(SlowLink(self.station.port))
        self.open(camera_table("Yard", self.film("small").url("small")), port=link.port)
        self.await_live(".tile")
        self.station.process.kill()
        self.assert_never_old_and_live(".tile")
        self.browser.await_text("#connection", "station")
        self.station.start()
        self.await_live(".tile")

        self.browser.click(".tile")
        self.await_video()
        link.is_in_tunnel = True
        self.assert_never_old_and_live("#live-stage")
        time.sleep(10)
        link.is_in_tunnel = False
        for _ in range(20):  # All that was held up in the tunnel arrives now.
            picture = picture_in(self.browser, "#live-stage")
            self.assertTrue(not picture or picture["is_dim"] or picture["age"] < 9, picture)
        self.await_video()
        self.assertEqual(self.browser.texts("#connection"), [])

    def test_AHiddenPageUsesNoDataAndComesBackDimmed(self):
        link = self.enterContext(SlowLink(self.station.port))
        self.open(camera_table("Yard", self.film("small").url("small")), "#/live/Yard", port=link.port)
        self.await_video()
        self.browser.run("""document.addEventListener('visibilitychange', () => {
            window.wasLiveOnReturn = document.querySelector('.is-live') !== null })""")
        self.browser.hide()
        eventually(lambda: self.browser.run("return document.hidden"))
        eventually(lambda: "is watching" not in json.dumps(self.station.ask("panel")))
        used = link.bytes_down
        time.sleep(4)
        self.assertEqual(link.bytes_down, used)
        self.browser.show()
        self.await_video()
        self.assertIs(self.browser.run("return window.wasLiveOnReturn"), False)

    def test_LiveVideoHasSoundZoomAndSteeringAndDimsAtAStall(self):
        scene, motors = self.film("sound"), self.enterContext(Recorder())
        self.open(camera_table("Yard", scene.url("sound"), f'onvif_url = "{motors.url}"'), "#/live/Yard")
        self.await_video()
        blank = [time.sleep(0.1) or not picture_in(self.browser, "#live-stage") for _ in range(20)]
        self.assertLess(sum(blank), 6, "the first group of pictures is grey")
        # The video stays on show for three seconds, and so across a keyframe.
        eventually(lambda: all(time.sleep(0.1) or self.browser.run("return document.getElementById('live-video').style.opacity") != "0"
                               for _ in range(30)))
        self.browser.click("#live-sound")
        eventually(lambda: self.browser.run("""const video = document.getElementById('live-video');
            return !video.muted && !video.paused && (video.webkitAudioDecodedByteCount > 0 || video.audioTracks?.length > 0)"""))
        self.await_video()
        self.browser.click("#live-zoom")
        self.browser.await_text("#live-zoom", "2×")
        self.assertAlmostEqual(self.browser.run("""const widthOf = (one) => document.querySelector(one).getBoundingClientRect().width;
            return widthOf('#live-stage .zoomed') / widthOf('#live-stage')"""), 2, places=1)
        self.browser.hold("[data-pan='1']")
        eventually(lambda: "ContinuousMove" in motors.steering())
        self.browser.release()
        eventually(lambda: motors.steering()[-1] == "Stop")
        self.browser.click("#presets button")
        eventually(lambda: motors.steering()[-1] == "GotoPreset")
        scene.is_stalled = True
        self.assert_never_old_and_live("#live-stage")
        scene.is_stalled = False
        self.await_video()

    def test_ASlowLinkFallsBackToTheSubStreamAndThenToPictures(self):
        scene = self.film("large", "small", "jpeg")
        link = self.enterContext(SlowLink(self.station.port, 1.5e6, 0.15))
        self.open(camera_table("Yard", scene.url("large"), f'sub_url = "{scene.url("small")}"') + camera_table("Old", scene.url("jpeg")),
                  "#/live/Yard", port=link.port)
        self.browser.await_text("#live-quality", "sub-stream, in place of the main stream: the connection is too slow")
        link.bits_per_second = 200e3
        self.browser.await_text("#live-quality", "Pictures, in place of video")
        self.await_live("#live-stage")
        link.bits_per_second = 1e9
        self.browser.click("#live-retry")
        self.await_video()
        self.browser.run("location.hash = '#/live/Old'")
        self.browser.await_text("#live-quality", "this camera sends no video")
        self.await_live("#live-stage")

    def record_visitor(self, stream, more=""):
        scene = self.film(stream)
        self.station.configure(self.station.detection_table() + "[storage]\npost_roll_s = 3\n" + camera_table("Porch", scene.url(stream)) + more)
        self.station.start()
        eventually(lambda: self.station.events("camera.live"))
        time.sleep(6)  # The detector learns the empty view, and the pre-roll fills.

        def is_seen():  # A busy machine may drop most of a visit's frames.
            if time.time() > scene.visit_began + 15:
                scene.visit()
            return self.station.events("object.start")

        eventually(is_seen)
        return scene

    def await_playing_near(self, taken):
        def plays():
            picture = picture_in(self.browser, "#play-stage")
            return picture and not picture["is_dim"] and abs(picture["taken"] - taken) < 4 and picture

        first = eventually(plays)
        eventually(lambda: picture_in(self.browser, "#play-stage").get("taken", 0) > first["taken"] + 0.5)
        return first

    def test_ACardPlaysIsScrubbedProtectedDownloadedAndSharedAndIsThenSeen(self):
        scene = self.record_visitor("small")
        eventually(lambda: self.station.events("clip.saved"))
        self.browser.open(self.station.url + "#/activity")
        log_in(self.browser)
        self.browser.await_text(".card.person.is-new", "Porch")
        eventually(lambda: self.browser.run("return document.querySelector('.card.person img').naturalWidth"))
        self.browser.type("#filters [name=label]", "person")
        eventually(lambda: not self.browser.texts(".card:not(.person)"))
        self.browser.click(".card.person")
        self.assertTrue(self.await_playing_near(scene.visit_began)["is_video"])
        eventually(lambda: any(card["is_seen"] and card["kind"] == "person" for card in self.station.ask("cards")))

        self.browser.click("#play-pause")
        start = int(self.browser.run("return location.hash").split("/")[-1]) - 2000
        for wanted in [int(scene.visit_began) + seconds for seconds in (4, 1, 6, 2, 3)]:  # Some lie late in their group of pictures.
            self.browser.run("""const scrubber = document.getElementById('scrubber');
                scrubber.value = arguments[1] - Math.round((arguments[0] - 150000) / 60000) * 60000;
                scrubber.dispatchEvent(new Event('change'))""", start, wanted * 1000)
            eventually(lambda: abs(picture_in(self.browser, "#play-stage").get("taken", 0) - wanted) < 0.7)
        self.assertTrue(self.browser.texts("#timeline-marks .clips"))

        self.browser.click("#protect")
        self.browser.await_text("#protect", "Protected")
        protected = self.station.ask("catalogue")["protected_ranges"][0]["range"]
        self.assertTrue(protected["from"] < (scene.visit_began + 3) * 1000 < protected["to"])
        # Neither browser has apps to share with, so this stands in for the phone's list of them.
        self.browser.run("navigator.canShare = () => true; navigator.share = async ({files}) => window.shared = await files[0].slice(4, 8).text()")
        self.browser.click("#share")
        eventually(lambda: self.browser.run("return window.shared") == "ftyp")
        if self.browser.kind == "chromium":  # WebKit's test browser asks where to save.
            self.browser.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.browser.home))
            self.browser.click("#download")
            saved = eventually(lambda: list(self.browser.home.glob("Porch_*.mp4")))[0]
            self.assertGreater(float(subprocess.check_output(["ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", saved])), 4)
        self.browser.click("#play-pause")
        self.browser.await_text("#play-notice", "ecord")
        self.browser.run("const scrubber = document.getElementById('scrubber'); scrubber.value = 1000; scrubber.dispatchEvent(new Event('change'))")
        self.browser.await_text("#play-notice", "Go on at")
        self.assertEqual(picture_in(self.browser, "#play-stage"), {})
        self.browser.click("#back")
        eventually(lambda: self.browser.texts(".card.person:not(.is-new)"))

    def test_ASearchByColourFindsTheVisitorWhoseCardPlays(self):
        scene = self.record_visitor("small")
        eventually(lambda: self.station.events("clip.saved"))
        self.browser.open(self.station.url + "#/activity")
        log_in(self.browser)
        self.browser.click("#to-search")
        self.browser.await_text("#found .card.person", "Red top")
        self.browser.type("[name=upper]", "Top or vehicle: blue")
        self.browser.await_text("#search-remark", "No visit fits")
        self.browser.run("const choice = document.querySelector('[name=upper]'); choice.value = 'red'; choice.form.onchange()")
        self.browser.click("#found button")
        self.browser.await_text("#search-remark", "identify nobody")
        self.browser.click("#back-to-search")
        self.browser.click("#found li:last-child .card.person")
        self.assertTrue(self.await_playing_near(scene.visit_began)["is_video"])

    def test_AnAlertsLinksSurviveALoginAndPlayAClipThatIsStillBeingWritten(self):
        phone = self.enterContext(Recorder())
        self.station.api = f'announce = "{self.station.url}"'
        scene = self.record_visitor("jpeg", f'[[alert]]\nurl = "{phone.url}/topic"\nformat = "ntfy"\non = ["object.start"]\n')
        headers, _ = eventually(lambda: phone.requests)[0]
        self.browser.open(headers["Click"])
        log_in(self.browser)
        self.await_playing_near(scene.visit_began)
        eventually(lambda: picture_in(self.browser, "#play-stage").get("taken", 0) > scene.visit_began + 6)

        live, quiet = re.findall(r"http://[^\s,;\"]+", headers["Actions"])
        self.browser.open(live)
        self.await_live("#live-stage")
        self.browser.open(quiet)
        self.browser.await_text("#quiet-camera", "Porch")
        self.assertEqual(self.station.events("mode.changed"), [])
        self.browser.click("#quiet-camera")
        self.assertEqual(eventually(lambda: self.station.events("mode.changed"))[0]["camera"], "Porch")

    def test_TheModeIsSetByKeyboardAndTheDeadlinesAndTheLogAreLive(self):
        scene = self.film("small")
        self.open(camera_table("Yard", scene.url("small")), "#/working")
        self.browser.await_text("#mode-name", "away")
        eventually(lambda: self.browser.press(TAB) or self.browser.run("return document.activeElement.id") == "to-mode")
        self.browser.press(ENTER)
        self.browser.element("#mode-home")
        self.browser.press(ENTER)
        self.browser.await_text("#mode-name", "home")
        self.assertEqual(self.station.events("mode.changed")[0]["mode"], "home")
        self.browser.click("#to-mode")
        self.browser.click("#quiet-times [value='900']")
        self.browser.await_text("#mode-name", "quiet")
        self.browser.click("#to-mode")
        self.browser.click("#quiet-end")
        eventually(lambda: self.browser.text("#mode-name") == "Alerts: home")

        scene.is_stalled = True
        self.browser.await_text("#rows .box .box", "ended the wait")
        sentence = eventually(lambda: self.station.ask("log-lines")["lines"])[-1]["sentence"]
        self.browser.await_text("#log-lines", sentence)
        self.browser.await_text("#headline", self.station.ask("panel")["headline"][:3])
        self.station.process.send_signal(signal.SIGSTOP)
        self.browser.element("#panel.is-outdated")

    def test_APairedPhoneSeesOnlyItsOwnAndLosesItWithItsLogin(self):
        url = self.film("small").url("small")
        self.station.configure(TILL + camera_table("Shop", url) + camera_table("House", url))
        self.station.start()
        link = self.station.ask("pair", {"user": "till"})["links"][0]
        self.browser.open(link)
        self.await_live(".tile")
        self.assertNotIn("pair", self.browser.run("return location.href"))
        self.assertEqual(self.browser.texts(".tile strong"), ["Shop"])
        self.assertEqual([text.strip() for text in self.browser.texts("nav > *")], ["Wall", "Is it working"])
        self.browser.run("location.hash = '#/live/House'")
        self.browser.await_text("#message", "not shared with you")
        self.browser.click(".tile")
        self.await_video()

        self.station.ask("end-login", {"device": self.station.ask("devices")[0]["id"]})
        self.browser.await_text("#login-problem", "logged out")
        self.assertEqual(self.browser.run("return document.querySelectorAll('img[src], video[src]').length"), 0)
        self.browser.open(link)
        self.browser.await_text("#message", "has been used")
        self.browser.type("#login-password", "a guess" + ENTER)
        self.browser.await_text("#login-problem", "password is wrong")
        self.browser.run("document.getElementById('login-password').value = ''")
        log_in(self.browser, "till", "of the till")
        self.browser.click("#to-working")
        self.browser.click("#log-out")
        self.browser.element("#login")
        self.assertEqual(self.station.ask("devices"), [])

    def test_ItWorksBehindNginxUnderASubPathAndFitsEveryWidth(self):
        port, folder = free_port(), self.station.folder
        paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (folder / "nginx.conf").write_text(f"""daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {paths}
            server {{ listen 127.0.0.1:{port}; location /cameras/ {{ proxy_pass {self.station.url}; proxy_http_version 1.1; }} }} }}""")
        nginx = self.enterContext(subprocess.Popen(["/usr/sbin/nginx", "-e", "/dev/null", "-c", folder / "nginx.conf"]))
        self.addCleanup(nginx.kill)
        eventually(lambda: is_listening(port))
        self.station.api = f'announce = "http://127.0.0.1:{port}/cameras"'
        self.open(camera_table("W" * 60, self.film("small").url("small")), "cameras/", port=port)
        self.await_live(".tile")
        self.browser.click(".tile")
        self.await_video()
        manifest = self.browser.run("return document.querySelector('[rel=manifest]').href")
        self.assertEqual(self.browser.run("return fetch(arguments[0]).then(reply => reply.json()).then(app => new URL(app.start_url, arguments[0]).href)",
                                          manifest), f"http://127.0.0.1:{port}/cameras/")
        for width in (320, 1300):
            self.browser.resize(width, 700)
            for view, link in {"wall": "", "live": "/" + "W" * 60, "activity": "", "play": f"/{'W' * 60}/1000000", "working": ""}.items():
                self.browser.run("location.hash = arguments[0]", f"#/{view}{link}")
                self.browser.element(f"section#{view}")
                time.sleep(0.5)
                overflow = self.browser.run("return [document.body, document.querySelector('main')].map(one => one.scrollWidth - one.clientWidth)")
                self.assertEqual(overflow, [0, 0], (width, view))


if __name__ == "__main__":
    if os.environ.get("WATCHPOST_BROWSER") == "webkit" and "WATCHPOST_TEST_WEBKIT" not in os.environ:
        print("Skipped: set WATCHPOST_TEST_WEBKIT=1 to test in WebKitGTK too.")
        sys.exit(77)
    unittest.main()
