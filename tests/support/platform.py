"""A local learning platform that launches by LTI 1.3, and also is an OpenID provider.

Unlike a real one, it can be told to spoil its tokens.
"""

import time
from threading import Thread
from urllib.parse import urlencode

from flask import Flask, redirect, render_template_string, request
from joserfc import jwt
from joserfc.jwk import RSAKey
from werkzeug.serving import make_server

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
ROLES = {
    "instructor": [f"{MEMBERSHIP}#Instructor"],
    "assistant": [f"{MEMBERSHIP}#Instructor", f"{MEMBERSHIP}/Instructor#TeachingAssistant"],
    "learner": [
        f"{MEMBERSHIP}#Learner",
        "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor",
    ],
}
COURSE_PAGE = """<form method="post" action="{{ tool }}/lti/login" target="tool">
    {% for name, value in hints.items() %}
    <input type="hidden" name="{{ name }}" value="{{ value }}">{% endfor %}
    <button>readroom</button></form><iframe name="tool" width="600" height="400"></iframe>"""
ANSWER_PAGE = """<form method="post" action="{{ to }}"><input name="id_token" value="{{ token }}">
    <input name="state" value="{{ state }}"></form><script>document.forms[0].submit()</script>"""


class Platform:
    def __init__(self):
        self.key = self.signing_key = RSAKey.generate_key(2048, {"kid": "one"})
        self.changes, self.tool, self._nonces = {}, None, {}
        app = Flask(__name__)
        for path, view in {
            "/course": self._course,
            "/auth": self._auth,
            "/token": self._token,
            "/keys": self._keys,
            "/.well-known/openid-configuration": self._discovery,
        }.items():
            app.add_url_rule(path, view_func=view, methods=["GET", "POST"])
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://localhost:{self._server.port}"  # another site than 127.0.0.1
        Thread(target=self._server.serve_forever, daemon=True).start()

    def stop(self):
        self._server.shutdown()

    def register(self, admin):
        self.tool = admin.url
        urls = {
            "issuer": self.url,
            "sign_on_url": f"{self.url}/auth?tenant=1",
            "keys_url": f"{self.url}/keys",
        }
        assert (
            "Saved"
            in admin.post(
                "/admin/platforms", name="Campus", client_id="tool", deployments="d0 d1", **urls
            ).text
        )

    def hints(self, role, name, course="Optics"):
        return {
            "iss": self.url,
            "client_id": "tool",
            "login_hint": name,
            "lti_message_hint": f"{role}/{course}",
        }

    def _course(self):
        return render_template_string(COURSE_PAGE, tool=self.tool, hints=self.hints(**request.args))

    def _auth(self):
        asked = request.args
        if asked["response_type"] == "code":
            assert asked["code_challenge_method"] == "S256"
            self._nonces["code"] = asked["nonce"]
            return redirect(
                f"{asked['redirect_uri']}?{urlencode({'code': 'code', 'state': asked['state']})}"
            )
        role, course = asked["lti_message_hint"].split("/", 1)
        claims = {
            "message_type": "LtiResourceLinkRequest",
            "version": "1.3.0",
            "deployment_id": "d1",
        }
        claims |= {"roles": ROLES[role], "context": {"id": course, "title": course}}
        token = self._signed(
            asked["login_hint"], asked["nonce"], {CLAIM + k: v for k, v in claims.items()}
        )
        return render_template_string(
            ANSWER_PAGE, to=asked["redirect_uri"], token=token, state=asked["state"]
        )

    def _token(self):
        return {
            "access_token": "a",
            "token_type": "Bearer",
            "id_token": self._signed("Kim", self._nonces["code"], {}),
        }

    def _signed(self, name, nonce, claims):
        now = int(time.time())
        claims |= {
            "iss": self.url,
            "aud": "tool",
            "sub": f"id of {name}",
            "name": name,
            "nonce": nonce,
        }
        claims |= {"email": "kim@example.edu", "iat": now, "exp": now + 300} | self.changes
        return jwt.encode({"alg": "RS256", "kid": "one"}, claims, self.signing_key)

    def _keys(self):
        return {"keys": [self.key.as_dict(private=False)]}

    def _discovery(self):
        paths = {
            "issuer": "",
            "authorization_endpoint": "/auth",
            "token_endpoint": "/token",
            "jwks_uri": "/keys",
        }
        return {name: self.url + path for name, path in paths.items()}
