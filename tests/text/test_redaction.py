import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from didread.text import urls

SECRET = "Zq7unguessable9"
NAMES = """token access_token accessToken api_key apiKey APIKEY x-api-key key secretKey
client_secret secret_value password Passwd pwd pass pw passphrase password2 sig X-Amz-Signature
X-Amz-Credential X-Amz-Security-Token AWSAccessKeyId auth authorization jwt hmac otp code authCode
oobCode ticket sid session sessionid PHPSESSID appid rlkey token_hash SAMLResponse token[]
auth[token] user%5Bpassword%5D %74oken api%5Fkey subscription-key""".split()  # noqa: SIM905
SPELLINGS = [
    *(f"https://h.test/a?x=1&{name}={SECRET}&y=2" for name in NAMES),
    f"https://robot:{SECRET}@h.test/a",
    f"https://{SECRET}@h.test/a",
    f"https://me@corp.test:{SECRET}@h.test/a",
    f"https://robot:a@{SECRET}@h.test/a",
    f"https://robot:a/{SECRET}@h.test/a",
    f"https://robot:a#{SECRET}@h.test/a",
    f"https://robot:a'\"({SECRET}@h.test/a",
    f"https://robot:{SECRET}{'x' * 5000}@h.test/a",
    f"postgresql://robot:{SECRET}@db/a",
    f"robot:{SECRET}@h.test/a",
    f"robot:{SECRET}@localhost:8000",
    f"https://h.test/a;jsessionid={SECRET}?x=1",
    f"https://h.test/a#access_token={SECRET}",
    f"https://h.test/#/a?token={SECRET}",
    f"https://h.test/a?x=1&amp;token={SECRET}",
    f"https://h.test/a?password=a)b'{SECRET}",
    f"https://h.test/a?next=/b?token={SECRET}",
    f"https://h.test/a?next=https%3A%2F%2Fb.test%2F%3Ftoken%3D{SECRET}%26x%3D1",
    f"https://h.test/a?next=%252Fb%253Fx%253D1%2526token%253D{SECRET}",
    f"https://h.test/a?next=https%3A%2F%2Frobot%3A{SECRET}%40b.test%2F",
    f"https://h.test/web/2020/https://robot:{SECRET}@b.test/",
    f"https://hooks.slack.test/services/T0001/B0002/{SECRET}",
    f"https://chat.test/api/webhooks/123456/{SECRET}",
    f"https://chat.test/bot1234567:{SECRET}/getMe",
    f"https://h.test/reset-password/{SECRET}",
    f"https://h.test/a?t=ghp_{SECRET}{SECRET}",
    f"https://h.test/a/eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{SECRET}",
]
ORDINARY = [
    *(
        f"https://h.test/a?{query}"
        for query in (
            *("keyword=lamp2024models", "monkey=1", "author=Zq7unguessable9", "key=LAMP-12"),
            *("code=US", "code=CS101", "code=B07XJ8C8F5", "zip_code=90210", "sid=20240117"),
            *("sort_key=name", "sortKey=price", "pageToken=CAoQAA8f3k2", "token_type=bearer"),
            *("session=spring-2024", "bypass=cache", "design=a1b2c3d4e5f6", "auth=true", "key="),
            *("v=dQw4w9WgXcQ", "q=password", "u=https://b.test&mail=me@c.test"),
            *("q=from:me@c.test", "u=https%3A%2F%2Fb.test%2F%40me", "code=InvalidParameterValue"),
        )
    ),
    "https://h.test/@me/post",
    "https://h.test:8000/pkg@1.2.3/a",
    "http://localhost:PORT/@vite/client",
    "https://h.test/docs/token/introduction",
    "https://h.test/token/0xdac17f958d2ee523a2206206994597c13d831ec7",
    "https://h.test/sk-hynix-reports-record-profit-in-2024",
    "https://h.test/commit/b3f7bdc0a1d2e3f4a5b6c7d8e9f0a1b2c3d4e5f6",
    "mailto:me@h.test",
    "Write to me@h.test, or install npm:lamp@1.2.3/dist.",
    '{"site":"https://h.test","mail":"me@h.test"}',
]


@pytest.mark.parametrize("url", SPELLINGS)
def test_a_secret_is_removed_alone_in_prose_and_in_json(url):
    assert SECRET not in urls.redact(url)
    assert urls.identity(urls.redact(url)) == urls.identity(url)
    assert urls.redact(f"See [it]({url}), now.") == f"See [it]({urls.redact(url)}), now."
    command = json.loads(urls.redact(json.dumps({"run": f'curl "{url}"\nls'})))["run"]
    assert command == f'curl "{urls.redact(url)}"\nls'


@pytest.mark.parametrize(
    "text",
    [
        f"//robot:{SECRET}@h.test",
        f"robot:{SECRET}@h.test",
        f"http:robot:{SECRET}@h.test",
        rf"http:\\robot:{SECRET}@h.test",
        rf'"https:\/\/robot:{SECRET}@h.test\/a"',
        rf'"https://h.test/a?x=1\u0026token\u003d{SECRET}"',
    ],
)
def test_a_secret_is_removed_from_a_url_that_is_written_oddly(text):
    assert SECRET not in urls.redact(text)


@pytest.mark.parametrize("text", ORDINARY)
def test_an_ordinary_url_is_left_alone(text):
    assert urls.redact(text) == urls.without_password(text) == text


def test_a_password_may_look_like_an_issues_key():
    assert "LAMP" not in urls.redact("https://h.test/a?password=LAMP-12")


def test_only_a_urls_own_password_is_dropped_before_it_is_requested():
    inner = "h.test/web/https://me:pw@b.test/"
    assert urls.without_password(f"https://robot:{SECRET}@{inner}") == f"https://{inner}"


PIECES = ["https://", "a:b@", "h.test/", "?token=", "&code=", SECRET, "%3Fkey%3D", *'"\\\n/é )@']


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_json_stays_valid(text):
    assert json.loads(urls.redact(json.dumps([text, {text: 1}], separators=(",", ":"))))[1]
