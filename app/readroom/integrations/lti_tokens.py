"""Checking the token of an LTI 1.3 launch, and reading who and what it is about."""

import time
from dataclasses import dataclass
from typing import Any

import requests
from joserfc import jwt
from joserfc.errors import InvalidKeyIdError, JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry

from readroom.courses.forms import LONGEST_TITLE
from readroom.courses.staff import Role
from readroom.db.tables import Platform
from readroom.errors import ReadroomError
from readroom.integrations.oidc import TIMEOUT_S, shown_name
from readroom.integrations.operations import Outsider
from readroom.text import one_line

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
# Roles in this course. An instructor of the institution may well be a learner here.
MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
ROLES = {
    f"{MEMBERSHIP}/Instructor#TeachingAssistant": Role.ASSISTANT,
    f"{MEMBERSHIP}#Instructor": Role.INSTRUCTOR,
    "Instructor": Role.INSTRUCTOR,
}
LEEWAY_S, OLDEST_S = 60, 3600
KEYS_KEPT_S, KEYS_ASKED_AGAIN_S = 3600, 60

_keys: dict[str, tuple[float, KeySet]] = {}


@dataclass(frozen=True)
class Launch:
    who: Outsider
    role: Role | None  # None for a learner
    context: str
    title: str


def read_launch(token: str, platform: Platform, nonce: str) -> Launch:
    try:
        claims = _decode(token, platform.keys_url)
        _registry(platform, nonce).validate(claims)
    except (JoseError, ValueError) as error:
        reason = error.description or error.error if isinstance(error, JoseError) else "no token"
        raise ReadroomError(f"The platform's token was refused ({reason}).") from error
    is_ours = claims.get("azp", claims["aud"]) in (platform.client_id, [platform.client_id])
    if not is_ours or time.time() - claims["iat"] > OLDEST_S:
        raise ReadroomError(
            "The platform's token was refused (too old, or meant for another tool)."
        )
    context, roles = claims.get(f"{CLAIM}context"), claims.get(f"{CLAIM}roles")
    if not (isinstance(context, dict) and context.get("id") and isinstance(roles, list)):
        raise ReadroomError("This link is not in a course. Add it to one on the platform.")
    title = one_line(str(context.get("title") or context.get("label") or "Course"))
    return Launch(
        Outsider(
            f"lti {platform.issuer} {platform.client_id}",
            one_line(claims["sub"]),
            shown_name(claims),
        ),
        next((role for name, role in ROLES.items() if name in roles), None),
        one_line(f"{claims[f'{CLAIM}deployment_id']} {context['id']}"),
        title[:LONGEST_TITLE],
    )


def _registry(platform: Platform, nonce: str) -> jwt.JWTClaimsRegistry:
    expected: dict[str, list[str] | None] = {
        "iss": [platform.issuer],
        "aud": [platform.client_id],
        "nonce": [nonce],
        f"{CLAIM}deployment_id": platform.deployments.split(),
        f"{CLAIM}message_type": ["LtiResourceLinkRequest"],
        f"{CLAIM}version": ["1.3.0"],
    } | dict.fromkeys(("sub", "exp", "iat"))
    options: dict[str, Any] = {
        name: {"essential": True} | ({"values": values} if values else {})
        for name, values in expected.items()
    }
    return jwt.JWTClaimsRegistry(leeway=LEEWAY_S, **options)


def _decode(token: str, keys_url: str) -> dict[str, Any]:
    registry = JWSRegistry(algorithms=["RS256"], strict_check_header=False)
    try:
        return jwt.decode(token, _key_set(keys_url, KEYS_KEPT_S), registry=registry).claims
    except InvalidKeyIdError:  # the platform may have changed its keys
        return jwt.decode(token, _key_set(keys_url, KEYS_ASKED_AGAIN_S), registry=registry).claims


def _key_set(url: str, oldest_s: float) -> KeySet:
    if url not in _keys or time.monotonic() - _keys[url][0] > oldest_s:
        try:
            answer = requests.get(url, timeout=TIMEOUT_S, allow_redirects=False)
            _keys[url] = time.monotonic(), KeySet.import_key_set(answer.json())
        except (requests.RequestException, KeyError, TypeError) as error:
            raise ReadroomError("The platform's keys cannot be fetched. Try again.") from error
    return _keys[url][1]
