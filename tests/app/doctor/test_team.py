"""What doctor says of shadow mode and front ends. Its check of an issuer is in test_oidc.py."""

from tests.app.server.test_gateway import new_key


def test_a_policy_in_shadow_mode_is_named(doctor):
    doctor(0, "nothing is protected under these policies: trial", policies={"trial": {"shadow": True}, "hr": {}})
    assert "Shadow" not in doctor(0)


def test_gaps_in_a_front_ends_settings(doctor):
    new_key("webui")
    headers = {"user_header": "X-User", "group_header": "X-Role"}
    doctor(0, "set require_user_header", "x-role will be refused", **headers)
    output = doctor(0, **headers, require_user_header=True, front_end_keys=["webui"])
    assert "refuse" not in output
