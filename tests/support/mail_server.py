"""An SMTP server on loopback, that prints each mail as a line of JSON.

It refuses recipients called "gone", and puts off those called "later".
"""
import argparse
import asyncio
import email
import email.policy
import json
import signal
import ssl

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

parser = argparse.ArgumentParser()
parser.add_argument("port", type=int)
parser.add_argument("--password", help='a login with the password "busy" is put off')
parser.add_argument("--pem", help="a certificate with its key, for STARTTLS")
parser.add_argument("--smtps", action="store_true", help="TLS from the first byte")
parser.add_argument("--ponder", type=float, default=0, help="seconds between the final dot and the reply")
parser.add_argument("--ignore-quit", action="store_true")
options = parser.parse_args()


class Printer:
    async def handle_RCPT(self, server, session, envelope, address, rcpt_options):
        refusal = {"gone": "550 5.1.1 No such user", "later": "450 4.2.0 Greylisted"}.get(address.split("@")[0])
        if not refusal:
            envelope.rcpt_tos.append(address)
        return refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.strict)
        print(json.dumps({"from": envelope.mail_from, "to": envelope.rcpt_tos, "headers": mail.keys(),
                          "subject": str(mail["Subject"]), "text": mail.get_body().get_content(),
                          "ehlo": session.host_name, "tls": bool(server.transport.get_extra_info("ssl_object")),
                          "pictures": [part.get_content().hex() for part in mail.iter_attachments()]}), flush=True)
        await asyncio.sleep(options.ponder)
        return "250 Queued"

    async def handle_QUIT(self, server, session, envelope):
        await asyncio.sleep(3600 if options.ignore_quit else 0)
        return "221 Bye"


def check(server, session, envelope, mechanism, login):
    password = login.password.decode()
    return AuthResult(success=password == options.password, handled=False,
                      message="454 4.7.0 Try again later" if password == "busy" else None)


more: dict = {"authenticator": check, "auth_required": True, "auth_require_tls": False} if options.password else {}
if options.pem:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(options.pem)
    more["ssl_context" if options.smtps else "tls_context"] = context
Controller(Printer(), hostname="127.0.0.1", port=options.port, server_hostname="localhost", **more).start()
signal.pause()
