"""E-mail, user names, IP addresses and secrets."""

import pytest

from nymgate.detectors.rules import Rules
from tests.marking import remark


@pytest.mark.parametrize(
    "marked",
    [
        "Write to ‹EMAIL:ann.o'neil+work@mail.example.co.uk›.",
        "<‹EMAIL:иван@почта.рф›>",
        '"Hi,\\n‹EMAIL:ann@example.com›"',
        "‹EMAIL:ann dot rudd at example dot com›",
        "‹EMAIL:ann [at] example [dot] com›",
        "look at example.com, logo@2x.png, git@github.com:org/repo.git, react@18.2.0",
    ],
)
def test_email(marked):
    assert remark(marked, Rules().find) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "пиши ‹USERNAME:@ivan_k› или ‹USERNAME:https://t.me/ivan_k›",
        "‹USERNAME:linkedin.com/in/ann-rudd›, ‹USERNAME:github.com/annrudd›",
        "/home/‹USERNAME:arudd›/app.py and C:\\Users\\‹USERNAME:Ann Rudd›\\Desktop",
        "username: ‹USERNAME:arudd›",
        "логин ‹USERNAME:ipetrov›",
        "my insta is ‹USERNAME:ann.bakes›",
        "Accepted password for ‹USERNAME:arudd› from ‹IP:81.2.69.142›",
        "‹USERNAME:arudd›@laptop:~$ ssh ‹USERNAME:ann›@build.internal",
        "Ann Rudd (‹USERNAME:rudd_a›)",
    ],
)
def test_user_names(marked):
    assert remark(marked, Rules().find) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "@retry\ndef fetch(): ...",
        '@app.route("/"), @types/node, @media print, @param x',
        "SELECT * FROM t WHERE id = @customer",
        "https://github.com/psf/requests",
        "/home/ubuntu/app, user: postgres",
        "login(username=username, user=current)",
        "username = form.username",
        "name.split()",
        "if user is last_owner:",
        "Use Bash and Grep. Never push to main.",
    ],
)
def test_code_is_no_user(marked):
    assert remark(marked, Rules().find) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "from ‹IP:203.0.113.45›:443",
        "‹IP:2a02:6b8::2:242›",
        "user logged in from ‹IP:192.168.1.20›",
        "listen 127.0.0.1, 0.0.0.0, 10.0.0.5, dns 8.8.8.8",
        "version 118.0.59.70, clause 4.2.1.3, 999.1.1.1, extension 2.5.29.35",
    ],
)
def test_ip_addresses(marked):
    assert remark(marked, Rules().find) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "use ‹SECRET:sk-proj-a1B2c3D4e5F6g7H8i9J0› here",
        "‹SECRET:1234567890:AAHa1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6›",
        "Authorization: Bearer ‹SECRET:a1B2c3D4e5F6g7H8›",
        "‹SECRET:eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl›",
        "‹SECRET:-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0B\nAQ==\n-----END PRIVATE KEY-----›\nWhat is it?",
        "‹SECRET:-----BEGIN RSA PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0B›\nWhat is it?",
        "postgres://app:‹SECRET:p@ss-w0rd›@db.internal/main",
        "DB_PASSWORD=‹SECRET:swordfish›",
        '{"clientSecret": "‹SECRET:9f8e7d6c5b4a›"}',
        "the password for the router is ‹SECRET:Kettle!42›.",
        "пароль от почты: ‹SECRET:Весна2024›, кодовое слово ‹SECRET:маяк›.",
        "curl -u admin:‹SECRET:hunter22› localhost",
        "PIN ‹SECRET:4821›, CVV: ‹SECRET:123›, код от домофона ‹SECRET:45к1290›",
        "the password is ‹SECRET:pineapple›.",
        "they gave me ‹SECRET:Fl1nt$t0ne!› on a card",
        "your code is ‹SECRET:604112›",
    ],
)
def test_secrets(marked):
    assert remark(marked, Rules().find) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "MAX_TOKENS = 4096",
        "api_key = settings.api_key",
        'password = os.environ["DB_PASSWORD"]',
        "password: str",
        "The password is weak. The password is hashed.",
        "see Sheet1!A1, Outer$Inner2, Issue#1234 and Windows11!",
        "password: ${DB_PASSWORD}",
        "connect(password=password, token=access_token)",
        "OPENAI_API_KEY=your_key_here",
        "Authorization: Bearer <token>",
        "password: [SECRET_1]",
        "I forgot my password again. The password is incorrect.",
        "pass the length as int64_t; exit code 1073; pin 13",
        "пароль должен содержать 12 символов",
    ],
)
def test_code_that_names_a_secret(marked):
    assert remark(marked, Rules().find) == marked
