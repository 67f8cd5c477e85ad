"""usage: mail_server.py PORT [PASSWORD]. An SMTP server on loopback, that prints each mail as a line of JSON."""
import email
import email.policy
import json
import signal
import sys

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult


class Printer:
    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.strict)
        print(json.dumps({"from": envelope.mail_from, "to": envelope.rcpt_tos, "headers": mail.keys(), "subject": str(mail["Subject"]),
                          "text": mail.get_body().get_content(),
                          "pictures": [part.get_content().hex() for part in mail.iter_attachments()]}), flush=True)
        return "250 OK"


def check(server, session, envelope, mechanism, login):
    return AuthResult(success=login.password.decode() == sys.argv[2], handled=False)


logins = {"authenticator": check, "auth_required": True, "auth_require_tls": False} if sys.argv[2:] else {}
Controller(Printer(), hostname="127.0.0.1", port=int(sys.argv[1]), server_hostname="localhost", **logins).start()
signal.pause()
