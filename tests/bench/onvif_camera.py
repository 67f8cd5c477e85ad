"""An ONVIF event service on loopback that serves any number of subscriptions, and never has anything to report."""
import http.server
import socket
import time

import lab

REPLIES = {
    "GetServices": "<Service><Namespace>http://www.onvif.org/ver10/events/wsdl</Namespace><XAddr>http://camera/events</XAddr></Service>",
    "CreatePullPointSubscription": "<SubscriptionReference><Address>http://camera/pull</Address></SubscriptionReference>",
    "PullMessages": "<PullMessagesResponse/>",
}


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers["Content-Length"])).decode()
        call, after_call = request.split("<s:Body><")[1].split(" ", 1)
        if call == "PullMessages":
            time.sleep(int(after_call.split("<Timeout>PT")[1].split("S")[0]))
        reply = f"<Envelope><Body>{REPLIES.get(call, '<Response/>')}</Body></Envelope>".encode()
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(reply), reply))


def start() -> str:
    """Returns its address."""

    def handle(client: socket.socket) -> None:
        Handler(client, ("127.0.0.1", 0), None)  # type: ignore[arg-type]

    return f"http://127.0.0.1:{lab.serve(handle)}"
